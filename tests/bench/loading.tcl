# Loading, against lnav.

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

proc benchLoading {log} {
    inputs::writeLnavFormat $::folder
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
