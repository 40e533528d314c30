# Prints what does not fit, in every scene and menu. window_layout.test runs it on several screens.

lassign $argv theme dpi
source [file dirname [info script]]/window_support.tcl
source $root/tests/tcl/scenes.tcl

proc edges {widget} {
    list [winfo rootx $widget] [winfo rooty $widget] \
        [expr {[winfo rootx $widget] + [winfo width $widget]}] [expr {[winfo rooty $widget] + [winfo height $widget]}]
}

proc encloses {outer inner} {
    foreach far {0 0 1 1} limit $outer edge $inner {
        if {$far ? $edge > $limit : $edge < $limit} {
            return 0
        }
    }
    return 1
}

# A twin without a width of its own asks for what the text needs. An ellipsis is no cut.
proc isTextCut {widget} {
    if {[winfo class $widget] ni {TLabel TButton} || [$widget cget -text] eq ""} {
        return 0
    }
    set twin [ttk::[string tolower [string range [winfo class $widget] 1 end]] .twin -width 0]
    foreach option {-text -style -font -padding -image -compound -wraplength -borderwidth} {
        catch {$twin configure $option [$widget cget $option]}
    }
    set isCut [expr {[winfo reqwidth $twin] > [winfo width $widget] || [winfo reqheight $twin] > [winfo height $widget]}]
    destroy $twin
    expr {$isCut && !([winfo exists $widget.more] && [winfo viewable $widget.more])}
}

proc faultOf {widget} {
    if {![encloses [edges [winfo parent $widget]] [edges $widget]]} {
        return "reaches outside its parent"
    }
    if {[isTextCut $widget]} {
        return "cuts off \"[$widget cget -text]\""
    }
    if {[winfo class $widget] in {RunviewChart Canvas Text} && [$widget cget -takefocus] eq 1
            && [winfo height $widget] < [runview::window::theme::px 36]} {
        return "is only [winfo height $widget] pixels high"
    }
    foreach child [concat [pack slaves $widget] [grid slaves $widget]] {
        if {![winfo ismapped $child] && [winfo class $child] in {TButton TEntry}} {
            return "has no room for $child"
        }
    }
}

proc inspect {scene window} {
    update
    if {[winfo width $window] > [winfo screenwidth .] || [winfo height $window] > [winfo screenheight .] - 40} {
        puts "$scene: $window and its title do not fit on the screen"
    }
    foreach widget [widgetsIn $window] {
        if {[faultOf $widget] ne ""} {
            puts "$scene: $widget [faultOf $widget]"
        }
    }
}

if {$theme eq "dark"} {
    $app toggleTheme
}
set lineHeight [expr {[font metrics RunviewText -linespace] * 96.0 / $dpi}]
if {abs([runview::window::theme::px 96] - $dpi) > 8 || $lineHeight < 13 || $lineHeight > 20} {
    puts "The sizes do not follow the resolution: a line is as high as $lineHeight pixels at 96 dpi."
}
forEachScene inspect
foreach menu [winfo children .menu] {
    uplevel #0 [$menu cget -postcommand]
    update idletasks
    if {[winfo reqheight $menu] > [winfo screenheight .] - [runview::window::theme::px 60]} {
        puts "$menu does not fit on the screen"
    }
}
finish
