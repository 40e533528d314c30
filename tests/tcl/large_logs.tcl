# Logs that are long or deep for their size. Each returns its file's name.

set tableHead id,parent,name,from,to,sent,started,ended,data

# Each handler sends the next message, round a ring of eight modules.
proc chainLog {count} {
    set rows [list $::tableHead]
    for {set i 1} {$i <= $count} {incr i} {
        lappend rows "$i,[expr {$i > 1 ? $i - 1 : {}}],token,n[expr {$i % 8}],n[expr {($i + 1) % 8}],$i.0,$i.1,[expr {$i + 1}].05,{7777}"
    }
    writeFile chain.csv [join $rows \n]\n
}

# One handler sends all the other messages.
proc starLog {count} {
    set rows [list $::tableHead "1,,go,a,b,0.0,0.1,[expr {$count + 5}].0,{1}"]
    for {set i 2} {$i <= $count} {incr i} {
        lappend rows "$i,1,token,b,n[expr {$i % 8}],$i.0,$i.1,$i.5,{1}"
    }
    writeFile star.csv [join $rows \n]\n
}

# Each slice lies inside the one before.
proc nestedLog {count} {
    for {set i 0} {$i < $count} {incr i} {
        lappend slices [format {{"name":"f%d","ph":"X","pid":1,"tid":1,"ts":%d,"dur":%d}} [expr {$i % 5}] $i [expr {2 * ($count - $i)}]]
    }
    writeFile nested.json "\[[join $slices ,\n]\]"
}
