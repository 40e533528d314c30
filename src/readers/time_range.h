/* The part of a log that the user asked for. A zeroed range admits everything. */
#pragma once

#include "base/nanos.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    BOUND_NONE,
    BOUND_TIME,
    BOUND_TIME_OF_DAY, /* its day is not known until the log's first time is */
} BoundKind;

typedef struct {
    BoundKind kind;
    Nanos time;
} TimeBound;

typedef struct {
    TimeBound from, to;
} TimeRange;

/* Reads a number and a unit, such as "200ms", "-1.5 s" or "5min". Zero needs no unit. */
bool duration_parse(const char *text, Nanos *duration, GError **error);

/* Reads "16:40", "16:40:02.5" or seconds on the log's clock. */
bool time_bound_parse(TimeBound *bound, const char *text, GError **error);
Nanos time_bound_resolve(TimeBound bound, Nanos first_time);

static inline bool time_range_is_set(const TimeRange *range)
{
    return range->from.kind != BOUND_NONE || range->to.kind != BOUND_NONE;
}

/* The positions of the ticks that lie in the range. */
Interval time_range_resolve(const TimeRange *range, Nanos first_time, Nanos tick);
