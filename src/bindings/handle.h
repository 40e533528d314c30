/* The command that `runview::open` returns, and its loading in the background. */
#pragma once

#include "analysis/workspace.h"
#include "bindings/convert.h"

typedef enum { HANDLE_LOADING, HANDLE_LOADED, HANDLE_FAILED } HandleState;

typedef struct {
    Tcl_Interp *interp;
    Tcl_Command command;
    Workspace *workspace;
    HandleState state;
    GError *error;

    /* Logical clocks, and how much of the run they were made from */
    uint32_t *clocks;
    uint32_t clocks_forgotten, clocks_count;
    LineNumber clocks_lines;

    /* For loading in the background */
    Tcl_Obj *callback;
    Tcl_ThreadId thread;
    gint wake_queued;
    Tcl_TimerToken work_timer, report_timer;
} Handle;

/* runview::open */
Tcl_ObjCmdProc handle_open;

/* NULL, with an error in the interpreter, if the name is not a handle's. */
Workspace *handle_workspace_named(Tcl_Interp *interp, Tcl_Obj *name);

void handle_cancel(Handle *handle);

static inline Workspace *handle_workspace(const Call *call)
{
    return ((Handle *)call->self)->workspace;
}

static inline const Run *handle_run(const Call *call)
{
    return handle_workspace(call)->run;
}

/* handle_analyses.c */
SubcommandRunner handle_search, handle_find, handle_stats, handle_plot, handle_shapes, handle_tree,
    handle_trace, handle_flow, handle_order, handle_clock, handle_lineage, handle_fields,
    handle_payload, handle_values, handle_grep;

/* blame_command.c */
SubcommandRunner handle_blame;

/* checker_object.c */
SubcommandRunner handle_check, handle_checker;

/* diff_commands.c */
SubcommandRunner handle_diff;

/* rule_commands.c */
SubcommandRunner handle_learn, handle_mistakes;

/* handle_commands.c */
extern const Subcommand handle_subcommands[];
bool delivery_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *object, DeliveryId *id);
