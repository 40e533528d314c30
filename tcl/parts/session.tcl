# The logs that are open, and the loading of the next. What is open stays until its successor has
# something to show, so that a wrong file loses nothing.

oo::class create Session {
    superclass Part
    variable App Run Request Coming Startup Place Warned Stored Missed

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" {paths {} options {}} {} {} {} {} {} {}} Run Request Coming Startup Place Warned Stored Missed
        # Files vanish while the user is elsewhere, so looking on their return costs no idle time.
        foreach event {<FocusIn> <Enter>} {
            bind . $event [my Callback Later idle NoticeVanished]
        }
    }

    destructor {
        foreach event {<FocusIn> <Enter>} {
            catch {bind . $event {}}
        }
        my DropComing
        my Replace Run
        next
    }

    method run {} {
        return $Run
    }

    method paths {} {
        dict get $Request paths
    }

    method options {} {
        dict get $Request options
    }

    method names {} {
        captions::shorten [captions::fileNames [my paths]] 80
    }

    # The status of what is being loaded, or of what is open.
    method status {} {
        expr {$Coming ne {} ? [[dict get $Coming run] status] : $Run ne "" ? [$Run status] : {state closed}}
    }

    method isLoading {} {
        expr {[dict get [my status] state] eq "loading"}
    }

    method absolutePath {path} {
        file normalize [expr {[string index $path 0] eq "/" ? $path : "./$path"}]
    }

    method IsStored {path} {
        expr {[file isfile [my absolutePath $path]] || [file isdirectory [my absolutePath $path]]}
    }

    # A pipe cannot be read twice.
    method canReopen {} {
        foreach path [my paths] {
            if {$path eq "-" || ([file exists [my absolutePath $path]] && ![my IsStored $path])} {
                return 0
            }
        }
        return 1
    }

    method isLive {} {
        expr {$Coming eq {} && [my isLoading] && ([my IsEndless [my options]] || ![my canReopen])}
    }

    method IsEndless {options} {
        expr {"-follow" in $options || "-replay" in $options}
    }

    method open {paths {options {}}} {
        [$App part banner] hide
        my DropComing
        try {
            set run [runview::open -command [my Callback Report] {*}$options -- {*}$paths]
        } trap RUNVIEW {problem} {
            return [my Refuse $problem]
        }
        set Coming [dict create run $run paths $paths options $options]
        [$App part status] onGrew
    }

    # For logs named on the command line: one that is refused at once is an error for the terminal.
    method openFirst {paths options whenOpen} {
        set Startup [dict create whenOpen $whenOpen]
        my open $paths $options
        my Later 250 AwaitFirstLines [expr {[clock milliseconds] + 10000}]
        while {![dict exists $Startup outcome]} {
            vwait [my varname Startup]
        }
        if {[dict get $Startup outcome] ne ""} {
            error [dict get $Startup outcome]
        }
    }

    # On a busy machine a file may not even have been looked at yet. A pipe may stay silent for long.
    method AwaitFirstLines {deadline} {
        if {$Coming ne {} && ([dict get [my status] progress] eq "0.0" || ![my isLoading])
                && ![my IsEndless [dict get $Coming options]] && [clock milliseconds] < $deadline} {
            return [my Later 50 AwaitFirstLines $deadline]
        }
        my StopWaiting
    }

    method StopWaiting {{problem ""}} {
        if {![dict exists $Startup outcome]} {
            dict set Startup outcome $problem
        }
    }

    # The options as they are, without those named, of which all but two take a value.
    method optionsWithout {args} {
        set kept {}
        for {set rest [my options]} {[llength $rest] > 0} {set rest [lrange $rest $size end]} {
            set size [expr {[lindex $rest 0] in {-all -follow} ? 1 : 2}]
            if {[lindex $rest 0] ni $args} {
                lappend kept {*}[lrange $rest 0 $size-1]
            }
        }
        return $kept
    }

    # Every value that an option was given.
    method option {name} {
        lmap index [lsearch -all -exact [my options] $name] {lindex [my options] $index+1}
    }

    method offsetsInWords {} {
        set offsets [lmap assignment [my option -offset] {
            regexp {^(.*)=(.*)$} $assignment -> path offset
            string cat [regsub {^[\d.]} $offset +&] " on " [captions::fileName $path]
        }]
        expr {$offsets eq {} ? "" : "[expr {[llength $offsets] == 1 ? {offset} : {offsets}}] [join $offsets {, }]"}
    }

    # The options that the run's own facts do not show, as phrases.
    method optionsInWords {} {
        set last [lindex [my option -last] end]
        lsearch -all -inline [list [my offsetsInWords] [expr {$last eq "" ? "" : "the last $last"}]] ?*
    }

    # Reads the logs again with some options taken away and others added.
    method reopen {{without {}} args} {
        my replace [my paths] [concat [my optionsWithout {*}$without] $args]
    }

    # Like `open`, but asks first if the run holds lines that the files no longer do.
    method replace {paths options} {
        if {[my vanished] ne {}} {
            my Later idle AskToDiscard "[captions::fileName [lindex [my vanished] 0]] was deleted or moved. Reading it\
                again discards all its lines." $paths $options
        } elseif {$Run ne "" && [my HasOutlivedFiles]} {
            my Later idle AskToDiscard "The log was rotated or truncated while it was followed. Reading it again\
                discards the lines from before that." $paths $options
        } else {
            my open $paths $options
        }
    }

    # The files that were there when they were opened, and are no longer.
    method vanished {} {
        lmap path $Stored {
            if {[file exists $path]} continue
            set path
        }
    }

    method AskToDiscard {loss paths options} {
        Prompt new "Read again" $loss {} [list [self] open $paths $options] \
            [list "Save as a log…" [list [$App part files] chooseExcerpt]]
    }

    # Line numbers begin again with each rotation.
    method HasOutlivedFiles {} {
        set line [dict get [$Run status] lines]
        foreach path [my paths] {
            if {$line > 0} {
                incr line -[dict get [$Run place $line] line]
            }
        }
        expr {$line > 0}
    }

    method cancel {} {
        if {$Coming ne {}} {
            my Refuse ""
        } elseif {$Run ne ""} {
            $Run cancel
        }
    }

    method close {} {
        my DropComing
        [$App part banner] hide
        my Adopt {run "" paths {} options {}}
    }

    method DropComing {} {
        if {$Coming ne {}} {
            [dict get $Coming run] close
        }
        set Coming {}
    }

    method Refuse {problem} {
        set refused [dict merge {paths {} options {}} $Coming]
        my DropComing
        my StopWaiting $problem
        [$App part status] onGrew
        if {$problem ne ""} {
            [$App part patterns] refuse $problem [dict get $refused paths] [dict get $refused options]
        }
    }

    method Report {run} {
        set status [$run status]
        dict with status {}
        if {$run ne $Run && $state eq "failed"} {
            return [my Refuse $error]
        }
        if {$run ne $Run && $state eq "loading" && $deliveries == 0 && !($has_plan && $progress eq "")
                && ![my IsEndless [dict get $Coming options]]} {
            return [[$App part status] onGrew]
        }
        if {$run ne $Run} {
            my Adopt $Coming
        }
        if {$state ne "loading" || ($caught_up && "-follow" in [my options])} {
            my ReturnToPlace
        }
        $App notify onGrew
        if {$state ne "loading" || [my HasNewWarnings $status]} {
            my ShowOutcome $status
        }
    }

    method Adopt {request} {
        set same [expr {$Run ne "" && [dict get $request paths] eq [my paths]}]
        set options [dict get $request options]
        set Place {}
        if {$same && "-replay" ni $options && [my optionsWithout -follow -all] eq [lsearch -all -inline -not -regexp $options {^-(follow|all)$}]} {
            set Place [[$App part chart] place]
        }
        set old $Run
        set Coming {}
        set Run [dict get $request run]
        set Request [dict remove $request run]
        lassign {} Warned Stored Missed
        $App notify onOpened $same
        my Replace old
        foreach path [my paths] {
            if {$path ne "-" && [my IsStored $path]} {
                lappend Stored [my absolutePath $path]
            }
        }
        if {$Stored ne {}} {
            settings::addRecent $Stored [concat {*}[lmap name $::runview::window::settings::READING_OPTIONS {
                expr {[my option $name] eq {} ? {} : [list $name [lindex [my option $name] end]]}
            }]]
        }
        my FinishStartup
    }

    # A followed log may be gone for a moment while it is rotated, so only its bar tells of that.
    method NoticeVanished {} {
        if {[my isLive]} {
            return [[$App part live] onViewChanged]
        }
        foreach path [my vanished] {
            if {$path ni $Missed} {
                lappend Missed $path
                $App warn "[captions::fileName $path] was deleted or moved. All of it stays readable until it is\
                    closed." "Save as a log…" [list [$App part files] chooseExcerpt]
            }
        }
    }

    method FinishStartup {} {
        if {![dict exists $Startup whenOpen]} {
            return
        }
        set problem ""
        try {
            {*}[dict get $Startup whenOpen]
        } trap RUNVIEW {problem} {
            $App alarm $problem
        }
        dict unset Startup whenOpen
        my StopWaiting $problem
    }

    method ReturnToPlace {} {
        if {$Place ne {}} {
            [$App part chart] returnTo $Place
        }
        set Place {}
    }

    # The reader only warns of unread lines at a log's end, which a live log may never reach.
    method Warnings {status} {
        set warnings [dict keys [concat {*}[lmap warning [dict get $status warnings] {list $warning ""}]]]
        if {[my isLive] && [dict get $status unread_lines] > 0} {
            set place [$Run place [dict get $status first_unread]]
            set warnings [lsearch -all -inline -not $warnings "* could not be read*"]
            lappend warnings "[captions::counted [dict get $status unread_lines] line lines] could not be read so far,\
                beginning with [captions::fileName [dict get $place file]]:[dict get $place line]."
        }
        lmap warning $warnings {captions::withoutFolders $warning [my paths]}
    }

    # A count that has only risen does not bring back a banner that the user closed.
    method HasNewWarnings {status} {
        set warnings [my Warnings $status]
        expr {[llength $warnings] > [llength $Warned]
            || ($warnings ne $Warned && [[$App part banner] isShowing [join $Warned \n]])}
    }

    method ShowOutcome {status} {
        dict with status {}
        set warnings [my Warnings $status]
        set Warned $warnings
        if {$state eq "cancelled" && ![my IsEndless [my options]]} {
            set warnings [linsert $warnings 0 "Loading was stopped. This is only the first\
                [captions::counted $lines line lines] of the log."]
        }
        if {$state ne "loading"} {
            dict set Request options [my optionsWithout -follow -replay]
        }
        if {$state eq "failed"} {
            $App alarm [join [list $error {*}$warnings] \n]
        } elseif {[llength $warnings] > 0} {
            $App warn [join $warnings \n] {*}[expr {$first_unread eq "" ? {} \
                : [list "Show the line" [list [$App part log] goToLine $first_unread]]}]
        }
    }
}
