# Finds text in any line of the log, whether or not it is about a message.

oo::class create LineFinder {
    superclass Part
    variable Widget App Entry Counted Found Scanned IsStopped

    constructor {app path} {
        next $app [ttk::frame $path]
        set Entry [widgets::entry $path.entry "Find in the text" -width 16 -style Small.TEntry]
        $Entry configure -font RunviewSmall
        $Entry.hint configure -font RunviewSmall
        lassign {"" {} 0 0} Counted Found Scanned IsStopped
        ttk::label $path.note -style Muted.TLabel -padding [theme::px 8 0]
        foreach {name shape direction tip} {previous above -1 "Previous line  (Shift+Enter)" next down 1 "Next line  (Enter)"} {
            ttk::button $path.$name -style Link.TButton -takefocus 0 -image [theme::icon $shape] \
                -command [my Callback Find $direction]
            [$app part tooltip] attach $path.$name $tip
        }
        # In a narrow bar, what is packed last gives way.
        pack $path.next $path.previous -side right -fill y
        pack $Entry $path.note -side right
        widgets::bindReturn $Entry [my Callback Find 1]
        bind $Entry <Shift-Return> "[my Callback Find -1]; break"
        bind $Entry <Escape> "[list $app escapeFromField [my Callback Leave]]; break"
        bind $Entry <KeyRelease> [list [self] refresh]
    }

    method begin {} {
        focus $Entry
        $Entry selection range 0 end
    }

    # What is looked for, as `sought` takes it.
    method expression {} {
        sought::ofText [$Entry get]
    }

    method highlight {text} {
        if {[my expression] eq ""} {
            return
        }
        set lengths {}
        set starts [$text search -all -nocase -regexp -count lengths -- [my expression] 1.0]
        foreach start $starts length $lengths {
            $text tag add found $start "$start + $length chars"
        }
    }

    # Counts afresh for another text or run, and else goes on with the lines that are new.
    method refresh {} {
        if {[list [$App run] [$Entry get]] ne $Counted} {
            lassign [list [list [$App run] [$Entry get]] {} 0 0] Counted Found Scanned IsStopped
            my StopLooking
            [$App part log] refresh
            [$App part side] onSearched
        }
        my Later 1 Count
    }

    method IsCountFull {} {
        expr {[llength $Found] >= 10000}
    }

    method Count {} {
        set share [my CountSome]
        if {$share eq ""} {
            return [$App work drop lineCount]
        }
        $App work track lineCount "Finding the text" $share -cancelled [my Callback Stop]
        my Later 1 Count
    }

    # Returns the share that has been counted, if there is more to do.
    method CountSome {} {
        lassign $Counted run wanted
        if {$run eq "" || $run ne [$App run] || $wanted eq ""} {
            return [$Widget.note configure -text ""]
        }
        set total [dict get [$run status] lines]
        set deadline [expr {[clock milliseconds] + 8}]
        while {$Scanned < $total && ![my IsCountFull] && !$IsStopped} {
            if {[clock milliseconds] > $deadline} {
                my ShowCount …
                return [expr {double($Scanned) / $total}]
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
        my ShowCount [expr {$Scanned >= $total ? "" : "+"}]
    }

    method ShowCount {more} {
        set index [lsearch -sorted -integer $Found [[$App part log] currentLine]]
        set count [runview::look count [llength $Found]]$more
        $Widget.note configure -text [expr {$count eq "0" ? "Not found" : $count eq "0+" ? "Stopped"
            : $index >= 0 && [$App line] ne "" ? "[runview::look count [expr {$index + 1}]] of $count"
            : $count eq "1" ? "1 line" : "$count lines"}]
    }

    method Find {direction} {
        set IsStopped 0
        my refresh
        if {[$Entry get] ne ""} {
            my Look [$App run] $direction [expr {[[$App part log] currentLine] + $direction}] [dict get [[$App run] status] lines]
        }
    }

    method Leave {} {
        my Stop
        [$App part chart] takeFocus
    }

    # A count that had come to its end goes on with a growing log.
    method Stop {} {
        set IsStopped [expr {$Counted ne "" && [$App has run] && $Scanned < [dict get [[$App run] status] lines]}]
        my StopLooking
        my Count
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
                $App work track line "Finding the text" [expr {1 - double($remaining) / $total}] -cancelled [my Callback Stop]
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
