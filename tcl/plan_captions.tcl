# Tokens and their times in words, for the details, the lists and the tooltips.

namespace eval planCaptions {
    namespace path ::runview::window
}

proc planCaptions::name {token} {
    dict with token {}
    set head [string trim [lindex [split $value (] 0]]
    captions::shorten [either {[string first $head [string trimleft $id (]] == 0} $id "$head ($id)"] 80
}

proc planCaptions::seconds {playhead time} {
    expr {$time eq "" ? "–" : "[$playhead seconds $time] s"}
}

proc planCaptions::cannotFit {window} {
    lassign $window earliest latest
    expr {$earliest ne "" && $latest ne "" && $earliest > $latest}
}

proc planCaptions::window {playhead window} {
    lassign $window earliest latest
    if {$earliest eq $latest} {
        return [expr {$earliest eq "" ? "any time" : [seconds $playhead $earliest]}]
    }
    if {$earliest eq ""} {
        return "by [seconds $playhead $latest]"
    }
    if {$latest eq ""} {
        return "[seconds $playhead $earliest] or later"
    }
    if {[cannotFit $window]} {
        return "[seconds $playhead $earliest], but due by [seconds $playhead $latest]"
    }
    return "[$playhead seconds $earliest] to [seconds $playhead $latest]"
}

proc planCaptions::state {token} {
    dict with token {}
    return "$state[expr {$status ne $state ? ", [string map {_ { }} $status]" : ""}][expr {$reason ne "" ? ": $reason" : ""}]"
}

proc planCaptions::isTroubled {token} {
    expr {[dict get $token status] in {at_risk violated failed}}
}

proc planCaptions::slack {playhead token} {
    set isOver [expr {[dict get $token state] in {completed failed} || [dict get $token supposed]}]
    expr {$isOver ? "–" : [dict get $token slack] eq "" ? "unlimited" : [seconds $playhead [dict get $token slack]]}
}

proc planCaptions::lateness {playhead difference} {
    expr {$difference == 0 ? "as planned" : "[seconds $playhead [expr {abs($difference)}]] [expr {$difference > 0 ? "late" : "early"}]"}
}

# Of a token among the playhead's `departures`: "started 16 s late".
proc planCaptions::departure {playhead token} {
    dict with token {}
    if {$planned eq ""} {
        return [either {$reason ni {cancelled recalled}} "was not in the plan" "was $reason at [seconds $playhead [lindex $expected 1]]"]
    }
    lassign [lmap actual $expected due $planned {expr {$actual - $due}}] atStart atEnd
    either {$state eq "active" || abs($atStart) >= abs($atEnd)} \
        "started [lateness $playhead $atStart]" "ended [lateness $playhead $atEnd]"
}

# A list of label, value, whether that is trouble, and whether it is inferred.
proc planCaptions::facts {playhead token} {
    dict with token {}
    set facts [list Timeline $timeline 0 0 State [state $token] [isTroubled $token] 0]
    set happened [dict get {pending {} active start completed {start end} failed {start end}} $state]
    foreach edge {start end} due $planned actual $expected {
        set text [window $playhead [set $edge]]
        if {$due ne ""} {
            set text "[seconds $playhead $actual], [lateness $playhead [expr {$actual - $due}]]"
        }
        lappend facts [string totitle $edge][expr {$edge in $happened ? "ed" : "s"}] $text [cannotFit [set $edge]] [expr {$edge in $inferred}]
    }
    if {$planned ne ""} {
        lappend facts Planned [window $playhead $planned] 0 0
    }
    if {"end" in $happened} {
        lappend facts Took [seconds $playhead [expr {[lindex $expected 1] - [lindex $expected 0]}]] 0 0
    } elseif {$planned eq ""} {
        lappend facts Slack [slack $playhead $token] [expr {$slack ne "" && $slack < 0}] 0
    }
    return $facts
}
