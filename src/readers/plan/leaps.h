/* Tells a wild time in a plan's log from a long silence. A time that leaps ahead is held until the
 * next one shows which it is. */
#pragma once

#include "model/run.h"

/* The first and the latest of the times that were believed. */
#define NO_TIMES_YET ((Interval){NANOS_UNKNOWN, NANOS_UNKNOWN})

void times_believe(Interval *times, Nanos time);

/* Whether it is further from the times than they are long, and than ten minutes. */
bool time_is_far(Interval times, Nanos time);

/* Whether it is that far ahead of them. */
bool time_leaps(Interval times, Nanos time);

/* Where to put a time that leapt, with a warning if it moves. `next` is NANOS_UNKNOWN if no time
 * follows. */
Nanos leap_resolve(Run *run, Interval times, Nanos leap, LineNumber line, Nanos next);

void warn_of_moved_time(Run *run, LineNumber line, Nanos taken_as);
