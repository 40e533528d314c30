# Makes the menus, the keys and the toolbar's buttons from the table of actions.

oo::class create Actions {
    superclass Part
    variable Widget App Table Menus Checked Everywhere Toolbar ContextMenu KeyNames

    constructor {app path} {
        next $app [ttk::frame $path]
        namespace eval [namespace current] {
            namespace upvar ::runview::window::actions table Menus checked Checked everywhere Everywhere \
                toolbar Toolbar contextMenu ContextMenu keyNames KeyNames
        }
        foreach entry [concat {*}[dict values $Menus]] {
            if {$entry ne "-"} {
                lassign $entry name label keys needs method
                dict set Table $name [dict create label $label keys $keys needs $needs method $method]
            }
        }
        my BindKeys
        my BuildToolbar
        . configure -menu [menu .menu]
        foreach title [dict keys $Menus] {
            set menu .menu.[string tolower $title]
            menu $menu -postcommand [my Callback FillMenu $menu $title]
            .menu add cascade -label " $title " -menu $menu -underline [expr {$title eq "Arrange" ? 2 : 1}]
        }
        my FollowTheme
    }

    method Restyle {} {
        theme::styleMenu .menu panel
        .menu configure -borderwidth [theme::px 2]
        foreach menu [winfo children .menu] {
            theme::styleMenu $menu hover
        }
        pack $Widget.rule -padx [theme::px 6] -pady [theme::px 5]
    }

    method invoke {name} {
        if {[my IsPossible $name]} {
            set arguments [lassign [dict get $Table $name method] part]
            [expr {$part eq "app" ? $App : [$App part $part]}] {*}$arguments
        }
    }

    method IsPossible {name} {
        set needs [dict get $Table $name needs]
        expr {$needs eq "" || [$App has $needs]}
    }

    method BindKeys {} {
        dict for {name action} $Table {
            foreach key [dict get $action keys] {
                set keys [list [regsub {^((?:Control-|Shift-)?)} $key {\1Key-}]]
                # Caps Lock must not switch the letters off.
                if {[string match {[a-z]} $key]} {
                    lappend keys Key-[string toupper $key]
                }
                foreach each $keys {
                    keyboard::bindExactly . $each [my Callback OnKey $name [regexp {^Control-|F\d+$} $key] %W]
                }
            }
        }
    }

    method OnKey {name isChord widget} {
        if {![winfo exists $widget]} {
            return
        }
        set isTyping [expr {[winfo class $widget] eq "TEntry" || ([winfo class $widget] eq "Text" && [$widget cget -state] eq "normal")}]
        if {!$isTyping || ($isChord && $name in $Everywhere)} {
            my invoke $name
        }
    }

    method KeyName {key} {
        regexp {^(Control-)?(Shift-)?(.*)$} $key -> control shift key
        set prefix [expr {$control ne "" ? "Ctrl+" : ""}][expr {$shift ne "" || [string match {[A-Z]} $key] ? "Shift+" : ""}]
        return $prefix[expr {[dict exists $KeyNames $key] ? [dict get $KeyNames $key] : [string totitle $key]}]
    }

    method KeyNames {name} {
        lmap key [dict get $Table $name keys] {
            if {[string match *equal $key] || [string match KP_* $key]} {
                continue
            }
            my KeyName $key
        }
    }

    method BuildToolbar {} {
        foreach {name shape} $Toolbar {
            if {$name eq "-"} {
                pack [widgets::rule $Widget.rule] -side left -fill y
                continue
            }
            ttk::button $Widget.$name -style Tool.TButton -takefocus 0 -command [list [self] invoke $name] \
                -image [list [theme::icon $shape] disabled [theme::icon $shape activity] selected [theme::icon $shape accent]]
            pack $Widget.$name -side left -fill y
            [$App part tooltip] attach $Widget.$name "[dict get $Table $name label]  ([lindex [my KeyNames $name] 0])"
        }
        $Widget.open configure -text " Open" -compound left
        $Widget.follow configure -text " Follow" -compound left
    }

    # Brings the toolbar up to date with what is possible now.
    method refresh {} {
        foreach {name shape} $Toolbar {
            if {$name ne "-"} {
                $Widget.$name state [expr {[my IsPossible $name] ? "!disabled" : "disabled"}]
            }
        }
        $Widget.follow state [list [expr {[$App has follow] ? "selected" : "!selected"}] \
            [expr {[$App has file] || [$App has live] ? "!disabled" : "disabled"}]]
    }

    method onSelected {} {
        my refresh
    }

    method onSearched {} {
        my refresh
    }

    method AddActions {menu names} {
        foreach name $names {
            if {$name eq "-"} {
                widgets::addMenuEntry $menu "" ""
                continue
            }
            widgets::addMenuEntry $menu [dict get $Table $name label] [expr {[my IsPossible $name] ? [list [self] invoke $name] : ""}] \
                [expr {$name in $Checked && [$App has $name]}] [lindex [my KeyNames $name] 0]
        }
    }

    method FillMenu {menu title} {
        $menu delete 0 end
        set names [lmap entry [dict get $Menus $title] {lindex $entry 0}]
        set recent [expr {$title eq "File" ? [lrange [settings::recent] 0 4] : {}}]
        my AddActions $menu [expr {$recent eq {} ? $names : [lrange $names 0 end-1]}]
        widgets::giveMnemonics $menu
        if {$recent ne {}} {
            my AddRecent $menu $recent
            my AddActions $menu [lrange $names end-1 end]
            $menu entryconfigure end -underline 1
        }
    }

    method AddRecent {menu runs} {
        foreach run $runs {
            set others [lassign [lindex $run 0] first]
            set more [either {$others eq {}} "" " and [llength $others] more"]
            widgets::addMenuEntry $menu "[incr number]  [captions::shortenPath $first 50]$more" [list [$App part session] open {*}$run]
            $menu entryconfigure end -underline 1
        }
    }

    # For what is selected.
    method showContextMenu {rootX rootY} {
        widgets::newPopUp
        if {[$App has selection]} {
            widgets::fillMenu .popup [list {*}[[$App part search] menuFor [$App delivery]] "" ""]
        }
        if {[$App has token]} {
            widgets::fillMenu .popup [list {*}[[$App part planDetails] menu] "" ""]
        }
        my AddActions .popup [expr {[$App has selection] ? $ContextMenu
            : [$App has token] ? {whatIf frame mark copy} : {frame whole - excerpt export copy}}]
        tk_popup .popup $rootX $rootY
    }

    method showContextMenuByKey {} {
        my showContextMenu {*}[[$App part chart] menuPlace]
    }

    method showKeys {} {
        set sections {}
        dict for {title entries} $Menus {
            foreach entry $entries {
                lassign $entry name label keys
                if {[llength $keys] > 0} {
                    dict lappend sections $title [join [my KeyNames $name] "  or  "] $label
                }
            }
        }
        keyHelp::show $sections
    }
}
