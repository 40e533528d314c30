#include "readers/plan/leaps.h"

#define SHORTEST_LEAP (10 * NANOS_MINUTE)

void times_believe(Interval *times, Nanos time)
{
    *times = (Interval){times->start == NANOS_UNKNOWN ? time : times->start, time};
}

bool time_is_far(Interval times, Nanos time)
{
    return MAX(time - times.end, times.start - time) > MAX(SHORTEST_LEAP, times.end - times.start);
}

bool time_leaps(Interval times, Nanos time)
{
    return times.end != NANOS_UNKNOWN && time > times.end && time_is_far(times, time);
}

Nanos leap_resolve(Run *run, Interval times, Nanos leap, LineNumber line, Nanos next)
{
    if (next == NANOS_UNKNOWN || time_leaps(times, next) || leap - next <= SHORTEST_LEAP)
        return leap;
    warn_of_moved_time(run, line, times.end);
    return times.end;
}

void warn_of_moved_time(Run *run, LineNumber line, Nanos taken_as)
{
    run_warn_of_mistake(run, line, "This time is far from those around it, so it is taken as %s.",
                        nanos_as_number(taken_as).text);
}
