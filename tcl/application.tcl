# The main window: it puts the components together, and keeps their selection in step.

oo::class create Application {
    superclass Component
    variable Session Actions Banner StatusBar Welcome ChartPane LogPane SidePane Chart Delivery Startup

    constructor {} {
        next .
        set problem [settings::load]
        set Delivery ""
        set Startup ""
        set Session [Session new [my Callback OnSession]]
        my ApplyTheme
        my Build
        my RestoreLayout
        settings::onFailure [list $Banner show Notice]
        if {$problem ne ""} {
            $Banner show Notice $problem
        }
        wm protocol . WM_DELETE_WINDOW [list [self] quit]
        wm iconphoto . -default [theme::icon logo accent 48]
        interp bgerror {} [my Callback OnMistake]
        my ShowRun
    }

    destructor {
        settings::onFailure {}
        $Session destroy
        next
    }

    method Build {} {
        set tooltip [Tooltip new .tooltip]
        set Actions [Actions new .toolbar [self] $tooltip]
        set Banner [Banner new .banner]
        set Welcome [Welcome new .welcome [list [self] chooseLogs] [list [self] open]]
        ttk::panedwindow .panes -orient horizontal
        ttk::panedwindow .panes.main -orient vertical
        set ChartPane [ChartPane new .panes.main.plot $tooltip [my Callback OnPane]]
        set LogPane [LogPane new .panes.main.log [my Callback OnPane]]
        set SidePane [SidePane new .panes.side [my Callback OnPane]]
        set StatusBar [StatusBar new .status [list $Session cancel]]
        set Chart [$ChartPane chart]
        .panes.main add .panes.main.plot -weight 1
        .panes.main add .panes.main.log -weight 0
        .panes add .panes.main -weight 1
        .panes add .panes.side -weight 0

        foreach part [list .toolbar [widgets::rule .top] .banner .panes [widgets::rule .bottom] .status] {
            grid $part -sticky nswe
        }
        grid .welcome -row 3 -column 0 -sticky nswe
        grid rowconfigure . 3 -weight 1
        grid columnconfigure . 0 -weight 1
        grid propagate . 0
        $Banner hide
    }

    method Points {} {
        settings::getNumber text_size [theme::defaultPoints] 7 24
    }

    method ApplyTheme {} {
        theme::use [expr {[my has dark] ? "dark" : "light"}] [my Points]
        . configure -background [theme::colour panel]
        wm minsize . [expr {min([theme::px 640], [winfo screenwidth .])}] \
            [expr {min([theme::px 400], [winfo screenheight .])}]
    }

    method RestoreLayout {} {
        set width [expr {min([settings::getNumber width [theme::px 1500] 300 32000], [winfo screenwidth .])}]
        set height [expr {min([settings::getNumber height [theme::px 900] 200 32000], [winfo screenheight .] - [theme::px 60])}]
        wm geometry . [expr {int($width)}]x[expr {int($height)}]
        # A paned window gives each pane the size that it asks for, and the rest to the chart.
        foreach {pane option size} [list \
                .panes.side -width [expr {$width * [settings::getNumber side_share 0.25 0.1 0.7]}] \
                .panes.main.log -height [expr {$height * [settings::getNumber log_share 0.25 0.05 0.7]}]] {
            grid propagate $pane 0
            $pane configure $option [expr {int($size)}]
        }
        $Chart configure -width 100 -height 100
    }

    method quit {} {
        set layout [list width [winfo width .] height [winfo height .]]
        if {[winfo ismapped .panes]} {
            lappend layout side_share [format %.3f [expr {[winfo width .panes.side] / double([winfo width .])}]] \
                log_share [format %.3f [expr {[winfo height .panes.main.log] / double([winfo height .])}]]
        }
        settings::put {*}$layout
        destroy .
    }

    method OnMistake {message options} {
        catch {puts stderr [dict get $options -errorinfo]}
        $Banner show Alarm "Something went wrong in runview itself: $message"
    }

    # Whether something holds now: what an action needs, or what a check mark shows.
    method has {what} {
        set run [$Session run]
        switch -- $what {
            run {expr {$run ne ""}}
            file {expr {$run ne "" && "-" ni [$Session paths]}}
            selection {expr {$Delivery ne ""}}
            framable {expr {$Delivery ne "" || [$Chart range] ne ""}}
            cause {expr {$Delivery ne "" && [dict get $Delivery parent] ne ""}}
            effect {expr {$Delivery ne "" && [$run children [dict get $Delivery id] 1] ne ""}}
            dark {string equal -nocase [settings::get theme light] dark}
            all {expr {"-all" in [$Session options]}}
        }
    }

    # Opening

    method open {paths {options {}}} {
        $Banner hide
        $Session open $paths $options
    }

    # Logs named on the command line: one that is refused at once is an error for the terminal.
    method openFirst {paths options} {
        set Startup waiting
        $Session open $paths $options
        set timer [after 250 [list set [my varname Startup] ""]]
        while {$Startup eq "waiting"} {
            vwait [my varname Startup]
        }
        after cancel $timer
        if {$Startup ne ""} {
            error $Startup
        }
    }

    method chooseLogs {} {
        FileDialog new "Open logs" [my Folder] [list [self] open]
    }

    method Folder {} {
        if {[my has file]} {
            return [file dirname [my AbsolutePath [lindex [$Session paths] 0]]]
        }
        pwd
    }

    method AbsolutePath {path} {
        file normalize [expr {[string index $path 0] eq "/" ? $path : "./$path"}]
    }

    method reload {} {
        my open [$Session paths] [$Session options]
    }

    method toggleHousekeeping {} {
        set others [lsearch -all -inline -exact -not [$Session options] -all]
        my open [$Session paths] [expr {[my has all] ? $others : [linsert $others 0 -all]}]
    }

    method close {} {
        $Session close
        $Banner hide
        $StatusBar hideProgress
        my ShowRun
    }

    method OnSession {event args} {
        set detail [lindex $args 0]
        switch -- $event {
            opened {
                set Startup ""
                my ShowRun
            }
            progress {
                $StatusBar showProgress [dict get $detail progress]
                my ShowGrowth
            }
            finished {
                $StatusBar hideProgress
                my ShowGrowth
                my ShowOutcome $detail
            }
            refused {
                $StatusBar hideProgress
                set Startup $detail
                if {$detail ne ""} {
                    $Banner show Alarm $detail
                }
            }
        }
    }

    method Names {} {
        captions::shorten [join [lmap path [$Session paths] {captions::fileName $path}] ", "] 80
    }

    method ShowRun {} {
        set run [$Session run]
        $Chart configure -run $run
        $LogPane showRun $run
        my ShowSelection
        if {$run eq ""} {
            wm title . runview
            $StatusBar showFacts {"No log is open"}
            $Welcome refresh
            grid remove .panes
            grid .welcome
            focus .
        } else {
            wm title . "[my Names] – runview"
            grid remove .welcome
            grid .panes
            focus $Chart
        }
    }

    method ShowGrowth {} {
        if {[my has run]} {
            $StatusBar showFacts [list [my Names] {*}[dict get [[$Session run] digest 0] facts]]
            $Chart refresh
            $LogPane refresh
            $SidePane refresh
        }
    }

    method ShowOutcome {status} {
        dict with status {}
        if {$Delivery ne ""} {
            my ShowSelection
        }
        foreach path [$Session paths] {
            if {$path ne "-" && [file isfile [my AbsolutePath $path]]} {
                settings::addRecent [my AbsolutePath $path]
            }
        }
        if {$state eq "cancelled"} {
            set warnings [linsert $warnings 0 "Loading was stopped. This is only the first\
                [captions::counted $lines line lines] of the log."]
        }
        if {$state eq "failed"} {
            $Banner show Alarm [join [list $error {*}$warnings] \n]
        } elseif {[llength $warnings] > 0} {
            $Banner show Notice [join $warnings \n] {*}[expr {$first_unread eq "" ? {} \
                : [list "Show the line" [my Callback OnPane line $first_unread]]}]
        }
    }

    # Selecting

    method OnPane {event args} {
        set detail [lindex $args 0]
        switch -- $event {
            selected {my ShowSelection}
            range {my ShowHint}
            delivery {my select $detail}
            module {$Chart seemodule $detail}
            menu {$Actions showContextMenu {*}$args}
            line {my select [[$Session run] at $detail] $detail}
            frame {
                $Chart range 0 0
                my select $detail
                $Chart frame
            }
        }
        if {$event in {delivery frame module}} {
            focus $Chart
        }
    }

    method select {id {line ""}} {
        $Chart select $id
        $Chart see
        my ShowSelection $line
    }

    method ShowSelection {{line ""}} {
        set id [$Chart select]
        set Delivery [expr {$id eq "" ? "" : [[$Session run] delivery $id]}]
        $LogPane showDelivery $Delivery $line
        $SidePane show [$Session run] $Delivery
        my ShowHint
    }

    method ShowHint {} {
        set hint ""
        if {[$Chart range] ne ""} {
            lassign [lmap position [$Chart range] {[$Session run] caption $position}] start end
            set hint "Range: [$Chart rangecaption], from $start to $end  ·  F zooms to it"
        } elseif {[my has run]} {
            set hint "W and S zoom  ·  A and D pan  ·  drag to measure  ·  ? lists all keys"
        }
        $Actions refresh $hint
    }

    method escape {} {
        if {[$Session isLoading]} {
            return [$Session cancel]
        }
        $Chart range 0 0
        my select ""
    }

    method step {way} {
        $Chart step $way
        my ShowSelection
    }

    method goToCause {} {
        my select [dict get $Delivery parent]
    }

    method goToEffect {} {
        my select [[$Session run] children [dict get $Delivery id] 1]
    }

    method goToLongestWait {} {
        foreach module [dict get [[$Session run] digest 1] modules] {
            if {[dict get $module longest_waiter] ne ""} {
                my OnPane frame [dict get $module longest_waiter]
            }
        }
    }

    # The rest of the actions

    method chart {args} {
        $Chart {*}$args
    }

    method zoom {factor} {
        $ChartPane zoom $factor
    }

    method pan {share} {
        $ChartPane pan $share
    }

    method copyLines {} {
        set text [$SidePane selectedText]
        try {
            widgets::copy [expr {$text ne "" ? $text : [$LogPane chosenText]}]
        } trap RUNVIEW {problem} {
            $Banner show Alarm $problem
        }
    }

    method copyPayload {} {
        widgets::copy [dict get $Delivery data]
    }

    method choosePicture {} {
        FileDialog new "Save as a picture" [pwd] [list [self] savePicture] chart.png
    }

    method savePicture {paths} {
        if {![my has run]} {
            return
        }
        try {
            [$Session run] render -o [lindex $paths 0] -theme [theme::name] -view [$Chart view] \
                -width [winfo width $Chart] -fontsize [$Chart cget -fontsize] \
                {*}[expr {$Delivery eq "" ? {} : [list -select [$Chart select]]}]
        } trap RUNVIEW {problem} {
            return [$Banner show Alarm $problem]
        }
        $Banner show Notice "Saved [lindex $paths 0]."
    }

    method toggleTheme {} {
        settings::put theme [expr {[my has dark] ? "light" : "dark"}]
        my ApplyTheme
    }

    # A change of 0 goes back to the default.
    method changeTextSize {change} {
        settings::put text_size [expr {$change == 0 ? [theme::defaultPoints] : [my Points] + $change}]
        my ApplyTheme
    }

    method showKeys {} {
        $Actions showKeys
    }

    method showAbout {} {
        $Banner show Notice "runview [package present runview] shows what a distributed system did.\
            It is free software under the MIT licence."
    }
}
