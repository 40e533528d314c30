/* Tells a wild time in a plan's log from a long silence. A time that leaps ahead is held until the
 * next one shows which it is. */
#pragma once

#include "model/run.h"

/* The first and the latest of the times that were believed. */
#define NO_TIMES_YET ((Interval){NANOS_UNKNOWN, NANOS_UNKNOWN})

void times_believe(Interval *times, Nanos time);
bool time_leaps(Interval times, Nanos time);

/* Where to put a time that leapt, with a warning if it moves. `next` is NANOS_UNKNOWN if no time
 * follows. */
Nanos leap_resolve(Run *run, Interval times, Nanos leap, LineNumber line, Nanos next);
