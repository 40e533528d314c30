/* Gives each line of a `central` log its moment on the run's axis. */
#pragma once

#include "model/run.h"
#include "readers/central/central_line.h"
#include "readers/day_clock.h"

typedef struct {
    Run *run;
    guint first_module_event;
    bool saw_time;
    Nanos time_of_day, time; /* the last that were believed; unknown after a header */
    Nanos offset, position;
    uint32_t events_in_tick;
    uint32_t header_day; /* Julian, or 0 */
    Nanos header_time_of_day;
    Detour detour;
    Interval extent_before_detour;
    LineNumber detour_line;
    uint32_t wild_count;
    LineNumber first_wild_line;
} CentralClock;

CentralClock central_clock_new(Run *run, Nanos offset);

/* Whether a log that begins at this time of day could be the next piece of this one. */
bool central_clock_goes_on(const CentralClock *clock, Nanos time_of_day);

/* Whether this time of day must wait for the next one before it is believed. */
bool central_clock_jumps(const CentralClock *clock, Nanos time_of_day);
bool central_clock_is_wild(const CentralClock *clock, Nanos time_of_day, Nanos next_time_of_day);

/* A wild time stays as it was written and does not move the clock. */
Moment central_clock_read(CentralClock *clock, const CentralLine *line, LineNumber number,
                          bool wild);

/* Warns of wild times. */
void central_clock_finish(const CentralClock *clock);
