/* Loads logs into a run, a block at a time, on the thread that owns the run. */
#pragma once

#include "readers/block_scanner.h"

typedef enum {
    LOAD_PROGRESSED,
    LOAD_WAITING, /* no block was ready */
    LOAD_FINISHED,
    LOAD_FAILED,
} LoadStatus;

typedef struct Loader Loader;

/* `paths` ends with NULL. Borrows the run. `ready` may be NULL. */
Loader *loader_new(Run *run, const char *const *paths, const LoadOptions *options,
                   BlockReady *ready, void *data, GError **error);

/* May be called early: the run then keeps what was read. */
void loader_free(Loader *loader);

/* Adds one block to the run, waiting at most `patience` microseconds for it. */
LoadStatus loader_step(Loader *loader, gint64 patience, GError **error);

/* From 0 to 1, or negative while reading a pipe. */
double loader_progress(const Loader *loader);
