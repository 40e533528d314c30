# Small pieces that several components use.

namespace eval widgets {}

# The base of every component: it owns one widget, and goes when that does.
oo::class create Component {
    variable Widget Timers

    constructor {widget} {
        namespace path [list {*}[namespace path] ::runview::window]
        set Widget $widget
        set Timers {}
        set tag Component[info object namespace [self]]
        bind $tag <Destroy> [list [self] destroy]
        bindtags $widget [linsert [bindtags $widget] 0 $tag]
    }

    destructor {
        foreach timer [dict values $Timers] {
            after cancel $timer
        }
    }

    method widget {} {
        return $Widget
    }

    # A command that calls one of this object's methods, private ones too.
    method Callback {args} {
        list [info object namespace [self]]::my {*}$args
    }

    # Calls a method after a delay or when idle. A call that was still to come is replaced.
    method Later {delay name args} {
        my CancelLater $name
        dict set Timers $name [after $delay [my Callback $name {*}$args]]
    }

    method CancelLater {name} {
        if {[dict exists $Timers $name]} {
            after cancel [dict get $Timers $name]
        }
    }

    # Runs Restyle now and whenever the theme changes.
    method FollowTheme {} {
        theme::follow $Widget [my Callback Restyle]
    }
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
    toplevel $path -class Runview -background [::runview::window::theme::colour panel]
    wm withdraw $path
    wm title $path $title
    wm transient $path .
    bind $path <Escape> [list destroy $path]
    return $path
}

proc widgets::showDialog {path focus} {
    update idletasks
    set x [expr {[winfo rootx .] + ([winfo width .] - [winfo reqwidth $path]) / 2}]
    set y [expr {[winfo rooty .] + ([winfo height .] - [winfo reqheight $path]) / 3}]
    wm geometry $path +[expr {max($x, 0)}]+[expr {max($y, 0)}]
    wm deiconify $path
    focus -force $focus
}
