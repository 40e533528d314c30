# The log's text. The text widget holds only the lines that are on screen.

oo::class create LogPane {
    superclass Part
    variable Widget App Text Tools Finder Run First Count Shown Ranges Current AtEnd ShownPeriod Links SeeksMatch IsAtMatch

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        set Tools [ttk::frame [winfo parent $path].head.tools]
        set Finder [LineFinder new $app $Tools.finder]
        ttk::label $Tools.file -style Muted.TLabel -width 1 -anchor e
        foreach stage {sent started ended} {
            ttk::button $Tools.$stage -style Link.TButton
        }
        pack $Tools.finder -side right
        pack $Tools.file -fill both -expand 1
        lassign {{} 0 0} Links SeeksMatch IsAtMatch
        foreach widget [list $Tools $Tools.finder] {
            bind $widget <Configure> [my Callback Later idle FitLinks]
        }
        set Text [text $path.text -wrap none -state disabled -height 8 -font RunviewFixed \
            -cursor arrow -takefocus 1 -xscrollcommand [list $path.across set]]
        ttk::scrollbar $path.down -command [my Callback Scroll] -takefocus 0
        ttk::scrollbar $path.across -orient horizontal -command [list $Text xview] -takefocus 0
        grid $Text $path.down -sticky nswe
        grid $path.across -sticky we
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        my Bind
        lassign {"" 1 0 {} {} "" 0 {}} Run First Count Shown Ranges Current AtEnd ShownPeriod
        my FollowTheme
    }

    method Bind {} {
        bindtags $Text [list $Text . all]
        bind $Text <Configure> [list [self] refresh]
        bind $Text <ButtonPress-1> [my Callback Click %y]
        bind $Text <ButtonPress-3> [my Callback ShowMenu %y %X %Y]
        widgets::bindWheel $Text "" [my Callback Wheel]
        widgets::bindWheel $Text Shift [my Callback WheelAcross]
        foreach {key step} {Up {-1 units} Down {1 units} Prior {-1 pages} Next {1 pages}
                Home {-1 logs} End {1 logs}} {
            bind $Text <$key> "[my Callback Step {*}$step]; break"
        }
        bind $Text <Left> "[my Callback WheelAcross -1 0 0]; break"
        bind $Text <Right> "[my Callback WheelAcross 1 0 0]; break"
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -spacing1 [theme::px 1] -spacing3 [theme::px 1] -padx 0 -pady [theme::px 2]
        $Text tag configure quiet -foreground [theme::colour muted]
        $Text tag configure number -foreground [theme::colour muted]
        $Text tag configure flagged -background [theme::colour alarmBackground]
        $Text tag configure chosen -background [theme::colour selection]
        $Text tag configure current -foreground [theme::colour accent]
        $Text tag configure problem -foreground [theme::colour alarm] -font RunviewText \
            -lmargin1 [theme::px 13]
        $Text tag configure found -background [theme::colour future]
        $Tools configure -padding [theme::px 0 0 6 0]
        my refresh
    }

    method showTools {isShown} {
        pack {*}[expr {$isShown ? [list $Tools -fill both -expand 1] : [list forget $Tools]}]
    }

    method onOpened {same} {
        set Run [$App run]
        set Shown {}
        if {!$same} {
            lassign {1 {}} First ShownPeriod
        }
        set AtEnd [expr {"-follow" in [[$App part session] options]}]
        my onSelected
    }

    # While the chart keeps to the end of a growing log, so does the text.
    method onGrew {} {
        if {[$App has live]} {
            set AtEnd [expr {[$App chart follow] && ($AtEnd || $Current eq "")}]
        } elseif {$AtEnd && $Count > 0} {
            set AtEnd [$App chart follow]
        }
        my GoToPeriod
        $Finder refresh
        my refresh
    }

    # A time range that was just loaded begins at its first delivery, and not at the top of the log.
    method GoToPeriod {} {
        set period [concat {*}[lmap name {-from -to -last} {lmap value [[$App part session] option $name] {list $name $value}}]]
        if {$period eq $ShownPeriod || $Run eq "" || [dict get [$Run status] state] eq "loading"} {
            return
        }
        set ShownPeriod $period
        if {$period ne {} && $Current eq "" && [$App has messages]} {
            foreach delivery [$Run search "" 1] {
                set First [dict get [$Run delivery [dict get $delivery id]] stage_lines sent]
            }
        }
    }

    method keepToEnd {} {
        set AtEnd 1
        my refresh
    }

    # Highlights the delivery's lines, and offers a jump to each stage, since they can be far apart.
    method onSelected {} {
        set delivery [$App delivery]
        set line [$App line]
        set Ranges {}
        set Current $line
        set stages {}
        if {$delivery ne ""} {
            set Ranges [dict get $delivery lines]
            set stages [dict get $delivery stage_lines]
        }
        set Links [dict map {stage target} $stages {
            $Tools.$stage configure -command [my Callback Jump $target]
            my FileLine $target
        }]
        my FitLinks
        set SeeksMatch 1
        if {$delivery eq ""} {
            set Ranges [lmap each [[$App part plan] lines] {list $each $each}]
        }
        if {$line eq ""} {
            set Current [lindex $Ranges 0 0]
        }
        if {$Current ne ""} {
            my Reveal $Current
        }
        $Finder refresh
        my refresh
    }

    # Where the bar is narrow, the links lose their line numbers, and then go.
    method FitLinks {} {
        set room [expr {[winfo width $Tools] - [winfo reqwidth $Tools.finder] - [theme::px 6]}]
        foreach caption {"%s: %s" %s} {
            set needed 0
            dict for {stage line} $Links {
                $Tools.$stage configure -text [format $caption [string totitle $stage] $line]
                incr needed [winfo reqwidth $Tools.$stage]
            }
            if {$needed <= $room} {
                break
            }
        }
        foreach stage {ended started sent} {
            if {[dict exists $Links $stage] && $needed <= $room} {
                pack $Tools.$stage -side right -before $Tools.file
            } else {
                pack forget $Tools.$stage
            }
        }
    }

    # What "Find in the text" and the search look for, as `sought` takes it.
    method sought {} {
        lsearch -all -inline [list [$Finder expression] {*}[sought::ofQuery [[$App part search] query]]] ?*
    }

    method FileLine {line} {
        dict get [$Run place $line] line
    }

    # The highlighted lines, as the log has them.
    method chosenText {} {
        set ranges [expr {[llength $Ranges] == 0 && $Current ne "" ? [list [list $Current $Current]] : $Ranges}]
        join [concat {*}[lmap range $ranges {
            lassign $range first last
            lmap line [$Run lines $first [expr {$last - $first + 1}]] {dict get $line text}
        }]] \n
    }

    method copyLines {} {
        set text [[$App part side] selectedText]
        widgets::copy [if {$text ne ""} {set text} else {my chosenText}]
    }

    # The line from which a search of the text goes on.
    method currentLine {} {
        expr {$Current ne "" ? $Current : $First - 1}
    }

    method beginFinding {} {
        [$App part layout] showTab log
        $Finder begin
    }

    method goToLine {line} {
        [$App part layout] showTab log
        $App selectLine $line
    }

    method askWhere {} {
        Prompt new "Go to" "A time of day, a line number, or a file and a line." \
            {Where "" "16:40:02.5, 252 or run.log:252"} [my Callback GoTo]
    }

    method GoTo {where} {
        if {![$App has messages] && ![regexp {^\d+$|^.*[^\d:].*:\d+$} $where]} {
            return [[$App part chart] move centre [[[$App part plan] playhead] time $where]]
        }
        if {[regexp {^\d+$|^.*[^\d:].*:\d+$} $where]} {
            return [my goToLine [$Run line $where]]
        }
        set time [$Run time $where]
        $App select [$Run nearest $time]
        [$App part chart] move centre $time
    }

    method refresh {} {
        my Later idle Draw
    }

    method Room {} {
        set height [expr {[font metrics RunviewFixed -linespace] + 2 * [theme::px 1]}]
        expr {max(([winfo height $Text] - 2 * [theme::px 2]) / $height, 1)}
    }

    method Reveal {line} {
        set AtEnd 0
        if {$line < $First || $line >= $First + [my Room]} {
            set First [expr {$line - [my Room] / 3}]
        }
    }

    method Jump {line} {
        set Current $line
        my Reveal $line
        my refresh
    }

    method Draw {} {
        set room [my Room]
        set Count [expr {$Run eq "" ? 0 : [dict get [$Run status] lines]}]
        set First [expr {max(min($AtEnd ? $Count : $First, $Count - $room + 1), 1)}]
        set across [lindex [$Text xview] 0]
        widgets::editText $Text {
            $Text delete 1.0 end
            try {
                set Shown [expr {$Run eq "" ? {} : [$Run lines $First $room 2000]}]
            } trap RUNVIEW {problem} {
                set Shown {}
                $Text insert end $problem problem
            }
            my InsertLines
            $Finder highlight $Text
        }
        $Text xview moveto $across
        my SeekMatch
        set total [expr {double(max($Count, $room))}]
        $Widget.down set [expr {($First - 1) / $total}] [expr {($First - 1 + $room) / $total}]
        set namesFile [expr {[llength $Shown] > 0 && [llength [[$App part session] paths]] > 1}]
        $Tools.file configure -text [if {$namesFile} {captions::fileName [dict get [lindex $Shown 0] file]}]
    }

    # Scrolls across to the match in a new selection, and back when the next has none.
    method SeekMatch {} {
        if {!$SeeksMatch} {
            return
        }
        set ends [$Text tag ranges match]
        if {$IsAtMatch || $ends ne {}} {
            $Text xview moveto 0
        }
        foreach index [lreverse [lrange $ends 0 1]] {
            $Text see $index
        }
        lassign [list 0 [expr {$ends ne {}}]] SeeksMatch IsAtMatch
    }

    # A line's text before, in and after its match. Only a chosen line is read whole to find that.
    method Pieces {line number} {
        set text [dict get $line text]
        set sought [expr {[my IsChosen $number] ? [my sought] : {}}]
        if {$sought eq {}} {
            return [list $text[either {[dict get $line cut]} … ""] "" ""]
        }
        if {[dict get $line cut]} {
            set text [dict get [lindex [$Run lines $number 1] 0] text]
        }
        sought::excerpt $text [sought::locate $sought $text] 1000 2000
    }

    method InsertLines {} {
        set width [expr {[string length $Count] + 2}]
        set number $First
        foreach line $Shown {
            set tags [expr {[my IsChosen $number] ? "chosen" : ""}]
            set marker [expr {$number eq $Current ? "current" : "number"}]
            set isFlagged [[$App part problems] isOccurrence $number]
            lappend tags {*}[expr {$isFlagged ? "flagged" : ""}]
            lassign [lmap piece [my Pieces $line $number] {string map {\r ␍} $piece}] before match after
            set look [concat $tags [expr {[dict get $line event] ? "" : "quiet"}]]
            $Text insert end [format "%*d %s" $width [dict get $line line] \
                [expr {$number eq $Current ? "›" : $isFlagged ? "•" : " "}]] [list {*}$tags $marker] \
                " $before" $look $match [concat $look found match] $after\n $look
            incr number
        }
    }

    method IsChosen {line} {
        foreach range $Ranges {
            if {$line >= [lindex $range 0] && $line <= [lindex $range 1]} {
                return 1
            }
        }
        expr {$line eq $Current}
    }

    method Scroll {how amount {unit ""}} {
        set AtEnd 0
        if {$how eq "moveto"} {
            set First [expr {round($amount * $Count) + 1}]
        } else {
            incr First [expr {round($amount * ($unit eq "pages" ? max([my Room] - 1, 1) : 1))}]
        }
        my refresh
    }

    method Wheel {notches x y} {
        my Scroll scroll [expr {$notches * 3}] units
    }

    method WheelAcross {notches x y} {
        $Text xview scroll [expr {round($notches * 6)}] units
    }

    method Click {y} {
        focus $Text
        set row [expr {int([$Text index @0,$y])}]
        if {$row <= [llength $Shown]} {
            $App selectLine [expr {$First + $row - 1}]
        }
    }

    method ShowMenu {y rootX rootY} {
        my Click $y
        [$App part actions] showContextMenu $rootX $rootY
    }

    method Step {direction unit} {
        if {$Count == 0} {
            return
        }
        set size [dict get [list units 1 pages [my Room] logs $Count] $unit]
        set line [expr {$Current eq "" && $unit eq "units" ? $First : ($Current eq "" ? $First : $Current) + $direction * $size}]
        set line [expr {min(max($line, 1), $Count)}]
        set First [expr {max(min($First, $line), $line - [my Room] + 1)}]
        $App selectLine $line
    }
}
