# A small dialog that asks for some values, and stays open while they are refused.

oo::class create Prompt {
    superclass Component
    variable Widget Entries Command

    # `fields` has a label, a first value and an example for each; the example "colour" adds swatches. The
    # command gets the values. `other` is the label and the command of a further button, and `verb` the
    # label of the main one.
    constructor {title about fields command {other {}} {verb OK}} {
        destroy .prompt
        next [::runview::window::widgets::dialog .prompt $title]
        set Command $command
        set Entries {}
        set body [widgets::dialogBody $Widget]
        grid [ttk::label $body.about -text $about -wraplength [theme::px 460]] - -sticky w -pady [theme::px 0 8]
        foreach {label value hint} $fields {
            my AddField $body.field[llength $Entries] $label $value $hint
        }
        grid [ttk::label $body.problem -style Error.TLabel -wraplength [theme::px 460]] - -sticky w -pady [theme::px 4]
        grid [widgets::dialogEnd $body.end $verb [my Callback Accept]] - -sticky we
        grid columnconfigure $body 1 -weight 1
        if {$other ne {}} {
            pack [ttk::button $body.end.other -text [lindex $other 0] \
                -command "[lindex $other 1]; destroy $Widget"] -side left -before $body.end.note
            lower $body.end.other
        }
        if {$Entries ne {}} {
            [lindex $Entries 0] selection range 0 end
        }
        widgets::showDialog $Widget [lindex [concat $Entries $body.end.cancel] 0]
    }

    method AddField {entry label value hint} {
        lappend Entries $entry
        widgets::entry $entry [expr {$hint eq "" ? "" : "e.g. [expr {$hint eq {colour} ? {#2a6be0} : $hint}]"}] -width 44
        widgets::setText $entry $value
        widgets::bindReturn $entry [my Callback Accept]
        grid [ttk::label $entry-label -text [captions::shortenPath $label 30] -padding [theme::px 0 0 10 0]] $entry \
            -sticky we -pady [theme::px 3]
        if {$hint ne "colour"} {
            return
        }
        grid x [ttk::frame $entry-swatches] -sticky w -pady [theme::px 3]
        foreach colour {
            #8eadea #2a6be0 #66c2cc #1f9488 #8fbc8f #bbcc33 #eedd88 #f08a1c #cc2936 #ffaabb #b39ddb #5f3594 #646d7d
        } {
            set swatch [frame $entry-swatches.[string range $colour 1 end] -background $colour \
                -width [theme::px 24] -height [theme::px 24] -cursor hand2]
            bind $swatch <ButtonPress-1> [list ::runview::window::widgets::setText $entry $colour]
            pack $swatch -side left -padx [theme::px 0 3]
        }
    }

    method Accept {} {
        set dialog $Widget
        try {
            {*}$Command {*}[lmap entry $Entries {string trim [$entry get]}]
        } trap RUNVIEW {problem} {
            return [$Widget.body.problem configure -text $problem]
        }
        destroy $dialog
    }
}
