# The runview::window package. Sourcing it creates no windows; `main` does.

package require runview
package require TclOO

namespace eval ::runview::window {
    variable folder [file dirname [info script]]
    variable samples [file join [file dirname $folder] samples]

    apply {{folder} {
        foreach name {
            settings theme widgets captions tooltip banner status_bar welcome file_dialog key_help
            chart_pane log_pane side_pane actions session application
        } {
            uplevel 1 [list source -encoding utf-8 [file join $folder $name.tcl]]
        }
    }} $folder
}

proc ::runview::window::startTk {} {
    # Tk would take the arguments for its own.
    set ::argv {}
    if {[catch {package require Tk} problem]} {
        error "Cannot open the window ($problem). \"runview summary\" and \"runview render\" need\
            no display."
    }
    wm withdraw .
    tk appname runview
}

# `words` are the options of runview::open, "--", and the logs.
proc ::runview::window::main {words} {
    set separator [lsearch -exact $words --]
    set options [lrange $words 0 $separator-1]
    set paths [lrange $words $separator+1 end]
    startTk
    set application [Application new]
    if {[llength $paths] > 0} {
        $application openFirst $paths $options
    }
    wm deiconify .
    tkwait window .
}

package provide runview::window [package present runview]
