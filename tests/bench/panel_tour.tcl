# Does everything that the window can do with one log. Prints for each action its label, the longest
# that input or painting had to wait and how long it took in all, in milliseconds; and once, with tracing, a
# filter, a search and findings in use, the peak bytes a delivery beyond 60 MB.
# Usage: runview script panel_tour.tcl WORK_FOLDER LOG

foreach name {measuring window commands} {
    source [file dirname [info script]]/$name.tcl
}
lassign $argv folder log

proc part {name args} {
    [app part $name] {*}$args
}

# Calls a private method, in place of a click.
proc inside {object args} {
    [info object namespace $object]::my {*}$args
}

# Each beat goes through the idle queue too, since that is where Tk paints.
proc beat {} {
    set now [clock microseconds]
    set ::longestGap [expr {max($::longestGap, $now - $::lastBeat)}]
    set ::lastBeat $now
    set ::heart [after 1 {set ::heart [after idle beat]}]
}

proc comparisonIsBusy {} {
    set windows [info class instances ::runview::window::ComparisonWindow]
    expr {$windows ne {} && ![info exists [info object namespace $windows]::Outcome]}
}

# Some parts wait 100 ms before they begin, so an action is over when all has been quiet for longer.
proc act {label script} {
    set ::longestGap 0
    set start [set ::lastBeat [clock microseconds]]
    uplevel #0 $script
    beat
    for {set end [clock microseconds]} {[clock microseconds] - $end < 150000 + $::longestGap} {pause 5} {
        if {![app work isIdle] || [comparisonIsBusy]} {
            set end [clock microseconds]
        }
    }
    after cancel $::heart
    puts [list $label [expr {$::longestGap / 1000.0}] [expr {max($end - $start, $::longestGap) / 1000.0}]]
}

proc peakBytes {} {
    set channel [open /proc/self/status]
    regexp {VmHWM:\s*(\d+)} [read $channel] -> kilobytes
    close $channel
    expr {$kilobytes * 1024}
}

app has run
pause 300
act "open, and find the problems" {session open [list $log]}
set count [dict get [session status] deliveries]
set middle [[app run] delivery [expr {$count / 2}]]
set name [runview::look quote [dict get $middle name]]
act "select" {app select [dict get $middle id]}
act "next on the row" {part actions invoke next}
act "go to a line" {part log goToLine [expr {[dict get [session status] lines] / 3}]}
act "next problem" {part actions invoke nextFault}
act "age of the data" {app select [dict get $middle id]; part actions invoke age}
act "past and future" {part actions invoke compare}
act "test for concurrency" {app select [expr {$count / 3}]}
act "search for a name" {part search search name:$name}
act "search payloads" {part search search {data:/0\.5.*7/}}
act "search for everything" {part search search id>0}
act "next hit" {part search step next}
act "hide by a query" {part arrangement include hiddenQueries name:$name 1}
act "colour by name" {part arrangement toggleColourByName}
act "sort the hits" {inside [app part results] SortBy took 1}
act "next sorted hit" {part search step next}
act "back to causes" {part actions invoke order; inside [app part results] SortBy line 0}
act "tree" {part layout showPage tree}
act "select in another tree" {app select [expr {$count / 4}]}
act "tree without a search" {part search clear}
act "statistics" {part layout showPage statistics}
act "histogram" {.panes.main.pages.statistics.bottom.head.forms.histogram invoke}
foreach grouping {module matrix} {
    act "statistics by $grouping" {.panes.main.pages.statistics.top.head.tabs.$grouping invoke}
}
puts [list memory [expr {([peakBytes] - 60e6) / $count}]]
act "save a picture" {part files savePicture $folder/tour.png}
act "timeline" {part layout showPage timeline; part arrangement reset}
act "find in the text" {
    set finder [info class instances ::runview::window::LineFinder]
    runview::window::widgets::setText [$finder widget].entry {/q.*zz/}
    inside $finder Find 1
}
act "learn and check rules" {part actions invoke learn}
act "check a rule that all break" {part rules load "never (id>0)"}
act "choose its problem" {part actions invoke nextFault; part actions invoke nextCase}
act "check a contract" {part rules load [contractAfter [app run] [dict get $middle id]]}
act "blame" {
    foreach finding [lsearch -all -inline [part checking findings] *system_contract*] {
        part blame ask $finding
    }
}
act "save as a log" {part files saveExcerpt $folder/tour.log}
file delete $folder/tour.log $folder/tour.png
act "export, and cancel" {part files saveTrace $folder/tour.json; after 1000 {app escape}}
file delete $folder/tour.json
act "compare runs" {inside [app part files] Compare [list $log]}
act "close the comparison" {destroy .comparison}
act "read again" {part rules load ""; part actions invoke reload}
act "close" {part actions invoke close}
exit
