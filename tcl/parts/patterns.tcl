# Leads to the dialog for text logs in no known format, from the menu or from a refusal.

oo::class create Patterns {
    superclass Part
    variable App

    constructor {app path} {
        next $app [ttk::frame $path]
    }

    # For the logs that are open if a pattern reads them, and else for others.
    method ask {} {
        set session [$App part session]
        if {[$App has file] && [$session option -pattern] ne {}} {
            return [my askFor [$session paths] [$session options]]
        }
        FileDialog new "Read with a pattern" [pwd] "Choose a text log in any format." [list [self] askFor]
    }

    method askFor {paths {options {}}} {
        set place [lsearch -exact $options -pattern]
        PatternDialog new [lindex $paths 0] [if {$place >= 0} {lindex $options $place+1}] \
            [my Callback Open $paths [expr {$place < 0 ? $options : [lreplace $options $place $place+1]}]]
    }

    method Open {paths options pattern} {
        [$App part session] replace $paths [list {*}$options -pattern $pattern]
    }

    # Says why logs were not opened. A pattern may help with a file that can be read a second time.
    method refuse {problem paths options} {
        set path [[$App part session] absolutePath [lindex $paths 0]]
        [$App part banner] show Alarm $problem {*}[expr {[llength $paths] == 1 && [file isfile $path] && [file readable $path]
            ? [list "Read with a pattern…" [list [self] askFor $paths $options]] : {}}]
    }
}
