# Asks for the pattern of a text log, and shows what it makes of the first lines while it is typed.

oo::class create PatternDialog {
    superclass Component
    variable Widget Entry List Command Head Lines Rows

    # The command gets the pattern. Without one to start from, the dialog suggests one.
    constructor {path pattern command} {
        destroy .pattern
        next [::runview::window::widgets::dialog .pattern "Read with a pattern"]
        lassign [list $command "" {} {}] Command Head Lines Rows
        my Build $path
        widgets::setText $Entry $pattern
        widgets::showDialog $Widget $Entry
        try {
            # This takes any line, so the head of the log can be read also if it is compressed.
            set Head [runview::open -command [my Callback TakeHead] -pattern {(?<name>.)(?<to>.?)} -- $path]
        } trap RUNVIEW {problem} {
            my Say $problem Error.TLabel
        }
    }

    destructor {
        if {$Head ne ""} {
            $Head close
        }
        next
    }

    method Build {path} {
        set body [widgets::dialogBody $Widget]
        set width [expr {min([theme::px 900], [winfo screenwidth .] * 4 / 5)}]
        ttk::label $body.about -wraplength $width -text "Describe a line of [captions::shorten [captions::fileName $path] 60]\
            with a regular expression. Its named groups are the fields: (?<name>…), and (?<from>…) or (?<to>…);\
            if the log has them, also sent, started, ended, outcome, id, parent and data."
        set Entry [widgets::entry $body.entry {^(?<sent>\S+) (?<from>\w+) -> (?<to>\w+): (?<name>\w+) (?<data>.*)} -font RunviewFixed]
        bind $Entry <KeyRelease> [my Callback Later 120 Preview]
        bind $Entry <<PasteSelection>> [my Callback Later 120 Preview]
        widgets::bindReturn $Entry [my Callback Accept]
        set List [ListView new $body.list rows [my Callback Rows] tooltip [Tooltip new $Widget.tooltip]]
        $List setColumns {text Line -6 w sent Sent 104 w from From -1 w name Name -1 w to To -1 w data Data -2 w}
        [$List canvas] configure -width $width -height [expr {11 * [theme::px 22]}]
        ttk::label $body.verdict -wraplength $width -anchor nw
        grid $body.about -sticky w
        grid $Entry -sticky we -pady [theme::px 8]
        grid $body.list -sticky nswe
        grid $body.verdict -sticky nswe -pady [theme::px 6]
        grid [widgets::dialogEnd $body.end Open [my Callback Accept]] -sticky we
        grid rowconfigure $body 2 -weight 1
        grid rowconfigure $body 3 -minsize [theme::px 48]
        grid columnconfigure $body 0 -weight 1
    }

    method Say {text {style TLabel}} {
        $Widget.body.verdict configure -text [captions::shorten $text 400] -style $style
    }

    method TakeHead {run} {
        set wanted 100
        set status [$run status]
        if {$Lines ne {} || ([dict get $status state] eq "loading" && [dict get $status lines] < $wanted)} {
            return
        }
        if {[dict get $status lines] == 0} {
            return [my Say [dict get $status error] Error.TLabel]
        }
        set Lines [lmap line [$run lines 1 $wanted 4000] {dict get $line text}]
        $run cancel
        if {[$Entry get] eq ""} {
            widgets::setText $Entry [my Suggestion]
        }
        my Preview
    }

    # Of some usual shapes of a line, the first that reads at least half of them.
    method Suggestion {} {
        foreach time {
            {^\W*(?<sent>\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)?)\W+} {^(?<sent>\w{3} +\d+ [\d:.]+)\W+}
            {^\W*(?<sent>\d[\d:.]*\d)\W+} {^\W*}
        } {
            foreach rest {
                {(?<from>[\w./-]+) *-+> *(?<to>[\w./-]+)\W+(?<name>\w\S*)\s*(?<data>.*)}
                {(?<from>[\w./-]+)\W+(?<name>\w\S*) *-+> *(?<to>[\w./-]+)\s*(?<data>.*)}
                {(?:[A-Z]{4,7}\W+)?(?<from>[\w./-]+)\W+(?<name>\w\S*)\s*(?<data>.*)}
            } {
                if {![catch {my Read $time$rest} reading] && 2 * [dict size [dict get $reading rows]] >= [llength $Lines]} {
                    return $time$rest
                }
            }
        }
    }

    # Gives the first lines to the real reader. Returns its `warnings`, and `rows` of cells by line.
    method Read {pattern} {
        set channel [file tempfile path]
        try {
            chan configure $channel -encoding utf-8
            puts $channel [join $Lines \n]
            close $channel
            set run [runview::open -pattern $pattern -- $path]
            try {
                list rows [my Cells $run] warnings [string map [list $path: "Line " $path "The log"] [dict get [$run status] warnings]]
            } finally {
                $run close
            }
        } trap RUNVIEW {problem} {
            throw RUNVIEW [string map [list $path: "Line " $path "The log"] $problem]
        } finally {
            file delete $path
        }
    }

    method Cells {run} {
        set isTimed [expr {[dict get [$run status] resolution] ne ""}]
        concat {*}[lmap delivery [$run search ""] {
            dict with delivery {}
            list $line [list [if {$isTimed && $sent ne ""} {$run caption $sent}] $from $name $to $data]
        }]
    }

    method Preview {} {
        set reading {rows {} warnings {}}
        try {
            set reading [my Read [$Entry get]]
            my Say [join [list "It reads [dict size [dict get $reading rows]] of the first [captions::counted [llength $Lines] line lines]." \
                {*}[lrange [lsearch -all -inline -not [dict get $reading warnings] "* could not be read*"] 0 0]]]
        } trap RUNVIEW {problem} {
            my Say $problem Error.TLabel
        }
        set Rows [lmap text $Lines {
            set isRead [dict exists $reading rows [incr number]]
            dict create ink [expr {$isRead ? "text" : "muted"}] icon [expr {$isRead ? "check" : "blank"}] \
                cells [list [string map {\t " "} $text] {*}[expr {$isRead ? [dict get $reading rows $number] : {"" "" "" "" ""}}]]
        }]
        $List setCount 0
        $List setCount [llength $Rows]
    }

    method Rows {first count} {
        lrange $Rows $first [expr {$first + $count - 1}]
    }

    # What the pattern is for may begin after the first lines, so only a mistake in it holds the dialog open.
    method Accept {} {
        my Preview
        try {
            [runview::open -command list -pattern [$Entry get] -- /dev/null] close
        } trap RUNVIEW {} {
            return
        }
        if {[$Entry get] ne ""} {
            after idle [list {*}$Command [$Entry get]]
            destroy $Widget
        }
    }
}
