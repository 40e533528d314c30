# Deliveries and modules in words, for the details and the tooltips.

namespace eval captions {
    variable outcomes {
        done       "done"
        replied    "replied"
        unanswered "unanswered: its handler ended without a reply"
        failed     "failed"
        dropped    "dropped before it was handled"
        lost       "lost with its receiver"
        open       "unfinished, as far as the log goes"
    }
}

proc captions::orUnknown {value} {
    if {$value eq ""} {
        return unknown
    }
    return $value
}

# For a cell that stands for deliveries of any kind, such as local events, which nobody sends.
proc captions::routePart {field value} {
    if {$value eq ""} {
        return [dict get {name unknown from "(no sender)" to "(no receiver)"} $field]
    }
    return $value
}

# Whether the time `queued` or `took` rests on a stage that was inferred.
proc captions::isInferred {delivery measure} {
    set taken [expr {[dict exists $delivery stage_lines started] ? "started" : "ended"}]
    lassign [dict get [list queued [list sent $taken] took {started ended}] $measure] first last
    expr {$first in [dict get $delivery inferred] || $last in [dict get $delivery inferred]}
}

proc captions::durationCells {delivery} {
    lmap measure {queued took} {cell [dict get $delivery $measure] [isInferred $delivery $measure]}
}

proc captions::duration {nanoseconds resolution} {
    if {$nanoseconds == 0} {
        return "under [runview::look duration $resolution]"
    }
    runview::look duration $nanoseconds
}

# For a table: short, with a tilde if it is inferred.
proc captions::cell {nanoseconds isInferred} {
    expr {$nanoseconds eq "" ? "–" : "[expr {$isInferred ? {~} : {}}][runview::look duration $nanoseconds]"}
}

# The query for the deliveries with a dict's name, sender and receiver, where it has them.
proc captions::routeQuery {route} {
    join [lmap field {name from to} {
        if {![dict exists $route $field]} {
            continue
        }
        expr {[dict get $route $field] eq "" ? "not $field:*" : "$field:[runview::look quote [dict get $route $field]]"}
    }]
}

proc captions::route {route} {
    join [lmap {field word} {name "" from "from " to "to "} {
        if {![dict exists $route $field]} {
            continue
        }
        string cat $word [orUnknown [dict get $route $field]]
    }]
}

# Keeps each number on one line with its unit.
proc captions::unbroken {text} {
    regsub -all {(\d) (ns|µs|ms|s|min|h)\M} $text \\1\u00a0\\2
}

proc captions::shorten {string limit} {
    if {[string length $string] <= $limit} {
        return $string
    }
    return "[string range $string 0 $limit-2]…"
}

proc captions::counted {count one many} {
    return "[runview::look count $count] [expr {$count == 1 ? $one : $many}]"
}

proc captions::isFault {delivery} {
    expr {[dict get $delivery outcome] in {unanswered failed dropped lost}}
}

# The delivery's facts as a list of label, value and whether that is inferred.
proc captions::facts {run delivery} {
    variable outcomes
    set resolution [dict get [$run status] resolution]
    dict with delivery {}
    set tookInferred [isInferred $delivery took]
    set wasStarted [dict exists $stage_lines started]
    set facts [list From [orUnknown $from] [expr {"from" in $inferred}] To [orUnknown $to] [expr {"to" in $inferred}]]
    if {$from eq "" && $kind eq "event"} {
        lset facts 1 "nobody: it is a local event"
    }
    if {$sent ne ""} {
        lappend facts Sent [$run caption $sent] [expr {"sent" in $inferred}]
    }
    if {$queued ne ""} {
        set direct [expr {$wasStarted && $queued == 0
            && [dict get $stage_lines started] == [dict get $stage_lines sent]}]
        lappend facts Queued [expr {$direct ? "no" : [duration $queued $resolution]}] \
            [isInferred $delivery queued]
    } elseif {$waited ni {"" 0} && !$wasStarted} {
        lappend facts Queued "at least [runview::look duration $waited]" [expr {"sent" in $inferred}]
    }
    if {$took ne ""} {
        lappend facts Took [duration $took $resolution] $tookInferred
    }
    if {$blocked ni {"" 0}} {
        lappend facts Blocked "[runview::look duration $blocked] of that, awaiting replies" $tookInferred
    }
    if {$own ne "" && $own < $took - $blocked} {
        lappend facts "Own time" "[duration $own $resolution], outside the work nested in it" $tookInferred
    }
    lappend facts Outcome [dict get $outcomes $outcome] [expr {"outcome" in $inferred}]
    if {$reason ne ""} {
        lappend facts Reason $reason 0
    }
    return $facts
}

proc captions::deliveryTip {run id} {
    set delivery [$run delivery $id]
    set lines [list [dict get $delivery name][regsub {.+} [dict get $delivery kind] {  (&)}]]
    foreach {label value inferred} [facts $run $delivery] {
        if {[list $label $value] ni {{Outcome done} {Queued no}}} {
            lappend lines "$label\t$value[expr {$inferred ? { (inferred)} : {}}]"
        }
    }
    if {[dict get $delivery data] ne ""} {
        lappend lines "Data\t[string map {\n ⏎} [shorten [dict get $delivery readable] 60]]"
    }
    return $lines
}

proc captions::moduleTip {module resolution} {
    dict with module {}
    set lines [list [orUnknown $name] "Received\t[runview::look count $received]" \
        "Sent\t[runview::look count $sent]"]
    if {$busy ne ""} {
        lappend lines "Busy\t[runview::look load $busy] of the run"
    }
    if {$max_depth > 0} {
        lappend lines "Queue depth\tup to [counted $max_depth message messages]"
    }
    if {$max_depth > 0 && $max_queued ne ""} {
        lappend lines "Queued\tup to [duration $max_queued $resolution]"
    }
    foreach {label count} [list Faults $faults Crashes $crashes] {
        if {$count > 0} {
            lappend lines "$label\t[runview::look count $count]"
        }
    }
    return $lines
}

proc captions::eventTip {run hit} {
    dict with hit {}
    set verb [dict get {connected joined left left crashed "crashed, or left without closing"} $change]
    set lines [list "[dict get $module name] $verb"]
    if {[dict get [$run status] resolution] ne ""} {
        lappend lines "About\t[$run caption $position] (inferred)"
    }
    return $lines
}

# The lines of the tooltip for what the chart has at a spot: a title, then label, tab and value.
proc captions::hitTip {run hit} {
    switch -- [dict get $hit part] {
        delivery {deliveryTip $run [dict get $hit delivery]}
        queue {
            dict with hit {}
            linsert [deliveryTip $run $delivery] 1 \
                "In the queue\tnumber [runview::look count $place] of [runview::look count $depth]"
        }
        module {moduleTip [dict get $hit module] [dict get [$run status] resolution]}
        event {eventTip $run $hit}
        overview {list [$run caption [dict get $hit position]] "Grey\thandlers running" \
            "Orange\tmessages queued" "Red\tfaults" "Purple\tsearch hits"}
    }
}

proc captions::fileNames {paths} {
    join [lmap path $paths {fileName $path}] ", "
}

# Unlike `file tail`, this leaves a leading tilde alone.
proc captions::fileName {path} {
    if {$path eq "-"} {
        return "standard input"
    }
    lindex [split $path /] end
}

# Calls these files by their names alone, if those tell them apart.
proc captions::withoutFolders {text paths} {
    set names [lmap path $paths {fileName $path}]
    if {[llength [lsort -unique $names]] < [llength $paths]} {
        return $text
    }
    string map [concat {*}[lmap path $paths name $names {expr {$path eq "-" ? {} : [list $path $name]}}]] $text
}

proc captions::shortenMiddle {text limit} {
    if {[string length $text] <= $limit} {
        return $text
    }
    return [string range $text 0 [expr {($limit - 1) / 2 - 1}]]…[string range $text end-[expr {$limit / 2 - 1}] end]
}

# For a sentence in a narrow pane, where one long name would fill several lines.
proc captions::shortenWords {text} {
    join [lmap word [split $text " "] {shortenMiddle $word 60}] " "
}

proc captions::shortenPath {path limit} {
    if {[string length $path] <= $limit} {
        return $path
    }
    return "…[string range $path end-[expr {$limit - 2}] end]"
}
