/* runview::keyfile: settings as an INI file, read and written as a dict of groups. */
#pragma once

#include "bindings/convert.h"

extern const Subcommand key_file_subcommands[];
