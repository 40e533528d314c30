#include "bindings/object.h"

static int object_command(void *object, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return dispatch(((Object *)object)->kind->subcommands, object, interp, objc, objv);
}

static void object_free(void *data)
{
    Object *object = data;
    object->kind->free(object->thing);
    g_clear_pointer(&object->workspace, workspace_unref);
    g_free(object);
}

Tcl_Obj *object_new(Tcl_Interp *interp, const ObjectKind *kind, Workspace *workspace, void *thing)
{
    static gint made = 0;
    g_autofree char *name =
        g_strdup_printf("::runview::%s%d", kind->name, g_atomic_int_add(&made, 1) + 1);
    Object *object = g_new(Object, 1);
    *object =
        (Object){kind, Tcl_CreateObjCommand(interp, name, object_command, object, object_free),
                 workspace ? workspace_ref(workspace) : NULL, thing};
    return string_to_tcl(name);
}

void *object_named(Tcl_Interp *interp, Tcl_Obj *name, const ObjectKind *kind,
                   const Workspace *workspace)
{
    Tcl_CmdInfo info;
    const bool is_object =
        Tcl_GetCommandInfo(interp, Tcl_GetString(name), &info) && info.objProc == object_command;
    const Object *object = is_object ? info.objClientData : NULL;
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
