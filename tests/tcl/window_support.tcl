# Drives the real window with events, as a user would.

source [file dirname [info script]]/support.tcl
package require runview::window
runview::window::startTk

# Long work then seems immediate, however busy the machine is.
set runview::window::work::patience 60000

set chart .panes.main.pages.timeline.chart
set logText .panes.main.lower.log.text
set sideText .panes.side.text.text
set app [runview::window::Application new]
wm deiconify .

# An error in a binding would otherwise only show in the banner.
interp bgerror {} {apply {{message options} {
    puts [dict get $options -errorinfo]
    leave 1
}}}

proc await {condition} {
    set deadline [expr {[clock seconds] + 60}]
    for {update} {![uplevel 1 [list expr $condition]]} {update} {
        if {[clock seconds] > $deadline} {
            error "timed out waiting for $condition"
        }
        after 5
    }
}

proc part {name args} {
    [$::app part $name] {*}$args
}

proc awaitLoading {} {
    await {![part session isLoading]}
    focus -force $::chart
    update
}

proc openLog {args} {
    part session open $args
    awaitLoading
}

proc handle {} {
    $::chart cget -run
}

# Each gesture gets a time of its own, so that two are never taken for a double click.
set eventTime 0
proc mouse {widget event x y args} {
    event generate $widget $event -x $x -y $y -rootx [expr {[winfo rootx $widget] + $x}] \
        -rooty [expr {[winfo rooty $widget] + $y}] -time [incr ::eventTime 1000] {*}$args
    update
}

proc click {widget x y} {
    mouse $widget <Motion> $x $y
    mouse $widget <ButtonPress-1> $x $y
    mouse $widget <ButtonRelease-1> $x $y
}

proc drag {widget fromX fromY toX toY} {
    mouse $widget <ButtonPress-1> $fromX $fromY
    mouse $widget <B1-Motion> $toX $toY
    mouse $widget <ButtonRelease-1> $toX $toY
}

proc press {args} {
    foreach key $args {
        event generate [focus -lastfor .] <[regsub {^(Control-)?(Shift-)?} $key {\1\2Key-}]>
        update
    }
}

proc clickText {text words} {
    set index [$text search -exact -- $words 1.0]
    lassign [$text bbox $index] x y
    click $text [expr {$x + 2}] [expr {$y + 4}]
}

proc centreOfLine {line} {
    lassign [$::chart bbox [[handle] at $line]] left top right bottom
    list [expr {($left + $right) / 2}] [expr {($top + $bottom) / 2}]
}

proc selectedLine {} {
    expr {[$::chart select] eq "" ? "" : [dict get [[handle] delivery [$::chart select]] line]}
}

proc highlightedLines {} {
    concat {*}[lmap {first last} [$::logText tag ranges chosen] {
        lmap {- number} [regexp -all -inline -line {^ *(\d+)} [$::logText get $first $last]] {set number}
    }]
}

proc detail {label} {
    lindex [regexp -inline -line "^$label\t(.*)" [$::sideText get 1.0 end]] 1
}

# The lines of the side pane that match, with tabs as " | ".
proc sideLines {pattern} {
    lmap line [lsearch -all -inline [split [$::sideText get 1.0 end] \n] $pattern] {
        string map {\t " | " \u00a0 " "} [string trim $line]
    }
}

# The cells that a list shows, row by row.
proc listed {list} {
    update
    set rows {}
    foreach item [$list.canvas find all] {
        if {[$list.canvas type $item] eq "text"} {
            dict lappend rows [lindex [$list.canvas coords $item] 1] [$list.canvas itemcget $item -text]
        }
    }
    lrange [dict values $rows] 1 end
}

proc clickCell {list text {dx 0}} {
    foreach item [$list.canvas find all] {
        if {[$list.canvas type $item] eq "text" && [string match $text [$list.canvas itemcget $item -text]]} {
            lassign [$list.canvas bbox $item] left top right bottom
            return [click $list.canvas [expr {$left + 3 + $dx}] [expr {($top + $bottom) / 2}]]
        }
    }
    error "no cell shows $text"
}

# Fills in the prompt that is open, and returns its complaint, if it stays open.
proc answer {args} {
    set index -1
    foreach value $args {
        runview::window::widgets::setText .prompt.body.field[incr index] $value
    }
    .prompt.body.end.accept invoke
    update
    if {[winfo exists .prompt]} {
        return [.prompt.body.problem cget -text]
    }
    focus -force $::chart
    update
}

proc chooseFromPopup {widget x y label} {
    mouse $widget <ButtonPress-3> $x $y
    .popup unpost
    grab release .popup
    .popup invoke "*$label*"
    focus -force $::chart
    update
}

proc search {query} {
    part search search $query
    update
}

proc hitCount {} {
    .toolbar.search.count cget -text
}

proc viewSeconds {} {
    lassign [$::chart view] start end
    format %.2f [expr {($end - $start) / 1e9}]
}

proc bannerText {} {
    expr {[winfo ismapped .banner] ? [.banner.text cget -text] : ""}
}

proc chooseFromMenu {menu label} {
    uplevel #0 [.menu.$menu cget -postcommand]
    .menu.$menu invoke "*$label*"
    update
}
