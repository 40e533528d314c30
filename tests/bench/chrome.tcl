# Loading a Chrome trace, against yajl parsing it.

# One line, a thread at a time, as Chrome writes it. Each of 8 threads runs tasks that have a slice
# inside and post a task to the next thread: a million slices and nearly half a million flows.
proc inputs::chromeTrace {folder} {
    Make $folder/slices.json channel {
        puts -nonewline $channel "\{\"traceEvents\":\["
        for {set tid 0} {$tid < 8} {incr tid} {
            set where "\"pid\":4120,\"tid\":[expr {4120 + $tid}]"
            puts -nonewline $channel "[expr {$tid > 0 ? "," : ""}]{\"args\":{\"name\":\"worker $tid\"},\"cat\":\"__metadata\",\"name\":\"thread_name\",\"ph\":\"M\",$where}"
            for {set task 0} {$task < 62500} {incr task} {
                set ts [expr {9632361274 + $task * 400 + $tid * 47 + $task * 7919 % 13}]
                set slices [format {,{"args":{"src_file":"pipeline.cc","frame":%d},"cat":"toplevel","dur":90,"name":"RunTask","ph":"X",%s,"ts":%s}} $task $where $ts]
                append slices [format {,{"args":{},"cat":"pipeline","dur":40,"name":"Stage%d","ph":"X",%s,"ts":%s}} [expr {$task % 20}] $where [expr {$ts + 10}]]
                if {$tid > 0} {
                    append slices [format {,{"bp":"e","cat":"task","id":%d,"name":"PostTask","ph":"f",%s,"ts":%s}} [expr {$task * 8 + $tid - 1}] $where $ts]
                }
                if {$tid < 7} {
                    append slices [format {,{"cat":"task","id":%d,"name":"PostTask","ph":"s",%s,"ts":%s}} [expr {$task * 8 + $tid}] $where [expr {$ts + 20}]]
                }
                puts -nonewline $channel $slices
            }
        }
        puts $channel "\]\}"
    }
}

proc benchChrome {log} {
    set trace [inputs::chromeTrace $::folder]
    set results [measure [dict create \
        "yajl, parsing only" [list [file dirname $::runview]/tests/parse_json $trace] \
        "runview summary" [list $::runview summary $trace]]]
    puts "A Chrome trace of a million slices with flows, [expr {[file size $trace] / 1000000}] MB"
    dict for {name result} $results {
        row $name [format "%.2f s, %.0f MB" {*}$result]
    }
    lassign [dict values $results] theirs ours
    limit "time against yajl's" [expr {[lindex $ours 0] / [lindex $theirs 0]}] 2 times
}
