# Which finding is chosen, and which of its occurrences. It frames and flags them on the chart.

oo::class create ProblemControl {
    superclass Part
    variable App Checking Chosen Cases Occurrence

    constructor {app path} {
        next $app [ttk::frame $path]
        set Checking [$app part checking]
        my onOpened 0
    }

    destructor {
        my Replace Cases
        next
    }

    # The chosen finding, or nothing.
    method chosen {} {
        return $Chosen
    }

    method isChosen {finding} {
        expr {$Chosen ne {} && [dict get $finding identity] eq [dict get $Chosen identity]}
    }

    # The place of the selection among the occurrences, from 0, or nothing.
    method occurrence {} {
        return $Occurrence
    }

    method isOccurrence {line} {
        expr {$Cases ne "" && [$Cases line [$Cases before $line]] == $line}
    }

    method HasCases {} {
        expr {$Cases ne "" && [$Cases count] > 0}
    }

    method onOpened {same} {
        my Replace Cases
        lassign {{} ""} Chosen Occurrence
    }

    method onChecked {} {
        if {$Chosen eq {}} {
            return
        }
        foreach finding [$Checking findings] {
            if {[my isChosen $finding]} {
                set Chosen $finding
                return [my Throttled ReadOccurrences]
            }
        }
        my release
    }

    method onSelected {} {
        if {[$App has planFocus] && $Chosen ne {} && [dict get $Chosen token_number] ne [[$App part plan] token]} {
            my release
        }
        my Locate
    }

    method Locate {} {
        set Occurrence ""
        foreach line [list [$App line] [expr {[$App has selection] ? [lindex [dict get [$App delivery] lines] 0 0] : ""}]] {
            if {$line ne "" && $Occurrence eq "" && [my isOccurrence $line]} {
                set Occurrence [$Cases before $line]
            }
        }
    }

    method Take {finding} {
        set Chosen $finding
        my ReadOccurrences
    }

    method ReadOccurrences {} {
        if {$Chosen eq {}} {
            my Replace Cases
            $App chart flag {}
        } else {
            my Replace Cases [$Checking cases $Chosen]
            $App chart flagcases $Cases
            [$App part chart] refresh
        }
        my Locate
        [$App part log] refresh
        [$App part side] onChecked
    }

    method release {} {
        if {$Chosen ne {}} {
            my Take {}
        }
    }

    method choose {finding {tab log}} {
        [$App part layout] showTab $tab
        my Take $finding
        [$App part side] toTop
        if {[dict get $finding token_number] ne ""} {
            [$App part plan] selectToken [dict get $finding token_number]
            if {[dict get $finding verdict] ne "provisional"} {
                my release
            }
        } elseif {![my HasCases]} {
            $App select ""
            if {[dict get $finding kind] eq "rule"} {
                [$App part rules] showRule [dict get $finding subject]
            }
        } else {
            $App selectLine [$Cases line [my FirstFrom [lindex [dict get $finding evidence] 0]]]
        }
        if {[dict get $finding evidence] ne {}} {
            my frame {*}[dict get $finding evidence]
        }
    }

    # The first occurrence whose delivery is not over by a position, or else the last.
    method FirstFrom {position} {
        lassign [list 0 [expr {[$Cases count] - 1}]] low high
        while {$low < $high} {
            set middle [expr {($low + $high) / 2}]
            set id [[$App run] at [$Cases line $middle]]
            if {$id ne "" && [dict get [[$App run] delivery $id] position] < $position} {
                set low [expr {$middle + 1}]
            } else {
                set high $middle
            }
        }
        return $low
    }

    # The margin shows what is usual around the evidence.
    method frame {start end} {
        [$App part layout] showPage timeline
        set tick [dict get [[$App run] status] resolution]
        set margin [expr {max(($end - $start) / 4, 5 * ($tick eq "" ? 0 : $tick))}]
        if {$margin == 0} {
            return [[$App part chart] frame]
        }
        set first [$App chart position overview 0]
        set last [$App chart position overview 99999]
        [$App part chart] move view [expr {max($start - $margin, min($first, $start))}] [expr {min($end + $margin, max($last, $end))}]
        $App chart follow 0
    }

    # `direction` is 1 or -1. From another selection it goes to the nearest occurrence that way.
    method stepOccurrence {direction} {
        if {![my HasCases]} {
            return
        }
        if {$Occurrence ne ""} {
            set index [expr {$Occurrence + $direction}]
        } else {
            set index [expr {[$Cases before [expr {[[$App part log] currentLine] + 1}]] - ($direction < 0)}]
        }
        $App selectLine [$Cases line [expr {$index % [$Cases count]}]]
    }

    method PlanProblemCount {} {
        expr {[$App has plan] ? [[[$App part plan] playhead] problems] : 0}
    }

    method count {} {
        expr {[llength [$Checking findings]] + [my PlanProblemCount]}
    }

    # Goes through the plan's problems and then the findings, as they are listed, and around at the end.
    method step {direction} {
        set findings [$Checking findings]
        set first [my PlanProblemCount]
        set current [expr {$Chosen eq {} ? [my PlanProblem] : $first + [lsearch -exact $findings $Chosen]}]
        set index [expr {($current eq "" ? min($direction, 0) : $current + $direction) % [my count]}]
        if {$index >= $first} {
            return [my choose [lindex $findings $index-$first]]
        }
        my release
        [$App part plan] selectProblem $index
        [$App part side] toTop
    }

    # The place of the plan's selected problem, or nothing.
    method PlanProblem {} {
        if {![$App has planFocus]} {
            return ""
        }
        set plan [$App part plan]
        if {[dict get [$plan why] index] ne ""} {
            return [dict get [$plan why] violation problem]
        }
        for {set index 0} {$index < [my PlanProblemCount]} {incr index} {
            if {[dict get [[$plan playhead] problem $index] token_number] eq [$plan token]} {
                return $index
            }
        }
    }

    # Goes back to the whole list.
    method showAll {} {
        my release
        $App select ""
    }

    method dismiss {} {
        set finding $Chosen
        $Checking setDismissed [dict get $finding key] 1
        my showAll
        [$App part banner] show Info "Dismissed for good: [problemCaptions::title $finding]." \
            Undo [list [self] restore [dict get $finding key]]
    }

    method restore {key} {
        [$App part banner] hide
        $Checking setDismissed $key 0
    }
}
