/* The subcommands of runview::energy. */
#pragma once

#include "bindings/convert.h"

extern const Subcommand energy_subcommands[];
