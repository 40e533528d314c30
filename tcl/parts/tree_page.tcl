# Invocation trees: their shapes, rare ones first; the trees of one root message over time; and one
# tree as an outline with each delivery's wait and handling.

oo::class create TreePage {
    superclass Part
    variable Widget App Shapes ShapeList Plot Outline Tree Collapsed PlottedShape Query Held FittedTo Fresh IsStale Asked

    constructor {app path} {
        next $app [ttk::panedwindow $path -orient vertical]
        lassign {"" {} {} "" "" {} "" "" 1 ""} Shapes Tree Collapsed PlottedShape Query Held FittedTo Fresh IsStale Asked
        ttk::frame $path.top -style Page.TFrame
        ttk::frame $path.bottom -style Page.TFrame
        set ShapeList [ListView new $path.top.shapes rows [my Callback ShapeRows] choose [my Callback ChooseShape] \
            tooltip [$app part tooltip]]
        $ShapeList setColumns {count Trees 96 e root Root -3 w size Size 52 e difference "What stands out" -4 w}
        set Plot [PlotView new $app $path.top.plot [my Callback KeptRoot]]
        ttk::label $path.top.caption -style Muted.Page.TLabel -font RunviewSmall -width 1 -padding [theme::px 12 3]
        ttk::label $path.top.scope -style Muted.TLabel -width 1 -padding [theme::px 12 3]
        grid $path.top.scope - -sticky we
        grid $path.top.shapes $path.top.caption -sticky nswe
        grid ^ $path.top.plot -sticky nswe
        grid columnconfigure $path.top 0 -weight 2 -uniform halves
        grid columnconfigure $path.top 1 -weight 1 -uniform halves
        grid rowconfigure $path.top 2 -weight 1
        grid propagate $path.top 0
        my BuildOutline $path.bottom
        $path add $path.top -weight 0
        $path add $path.bottom -weight 1
        bind $path <Configure> [my Callback Later idle FitTop]
    }

    destructor {
        my Replace Shapes
        my Replace Fresh
        next
    }

    method BuildOutline {frame} {
        ttk::frame $frame.head -padding [theme::px 12 2 6 2]
        ttk::label $frame.head.title -style Muted.TLabel -width 1
        bind $frame.head.title <Configure> {%W configure -wraplength %w}
        foreach {name step} {next 1 previous -1} {
            pack [ttk::button $frame.head.$name -style Link.TButton -text "[string totitle $name] of this shape" \
                -command [my Callback StepTree $step]] -side right
        }
        pack $frame.head.title -fill both -expand 1
        set Outline [ListView new $frame.outline rows [my Callback NodeRows] choose [my Callback ChooseNode] \
            activate [my Callback ToggleNode] decorate [my Callback DrawBars] menu [my Callback ShowMenu] tooltip [$App part tooltip]]
        $Outline setColumns {name Delivery -4 w queued Queued 76 e took Took 76 e outcome Outcome 92 w bars "Over time" -5 w}
        pack $frame.head -fill x
        pack $frame.outline -fill both -expand 1
    }

    method IsShown {} {
        expr {[winfo manager $Widget] ne "" && [$App has run]}
    }

    method onOpened {same} {
        my Replace Fresh
        my Blank ""
        my Later idle Rebuild
    }

    method Blank {reason} {
        $App work drop openTree treePlot
        my Replace Shapes
        lassign {{} 1} Held IsStale
        $ShapeList setCount 0 $reason
        my CloseTree
    }

    method onRaised {} {
        my Rebuild
        focus [$ShapeList canvas]
    }

    method onGrew {} {
        set IsStale 1
        if {[my IsShown]} {
            my AfterGrowth trees Rebuild
        }
    }

    method onSearched {} {
        if {[my IsShown] && [[$App part search] query] ne $Asked} {
            my Later 100 Rebuild
        }
    }

    method onSelected {} {
        if {[my IsShown] && $Shapes ne "" && [$App selected] ne ""} {
            my Reveal [$App selected]
        }
        $Plot refresh
    }

    # What is on show stays until the shapes are made, and narrowed to the search.
    method Rebuild {} {
        if {![my IsShown]} {
            return
        }
        set Asked [[$App part search] query]
        if {!$IsStale} {
            my Narrow
        } elseif {![my Start "Grouping the trees" [list [$App run] shapes] TakeShapes] && $Shapes eq ""} {
            $ShapeList setCount 0 "Grouping the trees…"
        }
    }

    method Start {label command done} {
        $App work start trees $label $command [my Callback $done] -cancelled [my Callback Blank "Cancelled. Ctrl+2 begins again."]
    }

    method TakeShapes {shapes} {
        my Replace Fresh $shapes
        set IsStale 0
        my Narrow
    }

    method Narrow {} {
        my Start "Searching the trees" [list [either {$Fresh eq ""} $Shapes $Fresh] narrow {*}[either {$Asked eq ""} {} [list $Asked]]] Show
    }

    method Show {held} {
        $App work drop openTree treePlot
        if {$Fresh ne ""} {
            my Replace Shapes $Fresh
        }
        lassign [list "" "" $Asked $held] Fresh PlottedShape Query Held
        $Widget.top.scope configure -text "Only trees with a hit of $Query"
        widgets::showIf [expr {$Query ne ""}] $Widget.top.scope
        $ShapeList setCount [my RowCount] [expr {$Query eq "" ? "There are no trees." : "No tree has a hit."}]
        my Later idle FitTop
        set id [$App selected]
        if {$id eq "" && [my RowCount] > 0} {
            set id [my RootAt [my ShapeAt 0] 0]
        }
        if {$id ne ""} {
            my OpenTree $id
        } else {
            my CloseTree
        }
    }

    # A few shapes leave the room to the outline. A sash that the user moved stays until they change.
    method FitTop {} {
        set height [winfo height $Widget]
        set wanted [expr {min(max(([my RowCount] + 1) * [theme::px 22] + [theme::px 6], [theme::px 120])
            + ($Query eq "" ? 0 : [winfo reqheight $Widget.top.scope]), $height / 2)}]
        if {$height > 1 && $wanted ne $FittedTo} {
            set FittedTo $wanted
            $Widget sashpos 0 $wanted
        }
    }

    # During a search, the list has only the shapes in Held, which counts their trees with a hit.
    method RowCount {} {
        expr {$Shapes eq "" ? 0 : $Query eq "" ? [$Shapes count] : [dict size $Held]}
    }

    method ShapeAt {row} {
        expr {$Query eq "" ? $row : [lindex [dict keys $Held] $row]}
    }

    method RootAt {shape place} {
        $Shapes roots $shape $place 1
    }

    method Facts {shape} {
        set facts [lindex [$Shapes list $shape 1] 0]
        expr {[dict exists $Held $shape] ? [dict replace $facts count [dict get $Held $shape]] : $facts}
    }

    method ShapeRows {first count} {
        set rows {}
        for {set row $first} {$row < $first + $count} {incr row} {
            lappend rows [my ShapeRow [my Facts [my ShapeAt $row]]]
        }
        return $rows
    }

    method ShapeRow {facts} {
        dict with facts {}
        dict create ink [expr {$difference eq "" ? "text" : "alarm"}] cells [list \
            "[runview::look count $count] of [runview::look count $of]" \
            "$name → [captions::orUnknown $to]" [runview::look count $size] [either {$difference eq ""} usual $difference]]
    }

    method ChooseShape {row} {
        $App select [my RootAt [my ShapeAt $row] 0]
    }

    method Root {} {
        expr {$Tree eq {} ? "" : [dict get $Tree root]}
    }

    # A sliding window may have let go of it.
    method KeptRoot {} {
        expr {[my Root] eq "" || [catch {[$App run] delivery [my Root]}] ? "" : [my Root]}
    }

    method Reveal {id} {
        if {$Tree eq {} || [$App work isBusy openTree] || [dict get [$Shapes nodes 0 0 {} $id] index] eq ""} {
            return [my OpenTree $id]
        }
        my ShowTree $id $Tree
    }

    method OpenTree {id} {
        if {![$App work start openTree "Opening the tree" [list $Shapes open $id] [my Callback ShowTree $id] \
                -cancelled [my Callback CloseTree]]} {
            $Outline setCount 0
        }
    }

    method CloseTree {} {
        set Tree {}
        $Outline setCount 0
        my Describe "" "" 0
    }

    method ShowTree {id tree} {
        if {[dict get $tree root] ne [my Root]} {
            set Collapsed {}
        }
        set Tree $tree
        dict with tree {}
        set row [expr {$place eq "" ? "" : $Query eq "" ? $shape : [lsearch -exact [dict keys $Held] $shape]}]
        $ShapeList setCurrent $row
        if {$row ne ""} {
            my DescribeShape $shape $place
        } else {
            my Describe [expr {$Query eq "" ? "The selection’s tree" : "The selection’s tree, which has no hit"}] "" 0
        }
        if {$Collapsed ne {} && [dict get [$Shapes nodes 0 0 $Collapsed $id] index] eq ""} {
            set Collapsed {}
        }
        my ShowOutline
        $Plot refresh
    }

    # `place` is the open tree's among `count` of its shape, or empty if it is not listed.
    method Describe {title place count} {
        $Widget.bottom.head.title configure -text $title
        $Widget.bottom.head.previous state [expr {$place ne "" && $place > 0 ? "!disabled" : "disabled"}]
        $Widget.bottom.head.next state [expr {$place ne "" && $place + 1 < $count ? "!disabled" : "disabled"}]
        if {$place eq ""} {
            set PlottedShape ""
            $App work drop treePlot
            $Plot show ""
            $Widget.top.caption configure -text ""
        }
    }

    method DescribeShape {index place} {
        set shape [my Facts $index]
        set difference [captions::shorten [dict get $shape difference] 400]
        my Describe "Tree [runview::look count [expr {$place + 1}]] of [runview::look count [dict get $shape count]]\
            with [expr {$difference eq {} ? {the usual shape} : "this shape: $difference"}]" $place [dict get $shape count]
        if {$index ne $PlottedShape} {
            set PlottedShape $index
            if {![$App work start treePlot Plotting [list $Shapes series $index] [list $Plot show] -incidental 1]} {
                $Plot show ""
            }
            set measure [expr {[dict get [[$App run] status] resolution] eq "" ? "Size" : "Duration"}]
            $Widget.top.caption configure -text "$measure of its trees; ◆ is unusual"
        }
    }

    method ShowOutline {} {
        set listing [$Shapes nodes 0 0 $Collapsed {*}[$App selected]]
        $Outline setCount [dict get $listing count]
        $Outline setCurrent [dict get $listing index]
    }

    method StepTree {step} {
        if {$Tree ne {} && [dict get $Tree place] ne ""} {
            $App select [my RootAt [dict get $Tree shape] [expr {[dict get $Tree place] + $step}]]
        }
    }

    method Nodes {first count} {
        dict get [$Shapes nodes $first $count $Collapsed] nodes
    }

    method NodeRows {first count} {
        set nodes [my Nodes $first $count]
        # A long chain is indented from the shallowest delivery on screen.
        set least [tcl::mathfunc::min 1e9 {*}[lmap node $nodes {dict get $node depth}]]
        set shift [expr {$least > 8 ? $least : 0}]
        lmap node $nodes {
            if {[catch {[$App run] delivery [dict get $node id]} delivery]} {
                continue
            }
            dict with delivery {}
            set isOdd [expr {[dict get $node unusual] || [captions::isFault $delivery]}]
            dict create indent [expr {min([dict get $node depth] - $shift, 16)}] positions [dict get $node positions] \
                icon [expr {![dict get $node branches] ? "blank" : $id in $Collapsed ? "right" : "down"}] \
                ink [expr {$isOdd ? "alarm" : "text"}] queued $queued took $took \
                fill [expr {[captions::isFault $delivery] ? "alarm" : $kind eq "query" ? "query" : "handling"}] \
                cells [list "[expr {[dict get $node unusual] ? {◆ } : {}}][expr {{parent} in $inferred && $parent ne {} ? {~} : {}}]$name → [captions::orUnknown $to]" \
                    {*}[captions::durationCells $delivery] $outcome ""]
        }
    }

    method DrawBars {row edges top bottom} {
        lassign [dict get $edges bars] left right
        set scale [expr {($right - $left - [theme::px 16]) / max(double([dict get $Tree end] - [dict get $Tree start]), 1)}]
        lassign [lmap position [dict get $row positions] {
            expr {$left + [theme::px 6] + round(($position - [dict get $Tree start]) * $scale)}
        }] sent started ended
        # Within a tick of the clock, positions tell only the order of the lines.
        set sent [either {[dict get $row queued] eq "0"} $started $sent]
        set ended [either {[dict get $row took] eq "0"} $started $ended]
        set middle [expr {($top + $bottom) / 2}]
        foreach {from to half role} [list $sent $started 2 queue $started [expr {max($ended, $started + 2)}] 7 [dict get $row fill]] {
            if {$to > $from} {
                [$Outline canvas] create rectangle $from [expr {$middle - [theme::px $half]}] $to \
                    [expr {$middle + [theme::px $half]}] -width 0 -fill [theme::colour $role]
            }
        }
    }

    method IdAt {index} {
        dict get [lindex [my Nodes $index 1] 0] id
    }

    method ChooseNode {index} {
        $App select [my IdAt $index]
    }

    method ToggleNode {index} {
        set id [my IdAt $index]
        set Collapsed [expr {$id in $Collapsed ? [lsearch -all -inline -not $Collapsed $id] : [linsert $Collapsed end $id]}]
        my ShowOutline
    }

    method ShowMenu {index rootX rootY} {
        [$App part actions] showContextMenu $rootX $rootY
    }
}
