#include "bindings/object.h"

static int object_command(void *object, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return dispatch(((Object *)object)->kind->subcommands, object, interp, objc, objv);
}

static void clear(void *data)
{
    Object *object = data;
    object->kind->free(object->thing);
    g_clear_pointer(&object->workspace, workspace_unref);
}

static void object_unref(void *object)
{
    g_rc_box_release_full(object, clear);
}

Task *object_task_new(const Call *call, const TaskKind *kind, size_t request_size)
{
    Object *object = call->self;
    Task *task = task_new(call->interp, kind, object->workspace, request_size);
    task_keep(task, g_rc_box_acquire(object), object_unref);
    return task;
}

Tcl_Obj *object_new(Tcl_Interp *interp, const ObjectKind *kind, Workspace *workspace, void *thing)
{
    static gint made = 0;
    g_autofree char *name =
        g_strdup_printf("::runview::%s%d", kind->name, g_atomic_int_add(&made, 1) + 1);
    Object *object = g_rc_box_new(Object);
    *object =
        (Object){kind, Tcl_CreateObjCommand(interp, name, object_command, object, object_unref),
                 workspace ? workspace_ref(workspace) : NULL, thing};
    return string_to_tcl(name);
}

static const Object *find(Tcl_Interp *interp, Tcl_Obj *name)
{
    Tcl_CmdInfo info;
    return Tcl_GetCommandInfo(interp, Tcl_GetString(name), &info) && info.objProc == object_command
               ? info.objClientData
               : NULL;
}

bool object_exists(Tcl_Interp *interp, Tcl_Obj *name)
{
    return find(interp, name) != NULL;
}

void *object_named(Tcl_Interp *interp, Tcl_Obj *name, const ObjectKind *kind,
                   const Workspace *workspace)
{
    const Object *object = find(interp, name);
    if (object && object->kind == kind && object->workspace == workspace)
        return object->thing;
    fail(interp, "\"%s\" is not the %s of this run.", Tcl_GetString(name), kind->name);
    return NULL;
}

int object_close(const Call *call)
{
    Tcl_DeleteCommandFromToken(call->interp, ((Object *)call->self)->command);
    return TCL_OK;
}
