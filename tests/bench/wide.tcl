# Simulates a server without ids: 200 modules, 2,000 message names, and payloads of 2 to 12 lines.
# Timers send half of the names; the handlers of those send the other half.

namespace eval wide {
    variable modules 200
    variable timers 1000
}

proc wide::Below {limit} {
    expr {int(rand() * $limit)}
}

proc wide::Name {index} {
    set subjects {imu lidar camera gps wheel battery arm gripper radio thermal}
    set aspects {sample state command estimate status health}
    return [lindex $subjects [expr {$index % 10}]]_[lindex $aspects [expr {$index / 10 % 6}]]_$index
}

proc wide::Module {index} {
    variable modules
    set index [expr {$index % $modules}]
    return [lindex {nav vision power planner comms} [expr {$index % 5}]]_$index
}

proc wide::Payload {name} {
    variable sent
    set text "    \{[incr sent($name)], \"nominal\", \["
    for {set line [expr {2 + $name % 11}]} {$line > 0} {incr line -1} {
        for {set column 0} {$column < 7} {incr column} {
            append text [format "%.3f, " [expr {rand() * 200 - 100}]]
        }
        append text [expr {$line > 1 ? "\n     " : "0.0\]\}\n"}]
    }
    return $text
}

proc wide::Log {name from to state} {
    variable ticks
    variable tick
    dict append ticks $tick [format "Broadcast %15s: %10s --> %-15s (%s) %s\n" \
        [Name $name] $from $to $state [inputs::Clock $tick]]
}

proc wide::Start {name from module} {
    variable ticks
    variable tick
    variable endings
    Log $name $from $module Sent
    dict append ticks $tick [Payload $name]
    lappend endings([expr {$tick + ($name % 3 == 0) + [Below 2]}]) $name $module
}

# A third of the names have two subscribers.
proc wide::Send {name from} {
    variable queues
    variable count
    foreach index [lrange [list [expr {$name * 7 + $name / 200 + 1}] [expr {$name * 7 + 90}]] 0 [expr {$name % 3 == 1}]] {
        set to [Module $index]
        incr count
        if {[info exists queues($to)]} {
            Log $name $from "Resource $to" Pending
            lappend queues($to) $name
        } else {
            set queues($to) {}
            Start $name $from $to
        }
    }
}

proc wide::End {name module} {
    variable ticks
    variable tick
    variable queues
    variable timers
    if {$name < $timers} {
        Send [expr {$name + $timers}] $module
    }
    dict append ticks $tick [format "  Done    %15s: %s\n" [Name $name] [inputs::Clock $tick]]
    if {$queues($module) eq {}} {
        unset queues($module)
    } else {
        set queues($module) [lassign $queues($module) next]
        Start $next "Resource $module" $module
    }
}

# Pairs of a tick and its lines. At the end nothing is under way.
proc wide::traffic {deliveries} {
    variable timers
    variable ticks {}
    variable count 0
    variable tick
    variable endings
    expr {srand(1)}
    for {set tick 3600000} {$count < $deliveries || [array size endings] > 0} {incr tick} {
        for {set name [expr {$tick % 100}]} {$name < $timers && $count < $deliveries} {incr name 100} {
            Send $name [Module [expr {$name * 13}]]
        }
        while {[info exists endings($tick)]} {
            set due $endings($tick)
            unset endings($tick)
            foreach {name module} $due {
                End $name $module
            }
        }
    }
    return $ticks
}
