# Blame: timing contracts against loading alone, and automata as the components grow in number.

# Each of the flood's stages passes a message on. The bounds are tight, so that many chains are late.
proc floodContracts {} {
    for {set stage 1} {$stage < 10} {incr stage} {
        append text "component stage_$stage answers stage[expr {$stage - 1}]_out with stage${stage}_out within 1 ms\n"
    }
    append text "system answers stage0_out with stage9_out within 9 ms"
}

# A pipeline on a shared clock, in which each stage has one tick for a job.
proc pipelineContracts {stages} {
    set system "system guarantee t0 tck, m$stages t0; t0 m0 t1"
    for {set stage 1} {$stage <= $stages} {incr stage} {
        set in m[expr {$stage - 1}]
        append text "component c$stage guarantee idle tck idle; idle $in new; new tck due; due m$stage idle\n"
        append system "; t$stage tck t[expr {$stage + 1}]"
    }
    for {set ticks 1} {$ticks <= $stages + 1} {incr ticks} {
        append system "; t$ticks m0 t$ticks; t$ticks m$stages t0"
    }
    return $text$system
}

# Twenty jobs. For the last, the first `faulty` stages take two ticks.
proc pipelineLog {stages faulty} {
    for {set job 20} {$job > 0} {incr job -1} {
        lappend events m0
        for {set stage 1} {$stage <= $stages} {incr stage} {
            lappend events {*}[lrepeat [expr {$job == 1 && $stage <= $faulty ? 2 : 1}] tck] m$stage
        }
    }
    set log to,name
    for {set stage 1} {$stage <= $stages} {incr stage} {
        foreach event $events {
            if {$event in [list tck m[expr {$stage - 1}] m$stage]} {
                append log \nc$stage,$event
            }
        }
    }
    return $log
}

proc timePipeline {stages faulty} {
    set path [temporaryFile [pipelineLog $stages $faulty]]
    set run [runview::open $path]
    set time [milliseconds {set causes [dict get [$run blame -ruletext [pipelineContracts $stages]] causes]}]
    $run close
    file delete $path
    set undecided [llength [lsearch -all -index 3 -exact $causes ""]]
    format "%.0f ms%s" $time [expr {$undecided > 0 ? " ($undecided undecided)" : ""}]
}

proc benchBlame {log} {
    puts "Blame"
    set path [temporaryFile [floodContracts]]
    for {set round 0} {$round < 5} {incr round} {
        lappend summaries [milliseconds {quietly summary $log}]
        lappend blames [milliseconds {quietly blame --rules $path $log}]
    }
    file delete $path
    limit "ten timing contracts, against summary" [expr {[median $blames] / [median $summaries]}] 3 times
    for {set stages 2} {$stages <= 10} {incr stages} {
        row "automata of $stages components; 2 or all faulty" "[timePipeline $stages 2]; [timePipeline $stages $stages]"
    }
}
