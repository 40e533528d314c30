# The tokens that the search finds, as a list that sorts by any column.

oo::class create TokenList {
    superclass Part
    variable Widget App Plan List ListsAll Sort Listed

    # With `listsAll`, it lists every token while there is no search.
    constructor {app path listsAll} {
        next $app [ttk::frame $path]
        lassign [list [$app part plan] $listsAll {line 0} {}] Plan ListsAll Sort Listed
        set List [ListView new $path.list rows [my Callback Rows] choose [my Callback Choose] activate [my Callback Activate] \
            sort [my Callback SortBy] menu [my Callback ShowMenu] tooltip [$app part tooltip]]
        $List setColumns {
            line Line 56 e  id Token -2 w  timeline Timeline -2 w  value Value -4 w  status State -2 w
            start Start -3 w  end End -3 w  slack Slack 80 e
        }
        pack $path.list -fill both -expand 1
        bind $path <Map> [my Callback Refresh]
    }

    method Numbers {} {
        set playhead [$Plan playhead]
        set query [[$App part search] query]
        if {$playhead eq "" || ($query eq "" && !$ListsAll)} {
            return {}
        }
        set key [list $playhead [dict get [$playhead status] version] $query $Sort]
        if {[lindex $Listed 0] ne $key} {
            set Listed [list $key [$playhead tokens $query {*}$Sort]]
        }
        lindex $Listed 1
    }

    method count {} {
        llength [my Numbers]
    }

    method Index {} {
        set index [expr {[$Plan token] eq "" ? -1 : [lsearch -integer -exact [my Numbers] [$Plan token]]}]
        expr {$index < 0 ? "" : $index}
    }

    # The selected token's place in the list, from 1.
    method rank {} {
        expr {[my Index] eq "" ? "" : [my Index] + 1}
    }

    method step {direction} {
        set index [my Index]
        if {[my count] > 0} {
            my Choose [expr {($direction eq "next" ? ($index eq "" ? 0 : $index + 1) : ($index eq "" ? -1 : $index - 1)) % [my count]}]
        }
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
        set search [$App part search]
        $List setCount [my count] [expr {[$search mistake] ne "" ? [$search mistake] : [$search query] ne "" ? "No token matches the search."
            : $ListsAll ? "The plan has no tokens." : "Search, or right-click a token, to list tokens here."}]
        if {[my Index] ne [$List current]} {
            $List setCurrent [my Index]
        }
    }

    method SortBy {key decreasing} {
        set Sort [list $key $decreasing]
        $List setCurrent ""
        [$App part search] onSelected
    }

    method Rows {first count} {
        set playhead [$Plan playhead]
        lmap number [lrange [my Numbers] $first [expr {$first + $count - 1}]] {
            set token [$playhead token $number]
            dict with token {}
            set facts [planCaptions::facts $playhead $token]
            dict create ink [expr {[planCaptions::isTroubled $token] ? "alarm" : "text"}] cells [list $line $id $timeline $value \
                [lindex $facts 5] [lindex $facts 9] [lindex $facts 13] [planCaptions::slack $playhead $token]]
        }
    }

    method Choose {index} {
        if {$index < [my count]} {
            $Plan selectToken [lindex [my Numbers] $index]
        }
    }

    method Activate {index} {
        $App chart range 0 0
        [$App part chart] frame
    }

    method ShowMenu {index rootX rootY} {
        [$App part actions] showContextMenu $rootX $rootY
    }
}
