/* One pass of the built-in detectors that never holds up its caller: a snapshot of the run is
 * examined on another thread. */
#pragma once

#include "analysis/findings/horizon.h"

typedef struct Detection Detection;

Detection *detection_begin(const Run *run, const Horizon *horizon);

/* Stops the other thread, if it is still at work. */
void detection_free(Detection *detection);

/* Takes a few milliseconds. Returns NULL until it hands over the findings; then no more steps. */
GPtrArray *detection_step(Detection *detection);
