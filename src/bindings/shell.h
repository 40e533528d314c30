/* The program's own Tcl interpreter, with the package built in. */
#pragma once

#include <glib.h>

/* Runs a script, or the window if `script` is NULL, and exits. Returns only on an error. */
void shell_run(const char *script, const char *const *arguments, GError **error);
