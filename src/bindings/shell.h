/* The program's own Tcl interpreter, with the package built in. */
#pragma once

#include <glib.h>

/* Runs a script and exits; returns only on an error. If `script` is NULL, it runs the procedure of
 * runview::window that the first argument names, on a list of the rest. */
void shell_run(const char *script, const char *const *arguments, GError **error);
