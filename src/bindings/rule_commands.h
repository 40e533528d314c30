/* Rules on their way into Tcl and out of it. */
#pragma once

#include "analysis/rules/monitor.h"
#include "bindings/convert.h"

/* From a file or from text; with neither, `monitor` is set to NULL. */
bool monitor_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *path, Tcl_Obj *text,
                      Monitor **monitor);

/* Lists of dicts. The tallies of a NULL monitor are none. */
Tcl_Obj *mistakes_to_tcl(const Monitor *monitor);
Tcl_Obj *tallies_to_tcl(const Monitor *monitor);

/* runview::rulefile */
extern const Subcommand rule_file_subcommands[];
