# The right-hand pane of the energy window: why a test changed in a version.

oo::class create EnergySuspects {
    superclass Component
    variable Text Point Suspects

    constructor {path} {
        next [ttk::frame $path -style Page.TFrame]
        grid propagate $path 0
        lassign {} Point Suspects
        set Text [SideText new $path [my Callback Later idle Write] {}]
    }

    method show {point suspects} {
        lassign [list $point $suspects] Point Suspects
        my Write
        $Text toTop
    }

    method Write {} {
        $Text rewrite {
            if {$Point ne ""} {
                my WriteVerdict
            }
            set rank 0
            foreach suspect $Suspects {
                my WriteSuspect [incr rank] $suspect
            }
            my WriteScope
        }
    }

    method WriteScope {} {
        set labels [lmap label {When Broken} key {inputs invariants} {
            expr {[join [lmap suspect $Suspects {dict get $suspect $key}] ""] eq "" ? [continue] : "“$label”"}
        }]
        if {$labels ne {}} {
            $Text put \n gap "All tests count toward [join $labels { and }].\n" {plain muted small}
        }
    }

    method WriteVerdict {} {
        dict with Point {}
        $Text heading $name [if {$previous ne ""} {string cat $previous " to "}]$version
        if {$previous eq ""} {
            $Text card "This is the test’s first version. Click a later one in the plot to see what changed."
        } elseif {$verdict eq "incomparable"} {
            $Text card "These versions cannot be compared: $basis."
        } elseif {$verdict eq "same"} {
            $Text card "The estimate ([energyCaptions::change $Point]) shows no change beyond the noise."
        } elseif {$fixed ne ""} {
            $Text card "It cost an estimated [format %.1f%% [expr {100 * $change}]] more, until $fixed fixed that."
        } else {
            $Text card "It costs an estimated [format %.1f%% [expr {abs(100 * $change)}]] $verdict." \
                [expr {$verdict eq "more" ? "troubled" : ""}]
        }
        if {$verdict ne "incomparable"} {
            $Text fact Basis $basis {} 0
        }
        if {$note ne ""} {
            $Text fact Note $note {} 0
        }
        if {$parameters ne ""} {
            $Text fact Inputs $parameters {} 0
        }
    }

    method WriteSuspect {rank suspect} {
        dict with suspect {}
        $Text heading "$rank. $name" [file tail $source]
        if {$inputs ne ""} {
            $Text fact When $inputs strong 0
        }
        foreach invariant $invariants {
            $Text fact Broken $invariant alarm 0
        }
        foreach caller $callers site $call_sites {
            $Text fact Caller [string trim "$caller  [file tail $site]"] {} 0
        }
        if {$lines ne {}} {
            $Text fact Lines [join [lmap line $lines {file tail $line}] ", "] {} 0
        }
        foreach sentence $evidence {
            if {$sentence ne $inputs && $sentence ni $invariants} {
                $Text put $sentence\n {wrapped small}
            }
        }
    }
}
