# Everything that the user can do, in one table, from which the menus, the keys, the toolbar and the
# list of keys are made.

namespace eval actions {
    # For each menu: name, label, keys, what it needs, and the application's method. "-" is a gap.
    variable table {
        File {
            {open     "Open…"                Control-o {}        chooseLogs}
            {reload   "Read again"           Control-r file      reload}
            {export   "Save as a picture…"   Control-e run       choosePicture}
            {close    "Close"                Control-w run       close}
            -
            {quit     "Quit"                 Control-q {}        quit}
        }
        Edit {
            {copy     "Copy the log lines"   Control-c run       copyLines}
            {copyData "Copy the payload"     Control-C selection copyPayload}
            -
            {clear    "Clear the selection, or stop loading" Escape {} escape}
        }
        View {
            {zoomIn   "Zoom in"              {w plus equal KP_Add} run {zoom 1.5}}
            {zoomOut  "Zoom out"             {s minus KP_Subtract} run {zoom 0.6667}}
            {frame    "Zoom to the selection" f        framable  {chart frame}}
            {whole    "Show the whole run"   {0 Home}  run       {chart whole}}
            -
            {left     "Pan left"             a         run       {pan -0.15}}
            {right    "Pan right"            d         run       {pan 0.15}}
            {pageUp   "Scroll up"            Prior     run       {chart yview scroll -1 pages}}
            {pageDown "Scroll down"          Next      run       {chart yview scroll 1 pages}}
            -
            {larger   "Larger text"          {Control-plus Control-equal} {} {changeTextSize 1}}
            {smaller  "Smaller text"         Control-minus {}    {changeTextSize -1}}
            {normal   "Normal text"          Control-0 {}        {changeTextSize 0}}
            -
            {dark     "Dark theme"           Control-d {}        toggleTheme}
            {all      "Show housekeeping"    {}        file      toggleHousekeeping}
        }
        Go {
            {previous "Previous on the row"  {comma Left}   run  {step previous}}
            {next     "Next on the row"      {period Right} run  {step next}}
            {up       "Row above"            Up        run       {step up}}
            {down     "Row below"            Down      run       {step down}}
            -
            {cause    "To the cause"         bracketleft  cause  goToCause}
            {effect   "To the first effect"  bracketright effect goToEffect}
            {longest  "To the longest wait"  l         run       goToLongestWait}
        }
        Help {
            {keys     "Keys and mouse"       {question F1} {}    showKeys}
            {about    "About runview"        {}        {}        showAbout}
        }
    }
    variable checked {dark all}
    variable toolbar {zoomIn zoom-in zoomOut zoom-out frame frame whole whole - - previous left next right}
    variable contextMenu {frame whole - cause effect - copy copyData}
    variable keyNames {
        plus + minus − comma , period . bracketleft [ bracketright ] question ? Escape Esc
        Prior PgUp Next PgDn Left ← Right → Up ↑ Down ↓
    }
}

oo::class create Actions {
    superclass Component
    variable Widget Application Table Menus Checked Toolbar ContextMenu KeyNames

    # The widget is the toolbar.
    constructor {path application tooltip} {
        next [ttk::frame $path]
        set Application $application
        namespace eval [namespace current] {
            namespace upvar ::runview::window::actions table Menus checked Checked toolbar Toolbar \
                contextMenu ContextMenu keyNames KeyNames
        }
        foreach entry [concat {*}[dict values $Menus]] {
            if {$entry ne "-"} {
                lassign $entry name label keys needs method
                dict set Table $name [dict create label $label keys $keys needs $needs method $method]
            }
        }
        my BindKeys
        my BuildToolbar $tooltip
        . configure -menu [menu .menu]
        foreach title [dict keys $Menus] {
            set menu .menu.[string tolower $title]
            menu $menu -postcommand [my Callback FillMenu $menu $title]
            .menu add cascade -label " $title " -menu $menu -underline 1
        }
        menu .context
        my FollowTheme
    }

    method Restyle {} {
        theme::styleMenu .menu panel
        .menu configure -borderwidth [theme::px 2]
        foreach menu [list .context {*}[winfo children .menu]] {
            theme::styleMenu $menu hover
        }
        $Widget configure -padding [theme::px 6 2 13 4]
        foreach rule [lsearch -all -inline [winfo children $Widget] *.rule*] {
            pack $rule -padx [theme::px 6] -pady [theme::px 5]
        }
    }

    method invoke {name} {
        if {[my IsPossible $name]} {
            $Application {*}[dict get $Table $name method]
        }
    }

    method IsPossible {name} {
        set needs [dict get $Table $name needs]
        expr {$needs eq "" || [$Application has $needs]}
    }

    method BindKeys {} {
        dict for {name action} $Table {
            foreach key [dict get $action keys] {
                set keys [list [regsub {^(Control-)?} $key {\1Key-}]]
                # Caps Lock must not switch the letters off.
                if {[string match {[a-z]} $key]} {
                    lappend keys Key-[string toupper $key]
                }
                foreach each $keys {
                    bind . <$each> [list [self] invoke $name]
                }
            }
        }
    }

    method KeyName {key} {
        set prefix [expr {[regsub ^Control- $key "" key] ? "Ctrl+" : ""}]
        if {[dict exists $KeyNames $key]} {
            return $prefix[dict get $KeyNames $key]
        }
        return $prefix[expr {[string match {[A-Z]} $key] ? "Shift+" : ""}][string totitle $key]
    }

    method KeyNames {name} {
        lmap key [dict get $Table $name keys] {
            if {[string match *equal $key] || [string match KP_* $key]} {
                continue
            }
            my KeyName $key
        }
    }

    method BuildToolbar {tooltip} {
        set number 0
        foreach {name shape} [list open folder - - {*}$Toolbar] {
            if {$name eq "-"} {
                pack [widgets::rule $Widget.rule[incr number]] -side left -fill y
                continue
            }
            ttk::button $Widget.$name -style Tool.TButton -takefocus 0 -command [list [self] invoke $name] \
                -image [list [theme::icon $shape] disabled [theme::icon $shape activity]]
            pack $Widget.$name -side left
            $tooltip attach $Widget.$name "[dict get $Table $name label]  ([lindex [my KeyNames $name] 0])"
        }
        $Widget.open configure -text " Open" -compound left
        pack [ttk::label $Widget.hint -style Muted.TLabel -anchor e -width 1] -fill both -expand 1
    }

    # Brings the toolbar up to date with what is possible now.
    method refresh {hint} {
        foreach {name shape} $Toolbar {
            if {$name ne "-"} {
                $Widget.$name state [expr {[my IsPossible $name] ? "!disabled" : "disabled"}]
            }
        }
        $Widget.hint configure -text $hint
    }

    method AddEntry {menu label command args} {
        $menu add command -label " $label   " -command $command -compound left -hidemargin 1 \
            -image [theme::icon blank text 22] {*}$args
    }

    method AddActions {menu names} {
        foreach name $names {
            if {$name eq "-"} {
                # Tk's own separator is always drawn as a groove.
                $menu add command -state disabled -font [list [theme::family] -[theme::px 3]]
                continue
            }
            set isChecked [expr {$name in $Checked && [$Application has $name]}]
            my AddEntry $menu [dict get $Table $name label] [list [self] invoke $name] \
                -accelerator "[lindex [my KeyNames $name] 0]  " \
                -state [expr {[my IsPossible $name] ? "normal" : "disabled"}] \
                -image [theme::icon [expr {$isChecked ? "check" : "blank"}] text 22]
        }
    }

    method FillMenu {menu title} {
        $menu delete 0 end
        set names [lmap entry [dict get $Menus $title] {lindex $entry 0}]
        if {$title ne "File" || [llength [settings::recent]] == 0} {
            return [my AddActions $menu $names]
        }
        my AddActions $menu [lrange $names 0 end-1]
        foreach path [settings::recent] {
            my AddEntry $menu [captions::shortenPath $path 50] [list $Application open [list $path]]
        }
        my AddActions $menu [lrange $names end-1 end]
    }

    method showContextMenu {rootX rootY} {
        .context delete 0 end
        my AddActions .context $ContextMenu
        tk_popup .context $rootX $rootY
    }

    method showKeys {} {
        set sections {}
        dict for {title entries} $Menus {
            foreach entry $entries {
                lassign $entry name label keys
                if {[llength $keys] > 0} {
                    dict lappend sections [expr {$title in {View Go} ? $title : "File"}] \
                        [join [my KeyNames $name] "  or  "] $label
                }
            }
        }
        keyHelp::show $sections
    }
}
