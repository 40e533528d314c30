# The tokens that the search finds, as a list that sorts by any column.

oo::class create TokenList {
    superclass PlanList
    variable App Plan List ListsAll Sort

    # With `listsAll`, it lists every token while there is no search.
    constructor {app path listsAll} {
        set ListsAll $listsAll
        next $app $path sort [my Callback SortBy] menu [my Callback ShowMenu]
    }

    method Columns {} {
        return {
            line Line 56 e  id Token -2 w  timeline Timeline -2 w  value Value -4 w  status State -2 w
            start Start -3 w  end End -3 w  slack Slack 80 e
        }
    }

    method Find {playhead query} {
        expr {$query eq "" && !$ListsAll ? {} : [$playhead tokens $query {*}$Sort]}
    }

    method Selected {} {
        $Plan token
    }

    method Select {number} {
        $Plan selectToken $number
    }

    method EmptyText {search} {
        expr {[$search mistake] ne "" ? [$search mistake] : [$search query] ne "" ? "No token matches the search."
            : $ListsAll ? "The plan has no tokens." : "Search, or right-click a token, to list tokens here."}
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

    method ShowMenu {index rootX rootY} {
        [$App part actions] showContextMenu $rootX $rootY
    }
}
