# Loading a ROS 2 trace, against Babeltrace merely decoding it.

source [file dirname [info script]]/../tcl/ros2_recorder.tcl

proc benchRos2 {log} {
    set trace $::folder/ros2-trace
    if {![file exists $trace]} {
        file rename [recordPipeline $trace.part jazzy 100000] $trace
    }
    set results [measure [dict create \
        "babeltrace2 -o dummy" [list babeltrace2 -o dummy $trace] \
        "runview summary" [list $::runview summary $trace]]]
    puts "A ROS 2 trace of 3.3 million events"
    dict for {name result} $results {
        row $name [format "%.2f s, %.0f MB" {*}$result]
    }
    lassign [dict values $results] theirs ours
    limit "against decoding alone" [expr {[lindex $ours 0] / [lindex $theirs 0]}] 2 times
}
