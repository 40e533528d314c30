# A Tcl prompt on the open log. Only what the user types is evaluated.

namespace eval ::runview::console {}

oo::class create ConsolePane {
    superclass Part
    variable App Text Entry Pending History Recalled

    constructor {app path} {
        next $app [ttk::frame $path -style Page.TFrame]
        lassign {"" {} 0} Pending History Recalled
        set Text [text $path.text -state disabled -height 1 -font RunviewFixed -wrap word -takefocus 0 \
            -yscrollcommand [list $path.bar set]]
        ttk::scrollbar $path.bar -command [list $Text yview] -takefocus 0
        set Entry [widgets::entry $path.entry {e.g. llength [$run search outcome:dropped]}]
        $Entry configure -font RunviewFixed
        grid $Text $path.bar -sticky nswe
        grid $Entry - -sticky we
        grid rowconfigure $path 0 -weight 1
        grid columnconfigure $path 0 -weight 1
        widgets::bindReturn $Entry [my Callback Enter]
        keyboard::bindKeys $Entry [my Callback Recall] {Up -1 Down 1}
        keyboard::bindKeys $Entry [list $Text yview scroll] {Prior {-1 pages} Next {1 pages}}
        bind $Entry <Escape> "[list $app escapeFromField [list [$app part chart] takeFocus]]; break"
        bind $Text <Control-c> "tk_textCopy %W; break"
        interp alias {} ::runview::console::puts {} {*}[my Callback Puts]
        interp alias {} ::runview::console::select {} $app select
        my Print "\$run is the open log, \$chart its chart and \$selected the selected delivery's id.\
            \"select ID\" selects one.\n" muted
        my FollowTheme
    }

    method Restyle {} {
        theme::styleText $Text
        $Text configure -padx [theme::px 12] -pady [theme::px 4]
        foreach role {muted accent alarm} {
            $Text tag configure $role -foreground [theme::colour $role]
        }
    }

    method onRaised {} {
        # Tk holds the focus back until the tab is on screen.
        update idletasks
        focus $Entry
    }

    method Print {text {role ""}} {
        set limit 20000
        widgets::editText $Text {
            $Text insert end [string range $text 0 $limit-1] $role
            if {[string length $text] > $limit} {
                $Text insert end "… ([runview::look count [string length $text]] characters)\n" muted
            }
            $Text delete 1.0 "end - 2000 lines"
        }
        $Text see end
    }

    method Puts {args} {
        set hasNewline [expr {[lindex $args 0] ne "-nonewline" || [llength $args] == 1}]
        set rest [lrange $args [expr {!$hasNewline}] end]
        if {[llength $rest] != 1 && [lindex $rest 0] ni {stdout stderr}} {
            return [::puts {*}$args]
        }
        my Print [lindex $rest end][expr {$hasNewline ? "\n" : ""}]
    }

    method Enter {} {
        set line [$Entry get]
        widgets::setText $Entry ""
        my Print "[expr {$Pending eq {} ? {%} : { }}] $line\n" accent
        lappend History $line
        set Recalled [llength $History]
        append Pending $line\n
        if {![info complete $Pending]} {
            return
        }
        set script $Pending
        set Pending ""
        foreach {name value} [list run [$App run] chart [$App chart] selected [$App selected]] {
            set ::runview::console::$name $value
        }
        set failed [expr {[catch {namespace eval ::runview::console $script} result] == 1}]
        if {$result ne ""} {
            my Print $result\n [expr {$failed ? "alarm" : ""}]
        }
    }

    method Recall {step} {
        set Recalled [expr {max(min($Recalled + $step, [llength $History]), 0)}]
        widgets::setText $Entry [lindex $History $Recalled]
    }
}
