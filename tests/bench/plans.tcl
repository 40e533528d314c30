# Plans: a whole run against recomputing at each event, growth with size, and the time slider.

proc generatedPlan {generator each windows} {
    set path $::folder/plan-$each-$windows.plan
    if {![file exists $path]} {
        exec python3 $generator 1 20 $each [expr {$each / 50}] $windows > $path.part
        file rename $path.part $path
    }
    return $path
}

proc instantsOf {playhead} {
    $playhead seek start
    for {set instants {}} {[set next [dict get [$playhead status] next]] ne ""} {$playhead seek $next} {
        lappend instants $next
    }
    return $instants
}

# Recomputing is timed at fifty instants, since all of them would take minutes.
proc benchReplay {plan wholeRun} {
    set run [runview::open $plan]
    set playhead [$run playhead]
    set stepping [milliseconds {set instants [instantsOf $playhead]}]
    set count [llength $instants]
    set scratch [milliseconds {
        for {set sample 0} {$sample < 50} {incr sample} {
            set fresh [$run playhead]
            $fresh seek [lindex $instants [expr {$sample * $count / 50}]]
            $fresh close
        }
    }]
    set recomputing [expr {$scratch / 50 * $count}]
    row "recomputing at each of [runview::look count $count] instants" [format "%.0f s" [expr {$recomputing / 1000}]]
    goal "runview plan is faster than that" [expr {$recomputing / $wholeRun}] 100
    goal "so is stepping through every instant" [expr {$recomputing / $stepping}] 100
    $playhead close
    $run close
}

proc benchSlider {plan} {
    session open [list $plan]
    while {[session isLoading]} {
        pause 50
    }
    pause 500
    set control [app part plan]
    set last [$control get last]
    foreach {label stride} {"dragging the slider by 2 pixels" 500 "throwing it a tenth of the way" 10} {
        set times [lmap step {1 2 3 4 5 4 3 2 1 0 -1 -2 -3 -4 -3} {
            pause 20
            milliseconds {$control seek [expr {$last / 2 + $step * $last / $stride}]; show}
        }]
        limit $label [median $times] 33 ms
    }
    session close
}

proc benchPlans {log} {
    set generator [file join $::here .. .. .. shared tools plan_gen.py]
    if {![file exists $generator]} {
        return [puts "Plans are left out, since there is no [file normalize $generator]"]
    }
    foreach windows {150 1} {
        lassign [lmap each {500 5000} {generatedPlan $generator $each $windows}] small large
        puts "Plans with $windows start window[expr {$windows == 1 ? "" : "s"}] in 1,000 tokens"
        set results [measure [dict map {name plan} [list 10,000 $small 100,000 $large] {
            list sh -c {"$0" plan --format jsonl "$1"; test $? -le 1} $::runview $plan
        }]]
        dict for {name result} $results {
            row "runview plan, $name tokens" [format "%.3f s, %.0f MB" {*}$result]
        }
        lassign [dict values $results] first second
        limit "ten times the tokens take" [expr {[lindex $second 0] / [lindex $first 0]}] 15 "times as long"
        benchReplay $small [expr {1000 * [lindex $first 0]}]
        benchSlider $large
    }
}
