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

        my AddSection $page.recent Recent [concat {*}[lmap path [lrange [settings::recent] 0 [expr {[winfo screenheight .] > [theme::px 640] ? 4 : 1}]] {
            list [list $path] [captions::shortenPath [file dirname $path] 60]
        }]]
        my AddSection $page.samples "Try a sample" [concat {*}[lmap {names about} {
            backlog.log "A module falls behind, and its queue grows"
            faults.log  "A crash, dropped messages, two handlers at once"
            stale.log   "A command acts on ever older data"
            {probe.plan probe.log} "A spacecraft’s plan, and the slow turn that breaks it"
            queries.log "Nested queries, one of them never answered"
        } {
            set paths [lmap name $names {file join $::runview::window::samples $name}]
            expr {[file exists [lindex $paths 0]] ? [list $paths $about] : {}}
        }]]
    }

    method AddSection {prefix title entries} {
        if {[llength $entries] == 0} {
            return
        }
        grid [ttk::label $prefix -style Heading.Page.TLabel -text $title] - \
            -sticky w -pady [theme::px 22 4]
        set number 0
        foreach {paths about} $entries {
            incr number
            grid [ttk::button $prefix$number -style PageLink.TButton \
                    -text [captions::shorten [captions::fileName [lindex $paths 0]] 40] \
                    -command [list [$App part session] open $paths]] \
                [ttk::label $prefix-about$number -style Muted.Page.TLabel -text $about \
                    -padding [theme::px 16 0 0 0]] -sticky we
        }
    }
}
