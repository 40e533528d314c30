# The classes that the window's pieces are made from.

# The base of every component: it owns one widget, and goes when that does.
oo::class create Component {
    variable Widget Timers Costs

    constructor {widget} {
        namespace path [list {*}[namespace path] ::runview::window]
        set Widget $widget
        set Timers {}
        set Costs {}
        set tag Component[info object namespace [self]]
        bind $tag <Destroy> [list [self] destroy]
        bindtags $widget [linsert [bindtags $widget] 0 $tag]
    }

    destructor {
        foreach timer [dict values $Timers] {
            after cancel $timer
        }
    }

    method widget {} {
        return $Widget
    }

    # A command that calls one of this object's methods, private ones too.
    method Callback {args} {
        list [info object namespace [self]]::my {*}$args
    }

    # Calls a method after a delay or when idle. A call that was still to come is replaced.
    # The delay begins when idle: Tk only paints then, and two busy timers would always leave one due.
    method Later {delay name args} {
        my CancelLater $name
        set call [expr {$delay eq "idle" ? [list $name] : [list StartTimer $delay $name]}]
        dict set Timers $name [after idle [my Callback {*}$call {*}$args]]
    }

    method StartTimer {delay name args} {
        dict set Timers $name [after $delay [my Callback $name {*}$args]]
    }

    method CancelLater {name} {
        if {[dict exists $Timers $name]} {
            after cancel [dict get $Timers $name]
        }
    }

    # Calls a method soon, but so seldom that it takes at most a tenth of the time.
    method Throttled {name} {
        if {![dict exists $Timers $name] || [dict get $Timers $name] ni [after info]} {
            set cost [expr {[dict exists $Costs $name] ? [dict get $Costs $name] : 0}]
            dict set Timers $name [after [expr {max(10 * $cost, 100)}] [my Callback Timed $name]]
        }
    }

    method Timed {name} {
        set start [clock milliseconds]
        my $name
        dict set Costs $name [expr {[clock milliseconds] - $start}]
    }

    # Runs Restyle now and whenever the theme changes.
    method FollowTheme {} {
        theme::follow $Widget [my Callback Restyle]
    }
}

# A component of the application. It hears of changes through the methods below, and reaches the run,
# the selection and the other parts through $App.
oo::class create Part {
    superclass Component
    variable App

    constructor {app widget} {
        set App $app
        next $widget
    }

    # Another run, or none, is open. `same` tells whether it is the same logs, read again.
    method onOpened {same} {}

    # More of the run has been read, or the reading has ended.
    method onGrew {} {}

    # The selected delivery or line changed.
    method onSelected {} {}

    # The query, its hits or the selected range changed.
    method onSearched {} {}

    # The arrangement, the marks or the names of fields changed.
    method onArranged {} {}

    # A plan has appeared or grown, or its time has been moved.
    method onPlanned {} {}

    # The findings or the verdicts on the rules changed.
    method onChecked {} {}

    # Its page or tab has come to the front.
    method onRaised {} {}

    # Calls a method soon that starts the work with that key again, since the run has grown.
    method AfterGrowth {key name} {
        if {![[$App part session] isLoading]} {
            my Later 1 $name
        } elseif {[$App work hasRested $key]} {
            my CancelLater AfterGrowth
            my Throttled $name
        } else {
            my Later 100 AfterGrowth $key $name
        }
    }

    # Closes the object that a variable names, if any, and puts another in its place.
    method Replace {variable {object ""}} {
        upvar 1 $variable old
        if {[info exists old] && $old ne ""} {
            $old close
        }
        set old $object
    }
}
