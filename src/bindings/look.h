/* runview::look: colours, icons and captions, so that Tcl shows things as the chart does. */
#pragma once

#include "bindings/convert.h"

extern const Subcommand look_subcommands[];
