# The hits of the search, as a list that sorts by any column.

oo::class create ResultsPane {
    superclass Part
    variable Widget App List Sort Sorted Tokens

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {{line 0} ""} Sort Sorted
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

    # Whether the order is another than the log's.
    method isSorted {} {
        expr {$Sort ne {line 0}}
    }

    method sortedHits {} {
        set hits [[$App part search] hits]
        if {$hits ne "" && $hits ne $Sorted} {
            $hits sort {*}$Sort
            set Sorted $hits
        }
        return $hits
    }

    method onRaised {} {
        my Refresh
    }

    # A new query shows at once. Sorting a growing list again is left for now and then.
    method onSearched {} {
        if {[[$App part search] hits] ne $Sorted} {
            $List setCurrent 0
            my Refresh
        } else {
            my Throttled Refresh
        }
    }

    method onSelected {} {
        my Later idle ShowSelection
    }

    method Refresh {} {
        lassign [expr {[my listsTokens] ? "tokens list" : "list tokens"}] shown other
        pack forget $Widget.$other
        pack $Widget.$shown -fill both -expand 1
        set hits [my sortedHits]
        set mistake [[$App part search] mistake]
        $List setCount [expr {$hits eq "" ? 0 : [$hits count]}] [expr {$hits ne "" ? "Nothing matches." \
            : $mistake ne "" ? $mistake : "Search, or right-click a delivery, to list deliveries here."}]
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
        set Sorted ""
        $List setCurrent ""
        [$App part search] onSelected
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
                {*}[captions::durationCells $delivery] $outcome $data]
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
