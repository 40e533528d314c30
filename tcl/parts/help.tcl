# The commands of the Help menu.

oo::class create Help {
    superclass Part
    variable App SampleRules AwaitsBlame

    constructor {app path} {
        next $app [ttk::frame $path]
        lassign {"" 0} SampleRules AwaitsBlame
    }

    method showAbout {} {
        $App inform "runview [package present runview] shows what a distributed system did. It is free\
            software under the MIT licence."
    }

    # The desktop chooses the program. xdg-open may not return until that ends.
    method showManual {} {
        set page [file normalize [file join $::runview::window::share README.md]]
        try {
            set opener [open |[list xdg-open $page > /dev/null 2>@1] r+]
        } on error {} {
            return [my TellOfManual $page]
        }
        chan event $opener readable [my Callback AwaitOpener $opener $page]
    }

    method AwaitOpener {opener page} {
        if {[catch {close $opener}]} {
            my TellOfManual $page
        }
    }

    method TellOfManual {page} {
        $App warn "No program here opens the manual. It begins at $page; \"man runview\" has the commands." \
            "Copy the path" [list ::runview::window::widgets::copy $page]
    }

    method showSamples {} {
        SampleDialog new [list [self] openSample]
    }

    # Takes one of `samples::of`.
    method openSample {sample} {
        dict with sample {}
        if {[info exists energy]} {
            EnergyWindow new [lindex $energy 0]
        } elseif {[info exists compare]} {
            ComparisonWindow new $App {*}[lmap path $compare {dict create paths [list $path] options {}}]
        } elseif {[info exists rules]} {
            [$App part rulesFile] whenSaved [my Callback OpenWithRules $logs [lindex $rules 0]]
        } else {
            [$App part rulesFile] whenSaved \
                [my Callback OpenWithoutRules $logs [expr {[info exists pattern] ? [list -pattern $pattern] : {}}]]
        }
    }

    # Rules about another system would bury what the sample is there to show.
    method OpenWithoutRules {logs options} {
        if {[$App has rules]} {
            my DropRules
        }
        [$App part session] open $logs $options
    }

    method DropRules {} {
        [$App part rulesFile] unload
        [$App part layout] showTab log
        set SampleRules ""
    }

    method OpenWithRules {logs rules} {
        [$App part session] close
        [$App part rulesFile] load $rules
        set SampleRules [dict create logs $logs path [[$App part rulesFile] path]]
        set AwaitsBlame 1
        [$App part session] open $logs
    }

    # A sample that violates a system contract is there to show who caused that.
    method onChecked {} {
        if {$AwaitsBlame && $SampleRules ne "" && [$App has run] && [[$App part checking] isDone]} {
            my Later idle ShowBlame
        }
    }

    method ShowBlame {} {
        foreach finding [[$App part checking] findings] {
            if {$AwaitsBlame && [[$App part blame] applies $finding]} {
                set AwaitsBlame 0
                [$App part blame] ask $finding
            }
        }
        set AwaitsBlame 0
    }

    method onOpened {same} {
        if {$SampleRules ne "" && [[$App part session] paths] ne [dict get $SampleRules logs]} {
            my DropSampleRules
        }
    }

    # They must not judge the next log, unless the user has made them their own.
    method DropSampleRules {} {
        set file [$App part rulesFile]
        if {$SampleRules ne "" && [$file path] eq [dict get $SampleRules path] && ![$file isModified]} {
            my DropRules
        }
        set SampleRules ""
    }
}
