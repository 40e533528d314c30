# The base of a list of a plan's tokens or constraints, which keeps up with the time and the search.
# A subclass gives Columns, Find, Selected, EmptyText, Rows and Select.

oo::class create PlanList {
    superclass Part
    variable Widget App Plan List Sort Listed

    # `args` are further options of the ListView.
    constructor {app path args} {
        next $app [ttk::frame $path]
        lassign [list [$app part plan] {line 0} {}] Plan Sort Listed
        set List [ListView new $path.list rows [my Callback Rows] choose [my Callback Choose] activate [my Callback Activate] \
            tooltip [$app part tooltip] {*}$args]
        $List setColumns [my Columns]
        pack $path.list -fill both -expand 1
        bind $path <Map> [my Callback Refresh]
    }

    method Numbers {} {
        set playhead [$Plan playhead]
        if {$playhead eq ""} {
            return {}
        }
        set query [[$App part search] query]
        set key [list $playhead [dict get [$playhead status] version] $query $Sort]
        if {[lindex $Listed 0] ne $key} {
            set Listed [list $key [my Find $playhead $query]]
        }
        lindex $Listed 1
    }

    method count {} {
        llength [my Numbers]
    }

    method Index {} {
        set index [expr {[my Selected] eq "" ? -1 : [lsearch -integer -exact [my Numbers] [my Selected]]}]
        expr {$index < 0 ? "" : $index}
    }

    method onSearched {} {
        my Refresh
    }

    method onSelected {} {
        my Refresh
    }

    method onPlanned {} {
        my Throttled Refresh
    }

    method Refresh {} {
        if {![winfo ismapped $Widget]} {
            return
        }
        $List setCount [my count] [my EmptyText [$App part search]]
        if {[my Index] ne [$List current]} {
            $List setCurrent [my Index]
        }
    }

    method Choose {index} {
        if {$index < [my count]} {
            my Select [lindex [my Numbers] $index]
        }
    }

    method Activate {index} {
        $App chart range 0 0
        [$App part chart] frame
    }
}
