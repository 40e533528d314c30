# What a Work is busy with, how far it has come, and the button that cancels it. Idle, it takes no room.

oo::class create WorkBar {
    superclass Component
    variable Widget Work Shown

    constructor {path work} {
        next [ttk::frame $path]
        lassign [list $work {}] Work Shown
        ttk::label $path.label -style Muted.TLabel
        ttk::progressbar $path.progress -maximum 1
        ttk::button $path.cancel -style Small.TButton -command [list $work cancel]
        # A frame keeps its size when its last child goes.
        grid [ttk::frame $path.nothing] $path.label $path.progress $path.cancel
        widgets::showIf 0 $path.label $path.progress $path.cancel
        my FollowTheme
    }

    method Restyle {} {
        $Widget.label configure -padding [theme::px 8 0]
        $Widget.progress configure -length [theme::px 160]
        grid columnconfigure $Widget 2 -pad [theme::px 8]
    }

    method refresh {} {
        set piece [dict merge {label "" share "" -button ""} [$Work shown]]
        set share [dict get $piece share]
        set text [dict get $piece label][either {$share eq ""} "" " [expr {$share eq {} ? 0 : int($share * 100)}]%"]
        if {[list $text [dict get $piece -button]] eq $Shown} {
            return
        }
        set Shown [list $text [dict get $piece -button]]
        $Widget.label configure -text $text
        $Widget.progress configure -value [either {$share eq ""} 0 $share]
        $Widget.cancel configure -text [dict get $piece -button]
        widgets::showIf [expr {$text ne ""}] $Widget.label
        widgets::showIf [expr {$share ne ""}] $Widget.progress
        widgets::showIf [expr {[dict get $piece -button] ne ""}] $Widget.cancel
    }
}
