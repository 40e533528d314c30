# The whole window: selecting in a long chain, following a busy log, and doing nothing.

proc app {args} {
    if {![info exists ::app]} {
        set ::env(XDG_CONFIG_HOME) [file normalize $::folder/config]
        file delete -force $::env(XDG_CONFIG_HOME)
        package require runview::window
        runview::window::startTk
        set ::app [runview::window::Application new]
        interp bgerror {} {apply {{message options} {
            puts stderr [dict get $options -errorinfo]
            exit 2
        }}}
        wm geometry . 1500x900
        wm deiconify .
    }
    $::app {*}$args
}

proc session {args} {
    [app part session] {*}$args
}

# Lets the window run.
proc pause {milliseconds} {
    after $milliseconds {set ::paused 1}
    vwait ::paused
}

proc processorMilliseconds {} {
    set nanoseconds 0
    foreach path [glob /proc/[pid]/task/*/schedstat] {
        set channel [open $path]
        incr nanoseconds [lindex [read $channel] 0]
        close $channel
    }
    expr {$nanoseconds / 1e6}
}

# Taking the measure costs some tenths of a millisecond itself.
proc checkIdle {label} {
    pause 2000
    set before [processorMilliseconds]
    pause 4000
    limit $label [expr {([processorMilliseconds] - $before) / 4}] 1 "ms of processor a second"
}

# The milliseconds until the chart shows some of the log, and until it shows all.
proc timeOpening {log} {
    set began [clock microseconds]
    session open [list $log]
    while {[session run] eq "" || [app chart rows] eq {}} {
        pause 1
    }
    show
    set first [expr {([clock microseconds] - $began) / 1000.0}]
    while {[session isLoading]} {
        pause 5
    }
    update
    show
    set whole [expr {([clock microseconds] - $began) / 1000.0}]
    session close
    pause 200
    list $first $whole
}

proc benchOpening {unused} {
    puts "Opening in the window: until the first chart, and until the last"
    session close
    pause 500
    foreach shape $::shapes {
        foreach size [list $::medium $::large] {
            set log [inputs::shaped $::folder $shape $size]
            readIntoCache $log
            lassign [lindex [lsort -real -index 0 [lmap round {1 2 3} {timeOpening $log}]] 1] first whole
            limit "[file tail $log]: [format {%.0f and %.0f ms} $first $whole]" \
                [expr {100 * $first / $whole}] 10 %
        }
    }
}

proc benchSelecting {log} {
    set count 100000
    session open [list [inputs::chain $::folder $count]]
    while {[session isLoading]} {
        pause 50
    }
    pause 500
    puts "Selecting in a chain of [runview::look count $count] messages, until the window is drawn"
    foreach {where first} [list start 1 middle [expr {$count / 2}] end [expr {$count - 8}]] {
        set times [lmap step {0 1 2 3 4 5 6 7 8} {
            pause 100
            milliseconds {app select [expr {$first + $step}]; update; show}
        }]
        limit "at its $where" [median $times] 33 ms
    }
    checkIdle "idle afterwards"
    session close
}

# Stands for a user who clicks every 50 ms. Returns how long each answer took from when it was due,
# and how many deliveries had been written but not read then.
proc clickWhileOpen {writer bytesEach} {
    fconfigure $writer -blocking 0
    while {[read $writer] eq "" && ![eof $writer]} {
        set due [expr {[clock microseconds] + 50000}]
        pause 50
        set status [session status]
        if {[dict get $status deliveries] > 0} {
            app chart select [dict get $status last_id]
            app selectionChanged
        }
        show
        lappend answers [expr {([clock microseconds] - $due) / 1000.0}]
        lappend lags [expr {[file size [lindex [session paths] 0]] / $bytesEach - [dict get $status deliveries]}]
    }
    fconfigure $writer -blocking 1
    close $writer
    list $answers $lags
}

proc benchFollowing {log} {
    set rate 100000
    set run [runview::open $log]
    set bytesEach [expr {double([file size $log]) / [dict get [$run status] deliveries]}]
    $run close
    set growing $::folder/growing.log
    close [open $growing w]
    session open [list $growing] -follow
    while {![session isLive]} {
        pause 50
    }
    [app part search] search "name:stage3_out queued>0"
    set writer [open |[list $::runview script $::here/writer.tcl $log $growing [expr {$bytesEach * $rate}] 10]]
    lassign [clickWhileOpen $writer $bytesEach] answers lags
    pause 250
    puts "Following [runview::look count $rate] deliveries a second, with a search,\
        up to [runview::look count [dict get [session status] deliveries]]"
    limit "behind, at worst" [expr {[tcl::mathfunc::max {*}$lags] * 1000.0 / $rate}] 250 ms
    limit "a click is answered, at the median" [median $answers] 33 ms
    limit "a click is answered, at worst" [tcl::mathfunc::max {*}$answers] 100 ms
    # Deadlines are checked again after 1, 4 and 16 s of silence, and then seldom.
    pause 18000
    checkIdle "idle once the log has been silent for 20 s"
    session close
    file delete $growing
}
