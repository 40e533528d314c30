# The strip that shows while a log is followed or replayed, or while something is hidden.

oo::class create LiveBar {
    superclass Part
    variable Widget App Speed Paused Stop Lines LastLineAt

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {1 0 {query "" hits ""} 0 ""} Speed Paused Stop Lines LastLineAt
        ttk::label $path.state -width 1
        foreach {name text command} [list \
                slower Slower [my Callback ChangeSpeed 0.5] pause Pause [my Callback togglePause] \
                faster Faster [my Callback ChangeSpeed 2] end "Go to the end" [list [self] goToEnd] \
                stop "" [list [self] askToStop] hidden "" [list [$app part arrangement] showDialog messages] \
                show "Show all" [list [$app part arrangement] showEverything]] {
            ttk::button $path.$name -style Link.TButton -text $text -command $command
        }
        $path.hidden configure -style Warning.Link.TButton
        grid $path.state $path.slower $path.pause $path.faster $path.end $path.stop $path.hidden $path.show -sticky we
        grid columnconfigure $path 0 -weight 1
    }

    destructor {
        my Disarm
        next
    }

    method Session {args} {
        [$App part session] {*}$args
    }

    method isFollowing {} {
        expr {[my Session isLive] && [$App chart follow]}
    }

    # Only the view stops. Were the reading to stop, a truncation meanwhile would lose lines.
    method toggleFollowing {} {
        if {[my isFollowing]} {
            $App chart follow 0
        } elseif {[my Session isLive]} {
            my goToEnd
        } elseif {[$App has file]} {
            my Session reopen {-replay -to} -follow
        }
        my Show
    }

    method goToEnd {} {
        $App chart follow 1
        [$App part log] keepToEnd
        my Show
    }

    method onOpened {same} {
        set Speed [string trimright [lindex [concat [my Session option -replay] 1] 0] x]
        lassign {0 0 ""} Paused Lines LastLineAt
        $App chart follow [my Session isLive]
        set query [if {$same} {dict get $Stop query}]
        my Disarm
        $App guard [self] stopWhen $query
    }

    method onGrew {} {
        set status [my Session status]
        if {[dict get $status lines] != $Lines} {
            set Lines [dict get $status lines]
            set LastLineAt [clock format [clock seconds] -format %H:%M:%S]
        }
        my LookForStop
        my Show
    }

    method onArranged {} {
        my Show
    }

    # The chart calls this when the user moves the view, or it has worked out what is hidden.
    method onViewChanged {} {
        my Later idle Show
    }

    method isReplay {} {
        expr {[my Session isLive] && "-replay" in [my Session options]}
    }

    method StateInWords {} {
        set status [my Session status]
        if {[my isReplay]} {
            return [expr {$Paused ? "Replay paused" : "Replaying at [format %g $Speed]×"}]
        }
        if {[dict get $status lag] > 1 << 20} {
            return [format "Reading, %.0f MB behind" [expr {[dict get $status lag] / 1e6}]]
        }
        if {$Lines == 0} {
            return [my AwaitedInWords]
        }
        if {[my Session vanished] ne {}} {
            my Later 500 Show
            return "[captions::fileNames [my Session vanished]] was deleted or moved; waiting for it to come back"
        }
        return "[expr {[$App chart follow] ? {Up to date} : {The view is paused, but the log is still read}}];\
            the last line came at $LastLineAt"
    }

    method AwaitedInWords {} {
        foreach path [my Session paths] {
            if {$path ne "-" && ![file exists [my Session absolutePath $path]]} {
                # An empty file brings no report when it appears.
                my Later 500 Show
                return "[captions::shortenPath $path 80] does not exist yet; waiting for it"
            }
        }
        return "Waiting for the first line"
    }

    method Show {} {
        set isLive [my Session isLive]
        set hidden [$App chart hidden]
        set query [dict get $Stop query]
        $Widget configure -padding [theme::px 13 3 6 3]
        $Widget.state configure -text [expr {$isLive ? [my StateInWords] : ""}]
        $Widget.pause configure -text [expr {$Paused ? "Resume" : "Pause"}]
        $Widget.stop configure -text [expr {$query eq "" ? "Stop when…" : "Stops when [captions::shorten $query 30]"}]
        $Widget.hidden configure -text $hidden
        widgets::showIf [my isReplay] $Widget.slower $Widget.pause $Widget.faster
        widgets::showIf [expr {$isLive && ![$App chart follow]}] $Widget.end
        widgets::showIf $isLive $Widget.stop
        widgets::showIf [expr {$hidden ne ""}] $Widget.hidden $Widget.show
        widgets::showIf [expr {$isLive || $hidden ne ""}] $Widget
        [$App part actions] refresh
    }

    method ChangeSpeed {factor} {
        set Speed [expr {$Speed * $factor}]
        my SetPaused 0
    }

    method togglePause {} {
        my SetPaused [expr {!$Paused}]
    }

    method SetPaused {paused} {
        set Paused $paused
        [$App run] speed [expr {$Paused ? 0 : $Speed}]
        my Show
    }

    # Stopping at a match

    method askToStop {} {
        Prompt new "Stop when" "The view freezes at the next delivery that matches. The log is still read." \
            [list Query [dict get $Stop query] "outcome:dropped or queued>1s"] [list [self] stopWhen]
    }

    method Disarm {} {
        set hits [dict get $Stop hits]
        my Replace hits
        set Stop {query "" hits ""}
    }

    method stopWhen {query} {
        set hits [expr {$query eq "" ? "" : [[$App run] find $query]}]
        my Disarm
        set Stop [dict create query $query hits $hits]
        # What a file held before is history, but all of a replay or a pipe is news.
        if {$Lines == 0 && $query ne "" && ([my isReplay] || [dict get [my Session status] progress] eq "")} {
            dict set Stop seen {0 0}
        }
        my LookForStop
        my Show
    }

    method LookForStop {} {
        set hits [dict get $Stop hits]
        if {$hits eq "" || !([dict get [my Session status] caught_up] || [my isReplay])} {
            return
        }
        if {[$hits update]} {
            return [my Later 1 LookForStop]
        }
        set now [list [$hits count] [lindex [concat [$hits previous 2147483647] 0] 0]]
        lassign [expr {[dict exists $Stop seen] ? [dict get $Stop seen] : $now}] count last
        dict set Stop seen $now
        if {([lindex $now 0] > $count || [lindex $now 1] > $last) && [$App chart follow]} {
            my Freeze [lindex [concat [$hits next $last] [lindex $now 1]] 0]
        }
    }

    method Freeze {id} {
        $App chart follow 0
        if {[my isReplay]} {
            my SetPaused 1
        }
        $App select $id
        $App warn "Stopped at line [dict get [$App delivery] line], which matches [dict get $Stop query]." \
            "Go on" [my Callback GoOn]
    }

    method GoOn {} {
        [$App part banner] hide
        my goToEnd
        if {[my isReplay]} {
            my SetPaused 0
        }
    }
}
