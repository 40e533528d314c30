#pragma once

#include <tcl.h>

/* Tcl finds this by its name when it loads the package. */
__attribute__((visibility("default"))) int Runview_Init(Tcl_Interp *interp);
