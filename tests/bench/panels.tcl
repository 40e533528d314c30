# Every action of the window, at three sizes of both shapes of log: how its time grows, the longest
# that input waits meanwhile, and the memory that it all takes.

proc benchPanels {unused} {
    foreach shape $::shapes {
        lassign {{} {}} totals waits
        foreach size [threeSizes] {
            set log [inputs::shaped $::folder $shape $size]
            readIntoCache $log
            foreach line [split [exec $::runview script $::here/panel_tour.tcl $::folder $log] \n] {
                lassign $line label wait total
                dict set waits $label $wait
                dict lappend totals $label $total
            }
        }
        set bytes [dict get $waits memory]
        sizesHeading "The window on $shape (goal at most 12 times)"
        dict for {label times} [dict remove $totals memory] {
            growthRow $label $times
        }
        puts "The longest that input waits, at [runview::look count [lindex [threeSizes] end]] deliveries"
        dict for {label wait} [dict remove $waits memory] {
            limit $label $wait 50 ms
        }
        limit "memory beyond 60 MB" $bytes 128 "bytes a delivery"
    }
}
