# A label of width 1 takes whatever room is left. If its text needs more, it ends in an ellipsis, and
# the tooltip has all of it.

namespace eval ellipsis {
    namespace path ::runview::window
}

proc ellipsis::start {} {
    bind TLabel <Configure> [namespace code {Watch %W}]
}

proc ellipsis::Watch {label} {
    if {[$label cget -width] ne 1 || [winfo class [winfo parent $label]] eq "TEntry"} {
        return
    }
    if {![winfo exists $label.more]} {
        ttk::label $label.more -text … -padding [theme::px 1 0 4 0]
        trace add execution $label leave [namespace code [list Changed $label]]
        foreach widget [list $label $label.more] {
            bind $widget <Enter> [namespace code [list Tell $label %X %Y]]
            bind $widget <Leave> [namespace code [list Tell $label]]
        }
    }
    Update $label
}

proc ellipsis::Changed {label command args} {
    if {[lindex $command 1] eq "configure"} {
        Update $label
    }
}

proc ellipsis::Update {label} {
    set style [lindex [concat [$label cget -style] TLabel] 0]
    set font [either {[$label cget -font] eq ""} [ttk::style lookup $style -font] [$label cget -font]]
    set padding [expr {[winfo reqwidth $label] - [font measure $font 0]}]
    if {[$label cget -wraplength] ni {"" 0} || [font measure $font [$label cget -text]] + $padding <= [winfo width $label]} {
        return [place forget $label.more]
    }
    $label.more configure -style $style -font $font
    place $label.more -relx 1 -relheight 1 -anchor ne -bordermode outside
}

# With the pointer's place it shows the tooltip of the label's window, and without, hides that.
proc ellipsis::Tell {label args} {
    foreach tooltip [info class instances Tooltip] {
        if {[winfo toplevel [$tooltip widget]] eq [winfo toplevel $label] && [winfo ismapped $label.more]} {
            $tooltip {*}[expr {$args eq {} ? "hide" : [list request [list list [$label cget -text]] {*}$args]}]
        }
    }
}
