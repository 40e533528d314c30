# A row of titles, one of which is chosen and underlined. Tab stops at that one, and the arrow keys lead
# from it to the others.

oo::class create TabBar {
    superclass Component
    variable Widget Names Chosen Command

    # `tabs` is a dict from a name to its title. The command gets the name that is chosen.
    constructor {path tabs command} {
        next [ttk::frame $path]
        set Names [dict keys $tabs]
        set Chosen [lindex $Names 0]
        set Command $command
        set column 0
        dict for {name title} $tabs {
            ttk::button $path.$name -style Tab.TButton -text $title -command [list [self] choose $name]
            keyboard::bindKeys $path.$name [my Callback MoveFocus $name] {Left -1 Right 1}
            ttk::frame $path.$name-line
            grid $path.$name -row 0 -column $column -sticky nswe
            grid $path.$name-line -row 1 -column $column -sticky we
            incr column
        }
        grid rowconfigure $path 0 -weight 1
        my FollowTheme
    }

    method Restyle {} {
        foreach name $Names {
            $Widget.$name state [expr {$name eq $Chosen ? "selected" : "!selected"}]
            $Widget.$name configure -takefocus [expr {$name eq $Chosen}]
            $Widget.$name-line configure -height [theme::px 2] \
                -style [expr {$name eq $Chosen ? "Accent.TFrame" : "TFrame"}]
        }
    }

    # Shows only these tabs.
    method offer {names} {
        foreach name $Names {
            widgets::showIf [expr {$name in $names}] $Widget.$name $Widget.$name-line
        }
        if {$Chosen ni $names} {
            my choose [lindex $names 0]
        }
    }

    method Beside {name direction} {
        set offered [lmap each $Names {expr {[winfo manager $Widget.$each] eq "" ? [continue] : $each}}]
        lindex $offered [expr {([lsearch -exact $offered $name] + $direction) % [llength $offered]}]
    }

    method MoveFocus {name direction} {
        focus $Widget.[my Beside $name $direction]
    }

    method step {direction} {
        my choose [my Beside $Chosen $direction]
    }

    method chosen {} {
        return $Chosen
    }

    method choose {name {tell 1}} {
        set Chosen $name
        my Restyle
        if {$tell} {
            {*}$Command $name
        }
    }
}
