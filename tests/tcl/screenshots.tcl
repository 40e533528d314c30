# Retakes the pictures of the manual. It needs ImageMagick:
#
#     RUNVIEW=build/runview xvfb-run -a -s "-screen 0 1400x900x24 -dpi 96" build/runview script tests/tcl/screenshots.tcl

source [file dirname [info script]]/window_support.tcl
source $root/tests/tcl/scenes.tcl

# Takes a widget's part of the screen, once the panes that redraw at their leisure have done so.
proc take {name {widget .}} {
    after 800 {set ::settled 1}
    vwait ::settled
    update
    set top [expr {$widget eq "." ? 0 : [winfo rooty $widget]}]
    set height [expr {[winfo rooty $widget] + [winfo height $widget] - $top}]
    exec import -window root -crop [winfo width $widget]x$height+[winfo rootx $widget]+$top +repage \
        +dither -colors 255 -strip -quality 95 PNG8:$::root/docs/images/$name.png
}

event generate . <Motion> -warp 1 -x 1399 -y 899

openSample Backlog
take backlog
search queued>1s
act nextHit
take backlog-search
search ""
part layout showTab log
act clear
act figures
take backlog-statistics
act timeline

openSample "Stale data"
act nextFault
act nextFault
take problems

act rules
set editor [focus -lastfor .]
$editor insert end "cycle_tick occurs every 200 ms +- 10%\nstar_fix occurs once per cycle_tick\n"
$editor insert end "each torque_cmd is preceeded by attitude_estimate"
act runRules
take rules .panes.main.lower
part rulesFile unload

openLog $samples/stale.log
part layout showTab log
$app selectLine 1028
act age
$chart view {*}[lmap margin {-2600000000 700000000} {expr {[dict get [$app delivery] position] + $margin}}]
take stale

openSample Probe
act lowerPane
take probe
act setTime
answer 465
take probe-at-risk
act lowerPane

openSample "Late thrusters"
take blame

part patterns askFor [list $samples/greenhouse.txt]
take pattern .pattern
destroy .pattern

openSample "Two runs"
take diff .comparison
destroy .comparison

openSample Energy
wm geometry .energy 1380x560
take energy .energy

finish
