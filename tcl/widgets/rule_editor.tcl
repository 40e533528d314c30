# The text of rules, with mistakes underlined and a column of verdicts beside it.

oo::class create RuleEditor {
    superclass Component
    variable Widget Text Gutter Notes Edited Moved

    # `edited` is called after a change of the text, and `moved` after one of the cursor.
    constructor {path edited moved} {
        next [ttk::frame $path -style Page.TFrame]
        lassign [list {} $edited $moved] Notes Edited Moved
        set Gutter [canvas $path.gutter -height 1 -highlightthickness 0]
        set Text [text $path.text -wrap word -undo 1 -width 10 -height 1 -font RunviewFixed -tabstyle wordprocessor \
            -yscrollcommand [my Callback Scrolled]]
        ttk::scrollbar $path.bar -command [list $Text yview] -takefocus 0
        grid $Gutter $Text $path.bar -sticky nswe
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 1 -weight 1
        bind $Text <<Modified>> [my Callback Changed]
        bind $Text <Configure> [my Callback Later idle Draw]
        bind $Text <KeyRelease> $moved
        bind $Text <ButtonRelease-1> $moved
        bind $Text <Control-a> "$Text tag add sel 1.0 end-1c; break"
        bind $Text <Control-y> "event generate $Text <<Redo>>; break"
        bind $Text <<Paste>> [my Callback DeleteSelection]
        $Gutter bind note <Enter> [list $Gutter configure -cursor hand2]
        $Gutter bind note <Leave> [list $Gutter configure -cursor ""]
        widgets::bindWheel $Gutter "" [my Callback Wheel]
        my FollowTheme
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -insertwidth [theme::px 2] -insertbackground [theme::colour text] -padx [theme::px 10] \
            -pady [theme::px 4] -spacing1 [theme::px 1] -spacing3 [theme::px 1] -tabs [font measure RunviewFixed 0000]
        $Text tag configure comment -foreground [theme::colour muted]
        $Text tag configure mistake -underline 1 -underlinefg [theme::colour alarm] -background [theme::colour alarmBackground]
        $Text tag raise sel
        $Gutter configure -background [theme::colour panel] \
            -width [expr {[font measure RunviewSmall "✕ failed (999,999)"] + [theme::px 20]}]
        my Later idle Draw
    }

    method textWidget {} {
        return $Text
    }

    method get {} {
        $Text get 1.0 end-1c
    }

    # Replaces everything, and forgets what could be undone.
    method set {text} {
        $Text replace 1.0 end $text
        $Text edit reset
        my goToLine 1
    }

    # Adds a paragraph at the end, as one step to undo, and shows it from the character at `offset` on.
    method append {text {offset 0}} {
        set old [my get]
        set gap [expr {$old eq "" ? "" : [string index $old end] eq "\n" ? "\n" : "\n\n"}]
        set start [$Text index end-1c]
        $Text edit separator
        $Text insert end $gap$text
        $Text edit separator
        $Text mark set insert "$start + [string length $gap] chars + $offset chars"
        $Text yview insert
    }

    method goToLine {line {column 0}} {
        $Text mark set insert $line.$column
        $Text see insert
        {*}$Moved
    }

    method cursorLine {} {
        lindex [split [$Text index insert] .] 0
    }

    # On X11, Tk pastes beside the selection instead of over it.
    method DeleteSelection {} {
        if {[$Text tag ranges sel] ne "" && ![catch {clipboard get}]} {
            $Text delete sel.first sel.last
        }
    }

    method Wheel {notches x y} {
        $Text yview scroll [expr {round($notches * 3)}] units
    }

    method Changed {} {
        if {[$Text edit modified]} {
            $Text edit modified 0
            my Later idle Draw
            {*}$Edited
        }
    }

    method Scrolled {first last} {
        $Widget.bar set $first $last
        my Later idle Draw
    }

    # Each has a line, and the start and end of its characters. One at a line's end takes the character before.
    method underline {mistakes} {
        $Text tag remove mistake 1.0 end
        foreach mistake $mistakes {
            dict with mistake {}
            $Text tag add mistake $line.[expr {$end > $start ? $start : max($start - 1, 0)}] $line.[expr {max($end, 1)}]
        }
    }

    # Each note is a line, a caption, the role of its colour and a command.
    method annotate {notes} {
        set Notes {}
        foreach note $notes {
            dict set Notes [lindex $note 0] [lrange $note 1 end]
        }
        my Later idle Draw
    }

    # Only the lines on screen are coloured and annotated.
    method Draw {} {
        $Gutter delete all
        set first [expr {int([$Text index @0,0])}]
        set last [expr {int([$Text index @0,[winfo height $Text]])}]
        for {set line $first} {$line <= $last} {incr line} {
            set isComment [regexp {^\s*#} [$Text get $line.0 $line.end]]
            if {$isComment != ("comment" in [$Text tag names $line.0]) || $isComment} {
                $Text tag [expr {$isComment ? "add" : "remove"}] comment $line.0 $line.end
            }
            set box [$Text dlineinfo $line.0]
            if {$box ne {} && [dict exists $Notes $line]} {
                lassign [dict get $Notes $line] caption role command
                set item [$Gutter create text [theme::px 12] [expr {[lindex $box 1] + [lindex $box 3] / 2}] -anchor w \
                    -text $caption -font RunviewSmall -fill [theme::colour $role] -tags note]
                $Gutter bind $item <ButtonRelease-1> [string map {% %%} $command]
            }
        }
    }
}
