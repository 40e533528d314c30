# Moving about without a mouse: the stops of Tab, and a ring around the one that has the focus.

namespace eval keyboard {
    namespace path ::runview::window
    # From a Tab until the next click. Those who point see no ring around what they clicked.
    variable isLeading 0
}

proc keyboard::start {} {
    event add <<MenuKey>> <Shift-F10> <Menu>
    bind all <<MenuKey>> break
    # Tk would leave a menu open at a second click on its title.
    bind Menu <ButtonPress-1> [string cat {
        if {[%W cget -type] eq "menubar" && [grab current] ne ""} {tk::MenuEscape %W; %W activate none; break}
    } [bind Menu <ButtonPress>]]
    bind all <Shift-F10> break
    bind all <F7> [namespace code {ResizePane %W 1}]
    bind all <Shift-F7> [namespace code {ResizePane %W -1}]
    bind all <<TraverseIn>> [namespace code {Lead 1 %W}]
    bind all <ButtonPress> [namespace code {Lead 0 %W}]
    bind all <FocusIn> [namespace code {ShowRing %W}]
    bind all <FocusOut> [namespace code {ShowRing %W}]
    # A click leaves the focus where it is, so that the keys go on steering the chart.
    bind TButton <ButtonPress-1> {%W instate !disabled {%W state pressed}}
    foreach key {space Return KP_Enter} {
        bind TButton <$key> {%W invoke; break}
    }
    foreach {key step} {Tab tk_focusNext Shift-Tab tk_focusPrev} {
        bind Text <$key> "tk::TabToWindow \[$step %W\]; break"
    }
    bind TScrollbar <Map> {%W configure -takefocus 0}
}

proc keyboard::isLeading {} {
    variable isLeading
    return $isLeading
}

proc keyboard::Lead {leads widget} {
    variable isLeading $leads
    ShowRing $widget
}

# Four bars inside the edges of the widget that has the focus. An entry has a border of its own.
proc keyboard::ShowRing {widget} {
    if {![winfo exists $widget] || [winfo class [winfo toplevel $widget]] eq "Menu"} {
        return
    }
    set top [winfo toplevel $widget]
    set focus [focus]
    set class [expr {$focus ne "" && $focus ne $top && [winfo toplevel $focus] eq $top ? [winfo class $focus] : ""}]
    set isShown [expr {$class eq "TButton" || ([isLeading] && $class ni {"" TEntry})}]
    foreach {side length thickness place} {
        n relwidth height {-relx 0.5}  s relwidth height {-relx 0.5 -rely 1}
        w relheight width {-rely 0.5}  e relheight width {-rely 0.5 -relx 1}
    } {
        set bar [string trimright $top .].ring-$side
        if {![winfo exists $bar]} {
            ttk::frame $bar
        }
        place forget $bar
        if {$isShown} {
            $bar configure -style [expr {$class eq "TButton" && [$focus cget -style] eq "Accent.TButton" ? "Ink" : "Accent"}].TFrame
            place $bar -in $focus -bordermode outside -anchor $side -$length 1 -$thickness [theme::px 2] {*}$place
            raise $bar
        }
    }
}

# Where Tab stops within a widget, in order.
proc keyboard::stops {widget} {
    set found {}
    foreach child [winfo children $widget] {
        if {[winfo toplevel $child] ne $child && [winfo viewable $child]} {
            lappend found {*}[expr {[IsStop $child] ? [list $child] : [stops $child]}]
        }
    }
    return $found
}

proc keyboard::IsStop {widget} {
    auto_load tk_focusNext
    tk::FocusOK $widget
}

# The stop that a pane is about: its chart, list or text rather than the controls around that.
proc keyboard::mainStop {pane} {
    set stops [stops $pane]
    foreach classes {{RunviewChart Canvas Text} TEntry TButton} {
        foreach stop $stops {
            if {[winfo class $stop] in $classes} {
                return $stop
            }
        }
    }
}

# Makes the innermost pane around a widget larger or smaller, but never lets one vanish.
proc keyboard::ResizePane {pane direction} {
    for {} {[winfo exists $pane] && $pane ne [winfo toplevel $pane]} {set pane $paned} {
        set paned [winfo parent $pane]
        if {[winfo class $paned] eq "TPanedwindow" && [llength [$paned panes]] > 1} {
            set isLast [expr {$pane eq [lindex [$paned panes] end]}]
            set sash [expr {[lsearch -exact [$paned panes] $pane] - $isLast}]
            set size [winfo [expr {[$paned cget -orient] eq "vertical" ? "height" : "width"}] $paned]
            set place [expr {[$paned sashpos $sash] + ($isLast ? -$direction : $direction) * ($size / 16)}]
            return [$paned sashpos $sash [expr {max(min($place, $size * 7 / 8), $size / 8)}]]
        }
    }
}

proc keyboard::isWithin {widget pane} {
    expr {[string first $pane. $widget.] == 0}
}

# Where a menu opens: at the pointer, or under what has the focus while the keys lead.
proc keyboard::menuPlace {} {
    set focus [focus]
    if {![isLeading] || $focus eq ""} {
        return [winfo pointerxy .]
    }
    set box [list 0 0 0 [winfo height $focus]]
    if {[winfo class $focus] eq "Text" && [$focus tag ranges focused] ne ""} {
        set box [concat [$focus bbox focused.first] $box]
    }
    lassign $box x y width height
    onScreen $focus $x [expr {$y + $height}]
}

proc keyboard::onScreen {widget x y} {
    list [expr {[winfo rootx $widget] + $x}] [expr {[winfo rooty $widget] + $y}]
}

# Tk would also run a plain key's script when Alt or Control is held with it.
proc keyboard::bindExactly {widget key script} {
    bind $widget <$key> $script
    foreach modifier [expr {[regexp {^Key-[[:alnum:]]$} $key] ? "Alt Control" : "Alt"}] {
        if {[bind $widget <$modifier-$key>] eq ""} {
            bind $widget <$modifier-$key> continue
        }
    }
}

# Binds keys, given as pairs of a key and further arguments, to a command and to nothing else.
proc keyboard::bindKeys {widget command keys} {
    foreach {key arguments} $keys {
        bind $widget <$key> "[list {*}$command {*}$arguments]; break"
    }
}
