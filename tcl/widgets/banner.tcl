# A strip under the toolbar for warnings and errors. It takes no room while it has nothing to say.

oo::class create Banner {
    superclass Component
    variable Widget

    constructor {path} {
        next [ttk::frame $path]
        ttk::label $path.text
        ttk::button $path.action
        ttk::button $path.close -image [theme::icon close muted] -command [list [self] hide]
        grid $path.text $path.action $path.close -sticky w
        grid columnconfigure $path 0 -weight 1
        bind $path <Configure> [my Callback Restyle]
        my FollowTheme
    }

    method Restyle {} {
        $Widget configure -padding [theme::px 13 3 6 3]
        $Widget.text configure -wraplength [expr {max([winfo width $Widget] - [theme::px 170], 100)}]
    }

    # `kind` is Alarm, Notice, or Info, which goes away by itself.
    method show {kind text {actionLabel ""} {actionCommand ""}} {
        $Widget configure -style $kind.TFrame
        $Widget.text configure -style $kind.TLabel -text [captions::shorten $text 1500]
        $Widget.close configure -style $kind.TButton
        $Widget.action configure -style $kind.TButton -text $actionLabel -command $actionCommand
        grid {*}[expr {$actionLabel eq "" ? "remove" : "configure"}] $Widget.action
        grid $Widget
        my CancelLater hide
        if {$kind eq "Info"} {
            my Later 5000 hide
        }
    }

    method isShowing {text} {
        expr {[winfo manager $Widget] ne "" && [$Widget.text cget -text] eq [captions::shorten $text 1500]}
    }

    method hide {} {
        grid remove $Widget
    }
}
