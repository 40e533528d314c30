# How energy estimates are worded.

namespace eval energyCaptions {}

# Of a test or a point: "▲ +20.0%".
proc energyCaptions::change {comparison} {
    if {[dict get $comparison change] eq ""} {
        return –
    }
    set percent [expr {round(1000 * [dict get $comparison change]) / 10.0}]
    string map {more "▲ " less "▼ " same ""} [dict get $comparison verdict][format %+.1f%% $percent]
}

proc energyCaptions::ink {comparison otherwise} {
    expr {[dict get $comparison verdict] eq "more" ? "alarm" : $otherwise}
}

# The version since which the rise at `index` is undone, or empty. A tenth of it may remain.
proc energyCaptions::fixedIn {points index} {
    set rise [lindex $points $index]
    if {[dict get $rise verdict] ne "more"} {
        return ""
    }
    set before [dict get [lindex $points $index-1] median]
    set limit [expr {$before + ([dict get $rise median] - $before) / 10}]
    set fixed ""
    foreach point [lrange $points $index+1 end] {
        if {[dict get $point verdict] eq "less" && $fixed eq "" && [dict get $point median] <= $limit} {
            set fixed [dict get $point version]
        } elseif {[dict get $point verdict] eq "more" && [dict get $point median] > $limit} {
            set fixed ""
        }
    }
    return $fixed
}

proc energyCaptions::term {term} {
    return "[dict get $term term] of [dict get $term function]"
}

# A term's coefficient, and how it differs from that in an earlier model, if there is one.
proc energyCaptions::movement {term earlier} {
    set text [dict get $term text]
    if {$earlier eq {} || [dict get $earlier terms] eq {}} {
        return $text
    }
    foreach old [dict get $earlier terms] {
        if {[term $old] eq [term $term] && [dict get $old picojoules] != 0} {
            return "$text ([format %+.0f%% [expr {round(100 * ([dict get $term picojoules] / [dict get $old picojoules] - 1))}]])"
        }
    }
    return "$text (new)"
}
