# What the Tcl tests share. Each ends with `finish`.

package require tcltest
namespace import tcltest::*

set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set samples $root/sample-logs
set runview $env(RUNVIEW)
set scratch [exec mktemp -d]
set env(XDG_CONFIG_HOME) $scratch/config
cd $scratch
configure -tmpdir $scratch

# Other people's logs are not part of the project, and are only read where they are found.
set public $root/../shared/public
testConstraint public [file isdirectory $public]

# Only `finish` may end a test well, and not an "[exit]" in a log that was wrongly evaluated.
rename exit leave
proc exit {args} {
    puts "exit was called"
    leave 1
}

# Not cleanupTests, which exits with 0 whenever Tk is loaded.
proc finish {} {
    namespace upvar ::tcltest numTests counts
    puts "$counts(Passed) passed, $counts(Failed) failed, $counts(Skipped) skipped"
    cd /
    file delete -force $::scratch
    leave [expr {$counts(Failed) > 0}]
}

proc readFile {path {encoding utf-8}} {
    set channel [open $path]
    fconfigure $channel -encoding $encoding -translation lf
    try {read $channel} finally {close $channel}
}

proc writeFile {path text {encoding utf-8}} {
    set channel [open $path w]
    fconfigure $channel -encoding $encoding -translation lf
    puts -nonewline $channel $text
    close $channel
    return $path
}

# Returns the exit status, the output and the errors.
proc run {args} {
    set status 0
    try {
        exec {*}$args > out.txt 2> err.txt
    } trap CHILDSTATUS {- options} {
        set status [lindex [dict get $options -errorcode] 2]
    }
    list $status [string trimright [readFile out.txt] \n] [string trimright [readFile err.txt] \n]
}

proc runview {args} {
    run $::runview {*}$args
}

# Writes a log whose lines are given after "|", so that their indent shows.
proc log {text {name test.log}} {
    writeFile $name [regsub -all -line {^ *\|} [string trim $text " \n"] ""]\n
}

proc pick {dict keys} {
    lmap key $keys {dict get $dict $key}
}

# Runs the script with a handle in the variable `run`.
proc withRun {arguments script} {
    upvar 1 run run
    set run [runview::open {*}$arguments]
    try {uplevel 1 $script} finally {$run close}
}

# A line for each delivery, with times as seconds after 10:00 and "-" for what is unknown.
proc deliveries {fields args} {
    withRun $args {
        join [lmap delivery [$run search ""] {
            join [lmap field $fields {
                set value [dict get [$run delivery [dict get $delivery id]] $field]
                if {$value eq ""} {
                    set value -
                } elseif {$field in {sent started ended}} {
                    set value [format %.2f [expr {$value / 1e9 - 36000}]]
                }
                set value
            }] " | "
        }] \n
    }
}

proc warnings {args} {
    withRun $args {join [dict get [$run status] warnings] \n}
}

proc lines {args} {
    join $args \n
}
