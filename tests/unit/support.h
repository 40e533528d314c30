/* Loading logs from strings, for tests. */
#pragma once

#include "analysis/workspace.h"

/* Loads to the end. NULL if the text is refused. */
Workspace *load_text(Text log);

/* Feeds the text through a pipe in pieces of 1 to `largest` bytes, each read by itself. */
Workspace *load_in_pieces(Text log, guint32 seed, int largest);

/* Likewise, and shows the run to `watcher` after each step. */
typedef void Watcher(const Run *run, void *data);
Workspace *load_watched(Text log, guint32 seed, int largest, Watcher *watcher, void *data);

/* A test function. Its data points to a RunCheck pointer, which is called for simulated and
 * recorded runs, with and without ids, times and payloads. */
typedef void RunCheck(Run *run, GRand *random);
void check_varied_runs(const void *check);

uint32_t random_below(GRand *random, size_t limit);
DeliveryId random_delivery(const Run *run, GRand *random);

/* The contents of a file in sample-logs. */
GString *sample_text(const char *name);

/* Every field of every delivery and module, and the warnings. The caller frees it. */
char *dump_workspace(const Workspace *workspace);
