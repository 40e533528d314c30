# Finds text in any line of the log, whether or not it is about a message.

oo::class create LineFinder {
    superclass Part
    variable Widget App Entry Counted Found Scanned

    constructor {app path} {
        next $app [ttk::frame $path]
        set Entry [widgets::entry $path.entry "Find in the text" -width 16 -style Small.TEntry]
        $Entry configure -font RunviewSmall
        $Entry.hint configure -font RunviewSmall
        lassign {"" {} 0} Counted Found Scanned
        pack [ttk::label $path.note -style Muted.TLabel -padding [theme::px 8 0]] $Entry -side left
        foreach {name shape direction tip} {previous above -1 "Previous line  (Shift+Enter)" next down 1 "Next line  (Enter)"} {
            pack [ttk::button $path.$name -style Link.TButton -takefocus 0 -image [theme::icon $shape] \
                -command [my Callback Find $direction]] -side left -fill y
            [$app part tooltip] attach $path.$name $tip
        }
        widgets::bindReturn $Entry [my Callback Find 1]
        bind $Entry <Shift-Return> "[my Callback Find -1]; break"
        bind $Entry <Escape> "[my Callback StopLooking]; [list [$app part chart] takeFocus]; break"
        bind $Entry <KeyRelease> [list [self] refresh]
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

    # Counts afresh for another text or run, and else goes on with the lines that are new.
    method refresh {} {
        if {[list [$App run] [$Entry get]] ne $Counted} {
            lassign [list [list [$App run] [$Entry get]] {} 0] Counted Found Scanned
            my StopLooking
            [$App part log] refresh
        }
        my Later 1 Count
    }

    method IsCountFull {} {
        expr {[llength $Found] >= 10000}
    }

    method Count {} {
        lassign $Counted run wanted
        if {$run eq "" || $run ne [$App run] || $wanted eq ""} {
            return [$Widget.note configure -text ""]
        }
        set total [dict get [$run status] lines]
        set deadline [expr {[clock milliseconds] + 8}]
        while {$Scanned < $total && ![my IsCountFull]} {
            if {[clock milliseconds] > $deadline} {
                my Later 1 Count
                break
            }
            set count [expr {min(5000, $total - $Scanned)}]
            try {
                set line [$run grep $wanted [expr {$Scanned + 1}] $count]
            } trap RUNVIEW {} {
                return [$Widget.note configure -text "mistake"]
            }
            lappend Found {*}$line
            set Scanned [expr {$line eq "" ? $Scanned + $count : $line}]
        }
        my ShowCount [expr {$Scanned >= $total ? "" : [my IsCountFull] ? "+" : "…"}]
    }

    method ShowCount {more} {
        set index [lsearch -sorted -integer $Found [[$App part log] currentLine]]
        set count [runview::look count [llength $Found]]$more
        $Widget.note configure -text [expr {$count eq "0" ? "Not found"
            : $index >= 0 && [$App line] ne "" ? "[runview::look count [expr {$index + 1}]] of $count"
            : $count eq "1" ? "1 line" : "$count lines"}]
    }

    method Find {direction} {
        my refresh
        if {[$Entry get] ne ""} {
            my Look [$App run] $direction [expr {[[$App part log] currentLine] + $direction}] [dict get [[$App run] status] lines]
        }
    }

    method StopLooking {} {
        my CancelLater Look
        $App work drop line
    }

    # Looks at some lines, and comes back for more, going around at the log's end.
    method Look {run direction line remaining} {
        if {$run ne [$App run]} {
            return [my StopLooking]
        }
        set total [dict get [$run status] lines]
        set deadline [expr {[clock milliseconds] + 8}]
        for {set found ""} {$found eq "" && $remaining > 0} {incr remaining -$count} {
            if {[clock milliseconds] > $deadline} {
                $App work track line "Finding the text" [expr {1 - double($remaining) / $total}] -cancelled [my Callback StopLooking]
                return [my Later 1 Look $run $direction $line $remaining]
            }
            set line [expr {($line - 1) % $total + 1}]
            set count [expr {min(5000, $remaining, $direction > 0 ? $total - $line + 1 : $line)}]
            try {
                set found [$run grep [$Entry get] $line [expr {$count * $direction}]]
            } trap RUNVIEW {problem} {
                my StopLooking
                return [$App alarm $problem]
            }
            incr line [expr {$count * $direction}]
        }
        my StopLooking
        if {$found ne ""} {
            $App selectLine $found
        }
    }
}
