/* A copy of a run that stands still, so that another thread can read it while the run grows. It
 * holds no text of the log. It is made in short steps, on the thread that owns the run. */
#pragma once

#include "model/run.h"

typedef struct {
    Run *copy;       /* the caller's to free; it may be read once the steps are done */
    DeliveryId last; /* the run's latest when the copying began */
} Snapshot;

Snapshot snapshot_begin(const Run *run);

/* Copies for a millisecond or two, and returns whether there is more. A delivery that ends
 * meanwhile may or may not have ended in the copy. */
bool snapshot_step(const Snapshot *snapshot, const Run *run);
