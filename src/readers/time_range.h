/* The part of a log that the user asked for. A zeroed range admits everything. */
#pragma once

#include "model/run.h"

typedef enum {
    BOUND_NONE,
    BOUND_TIME,
    BOUND_TIME_OF_DAY, /* its day is not known until the log's first time is */
    BOUND_DATE,        /* an epoch time, which the run's clock need not be */
} BoundKind;

typedef struct {
    BoundKind kind;
    Nanos time;
    int32_t zone; /* of a date, as in a Timestamp */
} TimeBound;

typedef struct {
    TimeBound from, to;
} TimeRange;

/* Reads a number and a unit, such as "200ms", "-1.5 s" or "5min". Zero needs no unit. */
bool duration_parse(const char *text, Nanos *duration, GError **error);

/* Reads "16:40", "16:40:02.5", ISO 8601 or seconds on the log's clock. */
bool time_bound_parse(TimeBound *bound, const char *text, GError **error);
Nanos time_bound_resolve(TimeBound bound, const Run *run);

/* Likewise, with a time of day on the day of `first_time` or the next. */
Nanos time_bound_resolve_from(TimeBound bound, const Run *run, Nanos first_time);

static inline bool time_range_is_set(const TimeRange *range)
{
    return range->from.kind != BOUND_NONE || range->to.kind != BOUND_NONE;
}

/* The positions of the ticks that lie in the range. */
Interval time_range_resolve(const TimeRange *range, const Run *run);

/* Likewise for a replay, which knows only times of day and has no run. */
Interval time_range_resolve_by_day(const TimeRange *range, Nanos first_time);
