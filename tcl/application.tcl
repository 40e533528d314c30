# The main window: it makes the parts, holds the selection, and tells the parts of changes.

oo::class create Application {
    superclass Component
    variable Parts Chart Delivery Line

    constructor {} {
        next .
        set problem [settings::load]
        lassign {{} "" ""} Parts Delivery Line
        my applyTheme
        my Build
        [my part layout] restore
        settings::onFailure [list [my part settingsBanner] show Notice]
        if {$problem ne ""} {
            [my part settingsBanner] show Notice $problem
            # The main window stays hidden for a comparison or an energy history.
            catch {puts stderr "runview: $problem"}
        }
        wm protocol . WM_DELETE_WINDOW [list [self] quit]
        wm iconphoto . -default [theme::icon logo accent 48]
        interp bgerror {} [my Callback OnMistake]
        my notify onOpened 0
    }

    destructor {
        settings::onFailure {}
        next
    }

    method Add {name object} {
        dict set Parts $name $object
    }

    # Parts hear of a change in this order, so those that others rely on come first.
    method Build {} {
        my Add tooltip [Tooltip new .tooltip]
        my Add work [Work new .work [my Callback ShowWork]]
        my Add session [Session new [self] .session]
        my Add layout [Layout new [self] .panes]
        my Add chart [ChartPane new [self] .panes.main.pages.timeline]
        set Chart [[my part chart] chart]
        my Add plan [PlanControl new [self] .planControl]
        my Add planBar [PlanBar new [self] .panes.main.pages.plan]
        my Add planDetails [PlanDetails new [self] .planDetails]
        my Add arrangement [Arrangement new [self] .arrangement]
        my Add checking [Checking new [self] .checking]
        my Add problems [ProblemControl new [self] .problemControl]
        my Add problemsPanel [ProblemsPanel new [self] .problemsPanel]
        my Add search [SearchBar new [self] .toolbar.search]
        my Add live [LiveBar new [self] .live]
        my Add tree [TreePage new [self] .panes.main.pages.tree]
        my Add statistics [StatisticsPage new [self] .panes.main.pages.statistics]
        my Add tokens [TokenList new [self] .panes.main.pages.tokens 1]
        my Add constraints [ConstraintsPage new [self] .panes.main.pages.constraints]
        my Add log [LogPane new [self] .panes.main.lower.log]
        my Add results [ResultsPane new [self] .panes.main.lower.results]
        my Add rulesFile [RulesFile new [self] .rulesFile]
        my Add rules [RulesPane new [self] .panes.main.lower.rules]
        my Add blame [BlamePane new [self] .panes.main.lower.blame]
        my Add marks [MarksPane new [self] .panes.main.lower.marks]
        my Add console [ConsolePane new [self] .panes.main.lower.console]
        my Add flow [FlowPanel new [self] .panes.side.plot]
        my Add side [SidePane new [self] .panes.side.text]
        my Add files [FileCommands new [self] .fileCommands]
        my Add patterns [Patterns new [self] .patterns]
        my Add help [Help new [self] .help]
        my Add status [StatusBar new [self] .status]
        my Add welcome [Welcome new [self] .welcome]
        my Add banner [Banner new .banner]
        # Its own, since opening a log clears the other.
        my Add settingsBanner [Banner new .settingsBanner]
        my Add actions [Actions new [self] .toolbar.buttons]
        [my part layout] place
    }

    method ShowWork {} {
        [my part status] showWork
    }

    method work {args} {
        [my part work] {*}$args
    }

    # For a part that comes and goes, like a dialog.
    method watch {object} {
        my Add [info object class $object] $object
    }

    method part {name} {
        dict get $Parts $name
    }

    method notify {event args} {
        if {$event eq "onOpened"} {
            lassign {"" ""} Delivery Line
            my work dropAllButLasting
        }
        dict for {name part} $Parts {
            if {[info object isa object $part] && [info object isa typeof $part Part]} {
                $part $event {*}$args
            }
        }
        if {$event eq "onGrew" && $Delivery ne "" && ([$Chart select] eq "" || [my HasChanged])} {
            my selectionChanged
        }
    }

    method HasChanged {} {
        set now [[my run] delivery [$Chart select]]
        foreach key {lines outcome parent} {
            if {[dict get $now $key] ne [dict get $Delivery $key]} {
                return 1
            }
        }
        return 0
    }

    # Applies what the command line asked for, once the first run is open.
    method configure {viewFile fields stopWhen} {
        if {$viewFile ne ""} {
            [my part arrangement] load $viewFile
        }
        foreach assignment $fields {
            regexp {^(.*)=(.*)$} $assignment -> message names
            if {![info exists names]} {
                throw RUNVIEW "Expected a message and its fields' names (star_fix=seq,time), not \"$assignment\"."
            }
            [my run] fields $message $names
        }
        if {$stopWhen ne ""} {
            [my part live] stopWhen $stopWhen
        }
    }

    method run {} {
        [my part session] run
    }

    method chart {args} {
        if {[llength $args] == 0} {
            return $Chart
        }
        $Chart {*}$args
    }

    # The selected delivery's id, its dict, and the log line that it was chosen by; each may be empty.
    method selected {} {
        expr {$Delivery eq "" ? "" : [$Chart select]}
    }

    method delivery {} {
        return $Delivery
    }

    method line {} {
        return $Line
    }

    method select {id {line ""}} {
        $Chart select $id
        $Chart see
        my selectionChanged $line
    }

    method selectLine {line} {
        my select [[my run] at $line] $line
    }

    method zoomTo {id} {
        $Chart range 0 0
        my select $id
        $Chart frame
        [my part layout] showPage timeline
        my notify onSearched
    }

    method selectionChanged {{line ""}} {
        set id [$Chart select]
        set Delivery [expr {$id eq "" ? "" : [[my run] delivery $id]}]
        set Line $line
        my notify onSelected
    }

    # Whether something holds now: what an action needs, or what a check mark shows.
    method has {what} {
        set session [my part session]
        switch -- $what {
            run {expr {[my run] ne ""}}
            file {expr {[my run] ne "" && [$session canReopen]}}
            selection {expr {$Delivery ne ""}}
            payload {expr {$Delivery ne "" && [dict get $Delivery data] ne ""}}
            range {expr {[$Chart range] ne ""}}
            framable {expr {$Delivery ne "" || [$Chart range] ne "" || [my has planFocus]}}
            messages {expr {[my run] ne "" && ![[my part plan] isAlone]}}
            plan {expr {[[my part plan] playhead] ne ""}}
            planFocus {[my part plan] hasFocus}
            token {expr {[[my part plan] token] ne ""}}
            supposing {[my part plan] isSupposing}
            cause {expr {$Delivery ne "" && [dict get $Delivery parent] ne ""}}
            effect {expr {[my selected] ne "" && [[my run] children [my selected] 1] ne ""}}
            problems {expr {[[my part problems] count] > 0}}
            problem {expr {[[my part problems] chosen] ne {}}}
            occurrences {expr {[my has problem] && [dict get [[my part problems] chosen] count] > 0}}
            violation {[my part blame] applies}
            dismissed {expr {[[my part checking] dismissed] ne {}}}
            rules {expr {[[my part rulesFile] path] ne "" || [[my part rules] text] ne ""}}
            hidden {expr {[$Chart hidden] ne ""}}
            lowerPane {[my part layout] shows lower}
            sidePane {[my part layout] shows side}
            dark {expr {[theme::name] eq "dark"}}
            all {expr {"-all" in [$session options]}}
            live {$session isLive}
            replay {[my part live] isReplay}
            follow {[my part live] isFollowing}
            order {expr {[[my part flow] mode] eq "order"}}
        }
    }

    method inform {text} {
        [my part banner] show Info $text
    }

    method warn {text args} {
        [my part banner] show Notice $text {*}$args
    }

    method alarm {text} {
        [my part banner] show Alarm $text
    }

    # Runs a command, and shows what the package refuses instead of treating it as our mistake.
    method guard {args} {
        try {
            {*}$args
        } trap RUNVIEW {problem} {
            my alarm $problem
            return
        }
    }

    method OnMistake {message options} {
        if {[lindex [dict get $options -errorcode] 0] eq "RUNVIEW"} {
            return [my alarm $message]
        }
        catch {puts stderr [dict get $options -errorinfo]}
        my alarm "Something went wrong in runview itself: $message"
    }

    method points {} {
        settings::getNumber text_size [theme::defaultPoints] 7 [theme::mostPoints]
    }

    method applyTheme {} {
        theme::use [expr {[settings::get theme light] eq "dark" ? "dark" : "light"}] [my points]
        . configure -background [theme::colour panel]
    }

    method toggleTheme {} {
        settings::put theme [expr {[theme::name] eq "dark" ? "light" : "dark"}]
        my applyTheme
    }

    # A change of 0 goes back to the default.
    method changeTextSize {change} {
        settings::put text_size [expr {$change == 0 ? [theme::defaultPoints] : [my points] + $change}]
        my applyTheme
    }

    # One step back: out of long work, to the page, then out of the selection and the search.
    method escape {} {
        if {[my work escape] || ([keyboard::isLeading] && [[my part layout] focusPage])} {
            return
        }
        if {![my has framable] && $Line eq "" && ![my has problem]} {
            [my part search] clear
        }
        [my part problems] release
        $Chart range 0 0
        my select ""
        my notify onSearched
    }

    # Escape while typing stops long work first, too. Loading and saving are not lost to so casual a key.
    method escapeFromField {leave} {
        set piece [my work shown]
        if {$piece eq {} || [dict get $piece -lasting] || ![my work escape]} {
            {*}$leave
        }
    }

    method quit {} {
        [my part files] whenWritten [list [my part rulesFile] whenSaved [my Callback Close]]
    }

    method Close {} {
        [my part layout] save
        destroy .
    }
}
