# The right-hand pane: the problems and the likeliest bottleneck, then the selected delivery or the modules.

oo::class create SidePane {
    superclass Part
    variable Widget App Text Run Delivery Sought SeeksAnswer

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign {"" "" {} 0} Run Delivery Sought SeeksAnswer
        set Text [SideText new $path [list [self] refresh] [list [$app part chart] takeFocus]]
    }

    method onOpened {same} {
        my onSelected
    }

    method onSelected {} {
        if {$Run ne [$App run] || ($Delivery eq "" ? "" : [dict get $Delivery id]) ne [$App selected]} {
            $Text toTop
            set SeeksAnswer 1
        }
        set Run [$App run]
        set Delivery [$App delivery]
        my refresh
    }

    # Drawing again would take away text that the user is selecting.
    method onGrew {} {
        if {[my selectedText] eq ""} {
            my Throttled Draw
        }
        if {![$App has live] && ![[$App part session] isLoading]} {
            my refresh
        }
    }

    method onSearched {} {
        if {[[$App part log] sought] ne $Sought} {
            set Sought [[$App part log] sought]
            my showAnswer
        }
    }

    # Draws, and scrolls to what was asked for: the age of the data, or the match in a long payload.
    method showAnswer {} {
        set SeeksAnswer 1
        my refresh
    }

    method onChecked {} {
        my onGrew
    }

    method onArranged {} {
        my refresh
    }

    method copyPayload {} {
        widgets::copy [dict get $Delivery data]
    }

    method goToCause {} {
        $App select [dict get $Delivery parent]
    }

    method goToEffect {} {
        $App select [$Run children [$App selected] 1]
    }

    method goToLongestWait {} {
        foreach module [dict get [$Run digest 1] modules] {
            if {[dict get $module longest_waiter] ne ""} {
                $App zoomTo [dict get $module longest_waiter]
            }
        }
    }

    method listFaults {{terms ""}} {
        [$App part search] search [string trim "$terms outcome:/unanswered|failed|dropped|lost/"]
    }

    method refresh {} {
        my Later idle Draw
    }

    method selectedText {} {
        $Text selectedText
    }

    method toTop {} {
        $Text toTop
    }

    method onPlanned {} {
        my Throttled Draw
    }

    method Draw {} {
        $Text rewrite {
            if {$Run ne "" && [$App selected] eq ""} {
                [$App part planDetails] insertInto $Text
            }
            if {$Run ne ""} {
                [$App part problemsPanel] insertInto $Text
            }
            if {$Run ne "" && [$App selected] ne ""} {
                my InsertDelivery
            } elseif {$Run ne "" && ![$App has planFocus]} {
                set digest [$Run digest 60]
                my InsertHeadline $digest
                my InsertModules [dict get $digest modules]
            }
        }
        if {$SeeksAnswer} {
            $Text reveal farMatch
            $Text scrollTo age
        }
        set SeeksAnswer 0
    }

    # What a problem says already is not said again.
    method InsertHeadline {digest} {
        dict with digest {}
        set panel [$App part problemsPanel]
        if {[$panel names {crash unanswered failed dropped lost}]} {
            set troubles ""
        }
        if {$headline ne "" && [$panel names backlog [dict get [lindex $modules 0] name]]} {
            set headline ""
        }
        if {"$headline$troubles" ne ""} {
            $Text heading "At a glance"
        }
        foreach {text isPressing} [list $headline $saturated $troubles 1] {
            if {$text ne ""} {
                $Text card $text [expr {$isPressing ? "pressed" : ""}]
            }
        }
    }

    method InsertShortcuts {modules} {
        set hasWait [expr {[dict get [lindex $modules 0] longest_waiter] ne ""}]
        set hasFaults [expr {[tcl::mathfunc::max {*}[lmap module $modules {dict get $module faults}]] > 0}]
        if {$hasWait} {
            $Text action "Show the longest wait" [self] goToLongestWait
        }
        if {$hasFaults} {
            $Text action "List failed deliveries" [self] listFaults
        }
        if {$hasWait || $hasFaults} {
            $Text put \n plain
        }
    }

    method InsertModules {modules} {
        if {[llength $modules] == 0} {
            return
        }
        $Text heading Modules [expr {[llength $modules] < 60 ? "most waited for first" : "the 60 most waited for"}]
        my InsertShortcuts $modules
        set lastColumn [expr {[tcl::mathfunc::max {*}[lmap module $modules {dict get $module max_depth}]] > 0 ? 2 : 0}]
        $Text columnTitles {*}[lrange {load queued depth} 0 $lastColumn]
        foreach module $modules {
            dict with module {}
            $Text row [captions::orUnknown $name] [my Callback ShowModule $name] [lrange [list \
                [expr {$busy eq "" ? "–" : [runview::look load $busy]}] \
                [expr {$max_queued in {"" 0} ? "–" : [runview::look duration $max_queued]}] \
                [expr {$max_depth == 0 ? "–" : [runview::look count $max_depth]}]] 0 $lastColumn]
            set troubles [concat \
                [expr {$crashes > 0 ? [list [captions::counted $crashes crash crashes]] : {}}] \
                [expr {$faults > 0 ? [list [captions::counted $faults "delivery went wrong" "deliveries went wrong"]] : {}}]]
            if {[llength $troubles] > 0} {
                $Text put "    [join $troubles {, }]\n" {plain alarm small}
            }
        }
        if {$lastColumn > 0} {
            $Text put "Queued and depth are the highest values.\n" {plain muted small}
        }
        $Text put \n gap "Click a rectangle, a queue bar or a log line to see a message’s\
            details. Press ? for the keys.\n" {plain muted small}
    }

    method ShowModule {name} {
        $App chart seemodule $name
        [$App part search] search module:[runview::look quote $name]
    }

    method InsertDelivery {} {
        dict with Delivery {}
        $Text heading $name $kind
        foreach {label value isInferred} [captions::facts $Run $Delivery] {
            set isFault [expr {$label eq "Outcome" && [captions::isFault $Delivery]}]
            $Text fact $label $value [expr {$isFault ? "alarm" : ""}] $isInferred
        }
        if {$text_error ne ""} {
            $Text put $text_error\n {plain alarm}
        }
        set lineage [[$App part flow] lineage]
        if {$lineage ne {}} {
            my InsertLineage $lineage
        }
        my InsertPayload Data $readable
        if {$data ne "" && $text_error eq ""} {
            my InsertFields $id
        }
        my InsertPayload Reply $reply
        if {[[$App part flow] mode] eq "order"} {
            my InsertOrder $id
        } else {
            my InsertFlow $id
        }
    }

    # Tk wraps a very long line slowly, so only the start of a large payload is shown, or its match.
    method InsertPayload {title payload} {
        set limit 20000
        if {$payload eq ""} {
            return
        }
        $Text heading $title
        set place [sought::locate $Sought $payload]
        set reach 1000
        set start [lindex [concat $place 0] 0]
        lassign [sought::excerpt $payload $place $reach $limit] before match after
        $Text put $before payload $match [concat payload found [expr {$start > 200 ? "farMatch" : ""}]] $after\n payload
        if {$start > $reach || [string length $payload] > $limit} {
            $Text put "[runview::look count [string length $payload]] characters in all;\
                “Copy the payload” takes every one.\n" {plain muted small}
        }
    }

    # Each field is only listed once the message's fields have names; until then a menu offers them.
    method InsertFields {id} {
        set fields [$Run payload $id 40]
        foreach field $fields {
            if {[regexp {^data\.(\w+)$} [dict get $field field] -> name]} {
                $Text fact $name [$Text fitted [dict get $field value] [theme::px 110]] small 0
            }
        }
        set flow [$App part flow]
        $Text action "How old is it?" $flow followField
        $Text action "Fields ▾" {*}[my Callback ShowFieldMenu $fields]
        $Text put \n plain
    }

    method ShowFieldMenu {fields} {
        set entries [list "Name the fields…" [list [$App part arrangement] askForFields]]
        foreach verb {Follow Plot} {
            lappend entries "" ""
            foreach field [lrange [lsearch -all -inline -index 5 $fields [expr {$verb eq "Follow" ? 1 : "*"}]] 0 9] {
                set name [dict get $field field]
                if {$verb eq "Follow"} {
                    lappend entries "Follow $name back" [list [$App part flow] followField $name]
                } elseif {[dict get $field number]} {
                    lappend entries "Plot $name" [list [$App part statistics] plotField $Delivery $name]
                }
            }
        }
        widgets::popUp $entries
    }

    method InsertHop {caption id cells} {
        $Text row $caption [list $App select $id] $cells [expr {$id == [$App selected] ? "current" : ""}]
    }

    method InsertLineage {lineage} {
        $Text put \n {gap age}
        $Text heading "Age of [dict get $lineage field]" inferred
        $Text put [captions::unbroken [dict get $lineage text]]\n plain
        if {[llength [dict get $lineage carriers]] < 2} {
            return
        }
        $Text columnTitles age held
        foreach carrier [dict get $lineage carriers] {
            dict with carrier {}
            my InsertHop "$name → [captions::orUnknown $to]" $id [list [captions::cell $age 0] [captions::cell $held 0]]
        }
    }

    method InsertModeHeading {title other label} {
        $Text put \n gap "$title  " heading $label \
            [list heading small {*}[$Text link [$App part flow] setMode $other]] \n heading \n gap
    }

    method InsertFlow {id} {
        set flow [$Run flow $id 12]
        dict with flow {}
        my InsertModeHeading [expr {$cause_count > 0 ? "Caused by" : $effect_count > 0 ? "Leads to" : "No known cause"}] \
            order "show “happened before”"
        set hops [concat $causes [list $id $cause_count] [concat {*}[lmap {effect depth} $effects {list $effect [expr {$cause_count + $depth}]}]]]
        set skipped [expr {$cause_count - [llength $causes] / 2}]
        set blockedTimes [lmap {hop depth} $hops {dict get [$Run delivery $hop] blocked}]
        set lastColumn [expr {[lsearch -regexp $blockedTimes {[1-9]}] < 0 ? 1 : 2}]
        $Text columnTitles {*}[lrange {queued took blocked} 0 $lastColumn]
        set hasInferred 0
        foreach {hop depth} $hops {
            set delivery [$Run delivery $hop]
            dict with delivery {}
            set indent [string repeat "  " [expr {min($depth > 0 ? $depth - $skipped : 0, 6)}]]
            set hasInferred [expr {$hasInferred || [lsearch -regexp $inferred {^(parent|sent|started|ended)$}] >= 0}]
            my InsertHop "$indent[expr {{parent} in $inferred && $parent ne {} ? {~} : {}}]$name → [captions::orUnknown $to]" $hop \
                [lrange [list {*}[captions::durationCells $delivery] \
                    [captions::cell [expr {$blocked eq "0" ? "" : $blocked}] 0]] 0 $lastColumn]
            if {$depth == 0 && $skipped > 0} {
                $Text put "  … [captions::counted $skipped {more cause} {more causes}]\n" {plain muted small}
            }
        }
        if {$effect_count > [llength $effects] / 2} {
            $Text action "… [captions::counted [expr {$effect_count - [llength $effects] / 2}] {more effect} {more effects}], in the tree" \
                [$App part layout] showPage tree
            $Text put \n plain
        }
        if {$hasInferred} {
            $Text put "~ is inferred, since the log has no ids.\n" {plain muted small}
        }
    }

    method InsertOrder {id} {
        set flow [$App part flow]
        my InsertModeHeading "Happened before" causes "show “caused by”"
        set known [$flow order]
        $Text fact "Clock" [expr {[dict exists $known clock] ? "[dict get $known clock], by Lamport’s count" : "…"}] "" 0
        $Text put "Its past is shaded blue and its future yellow. What is in neither is concurrent with it.\n" {plain muted small}
        set reference [$flow reference]
        if {[dict exists $known order] && $reference ne ""} {
            set other [$Run delivery $reference]
            $Text put "[dict get {before {It happened before} after {It happened after} concurrent {It is concurrent with}} [dict get $known order]] " plain \
                "[dict get $other name] on line [dict get $other line]" [list plain {*}[$Text link $App select $reference]] .\n plain
        }
        if {$reference eq $id} {
            $Text put "Now select another delivery to compare with this one.\n" plain
        } else {
            $Text action "Test others for concurrency with this one" $flow compareWithSelection
            $Text put \n plain
        }
    }
}
