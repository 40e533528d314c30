# The runview::window package. Sourcing it creates no windows; `main` does.

package require runview
package require TclOO

namespace eval ::runview::window {
    variable folder [file dirname [info script]]
    variable share [file join [file dirname $folder] share]
    variable samples [file join $share sample-logs]

    apply {{folder} {
        # The base classes come first; nothing else depends on the order.
        set bases [list $folder/window.tcl $folder/component.tcl $folder/plan_list.tcl]
        set others [lsort [glob -directory $folder *.tcl widgets/*.tcl parts/*.tcl comparison/*.tcl]]
        foreach path [list {*}[lrange $bases 1 end] {*}[lmap path $others {expr {$path in $bases ? [continue] : $path}}]] {
            uplevel 1 [list source -encoding utf-8 $path]
        }
    }} $folder
}

# Chooses between texts. `expr {c ? a : b}` would turn a name like 007 or 1.10 into a number.
proc ::runview::window::either {condition ifTrue ifFalse} {
    if {[uplevel 1 [list expr $condition]]} {
        return $ifTrue
    }
    return $ifFalse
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
    keyboard::start
    ellipsis::start
}

# `words` are a view's file, lines that name fields, a query to stop at, a rules file, the options of
# runview::open, "--", and the logs.
proc ::runview::window::main {words} {
    set words [lassign $words view fields stopWhen rules]
    set separator [lsearch -exact $words --]
    set paths [lrange $words $separator+1 end]
    startTk
    set application [Application new]
    if {[llength $paths] == 1 && [isEnergyHistory [lindex $paths 0]]} {
        return [tkwait window [[EnergyWindow new [lindex $paths 0]] widget]]
    }
    if {$rules ne ""} {
        [$application part rulesFile] load $rules
    }
    if {[llength $paths] > 0} {
        [$application part session] openFirst $paths [lrange $words 0 $separator-1] \
            [list $application configure $view [split $fields \n] $stopWhen]
    }
    wm deiconify .
    tkwait window .
}

# `words` are the options of runview::open, "--", the old log and the new one.
proc ::runview::window::compare {words} {
    startTk
    set options [lrange $words 0 end-3]
    set window [ComparisonWindow new [Application new] {*}[lmap path [lrange $words end-1 end] {
        dict create paths [list $path] options $options
    }]]
    $window awaitOutcome
    tkwait window .
}

package provide runview::window [package present runview]
