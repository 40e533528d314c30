# Large logs for the benchmarks. Each is made once and kept.

namespace eval inputs {
    variable flood [file normalize [file dirname [info script]]/../../sample-logs/flood.log.xz]
    variable floodDeliveries 117024
}
source [file dirname [info script]]/wide.tcl

proc inputs::Make {path channelName script} {
    upvar 1 $channelName channel
    if {![file exists $path]} {
        puts "Making [file tail $path]"
        set channel [open $path.part wb]
        uplevel 1 $script
        close $channel
        file rename $path.part $path
    }
    return $path
}

proc inputs::Clock {ticks} {
    format %2d:%02d:%02d.%02d [expr {$ticks / 360000 % 24}] [expr {$ticks / 6000 % 60}] \
        [expr {$ticks / 100 % 60}] [expr {$ticks % 100}]
}

# Splits a log into its header, and its traffic as pairs of a tick and the lines in that tick.
proc inputs::Ticks {text} {
    set ticks [dict create header ""]
    set tick header
    foreach line [split [string trimright $text] \n] {
        if {[string index $line end-2] eq "." && [scan [string range $line end-10 end] %d:%d:%d.%d h m s c] == 4} {
            set tick [expr {(($h * 60 + $m) * 60 + $s) * 100 + $c}]
        }
        if {$tick eq "header" || ![regexp {^(x_ipcClose|close Module|Central Abort)} $line]} {
            dict append ticks $tick $line\n
        }
    }
    return $ticks
}

# Repeats pairs of a tick and its lines on a running clock.
proc inputs::Tile {channel ticks copies} {
    set period [expr {[lindex $ticks end-1] - [lindex $ticks 0] + 1}]
    for {set copy 0} {$copy < $copies} {incr copy} {
        foreach {tick lines} $ticks {
            puts -nonewline $channel [string map [list [Clock $tick] [Clock [expr {$tick + $copy * $period}]]] $lines]
        }
    }
}

# The flood recording's traffic, repeated or cut short to about as many deliveries.
proc inputs::Flood {channel deliveries} {
    variable flood
    variable floodDeliveries
    set ticks [lassign [Ticks [exec xz -dc $flood]] - header]
    puts -nonewline $channel $header
    if {$deliveries >= $floodDeliveries / 2} {
        Tile $channel $ticks [expr {round(double($deliveries) / $floodDeliveries)}]
        return
    }
    set lines [split [join [dict values $ticks] ""] \n]
    puts $channel [join [lrange $lines 0 [expr {[llength $lines] * $deliveries / $floodDeliveries}]] \n]
}

proc inputs::Wide {channel deliveries} {
    set copies [expr {max(1, $deliveries / 100000)}]
    puts $channel "Logging Task Control Server 3.8.5 (Nov-09-09) on Sat Jan  2 10:00:00 2027"
    Tile $channel [wide::traffic [expr {$deliveries / $copies}]] $copies
}

# A log of about as many deliveries. The shape is flood or wide.
proc inputs::shaped {folder shape deliveries} {
    Make $folder/$shape-$deliveries.log channel {
        [string totitle $shape] $channel $deliveries
    }
}

# Each handler sends the next message, round a ring of modules.
proc inputs::chain {folder count} {
    Make $folder/chain-$count.log channel {
        for {set i 0} {$i < $count} {incr i} {
            set time [Clock [expr {3600000 + $i}]]
            puts $channel "Inform token {[expr {$i % 2}]}: node_[expr {$i % 8}] {[expr {$i == 0 ? -1 : 1 - $i % 2}]}\
                --> node_[expr {($i + 1) % 8}] (Sent) $time\n    {$i}"
            if {$i > 0} {
                puts $channel "  Done token {[expr {1 - $i % 2}]}: $time"
            }
        }
    }
}

proc inputs::withoutIds {log} {
    Make [file rootname $log]-no-ids.log channel {
        exec env LC_ALL=C sed -E {/^    /!s/ \{-?[0-9]+\}//g} $log >@ $channel
    }
}

proc inputs::writeLnavFormat {folder} {
    file mkdir $folder/formats/central
    set channel [open $folder/formats/central/format.json w]
    puts $channel {{
    "$schema": "https://lnav.org/schemas/format-v1.schema.json",
    "central_log": {
        "title": "CMU IPC central",
        "regex": {"message": {"pattern": "^ {0,2}(?<kind>Broadcast|Query|Inform|Done|Reply) +(?<name>[^ :]+)(?: \\{(?<id>\\d+)\\})?:(?<body>[^\\n]*?) +(?<timestamp>\\d+:\\d\\d:\\d\\d\\.\\d\\d)"}},
        "timestamp-format": ["%H:%M:%S.%L", "%H:%M:%S.%f"],
        "value": {"kind": {"kind": "string"}, "name": {"kind": "string", "identifier": true}, "id": {"kind": "integer"}},
        "sample": [{"line": "  Done ping {1}: 10:00:00.25"}]
    }
}}
    close $channel
}
