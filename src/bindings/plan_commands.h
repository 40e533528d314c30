/* Plans in Tcl. docs/tcl.md describes the commands. */
#pragma once

#include "analysis/plan/diagnosis.h"
#include "bindings/object.h"

/* Subcommands of a handle */
SubcommandRunner handle_plan, handle_explain, handle_playhead;

/* For "$run search", where the query or the run is about tokens. */
int answer_tokens(Tcl_Interp *interp, const Run *run, const char *query, uint32_t limit);

/* NULL, with an error in the interpreter, unless the name is a playhead's of that workspace. */
Playhead *playhead_object_named(Tcl_Interp *interp, Tcl_Obj *name, const Workspace *workspace);

/* Each sets an error in the interpreter where it returns false. */
bool tcl_needs_plan(Tcl_Interp *interp, const Run *run);
bool tcl_can_suppose(Tcl_Interp *interp, const Run *run, WhatIf what_if);

/* runview::stn */
Tcl_ObjCmdProc network_object_create;
