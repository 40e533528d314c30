# The list of keys and mouse gestures.

namespace eval keyHelp {
    namespace path ::runview::window
    variable gestures {
        "Click"             "Select a delivery, a queue bar, a point or a log line"
        "Double-click"      "Select and zoom to it"
        "Right-click"       "Search for, hide, colour or trace it; arrange a row"
        "Drag"              "Select a range and see its duration"
        "Drag a name"       "Move the row"
        "Ctrl+wheel"        "Zoom at the pointer"
        "Wheel"             "Scroll the rows, or zoom if they all fit"
        "Shift+wheel"       "Pan"
        "Shift+drag"        "Pan; so does dragging the ruler"
        "Drag on the strip" "Move the view, or choose a new one"
    }
    variable moves {
        "Tab  or  Shift+Tab" "To the next or the previous control"
        "Arrow keys"        "Among tabs, rows, cells and links, or along a plan’s slider"
        "Enter  or  Space"  "Press the button, follow the link or open the row"
        "Ctrl+←  or  Ctrl+→" "Sort a list by another column; Ctrl+↑ reverses it"
        "←  →  ↑  in a plot" "The previous, next or highest point; Page Up and Down go a tenth"
        "F7  or  Shift+F7"  "Make the pane that has the focus larger or smaller"
        "F10  or  Alt+letter" "The menus"
        "Esc"               "Back to the chart, or out of a menu or dialog"
    }
}

# `sections` is a dict from a title to a list of keys and what they do.
proc keyHelp::show {sections} {
    variable gestures
    variable moves
    destroy .keys
    set dialog [widgets::dialog .keys "Keys and mouse"]
    set text [text $dialog.text -font RunviewText -wrap word -width 62 -cursor arrow -padx [theme::px 20] \
        -height [expr {min(34, [winfo screenheight .] * 2 / 3 / [font metrics RunviewText -linespace])}] \
        -tabs [theme::px 190] -spacing1 [theme::px 3] -yscrollcommand [list $dialog.bar set]]
    theme::styleText $text
    $text tag configure title -font RunviewBold -spacing1 [theme::px 14] -spacing3 [theme::px 3]
    $text tag configure keys -foreground [theme::colour accent] -lmargin2 [theme::px 190]
    set all [dict merge [list Mouse $gestures "Without a mouse" $moves] $sections]
    foreach title {View Go Mouse "Without a mouse" Edit Check Analyse Plan Arrange File Help} {
        $text insert end $title\n title
        foreach {keys meaning} [dict get $all $title] {
            $text insert end $keys\t keys $meaning\n
        }
    }
    $text configure -state disabled
    TextLinks new $text
    grid $text [ttk::scrollbar $dialog.bar -command [list $text yview]] -sticky nswe
    grid [ttk::button $dialog.close -text Close -command [list destroy $dialog]] - -sticky e -padx [theme::px 12] -pady [theme::px 10]
    grid rowconfigure $dialog 0 -weight 1
    grid columnconfigure $dialog 0 -weight 1
    widgets::showDialog $dialog $text
}
