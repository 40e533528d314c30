# Compares runview with its peers in one run, on the same million deliveries.
# Usage: runview script bench.tcl WORK_FOLDER LNAV ?COPIES?

source [file dirname [info script]]/inputs.tcl
lassign $argv folder lnav copies
set argv {}
set runview [info nameofexecutable]
set misses 0

proc median {values} {
    lindex [lsort -real $values] [expr {[llength $values] / 2}]
}

proc milliseconds {script} {
    expr {[lindex [uplevel 1 [list time $script]] 0] / 1000.0}
}

# Median seconds and peak megabytes of each command. They take turns, so that all meet the same load.
proc measure {commands} {
    for {set round 0} {$round < 5} {incr round} {
        dict for {name command} $commands {
            set elapsed [milliseconds {exec /usr/bin/time -f %M -o $::folder/memory {*}$command > /dev/null}]
            dict lappend seconds $name [expr {$elapsed / 1000}]
            dict lappend megabytes $name [expr {[exec cat $::folder/memory] / 1024.0}]
        }
    }
    dict map {name values} $seconds {list [median $values] [median [dict get $megabytes $name]]}
}

proc row {label text} {
    puts [format "  %-46s %s" $label $text]
}

proc goal {label ratio least} {
    set met [expr {$ratio >= $least}]
    incr ::misses [expr {!$met}]
    row $label [format "%.1f times (goal %s)%s" $ratio $least [expr {$met ? "" : "  MISSED"}]]
}

proc benchLoading {log} {
    set results [measure [dict create \
        "lnav -n -q" [list env HOME=$::folder $::lnav -I $::folder -n -q $log] \
        "runview summary" [list $::runview summary $log] \
        "runview summary, without ids" [list $::runview summary [inputs::withoutIds $log]] \
        "runview search '' --format csv" [list $::runview search "" $log --format csv]]]
    puts "Loading"
    dict for {name result} $results {
        row $name [format "%.2f s, %.0f MB" {*}$result]
    }
    lassign [dict values $results] theirs ours
    goal "faster than lnav" [expr {[lindex $theirs 0] / [lindex $ours 0]}] 2
    goal "less memory than lnav" [expr {[lindex $theirs 1] / [lindex $ours 1]}] 2
}

# Draws, and waits until the X server has done so too.
proc show {} {
    update idletasks
    winfo pointerx .
}

# The median frame at each zoom, from the whole run down to a few events, at places all over it.
proc chartFrames {run} {
    pack [runview::chart .chart -run $run -width 1500 -height 800]
    update
    lassign [.chart view] start end
    set frames {}
    for {set width [expr {$end - $start}]} {$width > 20000} {set width [expr {$width / 2}]} {
        dict set frames $width [median [lmap share {0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9} {
            set first [expr {$start + round(($end - $start - $width) * $share)}]
            milliseconds {.chart view $first [expr {$first + $width}]; show}
        }]]
    }
    destroy .chart
    return $frames
}

proc canvasZoom {count} {
    pack [canvas .canvas -width 1500 -height 800]
    for {set i 0} {$i < $count} {incr i} {
        set x [expr {$i * 1500.0 / $count}]
        set y [expr {$i % 12 * 60}]
        .canvas create rectangle $x $y [expr {$x + 0.01}] [expr {$y + 22}] -fill #8eadea -outline ""
    }
    update
    median [lmap step {1 2 3 4 5} {milliseconds {.canvas scale all 750 0 1.2 1; show}}]
}

proc benchDrawing {log} {
    package require Tk
    set run [runview::open $log]
    set count [dict get [$run status] deliveries]
    set frames [lsort -stride 2 -index 1 -real [chartFrames $run]]
    set canvas [canvasZoom $count]
    puts "Drawing [runview::look count $count] deliveries, 1500 by 800 pixels"
    row "Tk canvas, a zoom step" [format "%.0f ms" $canvas]
    row "runview, a frame at the median zoom" [format "%.1f ms" [median [dict values $frames]]]
    row "runview, at the slowest ([runview::look duration [lindex $frames end-1]] in view)" \
        [format "%.1f ms" [lindex $frames end]]
    goal "faster than the canvas, at the slowest" [expr {$canvas / [lindex $frames end]}] 25
}

file mkdir $folder
inputs::writeLnavFormat $folder
set log [inputs::tiled $folder [expr {$copies eq "" ? 9 : $copies}]]
puts "[file tail $log], [expr {[file size $log] / 1000000}] MB; [exec nproc] cores; $lnav"
benchLoading $log
benchDrawing $log
exit [expr {$misses > 0}]
