# The links in a read-only text. A click follows one; so does Enter, once the arrow keys have led to it.

oo::class create TextLinks {
    superclass Component
    variable Widget Commands Current Clicked

    # `clicked` is called before the command of a link that was clicked.
    constructor {text {clicked {}}} {
        next $text
        lassign [list {} 0 $clicked] Commands Current Clicked
        $text configure -takefocus 1
        $text tag bind clickable <Enter> [list $text configure -cursor hand2]
        $text tag bind clickable <Leave> [list $text configure -cursor arrow]
        $text tag bind clickable <ButtonRelease-1> [my Callback Click %x %y]
        keyboard::bindKeys $text [my Callback Step] {Up -1 Left -1 Down 1 Right 1}
        keyboard::bindKeys $text [my Callback Follow] {Return {} KP_Enter {} space {}}
        keyboard::bindKeys $text [list $text yview] {Prior {scroll -1 pages} Next {scroll 1 pages}}
        keyboard::bindKeys $text [my Callback Leap] {Home 0 End 1}
        foreach event {<FocusIn> <FocusOut>} {
            bind $text $event [my Callback Highlight]
        }
    }

    # Empties the text and runs a script that writes it anew. The keys stay on their link if it comes
    # back, or else on one that reads the same.
    method rewrite {script} {
        set before [list [lindex $Commands $Current] [my Label $Current]]
        set Commands {}
        widgets::editText $Widget {
            $Widget delete 1.0 end
            uplevel 1 $script
        }
        if {[lindex $before 0] in $Commands} {
            set Current [lsearch -exact $Commands [lindex $before 0]]
        } elseif {[my Label $Current] ne [lindex $before 1]} {
            set Current [expr {max([lsearch -exact [my Labels] [lindex $before 1]], 0)}]
        }
        my Highlight
    }

    # The tags for text that runs a command.
    method tagsFor {command} {
        lappend Commands $command
        list clickable link[expr {[llength $Commands] - 1}]
    }

    method Range {index} {
        lrange [$Widget tag ranges link$index] 0 1
    }

    method Label {index} {
        if {[my Range $index] ne {}} {
            $Widget get {*}[my Range $index]
        }
    }

    method Labels {} {
        set index -1
        lmap command $Commands {my Label [incr index]}
    }

    method Highlight {} {
        $Widget tag remove focused 1.0 end
        if {[focus] eq $Widget && [keyboard::isLeading] && [my Range $Current] ne {}} {
            $Widget tag configure focused -background [theme::colour accent] -foreground [theme::colour onAccent]
            $Widget tag add focused {*}[my Range $Current]
            $Widget tag raise focused
        }
    }

    # Past the last link, and for those who clicked into the text, the keys scroll.
    method Step {direction} {
        set range [my Range [expr {$Current + $direction}]]
        if {$range eq {} || ![keyboard::isLeading]} {
            return [$Widget yview scroll $direction units]
        }
        incr Current $direction
        $Widget see "[lindex $range 1] - 1 chars"
        $Widget see [lindex $range 0]
        my Highlight
    }

    method Leap {toEnd} {
        $Widget yview moveto $toEnd
        set Current [expr {$toEnd * max([llength $Commands] - 1, 0)}]
        my Highlight
    }

    method Follow {} {
        if {[$Widget tag ranges focused] ne {}} {
            {*}[lindex $Commands $Current]
        }
    }

    method Click {x y} {
        if {[regexp {\mlink(\d+)} [$Widget tag names @$x,$y] -> index] && [$Widget tag ranges sel] eq {}} {
            {*}$Clicked
            {*}[lindex $Commands $index]
        }
    }
}
