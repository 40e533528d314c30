# The list under a query's entry: completions of the word at the cursor, or else the mistake.

oo::class create Suggestions {
    superclass Part
    variable Widget App Entry Changed Choices Start Chosen Mistake

    constructor {app path entry changed} {
        next $app [text $path -state disabled -wrap word -cursor arrow -takefocus 0]
        lassign [list $entry $changed {} 0 "" {}] Entry Changed Choices Start Chosen Mistake
        bindtags $path [lrange [bindtags $path] 0 1]
        bind $path <ButtonPress-1> [my Callback Click %y]
        keyboard::bindKeys $entry [my Callback Move] {Down 1 Up -1}
        bind $entry <Tab> "if {\[[my Callback Complete]\]} break"
        bind $entry <FocusOut> [list [self] dismiss]
        # Only a mistake comes back, so that a Tab that passes through completes nothing.
        bind $entry <FocusIn> [my Callback Draw]
    }

    # `mistake` is empty, or a sentence and the first and last character that it is about.
    method update {mistake} {
        set Mistake $mistake
        my Show
    }

    # Both return whether there was anything to do.
    method dismiss {} {
        set wasShown [winfo ismapped $Widget]
        set Choices {}
        place forget $Widget
        return $wasShown
    }

    method accept {} {
        if {$Chosen eq "" || $Choices eq {}} {
            return 0
        }
        $Entry delete $Start insert
        $Entry insert insert [lindex $Choices $Chosen]
        {*}$Changed
        return 1
    }

    method Complete {} {
        if {$Chosen eq ""} {
            set Chosen 0
        }
        my accept
    }

    method Candidates {word} {
        set run [$App run]
        if {[regexp {^([A-Za-z]+):(.*)$} $word -> field typed]} {
            set typed [string trimleft $typed \"]
            return [list $typed [lmap value [lsort -dictionary [$run values [string tolower $field]]] {
                list $value "$field:[runview::look quote $value] "
            }]]
        }
        set candidates [lmap field [$run values] {
            list $field $field[expr {$field in {queued took time sent started ended line id start end duration slack} ? ">" : ":"}]
        }]
        foreach field {name module timeline value} {
            foreach value [lsort -dictionary [$run values $field]] {
                lappend candidates [list $value "$field:[runview::look quote $value] "]
                foreach name [if {$field eq "name"} {$run fields $value}] {
                    lappend candidates [list data.$name data.$name=]
                }
            }
        }
        list $word $candidates
    }

    # Those that begin with what was typed come before those that only hold it.
    method Completions {} {
        set before [string range [$Entry get] 0 [$Entry index insert]-1]
        regexp {(?:[A-Za-z]+:"[^"]*|[^\s()"]*)$} $before word
        set Start [expr {[string length $before] - [string length $word]}]
        if {$word eq "" || ![$App has run]} {
            return {}
        }
        lassign [my Candidates $word] typed candidates
        set groups {0 {} 1 {}}
        foreach candidate $candidates {
            set at [expr {$typed eq "" ? 0 : [string first [string tolower $typed] [string tolower [lindex $candidate 0]]]}]
            if {$at >= 0 && [string trim [lindex $candidate 1]] ne $word && [lindex $candidate 1] ni [dict get $groups 0]} {
                dict lappend groups [expr {$at > 0}] [lindex $candidate 1]
            }
            if {[llength [dict get $groups 0]] == 10} {
                break
            }
        }
        lrange [concat {*}[dict values $groups]] 0 9
    }

    method Show {} {
        set Chosen ""
        set Choices [expr {[focus] eq $Entry ? [my Completions] : {}}]
        my Draw
    }

    method Draw {} {
        if {$Choices eq {} && ($Mistake eq {} || [focus] ne $Entry)} {
            return [place forget $Widget]
        }
        theme::styleText $Widget
        $Widget configure -font RunviewFixed -padx [theme::px 6] -pady [theme::px 4] -spacing1 [theme::px 2] \
            -spacing3 [theme::px 2] -highlightthickness 1 -highlightbackground [theme::colour activity] -height 1
        $Widget tag configure chosen -background [theme::colour selection]
        $Widget tag configure wrong -background [theme::colour alarmBackground] -foreground [theme::colour alarm] -underline 1
        $Widget tag configure sentence -font RunviewSmall
        widgets::editText $Widget {
            $Widget delete 1.0 end
            if {$Choices eq {}} {
                lassign $Mistake sentence first last
                $Widget insert end "[$Entry get] " {} \n$sentence sentence
                $Widget tag add wrong 1.$first 1.[expr {max($last, $first) + 1}]
            } else {
                $Widget insert end [join $Choices \n]
            }
            if {$Chosen ne ""} {
                $Widget tag add chosen [expr {$Chosen + 1}].0 [expr {$Chosen + 2}].0
            }
        }
        place $Widget -in $Entry -rely 1 -y 2 -relwidth 1 -width [expr {max([theme::px 320] - [winfo width $Entry], 0)}] -height 1 -bordermode outside
        raise $Widget
        update idletasks
        place $Widget -height [expr {[$Widget count -update -ypixels 1.0 end] + 2 * [theme::px 4] + 2}]
    }

    method Move {step} {
        if {$Choices eq {}} {
            return [my Show]
        }
        set Chosen [expr {(($Chosen eq "" ? ($step > 0 ? -1 : 0) : $Chosen) + $step) % [llength $Choices]}]
        my Draw
    }

    method Click {y} {
        set Chosen [expr {int([$Widget index @0,$y]) - 1}]
        my accept
    }
}
