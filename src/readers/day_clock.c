#include "readers/day_clock.h"

#include <glib.h>

/* Covers the end of summer time. A longer step back is taken as a new day. */
#define LONGEST_STEP_BACK (3 * NANOS_HOUR)

/* Keeps sums and differences of times inside 64 bits. */
#define FARTHEST (20000 * NANOS_DAY)

static Nanos first_from(Nanos earliest, Nanos time_of_day)
{
    earliest = CLAMP(earliest, -FARTHEST, FARTHEST);
    const Nanos time = nanos_floor(earliest, NANOS_DAY) + time_of_day;
    return time < earliest ? time + NANOS_DAY : time;
}

Nanos day_clock_follow(Nanos previous, Nanos time_of_day)
{
    return first_from(previous - LONGEST_STEP_BACK, time_of_day);
}

Nanos day_clock_nearest(Nanos reference, Nanos time_of_day)
{
    return first_from(reference - NANOS_DAY / 2, time_of_day);
}

Nanos day_clock_beside(Nanos previous, Nanos time_of_day)
{
    const Nanos nearest = day_clock_nearest(previous, time_of_day);
    return nearest < nanos_floor(previous, NANOS_DAY) ? day_clock_follow(previous, time_of_day)
                                                      : nearest;
}

bool day_clock_jumps(Nanos previous, Nanos time)
{
    return ABS(time - previous) > LONGEST_ORDINARY_STEP;
}

bool day_clock_refutes(Nanos previous, Nanos jump, Nanos next_time_of_day)
{
    const Nanos next = day_clock_nearest(previous, next_time_of_day);
    return !day_clock_jumps(previous, next) &&
           ABS(next - previous) < ABS(day_clock_nearest(jump, next_time_of_day) - jump);
}

bool detour_note_step(Detour *detour, Nanos previous, Nanos time)
{
    enum { LONGEST_DETOUR = 4 };
    if (!day_clock_jumps(previous, time)) {
        detour->steady_steps++;
        detour->steps_away = detour->steps_away % LONGEST_DETOUR == 0 ? 0 : detour->steps_away + 1;
        return false;
    }
    /* Where every step is a jump, none is suspect. */
    *detour = (Detour){.origin = previous, .steps_away = detour->steady_steps > 0};
    return detour->steps_away > 0;
}

/* A job that runs each day comes back too, but to where it began and not to where it ended. */
bool detour_returns(Detour *detour, Nanos previous, Nanos time_of_day)
{
    if (detour->steps_away == 0 || !day_clock_refutes(detour->origin, previous, time_of_day) ||
        day_clock_nearest(detour->origin, time_of_day) < detour->origin - 2 * NANOS_SECOND)
        return false;
    detour->steps_away = 0;
    return true;
}
