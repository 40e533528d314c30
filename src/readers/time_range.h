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

/* Reads "16:40", "16:40:02.5" or seconds on the log's clock. NULL is no bound. */
bool time_range_parse(TimeRange *range, const char *from, const char *to, GError **error);

static inline bool time_range_is_set(const TimeRange *range)
{
    return range->from.kind != BOUND_NONE || range->to.kind != BOUND_NONE;
}

/* Both ends belong to the range. The first position asked about fixes the day of the bounds. */
bool time_range_admits(TimeRange *range, Nanos position, Nanos tick);
