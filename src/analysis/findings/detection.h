/* One pass of the built-in detectors that never holds up its caller: the run is copied in short
 * steps, and the copy examined on another thread. */
#pragma once

#include "analysis/findings/horizon.h"

typedef struct Detection Detection;

/* Borrows the run, which may grow between steps. */
Detection *detection_begin(const Run *run, const Horizon *horizon);

/* Stops the other thread, if it is still at work. */
void detection_free(Detection *detection);

/* Takes a few milliseconds. Returns NULL until it hands over the findings; then no more steps. */
GPtrArray *detection_step(Detection *detection);
