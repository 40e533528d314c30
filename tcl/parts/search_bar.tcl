# The search box: it finds hits as the user types, and steps through them.

oo::class create SearchBar {
    superclass Part
    variable Widget App Entry Suggestions Query Hits Searching Mistake Failure

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" "" 0 {} ""} Query Hits Searching Mistake Failure
        set Entry [widgets::entry $path.entry "Search: a word, or  to:acs queued>20ms" -width 10 -font RunviewFixed]
        ttk::label $path.count -style Muted.TLabel -anchor e -width -9
        foreach {name shape direction tip} {previous above previous "Previous hit  (Shift+Enter)" next down next "Next hit  (Enter)"} {
            ttk::button $path.$name -style Tool.TButton -takefocus 0 -command [list [self] step $direction] \
                -image [list [theme::icon $shape] disabled [theme::icon $shape activity]]
            [$app part tooltip] attach $path.$name $tip
        }
        ttk::button $path.clear -style Tool.TButton -takefocus 0 -command [list [self] clear] \
            -image [list [theme::icon close] disabled [theme::icon close activity]]
        [$app part tooltip] attach $path.clear "Clear the search  (Esc)"
        grid $Entry $path.clear $path.count $path.previous $path.next -sticky nswe
        grid columnconfigure $path 0 -weight 1
        grid rowconfigure $path 0 -weight 1
        set Suggestions [Suggestions new $app .suggestions $Entry [my Callback Edited]]
        foreach event {<KeyRelease> <<Paste>> <<PasteSelection>> <<Cut>>} {
            bind $Entry $event [my Callback Later 40 Edited]
        }
        widgets::bindReturn $Entry [my Callback Enter next]
        bind $Entry <Shift-Return> "[my Callback Enter previous]; break"
        bind $Entry <Escape> "[list $app escapeFromField [my Callback Leave]]; break"
    }

    destructor {
        my Replace Hits
        next
    }

    # The query that the hits are of; empty while there is none, or it has a mistake.
    method query {} {
        either {$Hits eq ""} "" $Query
    }

    method hits {} {
        return $Hits
    }

    # What is wrong with the query, as a sentence, or nothing.
    method mistake {} {
        lindex $Mistake 0
    }

    # Why there are no hits, as a sentence; nothing if there is no query.
    method whyNoHits {} {
        if {$Hits eq ""} {
            return [my mistake]
        }
        either {$Failure ne ""} "The search could not run. $Failure" [either {$Searching} Searching… "Nothing matches."]
    }

    method begin {} {
        focus $Entry
        $Entry selection range 0 end
    }

    method search {query} {
        widgets::setText $Entry $query
        my Restart
        if {$query ne ""} {
            [$App part layout] showTab results
        }
    }

    method clear {} {
        widgets::setText $Entry ""
        my Edited
    }

    method onOpened {same} {
        if {!$same} {
            widgets::setText $Entry ""
        }
        my Restart
    }

    method onGrew {} {
        if {$Hits ne "" && !$Searching} {
            my Work
        }
    }

    method onSelected {} {
        my ShowCount
    }

    method onPlanned {} {
        $Entry.hint configure -text [expr {[$App has plan] && ![$App has messages]
            ? "Search: a word, or  timeline:radio state:at_risk" : "Search: a word, or  to:acs queued>20ms"}]
        if {$Hits ne ""} {
            my Throttled ShowCount
        }
    }

    method TokenHits {} {
        expr {[[$App part results] listsTokens] ? [[$App part results] tokens] : ""}
    }

    # The names of fields may have changed.
    method onArranged {} {
        if {[string match -nocase *data.* $Query]} {
            my Restart
        }
    }

    method Edited {} {
        if {[$Entry get] ne $Query} {
            my Restart
            if {[$App has lowerPane]} {
                [$App part layout] showTab [expr {$Query eq "" ? "log" : "results"}]
            }
        }
    }

    method Restart {} {
        my CancelLater step
        set Query [$Entry get]
        set hits ""
        set Mistake {}
        if {[$App has run] && [string trim $Query] ne ""} {
            try {
                set hits [[$App run] find $Query]
            } trap {RUNVIEW QUERY} {problem options} {
                set Mistake [list $problem {*}[lrange [dict get $options -errorcode] 2 3]]
            }
        }
        $App chart hits $hits
        [$App part chart] refresh
        my Replace Hits $hits
        $App chart marktokens [my query]
        $Entry state [expr {$Mistake eq {} ? "!invalid" : "invalid"}]
        $Suggestions update $Mistake
        my Work
    }

    method Work {} {
        my CancelLater Work
        set Failure ""
        try {
            set Searching [expr {$Hits ne "" && [$Hits update]}]
        } trap RUNVIEW {problem} {
            lassign [list 0 $problem] Searching Failure
            $App alarm $problem
        }
        my ShowCount
        if {$Searching} {
            $App work track search Searching [$Hits progress] -cancelled [list [self] clear]
            my Later 1 Work
        } else {
            $App work drop search
            [$App part chart] refresh
            $App notify onSearched
        }
    }

    # The selected hit's place in the list of results, from 1.
    method Rank {} {
        if {$Hits eq "" || [$App selected] eq ""} {
            return ""
        }
        if {![[$App part results] isSorted]} {
            return [$Hits rank [$App selected]]
        }
        set index [[[$App part results] sortedHits] index [$App selected]]
        expr {$index eq "" ? "" : $index + 1}
    }

    method ShowCount {} {
        set count [expr {$Hits eq "" ? 0 : [$Hits count]}]
        set rank [my Rank]
        if {[my TokenHits] ne ""} {
            lassign [list [[my TokenHits] count] [[my TokenHits] rank]] count rank
        }
        set text [expr {$rank eq "" ? [captions::counted $count hit hits] : "[runview::look count $rank] of [runview::look count $count]"}]
        $Widget.count configure -padding [theme::px 8 0 2 0] -text [expr {
            [$Entry instate invalid] ? "mistake" : $Hits eq "" ? "" : $Failure ne "" ? "failed" : $Searching ? "$text…" : $text}]
        $Widget.clear state [expr {$Query ne "" ? "!disabled" : "disabled"}]
        foreach button {previous next} {
            $Widget.$button state [expr {$count > 0 ? "!disabled" : "disabled"}]
        }
    }

    method Enter {direction} {
        if {![$Suggestions accept]} {
            my Edited
            $Suggestions dismiss
            my step $direction
        }
    }

    method Leave {} {
        if {![$Suggestions dismiss]} {
            my clear
            [$App part chart] takeFocus
        }
    }

    # Goes on from the selection, or else from the start of the view, and around at the end.
    method step {direction} {
        if {$Hits eq ""} {
            return
        }
        if {$Searching && [$Hits count] == 0} {
            return [my Later 10 step $direction]
        }
        if {[my TokenHits] ne ""} {
            return [[my TokenHits] step $direction]
        }
        if {[$Hits count] > 0 && [[$App part results] awaitsSorting]} {
            return [my Later 10 step $direction]
        }
        if {[[$App part results] isSorted] && [[[$App part results] sortedHits] count] > 0} {
            return [my StepInList $direction]
        }
        set from [$App selected]
        if {$from eq "" && [$Hits count] > 0} {
            set from [expr {[[$App run] nearest [lindex [$App chart view] 0]] - ($direction eq "next")}]
        }
        set id [expr {$from eq "" ? "" : [$Hits $direction $from]}]
        if {$id eq ""} {
            set id [$Hits $direction [expr {$direction eq "next" ? 0 : 2147483647}]]
        }
        if {$id ne ""} {
            $App select $id
        }
    }

    method StepInList {direction} {
        set rank [my Rank]
        set sorted [[$App part results] sortedHits]
        if {$rank ne ""} {
            set index [expr {$direction eq "next" ? $rank : $rank - 2}]
        } else {
            set from [$App selected]
            set before [$sorted before [expr {$from ne "" ? $from : [[$App run] nearest [lindex [$App chart view] 0]]}]]
            set index [expr {($before eq "" ? 0 : $before) - ($direction ne "next")}]
        }
        $App select [$sorted ids [expr {$index % [$sorted count]}] 1]
    }

    # What can be done about a delivery without writing a query.
    method menuFor {delivery} {
        dict with delivery {}
        set same name:[runview::look quote $name]
        set arrangement [$App part arrangement]
        set entries [list "Same name" [list [self] search $same]]
        foreach {label field module} [list "From this module" from $from "To this module" to $to] {
            if {$module ne ""} {
                lappend entries "$label ($module)" [list [self] search $field:[runview::look quote $module]]
            }
        }
        lappend entries "Hide these" [list $arrangement include hiddenMessages $name 1] \
            "Colour these…" [list $arrangement askToColour $same]
    }
}
