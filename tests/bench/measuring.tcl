# Taking times, and printing them beside their goals.

set misses 0

proc median {values} {
    lindex [lsort -real $values] [expr {[llength $values] / 2}]
}

proc milliseconds {script} {
    expr {[lindex [uplevel 1 [list time $script]] 0] / 1000.0}
}

proc readIntoCache {log} {
    exec cat $log > /dev/null
}

proc row {label text} {
    puts [format "  %-46s %s" $label $text]
}

proc verdict {label text met} {
    incr ::misses [expr {!$met}]
    row $label $text[expr {$met ? "" : "  MISSED"}]
}

proc goal {label ratio least} {
    verdict $label [format "%.1f times (goal %s)" $ratio $least] [expr {$ratio >= $least}]
}

proc limit {label value most unit} {
    verdict $label [format "%.1f %s (goal at most %s)" $value $unit $most] [expr {$value <= $most}]
}

# Draws, and waits until the X server has done so too.
proc show {} {
    update idletasks
    winfo pointerx .
}
