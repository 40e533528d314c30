# A table that holds only the rows on screen, however many there are.

oo::class create ListView {
    superclass Component
    variable Widget Canvas Options Columns Needs Edges Cut Count First Current Sort

    # Options, all commands:
    #   rows FIRST COUNT   returns dicts with `cells`, and optionally `ink` (a role), `indent`, `icon`
    #   choose INDEX       a row was clicked or stepped to
    #   activate INDEX     it was double-clicked, or its icon was clicked, or Enter or Space was pressed
    #   sort KEY DECREASING
    #   decorate ROW EDGES TOP BOTTOM   draws more on the canvas
    #   menu INDEX X Y
    # and `tooltip`, which shows cells that are cut, and `optional`, keys of columns that make room for text.
    constructor {path args} {
        next [ttk::frame $path -style Page.TFrame]
        set Options $args
        lassign {{} {} {} {} 0 0 "" {}} Columns Needs Edges Cut Count First Current Sort
        set Canvas [canvas $path.canvas -highlightthickness 0 -takefocus 1 -width 50 -height 50]
        ttk::scrollbar $path.bar -command [my Callback Scroll] -takefocus 0
        grid $Canvas $path.bar -sticky nswe
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        bind $Canvas <Configure> [list [self] refresh]
        bind $Canvas <ButtonPress-1> [my Callback Click %x %y 1]
        bind $Canvas <Double-1> [my Callback Click %x %y 2]
        bind $Canvas <ButtonPress-3> [my Callback ShowMenu %y %X %Y]
        if {[dict exists $Options activate]} {
            keyboard::bindKeys $Canvas [my Callback Activate] {space {} Return {} KP_Enter {}}
        }
        if {[dict exists $Options sort]} {
            keyboard::bindKeys $Canvas [my Callback StepSort] {Control-Left -1 Control-Right 1 Control-Up 0 Control-Down 0}
        }
        if {[dict exists $Options menu]} {
            keyboard::bindKeys $Canvas [my Callback ShowMenuOfCurrent] {<MenuKey> {}}
        }
        widgets::bindWheel $Canvas "" [my Callback Wheel]
        keyboard::bindKeys $Canvas [my Callback Step] \
            {Up {-1 units} Down {1 units} Prior {-1 pages} Next {1 pages} Home {-1 lists} End {1 lists}}
        if {[dict exists $Options tooltip]} {
            set tooltip [dict get $Options tooltip]
            bind $Canvas <Motion> "[list $tooltip request] \[list [my Callback CutText] %x %y\] %X %Y"
            bind $Canvas <Leave> [list $tooltip hide]
        }
        my FollowTheme
    }

    method Restyle {} {
        $Canvas configure -background [theme::colour background]
        set Needs {}
        my refresh
    }

    method canvas {} {
        return $Canvas
    }

    # Each column is a key, a title, a width and w or e. A negative width is a share of what is left.
    # Widths give way to what the cells need.
    method setColumns {columns} {
        set Columns $columns
        set Sort {}
        set Needs {}
        my refresh
    }

    method setCount {count {emptyText ""}} {
        if {$count != $Count} {
            set Needs {}
        }
        set Count $count
        dict set Options empty $emptyText
        my refresh
    }

    method current {} {
        return $Current
    }

    method setCurrent {index} {
        set Current $index
        if {$index ne "" && ($index < $First || $index >= $First + [my Room])} {
            set First [expr {$index - [my Room] / 3}]
        }
        my refresh
    }

    method toTop {} {
        set First 0
        my refresh
    }

    method refresh {} {
        my Later idle Draw
    }

    method Tell {option args} {
        if {[dict exists $Options $option]} {
            {*}[dict get $Options $option] {*}$args
        }
    }

    method Room {} {
        expr {max([winfo height $Canvas] / [theme::px 22] - 1, 1)}
    }

    method Inset {row} {
        expr {([dict exists $row indent] ? [dict get $row indent] * [theme::px 14] : 0)
            + ([dict exists $row icon] ? [theme::px 18] : 0)}
    }

    # Needs only grow, so that columns do not jump to and fro while the list scrolls.
    method MeasureColumns {rows} {
        foreach row $rows {
            set extra [expr {[my Inset $row] + [theme::px 12]}]
            foreach {key title width side} $Columns cell [dict get $row cells] {
                set need [expr {[font measure RunviewList [string range $cell 0 150]] + $extra}]
                if {![dict exists $Needs $key] || $need > [dict get $Needs $key]} {
                    dict set Needs $key $need
                }
                set extra [theme::px 12]
            }
        }
        set wishes [concat {*}[lmap {key title width side} $Columns {
            list $key [list [expr {$width < 0 ? $width : [theme::px $width]}] [dict get $Needs $key]]
        }]]
        set room [expr {[winfo width $Canvas] - [theme::px 12]}]
        if {[dict exists $Options optional] && [tcl::mathop::+ {*}[dict values $Needs]] > $room} {
            set wishes [dict remove $wishes {*}[dict get $Options optional]]
        }
        set widths [columns::widths $wishes $room [theme::px 24]]
        set x [theme::px 6]
        set Edges {}
        foreach key [dict keys $wishes] {
            dict set Edges $key [list $x [incr x [expr {int([dict get $widths $key])}]]]
        }
    }

    method DrawCells {cells top ink font {inset 0}} {
        set pad [theme::px 6]
        foreach {key title width side} $Columns cell $cells {
            if {![dict exists $Edges $key]} {
                continue
            }
            lassign [dict get $Edges $key] left right
            incr left $inset
            set inset 0
            set fit [expr {$key in {name from to module root timeline who} ? "fitMiddle" : "fit"}]
            set text [widgets::$fit $cell $font [expr {$right - $left - $pad * 3 / 2}]]
            if {$text ne $cell} {
                dict set Cut [list $key $top] $cell
            }
            $Canvas create text [expr {$side eq "e" ? $right - $pad : $left + $pad}] [expr {$top + [theme::px 11]}] \
                -anchor $side -font $font -fill [theme::colour $ink] -text $text
        }
    }

    method KeyAt {x} {
        dict for {key edges} $Edges {
            if {$x >= [lindex $edges 0] && $x < [lindex $edges 1]} {
                return $key
            }
        }
    }

    method CutText {x y} {
        set cell [list [my KeyAt $x] [expr {$y - $y % [theme::px 22]}]]
        if {[dict exists $Cut $cell]} {
            list [dict get $Cut $cell]
        }
    }

    method DrawRow {row index top} {
        set row [dict merge {ink text} $row]
        set bottom [expr {$top + [theme::px 22]}]
        if {$index eq $Current} {
            $Canvas create rectangle 0 $top [winfo width $Canvas] $bottom -width 0 -fill [theme::colour selection]
        }
        set inset [my Inset $row]
        if {[dict exists $row icon]} {
            $Canvas create image $inset [expr {($top + $bottom) / 2}] \
                -image [theme::icon [dict get $row icon] muted] -tags icon
        }
        my Tell decorate $row $Edges $top $bottom
        my DrawCells [dict get $row cells] $top [dict get $row ink] RunviewList $inset
    }

    method Draw {} {
        if {![winfo ismapped $Canvas]} {
            bind $Canvas <Map> [list [self] refresh]
            return
        }
        set room [my Room]
        set height [theme::px 22]
        set First [expr {max(min($First, $Count - $room), 0)}]
        $Canvas delete all
        set Cut {}
        set titles [lmap {key title width side} $Columns {
            string cat $title [expr {$key ne [lindex $Sort 0] ? "" : [lindex $Sort 1] ? " ▾" : " ▴"}]
        }]
        set rows [expr {$Count > 0 ? [my Tell rows $First [expr {min($room + 1, $Count - $First)}]] : {}}]
        my MeasureColumns [list [dict create cells $titles] {*}$rows]
        my DrawCells $titles 0 muted RunviewSmall
        $Canvas create line 0 [expr {$height - 1}] [winfo width $Canvas] [expr {$height - 1}] -fill [theme::colour border]
        set index $First
        foreach row $rows {
            my DrawRow $row $index [expr {($index - $First + 1) * $height}]
            incr index
        }
        if {$Count == 0 && [dict exists $Options empty]} {
            $Canvas create text [theme::px 12] [expr {$height * 3 / 2}] -anchor nw -text [dict get $Options empty] \
                -font RunviewList -fill [theme::colour muted] -width [expr {[winfo width $Canvas] - [theme::px 24]}]
        }
        set total [expr {double(max($Count, $room))}]
        $Widget.bar set [expr {$First / $total}] [expr {($First + $room) / $total}]
    }

    method Scroll {how amount {unit ""}} {
        if {$how eq "moveto"} {
            set First [expr {round($amount * $Count)}]
        } else {
            incr First [expr {round($amount * ($unit eq "pages" ? [my Room] : 1))}]
        }
        my refresh
    }

    method Wheel {notches x y} {
        my Scroll scroll [expr {$notches * 3}] units
    }

    method Choose {index} {
        set Current $index
        set First [expr {max(min($First, $index), $index - [my Room] + 1)}]
        my refresh
        my Tell choose $index
    }

    method Step {direction unit} {
        if {$Count > 0} {
            set size [dict get [list units 1 pages [my Room] lists $Count] $unit]
            my Choose [expr {max(min(($Current eq "" ? -1 : $Current) + $direction * $size, $Count - 1), 0)}]
        }
    }

    method Activate {} {
        if {$Current ne "" && $Current < $Count} {
            my Tell activate $Current
        }
    }

    method IndexAt {y} {
        set index [expr {$First + $y / [theme::px 22] - 1}]
        expr {$y >= [theme::px 22] && $index < $Count ? $index : ""}
    }

    method Click {x y clicks} {
        focus $Canvas
        if {$y < [theme::px 22]} {
            return [my SortBy [my KeyAt $x]]
        }
        set index [my IndexAt $y]
        if {$index eq ""} {
            return
        }
        set onIcon [lmap item [$Canvas find overlapping $x $y $x $y] {expr {"icon" in [$Canvas gettags $item]}}]
        my Choose $index
        if {1 in $onIcon || $clicks == 2} {
            my Activate
        }
    }

    # To a neighbouring column, or with 0 the other way round.
    method forgetSort {} {
        set Sort {}
    }

    method StepSort {direction} {
        set keys [lsearch -all -inline -exact -not [dict keys $Edges] data]
        set place [lsearch -exact $keys [lindex $Sort 0]]
        my SortBy [lindex $keys [expr {$place < 0 ? 0 : ($place + $direction) % [llength $keys]}]]
    }

    method SortBy {chosen} {
        foreach {key title width side} $Columns {
            if {$key eq $chosen && [dict exists $Options sort] && $key ne "data"} {
                # Numbers are mostly wanted largest first.
                set Sort [list $key [expr {$key eq [lindex $Sort 0] ? ![lindex $Sort 1] : $side eq "e" && $key ni {line sent}}]]
                set First 0
                my Tell sort {*}$Sort
                my refresh
            }
        }
    }

    method ShowMenuOfCurrent {} {
        if {$Current ne "" && $Current < $Count} {
            my setCurrent $Current
            my Tell menu $Current {*}[keyboard::onScreen $Canvas [theme::px 40] [expr {(max($Current - $First, 0) + 2) * [theme::px 22]}]]
        }
    }

    method ShowMenu {y rootX rootY} {
        set index [my IndexAt $y]
        if {$index ne ""} {
            my Choose $index
            my Tell menu $index $rootX $rootY
        }
    }
}
