# Finds text in any line of the log, whether or not it is about a message.

oo::class create LineFinder {
    superclass Part
    variable Widget App Entry

    constructor {app path} {
        next $app [ttk::frame $path]
        set Entry [widgets::entry $path.entry "Find in the text" -width 16 -style Small.TEntry]
        $Entry configure -font RunviewSmall
        $Entry.hint configure -font RunviewSmall
        pack [ttk::label $path.note -style Muted.TLabel -padding {8 0}] $Entry -side left
        widgets::bindReturn $Entry [my Callback Find 1]
        bind $Entry <Shift-Return> "[my Callback Find -1]; break"
        bind $Entry <Escape> "[my Callback Stop ""]; [list [$app part chart] takeFocus]; break"
        bind $Entry <KeyRelease> [my Callback Edited %K]
    }

    method begin {} {
        focus $Entry
        $Entry selection range 0 end
    }

    method highlight {text} {
        set wanted [$Entry get]
        if {$wanted ne ""} {
            foreach start [$text search -all -nocase -- $wanted 1.0] {
                $text tag add found $start "$start + [string length $wanted] chars"
            }
        }
    }

    method Edited {key} {
        if {$key ni {Return KP_Enter Shift_L Shift_R}} {
            my Stop ""
            [$App part log] refresh
        }
    }

    method Stop {note} {
        my CancelLater Look
        $Widget.note configure -text $note
    }

    method Find {direction} {
        if {[$Entry get] ne ""} {
            my Look [$App run] $direction [expr {[[$App part log] currentLine] + $direction}] [dict get [[$App run] status] lines]
        }
    }

    # Looks at some lines, and comes back for more, going around at the log's end.
    method Look {run direction line remaining} {
        if {$run ne [$App run] || $remaining <= 0} {
            return [my Stop "Not found"]
        }
        set total [dict get [$run status] lines]
        set line [expr {($line - 1) % $total + 1}]
        set count [expr {min(100000, $remaining, $direction > 0 ? $total - $line + 1 : $line)}]
        try {
            set found [$run grep [$Entry get] $line [expr {$count * $direction}]]
        } trap RUNVIEW {problem} {
            my Stop ""
            return [$App alarm $problem]
        }
        if {$found ne ""} {
            my Stop ""
            return [$App selectLine $found]
        }
        $Widget.note configure -text "Searching…"
        my Later 1 Look $run $direction [expr {$line + $count * $direction}] [expr {$remaining - $count}]
    }
}
