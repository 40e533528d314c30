# What the right-hand pane and the tooltips say of a plan: its problems, why, and the selected token.

oo::class create PlanDetails {
    superclass Part
    variable App Plan Playhead Text ProblemLimit ShowsEffects

    constructor {app path} {
        next $app [ttk::frame $path]
        set Plan [$app part plan]
        my onOpened 0
    }

    method onOpened {same} {
        lassign {3 0} ProblemLimit ShowsEffects
    }

    method insertInto {text} {
        set Playhead [$Plan playhead]
        set Text $text
        if {$Playhead eq ""} {
            return
        }
        set why [$Plan why]
        set isBroken [expr {[dict get $why index] ne ""}]
        # What was chosen comes first: a token, or a problem.
        set leadsWithToken [expr {[$Plan hasFocus] && !([$Plan isExplaining] && $isBroken)}]
        if {!$leadsWithToken} {
            my InsertProblems $why
            my InsertSteps Why $why
        }
        if {[$Plan token] ne ""} {
            my InsertToken [$Plan token]
        } else {
            my InsertConstraints [$Plan constraints]
        }
        if {$leadsWithToken} {
            my InsertSteps [expr {$isBroken ? "Why" : "Why not earlier"}] $why
            my InsertProblems $why
        }
        if {![$Plan hasFocus]} {
            my InsertDepartures
        }
        if {![$Plan hasFocus] && ![$App has messages]} {
            $Text put \n gap "Click a token to see its windows and constraints. Drag the slider to go through the run.\n" {plain muted small}
        }
    }

    method InsertProblems {why} {
        set count [$Playhead problems]
        $Text heading [expr {[$App has messages] ? "Problems of the plan" : "Problems"}] [expr {$count > 0 ? [runview::look count $count] : ""}]
        if {$count == 0} {
            $Text put "[expr {[$App has supposing] ? "The plan would hold" : [$Plan get constraints] > 0
                ? "No constraint is broken, or bound to break" : "The plan states no constraints. The bar under a token shows when it was planned"}].\n" {plain muted}
        }
        set current [expr {[dict get $why index] eq "" ? "" : [dict get $why violation problem]}]
        for {set index 0} {$index < min($count, $ProblemLimit)} {incr index} {
            my InsertProblem $index [expr {$index eq $current}]
        }
        if {$current ne "" && $current >= $ProblemLimit} {
            my InsertProblem $current 1
        }
        if {$count > $ProblemLimit} {
            $Text action "Show more of the [runview::look count $count]" {*}[my Callback ShowMore]
            $Text put \n plain
        }
    }

    # What breaks no constraint, but did not go as planned either.
    method InsertDepartures {} {
        set numbers [$Playhead departures]
        if {[llength $numbers] > 0} {
            $Text heading "Not as planned" [expr {[llength $numbers] > 4 ? "the first 4 of [runview::look count [llength $numbers]]" : ""}]
        }
        foreach number [lrange $numbers 0 3] {
            set token [$Playhead token $number]
            $Text put [planCaptions::name $token] [concat plain [$Text link $Plan selectToken $number]] \
                " [captions::unbroken [planCaptions::departure $Playhead $token]].\n" plain
        }
    }

    method ShowMore {} {
        set ProblemLimit [expr {$ProblemLimit + 20}]
        [$App part side] refresh
    }

    method InsertProblem {index isCurrent} {
        set problem [$Playhead problem $index]
        set tags [concat [expr {$isCurrent ? "troubled" : ""}] [$Text clickable $Plan selectProblem $index]]
        $Text put "● " [concat card alarm $tags] [captions::unbroken [dict get $problem text]]\n [concat card strong $tags] \
            [captions::unbroken [dict get $problem note]]\n [concat cardEnd small $tags]
    }

    method InsertSteps {title why} {
        if {[dict get $why steps] eq {}} {
            return
        }
        $Text heading $title
        if {[dict get $why index] ne "" && [dict get $why violation text] ne [dict get [$Playhead problem [dict get $why violation problem]] text]} {
            $Text put [captions::unbroken [dict get $why violation text]]\n {plain strong alarm}
        }
        # The conclusion comes first, since a low pane has no room for the whole chain.
        set roles [lmap step [dict get $why steps] {dict get $step role}]
        # Until it is asked for, the chain would push the messages' problems out of view.
        set isBrief [expr {![$Plan hasFocus] && [[$App part checking] findings] ne {}}]
        foreach index [concat [lsearch -all $roles cause] [expr {$isBrief ? {} : [lsearch -all -not $roles cause]}]] {
            set step [lindex [dict get $why steps] $index]
            set look [dict get {breach {} link inner past inner branch inner cause strong} [dict get $step role]]
            $Text put [captions::unbroken [dict get $step text]]\n \
                [concat plain $look [expr {$index eq [$Plan step] ? "current" : ""}] [$Text clickable $Plan toggleStep $index]]
        }
        if {$isBrief} {
            $Text action "Show the whole chain" $Plan selectViolation [dict get $why index]
            $Text put \n plain
        } elseif {[dict get $why index] ne ""} {
            my InsertEffects $why
        }
    }

    method InsertEffects {why} {
        set problem [$Playhead problem [dict get $why violation problem]]
        if {[dict get $problem cause] eq "delay"} {
            set number [dict get $problem token_number]
            $Text action "What if [planCaptions::name [$Playhead token $number]] ends at…" $Plan askWhatIf $number
            $Text put \n plain
        }
        set all [dict get $problem violations]
        if {[llength $all] < 2} {
            return
        }
        $Text action "[expr {$ShowsEffects ? "Hide" : "List"}] the [runview::look count [llength $all]] with this cause" {*}[my Callback ToggleEffects]
        $Text put \n plain
        foreach index [expr {$ShowsEffects ? [lrange $all 0 49] : {}}] {
            $Text put [captions::unbroken [dict get [$Playhead violation $index] text]]\n \
                [concat plain inner small [expr {$index == [dict get $why index] ? "current" : ""}] [$Text link $Plan selectViolation $index]]
        }
        if {$ShowsEffects && [llength $all] > 50} {
            $Text put "The Constraints page has the rest.\n" {plain inner small muted}
        }
    }

    method ToggleEffects {} {
        set ShowsEffects [expr {!$ShowsEffects}]
        [$App part side] refresh
    }

    method InsertToken {number} {
        set token [$Playhead token $number]
        $Text heading [captions::shorten [dict get $token value] 400]
        $Text fact Token [captions::shorten [dict get $token id] 200] "" 0
        foreach {label value isTrouble isInferred} [planCaptions::facts $Playhead $token] {
            $Text fact $label [captions::unbroken $value] [expr {$isTrouble ? "alarm" : ""}] $isInferred
        }
        if {[dict get $token master_number] ne ""} {
            $Text fact Master [dict get $token master] [$Text link $Plan selectToken [dict get $token master_number]] 0
        }
        $Text action "What if it ends at…" $Plan askWhatIf $number
        $Text put \n plain
        my InsertConstraints [$Playhead constraintson $number]
    }

    # What only says that time starts at 0 and runs forward is left out.
    method InsertConstraints {numbers} {
        set constraints [lmap number [lrange $numbers 0 199] {
            set record [$Playhead constraint $number]
            dict with record {}
            expr {$stated || $broken || [lindex $range 1] ne "" ? $record : [continue]}
        }]
        if {[llength $constraints] > 0} {
            $Text heading Constraints [expr {[llength $numbers] > 200 ? "the first 200" : ""}]
        }
        foreach constraint $constraints {
            set number [dict get $constraint number]
            set isBroken [dict get $constraint broken]
            set tags [concat plain [expr {$isBroken ? "troubled" : ""}] [expr {$number in [$Plan constraints] ? "current" : ""}] \
                [$Text clickable $Plan selectConstraint $number 1]]
            $Text put [captions::unbroken [dict get $constraint text]] [concat $tags [expr {$isBroken ? "alarm" : "link"}]] \
                [expr {$isBroken ? "  (broken)\n" : "\n"}] [concat $tags small muted]
        }
    }

    method tip {hit} {
        set playhead [$Plan playhead]
        switch -- [dict get $hit part] {
            token {
                set token [$playhead token [dict get $hit token]]
                list [captions::shorten [dict get $token value] 80] "Token\t[dict get $token id]" \
                    {*}[lmap {label value isTrouble isInferred} [lrange [planCaptions::facts $playhead $token] 4 end] {
                        string cat $label \t $value [expr {$isInferred ? " (inferred)" : ""}]
                    }]
            }
            module {
                set counts [lindex [$playhead timelines] [dict get $hit timeline]-1]
                list [dict get $counts timeline] {*}[lmap {label count} [dict remove $counts timeline] {
                    expr {$count > 0 ? "[string totitle [string map {_ { }} $label]]\t[runview::look count $count]" : [continue]}
                }]
            }
            now {list "Drag to move the time"}
            overview {
                list [[$App run] caption [dict get $hit position]] "Grey\ttokens that start" "Red\ttokens in trouble" "Purple\tsearch hits"
            }
        }
    }

    # What can be done about the selected token without writing a query.
    method menu {} {
        set token [[$Plan playhead] token [$Plan token]]
        set same value:[runview::look quote [string trim [lindex [split [dict get $token value] (] 0]]]
        list "Same value" [list [$App part search] search $same] \
            "On this timeline" [list [$App part search] search timeline:[runview::look quote [dict get $token timeline]]] \
            "Hide these" [list [$App part arrangement] include hiddenQueries $same 1] \
            "Colour these…" [list [$App part arrangement] askToColour $same]
    }
}
