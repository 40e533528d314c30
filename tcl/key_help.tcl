# The list of keys and mouse gestures.

namespace eval keyHelp {
    variable gestures {
        "Click"             "Select a delivery, a queue bar or a log line"
        "Double-click"      "Select and zoom to it"
        "Drag"              "Select a range and see its duration"
        "Ctrl+wheel"        "Zoom at the pointer"
        "Wheel"             "Scroll the rows, or zoom if they all fit"
        "Shift+wheel"       "Pan"
        "Shift+drag"        "Pan; so does dragging the ruler"
        "Drag on the strip" "Move the view, or choose a new one"
        "Right-click"       "Zoom and copy"
    }
}

# `sections` is a dict from a title to a list of keys and what they do.
proc keyHelp::show {sections} {
    variable gestures
    destroy .keys
    set dialog [::runview::window::widgets::dialog .keys "Keys and mouse"]
    set page [ttk::frame $dialog.page -style Page.TFrame -padding [Px 10 6 10 16]]
    pack $page -fill both -expand 1
    dict set sections Mouse $gestures
    foreach {column titles} {left {View File} right {Go Mouse}} {
        grid [ttk::frame $page.$column -style Page.TFrame] -sticky n -padx [Px 14] -row 0 \
            -column [expr {$column eq "right"}]
        foreach title $titles {
            AddSection $page.$column $title [dict get $sections $title]
        }
    }
    ttk::button $page.close -text Close -command [list destroy $dialog]
    grid $page.close -row 1 -column 1 -sticky e -padx [Px 14] -pady [Px 12 0]
    ::runview::window::widgets::showDialog $dialog $page.close
}

proc keyHelp::Px {args} {
    ::runview::window::theme::px {*}$args
}

proc keyHelp::AddSection {parent title entries} {
    set prefix $parent.[string tolower $title]
    grid [ttk::label $prefix -style Heading.Page.TLabel -text $title] - -sticky w -pady [Px 12 3]
    set number 0
    foreach {keys meaning} $entries {
        incr number
        grid [ttk::label $prefix-keys$number -style Key.Page.TLabel -text $keys -padding [Px 0 1 16 1]] \
            [ttk::label $prefix-meaning$number -style Page.TLabel -text $meaning] -sticky w
    }
}
