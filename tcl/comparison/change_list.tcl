# The changes between two runs, with effects indented below their causes.

oo::class create ChangeList {
    superclass Component
    variable List Changes

    # Further options are ListView's `choose` and `activate`.
    constructor {path tooltip args} {
        set Changes {}
        next [ttk::frame $path]
        set List [ListView new $path.list rows [my Callback Rows] tooltip $tooltip optional from {*}$args]
        pack $path.list -fill both -expand 1
        $List setColumns {measure Change 170 w name Message -3 w from From -2 w to To -2 w old Old 76 e new New 76 e}
    }

    method takeFocus {} {
        focus -force [$List canvas]
    }

    # Chooses the first.
    method show {changes emptyText} {
        set Changes $changes
        $List setCount [llength $changes] $emptyText
        $List setCurrent [expr {$changes eq {} ? "" : 0}]
    }

    # Chooses what `change` is with the runs swapped, if that is listed.
    method chooseReverse {change} {
        dict set change measure [string map {appeared vanished vanished appeared} [dict get $change measure]]
        set subjects [lmap each [list $change {*}$Changes] {
            lmap key [list measure name to link {*}[expr {[dict get $each link] ? "from" : ""}]] {dict get $each $key}
        }]
        $List setCurrent [expr {max([lsearch -exact [lrange $subjects 1 end] [lindex $subjects 0]], 0)}]
    }

    # Empty if none is chosen.
    method chosen {} {
        expr {[$List current] eq "" ? {} : [lindex $Changes [$List current]]}
    }

    method Rows {first count} {
        lmap change [lrange $Changes $first [expr {$first + $count - 1}]] {
            dict with change {}
            set title [string totitle "[expr {$link ? "link " : ""}][string map {_ " "} $measure]"]
            dict create cells [list [expr {$depth > 0 ? "↳ $title" : $title}] $name $from $to $old_text $new_text] \
                indent [expr {min(max($depth - 1, 0), 6)}] ink [expr {$tentative ? "muted" : "text"}]
        }
    }
}
