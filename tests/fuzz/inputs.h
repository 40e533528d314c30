/* Turns an input's parts into the strings, files and runs that the parsers take. */
#pragma once

#include "analysis/workspace.h"

/* Removes and returns the text up to the first form feed. */
Text take_part(Text *input);

/* Likewise, as a string that the caller frees. */
char *take_string(Text *input);

/* A folder of this process's own. */
const char *input_folder(void);

/* Replaces a file in that folder, and returns its interned path. */
const char *input_file(const char *name, Text contents);

/* Loads each part as a log. NULL if they are refused. */
Workspace *load_parts(Text logs, const LoadOptions *options);

/* The same, or with no logs a small run that has messages and a plan. */
Workspace *load_parts_or_sample(Text logs);

/* The logs of that run, as parts. */
Text sample_parts(void);
