# Everything that the user can do. The menus, the keys, the toolbar and the list of keys are all made
# from this.

namespace eval actions {
    # For each menu: name, label, keys, what it needs, and a part (or `app`) with its method.
    # "-" is a gap.
    variable table {
        File {
            {open      "Open…"                  Control-o {}        {files chooseLogs}}
            {add       "Add logs…"              {}        file      {files chooseMoreLogs}}
            {energy    "Open an energy history…" {}       {}        {files chooseHistory}}
            {diff      "Compare with an earlier run…" {}  file      {files chooseEarlierRun}}
            {pattern   "Read with a pattern…"   {}        {}        {patterns ask}}
            {reload    "Read again"             Control-r file      {session reopen}}
            {range     "Load a time range…"     {}        file      {files askForRange}}
            {offsets   "Clock offsets…"         {}        file      {files askForOffsets}}
            {all       "Show housekeeping"      {}        file      {files toggleHousekeeping}}
            -
            {follow    "Follow"                 Control-l run       {live toggleFollowing}}
            {replay    "Replay…"                {}        file      {files askForReplay}}
            {pause     "Pause or resume the replay" Control-space replay {live togglePause}}
            {stop      "Stop when…"             {}        live      {live askToStop}}
            -
            {export    "Save as a picture…"     Control-e run       {files choosePicture}}
            {excerpt   "Save as a log…"         Control-s run       {files chooseExcerpt}}
            {perfetto  "Export for Perfetto…"   {}        run       {files chooseTrace}}
            {close     "Close"                  Control-w run       {session close}}
            -
            {quit      "Quit"                   Control-q {}        {app quit}}
        }
        Edit {
            {find      "Search"                 {slash Control-f} run {search begin}}
            {findText  "Find in the log's text" Control-F run       {log beginFinding}}
            -
            {copy      "Copy the log lines"     Control-c run       {log copyLines}}
            {copyData  "Copy the payload"       Control-C payload   {side copyPayload}}
            {fields    "Name the fields…"       {}        payload   {arrangement askForFields}}
            {mark      "Mark…"                  m         run       {marks add}}
            {inView    "Select what is in view as the range" v run  {chart selectView}}
            {more      "More about the selection…" {Shift-F10 Menu} run {actions showContextMenuByKey}}
            -
            {clear     "Clear the selection, then the search" Escape {} {app escape}}
        }
        View {
            {timeline  "Timeline"               Control-1 run       {layout showPage timeline}}
            {tokens    "Tokens"                 Control-5 plan      {layout showPage tokens}}
            {limits    "Constraints"            Control-6 plan      {layout showPage constraints}}
            {tree      "Tree"                   Control-2 messages       {layout showPage tree}}
            {figures   "Statistics"             Control-3 messages       {layout showPage statistics}}
            {console   "Console"                Control-4 run       {layout showTab console}}
            {lowerPane "Lower pane"             Control-j run       {layout togglePane lower}}
            {sidePane  "Side pane"              Control-b run       {layout togglePane side}}
            -
            {zoomIn    "Zoom in"                {w plus equal KP_Add} run {chart zoom 1.5}}
            {zoomOut   "Zoom out"               {s minus KP_Subtract} run {chart zoom 0.6667}}
            {frame     "Zoom to the selection"  f         framable  {chart frame}}
            {whole     "Show the whole run"     {0 Home}  run       {chart move whole}}
            {left      "Pan left"               a         run       {chart pan -0.15}}
            {right     "Pan right"              d         run       {chart pan 0.15}}
            {pageUp    "Scroll up"              Prior     run       {chart move yview scroll -1 pages}}
            {pageDown  "Scroll down"            Next      run       {chart move yview scroll 1 pages}}
            -
            {larger    "Larger text"            {Control-plus Control-equal} {} {app changeTextSize 1}}
            {smaller   "Smaller text"           Control-minus {}    {app changeTextSize -1}}
            {normal    "Normal text"            Control-0 {}        {app changeTextSize 0}}
            {dark      "Dark theme"             Control-d {}        {app toggleTheme}}
        }
        Go {
            {nextHit   "Next hit"               {Return F3} run     {search step next}}
            {lastHit   "Previous hit"           {Shift-Return Shift-F3} run {search step previous}}
            {goTo      "To a time or line…"     {g Control-g} run   {log askWhere}}
            {end       "To the end"             End       run       {chart goToEnd}}
            -
            {previous  "Previous on the row"    {comma Left}   run  {chart step previous}}
            {next      "Next on the row"        {period Right} run  {chart step next}}
            {up        "Row above"              Up        run       {chart step up}}
            {down      "Row below"              Down      run       {chart step down}}
            -
            {cause     "To the cause"           bracketleft  cause  {side goToCause}}
            {effect    "To the first effect"    bracketright effect {side goToEffect}}
            {longest   "To the longest wait"    l         messages       {side goToLongestWait}}
            -
            {nextPane  "Next pane"              F6        run       {layout stepPane 1}}
            {lastPane  "Previous pane"          Shift-F6  run       {layout stepPane -1}}
        }
        Analyse {
            {age       "How old is its data?"   o         payload   {flow followField}}
            {order     "Shade its past and future" h      messages       {flow toggleMode}}
            {compare   "Test others for concurrency with it" c selection {flow compareWithSelection}}
            {faults    "List failed deliveries" {}        messages       {side listFaults}}
        }
        Check {
            {nextFault "Next problem"           {n F8}    problems  {problems step 1}}
            {lastFault "Previous problem"       {p Shift-F8} problems {problems step -1}}
            {nextCase  "Next occurrence"        Shift-N   occurrences {problems stepOccurrence 1}}
            {lastCase  "Previous occurrence"    Shift-P   occurrences {problems stepOccurrence -1}}
            {blame     "Who caused this?"       {}        violation {blame ask}}
            -
            {dismiss   "Dismiss the problem for good" Delete problem {problems dismiss}}
            {dismissed "List the dismissed"     {}        dismissed {problemsPanel showDismissed}}
            -
            {rules     "Edit the rules"         Control-7 run       {rules edit}}
            {runRules  "Run the rules"          {F5 Control-Return} run {rules run}}
            {learn     "Learn rules from this run" {}     messages  {rules learn}}
            {openRules "Open rules…"            {}        run       {rulesFile chooseFile}}
            {saveRules "Save the rules"         {}        run       {rulesFile save}}
            {rulesAs   "Save the rules as…"     {}        run       {rulesFile saveAs}}
            {noRules   "Close the rules"        {}        rules     {rulesFile close}}
        }
        Plan {
            {play      "Play or pause"          space     plan      {planBar togglePlaying 1}}
            {rewind    "Play backward"          Shift-space plan    {planBar togglePlaying -1}}
            {earlier   "Previous event"         j         plan      {planBar step previous}}
            {later     "Next event"             k         plan      {planBar step next}}
            {outset    "Before the first event" {}        plan      {planBar jump start}}
            {present   "To the last event"      {}        plan      {planBar jump end}}
            {setTime   "Set the time…"          t         plan      {planBar askForTime}}
            -
            {whatIf    "What if it ends at…"    i         token     {plan askWhatIf}}
            {asLogged  "Back to the log"        {}        supposing {plan suppose}}
        }
        Arrange {
            {modules   "Modules…"               r         run       {arrangement showDialog modules}}
            {messages  "Messages…"              {}        run       {arrangement showDialog messages}}
            {colours   "Colours…"               {}        run       {arrangement showDialog colours}}
            {hide      "Hide by query…"         {}        run       {arrangement askToHide}}
            {unhide    "Show all that is hidden" {}       hidden    {arrangement showEverything}}
            -
            {byFlow    "Sort by message flow"   {}        run       {arrangement change sort flow}}
            {byName    "Sort by name"           {}        run       {arrangement change sort name}}
            {byLoad    "Sort by load"           {}        run       {arrangement change sort load}}
            {byWait    "Sort by waiting"        {}        run       {arrangement change sort wait}}
            -
            {saveView  "Save the view…"         {}        run       {files chooseViewTarget}}
            {applyView "Apply a view…"          {}        run       {files chooseView}}
            {reset     "Reset the view"         {}        run       {arrangement reset}}
        }
        Help {
            {keys      "Keys and mouse"         {question F1} {}    {actions showKeys}}
            {manual    "Manual"                 {}        {}        {help showManual}}
            {samples   "Samples…"               {}        {}        {help showSamples}}
            -
            {about     "About runview"          {}        {}        {help showAbout}}
        }
    }
    variable checked {dark all follow order lowerPane sidePane}
    # These keys also work while the user types in an entry or the editor.
    variable everywhere {
        open quit find findText goTo timeline tokens limits tree figures console follow nextHit lastHit
        nextFault lastFault rules runRules nextPane lastPane lowerPane sidePane keys larger smaller normal
    }
    variable toolbar {open folder follow dot - - zoomIn zoom-in zoomOut zoom-out frame frame whole whole}
    variable contextMenu {frame cause effect age compare - mark fields copy copyData}
    variable keyNames {
        plus + minus − comma , period . bracketleft [ bracketright ] question ? slash / Escape Esc
        Prior PgUp Next PgDn Left ← Right → Up ↑ Down ↓ Return Enter space Space
    }
}
