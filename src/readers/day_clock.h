/* Turns times of day into times that run on past midnight. */
#pragma once

#include "base/nanos.h"

#include <stdbool.h>

#define LONGEST_ORDINARY_STEP (10 * NANOS_MINUTE)

/* Covers the end of summer time. A longer step back is taken as a new day. */
#define LONGEST_STEP_BACK (3 * NANOS_HOUR)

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
bool day_clock_refutes(Nanos previous, Nanos jump, Nanos next_time_of_day, Nanos silence);

/* How long a log's recent silences have been, once it has taken this step. It starts as 0. */
Nanos day_clock_silence(Nanos silence, Nanos previous, Nanos time);

/* Remembers where a log was before a jump, so that a few wild lines do not count as a day. */
typedef struct {
    Nanos origin;
    Nanos silence, silence_at_origin;
    uint32_t steps_away;   /* 0 unless it has jumped from the origin, and may yet come back */
    uint32_t steady_steps; /* since the last jump */
    bool was_steady;       /* just before that jump */
} Detour;

/* Takes each step from one line's time to the next. Returns whether a detour begins with it. */
bool detour_note_step(Detour *detour, Nanos previous, Nanos time);

/* Whether this time of day goes on from the origin, and not from `previous`. That ends the detour.
 */
bool detour_returns(Detour *detour, Nanos previous, Nanos time_of_day);
