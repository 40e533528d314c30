# A frame of a large run, against one of 10,000 deliveries.

# The median frame at each zoom, from the whole run down to a few events, at places all over it.
proc chartFrames {} {
    .chart whole
    lassign [.chart view] start end
    set frames {}
    for {set width [expr {$end - $start}]} {$width > 20000} {set width [expr {$width / 2}]} {
        dict set frames $width [median [lmap share {0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9} {
            set first [expr {$start + round(($end - $start - $width) * $share)}]
            milliseconds {.chart view $first [expr {$first + $width}]; show}
        }]]
    }
    return $frames
}

# The slowest zoom's frame: of the plain run, and with messages hidden and others underlined.
proc slowestFrames {log} {
    set run [runview::open $log]
    pack [runview::chart .chart -run $run -width 1500 -height 800]
    update
    set plain [chartFrames]
    .chart arrange {runview {format 1} {hidden queries} {1 name:*3*}}
    set hits [$run find {name:*1* or queued>10ms}]
    while {[$hits update] || [.chart refresh]} {}
    .chart hits $hits
    update
    set filtered [chartFrames]
    destroy .chart
    $hits close
    $run close
    lmap frames [list $plain $filtered] {tcl::mathfunc::max {*}[dict values $frames]}
}

proc benchDrawing {unused} {
    package require Tk
    wm deiconify .
    foreach shape $::shapes {
        puts "A frame of $shape at its slowest zoom, with 10,000 deliveries and with\
            [runview::look count $::large]"
        foreach label {plain "with a filter and a search"} \
                few [slowestFrames [inputs::shaped $::folder $shape 10000]] \
                many [slowestFrames [inputs::shaped $::folder $shape $::large]] {
            limit "$label: [format {%.1f and %.1f ms} $few $many]" [expr {$many / $few}] 2 "times as long"
        }
    }
}
