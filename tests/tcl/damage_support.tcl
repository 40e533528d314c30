# Writes the same messages in every format, for the tests that try one kind of damage on all.

source [file join [file dirname [info script]] support.tcl]

set env(TZ) UTC
set SECOND 1000000000
set MINUTE [expr {60 * $SECOND}]
set HOUR [expr {60 * $MINUTE}]
set DAY [expr {24 * $HOUR}]
set MIDNIGHT [expr {[clock scan 2027-01-02 -format %Y-%m-%d -gmt 1] * $SECOND}]
set TEN [expr {$MIDNIGHT + 10 * $HOUR}]
set HANDLING 20000000

set timeOfDayFormats {central central-no-ids tcm tsv pattern}
set epochFormats {dbus csv jsonl json shiviz chrome otlp ros2}
set messageFormats [concat $timeOfDayFormats $epochFormats]
set planSamples {
    plan probe.plan  europa plans/telescope.europa.txt  pddl plans/orchard.pddl.txt
    trex plans/glider.tr.log
}

# A message is a dict of time (nanoseconds since 1970), name, from, to and data.
proc message {time args} {
    dict merge [dict create time $time name ping from alice to bob data hello] $args
}

# One every 100 ms.
proc steadyMessages {count {start {}}} {
    set start [expr {$start eq "" ? $::TEN : $start}]
    lmap number [numbers $count] {message [expr {$start + $number * 100000000}] data n$number}
}

proc withTime {messages place time} {
    lreplace $messages $place $place [dict replace [lindex $messages $place] time $time]
}

proc without {formats args} {
    lmap format $formats {expr {$format in $args ? [continue] : $format}}
}

proc numbers {count} {
    for {set numbers {}} {[llength $numbers] < $count} {} {lappend numbers [llength $numbers]}
    return $numbers
}

namespace eval writers {
    proc seconds {time {digits 9}} {
        format %lld.%s [expr {$time / $::SECOND}] \
            [string range [format %09lld [expr {$time % $::SECOND}]] 0 $digits-1]
    }

    proc wallClock {time {digits 9} {form %H:%M:%S}} {
        regsub {^\d+} [seconds $time $digits] [clock format [expr {$time / $::SECOND}] -format $form -gmt 1]
    }

    proc iso {time} {
        return [wallClock $time 9 %Y-%m-%dT%H:%M:%S]Z
    }

    proc quoted {text} {
        return \"[string map {\\ \\\\ \" \\\"} $text]\"
    }

    proc cell {text} {
        return \"[string map {\" \"\"} $text]\"
    }

    # Joins what the body makes of each message, whose fields, `ended` and `id` are variables there.
    proc each {messages body {separator ""}} {
        set id 0
        join [lmap message $messages {
            incr id
            dict with message {}
            set ended [expr {$time + $::HANDLING}]
            eval $body
        }] $separator
    }

    proc central {messages} {
        each $messages {
            string cat "Inform $name {$id}: $from {-1} --> $to (Sent) [wallClock $time 2]\n" \
                "    {$data}\n  Done $name {$id}: [wallClock $ended 2]\n"
        }
    }

    proc central-no-ids {messages} {
        regsub -all { \{-?\d+\}} [central $messages] ""
    }

    proc tcm {messages} {
        each $messages {
            string cat "Goal $name {$id}: TCM {0} --> ON HOLD (Inactive) [wallClock $time 2]\n" \
                "Goal $name {$id}: ON HOLD --> $to (Sent) [wallClock $time 2]\n" \
                "  Success $name {$id}: [wallClock $ended 2]\n"
        }
    }

    proc dbus {messages} {
        each $messages {
            string cat "method call time=[seconds $time 6] sender=$from -> destination=$to serial=$id" \
                " path=/; interface=org.example; member=$name\n   string \"$data\"\n" \
                "method return time=[seconds $ended 6] sender=$to -> destination=$from serial=$id" \
                " reply_serial=$id\n"
        }
    }

    proc csv {messages} {
        string cat name,from,to,data,sent,started,ended\n [each $messages {
            string cat [cell $name],[cell $from],[cell $to],[cell $data], \
                [iso $time],[iso $time],[iso $ended]\n
        }]
    }

    proc tsv {messages} {
        string cat sent\tstarted\tended\tname\tfrom\tto\tdata\n [each $messages {
            string cat [wallClock $time]\t[wallClock $time]\t[wallClock $ended]\t \
                [cell $name]\t[cell $from]\t[cell $to]\t[cell $data]\n
        }]
    }

    proc jsonl {messages} {
        each $messages {
            format {{"name":%s,"from":%s,"to":%s,"data":%s,"sent":%s,"started":%s,"ended":%s}%s} \
                [quoted $name] [quoted $from] [quoted $to] [quoted $data] \
                [seconds $time] [seconds $time] [seconds $ended] \n
        }
    }

    proc json {messages} {
        return "\[\n[string map [list \n ,\n] [string trim [jsonl $messages]]]\n\]\n"
    }

    proc pattern {messages} {
        each $messages {string cat "[wallClock $time] $from > $to $name ($data) [wallClock $ended]\n"}
    }

    proc shiviz {messages} {
        each $messages {string cat "$time $to {[quoted $to]:$id}\n$name $data\n"}
    }

    proc chrome {messages} {
        set thread [format {{"name":"thread_name","ph":"M","pid":1,"tid":1,"args":{"name":%s}}} \
            [quoted [dict get [lindex $messages 0] to]]]
        return "{\"traceEvents\":\[\n$thread,\n[each $messages {
            format {{"name":%s,"ph":"X","pid":1,"tid":1,"ts":%lld.%03d,"dur":%d,"args":{"text":%s}}} \
                [quoted $name] [expr {$time / 1000}] [expr {$time % 1000}] [expr {$::HANDLING / 1000}] \
                [quoted $data]
        } ,\n]\n\]}\n"
    }

    proc attribute {key value} {
        format {"attributes":[{"key":"%s","value":{"stringValue":%s}}]} $key [quoted $value]
    }

    proc otlp {messages} {
        each $messages {
            set span [format {"traceId":"%032x","spanId":"%016x","name":%s} $id $id [quoted $name]]
            append span [format {,"startTimeUnixNano":"%lld","endTimeUnixNano":"%lld",} $time $ended]
            format {{"resourceSpans":[{"resource":{%s},"scopeSpans":[{"spans":[{%s}]}]}]}%s} \
                [attribute service.name $to] $span[attribute text $data] \n
        }
    }

    proc rosEvent {time event} {
        return "[seconds $time] host program\[1/1\] ros2:$event\n"
    }

    # A trace has no payloads.
    proc ros2 {messages} {
        set first [lindex $messages 0]
        set text ""
        foreach event [list \
            "rcl_node_init node_handle=0x1 rmw_handle=0x2 node_name=[quoted [dict get $first to]] namespace=\"/\"" \
            "rcl_subscription_init subscription_handle=0x3 node_handle=0x1 rmw_subscription_handle=0x4\
                topic_name=[quoted [dict get $first name]] queue_depth=10" \
            "rclcpp_subscription_init subscription_handle=0x3 subscription=0x5" \
            "rclcpp_subscription_callback_added subscription=0x5 callback=0x6"] {
            append text [rosEvent [dict get $first time] $event]
        }
        string cat $text [each $messages {
            string cat [rosEvent $time "callback_start callback=0x6 is_intra_process=0"] \
                [rosEvent $ended "callback_end callback=0x6"]
        }]
    }
}

proc optionsFor {format {prefix -}} {
    if {$format eq "pattern"} {
        list ${prefix}pattern {^(?<started>[\d:.]+) (?<from>\S+) > (?<to>\S+) (?<name>\S+) \((?<data>.*)\) (?<ended>\S+)$}
    }
}

# Writes the text, and returns the arguments with which runview::open reads it.
proc saved {format text {encoding utf-8}} {
    list {*}[optionsFor $format] -- [writeFile $format.log $text $encoding]
}

proc written {format messages} {
    saved $format [writers::$format $messages]
}

# The first time of each delivery, in nanoseconds since 1970 whatever the format's clock.
proc epochTimes {format run} {
    lmap delivery [$run search ""] {
        dict with delivery {}
        if {"$sent$started" eq ""} continue
        expr {($sent ne "" ? $sent : $started) + ($format in $::timeOfDayFormats ? $::MIDNIGHT : 0)}
    }
}

# All that was read.
proc fingerprint {arguments} {
    withRun $arguments {
        list [lmap delivery [$run search ""] {dict remove $delivery file}] [dict get [$run status] warnings] \
            [expr {[dict get [$run summary] reader] in {plan europa pddl trex} ? [dict get [$run plan] tokens] : ""}]
    }
}

proc textOf {format} {
    if {[dict exists $::planSamples $format]} {
        return [readFile $::samples/[dict get $::planSamples $format]]
    }
    writers::$format [steadyMessages 40]
}

set allFormats [concat $messageFormats [dict keys $planSamples]]

proc pause {} {
    after 10 {set ::waited 1}
    vwait ::waited
}

proc awaitDeliveries {run count} {
    for {set tries 0} {$tries < 1000 && [llength [$run search ""]] < $count} {incr tries} {
        pause
    }
    llength [$run search ""]
}

# Makes a test for each format, with `format` set in its body and in its expected result.
proc testEach {formats name description body expected} {
    foreach format $formats {
        set ::format $format
        uplevel #0 [list test $name-$format $description -body $body -result [uplevel #0 [list subst $expected]]]
    }
}
