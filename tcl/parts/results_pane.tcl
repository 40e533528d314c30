# The hits of the search, as a list that sorts by any column.

oo::class create ResultsPane {
    superclass Part
    variable Widget App List Sort Hits Sorted Tokens

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" "" ""} Sort Hits Sorted
        set List [ListView new $path.list rows [my Callback Rows] choose [my Callback Choose] \
            activate [my Callback Activate] sort [my Callback SortBy] menu [my Callback ShowMenu] tooltip [$app part tooltip]]
        $List setColumns {
            line Line 70 e  sent Sent 104 e  name Name -3 w  from From -2 w  to To -2 w
            queued Queued 80 e  took Took 80 e  outcome Outcome 92 w  data Data -5 w
        }
        set Tokens [TokenList new $app $path.tokens 0]
        $app watch $Tokens
        pack $path.list -fill both -expand 1
    }

    destructor {
        my Replace Sorted
        next
    }

    # The list of the tokens that the search finds.
    method tokens {} {
        return $Tokens
    }

    # A word that is in both a message and a token lists the deliveries.
    method listsTokens {} {
        set hits [[$App part search] hits]
        expr {[$App has plan] && (![$App has messages] || ($hits ne "" && [$hits count] == 0 && [$Tokens count] > 0))}
    }

    method IsShown {} {
        expr {[winfo manager $Widget] ne ""}
    }

    # Until a column is chosen, finished logs that are merged go by time.
    method Order {} {
        if {$Sort ne ""} {
            return $Sort
        }
        expr {[$App has run] && ![$App has live] && [llength [[$App run] values file]] > 1 ? {sent 0} : {line 0}}
    }

    method awaitsSorting {} {
        expr {[my Order] ne {line 0} && ![my isSorted]}
    }

    # Whether the hits are listed in another order than the log's.
    method isSorted {} {
        expr {$Sorted ne "" && $Hits eq [[$App part search] hits]}
    }

    # Until they have been sorted, the hits are listed as they come.
    method sortedHits {} {
        either {[my isSorted]} $Sorted [[$App part search] hits]
    }

    method onOpened {same} {
        my Replace Sorted
    }

    method onRaised {} {
        my Refresh
    }

    # A new query shows at once. Sorting a growing list again is left for now and then.
    method onSearched {} {
        if {[[$App part search] hits] ne $Hits} {
            set Hits [[$App part search] hits]
            my Replace Sorted
            $List setCurrent 0
            my SortAgain
        } elseif {[my Order] ne {line 0} && $Hits ne "" && ($Sorted eq "" || [$Sorted count] != [$Hits count] || [$App has live])} {
            my AfterGrowth sorting SortAgain
        } else {
            my Throttled Refresh
        }
    }

    method SortAgain {{showsTop 0}} {
        $App work drop sorting
        if {$Hits ne [[$App part search] hits]} {
            return
        }
        if {[my Order] eq {line 0} || $Hits eq ""} {
            my ShowSorted $showsTop ""
        } elseif {![$App work start sorting Sorting [list $Hits sorted {*}[my Order]] [my Callback ShowSorted $showsTop] \
                -cancelled [my Callback Unsort]]} {
            my Refresh
        }
    }

    method ShowSorted {showsTop sorted} {
        my Replace Sorted $sorted
        my Refresh
        if {$showsTop} {
            $List toTop
        }
        [$App part search] onSelected
    }

    method Unsort {} {
        $List forgetSort
        my SortBy line 0
    }

    method onSelected {} {
        my Later idle ShowSelection
    }

    method Refresh {} {
        lassign [expr {[my listsTokens] ? "tokens list" : "list tokens"}] shown other
        pack forget $Widget.$other
        pack $Widget.$shown -fill both -expand 1
        set hits [my sortedHits]
        set why [[$App part search] whyNoHits]
        $List setCount [expr {$hits eq "" ? 0 : [$hits count]}] \
            [either {$why ne ""} $why "Search, or right-click a delivery, to list deliveries here."]
        if {[$List current] eq "" || [my IdAt [$List current]] ne [$App selected]} {
            my ShowSelection
        }
    }

    method ShowSelection {} {
        set isShown [expr {[my sortedHits] ne "" && [$App selected] ne "" && [my IsShown]}]
        $List setCurrent [expr {$isShown ? [[my sortedHits] index [$App selected]] : ""}]
    }

    method SortBy {key decreasing} {
        set Sort [list $key $decreasing]
        $List setCurrent ""
        my SortAgain 1
    }

    method IdAt {index} {
        expr {[my sortedHits] eq "" || ![my IsShown] ? "" : [[my sortedHits] ids $index 1]}
    }

    method Rows {first count} {
        set run [$App run]
        lmap id [expr {[my sortedHits] eq "" ? {} : [[my sortedHits] ids $first $count]}] {
            # A sliding window may have just let go of it.
            if {[catch {$run delivery $id} delivery]} {
                continue
            }
            dict with delivery {}
            dict create ink [expr {[captions::isFault $delivery] ? "alarm" : "text"}] cells [list $line \
                [expr {$sent eq "" ? "–" : "[either {{sent} in $inferred} ~ {}][$run caption $sent]"}] $name $from $to \
                {*}[captions::durationCells $delivery] $outcome $readable]
        }
    }

    method Choose {index} {
        $App select [my IdAt $index]
    }

    method Activate {index} {
        $App zoomTo [my IdAt $index]
    }

    method ShowMenu {index rootX rootY} {
        [$App part actions] showContextMenu $rootX $rootY
    }
}
