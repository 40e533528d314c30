# Histories made of written profiles and traces.

proc addProfile {history version test body args} {
    runview::energy add -history $history -version $version -test $test {*}$args [log "events: Ir\n$body" profile.out]
}

# `main` calls `step` so many times, at `each` instructions a call.
proc addSteps {history version test calls each args} {
    addProfile $history $version $test "fl=a.c\nfn=main\n3 1000\ncfn=step\ncalls=$calls 10\n4 [expr {$calls * $each}]
        fn=step\n10 [expr {$calls * $each}]" {*}$args
}

# A trace of 400 calls of `decode`, whose microseconds are an expression of $mode and $size.
proc addTrace {history version duration} {
    expr {srand([incr ::seed])}
    for {set i 0} {$i < 400} {incr i} {
        set mode [expr {int(rand() * 8)}]
        set size [expr {10 * int(rand() * 100)}]
        lappend events [format {{"ph":"X","name":"decode","pid":1,"tid":1,"ts":%d,"dur":%d,"args":{"seq":%d,"mode":%d,"size":%d}}} \
            [expr {$i * 10000}] [expr "int(($duration) * (0.9 + 0.2 * rand()))"] $i $mode $size]
        lappend events [format {{"ph":"X","name":"send","pid":1,"tid":2,"ts":%d,"dur":100}} [expr {$i * 10000}]]
    }
    runview::energy add -history $history -version $version -test flight [writeFile trace.json "\[[join $events ,\n]\]"]
}

# A table of `count` commands, `gap` seconds apart, whose milliseconds are an expression of $i, $ch and $len.
proc addTable {history version count duration {gap 0.02} {tail ""}} {
    set text name,from,to,sent,started,ended,data\n
    for {set i 0} {$i < $count} {incr i} {
        lassign [list [expr {$i % 16}] [expr {$i * 37 % 251}] [expr {$i * $gap + 1e-6}]] ch len time
        append text [format "cmd,a,b,%.6f,%.6f,%.6f,\"{\"\"ch\"\":%d,\"\"len\"\":%d}\"\n" \
            $time $time [expr {$time + [expr $duration] / 1000.0}] $ch $len]
    }
    runview energy add --history $history --version $version --test t [writeFile table.csv $text$tail]
}

proc report {history args} {
    runview::energy report -history $history {*}$args
}

proc verdicts {history args} {
    concat {*}[lmap test [dict get [report $history {*}$args] tests] {pick $test {name verdict}}]
}

proc firstTest {history keys args} {
    pick [lindex [dict get [report $history {*}$args] tests] 0] $keys
}

proc firstSuspect {history keys args} {
    pick [lindex [dict get [report $history {*}$args] suspects] 0] $keys
}
