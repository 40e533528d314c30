# The Rules tab: an editor whose mistakes are found as the user types, and whose rules run on request.

oo::class create RulesPane {
    superclass Part
    variable Widget App Checking File Editor Tools Mistakes Running

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        set Checking [$app part checking]
        set File [$app part rulesFile]
        lassign {{} ""} Mistakes Running
        set Editor [RuleEditor new $path.editor [my Callback Later 250 Proofread] [my Callback Later idle Explain]]
        ttk::label $path.message -style Muted.TLabel -width 1
        grid $path.editor -sticky nswe
        grid $path.message -sticky we
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        bind $path <Configure> [my Callback Restyle]
        my BuildTools
        # These come before the text widget's own uses of the keys.
        foreach {key command} [list Control-Return [list [self] run] Control-s [list $File save] \
                Control-o [list $File chooseFile] Escape [list $app escapeFromField [list [$app part chart] takeFocus]]] {
            bind [$Editor textWidget] <$key> "$command; break"
        }
        my FollowTheme
    }

    method BuildTools {} {
        set Tools [ttk::frame [winfo parent $Widget].head.ruleTools]
        pack [ttk::label $Tools.state -style Muted.TLabel -width 1 -anchor e] -side left -fill both -expand 1
        foreach {name label command tip} [list \
                run Run [list [self] run] "Check this run against the rules  (F5)" \
                learn "Learn from this run" [list [self] learn] "Add the regularities of this run as rules" \
                open Open… [list $File chooseFile] "Open a rules file  (Ctrl+O in the editor)" \
                save Save [list $File save] "Save the rules  (Ctrl+S in the editor)"] {
            ttk::button $Tools.$name -style Link.TButton -takefocus 0 -text $label -command $command
            [$App part tooltip] attach $Tools.$name $tip
            pack $Tools.$name -side left -fill y
        }
        bind $Tools.state <Configure> [my Callback Later idle ShowState]
        bind $Widget <Map> [list pack $Tools -fill both -expand 1]
        bind $Widget <Unmap> [my Callback Hidden]
    }

    # Keys must not go on editing what cannot be seen.
    method Hidden {} {
        pack forget $Tools
        if {[focus -lastfor .] eq [$Editor textWidget]} {
            [$App part chart] takeFocus
        }
    }

    method Restyle {} {
        $Tools configure -padding [theme::px 0 0 6 0]
        $Tools.state configure -padding [theme::px 0 0 10 0]
        $Widget.message configure -padding [theme::px 12 3] -wraplength [expr {max([winfo width $Widget] - [theme::px 24], 100)}]
        my Later idle refresh
    }

    method text {} {
        $Editor get
    }

    method load {text} {
        $Editor set $text
        my run
    }

    method run {} {
        set Running [$Editor get]
        $Checking setRules $Running
        [$App part layout] showTab rules
        my Proofread 1
    }

    method learn {} {
        my edit
        $App work start learning Learning [list [$App run] learn] [my Callback AddLearned]
    }

    method AddLearned {rules} {
        # The opening comments alone would fill the pane.
        $Editor append $rules [expr {[string first "\n## " $rules] + 1}]
        my run
    }

    method showRule {name} {
        [$App part layout] showTab rules
        foreach rule [my Verdicts] {
            if {[dict get $rule name] eq $name} {
                return [$Editor goToLine [dict get $rule line]]
            }
        }
    }

    # Puts the cursor in the editor.
    method edit {} {
        [$App part layout] showTab rules
        # Tk holds the focus back until the tab is on screen, and keys meanwhile would reach the chart.
        update idletasks
        focus [$Editor textWidget]
    }

    method onOpened {same} {
        my Later idle Proofread
    }

    method onArranged {} {
        my Later idle Proofread
    }

    method onPlanned {} {
        $Tools.learn state [expr {[$App has messages] ? "!disabled" : "disabled"}]
    }

    method onChecked {} {
        my refresh
    }

    method Proofread {{goesToFirst 0}} {
        if {![$App has run]} {
            return [my ShowMistakes 0 {}]
        }
        $App work start proofreading "Reading the rules" [list [$App run] mistakes [$Editor get]] \
            [my Callback ShowMistakes $goesToFirst] -incidental 1
    }

    method ShowMistakes {goesToFirst mistakes} {
        set Mistakes $mistakes
        $Editor underline $Mistakes
        if {$goesToFirst && $Mistakes ne {}} {
            $Editor goToLine [dict get [lindex $Mistakes 0] line] [dict get [lindex $Mistakes 0] start]
        }
        my refresh
    }

    # The verdicts of the last run, on the rules that have not been edited since, with their lines now.
    method Verdicts {} {
        set text [$Editor get]
        if {$text eq $Running} {
            return [$Checking rules]
        }
        set old [split $Running \n]
        set new [split $text \n]
        set rules [$Checking rules]
        set starts [lmap rule $rules {expr {[dict get $rule line] - 1}}]
        set from 0
        lmap rule $rules start $starts {
            set place [lsearch -exact -start $from $new [lindex $old $start]]
            if {$place < 0 || [my RuleAt $new $place] ne [my RuleAt $old $start]} {
                continue
            }
            set from [expr {$place + 1}]
            dict replace $rule line $from
        }
    }

    # A line and those after it that are indented further.
    method RuleAt {lines index} {
        set indent [string length [lindex [regexp -inline {^\s*} [lindex $lines $index]] 0]]
        for {set last $index} {[regexp "^\\s{[expr {min($indent + 1, 255)}]}" [lindex $lines $last+1]]} {incr last} {}
        lrange $lines $index $last
    }

    method refresh {} {
        $Editor annotate [concat [lmap rule [my Verdicts] {
            list [dict get $rule line] {*}[problemCaptions::verdict $rule] [my Callback ShowVerdict $rule]
        }] [lmap mistake $Mistakes {
            list [dict get $mistake line] "! mistake" alarm [list $Editor goToLine [dict get $mistake line] [dict get $mistake start]]
        }]]
        my ShowState
        my Explain
    }

    method ShowState {} {
        set state [expr {[$Editor get] ne $Running ? "changed; F5 runs them" : [problemCaptions::tally [$Checking rules]]}]
        set name [either {![$File isModified]} [$File name] [either {[$File name] eq ""} "not saved" "[$File name] (not saved)"]]
        set mistakes [expr {$Mistakes eq {} ? "" : [captions::counted [llength $Mistakes] mistake mistakes]}]
        set parts [lsearch -all -inline [list $name $mistakes $state] ?*]
        $Tools.state configure -text [widgets::fit [join $parts "  ·  "] RunviewSmall [expr {max([winfo width $Tools.state] - [theme::px 14], 0)}]]
    }

    method ShowVerdict {rule} {
        $Editor goToLine [dict get $rule line]
        foreach finding [$Checking findings] {
            if {[dict get $finding kind] eq "rule" && [dict get $finding text] eq [dict get $rule text]} {
                return [[$App part problems] choose $finding rules]
            }
        }
    }

    # The line under the editor: a mistake, the one at the cursor first, or the verdict at the cursor.
    method Explain {} {
        set cursor [$Editor cursorLine]
        set text "Write a rule on each line, such as:  each request is followed by reply within 200 ms"
        set lines [split [$Editor get] \n]
        foreach rule [lrange [lmap rule [my Verdicts] {expr {[dict get $rule line] <= $cursor ? $rule : [break]}}] end end] {
            set first [dict get $rule line]
            if {$cursor < $first + [llength [my RuleAt $lines [expr {$first - 1}]]]} {
                set text [problemCaptions::withoutRule [dict get $rule text] [dict get $rule name]]
            }
        }
        foreach mistake [concat [lrange $Mistakes 0 0] [lrange [lsearch -all -inline -index 1 -exact $Mistakes $cursor] 0 0]] {
            set text "Line [dict get $mistake line]: [dict get $mistake message]"
        }
        $Widget.message configure -text [captions::shorten $text 300] -foreground [theme::colour [expr {$Mistakes eq {} ? "muted" : "alarm"}]]
    }
}
