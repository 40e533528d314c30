# Writes traces in the Common Trace Format, laid out as LTTng does for `ros2 trace`.

oo::class create CtfWriter {
    variable Folder Host Origin PacketBytes Classes Streams Context

    # Times count nanoseconds from `origin`.
    constructor {folder {host rover} {packetBytes 32768} {origin 1700000000000000000}} {
        lassign [list $folder $host $packetBytes $origin {}] Folder Host PacketBytes Origin Classes
        array set Streams {}
        file mkdir $Folder
    }

    destructor {
        foreach key [array names Streams *,channel] {
            my Flush [lindex [split $key ,] 0]
            close $Streams($key)
        }
        set channel [open $Folder/metadata w]
        puts $channel [my Metadata]
        close $channel
    }

    # Later events come from this thread, and go to this processor's stream.
    method on {name process thread {processor 0}} {
        set Context [list $processor [binary format iia17 $thread $process $name]]
        if {![info exists Streams($processor,channel)]} {
            array set Streams [list $processor,channel [open $Folder/ros2_$processor wb] \
                $processor,bytes "" $processor,begin 0 $processor,end 0 $processor,packets 0 $processor,lost 0]
        }
    }

    # The fields' names and first values decide their types. A GID is given as its first byte.
    method event {time name args} {
        if {![dict exists $Classes $name]} {
            my Declare $name $args
        }
        lassign [dict get $Classes $name] id format
        lassign $Context processor context
        append Streams($processor,bytes) [binary format sw $id $time] $context \
            [binary format $format {*}[dict values $args]]
        set Streams($processor,end) $time
        if {[string length $Streams($processor,bytes)] >= $PacketBytes} {
            my Flush $processor
        }
    }

    method discard {count} {
        set processor [lindex $Context 0]
        my Flush $processor
        incr Streams($processor,lost) $count
    }

    method TypeOf {field value} {
        if {[string match *gid $field]} {
            return [list "uint8_t _$field\[16\]" cx15]
        } elseif {[string match 0x* $value]} {
            return [list "address_t _$field" w]
        } elseif {[string is entier -strict $value]} {
            return [list "int64_t _$field" w]
        }
        list "string _$field" a*x
    }

    method Declare {name fields} {
        set types [lmap {field value} $fields {my TypeOf $field $value}]
        dict set Classes $name [list [dict size $Classes] [join [lmap type $types {lindex $type 1}] ""] \
            [join [lmap type $types {string cat [lindex $type 0] ";"}]]]
    }

    method Flush {processor} {
        set bytes $Streams($processor,bytes)
        if {$bytes eq ""} {
            return
        }
        set length [expr {84 + [string length $bytes]}]
        set padded [expr {($length + 63) / 64 * 64}]
        puts -nonewline $Streams($processor,channel) [binary format ia16iwwwwwwwia*@$padded \
            0xc1fc1fc1 runview-ctf-test 0 $processor $Streams($processor,begin) $Streams($processor,end) \
            [expr {8 * $length}] [expr {8 * $padded}] $Streams($processor,packets) $Streams($processor,lost) \
            $processor $bytes]
        incr Streams($processor,packets)
        array set Streams [list $processor,bytes "" $processor,begin $Streams($processor,end)]
    }

    method Metadata {} {
        set text [string map [list @host $Host @origin $Origin] {/* CTF 1.8 */
            typealias integer { size = 8; align = 8; } := uint8_t;
            typealias integer { size = 16; align = 8; } := uint16_t;
            typealias integer { size = 32; align = 8; } := uint32_t;
            typealias integer { size = 64; align = 8; } := uint64_t;
            typealias integer { size = 32; align = 8; signed = true; } := int32_t;
            typealias integer { size = 64; align = 8; signed = true; } := int64_t;
            typealias integer { size = 64; align = 8; base = 16; } := address_t;
            trace {
                major = 1; minor = 8; byte_order = le;
                packet.header := struct {
                    uint32_t magic; uint8_t uuid[16]; uint32_t stream_id; uint64_t stream_instance_id;
                };
            };
            env { domain = "ust"; hostname = "@host"; };
            clock { name = "monotonic"; freq = 1000000000; offset = @origin; absolute = true; };
            typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time_t;
            stream {
                id = 0;
                packet.context := struct {
                    time_t timestamp_begin; time_t timestamp_end; uint64_t content_size; uint64_t packet_size;
                    uint64_t packet_seq_num; uint64_t events_discarded; uint32_t cpu_id;
                };
                event.header := struct { uint16_t id; time_t timestamp; };
                event.context := struct {
                    int32_t _vtid; int32_t _vpid; integer { size = 8; align = 8; encoding = UTF8; } _procname[17];
                };
            };
        }]
        dict for {name class} $Classes {
            lassign $class id - fields
            append text "event { name = \"$name\"; id = $id; stream_id = 0; fields := struct { $fields }; };\n"
        }
        return $text
    }
}
