# Queries on a loaded run, against ripgrep on its file and against loading it.

proc countHits {run query} {
    set hits [$run find $query]
    while {[$hits update]} {}
    try {$hits count} finally {$hits close}
}

proc ripgrep {args} {
    try {exec rg --no-config {*}$args} trap CHILDSTATUS {problem options} {
        # 1 only says that nothing was found.
        if {[lindex [dict get $options -errorcode] 2] != 1} {
            error $problem
        }
    }
}

proc loadAndClose {log} {
    [runview::open $log] close
}

# The two take turns, so that both meet the same load.
proc race {run query rivalName rival most} {
    for {set round 0} {$round < 9} {incr round} {
        lappend ours [milliseconds {countHits $run $query}]
        lappend theirs [milliseconds $rival]
    }
    set ratio [expr {[median $ours] / [median $theirs]}]
    verdict "$query, [runview::look count [countHits $run $query]] hits" \
        [format "%.1f ms; %s %.1f ms; %.2f of that (goal at most %s)" \
            [median $ours] $rivalName [median $theirs] $ratio $most] [expr {$ratio <= $most}]
}

proc benchSearching {log} {
    set run [runview::open $log]
    puts "Searching"
    foreach {query text} {name:stage3_out stage3_out module:stage_5 stage_5 name:absent absent
            {time>=16:42:12 time<16:42:13} 16:42:12} {
        race $run $query "rg -c" [list ripgrep -c $text $log] 1
    }
    foreach text {absent 2264 0.51 nominal} {
        race $run data:$text "rg -ci" [list ripgrep -ciF $text $log] 3
    }
    foreach query {{data[0]=17} {data[2][1]<0}} {
        race $run $query loading [list loadAndClose $log] 1
    }
    $run close
}
