# How the selection is traced: by cause, by "happened before", or along a payload field. It sets the
# chart's overlay, and keeps the small plot at the foot of the side pane.

oo::class create FlowPanel {
    superclass Part
    variable Widget App Plot Mode Lineage Reference Plotted

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign {causes {} "" ""} Mode Lineage Reference Plotted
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
        set Lineage [[$App run] lineage [$App selected] $field]
        set last [lindex [dict get $Lineage carriers] end]
        dict set Lineage route [captions::routeQuery [$App delivery]]
        dict set Lineage field [if {$last eq ""} {set field} else {dict get $last field}]
        dict set Lineage of [$App selected]
        set Plotted "Age of the data in [dict get [$App delivery] name]"
        $Plot show [dict get $Lineage ages]
        $App chart relate [my CarrierIds]
        [$App part side] onSelected
        my Place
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
        $Plot show ""
        my onSelected
    }

    method onGrew {} {
        if {$Lineage eq {} && $Plotted ne ""} {
            my Throttled PlotRoute
        }
    }

    # A followed field stays followed among its carriers, and among messages like the first.
    method onSelected {} {
        set id [$App selected]
        if {$Lineage ne {} && $id ne "" && $id ne [dict get $Lineage of] && [captions::routeQuery [$App delivery]] eq [dict get $Lineage route]} {
            return [my followField [dict get $Lineage field]]
        }
        if {$Lineage ne {} && $id in [my CarrierIds]} {
            return [$Plot refresh]
        }
        set Lineage {}
        $App chart tracing $Mode
        $Plot refresh
        if {[my Title] ne $Plotted} {
            my Later 30 PlotRoute
        }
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
        set Plotted [my Title]
        $Plot show [expr {$Plotted eq "" ? "" : [[$App run] plot [my Measure] [captions::routeQuery [dict remove [$App delivery] from]]]}]
        my Place
    }

    # In a low window the text needs all the room, unless the plot is what was asked for.
    method Place {} {
        set parent [winfo parent $Widget]
        $Widget.title configure -text [widgets::fit $Plotted RunviewBold [expr {[winfo width $parent] - [theme::px 24]}]]
        if {![$Plot isEmpty] && ($Lineage ne {} || [winfo height $parent] > [theme::px 640])} {
            grid $Widget -row 2 -sticky we
        } else {
            grid forget $Widget
        }
    }
}
