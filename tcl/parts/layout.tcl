# Where the parts go: the toolbar, the three panes, and the pages and tabs within them.

oo::class create Layout {
    superclass Part
    variable App Pages Lower Lent

    constructor {app path} {
        next $app [ttk::panedwindow $path -orient horizontal]
        set Lent {}
        ttk::frame .toolbar
        ttk::panedwindow .panes.main -orient vertical
        ttk::frame .panes.main.pages -style Page.TFrame
        ttk::frame .panes.main.lower -style Page.TFrame
        ttk::frame .panes.side -style Page.TFrame
        ttk::frame .panes.main.lower.head
        set Pages [TabBar new .toolbar.pages {timeline Timeline tokens Tokens constraints Constraints tree Tree statistics Statistics} \
            [my Callback Raise .panes.main.pages]]
        set Lower [TabBar new .panes.main.lower.head.tabs {log Log results Results rules Rules blame Blame marks Marks console Console} \
            [my Callback Raise .panes.main.lower]]
    }

    # Once all the parts exist.
    method place {} {
        foreach {paned pane weight} {
            .panes.main .panes.main.pages 3  .panes.main .panes.main.lower 1  .panes .panes.main 3  .panes .panes.side 1
        } {
            $paned add $pane -weight $weight
        }
        foreach pane {.panes.main.pages .panes.main.lower .panes.side} {
            grid propagate $pane 0
            grid columnconfigure $pane 0 -weight 1
            grid rowconfigure $pane 1 -weight 1
        }
        grid .panes.main.lower.head -row 0 -sticky we
        pack .panes.main.lower.head.tabs -side left -fill y
        grid .panes.side.text -row 1 -sticky nswe
        grid .toolbar.buttons .toolbar.search .toolbar.pages -sticky nswe
        grid columnconfigure .toolbar 1 -weight 1

        foreach part [list .toolbar [widgets::rule .top] .live .settingsBanner .banner .panes [widgets::rule .bottom] .status] {
            grid $part -sticky nswe
        }
        grid .welcome -row 5 -column 0 -sticky nswe
        grid rowconfigure . 5 -weight 1
        grid columnconfigure . 0 -weight 1
        grid propagate . 0
        grid remove .settingsBanner .banner
        # Tab follows the stacking order.
        foreach part {.status .welcome .panes .banner .settingsBanner .live .toolbar .toolbar.search .panes.main.pages.plan} {
            lower $part
        }
        bind . <Unmap> [my Callback Later idle RescueFocus]
        foreach part {.toolbar .toolbar.pages} {
            bind $part <Configure> +[my Callback Later idle FitToolbar]
        }
        my Raise .panes.main.pages timeline
        my Raise .panes.main.lower log
        my FollowTheme
    }

    method Restyle {} {
        .toolbar configure -padding [theme::px 6 0 10 0]
        .toolbar.search configure -padding [theme::px 8 2 14 5]
        .toolbar.buttons configure -padding [theme::px 0 2 0 5]
        wm minsize . [expr {min([theme::px 900], [winfo screenwidth .])}] \
            [expr {min([theme::px 480], [winfo screenheight .] - [theme::px 60])}]
        my Later idle FitToolbar
        # A larger menu bar pushes the rest of the window down.
        if {[winfo ismapped .] && [winfo height .] > [winfo screenheight .] - [theme::px 60]} {
            widgets::resize . [winfo width .] [winfo height .]
        }
    }

    # With large text, or the pages that a plan adds, the tabs would leave no room for the search.
    method FitToolbar {} {
        if {[winfo manager .toolbar.pages] eq ""} {
            return
        }
        update idletasks
        set wanted [tcl::mathop::+ [theme::px 16] {*}[lmap part {buttons search pages} {winfo reqwidth .toolbar.$part}]]
        grid .toolbar.pages {*}[expr {$wanted <= [winfo width .toolbar] || ![winfo ismapped .]
            ? "-row 0 -column 2 -columnspan 1 -sticky nswe" : "-row 1 -column 0 -columnspan 3 -sticky nse"}]
    }

    method Raise {parent name} {
        # Unmapping the page that stays would take the focus from it.
        foreach page [grid slaves $parent -row 1] {
            if {$page ne "$parent.$name"} {
                grid forget $page
            }
        }
        grid $parent.$name -row 1 -column 0 -sticky nswe
        if {$parent eq ".panes.main.lower"} {
            [$App part log] showTools [expr {$name eq "log"}]
            my [expr {$name eq "blame" ? "LendRoom" : "TakeRoomBack"}]
        }
        [$App part [expr {$name eq "timeline" ? "chart" : $name}]] onRaised
    }

    # A verdict, its reason and its witness do not fit where a few lines of the log do.
    method LendRoom {} {
        if {$Lent eq {} && [winfo ismapped .panes.main.lower]} {
            set height [winfo height .panes.main]
            set before [.panes.main sashpos 0]
            set Lent [list $before [.panes.main sashpos 0 [expr {min($before, max($height - [theme::px 250], $height / 2))}]]]
        }
    }

    # Unless the user has moved the sash meanwhile.
    method TakeRoomBack {} {
        if {[my shows lower] && [lindex $Lent 1] eq [.panes.main sashpos 0]} {
            .panes.main sashpos 0 [lindex $Lent 0]
        }
        set Lent {}
    }

    method showPage {name} {
        $Pages choose $name
    }

    method showTab {name} {
        if {![my shows lower]} {
            my togglePane lower
        }
        $Lower choose $name
    }

    # `name` is lower or side.
    method Pane {name} {
        dict get {lower .panes.main.lower side .panes.side} $name
    }

    method shows {name} {
        expr {[my Pane $name] in [[winfo parent [my Pane $name]] panes]}
    }

    method togglePane {name} {
        set pane [my Pane $name]
        set paned [winfo parent $pane]
        set size [expr {$name eq "side" ? "width" : "height"}]
        if {[my shows $name]} {
            $pane configure -$size [winfo $size $pane]
            return [$paned forget $pane]
        }
        $paned add $pane -weight 1
        update idletasks
        $paned sashpos 0 [expr {max([winfo $size $paned] - [$pane cget -$size] - [theme::px 3], [winfo $size $paned] / 4)}]
    }

    # Gives the focus to the page's chart or list, and returns whether it was elsewhere.
    method focusPage {} {
        update idletasks
        set stop [lindex [concat [keyboard::mainStop .panes.main.pages.[$Pages chosen]] .] 0]
        set moves [expr {[focus -lastfor .] ne $stop}]
        focus $stop
        return $moves
    }

    # Keys must not go to what has been put away.
    method RescueFocus {} {
        update idletasks
        if {[winfo viewable .] && ![winfo viewable [focus -lastfor .]]} {
            my focusPage
        }
    }

    method stepPane {direction} {
        set panes [lmap pane [list .toolbar .panes.main.pages.[$Pages chosen] .panes.main.lower .panes.side] {
            expr {[winfo viewable $pane] ? $pane : [continue]}
        }]
        set place [lsearch [lmap pane $panes {keyboard::isWithin [focus -lastfor .] $pane}] 1]
        tk::TabToWindow [keyboard::mainStop [lindex $panes [expr {(max($place, 0) + $direction) % [llength $panes]}]]]
    }

    method onPlanned {} {
        $Pages offer [concat timeline [expr {[$App has plan] ? "tokens constraints" : ""}] \
            [expr {[$App has plan] && ![$App has messages] ? "" : "tree statistics"}]]
    }

    method onOpened {same} {
        set isOpen [$App has run]
        widgets::showIf $isOpen .panes .toolbar.search .toolbar.pages
        widgets::showIf [expr {!$isOpen}] .welcome
        widgets::setTitle . [expr {$isOpen ? "[[$App part session] names] – runview" : "runview"}]
        if {!$same} {
            focus [expr {$isOpen ? [$App chart] : "."}]
        }
    }

    # The size is kept in pixels, with the scale of the screen that it was taken on.
    method StoredSize {key default least} {
        set size [settings::getNumber $key "" 1 32000]
        set factor [expr {[theme::screenScale] / double([settings::getNumber scale [theme::screenScale] 1 4])}]
        expr {max($size eq "" ? [theme::px $default] : round($size * $factor), $least)}
    }

    method restore {} {
        lassign [wm minsize .] width height
        lassign [widgets::resize . [my StoredSize width 1500 $width] [my StoredSize height 900 $height]] width height
        # A paned window starts from the sizes that its panes ask for.
        set side [expr {int($width * [settings::getNumber side_share 0.25 0.1 0.7])}]
        set lower [expr {int($height * [settings::getNumber log_share 0.25 0.05 0.7])}]
        .panes.side configure -width $side
        .panes.main.lower configure -height $lower -width 1
        .panes.main.pages configure -width [expr {$width - $side - [theme::px 3]}] \
            -height [expr {max($height - $lower - [theme::px 72], 1)}]
    }

    method save {} {
        my TakeRoomBack
        update idletasks
        set layout [list width [winfo width .] height [winfo height .] scale [theme::screenScale]]
        if {[winfo ismapped .panes] && [my shows side] && [my shows lower]} {
            lappend layout side_share [format %.3f [expr {[winfo width .panes.side] / double([winfo width .])}]] \
                log_share [format %.3f [expr {[winfo height .panes.main.lower] / double([winfo height .])}]]
        }
        settings::put {*}$layout
    }
}
