/* Loading logs from strings, for tests. */
#pragma once

#include "analysis/workspace.h"

/* Loads to the end. NULL if the text is refused. */
Workspace *load_text(Text log);

/* Feeds the text through a pipe in pieces of 1 to `largest` bytes, each read by itself. */
Workspace *load_in_pieces(Text log, guint32 seed, int largest);

/* The contents of a file in sample-logs. */
GString *sample_text(const char *name);

/* Every field of every delivery and module, and the warnings. The caller frees it. */
char *dump_workspace(const Workspace *workspace);
