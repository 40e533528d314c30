# Chooses files to open or a file to write. Tk's own dialog cannot follow the theme.

oo::class create FileDialog {
    superclass Component
    variable Widget Folder Entries Saving Command Confirmed Hint

    # The command gets the list of chosen paths. With a `name`, the file is to be written.
    constructor {title folder hint command {name ""}} {
        destroy .files
        next [::runview::window::widgets::dialog .files $title]
        set Saving [expr {$name ne ""}]
        set Command $command
        set Hint $hint
        lassign {"" {}} Confirmed Entries
        my Build
        my Enter [either {[file isdirectory $folder]} $folder [pwd]]
        $Widget.body.name insert 0 $name
        $Widget.body.name selection range 0 end
        widgets::showDialog $Widget $Widget.body.name
    }

    method Build {} {
        set body [widgets::dialogBody $Widget]
        ttk::frame $body.top
        ttk::button $body.top.up -style Tool.TButton -image [theme::icon up] -command [my Callback Up]
        ttk::label $body.top.folder -width 1 -padding [theme::px 6 0]
        pack $body.top.up -side left
        pack $body.top.folder -fill both -expand 1

        ttk::treeview $body.list -columns {size changed} -height 12 \
            -selectmode [expr {$Saving ? "browse" : "extended"}] -yscrollcommand [my Callback Scrolled]
        $body.list tag configure folder -image [theme::icon folder accent]
        $body.list tag configure file -image [theme::icon file muted]
        ttk::scrollbar $body.bar -command [list $body.list yview]
        foreach {column title width anchor} {#0 Name 380 w size Size 90 e changed Changed 150 e} {
            $body.list heading $column -text $title -anchor $anchor
            $body.list column $column -width [theme::px $width] -anchor $anchor \
                -stretch [expr {$column eq "#0"}]
        }
        widgets::entry $body.name ""
        widgets::dialogEnd $body.end [expr {$Saving ? "Save" : "Open"}] [my Callback Accept]

        grid $body.top - -sticky we -pady [theme::px 0 6]
        grid $body.list $body.bar -sticky nswe
        grid $body.name - -sticky we -pady [theme::px 10]
        grid $body.end - -sticky we
        grid rowconfigure $body 1 -weight 1
        grid columnconfigure $body 0 -weight 1

        bind $body.list <<TreeviewSelect>> [my Callback ShowSelection]
        bind $body.list <Double-1> [my Callback AcceptRow %x %y]
        bind $body.list <BackSpace> [my Callback Up]
        bind $body.list <<TraverseIn>> [my Callback PassThroughList]
        bind $body.name <Down> [my Callback FocusList]
        foreach widget [list $body.list $body.name] {
            widgets::bindReturn $widget [my Callback Accept]
        }
    }

    method Note {text {style Error.TLabel}} {
        $Widget.body.end.note configure -text $text -style $style
    }

    method Enter {folder} {
        try {
            set folders [lsort -dictionary [glob -nocomplain -directory $folder -types d *]]
            set files [lsort -dictionary [glob -nocomplain -directory $folder -types {f p} *]]
        } on error {} {
            return [my Note "That folder cannot be read."]
        }
        set Folder [file normalize $folder]
        set Entries {}
        set list $Widget.body.list
        $list delete [$list children {}]
        foreach {paths kind} [list $folders folder $files file] {
            foreach path $paths {
                dict set Entries [$list insert {} end -text " [captions::fileName $path]" -tags $kind] $path
            }
        }
        $list yview moveto 0
        my Scrolled {*}[$list yview]
        $Widget.body.top.folder configure -text [captions::shortenPath $Folder 80]
        my Note [expr {[my HoldsRecordings] ? "Choose a trace, or nothing to open all of them as one." : $Hint}] Muted.TLabel
    }

    # Only the rows on screen are described, since a campaign's folder may hold many thousands.
    method Scrolled {first last} {
        set list $Widget.body.list
        $Widget.body.bar set $first $last
        set top [expr {int($first * [dict size $Entries])}]
        foreach item [lrange [dict keys $Entries] $top [expr {$top + [winfo screenheight .] / [theme::px 26]}]] {
            if {[$list item $item -values] eq ""} {
                $list item $item -values [my Describe [dict get $Entries $item]]
            }
        }
    }

    method Describe {path} {
        if {[catch {file stat $path status}]} {
            return {}
        }
        set size $status(size)
        foreach unit {B kB MB GB TB} {
            if {$size < 999.5} {
                break
            }
            set size [expr {$size / 1000.0}]
        }
        list [expr {$status(type) eq "file" ? [format "%.3g %s" $size $unit] : ""}] \
            [clock format $status(mtime) -format "%Y-%m-%d %H:%M"]
    }

    method Up {} {
        my Enter [file dirname $Folder]
    }

    method FocusList {} {
        set list $Widget.body.list
        focus $list
        if {[$list selection] eq "" && [dict size $Entries] > 0} {
            $list focus [lindex $Entries 0]
            $list selection set [lindex $Entries 0]
        }
    }

    # A selection would replace the name that was typed.
    method PassThroughList {} {
        if {[$Widget.body.name get] eq ""} {
            my FocusList
        } elseif {[$Widget.body.list focus] eq ""} {
            $Widget.body.list focus [lindex $Entries 0]
        }
    }

    method Selected {} {
        lmap item [$Widget.body.list selection] {dict get $Entries $item}
    }

    method SelectionText {} {
        join [lmap path [my Selected] {captions::fileName $path}] ", "
    }

    method ShowSelection {} {
        set first [lindex [my Selected] 0]
        if {$first ne "" && !($Saving && [file isdirectory $first])} {
            $Widget.body.name delete 0 end
            $Widget.body.name insert 0 [my SelectionText]
        }
    }

    method AcceptRow {x y} {
        if {[$Widget.body.list identify region $x $y] in {tree cell}} {
            my Accept
        }
    }

    method Chosen {} {
        set typed [$Widget.body.name get]
        set selected [my Selected]
        if {[llength $selected] > 0 && ([focus] eq "$Widget.body.list" || $typed eq [my SelectionText])} {
            return $selected
        }
        if {[regexp {^~(/.*)?$} $typed -> rest] && [info exists ::env(HOME)]} {
            return [list $::env(HOME)$rest]
        }
        if {$typed eq ""} {
            return {}
        }
        list [expr {[string index $typed 0] eq "/" ? $typed : "$Folder/$typed"}]
    }

    # Whether a folder is chosen as a file is, and not entered.
    method IsRecording {folder} {
        return 0
    }

    method HoldsRecordings {} {
        expr {[my IsRecording $Folder]
            || 1 in [lmap item [$Widget.body.list tag has folder] {my IsRecording [dict get $Entries $item]}]}
    }

    method Accept {} {
        set paths [my Chosen]
        set first [lindex $paths 0]
        if {$first eq "" && [my HoldsRecordings]} {
            set paths [list $Folder]
        } elseif {$first eq ""} {
            return
        } elseif {[file isdirectory $first] && ![my IsRecording $first]} {
            if {!$Saving || [focus] ne "$Widget.body.list"} {
                $Widget.body.name delete 0 end
            }
            return [my Enter $first]
        }
        if {!$Saving && ![file exists [lindex $paths 0]]} {
            return [my Note "There is no such file."]
        }
        if {$Saving && [file exists $first] && $Confirmed ne $first} {
            set Confirmed $first
            return [my Note "That file exists. Save again to replace it."]
        }
        after idle [list {*}$Command $paths]
        destroy $Widget
    }
}

# For logs, of which ROS 2's traces and bags are folders.
oo::class create LogDialog {
    superclass FileDialog

    method IsRecording {folder} {
        expr {[file isfile $folder/metadata] || [file isfile $folder/metadata.yaml] || [file isdirectory $folder/ust]}
    }
}

# For energy histories, which are folders.
oo::class create HistoryDialog {
    superclass FileDialog

    method IsRecording {folder} {
        ::runview::window::isEnergyHistory $folder
    }

    method HoldsRecordings {} {
        return 0
    }
}
