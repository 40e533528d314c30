/* Turns times of day into times that run on past midnight. */
#pragma once

#include "base/nanos.h"

#include <stdbool.h>

/* The time with that time of day which follows `previous`, allowing for a clock that is set back.
 */
Nanos day_clock_follow(Nanos previous, Nanos time_of_day);

/* The time with that time of day which is nearest to `reference`. */
Nanos day_clock_nearest(Nanos reference, Nanos time_of_day);

/* The nearest too, except that only a short step goes back past midnight. */
Nanos day_clock_beside(Nanos previous, Nanos time_of_day);

/* Whether a time is so far from the one before that only the next can tell if it is real. */
bool day_clock_jumps(Nanos previous, Nanos time);

/* Whether `next_time_of_day` goes on from `previous`, so that the jump between them was wild. */
bool day_clock_refutes(Nanos previous, Nanos jump, Nanos next_time_of_day);
