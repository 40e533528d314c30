# Records what ROS 2 nodes do, with the tracepoints of one release: galactic (with CARET), humble,
# iron, jazzy or kilted. Times are microseconds. Every process uses the same addresses.

source [file dirname [info script]]/ctf_writer.tcl

oo::class create RosRecorder {
    variable Writer Release Now Process Addresses Things

    constructor {folder release args} {
        set Writer [CtfWriter new $folder {*}$args]
        set Release [lsearch {galactic humble iron jazzy kilted} $release]
        set Now 0
    }

    destructor {
        $Writer destroy
    }

    method Since {release} {
        expr {$Release >= [lsearch {galactic humble iron jazzy kilted} $release]}
    }

    method at {microseconds} {
        set Now [expr {$microseconds * 1000}]
    }

    method on {name process {thread 0}} {
        set Process $process
        $Writer on $name $process [expr {$process + $thread}] [expr {($process + $thread) % 8}]
    }

    method event {name args} {
        $Writer event $Now ros2:$name {*}$args
    }

    method discard {count} {
        $Writer discard $count
    }

    # The address of a part of something, which is known by any name.
    method address {thing {part handle}} {
        if {![info exists Things($thing,$part)]} {
            set Things($thing,$part) [format 0x55f529%06x [incr Addresses($Process) 0x40]]
        }
        return $Things($thing,$part)
    }

    method node {name {namespace /}} {
        my publisher $name.log $name /rosout
        my event rcl_node_init node_handle [my address $name] rmw_handle [my address $name rmw] \
            node_name $name namespace $namespace
    }

    method Endpoint {kind thing node args} {
        my event rcl_${kind}_init ${kind}_handle [my address $thing] node_handle [my address $node] \
            rmw_${kind}_handle [my address $thing rmw] {*}$args
    }

    method publisher {thing node topic} {
        my Endpoint publisher $thing $node topic_name $topic queue_depth 10
    }

    # The kind is rclcpp, intra or rclpy.
    method subscription {thing node topic {depth 10} {kind rclcpp}} {
        my Endpoint subscription $thing $node topic_name $topic queue_depth $depth
        if {$kind eq "intra" && [my Since iron]} {
            my event rclcpp_buffer_to_ipb buffer [my address $thing ring] ipb [my address $thing ipb]
            my event rclcpp_ipb_to_subscription ipb [my address $thing ipb] subscription [my address $thing.intra object]
        }
        foreach object [dict get [list rclpy {} rclcpp $thing intra [list $thing.intra $thing]] $kind] {
            my event rclcpp_subscription_callback_added subscription [my address $object object] \
                callback [my address $object callback]
            my event rclcpp_subscription_init subscription_handle [my address $thing] subscription [my address $object object]
        }
    }

    method timer {thing node microseconds} {
        my event rcl_timer_init timer_handle [my address $thing] period [expr {$microseconds * 1000}]
        my event rclcpp_timer_callback_added timer_handle [my address $thing] callback [my address $thing callback]
        my event rclcpp_timer_link_node timer_handle [my address $thing] node_handle [my address $node]
    }

    method service {thing node name} {
        my Endpoint service $thing $node service_name $name
        my event rclcpp_service_callback_added service_handle [my address $thing] callback [my address $thing callback]
    }

    method client {thing node name gid} {
        if {[my Since kilted]} {
            my event rmw_client_init rmw_client_handle [my address $thing rmw] gid $gid
        }
        my Endpoint client $thing $node service_name $name
    }

    method Stamp {microseconds} {
        expr {1700000000000000000 + $microseconds * 1000 + 700}
    }

    method publish {thing} {
        set stamp [my Stamp [expr {$Now / 1000}]]
        my event rclcpp_publish message 0x7ffca382bf20
        my event rcl_publish publisher_handle [my address $thing] message 0x7ffca382bf20
        if {[my Since jazzy]} {
            my event rmw_publish rmw_publisher_handle [my address $thing rmw] message 0x7ffca382bf20 timestamp $stamp
        } elseif {[my Since humble]} {
            my event rmw_publish message 0x7ffca382bf20
        } else {
            $Writer event $Now ros2_caret:dds_bind_addr_to_stamp addr 0x7ffca382b000 source_stamp $stamp
        }
    }

    # Takes what was published at that time.
    method take {thing published {taken 1}} {
        set stamp [my Stamp $published]
        if {[my Since humble]} {
            my event rmw_take rmw_subscription_handle [my address $thing rmw] message 0x55ea101e58a0 \
                source_timestamp $stamp taken $taken
            my event rcl_take message 0x55ea101e58a0
            my event rclcpp_take message 0x55ea101e58a0
        } elseif {$taken} {
            my event dispatch_subscription_callback message 0x55ea101e58a0 callback [my address $thing callback] \
                source_stamp $stamp
        }
    }

    method start {thing} {
        my event callback_start callback [my address $thing callback] is_intra_process [string match *.intra $thing]
    }

    method end {thing} {
        my event callback_end callback [my address $thing callback]
    }

    # What an executor records between two callbacks.
    method spin {thing} {
        my event rclcpp_executor_get_next_ready
        my event rclcpp_executor_wait_for_work timeout -1
        my event rclcpp_executor_get_next_ready
        my event rclcpp_executor_execute handle [my address $thing]
    }

    method intraPublish {thing {message 0x55e4e2ec1410}} {
        my event rclcpp_intra_publish publisher_handle [my address $thing] message $message
    }

    method enqueue {thing index {overwritten 0}} {
        my event rclcpp_ring_buffer_enqueue buffer [my address $thing ring] index $index size 1 overwritten $overwritten
    }

    method dequeue {thing index} {
        my event rclcpp_ring_buffer_dequeue buffer [my address $thing ring] index $index size 0
    }

    method sendRequest {thing number} {
        my event rmw_send_request rmw_client_handle [my address $thing rmw] request 0x7ffc00 sequence_number $number
    }

    method takeRequest {thing gid number} {
        my event rmw_take_request rmw_service_handle [my address $thing rmw] request 0x7ffc00 client_gid $gid \
            sequence_number $number taken 1
    }

    method sendResponse {thing gid number} {
        my event rmw_send_response rmw_service_handle [my address $thing rmw] response 0x7ffc00 client_gid $gid \
            sequence_number $number timestamp [my Stamp 0]
    }

    method takeResponse {thing number} {
        my event rmw_take_response rmw_client_handle [my address $thing rmw] response 0x7ffc00 \
            sequence_number $number source_timestamp [my Stamp 0] taken 1
    }
}

# Runs a script in which the recorder's methods are commands, and returns the folder.
proc recordRos {folder release script args} {
    file delete -force $folder
    set recorder [RosRecorder new $folder/ust/uid/1000/64-bit $release {*}$args]
    foreach method [info class methods RosRecorder] {
        interp alias {} ::ros::$method {} $recorder $method
    }
    try {apply [list {} $script ::ros]} finally {$recorder destroy}
    return $folder
}

# A camera's timer publishes every 10 ms; a detector passes each image on to a planner.
proc recordPipeline {folder release cycles args} {
    recordRos $folder $release [string map [list @cycles $cycles] {
        on camera 100; node camera; publisher image camera /image; timer tick camera 10000
        on detector 200; node detector /vision; subscription images detector /image; publisher found detector /objects
        on planner 301; node planner; subscription objects planner /objects
        for {set t 10000} {$t <= @cycles * 10000} {incr t 10000} {
            on camera 100; at $t; spin tick; start tick
            at [set shot [expr {$t + 100}]]; publish image
            at [expr {$t + 200}]; end tick
            on detector 200; at [expr {$t + 390}]; spin images; take images $shot
            at [expr {$t + 400}]; start images
            at [set seen [expr {$t + 3000}]]; publish found
            at [expr {$t + 3100}]; end images
            on planner 301; at [expr {$t + 3290}]; spin objects; take objects 0 0; take objects $seen
            at [expr {$t + 3300}]; start objects
            at [expr {$t + 4000}]; end objects
        }
    }] {*}$args
}
