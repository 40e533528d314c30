# The window that compares two runs. It loads them itself, so the main window is free to move on.

oo::class create ComparisonWindow {
    superclass Component
    variable Widget App Requests Runs Hits Outcome Summary Pair List Evidence Banner Work Bar

    # Each request is a dict of `paths` and the `options` of runview::open.
    constructor {app old new} {
        destroy .comparison
        next [toplevel .comparison -class Runview]
        set App $app
        lassign [list [dict create old $old new $new] {} {} {}] Requests Runs Hits Summary
        wm withdraw $Widget
        wm protocol $Widget WM_DELETE_WINDOW [list [self] close]
        my Build
        my FollowTheme
        my Load
        my Later 250 Appear
    }

    destructor {
        foreach object [concat [dict values $Hits] [dict values $Runs]] {
            $object close
        }
        next
    }

    method Build {} {
        set tooltip [Tooltip new $Widget.tooltip]
        set panes [ttk::panedwindow $Widget.panes -orient vertical]
        set lower [ttk::panedwindow $panes.lower -orient horizontal]
        set Pair [ChartPair new $panes.charts $tooltip [my Callback ShowEvidence]]
        set List [ChangeList new $lower.list $tooltip choose [my Callback Choose] activate [my Callback Frame]]
        set Evidence [EvidencePane new $lower.evidence [my Callback OpenInMain]]
        set Banner [Banner new $Widget.banner]
        $panes add $panes.charts -weight 3
        $panes add $lower -weight 1
        $lower add $lower.list -weight 1
        $lower add $lower.evidence -weight 1
        my BuildToolbar $tooltip
        grid $Widget.tools -sticky we
        grid $Widget.banner -sticky we
        grid $panes -sticky nswe
        $Banner hide
        grid rowconfigure $Widget 2 -weight 1
        grid columnconfigure $Widget 0 -weight 1
        bind $panes <Map> [my Callback Later idle PlaceSashes]
        bind $Widget <Control-w> [list [self] close]
        bind $Widget <Escape> [my Callback Escape]
        bind $Widget <Control-q> [list $App quit]
        bind $Widget <Control-d> [list $App toggleTheme]
        keyboard::bindExactly $Widget Key-a [my Callback IfCompared $Pair pan -0.15]
        keyboard::bindExactly $Widget Key-d [my Callback IfCompared $Pair pan 0.15]
    }

    method Escape {} {
        if {![$Work escape]} {
            $List takeFocus
        }
    }

    method BuildToolbar {tooltip} {
        set tools [ttk::frame $Widget.tools]
        foreach {icon tip keys command} {
            zoom-in  "Zoom in (W)"                                  {w plus equal} {zoom 1.5}
            zoom-out "Zoom out (S)"                                 {s minus}      {zoom 0.6667}
            frame    "Line up the selected deliveries, and zoom to them (F)" {f Return} frame
            whole    "Show both runs whole, from their starts (0)"  0              showWhole
        } {
            set command [my Callback IfCompared $Pair {*}$command]
            pack [ttk::button $tools.$icon -style Tool.TButton -takefocus 0 -image [theme::icon $icon] -command $command] -side left
            $tooltip attach $tools.$icon $tip
            foreach key $keys {
                keyboard::bindExactly $Widget Key-$key $command
            }
        }
        ttk::button $tools.swap -style Small.TButton -text "Swap old and new" -command [my Callback IfCompared my Compare new old]
        ttk::button $tools.close -style Small.TButton -text Close -command [list [self] close]
        pack $tools.close $tools.swap -side right -padx [theme::px 6 0]
        set Work [Work new $Widget.work [my Callback ShowWork]]
        set Bar [WorkBar new $tools.work $Work]
        pack $tools.work -side right
        pack [ttk::label $tools.tally -width 1] -fill both -expand 1
    }

    method ShowWork {} {
        $Bar refresh
    }

    method Restyle {} {
        $Widget configure -background [theme::colour panel]
        $Widget.tools configure -padding [theme::px 6 4 10 4]
        $Widget.tools.tally configure -padding [theme::px 12 0]
        wm minsize $Widget {*}[wm minsize .]
    }

    method PlaceSashes {} {
        update idletasks
        bind $Widget.panes <Map> {}
        $Widget.panes sashpos 0 [expr {[winfo height $Widget.panes] * 3 / 4}]
        $Widget.panes.lower sashpos 0 [expr {[winfo width $Widget.panes] * 11 / 20}]
    }

    method Appear {} {
        if {[wm state $Widget] eq "withdrawn"} {
            widgets::resize $Widget {*}[theme::px 1400 980]
            wm deiconify $Widget
            $List takeFocus
        }
    }

    method Name {side} {
        captions::shorten [join [lmap path [dict get $Requests $side paths] {captions::fileName $path}] ", "] 80
    }

    method Load {} {
        wm title $Widget "Comparing runs – runview"
        $Widget.tools.tally configure -text "Loading…"
        try {
            dict for {side request} $Requests {
                dict set Runs $side [runview::open -command [my Callback Report] {*}[dict get $request options] -- {*}[dict get $request paths]]
            }
        } trap RUNVIEW {problem} {
            my Later idle Fail $problem
        }
    }

    method Report {run} {
        set statuses [lmap each [dict values $Runs] {$each status}]
        set states [lmap status $statuses {dict get $status state}]
        if {"failed" in $states} {
            my Later idle Fail [dict get [lindex $statuses [lsearch $states failed]] error]
        } elseif {$states eq {loaded loaded}} {
            my Later idle Compare
        } else {
            set count [tcl::mathop::+ {*}[lmap status $statuses {dict get $status deliveries}]]
            $Widget.tools.tally configure -text "Loading… [captions::counted $count delivery deliveries]"
            set shares [lsearch -all -inline [lmap status $statuses {dict get $status progress}] ?*]
            $Work track comparing Loading [expr {[tcl::mathop::+ {*}$shares] / 2.0}] -cancelled [my Callback GiveUp]
        }
    }

    method Fail {problem} {
        set Outcome $problem
        $App alarm $problem
        my Later 1 Vanish
    }

    method Vanish {} {
        destroy $Widget
    }

    # For the command line, where a log that is refused is an error for the terminal.
    method awaitOutcome {} {
        vwait [my varname Outcome]
        if {$Outcome ne ""} {
            error $Outcome
        }
    }

    method GiveUp {} {
        set Outcome ""
        my Later 1 close
    }

    # Compares the runs as they are, or the other way round.
    method Compare {{old old} {new new}} {
        $Work start comparing Comparing [list [dict get $Runs $old] diff [dict get $Runs $new]] [my Callback Show $old $new] \
            -failed [my Callback Fail] -cancelled [either {$Summary eq {}} [my Callback GiveUp] {}]
    }

    method Show {old new summary} {
        set swapped [expr {$old eq "old" ? {} : [$List chosen]}]
        set Requests [dict create old [dict get $Requests $old] new [dict get $Requests $new]]
        set Runs [dict create old [dict get $Runs $old] new [dict get $Runs $new]]
        set Summary $summary
        widgets::setTitle $Widget "[my Name old] → [my Name new] – runview"
        $Widget.tools.tally configure -text [dict get $Summary tally]
        my CancelLater Underline
        $Pair show $Runs [dict map {side run} $Runs {
            string cat [string totitle $side] ": " [my Name $side] "  ·  " \
                [captions::counted [dict get [$run status] deliveries] delivery deliveries]
        }]
        $List show [dict get $Summary changes] "Nothing differs by more than the noise."
        set warnings [lsort -unique [concat {*}[lmap run [dict values $Runs] {dict get [$run status] warnings}]]]
        if {$warnings ne {}} {
            $Banner show Notice [join [lrange $warnings 0 2] \n]
        }
        my Appear
        my ShowEvidence
        if {[dict get $Summary changes] ne {}} {
            if {$swapped ne {}} {
                $List chooseReverse $swapped
            }
            my Choose 0
        }
        set Outcome ""
    }

    method IfCompared {args} {
        if {$Summary ne {}} {
            {*}$args
        }
    }

    method Choose {index} {
        set change [$List chosen]
        set fields [list name to {*}[expr {[dict get $change link] ? "from" : ""}]]
        dict for {side run} $Runs {
            set id [dict get $change ${side}_id]
            set hits [$run find [captions::routeQuery [dict filter [expr {$id eq "" ? $change : [$run delivery $id]}] key {*}$fields]]]
            [$Pair chart $side] hits $hits
            [$Pair chart $side] refresh
            if {[dict exists $Hits $side]} {
                [dict get $Hits $side] close
            }
            dict set Hits $side $hits
        }
        my Underline
        $Pair select [dict create old [dict get $change old_id] new [dict get $change new_id]] \
            [expr {[dict get $change measure] eq "handling_time"}]
        my ShowEvidence
    }

    method Underline {} {
        dict for {side hits} $Hits {
            if {[$hits update] || [[$Pair chart $side] refresh]} {
                my Later 1 Underline
            }
        }
    }

    method Frame {index} {
        $Pair frame
    }

    method ShowEvidence {} {
        set change [$List chosen]
        $Evidence show [expr {$change eq {} ? [dict get $Summary tally] : [dict get $change text]}] [dict get $Summary note] \
            [dict map {side run} $Runs {list $run [[$Pair chart $side] select]}]
    }

    method OpenInMain {side line} {
        dict with Requests $side {}
        if {"-" in $paths} {
            return [$Banner show Notice "Standard input cannot be read a second time."]
        }
        wm deiconify .
        raise .
        set session [$App part session]
        if {[$session paths] ne $paths || [$session options] ne $options} {
            $session replace $paths $options
        }
        my SelectWhenLoaded $paths $line
    }

    method SelectWhenLoaded {paths line} {
        set session [$App part session]
        if {[$session isLoading] && ![$session isLive]} {
            my Later 50 SelectWhenLoaded $paths $line
        } elseif {[$session paths] eq $paths} {
            $App zoomTo [[$App run] at $line]
        }
    }

    # Opened from the command line, it is the only window, and the program ends with it.
    method close {} {
        destroy [expr {[wm state .] eq "withdrawn" ? "." : $Widget}]
    }
}
