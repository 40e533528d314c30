# The text of the right-hand pane, and the kinds of line that the parts write into it.

oo::class create SideText {
    superclass Component
    variable Widget Text Links Changed

    # `changed` is called when it must be written anew, and `clicked` before the command of a clicked link.
    constructor {path changed clicked} {
        next [text $path.text -wrap word -state disabled -width 10 -font RunviewText \
            -cursor arrow -yscrollcommand [list $path.bar set]]
        lassign [list $Widget [TextLinks new $Widget $clicked] $changed] Text Links Changed
        ttk::scrollbar $path.bar -command [list $Text yview] -takefocus 0
        grid $Text $path.bar -sticky nswe
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        bind $Text <Configure> [my Callback Restyle]
        my FollowTheme
    }

    # Empties it and runs a script that writes it anew. It stays scrolled as far as it was.
    method rewrite {script} {
        set top [$Text count -ypixels 1.0 @0,0]
        uplevel 1 [list $Links rewrite $script]
        $Text yview scroll $top pixels
    }

    method toTop {} {
        $Text yview moveto 0
    }

    # Scrolls to the first text with the tag, if there is any.
    method reveal {tag} {
        if {[$Text tag ranges $tag] ne {}} {
            $Text see $tag.first
        }
    }

    # Likewise, and what follows it gets all the room.
    method scrollTo {tag} {
        if {[$Text tag ranges $tag] ne {}} {
            $Text yview $tag.last
        }
    }

    # Takes pairs of text and tags.
    method put {args} {
        $Text insert end {*}$args
    }

    method selectedText {} {
        if {[$Text tag ranges sel] ne ""} {
            $Text get sel.first sel.last
        }
    }

    # The tags for text that runs a command when it is clicked.
    method clickable {args} {
        $Links tagsFor $args
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -padx 0 -pady 0
        set margin [theme::px 12]
        set right [expr {max([winfo width $Text] - [theme::px 6], [theme::px 200])}]
        set values [expr {$margin + [font measure RunviewText Timeline] + [theme::px 14]}]
        set block [list -lmargin1 $margin -lmargin2 $margin -rmargin [theme::px 6]]
        set rows [list {*}$block -spacing1 [theme::px 3] -spacing3 [theme::px 3]]
        $Text tag configure heading {*}$block -font RunviewBold -spacing1 [theme::px 6] \
            -spacing3 [theme::px 6] {*}[my Ground panel]
        $Text tag configure card {*}$block -spacing1 [theme::px 9] -spacing2 [theme::px 3] \
            -spacing3 [theme::px 4]
        $Text tag configure cardEnd {*}$block -spacing3 [theme::px 9]
        $Text tag configure pressed {*}[my Ground notice]
        $Text tag configure fact {*}$rows -lmargin2 $values -tabs $values
        $Text tag configure anywhere -wrap char
        $Text tag configure plain {*}$rows
        $Text tag configure wrapped {*}$rows -spacing3 0 -lmargin2 [expr {2 * $margin}]
        foreach count {1 2 3} {
            $Text tag configure columns$count {*}$rows -wrap none -tabs [concat {*}[lmap place [lrange {2 1 0} end-[expr {$count - 1}] end] {
                list [expr {$right - $place * [theme::px 58]}] right
            }]]
        }
        $Text tag configure brief {*}$block -spacing1 [theme::px 6] -spacing3 [theme::px 6] -wrap none
        $Text tag configure halves {*}$block -spacing3 [theme::px 3] -tabs [expr {[winfo width $Text] / 2 + 1}] -wrap none
        $Text tag configure controls {*}$block -spacing3 [theme::px 9] -tabs [list [expr {$right - [theme::px 4]}] right]
        $Text tag configure current {*}[my Ground selection]
        $Text tag configure payload {*}$rows -font RunviewFixed
        $Text tag configure found -background [theme::colour future]
        $Text tag configure gap -font [list [theme::family] -[theme::px 4]]
        $Text tag configure small -font RunviewSmall
        foreach {tag role} {muted muted link accent alarm alarm} {
            $Text tag configure $tag -foreground [theme::colour $role]
        }
        $Text tag configure inner -lmargin1 [expr {2 * $margin}] -lmargin2 [expr {2 * $margin}]
        $Text tag configure strong -font RunviewBold
        $Text tag configure differing -font RunviewSmallBold
        $Text tag configure troubled {*}[my Ground alarmBackground]
        $Text tag raise current
        $Text tag raise sel
        {*}$Changed
    }

    method Ground {role} {
        concat {*}[lmap option {-background -lmargincolor -rmargincolor} {
            list $option [theme::colour $role]
        }]
    }

    # Likewise, and it looks like a link.
    method link {args} {
        list link {*}[my clickable {*}$args]
    }

    method heading {title {aside ""}} {
        if {[$Text index end-1c] ne "1.0"} {
            $Text insert end \n gap
        }
        $Text insert end $title heading "  $aside\n" {heading muted small} \n gap
    }

    method card {text {ground ""}} {
        $Text insert end "[captions::unbroken $text]\n" [list card cardEnd {*}$ground]
    }

    # Shortens text to what fits in the pane beside `reserved` pixels.
    method fitted {text reserved {font RunviewText}} {
        widgets::fit $text $font [expr {max([winfo width $Text] - $reserved, [theme::px 50])}]
    }

    # Whether each of these fits in one of the two columns of `halves`.
    method fitInHalves {items} {
        set widest [tcl::mathfunc::max 0 {*}[lmap item $items {font measure RunviewSmallBold $item}]]
        expr {$widest <= [winfo width $Text] / 2 - [theme::px 20]}
    }

    method columnTitles {args} {
        $Text insert end \t[join $args \t]\n [list columns[llength $args] muted small]
    }

    # A link and its figures. If they do not fit side by side, the figures go below.
    method row {caption command cells {tags {}}} {
        set caption [string map {\t " " \n ⏎} [captions::shorten $caption 200]]
        set row [list columns[llength $cells] small {*}$tags]
        set room [expr {[winfo width $Text] - [theme::px 26] - ([llength $cells] - 1) * [theme::px 58]
            - [font measure RunviewSmall [lindex $cells 0]]}]
        if {[font measure RunviewSmall $caption] <= $room} {
            $Text insert end $caption [concat $row [my link {*}$command]]
        } else {
            $Text insert end $caption [concat wrapped small $tags [my link {*}$command]] \n [concat wrapped small $tags]
        }
        $Text insert end \t[join $cells \t]\n $row
    }

    method fact {label value tags inferred} {
        # A single long word would else leave its label alone on a line.
        set line [expr {[string first " " $value] < 0 && [string length $value] > 20 ? "fact anywhere" : "fact"}]
        $Text insert end $label\t [concat $line muted] [either {$label in {From To}} [captions::shorten $value 200] $value] [concat $line $tags] \
            [expr {$inferred ? "  inferred\n" : "\n"}] [concat $line muted small]
    }

    method action {label args} {
        $Text insert end $label [list plain small {*}[my link {*}$args]] "    " {plain small}
    }
}
