# Brings up each page, tab, bar, dialog and window in turn, for tests that hold for all of them.

proc openSample {title} {
    part help openSample [runview::window::samples::titled $title]
    awaitLoading
    await {[part checking isDone]}
}

proc act {name} {
    part actions invoke $name
    update
}

proc longNames {} {
    set long [string repeat a_very_long_name_ 9]
    set text name,from,to,sent,started,ended,outcome,data\n
    for {set i 1} {$i <= 60} {incr i} {
        append text "${long}message[expr {$i % 7}],$long[expr {$i % 5}],$long[expr {$i % 4}],$i,$i.2,$i.5,[expr {$i == 9 ? {failed} : {done}}],{$i, $long}\n"
    }
    writeFile $long.csv $text
}

# A name, the window that it is about, and the script that brings it up after the one before.
set scenes {
    welcome . {}
    samples .samples {act samples}
    files .files {act open}
    keys .keys {act keys}
    refusal . {openLog $::samples/greenhouse.txt}
    pattern .pattern {part patterns askFor [list $::samples/greenhouse.txt]; await {[listed .pattern.body.list] ne {}}}
    run . {openSample Backlog}
    problem . {act nextFault}
    results . {search queued>1s}
    tree . {act tree}
    statistics . {act figures}
    matrix . {.panes.main.pages.statistics.top.head.tabs.matrix invoke}
    marks . {act timeline; part layout showTab marks}
    console . {act console}
    modules .arrange {act modules}
    colours .arrange {act colours}
    colour .prompt {part arrangement askToColour}
    range .prompt {act range}
    hidden . {part arrangement include hiddenModules imu 1; act inView}
    rules . {act reset; openSample "Stale data"}
    blame . {openSample "Travel debits"; act nextFault; act blame; await {[listed .panes.main.lower.blame.verdicts] ne {}}}
    plan . {openSample Probe}
    supposing . {act nextFault; act whatIf; answer 1000}
    tokens . {act tokens}
    constraints . {act limits}
    replay . {act timeline; part session open [list $::samples/backlog.log] {-replay 1}; await {[$::app has live]}; .live.pause invoke}
    long . {openLog [longNames]; await {[$::app has problems]}; act nextFault}
    longTree . {act tree}
    longStatistics . {act figures; .panes.main.pages.statistics.top.head.tabs.message invoke}
    longOffsets .prompt {act timeline; act offsets}
    comparison .comparison {openSample "Two runs"; await {[listed .comparison.panes.lower.list.list] ne {}}}
    energy .energy {openSample Energy}
}

# Calls the command with each scene's name and window.
proc forEachScene {command} {
    foreach {name window script} $::scenes {
        uplevel #0 $script
        await {[winfo viewable $window]}
        {*}$command $name $window
        if {$window ne "."} {
            destroy $window
        }
    }
}

# The widgets on screen in a window, without those of other windows.
proc widgetsIn {parent} {
    concat {*}[lmap child [winfo children $parent] {
        expr {[winfo toplevel $child] ne $child && [winfo class $child] ne "Menu" && [winfo viewable $child] ? [list $child {*}[widgetsIn $child]] : {}}
    }]
}
