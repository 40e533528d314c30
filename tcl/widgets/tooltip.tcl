# A note beside the pointer. It lives inside its window, so no window manager is involved.

oo::class create Tooltip {
    superclass Component
    variable Widget

    constructor {path} {
        next [frame $path]
        label $path.title -anchor w
        label $path.labels -justify left -anchor nw
        label $path.values -justify left -anchor nw
        grid $path.title - -sticky w
        grid $path.labels $path.values -sticky nw
        grid columnconfigure $path 1 -weight 1
        my FollowTheme
    }

    method Restyle {} {
        set ground [theme::colour panel]
        $Widget configure -background $ground -padx [theme::px 5] -pady [theme::px 4] \
            -highlightthickness 1 -highlightbackground [theme::colour activity]
        foreach {part role} {title text labels muted values text} {
            $Widget.$part configure -background $ground -foreground [theme::colour $role] \
                -font RunviewSmall -padx [theme::px 3] -pady 0
        }
    }

    # After a short rest of the pointer, shows the lines that the command returns, if any.
    method request {command rootX rootY} {
        my Later [expr {[winfo ismapped $Widget] ? 15 : 350}] Show $command $rootX $rootY
    }

    method hide {} {
        my CancelLater Show
        place forget $Widget
    }

    method attach {widget text} {
        bind $widget <Enter> "[list [self] request [list list [string map {% %%} $text]]] %X %Y"
        bind $widget <Leave> [list [self] hide]
        bind $widget <ButtonPress> [list [self] hide]
    }

    method Show {command rootX rootY} {
        set rows [lassign [{*}$command] title]
        if {$title eq ""} {
            return [my hide]
        }
        set pairs [lmap row $rows {split [captions::shorten $row 90] \t}]
        $Widget.title configure -text [captions::shorten $title 400] -wraplength [theme::px 560] -justify left \
            -font [expr {[llength $rows] > 0 ? "RunviewBold" : "RunviewSmall"}]
        $Widget.labels configure -text [join [lmap pair $pairs {lindex $pair 0}] \n]
        $Widget.values configure -text [join [lmap pair $pairs {join [lrange $pair 1 end]}] \n]
        widgets::showIf [llength $rows] $Widget.labels $Widget.values
        update idletasks
        set top [winfo toplevel $Widget]
        place $Widget \
            -x [my Beside [expr {$rootX - [winfo rootx $top]}] [winfo reqwidth $Widget] [winfo width $top]] \
            -y [my Beside [expr {$rootY - [winfo rooty $top]}] [winfo reqheight $Widget] [winfo height $top]]
        raise $Widget
    }

    method Beside {pointer size room} {
        set gap [theme::px 16]
        expr {$pointer + $gap + $size <= $room ? $pointer + $gap : max($pointer - $gap - $size, 0)}
    }
}
