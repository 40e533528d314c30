# Keeps the run's findings up to date, and announces those that are new. A growing run is checked a
# few milliseconds at a time, and a whole one by a job.

oo::class create Checking {
    superclass Part
    variable App Checker Version Findings Dismissed Rules RuleText Trouble Known Notice HasNewRules GrewAt

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" "" 0} Checker RuleText GrewAt
        my Forget
    }

    destructor {
        my Replace Checker
        next
    }

    method Forget {} {
        lassign {0 {} {} {} "" {} {} 0} Version Findings Dismissed Rules Trouble Known Notice HasNewRules
    }

    # Whether a whole pass has been made.
    method isDone {} {
        expr {$Version > 0}
    }

    # Why the check stopped, or nothing.
    method trouble {} {
        return $Trouble
    }

    # Worst first. Each also has an `index` in the checker, an `identity` that lasts as the run grows,
    # and whether it `is_new` since the log was opened.
    method findings {} {
        lmap finding $Findings {expr {[dict get $finding is_listed] ? $finding : [continue]}}
    }

    # The plan's own section has its problems, but knows no wall clock. In a growing log some case of
    # a rule is nearly always still open.
    method IsListed {finding} {
        switch -- [dict get $finding verdict] {
            provisional {return 1}
            undecided {expr {![my IsGrowing]}}
            default {expr {[dict get $finding token_number] eq ""}}
        }
    }

    method dismissed {} {
        return $Dismissed
    }

    # The verdicts on the rules; empty until they have been judged.
    method rules {} {
        return $Rules
    }

    # An object with a finding's occurrences, for the caller to close.
    method cases {finding} {
        $Checker cases [dict get $finding index]
    }

    method ruleText {} {
        return $RuleText
    }

    method setRules {text} {
        set RuleText $text
        set Rules {}
        if {$Checker ne "" && [my IsGrowing]} {
            $Checker setrules $text
        }
        if {$Checker ne "" || ([$App has run] && ![my IsGrowing])} {
            lassign {"" 1} Trouble HasNewRules
            my Later 1 Work
        }
    }

    method setDismissed {key isDismissed} {
        $Checker [expr {$isDismissed ? "dismiss" : "restore"}] $key
        my Read 0
        if {[$App work isBusy checking]} {
            my Later 1 Work
        }
    }

    method onOpened {same} {
        my CancelLater Work
        my Replace Checker
        my Forget
    }

    # A check of half a log would report the place where the reading has got to.
    method onGrew {} {
        set wasSilent [my IsSilent]
        set GrewAt [clock milliseconds]
        if {[my IsGrowing] && $Checker eq ""} {
            if {![$App has live] || ("-follow" in [[$App part session] options] && ![dict get [[$App run] status] caught_up])} {
                return
            }
            set Checker [[$App run] checker {*}[my Options]]
        } elseif {[my IsGrowing] && !$wasSilent} {
            return
        }
        my Later 1 Work
    }

    # The names of fields may have changed.
    method onArranged {} {
        if {[string match -nocase *data.* $RuleText]} {
            my setRules $RuleText
        }
    }

    method IsGrowing {} {
        expr {[dict get [[$App run] status] state] eq "loading"}
    }

    method IsSilent {} {
        expr {[clock milliseconds] - $GrewAt > 5000}
    }

    method Options {} {
        set path [file join [file dirname [settings::path]] dismissed.ini]
        try {
            [[$App run] checker -dismissed $path] close
        } trap RUNVIEW {problem} {
            if {$Checker eq ""} {
                after idle [list $App warn "$problem Until it is mended or removed, no finding is dismissed."]
            }
            return [list -limit 0 -draft $RuleText]
        }
        list -limit 0 -draft $RuleText -dismissed $path
    }

    method CheckWhole {} {
        $App work start checking "Looking for problems" [list [$App run] checked {*}[my Options]] [my Callback Take] \
            -incidental [expr {!$HasNewRules}] -failed [my Callback Stop] \
            -cancelled [my Callback Stop "It was cancelled; F5 begins it again."]
    }

    method Take {checker} {
        my Replace Checker $checker
        my Read 1
    }

    method Stop {problem} {
        set Trouble $problem
        $App notify onChecked
    }

    # A growing log is looked at even while no lines come, since deadlines pass by the wall clock.
    method Work {} {
        if {![my IsGrowing]} {
            return [my CheckWhole]
        }
        try {
            set hasMore [$Checker update]
        } trap RUNVIEW {problem} {
            return [my Stop $problem]
        }
        my Later [expr {$hasMore ? 1 : [my IsSilent] ? 1000 : 200}] Work
        if {[$Checker version] != $Version} {
            my Read 1
        }
    }

    # Only what the log brings is news, and not what was there at first or what the user asked for.
    method Read {isAfterPass} {
        set before [list [my isDone] $Findings $Dismissed $Rules]
        set mayAnnounce [expr {$isAfterPass && [my isDone] && !$HasNewRules && [my IsGrowing]}]
        set Version [$Checker version]
        set Dismissed [$Checker dismissed]
        if {$isAfterPass} {
            set Rules [$Checker rules]
            set HasNewRules 0
        }
        lassign {{} {}} Findings news
        foreach finding [$Checker findings] {
            set key [dict get $finding key]
            set identity [list $key [incr repeats($key)]]
            set isNews [expr {[dict get $finding verdict] ne "undecided" && ![dict exists $Known $identity]}]
            if {$isNews} {
                dict set Known $identity $mayAnnounce
            }
            lappend Findings [dict replace $finding index [llength $Findings] identity $identity is_listed [my IsListed $finding] \
                is_new [expr {[dict exists $Known $identity] && [dict get $Known $identity]}]]
            if {$isNews && $mayAnnounce} {
                lappend news [lindex $Findings end]
            }
        }
        my WithdrawNotice
        if {$news ne {}} {
            my Announce $news
        }
        if {$before ne [list 1 $Findings $Dismissed $Rules]} {
            $App notify onChecked
        }
    }

    method Announce {news} {
        set finding [lindex $news 0]
        set caveats [problemCaptions::caveats $finding]
        set text "New problem: [problemCaptions::title $finding][expr {$caveats eq {} ? "" : " ([join $caveats {, }])"}]"
        append text [expr {[llength $news] > 1 ? ", and [expr {[llength $news] - 1}] more." : "."}]
        set Notice [list [dict get $finding identity] $text]
        $App warn $text Show [my Callback ShowNews [dict get $finding identity]]
    }

    # A finding that the log refutes is news again if it comes back.
    method WithdrawNotice {} {
        set standing [lmap finding $Findings {
            if {[dict get $finding verdict] eq "undecided"} continue else {dict get $finding identity}
        }]
        set Known [dict filter $Known script {identity isNew} {expr {$identity in $standing}}]
        if {$Notice ne {} && [lindex $Notice 0] ni $standing && [[$App part banner] isShowing [lindex $Notice 1]]} {
            [$App part banner] hide
        }
    }

    method ShowNews {identity} {
        [$App part banner] hide
        foreach finding $Findings {
            if {[dict get $finding identity] eq $identity} {
                [$App part problems] choose $finding
            }
        }
    }
}
