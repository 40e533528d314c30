#include "draw/axis.h"

/* Ten of these are still a time. */
#define LONGEST_STEP (100000000 * NANOS_SECOND)

/* Any time and so many days are still a time. */
enum { MOST_DAYS = 10000 };

Nanos decimal_step(Nanos least)
{
    Nanos power = 1;
    least = MIN(least, LONGEST_STEP);
    while (power * 10 <= least)
        power *= 10;
    if (power >= least)
        return power;
    if (2 * power >= least)
        return 2 * power;
    return 5 * power >= least ? 5 * power : 10 * power;
}

Nanos axis_step(const Run *run, Nanos least)
{
    static const Nanos clock_steps[] = {
        15 * NANOS_SECOND, 30 * NANOS_SECOND, NANOS_MINUTE,      2 * NANOS_MINUTE, 5 * NANOS_MINUTE,
        10 * NANOS_MINUTE, 15 * NANOS_MINUTE, 30 * NANOS_MINUTE, NANOS_HOUR,       2 * NANOS_HOUR,
        3 * NANOS_HOUR,    6 * NANOS_HOUR,    12 * NANOS_HOUR};
    least = MAX(least, run_tick(run));
    if (run->axis != AXIS_TIME || least <= 10 * NANOS_SECOND)
        return decimal_step(least);
    for (size_t i = 0; i < G_N_ELEMENTS(clock_steps); i++) {
        if (clock_steps[i] >= least)
            return clock_steps[i];
    }
    const Nanos days = MIN((least - 1) / NANOS_DAY + 1, MOST_DAYS);
    return decimal_step(days) * NANOS_DAY;
}
