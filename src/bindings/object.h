/* Commands that stand for a result: the hits of a query, a series, the shapes of trees. Each keeps
 * its workspace alive until it is closed. */
#pragma once

#include "bindings/task.h"

typedef struct {
    const char *name;
    const Subcommand *subcommands;
    GDestroyNotify free;
} ObjectKind;

typedef struct {
    const ObjectKind *kind;
    Tcl_Command command;
    Workspace *workspace;
    void *thing;
} Object;

/* Takes over `thing`, and returns the command's name. `workspace` may be NULL. */
Tcl_Obj *object_new(Tcl_Interp *interp, const ObjectKind *kind, Workspace *workspace, void *thing);

/* NULL, with an error in the interpreter, unless it is of that kind and of that workspace. */
void *object_named(Tcl_Interp *interp, Tcl_Obj *name, const ObjectKind *kind,
                   const Workspace *workspace);

bool object_exists(Tcl_Interp *interp, Tcl_Obj *name);

/* The task keeps the object's thing alive, even if the object is closed. */
Task *object_task_new(const Call *call, const TaskKind *kind, size_t request_size);

int object_close(const Call *call);

static inline const Run *object_run(const Call *call)
{
    return ((const Object *)call->self)->workspace->run;
}

static inline void *object_thing(const Call *call)
{
    return ((const Object *)call->self)->thing;
}
