# tclsh seeds.tcl FOLDER: writes each target's first inputs into FOLDER/TARGET. They are cut from
# the samples, and from the strings in the tests and the manual; those in cases/TARGET once
# failed. FOLDER/TARGET.dict gets the words that its parser knows, which libFuzzer cannot see in a
# scanner's tables or a regular expression.

set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set folder [lindex $argv 0]
set longest 4000

proc contents {name} {
    set channel [open $::root/$name rb]
    try {read $channel} finally {close $channel}
}

proc matching {patterns} {
    lsort [glob -directory $::root -tails {*}$patterns]
}

proc cut {text {length 0}} {
    set length [expr {$length > 0 ? $length : $::longest}]
    set end [string last \n $text $length]
    string range $text 0 [expr {[string length $text] <= $length || $end < 0 ? $length : $end}]
}

# The beginning of each, and its first lines with its last.
proc samples {args} {
    concat {*}[lmap name [matching [lmap pattern $args {string cat sample-logs/ $pattern}]] {
        set text [contents $name]
        list [cut $text] [cut $text 800] [cut $text 2500][string range $text end-1400 end]
    }]
}

# One input with a part for each sample.
proc together {args} {
    join [lmap name [matching [lmap pattern $args {string cat sample-logs/ $pattern}]] {
        cut [contents $name] [expr {$::longest / 2}]
    }] \f
}

proc bracedWords {text} {
    set opened {}
    set words {}
    foreach place [regexp -all -inline -indices {\\.|[{}]} $text] {
        lassign $place start end
        if {$start == $end && [string index $text $start] eq "\{"} {
            lappend opened $start
        } elseif {$start == $end && [llength $opened] > 0} {
            lappend words [string range $text [lindex $opened end]+1 $end-1]
            set opened [lrange $opened 0 end-1]
        }
    }
    return $words
}

# The strings in those tests and pages that match the expression, and are not code.
proc strings {files expression} {
    set found {}
    foreach name [matching $files] {
        set text [contents $name]
        lappend found {*}[bracedWords $text]
        foreach {- quoted} [regexp -all -inline {"((?:\\.|[^"\\])*)"} $text] {
            lappend found [subst -nocommands -novariables $quoted]
        }
        if {[file extension $name] eq ".md"} {
            lappend found {*}[split $text `']
        }
    }
    lmap text [lsort -unique $found] {
        if {![regexp $expression $text] || [regexp {\$[a-z]|\[(list|dict|runview) } $text]} continue
        cut [regsub -all -line {^ *\|} [string trim $text " \n"] ""]
    }
}

proc save {name text} {
    set channel [open $::folder/$name wb]
    puts -nonewline $channel $text
    close $channel
}

proc dictionary {sources} {
    set words [list {"\x0c"} {"4000000000"} {"9223372036854775807"} {"1e308"}]
    foreach name [matching $sources] {
        set text [regsub -all -line {^#include.*} [contents $name] ""]
        foreach word [regexp -all -inline {"[ -~]*?"} $text] {
            if {[regexp {^"[^\\%]{1,40}"$} $word]} {lappend words $word}
        }
    }
    join [lsort -unique $words] \n
}

proc target {name sources args} {
    file mkdir $::folder/$name
    save $name.dict [dictionary $sources]
    set cases [lmap case [glob -nocomplain -directory $::root -tails tests/fuzz/cases/$name/*] {
        contents $case
    }]
    foreach seed [lsort -unique [concat $cases {*}$args]] {
        save $name/[format %03d [incr number]] $seed
    }
}

proc lined {texts} {
    lmap text $texts {string cat $text \n}
}

proc recording {version size method cost} {
    set text "runview-energy|1\nversion|$version\ntest|t$size\ntime|$version\ninput|n=$size\n"
    foreach run {1 2} {
        append text "run|$method|fine|10|0.001|0\nfunction|main|a.c:1|1|0|90|9|9|1|1|1|1|0.5|0\n" \
            "function|step|a.c:9|$cost|0.1|${cost}0$run|9|9|1|1|1|$cost|$cost.$run|0\n" \
            "caller|main|a.c:3|$cost\nline|a.c:10||$cost\nlibrary|qsort||$cost\n"
        foreach mode {1 2 3 4} {
            append text "call|0.[expr {$mode > 2 ? $cost : 1}]|mode|$mode|kind|fast\n"
        }
    }
    string map {| \t} ${text}end\n
}

set tables {tests/tcl/tables.test docs/formats.md}
set plans {tests/tcl/plan_formats.test docs/plan-formats.md}
set traces {tests/tcl/json_traces.test docs/formats.md}
set greenhouse [contents sample-logs/greenhouse.txt]
set profiles [lmap body [strings tests/tcl/energy.test {^f[ln]=}] {string cat "events: Ir\n" $body}]

target csv src/readers/table/*.c \
    [samples *.?sv] [lined [strings $tables {^[^\n]*name[^\n]*[,;\t].*\n}]]
target jsonl src/readers/table/*.c \
    [samples greenhouse.jsonl] [lined [strings $tables {^\s*[\[\{].*"name"}]]
target chrome src/readers/json/chrome*.c \
    [samples camera.trace.json] [strings $traces {^\s*[\[\{].*"ph"}] \
    [list "\[[join [lmap event [strings $traces {^[^\n]*"ph"[^\n]*\}$}] {
        if {[string index $event 0] ne "\{"} continue
        set event
    }] ,\n]\]"]
target otlp src/readers/json/otlp*.c \
    [samples shop.otlp.jsonl] [strings $traces {^\s*\{.*[sS]pan}]
target ros2-text src/readers/ros2/*.c \
    [samples ros2-pipeline.txt] \
    [list [regsub -all 0x55f52900 [cut [contents sample-logs/ros2-pipeline.txt] 12000] 0x]]
target shiviz src/readers/shiviz/*.c \
    [samples commit.shiviz.txt] [lined [strings tests/tcl/vector_clocks.test {\{"}]]
target dbus {grammar/dbus.l src/readers/dbus/*.c} \
    [samples rover.dbus.txt] [lined [strings tests/tcl/dbus.test {serial=|\t}]]
target plan grammar/plan.? \
    [samples plans/*.plan probe.plan] \
    [lined [strings {tests/tcl/plan.test docs/plan-formats.md} {\n *\|? *token }]]
target europa src/readers/plan/europa.c \
    [samples plans/*.europa.txt] [list [together plans/telescope.*]] \
    [lined [strings $plans {Key=|\*\*\*}]]
target trex src/readers/plan/trex*.c \
    [samples plans/*.tr.log] [lined [strings $plans {^\s*\|?\[\d+\]}]]
target pddl src/readers/plan/pddl*.c \
    [samples plans/orchard.*] [list [together plans/orchard.*]] \
    [lined [strings $plans {\d: *\(}]]
target pattern src/readers/table/*.c \
    [lmap pattern [strings [concat $tables tests/tcl/vector_clocks.test] {^\S*\(\?<}] {
    string cat $pattern \f [expr {[string match *<clock>* $pattern]
        ? [contents sample-logs/commit.shiviz.txt] : $greenhouse}]
}]
target options {src/base/timestamp.c src/readers/{load_options,time_range}.c} \
    [lined {
    from=16:40:02.5\nto=16:41 from=59997.5 to=2027-01-02T17:41:40.5+01:00 last=200ms replay=2x
    {offset=a.log=-1.5 s} offset=b.log=5min {5:41:40 PM} {Jan  2 17:41:40} 1798908100123456789
}] [list last=1s\nfrom=06:30:01\f[together greenhouse.csv] offset=a.log=1h\f[together shop.*]] \
    [strings $tables {^[^\n]{0,20}\d\d:\d\d[^\n]{0,20}$}]
target query {grammar/query.l src/query/*.c} \
    [strings {docs/queries.md tests/tcl/detective.test} {^[^\n]{0,60}[a-z\]][:<>=][^\n]{1,60}$}]
target payload src/query/payload.c \
    [list "data\[2\]\[1\]\f{17, 3.70, \[0.40, -0.39\], \"locked\"}" \
    "data.at\[0\]\f{\"at\":\[1e3,{\"a\":null}\],\"b\":\"\\u00e9\"}" star_fix=seq,time\f0x1f]
target rules {grammar/rules.? src/query/*.c} \
    [samples *.rules] \
    [lmap case [matching sample-logs/blame/*] {
        set name blame/[file tail $case]
        string cat [together $name/*.rules] \f [together $name/*.csv]
    }] \
    [lmap rule [strings {tests/tcl/rules.test tests/tcl/blame.test docs/rules.md docs/blame.md} \
            {^\s*(each|never|rule|component|system|ignore|after|between) |^\w+ (occurs|only|always) }] {
        regsub -all {\mb\M} [regsub -all {\m[ax]\M} $rule imu_sample] attitude_state
    }]
target key-files src/{draw/view,energy/cost_model}.c \
    [strings {docs/window.md} {\[runview\]}] [list \
    "\[runview\]\nformat=1\n\[dismissed\]\nbacklog=Known\n" \
    "\[model\]\nformat = 1\ninstruction_pj = 70\nleast_change_percent = 2\n" \
    [join [lmap {- line} [regexp -all -inline -line {^    "(\[.*)";?$} \
        [contents tests/unit/test_view.c]] {subst -nocommands -novariables $line}] ""]]
target callgrind src/energy/{callgrind,call_graph}.c $profiles [lmap profile $profiles {
    string cat $profile \f [regsub -all {00\M} $profile 900]
}] [list "creator: callgrind-3\npositions: instr line\nevent: sysTime : (elapsed ns)\nevents: Ir Dr\
    sysTime\nob=/app\nfn=a\n0x10 1 5 . 7\ncob=/lib/libc.so.6\ncfn=malloc\ncalls=2 0x20 3\n+1 * 9\ntotals: 14\n"]
target history src/energy/recording.c \
    [lmap method {log {callgrind instructions}} {
    join [lmap version {1 2 3} cost {2 2 7} {recording $version 1 $method $cost}] \f
}] [list [join [lmap version {1 1 1 1 2 2 2 2} size {1 2 3 4 1 2 3 4} cost {1 2 3 4 1 2 9 16} {
    recording $version $size callgrind $cost
}] \f]]
target central grammar/central.l \
    [samples *.log] [lined [strings tests/tcl/reader.test {\n *\|}]]
