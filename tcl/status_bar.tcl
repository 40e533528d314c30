# The bottom line: what is open, and how far loading has come.

oo::class create StatusBar {
    superclass Component
    variable Widget

    constructor {path cancelCommand} {
        next [ttk::frame $path]
        ttk::label $path.facts -style Muted.TLabel -width 1
        ttk::label $path.percent -style Muted.TLabel
        ttk::progressbar $path.progress -maximum 1
        ttk::button $path.cancel -style Small.TButton -text Cancel -command $cancelCommand
        grid $path.facts $path.percent $path.progress $path.cancel -sticky we
        grid columnconfigure $path 0 -weight 1
        my FollowTheme
        my hideProgress
    }

    method Restyle {} {
        $Widget configure -padding [theme::px 13 1 6 1]
        $Widget.progress configure -length [theme::px 200]
        $Widget.percent configure -padding [theme::px 8 0]
        grid columnconfigure $Widget 3 -pad [theme::px 8]
        grid rowconfigure $Widget 0 -minsize [theme::px 26]
    }

    method showFacts {facts} {
        $Widget.facts configure -text [join $facts "  ·  "]
    }

    # `share` is empty when the size is not known.
    method showProgress {share} {
        grid $Widget.percent $Widget.progress
        grid $Widget.cancel -sticky e
        if {$share eq ""} {
            $Widget.percent configure -text "Reading…"
            grid remove $Widget.progress
        } else {
            $Widget.percent configure -text "Loading [expr {int($share * 100)}]%"
            $Widget.progress configure -value $share
        }
    }

    method hideProgress {} {
        grid remove $Widget.percent $Widget.progress $Widget.cancel
    }
}
