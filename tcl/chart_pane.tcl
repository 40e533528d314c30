# The chart widget, its scrollbar, and what the mouse does on it.

oo::class create ChartPane {
    superclass Component
    variable Widget Chart Tooltip Listener Drag

    # The listener is called with `selected`, `line N`, `range` or `menu X Y`.
    constructor {path tooltip listener} {
        next [ttk::frame $path -style Page.TFrame]
        set Tooltip $tooltip
        set Listener $listener
        set Drag {}
        set Chart [runview::chart $path.chart -yscrollcommand [list $path.bar set]]
        ttk::scrollbar $path.bar -command [list $Chart yview] -takefocus 0
        grid $Chart $path.bar -sticky nswe
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        my Bind
        my FollowTheme
    }

    method Restyle {} {
        $Chart configure -theme [theme::name] -fontfamily [theme::family] -fontsize [theme::px 13]
    }

    method chart {} {
        return $Chart
    }

    method Bind {} {
        bind $Chart <ButtonPress-1> [my Callback Press select %x %y]
        bind $Chart <Shift-ButtonPress-1> [my Callback Press pan %x %y]
        bind $Chart <ButtonPress-2> [my Callback Press pan %x %y]
        foreach button {1 2} {
            bind $Chart <B$button-Motion> [my Callback Move %x %y]
            bind $Chart <ButtonRelease-$button> [my Callback Release %x %y]
        }
        bind $Chart <Double-1> [my Callback DoubleClick %x %y]
        bind $Chart <ButtonPress-3> [my Callback ShowMenu %x %y %X %Y]
        bind $Chart <Motion> [my Callback Hover %x %y %X %Y]
        bind $Chart <Leave> [list $Tooltip hide]
        bind $Chart <KeyPress> [list $Tooltip hide]
        widgets::bindWheel $Chart "" [my Callback Wheel]
        widgets::bindWheel $Chart Control [my Callback WheelZoom]
        widgets::bindWheel $Chart Shift [my Callback WheelPan]
    }

    # Zooms around the pointer if it is on the plot, else around the selection if that is in view.
    method zoom {factor} {
        lassign [$Chart plot] left top right bottom
        set x [expr {[winfo pointerx $Chart] - [winfo rootx $Chart]}]
        set y [expr {[winfo pointery $Chart] - [winfo rooty $Chart]}]
        if {$x < $left || $x > $right || $y < $top || $y > $bottom} {
            set x [expr {[$Chart select] eq "" ? -1 : [lindex [$Chart bbox [$Chart select]] 0]}]
        }
        $Chart zoom $factor {*}[expr {$x ne "" && $x >= $left && $x <= $right ? $x : {}}]
    }

    method pan {share} {
        lassign [$Chart plot] left top right
        $Chart pan [expr {($right - $left) * $share}]
    }

    method Wheel {notches x y} {
        $Tooltip hide
        if {$y < [lindex [$Chart plot] 1] || [$Chart yview] eq {0.0 1.0}} {
            my WheelZoom $notches $x $y
        } else {
            $Chart yview scroll [expr {round($notches * 3)}] units
        }
    }

    method WheelZoom {notches x y} {
        $Tooltip hide
        if {[dict get [$Chart identify $x $y] part] eq "overview"} {
            $Chart zoom [expr {1.3 ** -$notches}]
        } else {
            $Chart zoom [expr {1.3 ** -$notches}] $x
        }
    }

    method WheelPan {notches x y} {
        $Tooltip hide
        my pan [expr {$notches * 0.08}]
    }

    method Hover {x y rootX rootY} {
        set part [dict get [$Chart identify $x $y] part]
        set cursors {delivery hand2 queue hand2 event hand2 ruler sb_h_double_arrow}
        set cursor [expr {[dict exists $cursors $part] ? [dict get $cursors $part] : ""}]
        if {$cursor ne [$Chart cget -cursor]} {
            $Chart configure -cursor $cursor
        }
        $Tooltip request [my Callback Tip $x $y] $rootX $rootY
    }

    method Tip {x y} {
        captions::hitTip [$Chart cget -run] [$Chart identify $x $y]
    }

    method Press {gesture x y} {
        $Tooltip hide
        focus $Chart
        set hit [$Chart identify $x $y]
        set position [dict get $hit position]
        lassign [$Chart view] start end
        if {[dict get $hit part] eq "overview"} {
            set zoomed [expr {$start > [$Chart position overview 0] || $end < [$Chart position overview 99999] - ($end - $start) / 100}]
            set gesture [expr {$zoomed && $position >= $start && $position <= $end ? "slide" : "choose"}]
        } elseif {[dict get $hit part] in {ruler module}} {
            set gesture pan
        }
        set Drag [dict create gesture $gesture hit $hit x $x y $y view [list $start $end] moved 0]
    }

    method Move {x y} {
        if {$Drag eq {} || (![dict get $Drag moved]
                && hypot($x - [dict get $Drag x], $y - [dict get $Drag y]) < [theme::px 4])} {
            return
        }
        dict set Drag moved 1
        set origin [dict get $Drag hit position]
        switch -- [dict get $Drag gesture] {
            select {
                $Chart range $origin [$Chart position plot $x]
                {*}$Listener range
            }
            choose {
                $Chart view {*}[lsort -integer [list $origin [$Chart position overview $x]]]
            }
            slide {
                set shift [expr {[$Chart position overview $x] - $origin}]
                $Chart view {*}[lmap edge [dict get $Drag view] {expr {$edge + $shift}}]
            }
            pan {
                my PanBy [expr {[dict get $Drag x] - $x}] [expr {[dict get $Drag y] - $y}]
                dict set Drag x $x
                dict set Drag y $y
            }
        }
    }

    method PanBy {across down} {
        lassign [$Chart plot] left top right bottom
        lassign [$Chart yview] first last
        $Chart pan $across
        $Chart yview moveto [expr {$first + $down * ($last - $first) / max($bottom - $top, 1)}]
    }

    method Release {x y} {
        if {$Drag ne {} && ![dict get $Drag moved]} {
            my Click [dict get $Drag hit] [dict get $Drag x] [dict get $Drag y]
        }
        set Drag {}
    }

    method Click {hit x y} {
        switch -- [dict get $hit part] {
            overview {
                lassign [$Chart view] start end
                set first [expr {[dict get $hit position] - ($end - $start) / 2}]
                $Chart view $first [expr {$first + $end - $start}]
            }
            event {
                {*}$Listener line [dict get $hit line]
            }
            delivery - queue - row {
                $Chart pick $x $y
                $Chart range 0 0
                {*}$Listener selected
            }
        }
    }

    method DoubleClick {x y} {
        switch -- [dict get [$Chart identify $x $y] part] {
            overview {$Chart whole}
            delivery - queue {$Chart frame}
            default {my Press select $x $y}
        }
    }

    method ShowMenu {x y rootX rootY} {
        $Tooltip hide
        if {[dict get [$Chart identify $x $y] delivery] ne ""} {
            $Chart pick $x $y
            {*}$Listener selected
        }
        {*}$Listener menu $rootX $rootY
    }
}
