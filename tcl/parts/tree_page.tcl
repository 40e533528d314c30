# Invocation trees: their shapes, rare ones first; the trees of one root message over time; and one
# tree as an outline with each delivery's wait and handling.

oo::class create TreePage {
    superclass Part
    variable Widget App Shapes ShapeList Plot Outline Tree Collapsed PlottedShape

    constructor {app path} {
        next $app [ttk::panedwindow $path -orient vertical]
        lassign {"" {} {} ""} Shapes Tree Collapsed PlottedShape
        ttk::frame $path.top -style Page.TFrame
        ttk::frame $path.bottom -style Page.TFrame
        set ShapeList [ListView new $path.top.shapes rows [my Callback ShapeRows] choose [my Callback ChooseShape]]
        $ShapeList setColumns {count Trees 96 e root Root -3 w size Size 52 e difference "Against the usual shape" -4 w}
        set Plot [PlotView new $app $path.top.plot [my Callback Root]]
        ttk::label $path.top.caption -style Muted.Page.TLabel -font RunviewSmall -width 1 -padding {12 3}
        grid $path.top.shapes $path.top.caption -sticky nswe
        grid ^ $path.top.plot -sticky nswe
        grid columnconfigure $path.top 0 -weight 3 -uniform halves
        grid columnconfigure $path.top 1 -weight 2 -uniform halves
        grid rowconfigure $path.top 1 -weight 1
        my BuildOutline $path.bottom
        $path add $path.top -weight 1
        $path add $path.bottom -weight 1
    }

    destructor {
        my Replace Shapes
        next
    }

    method BuildOutline {frame} {
        ttk::frame $frame.head -padding {12 2 6 2}
        ttk::label $frame.head.title -style Muted.TLabel -width 1
        foreach {name step} {next 1 previous -1} {
            pack [ttk::button $frame.head.$name -style Link.TButton -text "[string totitle $name] of this shape" \
                -command [my Callback StepTree $step]] -side right
        }
        pack $frame.head.title -fill both -expand 1
        set Outline [ListView new $frame.outline rows [my Callback NodeRows] choose [my Callback ChooseNode] \
            activate [my Callback ToggleNode] decorate [my Callback DrawBars] menu [my Callback ShowMenu]]
        $Outline setColumns {name Delivery -4 w queued Queued 76 e took Took 76 e outcome Outcome 92 w bars "Over time" -5 w}
        pack $frame.head -fill x
        pack $frame.outline -fill both -expand 1
    }

    method IsShown {} {
        expr {[winfo manager $Widget] ne "" && [$App has run]}
    }

    method onOpened {same} {
        my Replace Shapes
        set Tree {}
        $Plot show ""
        $ShapeList setCount 0
        $Outline setCount 0
        my Later idle Rebuild
    }

    method onRaised {} {
        my Rebuild
        focus [$ShapeList canvas]
    }

    method onGrew {} {
        if {[my IsShown]} {
            my Throttled Rebuild
        }
    }

    method onSelected {} {
        if {[my IsShown] && $Shapes ne "" && [$App selected] ne ""} {
            my OpenTree [$App selected]
        }
        $Plot refresh
    }

    method Rebuild {} {
        if {![my IsShown]} {
            return
        }
        my Replace Shapes [[$App run] shapes]
        set PlottedShape ""
        $ShapeList setCount [$Shapes count] "There are no trees."
        set id [$App selected]
        if {$id eq "" && [$Shapes count] > 0} {
            set id [$Shapes roots 0 0 1]
        }
        if {$id ne ""} {
            my OpenTree $id
        }
    }

    method ShapeRows {first count} {
        lmap shape [$Shapes list $first $count] {
            dict with shape {}
            dict create ink [expr {$difference eq "" ? "text" : "alarm"}] cells [list \
                "[runview::look count $count] of [runview::look count $of]" \
                "$name → [captions::orUnknown $to]" [runview::look count $size] [expr {$difference eq "" ? "usual" : $difference}]]
        }
    }

    method ChooseShape {index} {
        $App select [$Shapes roots $index 0 1]
    }

    method Root {} {
        expr {$Tree eq {} ? "" : [dict get $Tree root]}
    }

    method OpenTree {id} {
        set oldRoot [my Root]
        set Tree [$Shapes open $id]
        dict with Tree {}
        if {$root ne $oldRoot} {
            set Collapsed {}
        }
        $ShapeList setCurrent $shape
        if {$shape ne ""} {
            my DescribeShape $shape $place
        }
        if {[dict get [$Shapes nodes 0 0 $Collapsed $id] index] eq ""} {
            set Collapsed {}
        }
        my ShowOutline
    }

    method DescribeShape {index place} {
        set shape [lindex [$Shapes list $index 1] 0]
        set difference [dict get $shape difference]
        $Widget.bottom.head.title configure -text "Tree [runview::look count [expr {$place + 1}]] of\
            [runview::look count [dict get $shape count]] with [expr {$difference eq {} ? {the usual shape} : "this shape: $difference"}]"
        $Widget.bottom.head.previous state [expr {$place > 0 ? "!disabled" : "disabled"}]
        $Widget.bottom.head.next state [expr {$place + 1 < [dict get $shape count] ? "!disabled" : "disabled"}]
        if {$index ne $PlottedShape} {
            set PlottedShape $index
            $Plot show [$Shapes series $index]
            set measure [expr {[dict get [[$App run] status] resolution] eq "" ? "Size" : "Duration"}]
            $Widget.top.caption configure -text "$measure of each [dict get $shape name] tree; ◆ is an unusual shape"
        }
    }

    method ShowOutline {} {
        set listing [$Shapes nodes 0 0 $Collapsed {*}[$App selected]]
        $Outline setCount [dict get $listing count]
        $Outline setCurrent [dict get $listing index]
    }

    method StepTree {step} {
        if {$Tree ne {} && [dict get $Tree shape] ne ""} {
            $App select [$Shapes roots [dict get $Tree shape] [expr {[dict get $Tree place] + $step}] 1]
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
                ink [expr {$isOdd ? "alarm" : "text"}] fill [expr {$kind eq "query" ? "query" : "handling"}] \
                cells [list "[expr {[dict get $node unusual] ? {◆ } : {}}][expr {{parent} in $inferred && $parent ne {} ? {~} : {}}]$name → [captions::orUnknown $to]" \
                    [captions::cell $queued [expr {"started" in $inferred}]] [captions::cell $took [expr {"ended" in $inferred}]] $outcome ""]
        }
    }

    method DrawBars {row edges top bottom} {
        lassign [dict get $edges bars] left right
        set scale [expr {($right - $left - [theme::px 16]) / max(double([dict get $Tree end] - [dict get $Tree start]), 1)}]
        lassign [lmap position [dict get $row positions] {
            expr {$left + [theme::px 6] + round(($position - [dict get $Tree start]) * $scale)}
        }] sent started ended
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
