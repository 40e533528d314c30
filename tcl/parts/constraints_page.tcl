# The plan's constraints, the broken ones first. A search keeps those on the tokens that it finds.

oo::class create ConstraintsPage {
    superclass Part
    variable Widget App Plan List Listed

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign [list [$app part plan] {}] Plan Listed
        set List [ListView new $path.list rows [my Callback Rows] choose [my Callback Choose] activate [my Callback Activate] \
            tooltip [$app part tooltip]]
        $List setColumns {line Line 56 e  kind Kind 110 w  text Constraint -3 w  state Broken -2 w}
        pack $path.list -fill both -expand 1
        bind $path <Map> [my Callback Refresh]
    }

    method Numbers {} {
        set playhead [$Plan playhead]
        if {$playhead eq ""} {
            return {}
        }
        set key [list $playhead [dict get [$playhead status] version] [[$App part search] query]]
        if {[lindex $Listed 0] ne $key} {
            set Listed [list $key [$playhead constraints [lindex $key end]]]
        }
        lindex $Listed 1
    }

    method onSearched {} {
        my Refresh
    }

    method onSelected {} {
        my Refresh
    }

    method onPlanned {} {
        my Throttled Refresh
    }

    method Refresh {} {
        if {![winfo ismapped $Widget]} {
            return
        }
        $List setCount [llength [my Numbers]] [expr {[[$App part search] query] eq "" ? "The plan states no constraints."
            : "No constraint is on a token that the search finds."}]
        set chosen [lindex [$Plan constraints] 0]
        set index [expr {$chosen eq "" ? -1 : [lsearch -integer -exact [my Numbers] $chosen]}]
        if {$index ne [$List current]} {
            $List setCurrent [expr {$index < 0 ? "" : $index}]
        }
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

    method Choose {index} {
        if {$index < [llength [my Numbers]]} {
            $Plan selectConstraint [lindex [my Numbers] $index]
        }
    }

    method Activate {index} {
        $App chart range 0 0
        [$App part chart] frame
    }
}
