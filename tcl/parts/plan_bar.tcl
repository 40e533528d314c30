# The strip above a plan's pages: buttons and a slider that move its time, and what is supposed.

oo::class create PlanBar {
    superclass Part
    variable Widget App Plan Slider Playing Clock

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign [list [$app part plan] 0 {}] Plan Playing Clock
        ttk::frame $path.buttons -style Page.TFrame
        foreach {name shape action} {first first outset previous left earlier rewind rewind rewind
                play play play next right later last last present} {
            ttk::button $path.buttons.$name -style Transport.TButton -takefocus 0 -command [my Callback Invoke $action] \
                -image [list [theme::icon $shape] disabled [theme::icon $shape activity]]
            pack $path.buttons.$name -side left
        }
        foreach {name tip} {first "Before the first event" previous "Previous event  (J)" rewind "Play backward  (Shift+Space)"
                play "Play  (Space); zoom in to slow it down" next "Next event  (K)" last "To the last event"} {
            [$app part tooltip] attach $path.buttons.$name $tip
        }
        set Slider [canvas $path.slider -highlightthickness 0 -width 10 -cursor hand2 -takefocus 1]
        keyboard::bindKeys $Slider [my Callback Invoke] {Left earlier Right later Home outset End present}
        bind $Slider <Configure> [my Callback Later idle Draw]
        bind $Slider <ButtonPress-1> [my Callback Slide %x]
        bind $Slider <B1-Motion> [my Callback Later idle Slide %x]
        widgets::bindWheel $Slider "" [my Callback Wheel]
        ttk::frame $path.supposed -style Notice.TFrame
        ttk::label $path.supposed.text -style Notice.TLabel -width 1
        ttk::button $path.supposed.change -style Notice.TButton -text Change… -command [my Callback Change]
        ttk::button $path.supposed.back -style Notice.TButton -text "Back to the log" -command [list $Plan suppose]
        pack $path.supposed.back $path.supposed.change -side right
        pack $path.supposed.text -fill x -expand 1
        grid $Slider -sticky we
        grid $path.supposed -sticky we
        grid [widgets::rule $path.rule] -sticky we
        grid columnconfigure $path 0 -weight 1
        grid $path -row 0 -column 0 -sticky we
        grid remove $path
        my FollowTheme
    }

    method Restyle {} {
        $Slider configure -background [theme::colour background] -height [theme::px 38]
        $Widget.supposed configure -padding [theme::px 13 1 4 1]
        place $Widget.buttons -in $Slider -x [theme::px 5] -rely 0.5 -anchor w
        raise $Widget.buttons
        my Later idle Draw
    }

    method Invoke {action} {
        [$App part actions] invoke $action
    }

    method onOpened {same} {
        my Stop
    }

    method onPlanned {} {
        widgets::showIf [$App has plan] $Widget
        my Later idle Draw
    }

    method onArranged {} {
        my Later idle Draw
    }

    # The slider spans what the overview below it does.
    method Span {} {
        lassign [$App chart plot] left top right
        list $left $right [$App chart position overview $left] [$App chart position overview $right]
    }

    method PlaceOf {time} {
        lassign [my Span] left right start end
        set share [expr {$time eq "" ? 0 : ($time + [$Plan get position] - $start) / double(max($end - $start, 1))}]
        expr {round(max($left + ($right - $left) * min($share, 1), $left, [winfo reqwidth $Widget.buttons] + [theme::px 14]))}
    }

    method Draw {} {
        if {![$App has plan]} {
            return
        }
        set y [theme::px 25]
        set now [$Plan get now]
        set x [my PlaceOf $now]
        $Slider delete all
        foreach {end role} [list [lindex [my Span] 1] grid [my PlaceOf [$Plan get last]] activity $x accent] {
            $Slider create line [my PlaceOf ""] $y $end $y -width [theme::px 4] -fill [theme::colour $role]
        }
        $Slider create image $x $y -image [theme::icon disc accent]
        set text [expr {$now eq "" ? "before any event" : "[[$Plan playhead] seconds $now] s"}]
        if {$now ne "" && ([$Plan get last] eq "" || $now > [$Plan get last])} {
            append text ", if nothing more happens"
        }
        set half [expr {[font measure RunviewSmall $text] / 2}]
        $Slider create text [expr {min(max($x, [my PlaceOf ""] + $half - [theme::px 8]), [winfo width $Slider] - $half - [theme::px 6])}] \
            [theme::px 9] -text $text -font RunviewSmall -fill [theme::colour accent]
        my ShowButtons
        my ShowSupposition
    }

    method ShowButtons {} {
        set canGoBack [expr {[$Plan get now] ne ""}]
        foreach {name isPossible} [list first $canGoBack previous $canGoBack rewind $canGoBack \
                next [expr {[$Plan get next] ne ""}] last [expr {![$Plan get at_end]}]] {
            $Widget.buttons.$name state [expr {$isPossible ? "!disabled" : "disabled"}]
        }
        foreach {name direction} {rewind -1 play 1} {
            set shape [expr {$Playing == $direction ? "pause" : $name}]
            $Widget.buttons.$name configure -image [list [theme::icon $shape] disabled [theme::icon $shape activity]]
        }
    }

    method ShowSupposition {} {
        widgets::showIf [$App has supposing] $Widget.supposed
        if {[$App has supposing] && [$Plan get supposed_token] <= [$Plan get tokens]} {
            set playhead [$Plan playhead]
            $Widget.supposed.text configure -text "What if [planCaptions::name [$playhead token [$Plan get supposed_token]]]\
                [$Plan get supposed_edge]s at [$playhead seconds [$Plan get supposed_time]] s? This is not what the log says."
        }
    }

    method Change {} {
        $Plan askWhatIf [$Plan get supposed_token]
    }

    method Slide {x} {
        my Stop
        lassign [my Span] left right start end
        $Plan seekPosition [$App chart position overview $x] [expr {($end - $start) / max($right - $left, 1)}]
        my KeepInView
    }

    method Wheel {notches x y} {
        my step [expr {$notches > 0 ? "next" : "previous"}]
    }

    method step {way} {
        set time [$Plan get $way]
        if {$time ne "" || $way eq "previous"} {
            my jump [expr {$time eq "" ? "start" : $time == [$Plan get last] ? "end" : $time}]
        }
    }

    method jump {time} {
        my Stop
        $Plan seek $time
        my KeepInView
    }

    method askForTime {} {
        Prompt new "Set the time" "The plan is shown as it stood then. After the last event, as if nothing more happened." \
            [list Time [expr {[$Plan get now] eq "" ? "" : [[$Plan playhead] seconds [$Plan get now]]}] "370, in seconds of the plan"] \
            [my Callback SetTime]
    }

    method SetTime {text} {
        my jump [[$Plan playhead] time $text]
    }

    method KeepInView {} {
        lassign [$App chart view] start end
        if {[$Plan nowPosition] < $start || [$Plan nowPosition] > $end} {
            [$App part chart] move centre [$Plan nowPosition]
        }
    }

    method Stop {} {
        set Playing 0
        my CancelLater Advance
        my Later idle Draw
    }

    method togglePlaying {direction} {
        if {$Playing == $direction || ($Playing != 0 && $direction == 1)} {
            return [my Stop]
        }
        set now [$Plan get now]
        set beginsAnew [expr {$now eq "" || ($direction == 1 && [$Plan get next] eq "" && [$Plan get last] ne "")}]
        set Playing $direction
        set Clock [list [clock milliseconds] [expr {$beginsAnew ? min(0, [lindex [concat [$Plan get first] 0] 0]) : $now}]]
        my Advance
    }

    # What is in view takes ten seconds.
    method Advance {} {
        lassign [$App chart view] start end
        lassign $Clock then time
        set Clock [list [clock milliseconds] [expr {$time + $Playing * ($end - $start) * min([clock milliseconds] - $then, 200) / 10000}]]
        set time [lindex $Clock 1]
        set last [expr {[$Plan get last] ne "" ? [$Plan get last] : [lindex [my Span] 3] - [$Plan get position]}]
        if {$Playing == 1 ? $time >= $last : $time < min(0, [lindex [concat [$Plan get first] 0] 0])} {
            return [my jump [expr {$Playing == 1 ? "end" : "start"}]]
        }
        set unit [expr {10 ** ([string length [expr {($end - $start) / 1000}]] - 1)}]
        $Plan seek [expr {$time / $unit * $unit}]
        my KeepInView
        my Later 25 Advance
    }
}
