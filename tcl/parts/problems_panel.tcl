# The top of the right-hand pane: the findings, in full while nothing is selected, and else in brief.

oo::class create ProblemsPanel {
    superclass Part
    variable App Checking Problems Text Limit ShowsDismissed

    constructor {app path} {
        next $app [ttk::frame $path]
        set Checking [$app part checking]
        set Problems [$app part problems]
        my onOpened 0
    }

    method onOpened {same} {
        lassign {5 0} Limit ShowsDismissed
    }

    method showDismissed {} {
        set ShowsDismissed 1
        $Problems showAll
    }

    # Whether a finding of one of these kinds is listed, for this module or for any.
    method names {kinds {module ""}} {
        foreach finding [$Checking findings] {
            if {[dict get $finding kind] in $kinds && $module in [list "" [dict get $finding module]]} {
                return 1
            }
        }
        return 0
    }

    method insertInto {text} {
        set Text $text
        set findings [$Checking findings]
        set isBrief [expr {[$App has selection] || [$App has planFocus] || [$App has problem]}]
        if {![$App has messages] && $findings eq {} && [$Checking dismissed] eq {}} {
            return
        }
        $Text put Problems heading "  [my Aside $findings $isBrief]" {heading muted small}
        if {$isBrief && $findings ne {}} {
            $Text put "    " heading "show all" [list heading small {*}[$Text link $Problems showAll]]
        }
        $Text put \n heading
        if {$isBrief} {
            return [my InsertBriefly $findings]
        }
        if {$findings eq {} || [$Checking trouble] ne ""} {
            $Text put \n gap [my State]\n [list plain [expr {[$Checking trouble] eq "" ? "muted" : "alarm"}]]
        }
        foreach finding [lrange $findings 0 $Limit-1] {
            my InsertCard $finding
        }
        if {[llength $findings] > $Limit} {
            $Text action "Show more of the [runview::look count [llength $findings]]" {*}[my Callback ShowMore]
            $Text put \n plain
        }
        my InsertDismissed
    }

    method Aside {findings isBrief} {
        set undecided [llength [lmap finding $findings {expr {[dict get $finding verdict] eq "undecided" ? 1 : [continue]}}]]
        set count [expr {[llength $findings] - $undecided}]
        if {$undecided > 0} {
            return "[expr {$count > 0 ? "[runview::look count $count], and " : ""}][runview::look count $undecided] undecided"
        }
        expr {$count > 0 ? [runview::look count $count] : $isBrief && [$Checking isDone] ? "none" : ""}
    }

    method State {} {
        if {[$Checking trouble] ne ""} {
            return "The check stopped. [$Checking trouble]"
        }
        if {![$Checking isDone]} {
            return "Looking for problems…"
        }
        string cat [expr {[$Checking dismissed] eq {} ? "No problems" : "No other problems"}] " were found" \
            [expr {[$App has plan] ? " in the messages" : ""}] [expr {[$App has live] ? " so far." : "."}]
    }

    method ShowMore {} {
        incr Limit 20
        [$App part side] refresh
    }

    # The chosen one between the titles of its neighbours, or else the title of the worst.
    method InsertBriefly {findings} {
        set place [lsearch -exact $findings [$Problems chosen]]
        foreach finding [lrange $findings $place-1 $place+1] {
            if {[$Problems isChosen $finding]} {
                my InsertCard $finding
            } else {
                set tags [concat brief [$Text clickable $Problems choose $finding]]
                my InsertBullet $finding $tags
                $Text put [$Text fitted [problemCaptions::title $finding] [theme::px 44]]\n $tags
            }
        }
    }

    # The shape tells the verdict too, for those who cannot tell the colours apart.
    method InsertBullet {finding tags} {
        lassign [dict get {fault {● alarm} provisional {○ alarm} undecided {○ muted}} [dict get $finding verdict]] shape colour
        $Text put "$shape " [concat $tags $colour]
    }

    method InsertCard {finding} {
        dict with finding {}
        set isChosen [$Problems isChosen $finding]
        set ground [expr {$isChosen ? "troubled" : ""}]
        set tags [concat $ground [$Text clickable $Problems choose $finding]]
        my InsertBullet $finding [concat card $tags]
        $Text put [captions::shorten [captions::shortenWords [problemCaptions::title $finding]] 160] [concat card strong $tags]
        foreach caveat [concat [expr {$is_new ? "new" : ""}] [problemCaptions::caveats $finding]] {
            $Text put "  $caveat" [concat card small [expr {$caveat eq "new" ? "alarm" : "muted"}] $tags]
        }
        set sentence [captions::withoutFolders [problemCaptions::withoutRule $text $subject] [[$App part session] paths]]
        set sentence [captions::shorten [captions::shortenWords $sentence] 1000]
        $Text put \n [concat card $tags] [captions::unbroken $sentence]\n [concat cardEnd small $tags]
        if {"$usual$actual" ne ""} {
            my InsertComparison $usual $actual $tags
        }
        if {[[$App part blame] applies $finding]} {
            set row [concat controls small $ground]
            $Text put "Who caused this?" [concat $row [$Text link [$App part blame] ask $finding]] \n $row
        }
        if {$isChosen} {
            my InsertControls $count $ground
        }
    }

    # In two columns if they fit, and else one above the other. What differs stands out.
    method InsertComparison {usual actual tags} {
        set sides [lmap side [list $usual $actual] {split [string map {", " \n} $side] \n}]
        lassign [problemCaptions::contrast {*}$sides] left right
        set row [concat halves small $tags]
        if {[$Text fitInHalves [lmap item [concat $left $right] {lindex $item 0}]]} {
            $Text put Usual\tActual\n [concat $row muted]
            foreach one $left other $right {
                $Text put [lindex $one 0]\t [concat $row [expr {[lindex $one 1] eq 1 ? "differing" : ""}]] \
                    [lindex $other 0]\n [concat $row [expr {[lindex $other 1] eq 1 ? "differing alarm" : ""}]]
            }
        } else {
            foreach label {Usual Actual} items [list $left $right] colour {"" alarm} {
                set separator $label\t
                foreach item $items {
                    $Text put $separator [concat fact small muted $tags] \
                        [lindex $item 0] [concat fact small $tags [expr {[lindex $item 1] ? "differing $colour" : ""}]]
                    set separator ", "
                }
                $Text put \n [concat fact small $tags]
            }
        }
        $Text put \n [concat gap $tags]
    }

    method InsertControls {count ground} {
        set row [concat controls small $ground]
        set place [$Problems occurrence]
        if {$count == 1 && $place eq ""} {
            $Text put Show [concat $row [$Text link $Problems stepOccurrence 1]]
        } elseif {$count > 1} {
            $Text put "‹ Previous" [concat $row [$Text link $Problems stepOccurrence -1]] \
                "   [expr {$place eq "" ? "[runview::look count $count] in all"
                    : "[runview::look count [expr {$place + 1}]] of [runview::look count $count]"}]   " $row \
                "Next ›" [concat $row [$Text link $Problems stepOccurrence 1]]
        }
        $Text put \t $row Dismiss [concat $row [$Text link $Problems dismiss]] \n $row
    }

    method InsertDismissed {} {
        set dismissed [$Checking dismissed]
        if {$dismissed eq {}} {
            return
        }
        $Text put "[runview::look count [llength $dismissed]] dismissed    " {plain muted small}
        $Text action [expr {$ShowsDismissed ? "Hide" : "List"}] {*}[my Callback ToggleDismissed]
        $Text put \n plain
        foreach finding [expr {$ShowsDismissed ? $dismissed : {}}] {
            $Text put [$Text fitted [problemCaptions::title $finding] [theme::px 90] RunviewSmall]\t {columns1 small muted} \
                Restore [concat columns1 small [$Text link $Problems restore [dict get $finding key]]] \n columns1
        }
    }

    method ToggleDismissed {} {
        set ShowsDismissed [expr {!$ShowsDismissed}]
        [$App part side] refresh
    }
}
