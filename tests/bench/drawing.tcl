# A frame of a large run, against one of 10,000 deliveries.

# The median frame at each zoom, from the whole run down to a few events, at places all over it.
proc chartFrames {chart} {
    $chart whole
    lassign [$chart view] start end
    set frames {}
    for {set width [expr {$end - $start}]} {$width > 20000} {set width [expr {$width / 2}]} {
        dict set frames $width [median [lmap share {0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9} {
            set first [expr {$start + round(($end - $start - $width) * $share)}]
            milliseconds {$chart view $first [expr {$first + $width}]; show}
        }]]
    }
    return $frames
}

# The frame at the slowest zoom, for each of the charts. They take turns, since the machine's own
# speed drifts by more than they differ.
proc slowestFrames {charts} {
    foreach round {1 2 3 4 5} {
        foreach chart $charts {
            pack $chart
            update
            dict for {width frame} [chartFrames $chart] {
                lappend frames($chart,$width) $frame
            }
            pack forget $chart
        }
    }
    lmap chart $charts {
        tcl::mathfunc::max {*}[lmap zoom [array names frames $chart,*] {median $frames($zoom)}]
    }
}

proc compareFrames {label charts view {most 2}} {
    foreach chart $charts {
        $chart arrange [list runview {format 1} {*}$view]
        while {[$chart refresh]} {}
    }
    lassign [slowestFrames $charts] few many
    append label ": " [format {%.1f and %.1f ms} $few $many]
    if {$most eq ""} {
        return [row $label [format "%.1f times as long" [expr {$many / $few}]]]
    }
    limit $label [expr {$many / $few}] $most "times as long"
}

proc benchDrawing {unused} {
    package require Tk
    wm deiconify .
    wm geometry . 1500x800
    foreach shape $::shapes {
        puts "A frame of $shape at its slowest zoom, with 10,000 deliveries and with\
            [runview::look count $::large]"
        set runs [lmap count [list 10000 $::large] {
            runview::open [inputs::shaped $::folder $shape $count]
        }]
        set charts [lmap chart {.few .many} run $runs {
            runview::chart $chart -run $run -width 1500 -height 800
        }]
        compareFrames plain $charts {}
        compareFrames "coloured by name" $charts {colours {by name}} ""
        set searches [lmap chart $charts run $runs {
            set hits [$run find {name:*1* or queued>10ms}]
            while {[$hits update]} {}
            $chart hits $hits
            set hits
        }]
        compareFrames "with a filter and a search" $charts {{hidden queries} {1 name:*3*}}
        destroy {*}$charts
        foreach object [concat $searches $runs] {
            $object close
        }
    }
    wm geometry . {}
}
