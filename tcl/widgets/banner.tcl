# A strip under the toolbar for warnings and errors. It takes no room while it has nothing to say.

oo::class create Banner {
    superclass Component
    variable Widget Whole

    constructor {path} {
        next [ttk::frame $path]
        ttk::label $path.text
        set Whole ""
        ttk::button $path.more -text "Show all" -command [my Callback ShowAll]
        ttk::button $path.action
        ttk::button $path.close -image [theme::icon close muted] -command [list [self] hide]
        grid $path.text $path.more $path.action $path.close -sticky nw
        grid configure $path.text -sticky w
        grid columnconfigure $path 0 -weight 1
        bind $path <Configure> [my Callback Restyle]
        my FollowTheme
    }

    method Restyle {} {
        $Widget configure -padding [theme::px 13 3 6 3]
        $Widget.text configure -wraplength [expr {max([winfo width $Widget] - [theme::px 250], 100)}]
    }

    # `kind` is Alarm, Notice, or Info, which goes away by itself.
    method show {kind text {actionLabel ""} {actionCommand ""}} {
        $Widget configure -style $kind.TFrame
        set Whole [captions::shorten $text 3000]
        set lines [split $Whole \n]
        set isLong [expr {[llength $lines] > 3}]
        $Widget.text configure -style $kind.TLabel -text [either {!$isLong} $Whole \
            [join [list {*}[lrange $lines 0 1] "… and [expr {[llength [split $text \n]] - 2}] more"] \n]]
        $Widget.more configure -style $kind.TButton
        widgets::showIf $isLong $Widget.more
        $Widget.close configure -style $kind.TButton
        $Widget.action configure -style $kind.TButton -text $actionLabel -command $actionCommand
        widgets::showIf [expr {$actionLabel ne ""}] $Widget.action
        grid $Widget
        my CancelLater hide
        if {$kind eq "Info"} {
            my Later 5000 hide
        }
    }

    method isShowing {text} {
        expr {[winfo manager $Widget] ne "" && $Whole eq [captions::shorten $text 3000]}
    }

    method ShowAll {} {
        $Widget.text configure -text $Whole
        grid remove $Widget.more
    }

    method hide {} {
        grid remove $Widget
    }
}
