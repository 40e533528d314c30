# The chosen change in words, and the log's lines for the delivery that is selected in each run.

oo::class create EvidencePane {
    superclass Component
    variable Widget Text Links OnOpen

    # `onOpen` is called with a side and a line, to look at that in the main window.
    constructor {path onOpen} {
        next [ttk::frame $path -style Page.TFrame]
        set OnOpen $onOpen
        set Text [text $path.text -width 1 -height 1 -wrap word -state disabled -cursor arrow \
            -yscrollcommand [list $path.bar set]]
        ttk::scrollbar $path.bar -command [list $Text yview] -takefocus 0
        pack $path.bar -side right -fill y
        pack $Text -fill both -expand 1
        set Links [TextLinks new $Text]
        my FollowTheme
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -font RunviewList -padx [theme::px 12] -pady [theme::px 6]
        $Text tag configure heading -font RunviewBold
        $Text tag configure side -spacing1 [theme::px 8]
        $Text tag configure muted -foreground [theme::colour muted]
        $Text tag configure link -foreground [theme::colour accent]
        $Text tag configure log -font RunviewFixed -foreground [theme::colour muted] -lmargin2 [theme::px 24]
    }

    # `selections` gives each side its run and an id, which may be empty.
    method show {heading remark selections} {
        $Links rewrite {
            $Text insert end [captions::unbroken $heading] heading " $remark\n" muted
            dict for {side selection} $selections {
                if {[lindex $selection 1] ne ""} {
                    my AddDelivery $side {*}$selection
                }
            }
        }
    }

    method AddDelivery {side run id} {
        set delivery [$run delivery $id]
        set resolution [dict get [$run status] resolution]
        set facts [lmap {field word} {queued waited took took} {
            expr {[dict get $delivery $field] eq "" ? [continue] : "$word [captions::duration [dict get $delivery $field] $resolution]"}
        }]
        set first [lindex [dict get $delivery lines] 0 0]
        $Text insert end "[string totitle $side]: " {heading side} \
            "[join [list [captions::shorten [dict get $delivery name] 60] {*}$facts] {, }].  " side \
            [captions::unbroken "Open line [dict get $delivery line]"] [list link {*}[$Links tagsFor [list {*}$OnOpen $side $first]]] \n {}
        foreach number [lsort -integer -unique [lsearch -all -inline [dict values [dict get $delivery stage_lines]] ?*]] {
            foreach line [$run lines $number 1 200] {
                $Text insert end "[dict get $line line]  [regsub -all {\s+} [string trim [dict get $line text]] " "]\n" log
            }
        }
    }
}
