/* A live trace lists its events in any order. This tells up to which time it may be taken as whole:
 * the earliest of those that were read in the last few seconds. */
#pragma once

#include "base/nanos.h"

#include <glib.h>

/* An array of the batches that still count. */
GArray *lateness_new(void);

/* Notes that events with these times have just been read. */
void lateness_note(GArray *batches, Interval times);

/* The time before which no more events are expected; NANOS_FOREVER once the trace is quiet. */
Nanos lateness_horizon(GArray *batches);
