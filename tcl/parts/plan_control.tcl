# The plan's playhead, and what of the plan is selected: a token, constraints, a line of an explanation.

oo::class create PlanControl {
    superclass Part
    variable App Playhead Status IsAlone Token Constraints Explained Step IsChoosing IsExplaining Why

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" {} 0 0} Playhead Status IsAlone IsChoosing
        my Forget
    }

    destructor {
        my Replace Playhead
        next
    }

    method Forget {} {
        lassign {"" {} "" "" 0 {}} Token Constraints Explained Step IsExplaining Why
    }

    method playhead {} {
        return $Playhead
    }

    # One value of the playhead's status.
    method get {key} {
        dict get $Status $key
    }

    method isAlone {} {
        return $IsAlone
    }

    method isSupposing {} {
        expr {$Playhead ne "" && [my get supposed_token] ne ""}
    }

    method facts {} {
        expr {$Playhead eq "" ? {} : [my get facts]}
    }

    method onOpened {same} {
        my Replace Playhead
        lassign {{} 0} Status IsAlone
        my Forget
        my Later idle Tell
    }

    method onGrew {} {
        set status [[$App run] status]
        if {![dict get $status has_plan]} {
            return
        }
        if {$Playhead eq ""} {
            set Playhead [[$App run] playhead]
            $App chart playhead $Playhead
            $App chart marktokens [[$App part search] query]
        }
        set IsAlone [dict get $status only_plan]
        my Moved
    }

    method Moved {} {
        set old $Status
        set Status [$Playhead status]
        if {$old ne {} && [dict get $old renumberings] != [my get renumberings]} {
            my Forget
        }
        my Tell
    }

    method Tell {} {
        my CancelLater Tell
        $App notify onPlanned
    }

    # Time

    # `time` is in the plan's nanoseconds, or start or end.
    method seek {time} {
        if {$Playhead ne ""} {
            $Playhead seek $time
            if {$time ne "end"} {
                $App chart follow 0
            }
            [$App part chart] refresh
            my Moved
        }
    }

    # Goes to a round time near a position on the chart. Close to the last event, it keeps to that.
    method seekPosition {position pixel} {
        set time [expr {$position - [my get position]}]
        set unit [expr {10 ** ([string length [expr {max($pixel, 1)}]] - 1)}]
        set isAtEnd [expr {[my get last] ne "" && abs($time - [my get last]) <= 3 * $pixel}]
        my seek [expr {$isAtEnd ? "end" : ($time + $unit / 2) / $unit * $unit}]
    }

    method nowPosition {} {
        expr {[my get position] + ([my get now] eq "" ? 0 : [my get now])}
    }

    method tokenPosition {} {
        expr {[my get position] + [lindex [dict get [$Playhead token [my token]] expected] 0]}
    }

    method askWhatIf {{number ""}} {
        set token [$Playhead token [expr {$number eq "" ? [my token] : $number}]]
        set isSame [expr {[my get supposed_token] eq [dict get $token number]}]
        Prompt new "What if" "See what follows if [planCaptions::name $token] ends at another time. The log is not changed." \
            [list "It ends at" [$Playhead seconds [expr {$isSame ? [my get supposed_time] : [lindex [dict get $token expected] 1]}]] \
                "375, in seconds of the plan"] [my Callback SupposeEnd [dict get $token number]]
    }

    method SupposeEnd {token text} {
        my suppose $token end [$Playhead time $text]
    }

    # Without arguments, goes back to what the log says.
    method suppose {args} {
        $Playhead whatif {*}$args
        lassign {"" "" {}} Explained Step Constraints
        [$App part chart] refresh
        [$App part side] toTop
        my Moved
    }

    # Selection

    # Each is empty while what was selected is not yet declared.
    method token {} {
        expr {$Token ne "" && $Token <= [my get tokens] ? $Token : ""}
    }

    method constraints {} {
        lmap number $Constraints {expr {[catch {$Playhead constraint $number}] ? [continue] : $number}}
    }

    method step {} {
        return $Step
    }

    method hasFocus {} {
        expr {[my token] ne "" || $Constraints ne {}}
    }

    # Whether a problem was chosen, rather than a token that may have one.
    method isExplaining {} {
        return $IsExplaining
    }

    method onSelected {} {
        if {!$IsChoosing && $Playhead ne ""} {
            my Forget
            set Token [$App chart token]
            if {[$App line] ne "" && [$App selected] eq ""} {
                lassign [dict values [$Playhead at [$App line]]] Token Constraints
                $App chart token $Token
                $App chart see
            }
            [$App part side] toTop
        }
        my stress
    }

    method Choose {token constraints explained step} {
        lassign [list $token $constraints $explained $step] Token Constraints Explained Step
        $App chart select ""
        $App chart token $Token
        $App chart see
        set IsChoosing 1
        try {
            $App selectionChanged
        } finally {
            set IsChoosing 0
        }
    }

    method selectToken {number} {
        set IsExplaining 0
        my Choose $number {} "" ""
    }

    # With `keepsToken`, the selected token stays, so that its other constraints are still listed.
    method selectConstraint {number {keepsToken 0}} {
        set isBroken [expr {[$Playhead breaking $number] ne ""}]
        set IsExplaining [expr {$keepsToken ? $IsExplaining : $isBroken}]
        my Choose [expr {$keepsToken ? $Token : [dict get [$Playhead constraint $number] to]}] $number \
            [expr {$keepsToken && !$isBroken ? $Explained : $number}] ""
    }

    method selectViolation {index} {
        set violation [$Playhead violation $index]
        set IsExplaining 1
        my Choose [dict get $violation token_number] {} [dict get $violation constraint_number] ""
    }

    method selectProblem {index} {
        set problem [$Playhead problem $index]
        if {[dict get $problem violations] eq {}} {
            my selectToken [dict get $problem token_number]
        } else {
            my selectViolation [lindex [dict get $problem violations] 0]
        }
    }

    # Chooses a line of the explanation, or lets go of it.
    method toggleStep {index} {
        my Choose $Token {} $Explained [expr {$index eq $Step ? "" : $index}]
    }

    method ViolationToExplain {} {
        foreach constraint [concat $Explained [my constraints]] {
            if {[$Playhead breaking $constraint] ne ""} {
                return [$Playhead breaking $constraint]
            }
        }
        if {[my token] ne ""} {
            return [lindex [$Playhead violationsof [my token]] 0]
        }
        if {![my hasFocus] && [$Playhead problems] > 0} {
            lindex [dict get [$Playhead problem 0] violations] 0
        }
    }

    # The violation that is explained, if any, and the steps. With nothing selected it is the first
    # problem's; for a token that breaks nothing, they say why it cannot be earlier.
    method why {} {
        set key [list [dict get [$Playhead status] version] $Token $Constraints $Explained]
        if {[lindex $Why 0] ne $key} {
            set index [my ViolationToExplain]
            set violation [expr {$index eq "" ? {} : [$Playhead violation $index]}]
            set Why [list $key [dict create index $index violation $violation steps [expr {
                $index ne "" ? [dict get $violation explanation] : [my token] ne "" ? [$Playhead why [my token]] : {}}]]]
        }
        lindex $Why 1
    }

    method StressedSteps {} {
        set why [my why]
        if {$Step ne "" && $Step < [llength [dict get $why steps]]} {
            return [lrange [dict get $why steps] $Step $Step]
        }
        expr {$Constraints eq {} && [dict get $why index] ne "" ? [dict get $why steps] : {}}
    }

    # The tokens to outline and the constraints to draw.
    method Stressed {} {
        if {$Playhead eq "" || [$App selected] ne ""} {
            return {{} {}}
        }
        lassign [list {} [my constraints]] tokens constraints
        foreach number $constraints {
            set constraint [$Playhead constraint $number]
            lappend tokens {*}[dict get $constraint from] [dict get $constraint to]
        }
        foreach step [my StressedSteps] {
            lappend tokens {*}[dict get $step token_numbers]
            lappend constraints {*}[dict get $step constraint_numbers]
        }
        list $tokens [lsort -integer -unique $constraints]
    }

    method stress {} {
        $App chart stress {*}[my Stressed]
    }

    method onPlanned {} {
        my Throttled stress
    }

    # The lines of the log that the selection is about; the first is to be shown.
    method lines {} {
        if {$Playhead eq "" || (![my hasFocus] && $Step eq "")} {
            return {}
        }
        if {$Step ne ""} {
            return [concat {*}[lmap step [my StressedSteps] {dict get $step log_lines}]]
        }
        if {[my constraints] ne {}} {
            return [lmap number [my constraints] {dict get [$Playhead constraint $number] log_line}]
        }
        expr {[my token] eq "" ? {} : [dict get [$Playhead token [my token]] log_lines]}
    }

    method pictureOptions {} {
        lassign [my Stressed] tokens constraints
        list -playhead $Playhead -token [my token] -tokens $tokens -constraints $constraints -marktokens [[$App part search] query]
    }
}
