# The bottom line: what is open, the selected range, and how far loading and other work have come.

oo::class create StatusBar {
    superclass Part
    variable Widget App Bar

    constructor {app path} {
        next $app [ttk::frame $path]
        ttk::label $path.facts -style Muted.TLabel -width 1
        ttk::label $path.hint -style Muted.TLabel
        set Bar [WorkBar new $path.work [$app part work]]
        grid $path.facts $path.hint $path.work -sticky we
        grid columnconfigure $path 0 -weight 1
        my FollowTheme
    }

    method Restyle {} {
        $Widget configure -padding [theme::px 13 1 6 1]
        $Widget.hint configure -padding [theme::px 8 0]
        grid rowconfigure $Widget 0 -minsize [theme::px 26]
    }

    method onOpened {same} {
        my onGrew
    }

    method onSearched {} {
        my onGrew
    }

    method onPlanned {} {
        my Later idle onGrew
    }

    method onGrew {} {
        set session [$App part session]
        set run [$App run]
        $Widget.facts configure -text [expr {$run eq "" ? "No log is open" \
            : [join [list [$session names] {*}[$session optionsInWords] {*}[dict get [$run digest 0] facts] {*}[[$App part plan] facts]] "  ·  "]}]
        if {[$session isLoading] && (![$session isLive] || ![$session canReopen])} {
            set share [dict get [$session status] progress]
            $App work track loading [either {$share eq ""} "" Loading] $share -after 0 -lasting 1 \
                -incidental [$session isLive] -button [either {[$session isLive]} "Stop reading" Cancel] \
                -cancelled [list $session cancel]
        } else {
            $App work drop loading
        }
        $Widget.hint configure -text [my Hint]
    }

    method showWork {} {
        $Bar refresh
    }

    method Hint {} {
        if {[$App has range]} {
            lassign [lmap position [$App chart range] {[$App run] caption $position}] start end
            return "Range: [$App chart rangecaption], from $start to $end"
        }
        expr {[$App has run] ? "? lists the keys" : ""}
    }
}
