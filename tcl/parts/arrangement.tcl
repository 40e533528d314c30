# The user's view of the run: its rows, what is hidden, its colours and marks. Every change is applied
# to the chart, and kept for the next time that these logs are opened.

oo::class create Arrangement {
    superclass Part
    variable App State

    constructor {app path} {
        next $app [ttk::frame $path]
        set State [viewFile::plain]
    }

    method get {key} {
        dict get $State $key
    }

    # As the chart takes it, and as a file holds it.
    method groups {} {
        viewFile::toGroups $State
    }

    # Throws, and changes nothing, if the chart refuses the result.
    method change {args} {
        my Apply [dict merge $State $args]
        my Remember
    }

    method Apply {state} {
        $App chart arrange [viewFile::toGroups $state]
        set State $state
        [$App part chart] refresh
        $App notify onArranged
    }

    # Adds the item to a list, or takes it out.
    method include {key item isIncluded} {
        set others [lsearch -all -inline -exact -not [my get $key] $item]
        my change $key [either {$isIncluded} [linsert $others end $item] $others]
    }

    method toggle {key item} {
        my include $key $item [expr {$item ni [my get $key]}]
    }

    # Files

    method KeptPath {} {
        set session [$App part session]
        if {![$session canReopen]} {
            return ""
        }
        set paths [lmap path [$session paths] {$session absolutePath $path}]
        set name [regsub -all {[^\w.-]} [string range [file tail [lindex $paths 0]] 0 60] _]
        return [file dirname [settings::path]]/views/$name-[format %08x [zlib crc32 [encoding convertto utf-8 $paths]]].view
    }

    method FieldsPath {} {
        return [file dirname [settings::path]]/fields.view
    }

    method Keep {path state} {
        try {
            file mkdir [file dirname $path]
            runview::keyfile write $path [viewFile::toGroups $state]
        } on error {problem} {
            $App warn "The view was not saved. $problem"
        }
    }

    method Remember {} {
        if {[my KeptPath] ne ""} {
            my Keep [my KeptPath] [dict replace $State fields {}]
        }
    }

    # A file that cannot be used is set aside, so that the next change does not overwrite it.
    method Recall {path script} {
        if {$path eq "" || ![file exists $path]} {
            return
        }
        try {
            uplevel 1 [list set kept [viewFile::fromGroups [runview::keyfile read $path]]]
            uplevel 1 $script
        } trap RUNVIEW {problem} {
            $App warn [expr {[catch {settings::setAside $path} kept] ? $problem : "$problem The file is now $kept."}]
        }
    }

    method onOpened {same} {
        if {![$App has run]} {
            return
        }
        if {$same} {
            return [$App guard {*}[my Callback Apply $State]]
        }
        set State [viewFile::plain]
        my Recall [my FieldsPath] {my Apply [dict replace $State fields [dict get $kept fields]]}
        my Recall [my KeptPath] {my Apply [dict replace $kept fields [my get fields]]}
    }

    method save {path} {
        runview::keyfile write $path [my groups]
    }

    # The run's own marks stay, and so do the names of fields that the view does not know.
    method load {path} {
        set state [viewFile::fromGroups [runview::keyfile read $path]]
        my change {*}$state marks [lsort -unique [concat [my get marks] [dict get $state marks]]]  \
            fields [dict merge [my get fields] [dict get $state fields]]
        my KeepFields
    }

    method reset {} {
        my change {*}[dict remove [viewFile::plain] marks fields]
    }

    method showEverything {} {
        my change hiddenModules {} hiddenMessages {} hiddenQueries {} filter ""
    }

    # Fields

    method askForFields {} {
        set delivery [$App delivery]
        set message [dict get $delivery name]
        Prompt new "Name the fields" "The fields of $message, in order:\n[captions::shorten [dict get $delivery data] 200]" \
            [list Names [join [[$App run] fields $message] ", "] "seq, time, position"] [my Callback NameFields $message]
    }

    method NameFields {message names} {
        my change fields [dict replace [my get fields] $message [[$App run] fields $message $names]]
        my KeepFields
    }

    method KeepFields {} {
        my Keep [my FieldsPath] [dict replace [viewFile::plain] fields [my get fields]]
    }

    # Rows

    method moveRow {module before} {
        set shown [dict keys [$App chart rows]]
        set order [concat $shown [my Without [my get order] $shown]]
        set order [lsearch -all -inline -exact -not $order $module]
        set index [lsearch -exact $order $before]
        my change sort custom order [linsert $order [expr {$index < 0 ? [llength $shown] - 1 : $index}] $module]
    }

    method groupOf {module} {
        dict for {title group} [my get groups] {
            if {$module in [dict get $group modules]} {
                return $title
            }
        }
    }

    # An empty title takes the modules out of their groups.
    method group {modules title} {
        set groups [dict map {name group} [my get groups] {
            dict set group modules [my Without [dict get $group modules] $modules]
            expr {[dict get $group modules] eq {} ? [continue] : $group}
        }]
        if {$title ne ""} {
            set group [expr {[dict exists $groups $title] ? [dict get $groups $title] : {collapsed 0 modules {}}}]
            dict set groups $title [dict lappend group modules {*}$modules]
        }
        my change groups $groups
    }

    method askForGroup {modules} {
        Prompt new Group "Modules with the same group are shown together, and can be collapsed into one row.\
            Leave it empty for no group." \
            [list Group [my groupOf [lindex $modules 0]] Guidance] [list [self] group $modules]
    }

    method toggleGroup {index} {
        set groups [my get groups]
        set title [lindex [dict keys $groups] $index]
        my change groups [dict set groups $title collapsed [expr {![dict get $groups $title collapsed]}]]
    }

    method sortMenu {} {
        concat {*}[lmap {sort label} {flow "by message flow" name "by name" load "by load" wait "by waiting"} {
            list "Sort $label" [list [self] change sort $sort]
        }]
    }

    method rowMenu {row} {
        list [expr {$row in [my get pinned] ? "Unpin" : "Pin to the top"}] [list [self] toggle pinned $row] \
            "Hide the row" [list [self] include hiddenModules $row 1] \
            "Move up" [my Callback Shift $row -1] "Move down" [my Callback Shift $row 1] \
            "Group…" [list [self] askForGroup [list $row]]
    }

    method Shift {row direction} {
        set shown [dict keys [$App chart rows]]
        set place [lsearch -exact $shown $row]
        if {$place >= 0 && $place + $direction >= 0} {
            my moveRow $row [lindex $shown [expr {$direction < 0 ? $place - 1 : $place + 2}]]
        }
    }

    # For a row's name, as the chart identifies it.
    method headerMenu {hit} {
        lassign [expr {[dict get $hit timeline] ne "" ? "tokens timeline" : "messages module"}] things field
        list "Search for its $things" [list [$App part search] search $field:[runview::look quote [dict get $hit module name]]] "" "" \
            {*}[my rowMenu [dict get $hit row]] "" "" {*}[my sortMenu] "" "" "Arrange…" [list [self] showDialog modules]
    }

    method groupMenu {index} {
        set title [lindex [dict keys [my get groups]] $index]
        set modules [dict get [my get groups] $title modules]
        list [expr {[dict get [my get groups] $title collapsed] ? "Expand" : "Collapse"}] [list [self] toggleGroup $index] \
            "Rename…" [my Callback AskToRename $title] "" "" \
            "Move to the top" [my Callback MoveToTop $modules] \
            "Pin its rows to the top" [my Callback IncludeAll pinned $modules] \
            "Hide its rows" [my Callback IncludeAll hiddenModules $modules] "" "" \
            "Ungroup" [list [self] group $modules ""]
    }

    method Without {items unwanted} {
        lmap item $items {if {$item in $unwanted} continue else {set item}}
    }

    method IncludeAll {key items} {
        my change $key [concat [my Without [my get $key] $items] $items]
    }

    method MoveToTop {modules} {
        set shown [dict keys [$App chart rows]]
        my change sort custom order [concat $modules [my Without [concat $shown [my Without [my get order] $shown]] $modules]]
    }

    method AskToRename {title} {
        Prompt new "Rename the group" "Its modules stay as they are." [list Name $title Guidance] [my Callback Rename $title]
    }

    method Rename {old new} {
        if {$new eq "" || ($new ne $old && [dict exists [my get groups] $new])} {
            throw RUNVIEW "A group needs a name that no other group has."
        }
        my change groups [concat {*}[lmap {title group} [my get groups] {list [either {$title eq $old} $new $title] $group}]]
    }

    # Messages and colours

    method askToHide {} {
        Prompt new "Hide by query" "The deliveries that match are left out of the chart." \
            [list Query [[$App part search] query] name:heartbeat*] [my Callback HideQuery]
    }

    method HideQuery {query} {
        if {$query ne ""} {
            my include hiddenQueries $query 1
        }
    }

    method askToColour {{query ""} {colour #eedd88}} {
        Prompt new "Colour by query" "The first rule that matches a delivery gives it its colour." \
            [list Query [either {$query eq ""} [[$App part search] query] $query] name:imu_* Colour $colour colour] \
            [my Callback SetRule $query] \
            [expr {[dict exists [my get rules] $query] ? [list Remove [my Callback SetRule $query "" ""]] : {}}]
    }

    method SetRule {old query colour} {
        set rules [expr {$query eq $old ? [my get rules] : [dict remove [my get rules] $old]}]
        my change rules [expr {$query eq "" || $colour eq "" ? [dict remove $rules $query] : [dict replace $rules $query $colour]}]
    }

    method askForStatusColour {status} {
        Prompt new Colour "Leave it empty for the theme's own." \
            [list [string totitle $status] [dict get [dict merge [list $status ""] [my get colours]] $status] colour] \
            [my Callback SetStatusColour $status]
    }

    method SetStatusColour {status colour} {
        my change colours [dict filter [dict replace [my get colours] $status $colour] value ?*]
    }

    method toggleColourByName {} {
        my change colourBy [expr {[my get colourBy] eq "name" ? "status" : "name"}]
    }

    method showDialog {{page modules}} {
        [ArrangeDialog new $App] showPage $page
    }
}
