/* What the other files here need of libbabeltrace2. Its objects count their references without a
 * lock, so graphs are only made and freed while holding the library's. */
#pragma once

#include "base/text.h"

#include <babeltrace2/babeltrace.h>

/* Fails, and is then not locked, if the plugin for CTF is not installed. */
bool babeltrace_lock(GError **error);
void babeltrace_unlock(void);

/* Returns NULL if the trace cannot be opened, after which the graph can only be freed. */
const bt_component_source *babeltrace_add_trace(bt_graph *graph, const char *trace);

/* Takes the thread's error, and returns its first cause without a full stop. */
char *babeltrace_take_error(void);
