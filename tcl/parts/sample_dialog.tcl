# Chooses among the samples, by subject.

oo::class create SampleDialog {
    superclass Component
    variable Widget List Samples Command

    # The command gets the chosen sample.
    constructor {command} {
        destroy .samples
        next [::runview::window::widgets::dialog .samples Samples]
        set Command $command
        set body [widgets::dialogBody $Widget]
        set tabs [TabBar new $body.tabs [concat {*}[lmap subject [samples::subjects] {list subject[incr number] $subject}]] \
            [my Callback ShowSubject]]
        set List [ListView new $body.list rows [my Callback Rows] activate [my Callback Open] choose [my Callback ShowFiles]]
        $List setColumns {title Sample 130 w about "What happens" -1 w}
        [$List canvas] configure -width [theme::px 580] -height [expr {11 * [theme::px 22]}]
        keyboard::bindKeys [$List canvas] [list $tabs step] {Left -1 Right 1}
        grid $body.tabs -sticky w -pady [theme::px 0 8]
        grid $body.list -sticky nswe
        grid [widgets::dialogEnd $body.end Open [my Callback OpenCurrent]] -sticky we -pady [theme::px 10 0]
        grid rowconfigure $body 1 -weight 1
        grid columnconfigure $body 0 -weight 1
        $tabs choose [$tabs chosen]
        widgets::showDialog $Widget [$List canvas]
    }

    method ShowSubject {tab} {
        set Samples [samples::of [$Widget.body.tabs.$tab cget -text]]
        $List setCount [llength $Samples]
        $List setCurrent 0
        my ShowFiles 0
    }

    method Rows {first count} {
        lmap sample [lrange $Samples $first [expr {$first + $count - 1}]] {
            dict create cells [list [dict get $sample title] [dict get $sample about]]
        }
    }

    method ShowFiles {index} {
        set paths [concat {*}[dict values [dict remove [lindex $Samples $index] title about pattern]]]
        $Widget.body.end.note configure -text [join [lmap path $paths {file tail $path}] ", "]
    }

    method OpenCurrent {} {
        my Open [$List current]
    }

    method Open {index} {
        after idle [list {*}$Command [lindex $Samples $index]]
        destroy $Widget
    }
}
