# The chart widget, its scrollbar, and what the mouse does on it.

oo::class create ChartPane {
    superclass Part
    variable Widget App Chart Tooltip Drag

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        set Tooltip [$app part tooltip]
        set Drag {}
        set Chart [runview::chart $path.chart -yscrollcommand [list $path.bar set]]
        ttk::scrollbar $path.bar -command [list $Chart yview] -takefocus 0
        ttk::frame $path.landing -style Accent.TFrame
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

    method onOpened {same} {
        $Tooltip hide
        set Drag {}
        $Chart configure -run [$App run]
    }

    method onGrew {} {
        my refresh
    }

    method onRaised {} {
        focus $Chart
    }

    method takeFocus {} {
        [$App part layout] focusPage
    }

    # Applies the arrangement to the run, a slice at a time, and then draws.
    method refresh {} {
        if {[$Chart refresh]} {
            if {![[$App part session] isLoading]} {
                $App work track arranging "Arranging the chart…" "" -incidental 1 -button ""
            }
            my Later 1 refresh
        } else {
            $App work drop arranging
            my ViewChanged
        }
    }

    method ViewChanged {} {
        [$App part live] onViewChanged
    }

    # What the user is looking at, to come back to after the logs have been read again.
    method place {} {
        list view [expr {[my IsZoomed] ? [$Chart view] : ""}] rows [lindex [$Chart yview] 0] \
            line [expr {[$App has selection] ? [lindex [dict get [$App delivery] lines] 0 0] : ""}]
    }

    method returnTo {place} {
        dict with place {}
        set follows [$Chart follow]
        if {$line ne "" && [$App selected] eq ""} {
            $Chart select [[$App run] at $line]
            $App selectionChanged
        }
        if {$view ne ""} {
            $Chart view {*}$view
            $Chart follow $follows
        }
        $Chart yview moveto $rows
    }

    method IsZoomed {} {
        lassign [$Chart view] start end
        expr {$end - $start < ([$Chart position overview 99999] - [$Chart position overview 0]) * 0.99}
    }

    method PointerX {} {
        lassign [$Chart plot] left top right bottom
        set x [expr {[winfo pointerx $Chart] - [winfo rootx $Chart]}]
        set y [expr {[winfo pointery $Chart] - [winfo rooty $Chart]}]
        expr {[winfo ismapped $Chart] && $x >= $left && $x <= $right && $y >= $top && $y <= $bottom ? $x : ""}
    }

    # The selection, or else the moment under the pointer, or else the middle of the view.
    method positionOfInterest {} {
        if {[$App has selection]} {
            return [dict get [$App delivery] position]
        }
        if {[$App has token]} {
            return [[$App part plan] tokenPosition]
        }
        lassign [$Chart view] start end
        expr {[my PointerX] ne "" ? [$Chart position plot [my PointerX]] : ($start + $end) / 2}
    }

    method move {args} {
        $Chart {*}$args
        my ViewChanged
    }

    method frame {} {
        [$App part layout] showPage timeline
        my move frame
    }

    method selectView {} {
        $Chart range {*}[$Chart view]
        $App notify onSearched
    }

    # Beside the selection, if that is in view.
    method menuPlace {} {
        lassign [$Chart plot] left top right bottom
        set box [expr {[$App has selection] ? [$Chart bbox [$App selected]] : [$App has token] ? [$Chart tokenbox [[$App part plan] token]] : {}}]
        lassign [expr {$box eq {} ? [list $left 0 0 $top] : $box}] x - - y
        keyboard::onScreen $Chart [expr {max(min($x, $right), $left)}] [expr {max(min($y, $bottom), $top)}]
    }

    method goToEnd {} {
        [$App part plan] seek end
        my move centre [expr {[$App has live] && [$App has plan] ? [[$App part plan] nowPosition] : [$Chart position overview 99999]}]
        $Chart follow [$App has live]
    }

    method step {way} {
        my move step $way
        $App selectionChanged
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

    # Zooms around the end while that is followed, else the pointer, else the selection.
    method zoom {factor} {
        lassign [$Chart plot] left top right
        set x [expr {[$Chart follow] ? $right : [my PointerX]}]
        if {$x eq "" && [$App selected] ne ""} {
            set x [lindex [$Chart bbox [$App selected]] 0]
        }
        my move zoom $factor {*}[expr {$x ne "" && $x >= $left && $x <= $right ? $x : {}}]
    }

    method pan {share} {
        lassign [$Chart plot] left top right
        my move pan [expr {($right - $left) * $share}]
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
        set overStrip [expr {[dict get [$Chart identify $x $y] part] eq "overview"}]
        my move zoom [expr {1.3 ** -$notches}] {*}[expr {$overStrip ? {} : $x}]
    }

    method WheelPan {notches x y} {
        $Tooltip hide
        my pan [expr {$notches * 0.08}]
    }

    method Hover {x y rootX rootY} {
        set part [dict get [$Chart identify $x $y] part]
        set cursors {token hand2 now sb_h_double_arrow delivery hand2 queue hand2 event hand2 mark hand2 group hand2 ruler sb_h_double_arrow}
        set cursor [expr {[dict exists $cursors $part] ? [dict get $cursors $part] : ""}]
        if {$cursor ne [$Chart cget -cursor]} {
            $Chart configure -cursor $cursor
        }
        $Tooltip request [my Callback Tip $x $y] $rootX $rootY
    }

    method Tip {x y} {
        set hit [$Chart identify $x $y]
        if {[dict get $hit timeline] ne "" || [dict get $hit part] eq "now" || ![$App has messages]} {
            return [[$App part planDetails] tip $hit]
        }
        captions::hitTip [$Chart cget -run] $hit
    }

    method Press {gesture x y} {
        $Tooltip hide
        focus $Chart
        set hit [$Chart identify $x $y]
        set position [dict get $hit position]
        lassign [$Chart view] start end
        if {[dict get $hit part] eq "overview"} {
            set gesture [expr {[my IsZoomed] && $position >= $start && $position <= $end ? "slide" : "choose"}]
        } elseif {[dict get $hit part] eq "module" && $gesture eq "select"} {
            set gesture reorder
        } elseif {[dict get $hit part] eq "now"} {
            set gesture seek
        } elseif {[dict get $hit part] in {ruler mark group}} {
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
                $App notify onSearched
            }
            reorder {
                if {$y < [lindex [$Chart plot] 1] || $y > [lindex [$Chart plot] 3]} {
                    $Chart yview scroll [expr {$y < [lindex [$Chart plot] 1] ? -2 : 2}] units
                }
                place $Widget.landing -in $Chart -y [lindex [my LandingAt $y] 1] -relwidth 1 -height [theme::px 2]
                raise $Widget.landing
            }
            seek {
                [$App part plan] seekPosition [$Chart position plot $x] [expr {[$Chart position plot $x] - [$Chart position plot [expr {$x - 1}]]}]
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

    # The row before which a dragged one would land, or none for the end, and the height of that place.
    method LandingAt {y} {
        set bottom 0
        dict for {name edges} [$Chart rows] {
            lassign $edges top bottom
            if {$y < ($top + $bottom) / 2} {
                return [list $name $top]
            }
        }
        list "" $bottom
    }

    method PanBy {across down} {
        lassign [$Chart plot] left top right bottom
        lassign [$Chart yview] first last
        $Chart pan $across
        $Chart yview moveto [expr {$first + $down * ($last - $first) / max($bottom - $top, 1)}]
    }

    method Release {x y} {
        place forget $Widget.landing
        if {$Drag ne {} && ![dict get $Drag moved]} {
            my Click [dict get $Drag hit] [dict get $Drag x] [dict get $Drag y]
        } elseif {$Drag ne {} && [dict get $Drag gesture] eq "reorder"} {
            set module [dict get $Drag hit row]
            set before [lindex [my LandingAt $y] 0]
            if {$before ne $module} {
                [$App part arrangement] moveRow $module $before
            }
        }
        set Drag {}
        my ViewChanged
    }

    method Click {hit x y} {
        switch -- [dict get $hit part] {
            overview {
                $Chart centre [dict get $hit position]
            }
            event {[$App part log] goToLine [dict get $hit line]}
            group {[$App part arrangement] toggleGroup [dict get $hit index]}
            mark {[$App part marks] edit [dict get $hit index]}
            delivery - queue - token - row {
                $Chart pick $x $y
                $App selectionChanged
                if {[$App has range]} {
                    $Chart range 0 0
                    $App notify onSearched
                }
            }
        }
    }

    method DoubleClick {x y} {
        switch -- [dict get [$Chart identify $x $y] part] {
            overview {$Chart whole}
            delivery - queue - token {$Chart frame}
            default {my Press select $x $y}
        }
    }

    method ShowMenu {x y rootX rootY} {
        $Tooltip hide
        set hit [$Chart identify $x $y]
        set arrangement [$App part arrangement]
        switch -- [dict get $hit part] {
            module {widgets::popUp [$arrangement headerMenu $hit] $rootX $rootY}
            group {widgets::popUp [$arrangement groupMenu [dict get $hit index]] $rootX $rootY}
            mark {[$App part marks] showMenu [dict get $hit index] $rootX $rootY}
            ruler {widgets::popUp [list "Mark this moment…" [list [$App part marks] add [dict get $hit position]]] $rootX $rootY}
            default {
                $Chart pick $x $y
                $App selectionChanged
                [$App part actions] showContextMenu $rootX $rootY
            }
        }
    }
}
