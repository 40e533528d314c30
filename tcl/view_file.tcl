# Between a view as the window edits it and the groups of a view file, which docs/window.md describes.

namespace eval viewFile {
    variable FORMAT 1
    variable lists {
        order order  pinned pinned  hiddenModules "hidden modules"
        hiddenMessages "hidden messages"  hiddenQueries "hidden queries"
    }
}

# `unknown` keeps the groups that this version does not know.
proc viewFile::plain {} {
    return {
        sort flow filter "" order {} pinned {} hiddenModules {} groups {}
        hiddenMessages {} hiddenQueries {} colourBy status colours {} rules {}
        marks {} fields {} unknown {}
    }
}

proc viewFile::Numbered {values} {
    set number 0
    concat {*}[lmap value $values {list [incr number] $value}]
}

proc viewFile::Listed {group} {
    dict values [dict filter $group key {[0-9]*}]
}

proc viewFile::toGroups {state} {
    variable FORMAT
    variable lists
    set file [dict create runview [list format $FORMAT] \
        rows [list sort [dict get $state sort] filter [dict get $state filter]] \
        colours [list by [dict get $state colourBy] {*}[dict get $state colours]]]
    foreach {key title} $lists {
        dict set file $title [Numbered [dict get $state $key]]
    }
    dict for {title group} [dict get $state groups] {
        dict set file "group [incr groups]" [list title $title \
            collapsed [expr {[dict get $group collapsed] ? "true" : "false"}] {*}[Numbered [dict get $group modules]]]
    }
    dict for {query colour} [dict get $state rules] {
        dict set file "colour [incr rules]" [list query $query colour $colour]
    }
    foreach mark [dict get $state marks] {
        dict set file "mark [incr marks]" [list time [lindex $mark 0] note [lindex $mark 1]]
    }
    dict for {message names} [dict get $state fields] {
        dict set file "fields [incr fields]" [list message $message {*}[Numbered $names]]
    }
    dict merge $file [dict get $state unknown]
}

proc viewFile::fromGroups {file} {
    variable FORMAT
    variable lists
    if {![dict exists $file runview format] || [dict exists $file window] || [dict exists $file recent]} {
        throw RUNVIEW "That is not a view that runview saved."
    }
    set format [string trim [dict get $file runview format]]
    if {![regexp {^[0-9.]*$} $format]} {
        throw RUNVIEW "In \[runview\] of the view, format must be a number, without quotes or a comment, not \"$format\"."
    }
    if {[string trimleft $format 0] ne $FORMAT && $format ne ""} {
        throw RUNVIEW "The view was saved by a later version of runview."
    }
    set state [plain]
    dict for {title given} [dict remove $file runview] {
        set group [dict merge {title "" collapsed false query "" colour "" time "" note "" message "" sort flow filter "" by status} $given]
        set listIndex [lsearch -exact [dict values $lists] $title]
        switch -glob -- $title {
            rows {set state [dict merge $state [dict filter $group key sort filter]]}
            colours {set state [dict replace $state colourBy [dict get $group by] colours [dict remove $given by]]}
            "group *" {
                dict set state groups [dict get $group title] \
                    [list collapsed [string is true -strict [dict get $group collapsed]] modules [Listed $group]]
            }
            "colour *" {dict set state rules [dict get $group query] [dict get $group colour]}
            "fields *" {dict set state fields [dict get $group message] [Listed $group]}
            "mark *" {
                if {![regexp {^\s*(-?(?:0|[1-9]\d{0,18}))\s*$} [dict get $group time] -> time]} {
                    throw RUNVIEW "In \[$title\] of the view, time must be whole nanoseconds."
                }
                dict lappend state marks [list $time [dict get $group note]]
            }
            default {
                dict set state {*}[expr {$listIndex < 0 ? [list unknown $title $given] \
                    : [list [lindex [dict keys $lists] $listIndex] [Listed $group]]}]
            }
        }
    }
    return $state
}
