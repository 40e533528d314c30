# Copies a log to the end of another at a steady pace, without regard for the ends of lines.
# Usage: runview script writer.tcl FROM TO BYTES_A_SECOND SECONDS

lassign $argv from to pace seconds
set source [open $from rb]
set target [open $to ab]
set start [clock microseconds]
for {set elapsed 0} {$elapsed < $seconds && ![eof $source]} {after 5} {
    set elapsed [expr {([clock microseconds] - $start) / 1e6}]
    puts -nonewline $target [read $source [expr {round($elapsed * $pace) - [tell $source]}]]
    flush $target
}
puts $target [gets $source]
close $target
