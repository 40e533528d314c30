# Checking with rules, against loading alone; and the steps in which the window does it.

proc quietly {args} {
    try {exec $::runview {*}$args > /dev/null} trap CHILDSTATUS {problem options} {
        # 1 only says that something was found.
        if {[lindex [dict get $options -errorcode] 2] != 1} {
            error $problem
        }
    }
}

proc temporaryFile {text} {
    set channel [file tempfile path]
    puts $channel $text
    close $channel
    return $path
}

# The milliseconds of each step of one pass.
proc checkerSteps {run args} {
    set checker [$run checker {*}$args]
    set steps {}
    for {set more 1} {$more} {} {
        lappend steps [milliseconds {set more [$checker update]}]
    }
    $checker close
    return $steps
}

proc benchRules {log} {
    puts "Rules"
    set rule {each stage3_out is followed within 200 ms by a stage4_out with the same data[0]}
    set path [temporaryFile $rule]
    for {set round 0} {$round < 5} {incr round} {
        lappend summaries [milliseconds {quietly summary $log}]
        lappend checks [milliseconds {quietly check --rules $path $log}]
    }
    file delete $path
    limit "check with a rule on payloads, against summary" \
        [expr {[median $checks] / [median $summaries]}] 2 times
    set run [runview::open $log]
    row "learning" [format "%.0f ms" [milliseconds {set learned [$run learn]}]]
    foreach {label rules} [list "that rule" $rule "the learned rules" $learned] {
        set steps [checkerSteps $run -ruletext $rules]
        row "$label, on a loaded run" [format "%.0f ms in %d steps, the longest %.0f ms" \
            [tcl::mathop::+ {*}$steps] [llength $steps] [tcl::mathfunc::max {*}$steps]]
    }
    $run close
}
