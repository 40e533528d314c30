# Loading: against lnav, and against a log of a tenth of the size.

# Median seconds and peak megabytes of each command. They take turns, so that all meet the same load.
proc measure {commands {rounds 5}} {
    for {set round 0} {$round < $rounds} {incr round} {
        dict for {name command} $commands {
            set elapsed [milliseconds {exec /usr/bin/time -f %M -o $::folder/memory {*}$command > /dev/null}]
            dict lappend seconds $name [expr {$elapsed / 1000}]
            dict lappend megabytes $name [expr {[exec cat $::folder/memory] * 1024 / 1e6}]
        }
    }
    dict map {name values} $seconds {list [median $values] [median [dict get $megabytes $name]]}
}

proc deliveriesIn {log} {
    regexp {"deliveries": *(\d+)} [exec $::runview summary --format json $log] -> count
    return $count
}

# Returns the seconds that runview took, and the number of deliveries.
proc compareWithLnav {log rounds} {
    readIntoCache $log
    set count [deliveriesIn $log]
    puts "Loading [file tail $log]: [runview::look count $count] deliveries,\
        [expr {[file size $log] / 1000000}] MB"
    set results [measure [dict create \
        "lnav -n -q" [list env HOME=$::folder $::lnav -I $::folder -n -q $log] \
        "runview summary" [list $::runview summary $log]] $rounds]
    dict for {name result} $results {
        row $name [format "%.2f s, %.0f MB" {*}$result]
    }
    lassign [dict values $results] theirs ours
    goal "faster than lnav" [expr {[lindex $theirs 0] / [lindex $ours 0]}] 4
    limit "memory beyond 60 MB" [expr {max([lindex $ours 1] - 60, 0) * 1e6 / $count}] 64 "bytes a delivery"
    list [lindex $ours 0] $count
}

proc benchLoading {unused} {
    inputs::writeLnavFormat $::folder
    foreach shape $::shapes {
        lassign [compareWithLnav [inputs::shaped $::folder $shape $::medium] 5] seconds count
        lassign [compareWithLnav [inputs::shaped $::folder $shape $::large] 3] longer more
        limit "ten times the log" [expr {$longer / $seconds * 10 * $count / $more}] 12 "times as long"
    }
}
