# Compares runview with its peers in one run, on the same million deliveries.
# Usage: runview script bench.tcl WORK_FOLDER LNAV ?COPIES? ?PART...?

set here [file dirname [file normalize [info script]]]
foreach name {inputs measuring loading chrome ros2 searching rules blame findings drawing window plans} {
    source $here/$name.tcl
}
set parts [lassign $argv folder lnav copies]
set argv {}
set runview [info nameofexecutable]

file mkdir $folder
set log [inputs::shaped $folder flood [expr {($copies eq "" ? 9 : $copies) * $inputs::floodDeliveries}]]
puts "[file tail $log], [expr {[file size $log] / 1000000}] MB; [exec nproc] cores; $lnav"
foreach part [expr {$parts ne {} ? $parts : {loading chrome ros2 searching rules blame findings drawing selecting following plans}}] {
    bench[string totitle $part] $log
}
exit [expr {$misses > 0}]
