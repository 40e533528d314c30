/* Loads logs into a run, a block at a time, on the thread that owns the run. Logs are read one
 * after another, or side by side if they are followed or replayed. */
#pragma once

#include "readers/feed.h"

typedef struct Loader Loader;

/* `paths` ends with NULL. Borrows the run. `ready` may be NULL. */
Loader *loader_new(Run *run, const char *const *paths, const LoadOptions *options,
                   BlockReady *ready, void *data, GError **error);

/* May be called early: the run then keeps what was read. */
void loader_free(Loader *loader);

/* Adds one block to the run, waiting at most `patience` microseconds for it. */
LoadStatus loader_step(Loader *loader, gint64 patience, GError **error);

LoadProgress loader_progress(const Loader *loader);

/* Changes the speed of a replay; 0 pauses it. */
void loader_set_speed(Loader *loader, double speed);
