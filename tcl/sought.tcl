# Where in a text the words of a search are, to mark them and bring them into view. The core decides
# what matches; an expression that Tcl reads differently only goes unmarked.

namespace eval sought {
    namespace path ::runview::window
}

proc sought::Literal {text} {
    regsub -all {[][\\^$.|?*+(){}]} $text {\\&}
}

# The expression for what "Find in the text" takes: text, or a /regular expression/.
proc sought::ofText {text} {
    if {![regexp {^/(.+)/$} $text -> expression]} {
        return [Literal $text]
    }
    set expression [string map {\\\\ \\\\ \\b \\y \\B \\Y} $expression]
    if {![catch {regexp -- $expression ""}]} {
        return $expression
    }
}

# The expressions for the terms of a query that look into payloads.
proc sought::ofQuery {query} {
    set term {(?:([\w.\[\]]+)\s*(:|[=!<>]=?)\s*)?("(?:\\.|[^"\\])*"|/(?:\\.|[^/\\])+/|[^\s():=!<>"][^\s()]*)}
    lmap {- field operator value} [regexp -all -inline $term [regsub -all {([\w\]])([:=!<>])} $query {\1 \2}]] {
        if {$field eq "" ? $value in {and or not && ||} : ![string match -nocase data* $field] || $operator ni {: = ==}} {
            continue
        }
        if {[regexp {^"(.*)"$} $value -> quoted]} {
            Literal [regsub -all {\\(.)} $quoted {\1}]
        } elseif {[string match /?*/ $value]} {
            ofText $value
        } else {
            string map {\\* .* \\? .} [Literal [string trim $value *]]
        }
    }
}

# The first and last index of a match of the first expression that has one, or nothing.
proc sought::locate {expressions text} {
    foreach expression $expressions {
        if {$expression ne "" && [regexp -nocase -indices -- $expression $text place]} {
            return $place
        }
    }
}

# Three texts of at most `limit` characters in all: what is before the place, in it, and after it. If
# the place is beyond `reach`, an ellipsis stands for most of what is before.
proc sought::excerpt {text place reach limit} {
    lassign [expr {$place eq {} ? {0 -1} : $place}] first last
    set before [string range $text 0 $first-1]
    if {$first > $reach} {
        set before "[string range $before 0 29] … [string range $before end-19 end]"
    }
    set room [expr {$limit - [string length $before]}]
    set last [expr {min($last, $first + $room / 2)}]
    list $before [string range $text $first $last] \
        [captions::shorten [string range $text $last+1 end] [expr {$room - ($last - $first + 1)}]]
}
