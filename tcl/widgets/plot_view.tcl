# Shows a series from the package, and selects the delivery of a point that is clicked or stepped to.

oo::class create PlotView {
    superclass Part
    variable Widget App Series Histogram Image Ringed

    # `ringed` is a command that names the delivery to ring, if that is not the selected one.
    constructor {app path {ringed {}}} {
        set Ringed [expr {$ringed eq {} ? [list $app selected] : $ringed}]
        set Image [image create photo]
        next $app [canvas $path -highlightthickness 0 -width 50 -height 50 -takefocus 1]
        $path create image 0 0 -anchor nw -image $Image
        lassign {"" 0} Series Histogram
        foreach event {<Configure> <Map>} {
            bind $path $event [list [self] refresh]
        }
        bind $path <ButtonPress-1> [my Callback Click %x %y]
        keyboard::bindKeys $path [my Callback Step] \
            {Left {-1 points} Right {1 points} Prior {-1 tenths} Next {1 tenths} Home {-10 tenths} End {10 tenths}}
        keyboard::bindKeys $path [my Callback ChoosePeak] {Up {}}
        bind $path <Motion> "[list [$app part tooltip] request] \[list [my Callback Tip] %x %y\] %X %Y"
        bind $path <Leave> [list [$app part tooltip] hide]
        my FollowTheme
    }

    destructor {
        my Replace Series
        catch {image delete $Image}
        next
    }

    method Restyle {} {
        $Widget configure -background [theme::colour background]
        my refresh
    }

    # Takes over the series, which may be empty for none.
    method show {series {histogram 0}} {
        my Replace Series $series
        set Histogram $histogram
        my refresh
    }

    method isEmpty {} {
        expr {$Series eq "" || [$Series count] == 0}
    }

    method refresh {} {
        my Later idle Draw
    }

    method Draw {} {
        if {$Series eq ""} {
            $Image blank
        } elseif {[winfo ismapped $Widget]} {
            $Image configure -width [winfo width $Widget] -height [winfo height $Widget] -format ppm \
                -data [$Series image -width [winfo width $Widget] -height [winfo height $Widget] \
                    -theme [theme::name] -fontfamily [theme::family] -fontsize [theme::px 13] \
                    -histogram $Histogram -select [{*}$Ringed]]
        }
    }

    method At {x y} {
        expr {$Series eq "" ? "" : [$Series at $x $y]}
    }

    method Tip {x y} {
        if {[my At $x $y] ne "" && !$Histogram} {
            captions::deliveryTip [$App run] [my At $x $y]
        }
    }

    method Click {x y} {
        [$App part tooltip] hide
        my Choose [my At $x $y]
    }

    method Step {count unit} {
        if {![my isEmpty]} {
            set size [expr {$unit eq "points" ? 1 : ([$Series count] + 9) / 10}]
            my Choose [$Series step [lindex [concat [{*}$Ringed] 0] 0] [expr {$count * $size}]]
        }
    }

    method ChoosePeak {} {
        if {![my isEmpty]} {
            my Choose [$Series peak]
        }
    }

    method Choose {id} {
        if {$id ne ""} {
            $App select $id
        }
    }
}
