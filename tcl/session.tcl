# The logs that are open, and the loading of the next. What is open stays until its successor has
# something to show, so that a wrong file loses nothing.

oo::class create Session {
    variable Listener Run Request Coming

    # The listener is called with `opened`, `progress STATUS`, `finished STATUS` or `refused TEXT`.
    constructor {listener} {
        set Listener $listener
        set Run ""
        set Request {paths {} options {}}
        set Coming {}
    }

    destructor {
        my close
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

    method isLoading {} {
        expr {$Coming ne {} || ($Run ne "" && [dict get [$Run status] state] eq "loading")}
    }

    method open {paths options} {
        my DropComing
        try {
            set run [runview::open -command [list [self] report] {*}$options -- {*}$paths]
        } trap RUNVIEW {problem} {
            return [{*}$Listener refused $problem]
        }
        set Coming [dict create run $run paths $paths options $options]
        {*}$Listener progress [$run status]
    }

    method cancel {} {
        if {$Coming ne {}} {
            my DropComing
            {*}$Listener refused ""
        } elseif {$Run ne ""} {
            $Run cancel
        }
    }

    method close {} {
        my DropComing
        if {$Run ne ""} {
            $Run close
        }
        set Run ""
        set Request {paths {} options {}}
    }

    method DropComing {} {
        if {$Coming ne {}} {
            [dict get $Coming run] close
        }
        set Coming {}
    }

    method report {run} {
        set status [$run status]
        set state [dict get $status state]
        if {$run ne $Run} {
            if {$state eq "failed"} {
                my DropComing
                return [{*}$Listener refused [dict get $status error]]
            }
            if {$state ne "loading" || [dict get $status deliveries] > 0} {
                my Adopt
            }
        }
        {*}$Listener [expr {$state eq "loading" ? "progress" : "finished"}] $status
    }

    method Adopt {} {
        set coming $Coming
        set Coming {}
        my close
        set Run [dict get $coming run]
        set Request [dict remove $coming run]
        {*}$Listener opened
    }
}
