# The file behind the Rules tab. Nothing that is unsaved goes without a question.

oo::class create RulesFile {
    superclass Part
    variable App Path OnDisk Saved

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" "" ""} Path OnDisk Saved
    }

    method Pane {args} {
        [$App part rules] {*}$args
    }

    method name {} {
        captions::fileName $Path
    }

    method path {} {
        return $Path
    }

    method isModified {} {
        expr {[my Pane text] ne $Saved && ($Path ne "" || [string trim [my Pane text]] ne "")}
    }

    method Folder {} {
        either {[my IsOwn]} [file dirname $Path] [pwd]
    }

    # Whether there is a file to save to. That of a sample belongs to the installation.
    method IsOwn {} {
        expr {$Path ne "" && ![samples::holds $Path]}
    }

    method load {path} {
        set OnDisk [runview::rulefile read $path]
        set Path [[$App part session] absolutePath $path]
        set Saved [string map {\r\n \n \r \n} [string trimleft $OnDisk \ufeff]]
        my Pane load $Saved
        if {[string first \ufffd $Saved] >= 0} {
            $App warn "[my name] is not all UTF-8. Saving it will keep the \ufffd that stands for each such byte."
        }
    }

    method unload {} {
        lassign {"" "" ""} Path OnDisk Saved
        my Pane load ""
    }

    method close {} {
        my whenSaved [list [self] unload]
    }

    method chooseFile {} {
        my whenSaved [my Callback AskForFile]
    }

    method AskForFile {} {
        FileDialog new "Open rules" [my Folder] "They are run at once." [my Callback LoadChosen [my Pane text]]
    }

    # The dialog does not stop the user from typing on.
    method LoadChosen {settled paths} {
        set command [list [self] load [lindex $paths 0]]
        if {[my Pane text] eq $settled} {
            {*}$command
        } else {
            my whenSaved $command
        }
    }

    # Runs the command once the edits have been saved or given up.
    method whenSaved {command} {
        if {![my isModified]} {
            return [{*}$command]
        }
        [$App part layout] showTab rules
        Prompt new "Unsaved rules" "[expr {$Path eq "" ? "The rules have" : "The changes to [my name] have"}] not been saved." {} \
            [list after idle [list [self] save $command]] [list Discard [list after idle $command]] Save
    }

    # `then` is run if the saving succeeds.
    method save {{then {}}} {
        if {![my IsOwn]} {
            my saveAs $then
        } elseif {[catch {runview::rulefile read $Path} now] || $now eq $OnDisk} {
            my Write $then [list $Path]
        } else {
            Prompt new "Save the rules" "Another program has changed [my name] since it was read." {} \
                [list after idle [my Callback Write $then [list $Path]]] [list "Save as…" [list [self] saveAs $then]] Replace
        }
    }

    method saveAs {{then {}}} {
        FileDialog new "Save the rules" [my Folder] "For runview check --rules." [my Callback Write $then] \
            [either {$Path eq ""} system.rules [file tail $Path]]
    }

    # The file keeps its kind of line end.
    method Write {then paths} {
        set path [[$App part session] absolutePath [lindex $paths 0]]
        if {$path in [lmap log [[$App part session] paths] {[$App part session] absolutePath $log}]} {
            throw RUNVIEW "The rules would replace the log; choose another file."
        }
        set text [my Pane text]
        set contents [either {[string first \r\n $OnDisk] >= 0} [string map {\n \r\n} $text] $text]
        runview::rulefile write $path $contents
        lassign [list $path $contents $text] Path OnDisk Saved
        my Pane refresh
        {*}$then
    }
}
