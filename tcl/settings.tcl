# What the user chose, kept in an INI file. Groups and keys that this version does not know are
# written back as they were.

namespace eval settings {
    variable FORMAT 1
    variable RECENT_LIMIT 10
    variable READING_OPTIONS {-pattern -reader}
    variable groups {}
    variable complain {}
}

# The command is given a sentence for the user when saving fails.
proc settings::onFailure {command} {
    variable complain $command
}

proc settings::path {} {
    if {[info exists ::env(XDG_CONFIG_HOME)] && $::env(XDG_CONFIG_HOME) ne ""} {
        return [file join $::env(XDG_CONFIG_HOME) runview settings.ini]
    }
    set home [expr {[info exists ::env(HOME)] ? $::env(HOME) : "."}]
    file join $home .config runview settings.ini
}

# Moves a damaged file to a name that no other has, and returns that.
proc settings::setAside {path} {
    set kept $path.damaged
    for {set number 2} {[file exists $kept]} {incr number} {
        set kept $path.damaged-$number
    }
    file rename -- $path $kept
    return $kept
}

# Returns a sentence if the file was damaged. It is then set aside, not overwritten.
proc settings::load {} {
    variable groups {}
    if {![file exists [path]] || ![catch {runview::keyfile read [path]} result]} {
        set groups [expr {[file exists [path]] ? $result : {}}]
        return ""
    }
    if {[catch {setAside [path]} kept]} {
        return "The settings in [path] cannot be read, so the defaults are in use."
    }
    return "The settings could not be read, so the defaults are in use. The old file is now $kept."
}

proc settings::get {key default} {
    variable groups
    expr {[dict exists $groups window $key] ? [dict get $groups window $key] : $default}
}

proc settings::getNumber {key default least most} {
    set value [get $key $default]
    if {![regexp {^(0|[1-9][0-9]{0,5})(\.[0-9]+)?$} $value]} {
        return $default
    }
    expr {min(max($value, $least), $most)}
}

# Another window may have saved since this one loaded, so changes go on top of the file as it is.
proc settings::Change {script} {
    variable FORMAT
    variable groups
    variable complain
    set isDamaged [expr {[catch {set groups [runview::keyfile read [path]]}] && [file exists [path]]}]
    uplevel 1 $script
    if {![dict exists $groups runview format]} {
        dict set groups runview format $FORMAT
    }
    try {
        file mkdir [file dirname [path]]
        set kept [expr {$isDamaged ? [setAside [path]] : ""}]
        runview::keyfile write [path] $groups
        if {$isDamaged && $complain ne ""} {
            {*}$complain "The settings could not be read, and were saved afresh. The old file is now $kept."
        }
    } on error {problem} {
        if {$complain ne ""} {
            {*}$complain "The settings were not saved. $problem"
        }
    }
}

proc settings::put {args} {
    variable groups
    Change {
        foreach {key value} $args {
            dict set groups window $key $value
        }
    }
}

# The paths and the options of each recent run, the latest first. A run's first path is `fileN`;
# `withN` has any others, and `patternN` and `readerN` tell how it was read.
proc settings::recent {} {
    variable READING_OPTIONS
    variable groups
    set stored [expr {[dict exists $groups recent] ? [dict get $groups recent] : {}}]
    lmap key [dict keys $stored file*] {
        set number [string range $key 4 end]
        set paths [list [dict get $stored $key]]
        if {[dict exists $stored with$number] && [string is list [dict get $stored with$number]]} {
            lappend paths {*}[dict get $stored with$number]
        }
        set options {}
        foreach option $READING_OPTIONS {
            if {[dict exists $stored [string range $option 1 end]$number]} {
                lappend options $option [dict get $stored [string range $option 1 end]$number]
            }
        }
        list $paths $options
    }
}

proc settings::addRecent {paths options} {
    variable RECENT_LIMIT
    variable groups
    Change {
        set runs [linsert [lsearch -all -inline -exact -not -index 0 [recent] $paths] 0 [list $paths $options]]
        dict set groups recent {}
        set number 0
        foreach run [lrange $runs 0 $RECENT_LIMIT-1] {
            set others [lassign [lindex $run 0] first]
            dict set groups recent file[incr number] $first
            if {$others ne {}} {
                dict set groups recent with$number $others
            }
            foreach {option value} [lindex $run 1] {
                dict set groups recent [string range $option 1 end]$number $value
            }
        }
    }
}
