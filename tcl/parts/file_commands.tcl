# The commands of the File menu that ask for something first.

oo::class create FileCommands {
    superclass Part
    variable App Writing WhenWritten

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {} Writing WhenWritten
    }

    method Session {args} {
        [$App part session] {*}$args
    }

    method Folder {} {
        expr {[$App has file] ? [file dirname [my Session absolutePath [lindex [my Session paths] 0]]] : [pwd]}
    }

    method chooseLogs {} {
        LogDialog new "Open logs" [my Folder] "Choose one log or several, or type a path." [my Callback Session open]
    }

    method chooseHistory {} {
        HistoryDialog new "Open an energy history" [pwd] "Choose a folder of “runview energy record”." [my Callback OpenHistory]
    }

    method OpenHistory {paths} {
        EnergyWindow new [lindex $paths 0]
    }

    method chooseMoreLogs {} {
        LogDialog new "Add logs" [my Folder] "They are merged with those that are open." [my Callback AddLogs]
    }

    method AddLogs {paths} {
        my Session replace [concat [my Session paths] $paths] [my Session options]
    }

    method chooseEarlierRun {} {
        FileDialog new "Compare with an earlier run" [my Folder] "It is shown above the one that is open." [my Callback Compare]
    }

    method Compare {paths} {
        set options [my Session optionsWithout -follow -replay]
        ComparisonWindow new $App [dict create paths $paths options [lsearch -all -inline -exact $options -all]] \
            [dict create paths [my Session paths] options $options]
    }

    method toggleHousekeeping {} {
        my Session reopen -all {*}[expr {[$App has all] ? {} : "-all"}]
    }

    method askForRange {} {
        set ends [lmap option {-from -to -last} {lindex [my Session option $option] end}]
        if {[$App has range]} {
            set ends [list {*}[lmap position [$App chart range] {runview::look seconds [expr {$position / 1000000 * 1000000}]}] ""]
        }
        Prompt new "Load a time range" "Leave all empty for the whole log. While following, the last one is a sliding window." \
            [list From [lindex $ends 0] 16:40:02.5 To [lindex $ends 1] 16:41 "Only the last" [lindex $ends 2] 5min] \
            [my Callback LoadRange]
    }

    method LoadRange {from to last} {
        my Reopen {-from -to -last} [dict filter [list -from $from -to $to -last $last] value ?*]
    }

    # Mistakes in the options are found while the dialog is still open.
    method Reopen {without options} {
        [runview::open -command list {*}$options -- {*}[my Session paths]] close
        my Session reopen $without {*}$options
    }

    method askForOffsets {} {
        set offsets {}
        foreach assignment [my Session option -offset] {
            regexp {^(.*)=(.*)$} $assignment -> name offset
            dict set offsets $name $offset
        }
        Prompt new "Clock offsets" "Each is added to the times of its log, to line up clocks that disagree." \
            [concat {*}[lmap path [my Session paths] {
                set names [lmap name [list $path [captions::fileName $path]] {if {[dict exists $offsets $name]} {set name} else continue}]
                list $path [if {[llength $names] > 0} {dict get $offsets [lindex $names 0]}] -1.5s
            }]] [my Callback SetOffsets]
    }

    method SetOffsets {args} {
        my Reopen -offset [concat {*}[lmap path [my Session paths] offset $args {
            expr {$offset eq "" ? {} : [list -offset $path=$offset]}
        }]]
    }

    method askForReplay {} {
        Prompt new Replay "Reads the log again at the pace of its own clock. A speed of 1 is real time." {Speed 1 0.5} [my Callback Replay]
    }

    method Replay {speed} {
        my Reopen {-replay -follow} [list -replay $speed]
    }

    method ChooseTarget {title hint name method} {
        FileDialog new $title [pwd] $hint [my Callback Save $method] $name
    }

    method Save {method paths} {
        if {![$App has run]} {
            return [$App warn "Nothing was saved, since the log has been closed."]
        }
        my $method [lindex $paths 0]
    }

    # `words` are those of the run's subcommand. A caveat goes on from "Saved FILE".
    method Write {path words {caveat ""}} {
        dict set Writing $path {}
        $App work start [list save $path] "Saving [captions::fileName $path]" [list [$App run] {*}$words] \
            [my Callback Written $path $caveat] -lasting 1 -failed [my Callback NotWritten $path throw RUNVIEW] \
            -cancelled [my Callback NotWritten $path $App inform "Saving $path was cancelled."]
    }

    method Written {path caveat args} {
        dict unset Writing $path
        my Confirm $path $caveat
        my GoOnIfWritten
    }

    # The window stays, to tell of it with the command.
    method NotWritten {path args} {
        dict unset Writing $path
        set WhenWritten {}
        {*}$args
    }

    # Runs the command that quits once the files under way have been written or given up.
    method whenWritten {command} {
        set WhenWritten {}
        if {[dict size $Writing] == 0} {
            return [{*}$command]
        }
        Prompt new "Still saving" "Quitting now gives up [join [lmap path [dict keys $Writing] {captions::fileName $path}] {, }]." {} \
            [my Callback AwaitWriting $command] [list "Quit now" [list after idle $command]] "Quit when saved"
    }

    method AwaitWriting {command} {
        set WhenWritten $command
        my GoOnIfWritten
    }

    method GoOnIfWritten {} {
        if {[dict size $Writing] == 0 && $WhenWritten ne {}} {
            after idle $WhenWritten
            set WhenWritten {}
        }
    }

    method Confirm {path caveat args} {
        $App [either {$caveat eq ""} inform warn] "Saved $path$caveat."
    }

    # Other pages have no picture, so the one that will be saved comes into view.
    method choosePicture {} {
        set hint "End the name in .png, .svg or .pdf."
        if {[[$App part statistics] showsPlot]} {
            return [my ChooseTarget "Save the plot as a picture" $hint plot.png SavePlot]
        }
        [$App part layout] showPage timeline
        my ChooseTarget "Save as a picture" $hint chart.png savePicture
    }

    method SavePlot {path} {
        if {![[$App part statistics] showsPlot]} {
            return [$App warn "Nothing was saved, since the plot is no longer shown."]
        }
        [$App part statistics] savePlot $path
        my Confirm $path ""
    }

    method savePicture {path} {
        set chart [$App chart]
        my Write $path [list render -o $path -theme [theme::name] -view [$chart view] -width [expr {max([winfo width $chart], 600)}] \
            -fontsize [$chart cget -fontsize] -select [$App selected] -hits [[$App part search] hits] \
            -arrange [[$App part arrangement] groups] -tracing [expr {[$App has order] ? "order" : "causes"}] \
            {*}[[$App part plan] pictureOptions]]
    }

    method chooseExcerpt {} {
        set hint [expr {[$App has range] ? "The deliveries under way in the selected range." \
            : "All that was read. Select a range first to save less."}]
        if {[my Session offsetsInWords] ne ""} {
            append hint " Clock offsets are not saved."
        }
        my ChooseTarget "Save as a log" $hint part.log saveExcerpt
    }

    method saveExcerpt {path} {
        set offsets [my Session offsetsInWords]
        my Write $path [list extract $path {*}[$App chart range]] \
            [either {$offsets eq ""} "" " with the times as logged, without the $offsets"]
    }

    method chooseTrace {} {
        my ChooseTarget "Export for Perfetto" "All that was read, as Chrome trace JSON with flows." trace.json saveTrace
    }

    method saveTrace {path} {
        my Write $path [list export $path]
    }

    method chooseViewTarget {} {
        my ChooseTarget "Save the view" "Rows, hiding, colours, marks and field names." system.view SaveView
    }

    method SaveView {path} {
        [$App part arrangement] save $path
        my Confirm $path ""
    }

    method chooseView {} {
        FileDialog new "Apply a view" [pwd] "It is applied by the names of modules and messages." [my Callback ApplyView]
    }

    method ApplyView {paths} {
        [$App part arrangement] load [lindex $paths 0]
    }
}
