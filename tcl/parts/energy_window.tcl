# A window on an energy history: the tests, the chosen one's plot and suspects, and the models.

oo::class create EnergyWindow {
    superclass Component
    variable Widget Folder History Tests ModelRows List Plot Suspects Models

    # Throws RUNVIEW if the folder holds no history.
    constructor {folder} {
        set Folder $folder
        set History [runview::energy history -history $folder]
        destroy .energy
        next [toplevel .energy -class Runview]
        widgets::setTitle $Widget "Energy estimates in [file tail $folder] – runview"
        widgets::resize $Widget {*}[theme::px 1380 760]
        my Build [Tooltip new $Widget.tooltip]
        bind $Widget <Control-w> [list destroy $Widget]
        bind $Widget <Escape> [list destroy $Widget]
        bind $Widget <Control-r> [my Callback Reload]
        my Fill
        focus [$List canvas]
    }

    method Build {tooltip} {
        set top [ttk::frame $Widget.top -padding [theme::px 12 5]]
        ttk::button $top.reload -text "Read again" -command [my Callback Reload]
        ttk::button $top.close -text Close -command [list destroy $Widget]
        pack $top.close $top.reload -side right -padx [theme::px 6 0]
        pack [ttk::label $top.summary -width 1] -fill both -expand 1
        set panes [ttk::panedwindow $Widget.panes -orient horizontal]
        set middle [ttk::panedwindow $panes.middle -orient vertical -width [theme::px 600]]
        set List [ListView new $panes.tests rows [my Callback TestRows] choose [my Callback ChooseTest] tooltip $tooltip]
        $List setColumns {name Test -2 w  change Change 96 e  version In -1 w}
        set Plot [HistoryPlot new $middle.plot [my Callback ChoosePoint]]
        set Models [ListView new $middle.models rows [my Callback ModelRows] choose [my Callback ChooseModel] tooltip $tooltip]
        $Models setColumns {version Version 70 w  fit "Adjusted R²" 90 e  term "Model of all tests, by call count c" -1 w}
        set Suspects [EnergySuspects new $panes.suspects]
        [$List canvas] configure -width [theme::px 300]
        $panes.suspects configure -width [theme::px 420]
        foreach {paned pane weight} [list $middle $middle.plot 3 $middle $middle.models 2 $panes $panes.tests 0 $panes $middle 1 $panes $panes.suspects 0] {
            $paned add $pane -weight $weight
        }
        pack $top [widgets::rule $Widget.rule] -fill x
        pack $panes -fill both -expand 1
    }

    method Say {text {style TLabel}} {
        $Widget.top.summary configure -text $text -style $style
    }

    method Reload {} {
        try {
            set History [runview::energy history -history $Folder]
        } trap RUNVIEW {problem} {
            return [my Say $problem Error.TLabel]
        }
        my Fill
    }

    # The index of a test's last rise that stands, or else of its last rise, fall or version.
    method Notable {test} {
        set points [dict get $test points]
        set verdicts [lmap point $points {dict get $point verdict}]
        set rises [lsearch -all $verdicts more]
        set standing [lmap index $rises {expr {[energyCaptions::fixedIn $points $index] eq "" ? $index : [continue]}}]
        lindex [concat [expr {[llength $verdicts] - 1}] [lsearch -all $verdicts less] $rises $standing] end
    }

    method FixedIn {test} {
        energyCaptions::fixedIn [dict get $test points] [my Notable $test]
    }

    method NotablePoint {test} {
        lindex [dict get $test points] [my Notable $test]
    }

    method Fill {} {
        set sizes [lmap test [lsort -dictionary -index 1 [dict get $History tests]] {
            set point [my NotablePoint $test]
            list $test [expr {[my FixedIn $test] ne "" ? 1 : [dict get $point verdict] in {more less} ? [dict get $point change] + 1 : 0}]
        }]
        set Tests [lmap pair [lsort -real -decreasing -index 1 $sizes] {lindex $pair 0}]
        set changed [llength [lsearch -all -not -exact -index 1 $sizes 0]]
        my Say "Tests: [llength $Tests]    Versions: [llength [dict get $History versions]]    Tests that changed: $changed"
        if {[dict get $History warnings] ne {}} {
            my Say [lindex [dict get $History warnings] 0] Error.TLabel
        }
        my ListModels
        $List setCount [llength $Tests]
        $List setCurrent 0
        my ChooseTest 0
    }

    method ListModels {} {
        lassign {} ModelRows earlier
        foreach model [dict get $History models] {
            dict with model {}
            set lines [lmap term $terms {list text [energyCaptions::movement $term $earlier]}]
            if {$caution ne "" && ($terms eq {} || $earlier eq {} || $caution ne [dict get $earlier caution])} {
                lappend lines {*}[lmap clause [split [string map {"; " ";\n"} $caution] \n] {list muted $clause}]
            }
            set lead [list $version [if {$adjusted_r2 ne ""} {format %.3f $adjusted_r2}]]
            foreach line $lines {
                lappend ModelRows [dict create version $version ink [lindex $line 0] cells [list {*}$lead [lindex $line 1]]]
                set lead {"" ""}
            }
            set earlier $model
        }
        $Models setCount [llength $ModelRows]
    }

    method ModelRows {first count} {
        lrange $ModelRows $first [expr {$first + $count - 1}]
    }

    method TestRows {first count} {
        lmap test [lrange $Tests $first [expr {$first + $count - 1}]] {
            set point [my NotablePoint $test]
            set cells [expr {[dict get $point verdict] in {more less} ? [list [energyCaptions::change $point] [dict get $point version]]
                : [dict get $point verdict] eq "same" || [dict get $point previous] eq "" ? {none ""} : [list incomparable [dict get $point version]]}]
            set ink [energyCaptions::ink $point text]
            if {[my FixedIn $test] ne ""} {
                lassign [list muted [list fixed [my FixedIn $test]]] ink cells
            }
            dict create ink $ink cells [list [dict get $test name] {*}$cells]
        }
    }

    method Points {} {
        dict get [lindex $Tests [$List current]] points
    }

    method ChooseTest {index} {
        my ChoosePoint [my Notable [lindex $Tests $index]]
    }

    method ChooseModel {row} {
        set index [lsearch -exact [lmap point [my Points] {dict get $point version}] [dict get [lindex $ModelRows $row] version]]
        if {$index >= 0} {
            my ChoosePoint $index
        }
        $Models setCurrent $row
    }

    method ChoosePoint {index} {
        set point [lindex [my Points] $index]
        dict with point {}
        $Plot show [my Points] $index
        $Models setCurrent [lsearch -exact -index 1 $ModelRows $version]
        set suspects {}
        try {
            if {$verdict ne "incomparable"} {
                set suspects [dict get [runview::energy report -history $Folder -test $name -- $previous $version] suspects]
            }
        } trap RUNVIEW {problem} {
            my Say $problem Error.TLabel
        }
        $Suspects show [dict replace $point fixed [energyCaptions::fixedIn [my Points] $index]] $suspects
    }
}

proc isEnergyHistory {folder} {
    file isfile $folder/model.ini
}
