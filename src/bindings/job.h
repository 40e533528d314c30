/* `runview::job`, which does the task of a subcommand on a thread of its own. */
#pragma once

#include "bindings/task.h"

Tcl_ObjCmdProc job_create;

/* Ends a subcommand: takes over its task, and does it at once or hands it to the job being made. */
int job_submit(Task *task);

/* Whether a job reads the workspace, whose run and timeline must then stay as they are. */
bool jobs_hold(const Workspace *workspace);

/* Cancels those jobs, and waits for them. */
void jobs_stop(const Workspace *workspace);
