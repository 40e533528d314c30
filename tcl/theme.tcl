# The look of every widget: colours from the chart's palette, and sizes from the font.

namespace eval theme {
    variable name light
    variable colours {}
    variable em 13
    variable icons {}
    variable listeners {}
}

proc theme::name {} {
    variable name
    return $name
}

proc theme::defaultPoints {} {
    return 10
}

# Larger text would leave this screen no room for the chart.
proc theme::mostPoints {} {
    expr {max(min(int([winfo screenheight .] / 50 / [screenScale]), 28), [defaultPoints])}
}

proc theme::colour {role} {
    variable colours
    dict get $colours $role
}

# The colour that is a share of the way from one role's to another's.
proc theme::blend {from to share} {
    format #%02x%02x%02x {*}[lmap start [winfo rgb . [colour $from]] end [winfo rgb . [colour $to]] {
        expr {round(($start + ($end - $start) * $share) / 257)}
    }]
}

# A size in pixels, given as it would be with a font of 13 pixels.
proc theme::px {args} {
    variable em
    lmap size $args {expr {$size == 0 ? 0 : max(round($size * $em / 13.0), 1)}}
}

proc theme::family {} {
    font actual TkDefaultFont -family
}

# An image that is redrawn whenever the theme changes.
proc theme::icon {shape {role text} {size 16}} {
    variable icons
    set image ::runview::window::icon-$shape-$role-$size
    if {![dict exists $icons $image]} {
        dict set icons $image [list $shape $role $size]
        DrawIcon $image $shape $role $size
    }
    return $image
}

proc theme::DrawIcon {image shape role size} {
    if {$image ni [image names]} {
        image create photo $image
    }
    $image blank
    $image configure -width [px $size] -height [px $size] \
        -data [runview::look icon $shape [px $size] [colour $role]]
}

# Runs the command now and after every change of theme, for as long as the widget lives.
proc theme::follow {widget command} {
    variable listeners
    lappend listeners $widget $command
    {*}$command
}

proc theme::use {themeName points} {
    variable name $themeName
    variable colours [runview::look palette $themeName]
    variable em [expr {round($points * [screenScale] * 96 / 72.0)}]
    variable icons
    variable listeners
    # Tk turns a font's pixels into points by this, and Xft turns them back by the announced resolution.
    tk scaling [expr {max([runview::look dpi], 24) / 72.0}]
    DefineFonts
    if {"runview" ni [ttk::style theme names]} {
        ttk::style theme create runview -parent clam
    }
    ttk::style theme settings runview {
        StyleText
        StyleButtons
        StyleBars
        StyleLists
    }
    ttk::style theme use runview
    dict for {image look} $icons {
        DrawIcon $image {*}$look
    }
    set listeners [concat {*}[lmap {widget command} $listeners {
        expr {[winfo exists $widget] ? [list $widget $command] : [continue]}
    }]]
    foreach {widget command} $listeners {
        {*}$command
    }
}

# In quarter steps, as desktops offer it; screens misreport their size by a little.
proc theme::screenScale {} {
    expr {min(max(round([runview::look dpi] / 24.0) / 4.0, 1), 4)}
}

proc theme::DefineFonts {} {
    set fixed [font actual TkFixedFont -family]
    foreach {font family size weight} [list \
            RunviewText [family] 13 normal   RunviewBold [family] 13 bold \
            RunviewSmall [family] 12 normal  RunviewTitle [family] 24 bold \
            RunviewList [family] 12 normal   RunviewFixed $fixed 12 normal \
            RunviewSmallBold [family] 12 bold] {
        if {$font ni [font names]} {
            font create $font
        }
        font configure $font -family $family -size -[px $size] -weight $weight
    }
}

# clam draws its bevels in these three colours; making them one makes it flat.
proc theme::Flat {fill {border ""}} {
    list -background $fill -lightcolor $fill -darkcolor $fill \
        -bordercolor [expr {$border eq "" ? $fill : $border}]
}

proc theme::FlatMap {args} {
    list -background $args -lightcolor $args -darkcolor $args
}

proc theme::StyleText {} {
    ttk::style configure . {*}[Flat [colour panel]] -foreground [colour text] -font RunviewText \
        -selectbackground [colour selection] -selectforeground [colour text] \
        -selectborderwidth 0 -insertcolor [colour text]
    ttk::style configure Muted.TLabel -foreground [colour muted] -font RunviewSmall
    ttk::style configure Heading.TLabel -font RunviewBold
    ttk::style configure Error.TLabel -foreground [colour alarm]
    ttk::style configure Rule.TFrame -background [colour border]
    ttk::style configure TPanedwindow -background [colour border]
    ttk::style configure Sash -sashthickness [px 3] -gripcount 0 -handlesize 0
    foreach {prefix role} {Page background Info selection Accent accent Ink text Notice notice Alarm alarmBackground} {
        ttk::style configure $prefix.TFrame -background [colour $role]
        ttk::style configure $prefix.TLabel -background [colour $role]
    }
    ttk::style configure Title.Page.TLabel -font RunviewTitle
    ttk::style configure Heading.Page.TLabel -font RunviewBold
    ttk::style configure Muted.Page.TLabel -foreground [colour muted]
    ttk::style configure Key.Page.TLabel -foreground [colour accent]
    ttk::style configure TEntry {*}[Flat [colour background] [colour border]] \
        -fieldbackground [colour background] -padding [px 6 5]
    ttk::style configure Small.TEntry -padding [px 6 1]
    ttk::style map TEntry -bordercolor [list invalid [colour alarm] focus [colour accent]]
}

proc theme::StyleButtons {} {
    # Without the dotted line of the focus, which keyboard.tcl draws as a ring.
    ttk::style layout TButton {
        Button.border -sticky nswe -border 1 -children {Button.padding -sticky nswe -children {Button.label -sticky nswe}}
    }
    ttk::style configure TButton {*}[Flat [colour background] [colour border]] \
        -padding [px 15 6] -relief raised -anchor center -width 0
    ttk::style map TButton {*}[FlatMap pressed [colour selection] active [colour hover]]
    ttk::style configure Accent.TButton {*}[Flat [colour accent]] -foreground [colour onAccent]
    ttk::style map Accent.TButton {*}[FlatMap active [colour accent]]
    ttk::style configure Small.TButton -padding [px 9 2] -font RunviewSmall

    foreach {style ground ink} {
        Tool panel text  Transport background text  Link panel accent  PageLink background accent
        Tab panel muted  Info selection accent  Notice notice accent  Alarm alarmBackground accent
    } {
        ttk::style configure $style.TButton {*}[Flat [colour $ground]] \
            -foreground [colour $ink] -padding [px 6 3] -relief flat
        ttk::style map $style.TButton -foreground [list disabled [colour muted]] \
            {*}[FlatMap disabled [colour $ground] pressed [colour selection] active [colour hover]]
    }
    ttk::style configure Tool.TButton -padding [px 8 6]
    ttk::style map Tool.TButton -foreground [list disabled [colour muted] selected [colour accent]] \
        {*}[FlatMap disabled [colour panel] pressed [colour selection] selected [colour selection] active [colour hover]]
    ttk::style configure Tab.TButton -padding [px 10 4]
    ttk::style map Tab.TButton -foreground [list selected [colour accent]]
    ttk::style configure Warning.Link.TButton {*}[Flat [colour notice]] -foreground [colour queueText]
    ttk::style configure Link.TButton -font RunviewSmall -padding [px 6 2]
    ttk::style configure Transport.TButton -padding [px 3 4]
    ttk::style configure PageLink.TButton -anchor w -padding [px 5 2]
}

proc theme::StyleBars {} {
    foreach {side sticky} {Vertical ns Horizontal we} {
        ttk::style layout $side.TScrollbar [list $side.Scrollbar.trough -sticky $sticky \
            -children [list $side.Scrollbar.thumb -expand 1 -sticky nswe]]
    }
    set ground [colour background]
    ttk::style configure TScrollbar {*}[Flat [colour activity] $ground] -troughcolor $ground \
        -arrowsize [px 10] -width [px 10] -gripcount 0
    ttk::style map TScrollbar {*}[FlatMap disabled $ground active [colour muted]]
    ttk::style configure TProgressbar {*}[Flat [colour accent] [colour panel]] \
        -troughcolor [colour border] -arrowsize [px 8] -thickness [px 8]
}

proc theme::StyleLists {} {
    ttk::style configure Treeview {*}[Flat [colour background] [colour border]] \
        -fieldbackground [colour background] -rowheight [px 26]
    ttk::style map Treeview -background [list selected [colour selection]] \
        -foreground [list selected [colour text]]
    ttk::style configure Heading {*}[Flat [colour background]] -foreground [colour muted] \
        -font RunviewSmall -padding [px 6 4] -relief flat
    ttk::style layout Item {
        Treeitem.padding -sticky nswe -children {
            Treeitem.image -side left -sticky {} Treeitem.text -sticky nswe
        }
    }
    ttk::style configure Item -padding [px 6 0 0 0]
}

proc theme::styleMenu {menu {ground background}} {
    $menu configure -background [colour $ground] -foreground [colour text] \
        -activebackground [colour accent] -activeforeground [colour onAccent] \
        -disabledforeground [blend $ground muted 0.6] -font RunviewText -relief flat -tearoff 0 \
        -borderwidth [px 3] -activeborderwidth 0
}

proc theme::styleText {text} {
    $text configure -background [colour background] -foreground [colour text] \
        -selectbackground [colour accent] -selectforeground [colour onAccent] \
        -inactiveselectbackground [colour accent] -borderwidth 0 -highlightthickness 0 \
        -insertwidth 0 -selectborderwidth 0
}
