# Counts from senders (rows) to receivers (columns) as shaded cells. It draws only those on screen.

oo::class create MatrixView {
    superclass Component
    variable Widget Canvas Tooltip Command Counts Most Names First Grid Marked Cursor EmptyText

    # The command gets a dict with `from`, `to` or both, for the name or the cell that is clicked.
    constructor {path tooltip command} {
        next [ttk::frame $path -style Page.TFrame]
        lassign [list $tooltip $command {} 1 {from {} to {}} {from 0 to 0} {} {}] \
            Tooltip Command Counts Most Names First Grid Marked
        lassign {{from 0 to 0} ""} Cursor EmptyText
        set Canvas [canvas $path.canvas -highlightthickness 0 -takefocus 1 -width 50 -height 50]
        ttk::scrollbar $path.from -command [my Callback Scroll from] -takefocus 0
        ttk::scrollbar $path.to -orient horizontal -command [my Callback Scroll to] -takefocus 0
        grid $Canvas $path.from -sticky nswe
        grid $path.to -sticky we
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        bind $Canvas <Configure> [my Callback Later idle Draw]
        bind $Canvas <ButtonPress-1> [my Callback Click %x %y]
        bind $Canvas <Motion> "[list $Tooltip request] \[list [my Callback Tip] %x %y\] %X %Y"
        bind $Canvas <Leave> [list $Tooltip hide]
        widgets::bindWheel $Canvas "" [my Callback Wheel from]
        widgets::bindWheel $Canvas Shift [my Callback Wheel to]
        keyboard::bindKeys $Canvas [my Callback Step] {Up {from -1} Down {from 1} Left {to -1} Right {to 1} Prior {from -10} Next {from 10}}
        keyboard::bindKeys $Canvas [my Callback ChooseAtCursor] {Return {} KP_Enter {} space {}}
        bind $Canvas <FocusOut> [list $Canvas delete cursor]
        my FollowTheme
    }

    method Restyle {} {
        $Canvas configure -background [theme::colour background]
        my Later idle Draw
    }

    # `links` are dicts with `from`, `to` and `count`. The busiest modules come first.
    method show {links {emptyText "Nothing matches."}} {
        set EmptyText $emptyText
        lassign {{} 1 {from {} to {}}} Counts Most totals
        foreach link $links {
            set count [dict get $link count]
            dict set Counts [dict get $link from] [dict get $link to] $count
            set Most [expr {max($Most, $count)}]
            foreach axis {from to} {
                dict update totals $axis sums {dict incr sums [dict get $link $axis] $count}
            }
        }
        set Names [dict map {axis sums} $totals {
            dict keys [lsort -stride 2 -index 1 -integer -decreasing [lsort -stride 2 -dictionary $sums]]
        }]
        my Later idle Draw
    }

    # Outlines a cell, a row or a column, given as the command gets it.
    method mark {link} {
        set Marked $link
        my Later idle Draw
    }

    method Widest {axis} {
        set widths [lmap name [dict get $Names $axis] {font measure RunviewList [captions::routePart $axis $name]}]
        tcl::mathfunc::max [theme::px 40] {*}$widths
    }

    # For each axis: where its cells start, their size, and how many fit. Names slant if they must.
    method Measure {} {
        set width [winfo width $Canvas]
        set left [expr {min(max([my Widest from], [theme::px 90]) + [theme::px 24], $width / 3)}]
        set count [expr {max([llength [dict get $Names to]], 1)}]
        set widest [my Widest to]
        set across [expr {$widest + [theme::px 14]}]
        set slant 0
        if {$left + $count * $across > $width} {
            set slant [expr {min(int($widest * 0.71), [winfo height $Canvas] / 3)}]
            set across [expr {max(min(($width - $left - $slant) / $count, [theme::px 64]), [theme::px 24])}]
        }
        set top [expr {$slant + [theme::px 28]}]
        set room [expr {[winfo height $Canvas] - $top}]
        set down [expr {max(min($room / max([llength [dict get $Names from]], 1), [theme::px 32]), [theme::px 18])}]
        set Grid [dict create slant $slant from [list $top $down [expr {max($room / $down, 1)}]] \
            to [list $left $across [expr {max(($width - $left - $slant) / $across, 1)}]]]
    }

    # The names on screen, each with its first and last pixel. Also sets the axis's scrollbar.
    method Visible {axis} {
        lassign [dict get $Grid $axis] start size room
        set names [dict get $Names $axis]
        set first [expr {max(min([dict get $First $axis], [llength $names] - $room), 0)}]
        dict set First $axis $first
        set total [expr {double(max([llength $names], $room))}]
        $Widget.$axis set [expr {$first / $total}] [expr {($first + $room) / $total}]
        concat {*}[lmap name [lrange $names $first [expr {$first + $room - 1}]] {list $name $start [incr start $size]}]
    }

    method Draw {} {
        $Canvas delete all
        my Measure
        set rows [my Visible from]
        set columns [my Visible to]
        set left [lindex [dict get $Grid to] 0]
        set top [lindex [dict get $Grid from] 0]
        set slant [dict get $Grid slant]
        set gap [theme::px 12]
        my Label $gap [expr {$top - $gap}] [either {$Counts eq {}} $EmptyText "from ↓  to →"] muted -anchor w
        foreach {to x0 x1} $columns {
            set room [expr {$slant > 0 ? int($slant * 1.42) + $gap : $x1 - $x0}]
            my Label [expr {($x0 + $x1) / 2}] [expr {$top - $gap}] [widgets::fitMiddle [captions::routePart to $to] RunviewList $room] \
                [my Ink to $to] {*}[expr {$slant > 0 ? "-anchor w -angle 45" : ""}]
        }
        foreach {from y0 y1} $rows {
            my Label $gap [expr {($y0 + $y1) / 2}] [widgets::fitMiddle [captions::routePart from $from] RunviewList [expr {$left - 2 * $gap}]] \
                [my Ink from $from] -anchor w
            foreach {to x0 x1} $columns {
                my DrawCell $from $to $x0 $y0 $x1 $y1
            }
        }
        $Canvas raise marked
    }

    method Ink {axis name} {
        expr {[dict exists $Marked $axis] && [dict get $Marked $axis] eq $name ? "accent" : "text"}
    }

    method Label {x y text role args} {
        $Canvas create text $x $y -text $text -font RunviewList -fill [theme::colour $role] {*}$args
    }

    # The scale is logarithmic, so that a rare link still shows beside a flood.
    method DrawCell {from to left top right bottom} {
        set box [list $left $top [expr {$right - 1}] [expr {$bottom - 1}]]
        if {![dict exists $Counts $from $to]} {
            return [$Canvas create rectangle $box -width 0 -fill [theme::colour panel]]
        }
        set count [dict get $Counts $from $to]
        set strength [expr {0.15 + 0.85 * log($count + 1) / log($Most + 1)}]
        $Canvas create rectangle $box -width 0 -fill [theme::blend background accent $strength]
        set text [runview::look count $count]
        if {[font measure RunviewList $text] < $right - $left - 1} {
            my Label [expr {($left + $right) / 2}] [expr {($top + $bottom) / 2}] $text [expr {$strength > 0.7 ? "onAccent" : "text"}]
        }
        if {$Marked eq [dict create from $from to $to]} {
            $Canvas create rectangle $box -width [theme::px 2] -outline [theme::colour text] -tags marked
        }
    }

    method At {x y} {
        set link {}
        foreach {axis pixel} [list from $y to $x] {
            lassign [dict get $Grid $axis] start size room
            # A slanted name leans over the columns to its right.
            if {$axis eq "to" && $link eq {} && [dict get $Grid slant] > 0} {
                incr pixel [expr {-max([lindex [dict get $Grid from] 0] - [theme::px 12] - $y, 0)}]
            }
            if {$pixel < $start} {
                continue
            }
            set index [expr {[dict get $First $axis] + ($pixel - $start) / $size}]
            if {$pixel >= $start + $room * $size || $index >= [llength [dict get $Names $axis]]} {
                return {}
            }
            dict set link $axis [lindex [dict get $Names $axis] $index]
        }
        expr {[dict size $link] == 2 && ![dict exists $Counts {*}[dict values $link]] ? {} : $link}
    }

    method Tip {x y} {
        set link [my At $x $y]
        if {[dict size $link] < 2} {
            return [list [captions::route $link]]
        }
        list [captions::route $link] "Deliveries\t[runview::look count [dict get $Counts {*}[dict values $link]]]"
    }

    method Click {x y} {
        focus $Canvas
        $Tooltip hide
        if {[my At $x $y] ne {}} {
            {*}$Command [my At $x $y]
        }
    }

    method AtCursor {} {
        dict map {axis index} $Cursor {lindex [dict get $Names $axis] $index}
    }

    method Step {axis step} {
        set index [expr {max(min([dict get $Cursor $axis] + $step, [llength [dict get $Names $axis]] - 1), 0)}]
        dict set Cursor $axis $index
        dict for {axis index} $Cursor {
            dict set First $axis [expr {max(min([dict get $First $axis], $index), $index - [lindex [dict get $Grid $axis] 2] + 1)}]
        }
        my Draw
        lassign [lmap axis {to from} {
            lassign [dict get $Grid $axis] start size
            set start [expr {$start + ([dict get $Cursor $axis] - [dict get $First $axis]) * $size}]
            list $start [expr {$start + $size - 1}]
        }] across down
        $Canvas create rectangle [concat {*}[lmap x $across y $down {list $x $y}]] -width [theme::px 2] \
            -outline [theme::colour queue] -tags cursor
    }

    method ChooseAtCursor {} {
        if {[dict exists $Counts {*}[dict values [my AtCursor]]]} {
            {*}$Command [my AtCursor]
        }
    }

    method Scroll {axis how amount {unit ""}} {
        if {$how eq "moveto"} {
            dict set First $axis [expr {round($amount * [llength [dict get $Names $axis]])}]
        } else {
            dict incr First $axis [expr {round($amount * ($unit eq "pages" ? [lindex [dict get $Grid $axis] 2] : 1))}]
        }
        my Later idle Draw
    }

    method Wheel {axis notches x y} {
        my Scroll $axis scroll [expr {$notches * 3}] units
    }
}
