# Small logs for the tests of findings. An event is a time in milliseconds after 10:00 and a line,
# in which @ stands for that time.
source [file dirname [info script]]/support.tcl

set lastId 0

proc eventText {events} {
    join [lmap {time text} [lsort -stride 2 -integer $events] {
        string map [list @ [format 10:%02d:%02d.%02d [expr {$time / 60000}] \
            [expr {$time / 1000 % 60}] [expr {$time / 10 % 100}]]] $text\n
    }] ""
}

proc eventLog {args} {
    writeFile test.log [eventText [concat {*}$args]]
}

# A message that is handled at once. Its id is left in ::lastId.
proc message {time name from to {took 10} {parent -1}} {
    set id [incr ::lastId]
    list $time "Broadcast $name {$id}: $from {$parent} --> $to (Sent) @" \
        [expr {$time + $took}] "  Done $name {$id}: @"
}

proc times {first last step} {
    for {set times {}} {$first <= $last} {incr first $step} {
        lappend times $first
    }
    return $times
}

proc messages {times name from to} {
    concat {*}[lmap time $times {message $time $name $from $to}]
}

# Messages to a module that takes one at a time; `took` is an expression of $time.
proc served {times name from to took} {
    set free 0
    concat {*}[lmap time $times {
        set start [expr {max($time, $free)}]
        set free [expr {$start + [expr $took]}]
        if {$start == $time} {
            message $time $name $from $to [expr {$free - $start}]
        } else {
            set id [incr ::lastId]
            list $time "Broadcast $name {$id}: $from {-1} --> Resource $to (Pending) @" \
                $start "Broadcast $name {$id}: Resource $to --> $to (Sent) @" \
                $free "  Done $name {$id}: @"
        }
    }]
}

# Keeps the log going for ten seconds.
proc heartbeat {} {
    messages [times 3 10000 330] beat clock monitor
}

# A line for each finding.
proc findings {fields args} {
    withRun $args {
        join [lmap finding [dict get [$run check] findings] {join [pick $finding $fields] " | "}] \n
    }
}
