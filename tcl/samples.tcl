# The sample logs that come with runview, and what each is there to show.

namespace eval samples {
    # By subject: a title, what happens, and how it is opened. That is `logs`, with `rules` or a
    # `pattern`; or `compare`, or `energy`.
    variable table {
        Messages {
            Backlog "A module falls behind, and its queue grows" {logs backlog.log}
            Healthy "The same system, keeping up" {logs healthy.log}
            Faults "A crash, dropped messages, two handlers at once" {logs faults.log}
            "Stale data" "A command acts on ever older data" {logs stale.log rules stale.rules}
            Queries "Nested queries, one of them never answered" {logs queries.log}
            "Broken order" "A regular order of messages changes at line 225" {logs pattern.log}
            Flood "117,024 deliveries through twelve modules" {logs flood.log.xz}
        }
        Plans {
            Probe "A spacecraft’s plan, and the slow turn that breaks it" {logs {probe.plan probe.log}}
            Ripple "A slow turn puts a downlink at risk before it is due" {logs plans/ripple.plan}
            "Two tokens" "The smallest example of bounds" {logs plans/two-tokens.plan}
            "Too early" "A token starts before the one that it must follow" {logs plans/too-early.plan}
            "On time" "150 tokens, and nothing breaks" {logs plans/on-time.plan}
            Slips "Three of 150 tokens overrun, and break 46 constraints" {logs plans/slips.plan}
            EUROPA "A telescope’s slew ends 4 s after its window" {logs {plans/telescope.europa.txt plans/telescope.events}}
            PDDL "An orchard robot runs late, with an unplanned action" {logs {plans/orchard.pddl.txt plans/orchard.happenings}}
            T-REX "A glider’s dive overruns, and the next goal is cancelled" {logs plans/glider.tr.log}
        }
        Blame {
            "Late thrusters" "Whose broken timing contract delayed the command?" {logs backlog.log rules backlog.rules}
            "Cruise control 1" "Two components are each necessary for the failure"
                {logs {blame/cruise-1/ACC.csv blame/cruise-1/OR.csv} rules blame/cruise-1/contracts.rules}
            "Cruise control 2" "Two break their contracts, but only one is to blame"
                {logs {blame/cruise-2/ACC.csv blame/cruise-2/OR.csv} rules blame/cruise-2/contracts.rules}
            "Travel debits" "One hotel is necessary and sufficient, the other neither"
                {logs {blame/travel-debits/agency.csv blame/travel-debits/hotel1.csv blame/travel-debits/hotel2.csv}
                    rules blame/travel-debits/contracts.rules}
            "Travel acks" "Either hotel alone is sufficient for the failure"
                {logs {blame/travel-acks/agency.csv blame/travel-acks/hotel1.csv blame/travel-acks/hotel2.csv}
                    rules blame/travel-acks/contracts.rules}
        }
        Versions {
            "Two runs" "What changed between a healthy run and a slow one" {compare {healthy.log backlog.log}}
            Energy "Which function made searching a catalogue dearer" {energy energy/history}
        }
        Formats {
            "ROS 2" "A pipeline of three nodes" {logs ros2-pipeline.txt}
            D-Bus "A rover’s camera queues up, and later crashes" {logs rover.dbus.txt}
            "Chrome trace" "One slow inference makes frames queue" {logs camera.trace.json}
            OpenTelemetry "Of three orders, the last fails in the stock service" {logs shop.otlp.jsonl}
            "Vector clocks" "A two-phase commit, without times" {logs commit.shiviz.txt}
            CSV "A greenhouse’s pump falls behind" {logs greenhouse.csv}
            TSV "The same run, with tabs" {logs greenhouse.tsv}
            "JSON Lines" "The same run, as an object on each line" {logs greenhouse.jsonl}
            "Any text" "The same run, read with a pattern"
                {logs greenhouse.txt pattern {^(?<sent>\S+) \[(?<from>\w+)\] (?<name>\w+) -> (?<to>\w+) (?<data>.*) ran (?<started>\S+) to (?<ended>\S+)}}
        }
        "Logging options" {
            "Default flags" "What CMU IPC’s server logs unless told otherwise" {logs default-flags.log}
            "Backlog, no ids" "Causes and ends are inferred, and marked so" {logs backlog-no-ids.log}
            "Healthy, no ids" "The same system, keeping up" {logs healthy-no-ids.log}
            "Faults, no ids" "The crash and the drops, with less to go on" {logs faults-no-ids.log}
            "No times" "Laid out by line number" {logs no-times.log}
            Midnight "Times of day, across midnight" {logs midnight.log}
            Housekeeping "With the server’s own messages, which the File menu shows" {logs all-internal.log}
        }
    }
    # On the first page.
    variable featured {Backlog Faults "Stale data" Probe "Two runs"}
}

proc samples::subjects {} {
    variable table
    dict keys $table
}

# Dicts of `title` and `about`, and the keys that say how to open it, with whole paths.
proc samples::of {subject} {
    variable table
    lmap {title about how} [dict get $table $subject] {
        dict merge [list title $title about $about] $how [dict map {key names} [dict remove $how pattern] {
            lmap name $names {file join $::runview::window::samples $name}
        }]
    }
}

# Takes a normalized path. The folder may be a link, which only a name within it resolves.
proc samples::holds {path} {
    expr {[string first [file dirname [file normalize $::runview::window::samples/README.md]]/ $path] == 0}
}

proc samples::titled {title} {
    lsearch -inline -exact -index 1 [concat {*}[lmap subject [subjects] {of $subject}]] $title
}

proc samples::featured {} {
    variable featured
    lmap title $featured {titled $title}
}
