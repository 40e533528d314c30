# The charts of two runs, one above the other, with the same rows. They zoom, pan and scroll together.

oo::class create ChartPair {
    superclass Component
    variable Widget Tooltip OnSelect Wholes Anchors Scale Drag OnlyHandling

    # `onSelect` is called when a delivery has been clicked.
    constructor {path tooltip onSelect} {
        next [ttk::frame $path -style Page.TFrame]
        lassign [list $tooltip $onSelect {} {} 1 {} 0] Tooltip OnSelect Wholes Anchors Scale Drag OnlyHandling
        ttk::scrollbar $path.bar -command [my Callback Scroll] -takefocus 0
        foreach side {old new} row {0 2} {
            ttk::label $path.${side}Title -style Heading.TLabel -width 1
            runview::chart $path.$side -width 50 -height 50 -yscrollcommand [list $path.bar set]
            grid $path.${side}Title -row $row -column 0 -sticky we
            grid $path.$side -row [expr {$row + 1}] -column 0 -sticky nswe
            my Bind $side
        }
        grid $path.bar -row 0 -column 1 -rowspan 4 -sticky ns
        grid rowconfigure $path {1 3} -weight 1 -uniform charts
        grid columnconfigure $path 0 -weight 1
        # An odd pixel goes to neither chart, or their rows might be fitted differently.
        bind $path <Configure> {grid rowconfigure %W 4 -minsize [expr {%h & 1}]}
        my FollowTheme
    }

    method Restyle {} {
        foreach side {old new} {
            $Widget.${side}Title configure -padding [theme::px 13 3]
            $Widget.$side configure -theme [theme::name] -fontfamily [theme::family] -fontsize [theme::px 12]
        }
    }

    method chart {side} {
        return $Widget.$side
    }

    # Both are dicts by side.
    method show {runs titles} {
        dict for {side run} $runs {
            $Widget.${side}Title configure -text [dict get $titles $side]
            $Widget.$side configure -run $run
            while {[$Widget.$side refresh]} {}
            dict set Wholes $side [$Widget.$side view]
            set isTimed($side) [expr {[dict get [$run status] resolution] ne ""}]
        }
        # Lines and seconds have no common measure, so such runs are stretched to one width.
        set Scale [expr {$isTimed(old) == $isTimed(new) ? 1 : double([my Length new]) / [my Length old]}]
        $Widget.old align $Widget.new
        my showWhole
    }

    method Length {side} {
        lassign [dict get $Wholes $side] start end
        expr {$end - $start}
    }

    method Other {side} {
        expr {$side eq "old" ? "new" : "old"}
    }

    # The positions in the other run that lie above or below these.
    method Across {side positions} {
        set factor [expr {$side eq "old" || $Scale == 1 ? $Scale : 1 / $Scale}]
        lmap position $positions {
            expr {[dict get $Anchors [my Other $side]] + wide(($position - [dict get $Anchors $side]) * $factor)}
        }
    }

    # Puts two deliveries one above the other. If either is empty, the first of each run are taken.
    method AlignAt {ids} {
        foreach side {old new} {
            set run [$Widget.$side cget -run]
            set id [expr {"" in [dict values $ids] ? [$run nearest [lindex [dict get $Wholes $side] 0]] : [dict get $ids $side]}]
            dict set Anchors $side [dict get [$run delivery $id] position]
        }
        set edges [lsort -integer [concat [dict get $Wholes old] [my Across new [dict get $Wholes new]]]]
        set reach [list [lindex $edges 0] [lindex $edges end]]
        $Widget.old reach {*}$reach
        $Widget.new reach {*}[my Across old $reach]
    }

    method showWhole {} {
        my AlignAt {old "" new ""}
        $Widget.old whole
        $Widget.new whole
    }

    # Selects a delivery in each run, of which one may be empty, and scrolls to their row. With
    # `onlyHandling`, `frame` leaves out their time in the queue.
    method select {ids onlyHandling} {
        set OnlyHandling $onlyHandling
        dict for {side id} $ids {
            $Widget.$side select $id
        }
        my showWhole
        my Reveal
    }

    method Reveal {} {
        if {$Anchors ne {}} {
            set side [expr {[$Widget.new select] eq "" ? "old" : "new"}]
            set view [$Widget.$side view]
            $Widget.$side yview moveto 0
            $Widget.$side see
            my Move $side view {*}$view
        }
    }

    # Lines up the selected deliveries, and zooms in until the longer just fits.
    method frame {} {
        set ids [dict create old [$Widget.old select] new [$Widget.new select]]
        my AlignAt $ids
        set edges {}
        dict for {side id} [dict filter $ids value ?*] {
            $Widget.$side frame
            set view [expr {$OnlyHandling ? [my AroundHandling $side $id] : [$Widget.$side view]}]
            lappend edges {*}[expr {$side eq "old" ? $view : [my Across new $view]}]
            my Follow $side
        }
        if {$edges ne {}} {
            my Move old view [tcl::mathfunc::min {*}$edges] [tcl::mathfunc::max {*}$edges]
        }
    }

    method AroundHandling {side id} {
        set delivery [[$Widget.$side cget -run] delivery $id]
        dict with delivery {}
        expr {$took eq "" || $took == 0 ? [$Widget.$side view] : [list [expr {$position - 2 * $took}] [expr {$position + 3 * $took}]]}
    }

    method zoom {factor} {
        my Move old zoom $factor
    }

    method pan {share} {
        lassign [$Widget.old plot] left top right
        my Move old pan [expr {($right - $left) * $share}]
    }

    method Move {side args} {
        $Tooltip hide
        $Widget.$side {*}$args
        my Follow $side
    }

    # Brings the other chart to where this one is. It may not zoom in as far, and then both stop there.
    method Follow {side} {
        set other [my Other $side]
        set wanted [my Across $side [$Widget.$side view]]
        $Widget.$other view {*}$wanted
        if {[$Widget.$other view] ne $wanted} {
            $Widget.$side view {*}[my Across $other [$Widget.$other view]]
        }
        $Widget.$other yview moveto [lindex [$Widget.$side yview] 0]
    }

    method Scroll {args} {
        my Move old yview {*}$args
    }

    method Bind {side} {
        set chart $Widget.$side
        foreach button {1 2} {
            bind $chart <ButtonPress-$button> [my Callback Press $side %x %y]
            bind $chart <B$button-Motion> [my Callback DragTo $side %x %y]
            bind $chart <ButtonRelease-$button> [my Callback Release $side %x %y]
        }
        keyboard::bindKeys $chart [my Callback Step $side] {Left previous Right next Up up Down down}
        keyboard::bindKeys $chart [my Callback Scroll scroll] {Prior {-1 pages} Next {1 pages}}
        bind $chart <Double-1> [my Callback DoubleClick $side %x %y]
        bind $chart <Motion> "[list $Tooltip request] \[list [my Callback Tip $side] %x %y\] %X %Y"
        bind $chart <Configure> [my Callback Later idle Reveal]
        bind $chart <Leave> [list $Tooltip hide]
        foreach {modifier gesture} {"" scroll Control zoom Shift pan} {
            widgets::bindWheel $chart $modifier [my Callback Wheel $side $gesture]
        }
    }

    method Step {side way} {
        if {$Anchors ne {}} {
            my Move $side step $way
            {*}$OnSelect
        }
    }

    method Tip {side x y} {
        if {[$Widget.$side cget -run] ne ""} {
            captions::hitTip [$Widget.$side cget -run] [$Widget.$side identify $x $y]
        }
    }

    method Wheel {side gesture notches x y} {
        if {$Anchors eq {}} {
            return
        }
        set chart $Widget.$side
        if {$gesture eq "pan"} {
            my pan [expr {$notches * 0.08}]
        } elseif {$gesture eq "zoom" || $y < [lindex [$chart plot] 1] || [$chart yview] eq {0.0 1.0}} {
            my Move $side zoom [expr {1.3 ** -$notches}] $x
        } else {
            my Scroll scroll [expr {round($notches * 3)}] units
        }
    }

    method Press {side x y} {
        if {$Anchors ne {}} {
            set Drag [dict create x $x moved 0 part [dict get [$Widget.$side identify $x $y] part]]
        }
    }

    method DragTo {side x y} {
        if {$Drag eq {} || (![dict get $Drag moved] && abs($x - [dict get $Drag x]) < [theme::px 4])} {
            return
        }
        if {[dict get $Drag part] eq "overview"} {
            my Move $side centre [$Widget.$side position overview $x]
        } else {
            my Move $side pan [expr {[dict get $Drag x] - $x}]
        }
        dict set Drag x $x
        dict set Drag moved 1
    }

    method Release {side x y} {
        if {$Drag ne {} && ![dict get $Drag moved]} {
            if {[dict get $Drag part] eq "overview"} {
                my Move $side centre [$Widget.$side position overview $x]
            } elseif {[dict get $Drag part] in {delivery queue row}} {
                $Widget.$side pick $x $y
                {*}$OnSelect
            }
        }
        set Drag {}
    }

    method DoubleClick {side x y} {
        switch -- [dict get [$Widget.$side identify $x $y] part] {
            overview {my showWhole}
            delivery - queue {my Move $side frame}
            default {my Press $side $x $y}
        }
    }
}
