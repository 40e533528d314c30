# Compares runview with its peers and with its goals, in one run.
# Usage: runview script bench.tcl WORK_FOLDER LNAV ?MILLIONS? ?PART...?

set here [file dirname [file normalize [info script]]]
set allParts {loading opening drawing chrome ros2 searching rules blame findings selecting following plans commands panels}
foreach name {inputs measuring loading chrome ros2 searching rules blame findings drawing window plans commands panels} {
    source $here/$name.tcl
}
set parts [lassign $argv folder lnav millions]
set argv {}
set runview [info nameofexecutable]

# The parts about growth use both sizes; the others, the flood at the smaller.
set large [expr {round(($millions eq "" ? 10 : $millions) * 1000000)}]
set medium [expr {$large / 10}]
set shapes {flood wide}

file mkdir $folder
set log [inputs::shaped $folder flood $medium]
puts "[file tail $log], [expr {[file size $log] / 1000000}] MB; [exec nproc] cores; $lnav"
foreach part [expr {$parts ne {} ? $parts : $allParts}] {
    bench[string totitle $part] $log
}
exit [expr {$misses > 0}]
