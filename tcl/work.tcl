# Whatever takes long: it runs beside the window, tells how far it has come, and can be cancelled.
# Each piece has a key, and replaces the one before it with that key.

namespace eval work {
    # Milliseconds. What is done this soon counts as immediate; what takes longer is shown in the end.
    variable patience 8
    variable shownAfter 200
}

oo::class create Work {
    superclass Component
    variable Pieces Rests OnChange

    # `onChange` is called whenever the result of `shown` may have changed.
    constructor {path onChange} {
        next [ttk::frame $path]
        lassign [list {} {} $onChange] Pieces Rests OnChange
    }

    destructor {
        foreach key [dict keys $Pieces] {
            my Remove $key
        }
        next
    }

    # Runs a subcommand of the package as a job, and calls `done` with its result, at once if that is
    # ready. Returns whether it was. The options are:
    #   -failed COMMAND     gets the package's complaint, which is otherwise thrown
    #   -cancelled COMMAND  is called if the user cancels
    #   -incidental 1       the user did not ask for it, so Escape leaves it alone
    #   -lasting 1          it goes on when another run is opened
    method start {key label command done args} {
        my drop $key
        set piece [my NewPiece $label [dict replace $args -done $done]]
        my Attempt $piece {dict set piece job [runview::job {*}$command]}
        if {![dict exists $piece job]} {
            return 1
        }
        dict set Pieces $key $piece
        if {[[dict get $piece job] wait $::runview::window::work::patience]} {
            my Finish $key
            return 1
        }
        my Later 10 Poll
        return 0
    }

    # Shows work that its owner does in steps, until it is dropped. The share is empty if unknown.
    # It takes the options above, and -button LABEL and -after MILLISECONDS.
    method track {key label share args} {
        set since [expr {[my isBusy $key] ? [dict get $Pieces $key since] : [clock milliseconds]}]
        dict set Pieces $key [dict replace [my NewPiece $label $args] since $since share $share]
        {*}$OnChange
    }

    method NewPiece {label options} {
        dict merge [list label $label share 0 since [clock milliseconds] -after $::runview::window::work::shownAfter \
            -button Cancel -failed {} -cancelled {} -incidental 0 -lasting 0] $options
    }

    method isBusy {key} {
        dict exists $Pieces $key
    }

    method isIdle {} {
        expr {[dict size $Pieces] == 0}
    }

    # Ends pieces without a word to their owners.
    method drop {args} {
        foreach key $args {
            if {[my isBusy $key]} {
                my Remove $key
                {*}$OnChange
            }
        }
    }

    method dropAllButLasting {} {
        set Rests {}
        my drop {*}[dict keys [dict filter $Pieces script {key piece} {expr {![dict get $piece -lasting]}}]]
    }

    # The piece to show: its `key`, `label`, `share` and `-button`, or nothing. What the user asked for
    # last comes first.
    method shown {} {
        set best {}
        dict for {key piece} $Pieces {
            if {[clock milliseconds] - [dict get $piece since] >= [dict get $piece -after]
                    && ($best eq {} || [dict get $piece -incidental] <= [dict get $best -incidental])} {
                set best [dict replace $piece key $key]
            }
        }
        return $best
    }

    # Cancels the piece that is shown.
    method cancel {} {
        set piece [my shown]
        if {$piece ne {}} {
            my drop [dict get $piece key]
            {*}[dict get $piece -cancelled]
        }
    }

    # Returns whether there was something for the key to cancel.
    method escape {} {
        set applies [expr {[my shown] ne {} && ![dict get [my shown] -incidental]}]
        if {$applies} {
            my cancel
        }
        return $applies
    }

    # A run does not grow while a job reads it, so one that follows its growth must rest. Returns
    # whether this one has, for five times as long as it took.
    method hasRested {key} {
        expr {![my isBusy $key] && (![dict exists $Rests $key] || [clock milliseconds] >= [dict get $Rests $key])}
    }

    method Remove {key} {
        if {[dict exists $Pieces $key job]} {
            [dict get $Pieces $key job] close
        }
        dict unset Pieces $key
    }

    method Poll {} {
        set keys [dict keys [dict filter $Pieces script {key piece} {dict exists $piece job}]]
        if {$keys ne {}} {
            my Later 10 Poll
        }
        foreach key $keys {
            set job [dict get $Pieces $key job]
            if {[$job wait 0]} {
                return [my Finish $key]
            }
            dict set Pieces $key share [$job progress]
        }
        {*}$OnChange
    }

    method Finish {key} {
        set piece [dict get $Pieces $key]
        dict set Rests $key [expr {[clock milliseconds] + 5 * ([clock milliseconds] - [dict get $piece since])}]
        dict unset Pieces $key
        {*}$OnChange
        try {
            my Attempt $piece {set result [[dict get $piece job] result]}
        } finally {
            [dict get $piece job] close
        }
        if {[info exists result]} {
            {*}[dict get $piece -done] $result
        }
    }

    method Attempt {piece script} {
        try {
            uplevel 1 $script
        } trap RUNVIEW {problem options} {
            if {[dict get $piece -failed] eq {}} {
                return -options $options $problem
            }
            {*}[dict get $piece -failed] $problem
        }
    }
}
