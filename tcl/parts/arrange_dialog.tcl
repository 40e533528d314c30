# Checklists of the modules and the messages, and the list of colours. Changes apply at once.

oo::class create ArrangeDialog {
    superclass Part
    variable Widget App Tabs List Items Filter

    constructor {app} {
        destroy .arrange
        next $app [::runview::window::widgets::dialog .arrange Arrange]
        set body [widgets::dialogBody $Widget]
        set Tabs [TabBar new $body.tabs {modules Modules messages Messages colours Colours} [my Callback Show]]
        set Filter [widgets::entry $body.filter "Filter by name, or by /regular expression/"]
        bind $Filter <KeyRelease> [my Callback Fill]
        set List [ListView new $body.list rows [my Callback Rows] activate [my Callback Activate] \
            decorate [my Callback Decorate] menu [my Callback ShowMenu]]
        [$List canvas] configure -width [theme::px 520] -height [expr {min([theme::px 340], [winfo screenheight .] / 2)}]
        keyboard::bindKeys $Filter [list tk::TabToWindow [$List canvas]] {Down {}}
        ttk::frame $body.buttons
        grid $body.tabs -sticky w
        grid $Filter -sticky we -pady [theme::px 8]
        grid $body.list -sticky nswe
        grid $body.buttons -sticky we -pady [theme::px 10 0]
        grid rowconfigure $body 2 -weight 1
        grid columnconfigure $body 0 -weight 1
        $App watch [self]
    }

    method showPage {page} {
        $Tabs choose $page
        widgets::showDialog $Widget $Filter
    }

    method onOpened {same} {
        after idle [list destroy $Widget]
    }

    method onArranged {} {
        my Fill
    }

    method Arrangement {args} {
        [$App part arrangement] {*}$args
    }

    method Show {page} {
        widgets::setText $Filter ""
        set buttons $Widget.body.buttons
        destroy {*}[winfo children $buttons]
        set choices [dict get [list \
            modules [list "Show all" {SetAll 1} "Hide all" {SetAll 0} "Only these" FilterRows "Group these…" GroupAll] \
            messages [list "Show all" {SetAll 1} "Hide all" {SetAll 0} "Hide by query…" {Arrangement askToHide}] \
            colours [list "Colour by query…" {Arrangement askToColour}]] $page]
        foreach {label method} $choices {
            pack [ttk::button $buttons.button[incr number] -text $label -style Small.TButton \
                -command [my Callback {*}$method]] -side left -padx [theme::px 0 6] -fill y
        }
        pack [ttk::button $buttons.close -text Close -command [list destroy $Widget]] -side right
        $List setColumns [dict get {
            modules {name Module -3 w note "" -2 w}
            messages {name Message -3 w note "" -1 w}
            colours {name "Double-click or Enter to change" -3 w swatch "" 80 w}
        } $page]
        $List setCurrent ""
        my Fill
    }

    # Each item is a list in the arrangement (or `status`, `rule` or `byName`), a value and a note.
    method Candidates {} {
        set run [$App run]
        switch -- [$Tabs chosen] {
            modules {
                lmap name [lsort -dictionary -unique [concat [$run values module] [$App chart rownames]]] {
                    set notes [list [my Arrangement groupOf $name] [expr {$name in [my Arrangement get pinned] ? "pinned" : ""}]]
                    list hiddenModules $name [join [lsearch -all -inline $notes ?*] ", "]
                }
            }
            messages {
                concat [lmap query [my Arrangement get hiddenQueries] {list hiddenQueries $query query}] \
                    [lmap name [lsort -dictionary [$run values name]] {list hiddenMessages $name ""}]
            }
            colours {
                concat [list {byName "Colour handlers by message name" ""}] \
                    [lmap {query colour} [my Arrangement get rules] {list rule $query $colour}] \
                    [lmap status {handling query sending waiting queued unfinished failed unanswered dropped lost} {
                        set own [theme::colour [expr {$status eq "queued" ? "queue" : $status}]]
                        list status $status [dict get [dict merge [list $status $own] [my Arrangement get colours]] $status]
                    }]
            }
        }
    }

    method Fill {} {
        set candidates [my Candidates]
        try {
            set indexes [$App chart filter [$Filter get] [lmap item $candidates {lindex $item 1}]]
            set Items [lmap index $indexes {lindex $candidates $index}]
            $Filter state !invalid
            $List setCount [llength $Items] "Nothing has that name.[expr {
                [regexp {^/(.*[^/])?$} [$Filter get]] ? { A regular expression ends with another /.} : {}}]"
        } trap RUNVIEW {problem} {
            set Items {}
            $Filter state invalid
            $List setCount 0 $problem
        }
    }

    method Rows {first count} {
        lmap item [lrange $Items $first [expr {$first + $count - 1}]] {
            lassign $item kind value note
            switch -- $kind {
                rule - status {dict create cells [list $value ""] swatch $note icon blank}
                byName {dict create cells [list $value ""] icon [expr {[my Arrangement get colourBy] eq "name" ? "ticked" : "box"}]}
                default {dict create cells [list $value $note] icon [expr {$value in [my Arrangement get $kind] ? "box" : "ticked"}]}
            }
        }
    }

    method Decorate {row edges top bottom} {
        if {[dict exists $row swatch] && [dict get $row swatch] ne ""} {
            lassign [dict get $edges swatch] left right
            [$List canvas] create rectangle $left [expr {$top + [theme::px 4]}] [expr {$right - [theme::px 8]}] \
                [expr {$bottom - [theme::px 4]}] -width 0 -fill [string trim [dict get $row swatch]] -tags icon
        }
    }

    method Activate {index} {
        lassign [lindex $Items $index] kind value note
        switch -- $kind {
            rule {my Arrangement askToColour $value $note}
            status {my Arrangement askForStatusColour $value}
            byName {my Arrangement toggleColourByName}
            default {my Arrangement toggle $kind $value}
        }
    }

    method ShowMenu {index rootX rootY} {
        if {[$Tabs chosen] eq "modules"} {
            set row [lindex $Items $index 1]
            set entries [my Arrangement rowMenu $row]
            set title [my Arrangement groupOf $row]
            if {$title ne ""} {
                lappend entries "" "" "Its group, $title:" "" \
                    {*}[my Arrangement groupMenu [lsearch -exact [dict keys [my Arrangement get groups]] $title]]
            }
            widgets::popUp $entries $rootX $rootY
        }
    }

    method Listed {kind} {
        lmap item $Items {if {[lindex $item 0] eq $kind} {lindex $item 1} else continue}
    }

    # These act on what the filter leaves listed.
    method SetAll {isShown} {
        set changes {}
        foreach kind [expr {[$Tabs chosen] eq "modules" ? "hiddenModules" : "hiddenMessages hiddenQueries"}] {
            set listed [my Listed $kind]
            set others [lmap value [my Arrangement get $kind] {if {$value in $listed} continue else {set value}}]
            dict set changes $kind [either {$isShown} $others [concat $others $listed]]
        }
        my Arrangement change {*}$changes {*}[expr {$isShown && [$Tabs chosen] eq "modules" ? {filter ""} : {}}]
    }

    method FilterRows {} {
        if {![$Filter instate invalid]} {
            my Arrangement change filter [$Filter get]
        }
    }

    method GroupAll {} {
        my Arrangement askForGroup [my Listed hiddenModules]
    }
}
