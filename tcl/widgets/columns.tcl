# Divides a table's width among its columns, so that as little text as possible is cut.

namespace eval columns {}

# `wishes` gives each key a width, or a negative share of what is left, and the width that its text
# needs. One share is worth at least `unit`. Returns each key's width.
proc columns::widths {wishes room unit} {
    lassign {0 0 0 0 {} {}} fixed slack shares flexible claims widths
    dict for {key wish} $wishes {
        lassign $wish width need
        if {$width > 0} {
            incr fixed $need
            incr slack [expr {max($width - $need, 0)}]
        } else {
            set need [expr {max($need, -$width * $unit)}]
            incr shares [expr {-$width}]
            incr flexible $need
            lappend claims [list $key [expr {-$width}] $need [expr {$need / double(-$width)}]]
        }
    }
    set padding [expr {min(max(($room - $fixed - $flexible) / max($slack, 1.0), 0), 1)}]
    # In a narrow window the fixed columns give way too.
    set squeeze [expr {min(1.0, ($shares > 0 ? 0.75 : 1.0) * $room / max($fixed, 1))}]
    dict for {key wish} $wishes {
        lassign $wish width need
        if {$width > 0} {
            dict set widths $key [expr {$need * $squeeze + max($width - $need, 0) * $padding}]
            set room [expr {$room - [dict get $widths $key]}]
        }
    }
    set bonus [expr {max($room - $flexible, 0) / max($shares, 1.0)}]
    # The modest are served first, and leave the more to the others.
    foreach claim [lsort -real -index 3 $claims] {
        lassign $claim key share need
        dict set widths $key [expr {$bonus > 0 ? $need + $bonus * $share : min($need, $room * $share / $shares)}]
        set room [expr {$room - [dict get $widths $key]}]
        incr shares -$share
    }
    return $widths
}
