/* The command that `runview::open` returns, and its loading in the background. */
#pragma once

#include "bindings/job.h"

typedef enum { HANDLE_LOADING, HANDLE_LOADED, HANDLE_FAILED } HandleState;

/* Logical clocks, and how much of the run they were made from. A counted box. */
typedef struct {
    uint32_t *by_delivery;
    uint32_t forgotten, count;
    LineNumber lines;
} Clocks;

void clocks_unref(Clocks *clocks);

typedef struct {
    Tcl_Interp *interp;
    Tcl_Command command;
    Workspace *workspace;
    HandleState state;
    GError *error;

    Clocks *clocks; /* NULL until one is asked for */

    /* For loading in the background */
    Tcl_Obj *callback;
    Tcl_ThreadId thread;
    gint wake_queued;
    gint64 opened_at;
    bool has_told_first;
    bool wants_cancel; /* once no job reads the run */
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

static inline Task *handle_task_new(const Call *call, const TaskKind *kind, size_t request_size)
{
    return task_new(call->interp, kind, handle_workspace(call), request_size);
}

/* handle_analyses.c */
SubcommandRunner handle_search, handle_find, handle_stats, handle_plot, handle_shapes, handle_tree,
    handle_fields, handle_payload, handle_values, handle_grep;

/* handle_traces.c */
SubcommandRunner handle_trace, handle_flow, handle_order, handle_clock, handle_cones,
    handle_lineage;

/* handle_files.c */
SubcommandRunner handle_render, handle_extract, handle_export;

/* blame_command.c */
SubcommandRunner handle_blame;

/* checker_object.c */
SubcommandRunner handle_check, handle_checker, handle_checked;

/* diff_commands.c */
SubcommandRunner handle_diff;

/* rule_commands.c */
SubcommandRunner handle_learn, handle_mistakes;

/* handle_commands.c */
extern const Subcommand handle_subcommands[];
bool delivery_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *object, DeliveryId *id);

/* For a call of the form `id ?limit?`. */
bool delivery_and_limit(const Call *call, DeliveryId *id, uint32_t *limit);
