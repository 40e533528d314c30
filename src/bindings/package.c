#include "bindings/package.h"

#include "bindings/chart_widget.h"
#include "bindings/energy_commands.h"
#include "bindings/handle.h"
#include "bindings/key_file.h"
#include "bindings/look.h"
#include "bindings/plan_commands.h"
#include "bindings/rule_commands.h"

static int ensemble(void *table, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return dispatch(table, NULL, interp, objc, objv);
}

int Runview_Init(Tcl_Interp *interp)
{
    if (!Tcl_InitStubs(interp, TCL_VERSION, 0))
        return TCL_ERROR;
    Tcl_CreateObjCommand(interp, "::runview::open", handle_open, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::runview::job", job_create, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::runview::stn", network_object_create, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::runview::chart", chart_widget_create, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::runview::look", ensemble, (void *)look_subcommands, NULL);
    Tcl_CreateObjCommand(interp, "::runview::keyfile", ensemble, (void *)key_file_subcommands,
                         NULL);
    Tcl_CreateObjCommand(interp, "::runview::rulefile", ensemble, (void *)rule_file_subcommands,
                         NULL);
    Tcl_CreateObjCommand(interp, "::runview::energy", ensemble, (void *)energy_subcommands, NULL);
    return Tcl_PkgProvide(interp, "runview", RUNVIEW_VERSION);
}
