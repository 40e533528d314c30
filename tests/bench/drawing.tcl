# Drawing, against a Tk canvas.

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
    set steps [lmap step {1 2 3 4 5} {milliseconds {.canvas scale all 750 0 1.2 1; show}}]
    destroy .canvas
    median $steps
}

proc benchDrawing {log} {
    package require Tk
    wm deiconify .
    set run [runview::open $log]
    set count [dict get [$run status] deliveries]
    set frames [lsort -stride 2 -index 1 -real [chartFrames $run]]
    $run close
    set canvas [canvasZoom $count]
    puts "Drawing [runview::look count $count] deliveries, 1500 by 800 pixels"
    row "Tk canvas, a zoom step" [format "%.0f ms" $canvas]
    row "runview, a frame at the median zoom" [format "%.1f ms" [median [dict values $frames]]]
    row "runview, at the slowest ([runview::look duration [lindex $frames end-1]] in view)" \
        [format "%.1f ms" [lindex $frames end]]
    goal "faster than the canvas, at the slowest" [expr {$canvas / [lindex $frames end]}] 25
}
