# Drives the real window with events, as a user would.

source [file dirname [info script]]/support.tcl
package require runview::window
runview::window::startTk

set chart .panes.main.plot.chart
set logText .panes.main.log.text
set sideText .panes.side.text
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

proc awaitLoading {} {
    await {![winfo ismapped .status.cancel]}
    focus -force $::chart
    update
}

proc openLog {args} {
    $::app open $args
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
        event generate [focus -lastfor .] <[regsub {^(Control-)?} $key {\1Key-}]>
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
