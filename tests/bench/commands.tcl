# Every command and every long Tcl subcommand, at three sizes of both shapes of log.

proc threeSizes {} {
    list 1000 $::medium $::large
}

proc growthRow {label times} {
    set ratio [expr {[lindex $times end] / max([lindex $times end-1], 0.001)}]
    set cells [join [lmap time $times {format "%11.1f" $time}] ""]
    # What is over within a frame has no growth worth the name.
    verdict $label [format "%s ms %6.1f times" $cells $ratio] [expr {$ratio <= 12 || [lindex $times end] < 16}]
}

proc sizesHeading {title} {
    puts [format "%-48s %s" $title [join [lmap size [threeSizes] {format %11s [runview::look count $size]}] ""]]
}

# A tight contract on the first handler from a delivery on that sends something.
proc contractAfter {run id} {
    while {[$run children $id 1] eq ""} {
        incr id
    }
    set request [$run delivery $id]
    set promise "answers [dict get $request name] with [dict get [$run delivery [$run children $id 1]] name] within 1 ms"
    return "component [dict get $request to] $promise\nsystem $promise"
}

# The middle delivery, and rules about messages like it.
proc commandSubject {run} {
    set middle [$run delivery [expr {[dict get [$run status] deliveries] / 2}]]
    dict with middle {}
    dict create id $id line $line name $name \
        rules [temporaryFile "each $name is followed within 200 ms by a $name with the same data\[1\]"] \
        contracts [temporaryFile [contractAfter $run $id]]
}

proc commandLines {log subject} {
    dict with subject {}
    set output $::folder/output
    dict create \
        summary summary \
        "search, a name" [list search name:$name] \
        "search, a duration" {search took>1s} \
        "search, a word" {search absent} \
        "search, an expression" {search {data:/7\.5.*777/}} \
        "search, a field" {search {data[0]=17}} \
        "search --lines" {search --lines 0.777} \
        "search, all as text" {search ""} \
        "search, all as CSV" {search --format csv ""} \
        "search, all as JSON" {search --format json ""} \
        stats stats \
        trace [list trace --id $id] \
        "trace --forward" [list trace --id $id --forward] \
        "trace --happened-before" [list trace --id $id --happened-before] \
        "trace --versus" [list trace --id 1 --versus $line] \
        "trace --data" [list trace --id $id --data any] \
        tree tree \
        "plot, as text" {plot took ""} \
        "plot, a field as a picture" [list plot {data[0]} "" -o $output.png] \
        check check \
        "check --rules" [list check --rules $rules] \
        learn learn \
        blame [list blame --rules $contracts] \
        diff [list diff $log] \
        "render --hide" [list render -o $output.png --hide name:$name] \
        extract [list extract -o $output.log] \
        export {export -o -}
}

# Scripts that have `run`, and the subject's keys, as variables.
set subcommandScripts {
    "delivery, children, flow" {$run delivery $id; $run children $id; $run flow $id 12}
    "at, lines, place, nearest" {$run at $line; $run lines $line 50; $run place $line; $run nearest 0}
    "status, summary, values" {$run status; $run summary; $run values name}
    "search, the first ten" {$run search "" 10}
    find {countHits $run took>0}
    "find, sorted" {set hits [$run find ""]; while {[$hits update]} {}; $hits sort took; $hits ids 0 9; $hits close}
    grep {$run grep absent 1 2000000000}
    order {$run order 1 $id}
    lineage {[dict get [$run lineage $id] ages] close}
    stats {$run stats}
    plot {[$run plot period] close}
    shapes {set shapes [$run shapes]; $shapes narrow name:$name; $shapes open $id; $shapes close}
    check {$run check -limit 0}
}

# Short times vary the most, so they are taken again.
proc bestMilliseconds {script} {
    set times [uplevel 1 [list milliseconds $script]]
    while {[llength $times] < 3 && [lindex $times 0] < 2000} {
        lappend times [uplevel 1 [list milliseconds $script]]
    }
    tcl::mathfunc::min {*}$times
}

# Adds one log's times to the lists in the dict that `timesName` names.
proc timeCommands {log timesName} {
    upvar 1 $timesName times
    set run [runview::open $log]
    set subject [commandSubject $run]
    dict with subject {}
    dict for {label script} $::subcommandScripts {
        dict lappend times "\$run $label" [bestMilliseconds $script]
    }
    $run close
    dict for {label words} [commandLines $log $subject] {
        dict lappend times $label [bestMilliseconds {quietly {*}$words $log}]
    }
    file delete $rules $contracts {*}[glob $::folder/output.*]
}

proc benchCommands {unused} {
    foreach shape $::shapes {
        set times {}
        foreach size [threeSizes] {
            timeCommands [inputs::shaped $::folder $shape $size] times
        }
        sizesHeading "Commands on $shape (goal at most 12 times)"
        dict for {label each} $times {
            growthRow $label $each
        }
    }
}
