# The bottom line: what is open, the selected range, and how far loading has come.

oo::class create StatusBar {
    superclass Part
    variable Widget App

    constructor {app path} {
        next $app [ttk::frame $path]
        ttk::label $path.facts -style Muted.TLabel -width 1
        ttk::label $path.hint -style Muted.TLabel
        ttk::progressbar $path.progress -maximum 1
        ttk::button $path.cancel -style Small.TButton -text Cancel -command [list [$app part session] cancel]
        grid $path.facts $path.hint $path.progress $path.cancel -sticky we
        grid columnconfigure $path 0 -weight 1
        my FollowTheme
    }

    method Restyle {} {
        $Widget configure -padding [theme::px 13 1 6 1]
        $Widget.progress configure -length [theme::px 200]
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
        set isLoading [expr {[$session isLoading] && (![$session isLive] || ![$session canReopen])}]
        set share [expr {$isLoading ? [dict get [$session status] progress] : ""}]
        $Widget.progress configure -value [expr {$share eq "" ? 0 : $share}]
        $Widget.cancel configure -text [expr {[$session isLive] ? "Stop reading" : "Cancel"}]
        $Widget.hint configure -text [expr {$share ne "" ? "Loading [expr {int($share * 100)}]%" : [my Hint]}]
        widgets::showIf [expr {$share ne ""}] $Widget.progress
        widgets::showIf $isLoading $Widget.cancel
    }

    method Hint {} {
        if {[$App has range]} {
            lassign [lmap position [$App chart range] {[$App run] caption $position}] start end
            return "Range: [$App chart rangecaption], from $start to $end"
        }
        expr {[$App has run] ? "? lists the keys" : ""}
    }
}
