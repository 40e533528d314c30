# Small pieces that several components use.

namespace eval widgets {
    namespace path ::runview::window
}

proc widgets::rule {path} {
    ttk::frame $path -style Rule.TFrame -width 1 -height 1
}

# Calls the command with the number of notches (down is positive) and the pointer's x and y.
proc widgets::bindWheel {widget modifier command} {
    set prefix [expr {$modifier eq "" ? "" : "$modifier-"}]
    bind $widget <${prefix}MouseWheel> "$command \[expr {-%D / 120.0}\] %x %y; break"
    if {![package vsatisfies [package present Tk] 8.7-]} {
        bind $widget <${prefix}Button-4> "$command -1 %x %y; break"
        bind $widget <${prefix}Button-5> "$command 1 %x %y; break"
    }
}

# Changes a read-only text widget.
proc widgets::editText {text script} {
    $text configure -state normal
    try {
        uplevel 1 $script
    } finally {
        $text configure -state disabled
    }
}

proc widgets::copy {string} {
    clipboard clear
    clipboard append -- $string
}

# A hidden toplevel that stays above the main window. `showDialog` puts it on screen.
proc widgets::dialog {path title} {
    toplevel $path -class Runview -background [theme::colour panel]
    wm withdraw $path
    setTitle $path $title
    wm transient $path .
    bind $path <Escape> [list destroy $path]
    return $path
}

# Tk 8.6 would pass an emoji's two halves to the window manager as invalid UTF-8, which ends the title.
proc widgets::setTitle {window text} {
    wm title $window [regsub -all {[\ud800-\udbff][\udc00-\udfff]} $text \ufffd]
}

# Gives a window this size, or as much of it as leaves room for its title and the desktop's bar.
proc widgets::resize {window width height} {
    set width [expr {int(min($width, [winfo screenwidth .]))}]
    set height [expr {int(min($height, [winfo screenheight .] - [theme::px 60]))}]
    wm geometry $window ${width}x$height
    list $width $height
}

proc widgets::dialogBody {dialog} {
    pack [ttk::frame $dialog.body -padding [theme::px 14]] -fill both -expand 1
    return $dialog.body
}

# A dialog's last row: a `note`, and the buttons `cancel` and `accept`.
proc widgets::dialogEnd {path verb command} {
    ttk::frame $path
    ttk::label $path.note -style Muted.TLabel -width 1
    ttk::button $path.cancel -text Cancel -command [list destroy [winfo toplevel $path]]
    ttk::button $path.accept -style Accent.TButton -text $verb -command $command
    pack $path.accept $path.cancel -side right -padx [theme::px 8 0]
    pack $path.note -fill both -expand 1
    return $path
}

proc widgets::showDialog {path focus} {
    update idletasks
    set roomAcross [expr {[winfo screenwidth .] - 20}]
    set roomDown [expr {[winfo screenheight .] - [theme::px 60]}]
    wm maxsize $path $roomAcross $roomDown
    set x [expr {[winfo rootx .] + ([winfo width .] - [winfo reqwidth $path]) / 2}]
    set y [expr {[winfo rooty .] + ([winfo height .] - [winfo reqheight $path]) / 3}]
    wm geometry $path +[expr {max(min($x, $roomAcross - [winfo reqwidth $path]), 0)}]+[expr {max(min($y, $roomDown - [winfo reqheight $path]), 0)}]
    wm deiconify $path
    focus -force $focus
}

# Shortens text with an ellipsis until it fits.
proc widgets::fit {text font width} {
    set text [string map {\n ⏎} [string range $text 0 [expr {max($width / 3, 1)}]]]
    set whole [font measure $font $text]
    if {$whole <= max($width, 0)} {
        return $text
    }
    set count [expr {[string length $text] * $width / $whole}]
    while {$count > 0 && [font measure $font [string range $text 0 $count-1]…] > $width} {
        incr count -1
    }
    return [string range $text 0 $count-1]…
}

# Like `fit`, for names that differ at their ends.
proc widgets::fitMiddle {text font width} {
    set text [string map {\n ⏎} [captions::shortenMiddle $text [expr {max($width / 3, 3)}]]]
    set whole [font measure $font $text]
    if {$whole <= $width} {
        return $text
    }
    for {set count [expr {[string length $text] * $width / $whole}]} {$count > 1} {incr count -1} {
        set short [captions::shortenMiddle $text $count]
        if {[font measure $font $short] <= $width} {
            return $short
        }
    }
    return …
}

# An entry in which Ctrl+A selects everything, with a grey hint while it is empty.
proc widgets::entry {path hint args} {
    ttk::entry $path -font RunviewText {*}$args
    ttk::label $path.hint -style Muted.Page.TLabel -padding 0 -borderwidth 0 -text $hint -cursor xterm -width 1
    bind $path.hint <ButtonPress-1> [list focus $path]
    bind $path <Control-a> "$path selection range 0 end; break"
    $path configure -validate key -validatecommand "[list after idle [namespace code [list showHint $path]]]; expr 1"
    showHint $path
    return $path
}

proc widgets::showHint {entry} {
    if {![winfo exists $entry]} {
        return
    }
    if {[$entry get] eq "" && [$entry.hint cget -text] ne ""} {
        set inset [theme::px 10]
        place $entry.hint -x $inset -rely 0.5 -anchor w -relwidth 1 -width [expr {-2 * $inset}] \
            -relheight 1 -height [expr {-[theme::px 4]}] -bordermode outside
    } else {
        place forget $entry.hint
    }
}

proc widgets::setText {entry text} {
    $entry delete 0 end
    $entry insert 0 $text
    showHint $entry
}

proc widgets::bindReturn {widget script} {
    bind $widget <Return> "$script; break"
    bind $widget <KP_Enter> "$script; break"
}

# Grids the widget again where it was, or takes it out.
proc widgets::showIf {condition args} {
    foreach widget $args {
        grid [expr {$condition ? "configure" : "remove"}] $widget
    }
}

# `entries` are pairs of a label and a command; an empty label is a gap, an empty command is disabled.
proc widgets::fillMenu {menu entries} {
    $menu delete 0 end
    foreach {label command} $entries {
        addMenuEntry $menu $label $command
    }
}

proc widgets::addMenuEntry {menu label command {isChecked 0} {key ""}} {
    if {$label eq ""} {
        # Tk's own separator is always drawn as a groove.
        $menu add command -state disabled -font [list [theme::family] -[theme::px 3]]
        return
    }
    $menu add command -label " [captions::shorten $label 70]   " -command $command -compound left \
        -hidemargin 1 -accelerator "$key  " -state [expr {$command eq "" ? "disabled" : "normal"}] \
        -image [theme::icon [expr {$isChecked ? "check" : "blank"}] text 22]
}

# Underlines a different letter in each entry, at the start of a word where one is left. Entries
# without a shortcut choose first.
proc widgets::giveMnemonics {menu} {
    set entries {}
    for {set index 0} {$index <= [$menu index end]} {incr index} {
        lappend entries [list $index [expr {[string trim [$menu entrycget $index -accelerator]] ne ""}]]
    }
    set taken {}
    foreach entry [lsort -integer -index 1 $entries] {
        set label [string tolower [$menu entrycget [lindex $entry 0] -label]]
        set places [concat [regexp -all -inline -indices {\m[a-z]} $label] [regexp -all -inline -indices {[a-z]} $label]]
        foreach place $places {
            if {[string range $label {*}$place] ni $taken} {
                lappend taken [string range $label {*}$place]
                $menu entryconfigure [lindex $entry 0] -underline [lindex $place 0]
                break
            }
        }
    }
}

proc widgets::newPopUp {} {
    destroy .popup
    theme::styleMenu [menu .popup] hover
    return .popup
}

# Further arguments are a place on the screen.
proc widgets::popUp {entries args} {
    fillMenu [newPopUp] $entries
    tk_popup .popup {*}[expr {$args eq {} ? [keyboard::menuPlace] : $args}]
}
