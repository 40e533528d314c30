# Counts, rates, loads and percentiles of the whole run, or of the selected range and the search, and
# a plot for the chosen row.

oo::class create StatisticsPage {
    superclass Part
    variable Widget App Groupings Measures Forms List Matrix Clicked Plot Series Rows Sort Chosen Field Scope ShownFor Most

    constructor {app path} {
        next $app [ttk::panedwindow $path -orient vertical]
        lassign {} Rows Sort Chosen Field Scope Clicked Series
        foreach half {top bottom} {
            $path add [ttk::frame $path.$half -style Page.TFrame] -weight 1
            pack [ttk::frame $path.$half.head] -fill x
            ttk::label $path.$half.head.caption -style Muted.TLabel -width 1 -anchor e -padding [theme::px 12 0]
        }
        set Groupings [TabBar new $path.top.head.tabs {message Messages module Modules link Links matrix "Who talks to whom"} [my Callback Regroup]]
        set List [ListView new $path.top.list rows [my Callback RowsToShow] choose [my Callback Choose] \
            activate [my Callback SearchFor] sort [my Callback SortBy] decorate [my Callback DrawShare] \
            tooltip [$app part tooltip] optional {queued_p99 took_p99}]
        set Matrix [MatrixView new $path.top.matrix [$app part tooltip] [my Callback SearchForLink]]
        set Measures [TabBar new $path.bottom.head.measures {queued Queued took Took period Period field "Field…"} [my Callback ChooseMeasure]]
        set Forms [TabBar new $path.bottom.head.forms {time "Over time" histogram Histogram} [my Callback Replot]]
        set Plot [PlotView new $app $path.bottom.plot]
        pack $path.top.head.tabs $path.bottom.head.measures -side left
        pack $path.bottom.head.forms -side right
        pack $path.top.head.caption $path.bottom.head.caption $path.top.list $path.bottom.plot -fill both -expand 1
        my SetColumns
    }

    method IsShown {} {
        expr {[winfo manager $Widget] ne "" && [$App has run]}
    }

    method onOpened {same} {
        lassign {{} {} {} {}} Rows Chosen Clicked ShownFor
        $List setCount 0
        my ShowPlot ""
        my Later idle Recompute
    }

    method onRaised {} {
        my Recompute
        focus [expr {[my IsMatrix] ? "$Widget.top.matrix.canvas" : [$List canvas]}]
    }

    method onGrew {} {
        if {[my IsShown]} {
            my AfterGrowth statistics Recompute
        }
    }

    method onSearched {} {
        $Matrix mark [expr {[my IsSearchOwn] ? [dict get $Clicked link] : {}}]
        if {[my IsShown] && [my ScopeQuery] ne $Scope} {
            my Later 100 Recompute
        }
    }

    method onSelected {} {
        $Plot refresh
    }

    method IsMatrix {} {
        expr {[$Groupings chosen] eq "matrix"}
    }

    method IsSearchOwn {} {
        expr {[my IsMatrix] && $Clicked ne {} && [dict get $Clicked query] eq [[$App part search] query]}
    }

    # A search that a click on the matrix began would narrow it to that one cell.
    method Query {} {
        if {[my IsSearchOwn]} {
            return [dict get $Clicked before]
        }
        [$App part search] query
    }

    method SearchForLink {link} {
        set before [my Query]
        set query [expr {$before eq "" ? "" : "($before ) "}][captions::routeQuery $link]
        set Clicked [dict create link $link before $before query $query]
        [$App part search] search $query
    }

    method ScopeQuery {} {
        set query [my Query]
        set terms [expr {$query eq "" ? "" : "($query )"}]
        lassign [$App chart range] start end
        if {$start ne "" && [dict get [[$App run] status] resolution] ne ""} {
            append terms " time>=[runview::look seconds [expr {max($start, 0)}]] time<=[runview::look seconds [expr {max($end, 0)}]]"
        }
        return $terms
    }

    method ScopeInWords {} {
        set parts [list [my Query] [expr {[string match *time<=* $Scope] && [$App has range] ? "the selected [$App chart rangecaption]" : ""}]]
        set text [join [lsearch -all -inline $parts ?*] ", in "]
        expr {$text eq "" ? "Whole run; search or select a range to narrow it" : "Only [captions::shorten $text 60]"}
    }

    method SetColumns {} {
        set names [dict get {message {name Message -3 w from From -2 w to To -2 w} module {to Module -1 w} link {from From -1 w to To -1 w}} [$Groupings chosen]]
        $List setColumns [concat $names {
            count Count 84 e  rate "Per s" 62 e  busy Load 54 e  queued_p50 "Queued 50%" 90 e  queued_p99 99% 66 e  queued_max max 66 e
            took_p50 "Took 50%" 82 e  took_p99 99% 66 e  took_max max 66 e  faults Faults 60 e
        }]
        set Sort {}
    }

    method Regroup {grouping} {
        pack forget $Widget.top.list $Widget.top.matrix
        pack $Widget.top.[expr {[my IsMatrix] ? "matrix" : "list"}] -fill both -expand 1
        set hasPlot [expr {[llength [$Widget panes]] == 2}]
        if {[my IsMatrix] && $hasPlot} {
            $Widget forget $Widget.bottom
        } elseif {![my IsMatrix]} {
            my SetColumns
            if {!$hasPlot} {
                $Widget add $Widget.bottom -weight 1
                update idletasks
                $Widget sashpos 0 [expr {[winfo height $Widget] / 2}]
            }
        }
        set Chosen {}
        my Recompute
    }

    method KeyOf {row} {
        dict filter $row key name from to
    }

    method Recompute {} {
        if {![my IsShown]} {
            return
        }
        set Scope [my ScopeQuery]
        set command [list [$App run] stats $Scope [either {[my IsMatrix]} link [$Groupings chosen]]]
        if {![$App work start statistics Counting $command [my Callback Show $command] -failed [my Callback Blank] \
                -cancelled [my Callback Blank "Cancelled. Ctrl+3 begins again."]]
                && $command ne $ShownFor} {
            my Blank Counting…
        }
        $Widget.top.head.caption configure -text [my ScopeInWords]
    }

    # Figures of another scope would pass for those of this one.
    method Blank {reason} {
        lassign {{} {}} Rows ShownFor
        $App work drop statisticsPlot
        $List setCount 0 $reason
        $Matrix show {} $reason
        my ShowPlot ""
    }

    method Show {command rows} {
        set ShownFor $command
        if {[my IsMatrix]} {
            return [$Matrix show $rows]
        }
        set Rows $rows
        set Most [tcl::mathfunc::max 1 {*}[lmap row $Rows {dict get $row count}]]
        my ShowRows
        my Replot
    }

    method SortBy {key decreasing} {
        set Sort [list $key $decreasing]
        my ShowRows
        $List toTop
    }

    # Until the user sorts or chooses, the row with the longest waits comes first and is plotted.
    method ShowRows {} {
        lassign [expr {$Sort eq {} ? {queued_p99 1} : $Sort}] key decreasing
        set isText [expr {$key in {name from to}}]
        set keyed [lmap row $Rows {list [either {!$isText && [dict get $row $key] eq ""} -1 [dict get $row $key]] $row}]
        set Rows [lmap pair [lsort -index 0 [expr {$isText ? "-dictionary" : "-real"}] \
            [expr {$decreasing ? "-decreasing" : "-increasing"}] $keyed] {lindex $pair 1}]
        set index [expr {$Chosen eq {} ? 0 : max([lsearch -exact [lmap row $Rows {dict filter $row key name from to}] $Chosen], 0)}]
        set Chosen [my KeyOf [lindex $Rows $index]]
        $List setCount [llength $Rows] "Nothing matches."
        if {[$List current] ne $index} {
            $List setCurrent $index
        }
    }

    method RowsToShow {first wanted} {
        lmap row [lrange $Rows $first [expr {$first + $wanted - 1}]] {
            dict with row {}
            dict create share [expr {double($count) / $Most}] cells [list \
                {*}[lmap key {name from to} {if {[dict exists $row $key]} {captions::routePart $key [dict get $row $key]} else continue}] \
                [runview::look count $count] [expr {$rate eq "" ? "–" : $rate >= 1000 ? [runview::look count [expr {round($rate)}]] : [format %.3g $rate]}] \
                [expr {$busy eq "" ? "–" : [runview::look load $busy]}] \
                {*}[lmap value [list $queued_p50 $queued_p99 $queued_max] {captions::cell $value $queued_inferred}] \
                {*}[lmap value [list $took_p50 $took_p99 $took_max] {captions::cell $value $took_inferred}] \
                [expr {$faults > 0 ? [runview::look count $faults] : "–"}]]
        }
    }

    method DrawShare {row edges top bottom} {
        lassign [dict get $edges count] left right
        [$List canvas] create rectangle [expr {$right - [theme::px 4] - ($right - $left - [theme::px 8]) * [dict get $row share]}] \
            [expr {$bottom - [theme::px 3]}] [expr {$right - [theme::px 4]}] [expr {$bottom - [theme::px 1]}] -width 0 -fill [theme::colour handling]
    }

    method Choose {index} {
        set Chosen [my KeyOf [lindex $Rows $index]]
        my Replot
    }

    method SearchFor {index} {
        [$App part search] search [captions::routeQuery [my KeyOf [lindex $Rows $index]]]
    }

    # Plots a payload field of the messages like one delivery.
    method plotField {delivery field} {
        $Groupings choose message
        set Chosen [my KeyOf $delivery]
        set Field $field
        [$App part layout] showPage statistics
        $Measures choose field 0
        my Replot
    }

    method ChooseMeasure {measure} {
        if {$measure ne "field" || $Chosen eq {}} {
            return [my Replot]
        }
        set run [$App run]
        set example [lindex [$run search "[captions::routeQuery $Chosen] data:/./" 1] 0]
        set fields [expr {$example eq "" ? {} : [$run payload [dict get $example id] 30]}]
        set entries [concat {*}[lmap each $fields {
            dict with each {}
            expr {$number ? [list "$field   (such as $value)" [my Callback SetField $field]] : {}}
        }]]
        my Replot
        set tab [$Measures widget].field
        widgets::popUp [expr {$entries eq {} ? {"Its payload has no numbers" ""} : $entries}] \
            [winfo rootx $tab] [expr {[winfo rooty $tab] + [winfo height $tab]}]
    }

    method SetField {field} {
        set Field $field
        my Replot
    }

    method ShowPlot {series} {
        set Series $series
        $Plot show $series [my IsHistogram]
    }

    method IsHistogram {} {
        expr {[$Forms chosen] eq "histogram"}
    }

    method showsPlot {} {
        expr {$Series ne "" && [winfo ismapped $Widget.bottom.plot]}
    }

    method savePlot {path} {
        $Series render -o $path -theme [theme::name] -fontsize [theme::px 13] -histogram [my IsHistogram] \
            -width [expr {max([winfo width $Widget.bottom.plot], 600)}]
    }

    method RefusePlot {problem} {
        my ShowPlot ""
        $App alarm $problem
    }

    method Replot {args} {
        set measure [either {[$Measures chosen] eq "field"} $Field [$Measures chosen]]
        set show [my Callback ShowPlot]
        $App work drop statisticsPlot
        if {$Chosen eq {} || $measure eq "" || ![my IsShown]
                || ![$App work start statisticsPlot Plotting [list [$App run] plot $measure "$Scope [captions::routeQuery $Chosen]"] $show \
                    -failed [my Callback RefusePlot] \
                    -cancelled [list $Widget.bottom.head.caption configure -text "Cancelled. Ctrl+3 begins again."]]} {
            {*}$show ""
        }
        $Widget.bottom.head.caption configure -text [either {$Chosen eq {}} "" \
            [either {$measure eq $Field} "$Field of " ""][captions::route $Chosen]]
    }
}
