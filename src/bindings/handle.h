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

/* handle_commands.c */
extern const Subcommand handle_subcommands[];
bool delivery_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *object, DeliveryId *id);
