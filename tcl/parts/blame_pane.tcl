# The Blame tab: who caused a violation, and each verdict's witness beside what really happened.

oo::class create BlamePane {
    superclass Part
    variable Widget App Verdicts Traces Rows Steps Violations Subject AskedAt

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        set Verdicts [ListView new $path.verdicts rows [my Callback VerdictRows] choose [my Callback Explain] \
            tooltip [$app part tooltip]]
        $Verdicts setColumns {who Component -1 w verdict Verdict 110 w}
        set Traces [ListView new $path.traces rows [my Callback StepRows] choose [my Callback Visit] \
            tooltip [$app part tooltip]]
        $Traces setColumns {step # 30 e actual "What happened" -1 w witness "What might have happened" -1 w}
        ttk::label $path.reason -style Muted.TLabel -width 1
        ttk::button $path.stale -style PageLink.TButton -command [my Callback Search]
        grid $path.verdicts $path.reason -sticky nswe
        grid ^ $path.traces -sticky nswe
        grid $path.stale - -sticky we -padx [theme::px 8]
        grid rowconfigure $path 1 -weight 1
        grid columnconfigure $path 0 -weight 2 -uniform sevenths
        grid columnconfigure $path 1 -weight 5 -uniform sevenths
        bind $path <Configure> [my Callback Restyle]
        my FollowTheme
        my onOpened 0
    }

    method Restyle {} {
        $Widget.reason configure -padding [theme::px 12 4] \
            -wraplength [expr {max([winfo width $Widget] * 5 / 7 - [theme::px 32], 100)}]
    }

    method onOpened {same} {
        lassign {{} {} {}} Rows Steps Violations
        set AskedAt ""
        grid remove $Widget.stale
        $Verdicts setCount 0
        $Traces setCount 0
        $Widget.reason configure -text "Choose a violated system contract among the problems, then “Who caused this?”"
    }

    method onGrew {} {
        if {$AskedAt ne "" && [my Deliveries] != $AskedAt} {
            $Widget.stale configure -text "As of $AskedAt deliveries; the log has grown since. Ask again"
            grid $Widget.stale
        }
    }

    method Deliveries {} {
        dict get [[$App run] status] last_id
    }

    # Whether a finding can be asked about; without one, the chosen finding.
    method applies {{finding {}}} {
        if {$finding eq {}} {
            set finding [[$App part problems] chosen]
        }
        expr {$finding ne {} && [dict get $finding kind] eq "system_contract"}
    }

    method ask {{finding {}}} {
        if {$finding eq {}} {
            set finding [[$App part problems] chosen]
        }
        [$App part problems] choose $finding blame
        set Subject [dict get $finding subject]
        my Search
    }

    method Search {} {
        my onOpened 0
        my Say Searching…
        $App work start blame "Finding who caused it" \
            [list [$App run] blame -ruletext [[$App part checking] ruleText] -of $Subject -limit 50000] [my Callback Show] \
            -failed [my Callback Say] -cancelled [my Callback Say Cancelled.]
    }

    method Say {text} {
        $Widget.reason configure -text [captions::shorten $text 400]
    }

    method Show {blame} {
        set AskedAt [my Deliveries]
        set contract [lindex [dict get $blame contracts] 0]
        foreach standing [list $contract {*}[dict get $blame components]] {
            lappend Violations {*}[dict get $standing ids]
        }
        foreach cause [dict get $contract causes] {
            my AddRow $cause necessary necessity
            my AddRow $cause sufficient sufficiency
        }
        foreach component [dict get $blame components] {
            if {[dict get $component status] ne "violated"} {
                my AddRemark [dict get $component name] [dict get $component status] [dict get $component text]
            }
        }
        my AddRemark "The design" [dict get {1 sound 0 "at fault" "" undecided} [dict get $contract design_holds]] \
            [dict get $contract design]
        $Verdicts setCount [llength $Rows]
        $Verdicts setCurrent 0
        my Explain 0
    }

    method AddRow {cause flag details} {
        set who [dict get $cause components]
        set holds [dict get $cause $flag]
        set verdict [dict get [list 1 $flag 0 "not $flag" "" "$details undecided"] $holds]
        lappend Rows [dict merge [dict get $cause $details] \
            [dict create components $who cells [list [join $who " + "] $verdict] ink [expr {$holds eq 1 ? "alarm" : "text"}]]]
    }

    method AddRemark {who verdict reason} {
        lappend Rows [dict create cells [list $who $verdict] ink muted reason $reason actual {} witness {}]
    }

    method VerdictRows {first count} {
        lrange $Rows $first [expr {$first + $count - 1}]
    }

    method Explain {index} {
        set row [lindex $Rows $index]
        my Say [dict get $row reason]
        set Steps [lmap actual [dict get $row actual] witness [dict get $row witness] {list $actual $witness}]
        $Traces setCount [llength $Steps]
        set actual [dict get $row actual]
        set violating [lsearch -exact [lmap step $actual {dict get $step violates}] 1]
        set faulty [lsearch -exact [lmap step $actual {my IsFaultOf $step [dict get $row components]}] 1]
        set current [expr {$faulty >= 0 ? $faulty : $violating >= 0 ? $violating : ""}]
        # Making a step current scrolls to it.
        update idletasks
        $Traces setCurrent $current
        if {$current ne ""} {
            my Visit $current
            my Frame [concat [lrange $actual $current-2 $current] [lrange $actual $violating $violating]]
        }
        $App chart flag [lsort -integer -unique $Violations]
    }

    method IsFaultOf {step components} {
        expr {1 in [lmap component $components {expr {$component in [dict get $step faults]}}]}
    }

    # A step may have no delivery, or one that a sliding window has let go of.
    method Frame {steps} {
        set positions [lsort -integer [lmap step $steps {
            expr {[catch {[$App run] delivery [dict get $step id]} delivery] ? [continue] : [dict get $delivery position]}
        }]]
        if {$positions ne {}} {
            [$App part problems] frame [lindex $positions 0] [lindex $positions end]
        }
    }

    method StepRows {first count} {
        lmap pair [lrange $Steps $first [expr {$first + $count - 1}]] {
            lassign [lmap step $pair {my Caption $step}] actual witness
            dict create cells [list [incr first] $actual $witness] ink [expr {$actual eq $witness ? "muted" : "text"}]
        }
    }

    method Caption {entry} {
        if {$entry eq {}} {
            return ""
        }
        dict with entry {}
        # A faulty sender is named once, so that the cell fits a small screen.
        set caption [either {$by eq "" || $by in $faults} $event "$event ($by)"]
        if {$never} {
            append caption " never"
        } elseif {$after ne "" && $after != 0} {
            append caption [either {$later} " after more than " " after "] \
                [captions::duration $after [dict get [[$App run] status] resolution]]
        }
        set broken [concat $faults [expr {$violates ? {{the system}} : ""}]]
        either {$broken eq {}} $caption "$caption  ✕ [join $broken {, }]"
    }

    method Visit {index} {
        set actual [lindex $Steps $index 0]
        if {$actual ne {} && [dict get $actual id] ne ""} {
            $App select [dict get $actual id]
        }
    }
}
