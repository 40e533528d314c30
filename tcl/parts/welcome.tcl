# What the window shows while no log is open: ways to open one.

oo::class create Welcome {
    superclass Part
    variable Widget App

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        my FollowTheme
    }

    method onOpened {same} {
        if {![$App has run]} {
            my refresh
        }
    }

    method Restyle {} {
        my refresh
    }

    method refresh {} {
        destroy $Widget.page
        set page [ttk::frame $Widget.page -style Page.TFrame]
        place $page -relx 0.5 -rely 0.45 -anchor center
        grid [ttk::label $page.title -style Title.Page.TLabel -text " runview" -compound left \
            -image [theme::icon logo accent 34]] - -sticky w
        grid [ttk::label $page.about -style Muted.Page.TLabel -text "See what a distributed system\
            did, and which module held it up.\nOpens ROS 2, D-Bus, Chrome, OpenTelemetry and CMU IPC logs,\
            tables, and plans."] - -sticky w -pady [theme::px 8 14]
        grid [ttk::button $page.open -style Accent.TButton -text "Open a log…" \
            -command [list [$App part files] chooseLogs]] - -sticky w

        set room [expr {[winfo screenheight .] > [theme::px 800] ? 5 : [winfo screenheight .] > [theme::px 640] ? 3 : 1}]
        my AddSection $page.recent Recent [concat {*}[lmap run [lrange [settings::recent] 0 $room-1] {
            list [captions::fileNames [lindex $run 0]] [captions::shortenPath [file dirname [lindex $run 0 0]] 60] \
                [list [$App part session] open {*}$run]
        }]]
        my AddSection $page.samples "Try a sample" [concat {*}[lmap sample [samples::featured] {
            list [dict get $sample title] [dict get $sample about] [list [$App part help] openSample $sample]
        }] [list "All samples…" "Plans, blame, energy and every format" [list [$App part help] showSamples]]]
        # Links have room for the focus's ring.
        grid configure $page.title $page.about $page.open {*}[lsearch -all -inline -regexp [winfo children $page] {\.(recent|samples)$}] \
            -padx [theme::px 5]
    }

    # Each entry is a link's text, a remark and the link's command.
    method AddSection {prefix title entries} {
        if {[llength $entries] == 0} {
            return
        }
        grid [ttk::label $prefix -style Heading.Page.TLabel -text $title] - \
            -sticky w -pady [theme::px 22 4]
        set number 0
        foreach {text about command} $entries {
            incr number
            grid [ttk::button $prefix$number -style PageLink.TButton -text [captions::shorten $text 40] -command $command] \
                [ttk::label $prefix-about$number -style Muted.Page.TLabel -text $about \
                    -padding [theme::px 16 0 0 0]] -sticky we
        }
    }
}
