# The plan's constraints, the broken ones first. A search keeps those on the tokens that it finds.

oo::class create ConstraintsPage {
    superclass PlanList
    variable Plan

    method Columns {} {
        return {line Line 56 e  kind Kind 110 w  text Constraint -3 w  state Broken -2 w}
    }

    method Find {playhead query} {
        $playhead constraints $query
    }

    method Selected {} {
        lindex [$Plan constraints] 0
    }

    method Select {number} {
        $Plan selectConstraint $number
    }

    method EmptyText {search} {
        expr {[$search query] eq "" ? "The plan states no constraints." : "No constraint is on a token that the search finds."}
    }

    method Breach {number} {
        set index [[$Plan playhead] breaking $number]
        if {$index ne ""} {
            set violation [[$Plan playhead] violation $index]
            return "[dict get $violation kind], by [planCaptions::seconds [$Plan playhead] [dict get $violation by]]"
        }
    }

    method Rows {first count} {
        lmap number [lrange [my Numbers] $first [expr {$first + $count - 1}]] {
            set record [[$Plan playhead] constraint $number]
            dict with record {}
            dict create ink [expr {$broken ? "alarm" : "text"}] \
                cells [list $line [expr {$relation ni {"" to} ? $relation : $constraint}] $text [expr {$broken ? [my Breach $number] : ""}]]
        }
    }
}
