# Findings and the verdicts on rules, in words.

namespace eval problemCaptions {
    namespace path ::runview::window
    # By kind, or by kind and subject.
    variable titles {
        crash          "MODULE crashed"
        deadlock       "Modules wait for each other"
        hang           "MODULE hangs"
        unanswered     "MODULE does not answer"
        dropped        "MODULE drops messages"
        lost           "Messages to MODULE are lost"
        failed         "NAME fails at MODULE"
        backlog        "MODULE falls behind"
        slow           "MODULE is slower than usual"
        pattern/order  "The order breaks at MODULE"
        pattern/shape  "MODULE sends other messages than usual"
        period/skip    "NAME misses beats"
        period/stop    "NAME stops"
        period/rate    "NAME changes its rate"
        period/silence "The system falls silent"
        design         "The contracts do not add up"
    }
}

proc problemCaptions::title {finding} {
    variable titles
    dict with finding {}
    if {$kind eq "rule"} {
        return $subject
    }
    if {$kind eq "contract"} {
        return "The contract of $subject"
    }
    if {$kind eq "system_contract"} {
        return [either {$subject eq "system"} "The system contract" $subject]
    }
    if {$token_number ne ""} {
        return [regsub {\. .*} $text ""]
    }
    foreach entry [list $kind/$subject $kind] {
        if {[dict exists $titles $entry]} {
            return [string map [list MODULE [either {$module eq ""} "a module" $module] \
                NAME [either {$name eq ""} "A message" $name]] [dict get $titles $entry]]
        }
    }
    string trim "[string totitle $kind] $module"
}

# A rule's sentence without its name, for places that show the name anyway.
proc problemCaptions::withoutRule {text name} {
    set opening "The rule \"$name\""
    if {[string first $opening $text] != 0} {
        return $text
    }
    return "The rule[string range $text [string length $opening] end]"
}

# The words that qualify a finding.
proc problemCaptions::caveats {finding} {
    concat [lsearch -all -inline -not -exact [list [dict get $finding verdict]] fault] \
        [expr {[dict get $finding inferred] ? "inferred" : ""}]
}

# How many items two lists share at their start, and how many more at their end.
proc problemCaptions::commonEnds {one other} {
    set most [expr {min([llength $one], [llength $other])}]
    for {set head 0} {$head < $most && [lindex $one $head] eq [lindex $other $head]} {incr head} {}
    for {set tail 0} {$head + $tail < $most && [lindex $one end-$tail] eq [lindex $other end-$tail]} {incr tail} {}
    list $head $tail
}

# Both lists, as pairs of an item and whether it differs. Long ones keep only the start of what differs,
# and an item on either side of it.
proc problemCaptions::contrast {one other} {
    lassign [commonEnds $one $other] head tail
    set isLong [expr {max([llength $one], [llength $other]) > 5}]
    lmap items [list $one $other] {
        set end [expr {[llength $items] - $tail}]
        set index -1
        set pairs [lmap item $items {list [captions::shorten $item 120] [expr {[incr index] >= $head && $index < $end}]}]
        set last [expr {min($end, $head + 2)}]
        if {$isLong && $last + 2 < [llength $pairs]} {
            set pairs [lreplace $pairs $last+1 end [list "… [expr {[llength $pairs] - $last - 1}] more" 0]]
        }
        if {$isLong && $head > 2} {
            set pairs [lreplace $pairs 0 $head-2 [list "… [expr {$head - 1}] alike" 0]]
        }
        set pairs
    }
}

# A short caption for a rule's verdict, and the role of its colour.
proc problemCaptions::verdict {rule} {
    dict with rule {}
    switch -- $verdict {
        passed {list "✓ passed" muted}
        failed {list "✕ failed ([runview::look count $broken])" alarm}
        overdue {list "! overdue" queueText}
        unmatched {list "! unmatched" alarm}
        default {list "? $verdict" queueText}
    }
}

# "1 failed, 2 passed", worst first.
proc problemCaptions::tally {rules} {
    set verdicts [lmap rule $rules {dict get $rule verdict}]
    join [lmap verdict {failed overdue unmatched undecided passed} {
        set count [llength [lsearch -all -exact $verdicts $verdict]]
        expr {$count > 0 ? "[runview::look count $count] $verdict" : [continue]}
    }] ", "
}
