# The right-hand pane: the likeliest bottleneck, then the selected delivery or the modules.

oo::class create SidePane {
    superclass Part
    variable Widget App Text Run Delivery Links Order

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign {"" "" {} {}} Run Delivery Links Order
        set Text [text $path.text -wrap word -state disabled -width 10 -font RunviewText \
            -cursor arrow -takefocus 1 -yscrollcommand [list $path.bar set]]
        ttk::scrollbar $path.bar -command [list $Text yview] -takefocus 0
        grid $Text $path.bar -sticky nswe
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        $Text tag bind link <Enter> [list $Text configure -cursor hand2]
        $Text tag bind link <Leave> [list $Text configure -cursor arrow]
        $Text tag bind link <ButtonRelease-1> [my Callback Follow %x %y]
        bind $Text <Configure> [my Callback Restyle]
        foreach {key step} {Up {-1 units} Down {1 units} Prior {-1 pages} Next {1 pages}} {
            bind $Text <$key> "$Text yview scroll $step; break"
        }
        my FollowTheme
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -padx 0 -pady 0
        set margin [theme::px 12]
        set right [expr {max([winfo width $Text] - [theme::px 6], [theme::px 200])}]
        set values [expr {$margin + [font measure RunviewText Outcome] + [theme::px 14]}]
        set block [list -lmargin1 $margin -lmargin2 $margin -rmargin [theme::px 6]]
        set rows [list {*}$block -spacing1 [theme::px 3] -spacing3 [theme::px 3]]
        $Text tag configure heading {*}$block -font RunviewBold -spacing1 [theme::px 6] \
            -spacing3 [theme::px 6] {*}[my Ground panel]
        $Text tag configure card {*}$block -spacing1 [theme::px 9] -spacing2 [theme::px 3] \
            -spacing3 [theme::px 4]
        $Text tag configure cardEnd {*}$block -spacing3 [theme::px 9]
        $Text tag configure pressed {*}[my Ground notice]
        $Text tag configure fact {*}$rows -lmargin2 $values -tabs $values
        $Text tag configure plain {*}$rows
        $Text tag configure wrapped {*}$rows -spacing3 0 -lmargin2 [expr {2 * $margin}]
        foreach count {1 2 3} {
            $Text tag configure columns$count {*}$rows -wrap none -tabs [concat {*}[lmap place [lrange {2 1 0} end-[expr {$count - 1}] end] {
                list [expr {$right - $place * [theme::px 58]}] right
            }]]
        }
        $Text tag configure current {*}[my Ground selection]
        $Text tag configure payload {*}$rows -font RunviewFixed
        $Text tag configure gap -font [list [theme::family] -[theme::px 4]]
        $Text tag configure small -font RunviewSmall
        foreach {tag role} {muted muted link accent alarm alarm} {
            $Text tag configure $tag -foreground [theme::colour $role]
        }
        $Text tag raise sel
        my Later idle Draw
    }

    method Ground {role} {
        concat {*}[lmap option {-background -lmargincolor -rmargincolor} {
            list $option [theme::colour $role]
        }]
    }

    method onOpened {same} {
        set Order {}
        my onSelected
    }

    method onSelected {} {
        if {$Run ne [$App run] || $Delivery eq "" || [dict get $Delivery id] ne [$App selected]} {
            $Text yview moveto 0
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
        if {[$Text tag ranges sel] ne ""} {
            $Text get sel.first sel.last
        }
    }

    method Draw {} {
        set Links {}
        set top [lindex [$Text yview] 0]
        widgets::editText $Text {
            $Text delete 1.0 end
            if {$Run ne ""} {
                if {[$App selected] eq ""} {
                    set digest [$Run digest 60]
                    my InsertHeadline $digest
                    my InsertModules [dict get $digest modules]
                } else {
                    my InsertDelivery
                }
            }
        }
        $Text yview moveto $top
    }

    method Link {args} {
        set tag link[dict size $Links]
        dict set Links $tag $args
        list link $tag
    }

    method Follow {x y} {
        foreach tag [$Text tag names @$x,$y] {
            if {[dict exists $Links $tag] && [my selectedText] eq ""} {
                [$App part chart] takeFocus
                return [{*}[dict get $Links $tag]]
            }
        }
    }

    method InsertHeading {title {aside ""}} {
        if {[$Text index end-1c] ne "1.0"} {
            $Text insert end \n gap
        }
        $Text insert end $title heading "  $aside\n" {heading muted small} \n gap
    }

    method InsertCard {text linkLabel command {ground ""}} {
        $Text insert end "[captions::unbroken $text]\n" [list card {*}$ground]
        if {$linkLabel ne ""} {
            $Text insert end $linkLabel [list cardEnd {*}$ground {*}[my Link {*}$command]] \n [list cardEnd {*}$ground]
        }
    }

    method InsertHeadline {digest} {
        dict with digest {}
        if {"$headline$troubles" ne ""} {
            $Text insert end "At a glance\n" heading
        }
        if {$headline ne ""} {
            my InsertCard $headline [expr {[dict get [lindex $modules 0] longest_waiter] ne "" ? "Show the longest wait" : ""}] \
                [list [self] goToLongestWait] [expr {$saturated ? "pressed" : ""}]
        }
        if {$troubles ne ""} {
            my InsertCard $troubles [expr {[string match Deliveries* $troubles] ? "List them" : ""}] [list [self] listFaults] pressed
        }
    }

    # Shortens text to what fits in the pane beside `reserved` pixels.
    method Fitted {text reserved {font RunviewText}} {
        widgets::fit $text $font [expr {max([winfo width $Text] - $reserved, [theme::px 50])}]
    }

    method InsertColumnTitles {args} {
        $Text insert end \t[join $args \t]\n [list columns[llength $args] muted small]
    }

    # A link and its figures. If they do not fit side by side, the figures go below.
    method InsertRow {caption command cells {tags {}}} {
        set caption [string map {\t " " \n ⏎} [captions::shorten $caption 200]]
        set row [list columns[llength $cells] small {*}$tags]
        set room [expr {[winfo width $Text] - [theme::px 26] - ([llength $cells] - 1) * [theme::px 58]
            - [font measure RunviewSmall [lindex $cells 0]]}]
        if {[font measure RunviewSmall $caption] <= $room} {
            $Text insert end $caption [concat $row [my Link {*}$command]]
        } else {
            $Text insert end $caption [concat wrapped small $tags [my Link {*}$command]] \n [concat wrapped small $tags]
        }
        $Text insert end \t[join $cells \t]\n $row
    }

    method InsertModules {modules} {
        if {[llength $modules] == 0} {
            return
        }
        my InsertHeading Modules [expr {[llength $modules] < 60 ? "most waited for first" : "the 60 most waited for"}]
        set lastColumn [expr {[tcl::mathfunc::max {*}[lmap module $modules {dict get $module max_depth}]] > 0 ? 2 : 0}]
        my InsertColumnTitles {*}[lrange {load queued depth} 0 $lastColumn]
        foreach module $modules {
            dict with module {}
            my InsertRow [captions::orUnknown $name] [my Callback ShowModule $name] [lrange [list \
                [expr {$busy eq "" ? "–" : [runview::look load $busy]}] \
                [expr {$max_queued in {"" 0} ? "–" : [runview::look duration $max_queued]}] \
                [expr {$max_depth == 0 ? "–" : [runview::look count $max_depth]}]] 0 $lastColumn]
            set troubles [concat \
                [expr {$crashes > 0 ? [list [captions::counted $crashes crash crashes]] : {}}] \
                [expr {$faults > 0 ? [list [captions::counted $faults "delivery went wrong" "deliveries went wrong"]] : {}}]]
            if {[llength $troubles] > 0} {
                $Text insert end "    [join $troubles {, }]\n" {plain alarm small}
            }
        }
        if {$lastColumn > 0} {
            $Text insert end "Queued and depth are the highest values.\n" {plain muted small}
        }
        $Text insert end \n gap "Click a rectangle, a queue bar or a log line to see a message’s\
            details. Press ? for the keys.\n" {plain muted small}
    }

    method ShowModule {name} {
        $App chart seemodule $name
        [$App part search] search module:[runview::look quote $name]
    }

    method InsertFact {label value tags inferred} {
        $Text insert end $label\t {fact muted} [expr {$label in {From To} ? [captions::shorten $value 200] : $value}] [list fact {*}$tags] \
            [expr {$inferred ? "  inferred\n" : "\n"}] {fact muted small}
    }

    method InsertDelivery {} {
        dict with Delivery {}
        my InsertHeading $name $kind
        foreach {label value isInferred} [captions::facts $Run $Delivery] {
            set isFault [expr {$label eq "Outcome" && [captions::isFault $Delivery]}]
            my InsertFact $label $value [expr {$isFault ? "alarm" : ""}] $isInferred
        }
        if {$text_error ne ""} {
            $Text insert end $text_error\n {plain alarm}
        }
        set lineage [[$App part flow] lineage]
        if {$lineage ne {}} {
            my InsertLineage $lineage
        }
        my InsertPayload Data $data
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

    # Tk wraps a very long line slowly, so only the start of a large payload is shown.
    method InsertPayload {title payload} {
        set limit 20000
        if {$payload eq ""} {
            return
        }
        my InsertHeading $title
        $Text insert end [captions::shorten $payload $limit]\n payload
        if {[string length $payload] > $limit} {
            $Text insert end "[runview::look count [string length $payload]] characters in all;\
                “Copy the payload” takes every one.\n" {plain muted small}
        }
    }

    method InsertLink {label args} {
        $Text insert end $label [list plain small {*}[my Link {*}$args]] "    " {plain small}
    }

    # Each field is only listed once the message's fields have names; until then a menu offers them.
    method InsertFields {id} {
        set fields [$Run payload $id 40]
        foreach field $fields {
            if {[regexp {^data\.(\w+)$} [dict get $field field] -> name]} {
                my InsertFact $name [my Fitted [dict get $field value] [theme::px 110]] small 0
            }
        }
        set flow [$App part flow]
        my InsertLink "How old is it?" $flow followField
        my InsertLink "Fields ▾" {*}[my Callback ShowFieldMenu $fields]
        $Text insert end \n plain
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
        widgets::popUp $entries {*}[winfo pointerxy $Text]
    }

    method InsertHop {caption id cells} {
        my InsertRow $caption [list $App select $id] $cells [expr {$id == [$App selected] ? "current" : ""}]
    }

    method InsertLineage {lineage} {
        my InsertHeading "Age of [dict get $lineage field]" inferred
        $Text insert end [captions::unbroken [dict get $lineage text]]\n plain
        if {[llength [dict get $lineage carriers]] < 2} {
            return
        }
        my InsertColumnTitles age held
        foreach carrier [dict get $lineage carriers] {
            dict with carrier {}
            my InsertHop "$name → [captions::orUnknown $to]" $id [list [captions::cell $age 0] [captions::cell $held 0]]
        }
    }

    method InsertModeHeading {title other label} {
        $Text insert end \n gap "$title  " heading $label \
            [list heading small {*}[my Link [$App part flow] setMode $other]] \n heading \n gap
    }

    method InsertFlow {id} {
        set flow [$Run flow $id 12]
        dict with flow {}
        my InsertModeHeading "Caused by" order "show “happened before”"
        set hops [concat $causes [list $id $cause_count] [concat {*}[lmap {effect depth} $effects {list $effect [expr {$cause_count + $depth}]}]]]
        set skipped [expr {$cause_count - [llength $causes] / 2}]
        set blockedTimes [lmap {hop depth} $hops {dict get [$Run delivery $hop] blocked}]
        set lastColumn [expr {[lsearch -regexp $blockedTimes {[1-9]}] < 0 ? 1 : 2}]
        my InsertColumnTitles {*}[lrange {queued took blocked} 0 $lastColumn]
        set start [$Text index end-1c]
        foreach {hop depth} $hops {
            set delivery [$Run delivery $hop]
            dict with delivery {}
            set indent [string repeat "  " [expr {min($depth > 0 ? $depth - $skipped : 0, 6)}]]
            my InsertHop "$indent[expr {{parent} in $inferred && $parent ne {} ? {~} : {}}]$name → [captions::orUnknown $to]" $hop \
                [lrange [list [captions::cell $queued [expr {"started" in $inferred}]] [captions::cell $took [expr {"ended" in $inferred}]] \
                    [captions::cell [expr {$blocked eq "0" ? "" : $blocked}] 0]] 0 $lastColumn]
            if {$depth == 0 && $skipped > 0} {
                $Text insert end "  … [captions::counted $skipped {more cause} {more causes}]\n" {plain muted small}
            }
        }
        if {$effect_count > [llength $effects] / 2} {
            my InsertLink "… [captions::counted [expr {$effect_count - [llength $effects] / 2}] {more effect} {more effects}], in the tree" \
                [$App part layout] showPage tree
            $Text insert end \n plain
        }
        if {[string match *~* [$Text get $start end]]} {
            $Text insert end "~ is inferred, since the log has no ids.\n" {plain muted small}
        }
    }

    method InsertOrder {id} {
        set flow [$App part flow]
        my InsertModeHeading "Happened before" causes "show “caused by”"
        my InsertFact "Clock" "[$Run clock $id], by Lamport’s count" "" 0
        $Text insert end "Its past is shaded blue and its future yellow. What is in neither is concurrent with it.\n" {plain muted small}
        set reference [$flow reference]
        if {$reference ni [list "" $id]} {
            # The test takes a pass over the run, so its answer is kept.
            if {[lrange $Order 0 1] ne [list $id $reference]} {
                set Order [list $id $reference [$Run order $id $reference]]
            }
            set other [$Run delivery $reference]
            $Text insert end "[dict get {before {It happened before} after {It happened after} concurrent {It is concurrent with}} [lindex $Order 2]] " plain \
                "[dict get $other name] on line [dict get $other line]" [list plain {*}[my Link $App select $reference]] .\n plain
        }
        if {$reference eq $id} {
            $Text insert end "Now select another delivery to compare with this one.\n" plain
        } else {
            my InsertLink "Test others for concurrency with this one" $flow compareWithSelection
            $Text insert end \n plain
        }
    }
}
