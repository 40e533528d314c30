# How the selection is traced: by cause, by "happened before", or along a payload field. It sets the
# chart's overlay, and keeps the small plot at the foot of the side pane.

oo::class create FlowPanel {
    superclass Part
    variable Widget App Plot Mode Lineage Reference Plotted Order

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign {causes {} "" "" {}} Mode Lineage Reference Plotted Order
        ttk::label $path.title -style Heading.TLabel -width 1
        set Plot [PlotView new $app $path.view]
        pack $path.title $path.view -fill x
        bind [winfo parent $path] <Configure> [my Callback Later idle Place]
        my FollowTheme
    }

    method Restyle {} {
        $Widget.title configure -padding [theme::px 12 5]
        $Widget.view configure -height [theme::px 170]
    }

    # `causes` or `order`.
    method mode {} {
        return $Mode
    }

    method setMode {mode} {
        set Mode $mode
        set Lineage {}
        $App notify onSelected
    }

    method toggleMode {} {
        my setMode [expr {$Mode eq "order" ? "causes" : "order"}]
    }

    # The result of `$run lineage` while a field is followed, or nothing.
    method lineage {} {
        return $Lineage
    }

    method followField {{field any}} {
        $App work start lineage "Following the data" [list [$App run] lineage [$App selected] $field] \
            [my Callback ShowLineage $field]
    }

    method ShowLineage {field lineage} {
        $App work drop flowPlot cones
        set Lineage $lineage
        set last [lindex [dict get $Lineage carriers] end]
        dict set Lineage route [captions::routeQuery [$App delivery]]
        dict set Lineage field [if {$last eq ""} {set field} else {dict get $last field}]
        dict set Lineage of [$App selected]
        set Plotted "Age of the data in [dict get [$App delivery] name]"
        $Plot show [dict get $Lineage ages]
        $App chart relate [my CarrierIds]
        my Place
        [$App part side] showAnswer
    }

    method CarrierIds {} {
        lmap carrier [dict get $Lineage carriers] {dict get $carrier id}
    }

    # The delivery that others are compared with, for concurrency.
    method reference {} {
        expr {$Reference ne "" && [catch {[$App run] delivery $Reference}] ? "" : $Reference}
    }

    method compareWithSelection {} {
        set Reference [$App selected]
        my setMode order
    }

    method onOpened {same} {
        lassign {{} "" ""} Lineage Reference Plotted
        my ShowPlot ""
        my onSelected
    }

    method onGrew {} {
        if {$Lineage eq {} && ($Plotted ne "" || $Mode eq "order")} {
            my AfterGrowth [either {$Mode eq "order"} cones flowPlot] CatchUp
        }
    }

    method CatchUp {} {
        my PlotRoute
        if {$Lineage eq {} && $Mode eq "order"} {
            my Shade
        }
    }

    # A followed field stays followed among its carriers, and among messages like the first.
    method onSelected {} {
        set id [$App selected]
        $App work drop lineage cones clock order
        set Order {}
        if {$Mode eq "order" && $id ne ""} {
            my AskForOrder $id
        }
        if {$Lineage ne {} && $id ne "" && $id ne [dict get $Lineage of] && [captions::routeQuery [$App delivery]] eq [dict get $Lineage route]} {
            return [my followField [dict get $Lineage field]]
        }
        if {$Lineage ne {} && $id in [my CarrierIds]} {
            return [$Plot refresh]
        }
        set Lineage {}
        if {$Mode eq "order"} {
            $App chart shade ""
            my Shade
        } else {
            $App chart tracing $Mode
        }
        $Plot refresh
        if {[my Title] ne $Plotted} {
            my Later 30 PlotRoute
        }
    }

    method Shade {} {
        if {[$App selected] ne ""} {
            $App work start cones "Finding its past and future" [list [$App run] cones [$App selected]] [my Callback ShowCones]
        }
    }

    method ShowCones {cones} {
        $App chart shade $cones
        $cones close
    }

    # The selection's `clock`, and its `order` to the reference, as far as they are known yet.
    method order {} {
        return $Order
    }

    method AskForOrder {id} {
        $App work start clock "Counting clocks" [list [$App run] clock $id] [my Callback NoteOrder clock] -incidental 1
        if {[my reference] ni [list "" $id]} {
            $App work start order Comparing [list [$App run] order $id $Reference] [my Callback NoteOrder order]
        }
    }

    method NoteOrder {key value} {
        dict set Order $key $value
        [$App part side] refresh
    }

    # Waits matter most where there are any.
    method Measure {} {
        expr {[dict get [$App delivery] queued] ni {"" 0} ? "queued" : "took"}
    }

    method Title {} {
        set delivery [$App delivery]
        if {$delivery eq "" || [dict get $delivery sent] eq ""} {
            return ""
        }
        return "[expr {[my Measure] eq {queued} ? {Queued} : {Took}}]: [dict get $delivery name] at [captions::orUnknown [dict get $delivery to]]"
    }

    method PlotRoute {} {
        if {$Lineage ne {}} {
            return
        }
        set isOther [expr {$Plotted ne [my Title]}]
        set Plotted [my Title]
        $App work drop flowPlot
        if {$Plotted eq "" || (![$App work start flowPlot Plotting \
                [list [$App run] plot [my Measure] [captions::routeQuery [dict remove [$App delivery] from]]] \
                [my Callback ShowPlot] -incidental 1] && $isOther)} {
            my ShowPlot ""
        }
    }

    method ShowPlot {series} {
        $Plot show $series
        my Place
    }

    # In a low window the text needs all the room, unless the plot is what was asked for.
    method Place {} {
        set parent [winfo parent $Widget]
        if {(![$Plot isEmpty] || [$App work isBusy flowPlot]) && ($Lineage ne {} || [winfo height $parent] > [theme::px 640])} {
            $Widget.title configure -text [widgets::fit $Plotted RunviewBold [expr {[winfo width $parent] - [theme::px 24]}]]
            grid $Widget -row 2 -sticky we
            # Tab and F6 follow the stacking order, and come to the text first.
            raise $Widget
        } else {
            grid forget $Widget
        }
    }
}
