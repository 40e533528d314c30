# Marks: moments with a note, drawn on the chart and listed here.

oo::class create MarksPane {
    superclass Part
    variable App List

    constructor {app path} {
        next $app [ttk::frame $path]
        set List [ListView new $path.list rows [my Callback Rows] choose [my Callback Visit] \
            activate [list [self] edit] menu [list [self] showMenu]]
        $List setColumns {time At 130 w note Note -1 w}
        pack $path.list -fill both -expand 1
    }

    method Marks {} {
        [$App part arrangement] get marks
    }

    method onRaised {} {
        $List setCount [llength [my Marks]] "Press M to mark the selection, or the moment under the pointer."
    }

    method onOpened {same} {
        my onRaised
    }

    method onArranged {} {
        my onRaised
    }

    method Rows {first count} {
        lmap mark [lrange [my Marks] $first [expr {$first + $count - 1}]] {
            dict create cells [list [[$App run] caption [lindex $mark 0]] [lindex $mark 1]]
        }
    }

    method Visit {index} {
        $App chart centre [lindex [my Marks] $index 0]
    }

    method add {{position ""}} {
        if {$position eq ""} {
            set position [[$App part chart] positionOfInterest]
        }
        Prompt new Mark "At [[$App run] caption $position]." {Note "" "what happens here"} [my Callback Put "" $position]
    }

    method edit {index} {
        lassign [lindex [my Marks] $index] position note
        Prompt new Mark "At [[$App run] caption $position]." [list Note $note ""] [my Callback Put $index $position] \
            [list Remove [my Callback Remove $index]]
    }

    method showMenu {index rootX rootY} {
        widgets::popUp [list "Edit the note…" [list [self] edit $index] "Remove the mark" [my Callback Remove $index]] $rootX $rootY
    }

    method Put {index position note} {
        set others [expr {$index eq "" ? [my Marks] : [lreplace [my Marks] $index $index]}]
        [$App part arrangement] change marks [lsort -integer -index 0 [linsert $others end [list $position $note]]]
    }

    method Remove {index} {
        [$App part arrangement] change marks [lreplace [my Marks] $index $index]
    }
}
