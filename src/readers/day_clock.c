#include "readers/day_clock.h"

#include <glib.h>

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

/* How far a log may go on over a missing line. One with nights may as well have had two. */
static Nanos reach_after(Nanos silence)
{
    return silence > LONGEST_STEP_BACK ? 0 : CLAMP(4 * silence, NANOS_HOUR / 2, NANOS_DAY / 4);
}

bool day_clock_refutes(Nanos previous, Nanos jump, Nanos next_time_of_day, Nanos silence)
{
    const Nanos next = day_clock_nearest(previous, next_time_of_day);
    if (!day_clock_jumps(previous, next))
        return ABS(next - previous) < ABS(day_clock_nearest(jump, next_time_of_day) - jump);
    const Nanos ahead = day_clock_follow(previous, jump - nanos_floor(jump, NANOS_DAY));
    const bool costs_a_day = day_clock_follow(ahead, next_time_of_day) > next;
    return costs_a_day && next > previous && next - previous <= reach_after(silence);
}

Nanos day_clock_silence(Nanos silence, Nanos previous, Nanos time)
{
    return day_clock_jumps(previous, time) ? MAX(ABS(time - previous), silence - silence / 4)
                                           : silence;
}

bool detour_note_step(Detour *detour, Nanos previous, Nanos time)
{
    enum { LONGEST_DETOUR = 4 };
    if (!day_clock_jumps(previous, time)) {
        detour->steady_steps++;
        detour->steps_away = detour->steps_away % LONGEST_DETOUR == 0 ? 0 : detour->steps_away + 1;
        return false;
    }
    const bool was_steady = detour->steady_steps > 0;
    /* Where every step takes hours, none is suspect. */
    *detour = (Detour){.origin = previous,
                       .silence = day_clock_silence(detour->silence, previous, time),
                       .silence_at_origin = detour->silence,
                       .steps_away = was_steady || detour->silence <= LONGEST_STEP_BACK,
                       .was_steady = was_steady};
    return detour->steps_away > 0;
}

/* A job that runs each day comes back too, but to where it began and not to where it ended. */
bool detour_returns(Detour *detour, Nanos previous, Nanos time_of_day)
{
    if (detour->steps_away == 0 ||
        !day_clock_refutes(detour->origin, previous, time_of_day, detour->silence_at_origin) ||
        day_clock_nearest(detour->origin, time_of_day) <=
            detour->origin - (detour->was_steady ? 2 * NANOS_SECOND : 0))
        return false;
    detour->steps_away = 0;
    detour->silence = detour->silence_at_origin;
    return true;
}
