/* runview::keyfile: settings as an INI file, read and written as a dict of groups. */
#pragma once

#include "bindings/convert.h"

extern const Subcommand key_file_subcommands[];

/* NULL, with an error in the interpreter, unless it is a dict of dicts. */
GKeyFile *key_file_from_tcl(Tcl_Interp *interp, Tcl_Obj *dict);
