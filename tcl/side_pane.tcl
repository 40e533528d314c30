# The right-hand pane: the likeliest bottleneck, then the selected delivery or the modules.

oo::class create SidePane {
    superclass Component
    variable Widget Text Listener Run Delivery Links

    # The listener is called with `delivery ID`, `frame ID` or `module NAME` when a link is followed.
    constructor {path listener} {
        next [ttk::frame $path -style Page.TFrame]
        set Listener $listener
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
        my show "" ""
        my FollowTheme
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -padx 0 -pady 0
        set margin [theme::px 12]
        set right [expr {max([winfo width $Text] - [theme::px 6], [theme::px 200])}]
        set values [expr {$margin + [font measure RunviewText "Handled in"] + [theme::px 14]}]
        set block [list -lmargin1 $margin -lmargin2 $margin -rmargin [theme::px 6]]
        set rows [list {*}$block -spacing1 [theme::px 3] -spacing3 [theme::px 3]]
        set columns [list -tabs [list [expr {$right - [theme::px 140]}] right \
            [expr {$right - [theme::px 60]}] right $right right] -wrap none]
        $Text tag configure heading {*}$block -font RunviewBold -spacing1 [theme::px 6] \
            -spacing3 [theme::px 6] {*}[my Ground panel]
        $Text tag configure card {*}$block -spacing1 [theme::px 9] -spacing2 [theme::px 3] \
            -spacing3 [theme::px 4]
        $Text tag configure cardEnd {*}$block -spacing3 [theme::px 9]
        $Text tag configure pressed {*}[my Ground notice]
        $Text tag configure fact {*}$rows -lmargin2 $values -tabs $values
        $Text tag configure plain {*}$rows
        $Text tag configure table {*}$rows {*}$columns
        $Text tag configure child {*}$rows -tabs [list $right right] -wrap none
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

    method show {run delivery} {
        set Run $run
        set Delivery $delivery
        $Text yview moveto 0
        my refresh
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
                set digest [$Run digest 200]
                my InsertHeadline $digest
                if {$Delivery eq ""} {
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
                return [{*}$Listener {*}[dict get $Links $tag]]
            }
        }
    }

    method InsertHeading {title {aside ""}} {
        if {[$Text index end-1c] ne "1.0"} {
            $Text insert end \n gap
        }
        $Text insert end $title heading "  $aside\n" {heading muted small} \n gap
    }

    method InsertHeadline {digest} {
        if {[dict get $digest headline] eq ""} {
            return
        }
        set ground [expr {[dict get $digest saturated] ? "pressed" : ""}]
        set waiter [dict get [lindex [dict get $digest modules] 0] longest_waiter]
        $Text insert end "At a glance\n" heading "[dict get $digest headline]\n" [list card {*}$ground]
        if {$waiter ne ""} {
            $Text insert end "Show the longest wait" [list cardEnd {*}$ground {*}[my Link frame $waiter]] \
                \n [list cardEnd {*}$ground]
        }
    }

    # Shortens a name to what fits in the pane beside `reserved` pixels.
    method Fitted {name reserved} {
        set room [expr {[winfo width $Text] - $reserved}]
        set limit [expr {min([string length $name], 120)}]
        while {$limit > 4 && [font measure RunviewText [captions::shorten $name $limit]] > $room} {
            incr limit -1
        }
        captions::shorten $name $limit
    }

    method InsertModules {modules} {
        if {[llength $modules] == 0} {
            return
        }
        my InsertHeading Modules "most waited for first"
        $Text insert end "\tload\tmax wait\tqueue\n" {table muted small}
        foreach module $modules {
            dict with module {}
            $Text insert end [my Fitted $name [theme::px 200]] [list table {*}[my Link module $name]] \
                "\t[expr {$busy eq {} ? {–} : [runview::look load $busy]}]" table \
                "\t[expr {$max_queued in {{} 0} ? {–} : [runview::look duration $max_queued]}]" table \
                "\t[expr {$max_depth == 0 ? {–} : [runview::look count $max_depth]}]\n" table
            set troubles [concat \
                [expr {$crashes > 0 ? [list [captions::counted $crashes crash crashes]] : {}}] \
                [expr {$faults > 0 ? [list [captions::counted $faults "delivery went wrong" "deliveries went wrong"]] : {}}]]
            if {[llength $troubles] > 0} {
                $Text insert end "    [join $troubles {, }]\n" {plain alarm small}
            }
        }
        $Text insert end \n gap "Click a rectangle, a queue bar or a log line to see a message’s\
            details. Press ? for the keys.\n" {plain muted small}
    }

    method InsertFact {label value tags inferred} {
        $Text insert end $label\t {fact muted} $value [list fact {*}$tags] \
            [expr {$inferred ? "  inferred\n" : "\n"}] {fact muted small}
    }

    method InsertDelivery {} {
        dict with Delivery {}
        my InsertHeading $name $kind
        foreach {label value isInferred} [captions::facts $Run $Delivery] {
            set isFault [expr {$label eq "Outcome" && [captions::isFault $Delivery]}]
            my InsertFact $label $value [expr {$isFault ? "alarm" : ""}] $isInferred
        }
        if {$parent ne ""} {
            my InsertFact "Caused by" [dict get [$Run delivery $parent] name] \
                [my Link delivery $parent] [expr {"parent" in $inferred}]
        }
        if {$text_error ne ""} {
            $Text insert end $text_error\n {plain alarm}
        }
        my InsertPayload Data $data
        my InsertPayload Reply $reply
        my InsertChildren $id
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

    method InsertChildren {id} {
        set limit 30
        set children [$Run children $id [expr {$limit + 1}]]
        if {[llength $children] == 0} {
            return
        }
        my InsertHeading "Sent by its handler" [expr {[llength $children] > $limit ? "the first $limit" : ""}]
        foreach childId [lrange $children 0 $limit-1] {
            set child [$Run delivery $childId]
            set inferred [expr {"parent" in [dict get $child inferred]}]
            set caption "[dict get $child name] → [captions::orUnknown [dict get $child to]]"
            $Text insert end [my Fitted $caption [theme::px [expr {$inferred ? 80 : 20}]]] \
                [list child {*}[my Link delivery $childId]] \
                [expr {$inferred ? "\tinferred\n" : "\n"}] {child muted small}
        }
    }
}
