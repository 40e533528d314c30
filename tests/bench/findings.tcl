# The built-in findings, against loading alone; and the steps in which the window makes them.

proc benchFindings {tiled} {
    puts "Findings"
    foreach log [list $tiled [inputs::withoutIds $tiled] [inputs::shaped $::folder wide 1000000]] {
        set summaries [set checks {}]
        for {set round 0} {$round < 5} {incr round} {
            lappend summaries [milliseconds {quietly summary $log}]
            lappend checks [milliseconds {quietly check $log}]
        }
        limit "[file tail $log]: check, against summary" \
            [expr {[median $checks] / [median $summaries]}] 2 times
        set run [runview::open $log]
        set whole [milliseconds {set found [dict get [$run check -limit 0] findings]}]
        set steps [checkerSteps $run]
        row "  on a loaded run, [llength $found] findings" [format "%.0f ms; in %d steps, the longest %.1f ms" \
            $whole [llength $steps] [tcl::mathfunc::max {*}$steps]]
        $run close
    }
}
