# A test's estimates over the versions: each run a dot, the medians joined, and changes flagged.

oo::class create HistoryPlot {
    superclass Component
    variable Widget Points Current Command Area Range

    # The command gets the index of a point that is clicked or stepped to.
    constructor {path command} {
        next [canvas $path -highlightthickness 0 -takefocus 1 -width 50 -height 50]
        lassign [list {} 0 $command] Points Current Command
        bind $path <Configure> [my Callback Restyle]
        bind $path <ButtonPress-1> [my Callback Click %x]
        keyboard::bindKeys $path [my Callback Step] {Left -1 Right 1}
        my FollowTheme
    }

    # The points are those of `runview::energy history`.
    method show {points current} {
        lassign [list $points $current] Points Current
        my Restyle
    }

    method Step {step} {
        if {$Current + $step >= 0 && $Current + $step < [llength $Points]} {
            {*}$Command [expr {$Current + $step}]
        }
    }

    method Click {x} {
        focus $Widget
        my Step [expr {int(floor(($x - [lindex $Area 0]) / [my Pitch])) - $Current}]
    }

    method Pitch {} {
        expr {max([lindex $Area 2] - [lindex $Area 0], 1.0) / double([llength $Points])}
    }

    method x {index} {
        expr {[lindex $Area 0] + ($index + 0.5) * [my Pitch]}
    }

    method Y {estimate} {
        lassign $Area - top - bottom
        lassign $Range low high
        expr {$bottom - ($estimate - $low) / ($high - $low) * ($bottom - $top)}
    }

    method Label {x y text role anchor {font RunviewSmall}} {
        $Widget create text $x $y -text $text -fill [theme::colour $role] -anchor $anchor -font $font
    }

    method Restyle {} {
        $Widget delete all
        $Widget configure -background [theme::colour background]
        if {$Points eq {}} {
            return
        }
        set Area [list [theme::px 64] [theme::px 36] [expr {[winfo width $Widget] - [theme::px 16]}] \
            [expr {[winfo height $Widget] - [theme::px 30]}]]
        set all [lsort -real [concat {*}[lmap point $Points {dict get $point estimates}]]]
        set margin [expr {max(([lindex $all end] - [lindex $all 0]) * 0.18, 0.05)}]
        set Range [list [expr {max([lindex $all 0] - $margin, 0)}] [expr {[lindex $all end] + $margin}]]
        set half [expr {min([my Pitch] / 2, [theme::px 44])}]
        $Widget create rectangle [expr {[my x $Current] - $half}] [lindex $Area 1] [expr {[my x $Current] + $half}] \
            [lindex $Area 3] -width 0 -fill [theme::blend background selection 0.6]
        my DrawAxes
        for {set index 1} {$index < [llength $Points]} {incr index} {
            $Widget create line {*}[my Median [expr {$index - 1}]] {*}[my Median $index] -fill [theme::colour activity] \
                -width [theme::px 2] -dash [expr {[dict get [lindex $Points $index] verdict] eq "incomparable" ? "." : ""}]
        }
        for {set index 0} {$index < [llength $Points]} {incr index} {
            my DrawPoint $index
        }
    }

    method Median {index} {
        list [my x $index] [my Y [dict get [lindex $Points $index] median]]
    }

    method DrawAxes {} {
        lassign $Area left top right bottom
        lassign $Range low high
        my Label [theme::px 12] [theme::px 16] \
            "Estimate of each run, as a share of that in [captions::shorten [dict get [lindex $Points 0] version] 40]" muted w
        set least [expr {($high - $low) / max(($bottom - $top) / [theme::px 36], 2)}]
        foreach factor {10 5 2 1} {
            set candidate [expr {$factor * 10.0 ** floor(log10($least))}]
            if {$candidate >= $least} {
                set step [expr {max($candidate, 0.01)}]
            }
        }
        for {set tick [expr {ceil($low / $step) * $step}]} {$tick <= $high} {set tick [expr {$tick + $step}]} {
            $Widget create line $left [my Y $tick] $right [my Y $tick] -fill [theme::colour border]
            my Label [expr {$left - [theme::px 8]}] [my Y $tick] [format %.0f%% [expr {100 * $tick}]] muted e
        }
        set widest [tcl::mathfunc::max {*}[lmap point $Points {font measure RunviewSmallBold [dict get $point version]}]]
        set every [expr {int(ceil(min($widest + 7, [theme::px 64]) / [my Pitch]))}]
        for {set index [expr {$Current % $every}]} {$index < [llength $Points]} {incr index $every} {
            set name [widgets::fitMiddle [dict get [lindex $Points $index] version] RunviewSmallBold [expr {int($every * [my Pitch]) - 6}]]
            my Label [my x $index] [expr {$bottom + [theme::px 6]}] $name \
                {*}[expr {$index == $Current ? "text n RunviewSmallBold" : "muted n"}]
        }
    }

    method DrawPoint {index} {
        set point [lindex $Points $index]
        set estimates [dict get $point estimates]
        set role [energyCaptions::ink $point accent]
        lassign [my Median $index] x y
        set radius [theme::px 3]
        set half [expr {min([my Pitch] * 0.35, [theme::px 16])}]
        $Widget create line [expr {$x - $half}] $y [expr {$x + $half}] $y -width [theme::px 2] -fill [theme::colour $role]
        set run 0
        foreach estimate $estimates {
            set across [expr {$x + $half * (2.0 * [incr run] / ([llength $estimates] + 1) - 1)}]
            $Widget create oval [expr {$across - $radius}] [expr {[my Y $estimate] - $radius}] [expr {$across + $radius}] \
                [expr {[my Y $estimate] + $radius}] -fill [theme::colour $role] -outline [theme::colour background]
        }
        if {[dict get $point verdict] in {more less}} {
            my Label $x [expr {[my Y [tcl::mathfunc::max {*}$estimates]] - [theme::px 6]}] [energyCaptions::change $point] \
                $role s RunviewSmallBold
        }
    }
}
