/* A time as a log writes it, on one of three kinds of clock. Any thread. */
#pragma once

#include "base/nanos.h"

typedef enum {
    TIMES_OF_DAY,  /* from a midnight, and back to 0 at the next */
    TIMES_EPOCH,   /* from 1970 in UTC */
    TIMES_ELAPSED, /* from some start, such as a boot */
} ClockKind;

typedef struct {
    Nanos time; /* NANOS_UNKNOWN if there is none */
    ClockKind kind;
    int32_t zone; /* seconds east of UTC as written; for a date, 0 means the local zone */
    /* Of a local time at a change of summer time: how many seconds later it comes again, or a
     * negative number if the clocks skip it. */
    int32_t repeat;
    bool has_zone, lacks_year;
} Timestamp;

#define TIMESTAMP_NONE ((Timestamp){.time = NANOS_UNKNOWN})

/* No clock that starts at a boot gets this far; since 1970, it is 1985. */
#define EARLIEST_EPOCH_TIME (500000000 * NANOS_SECOND)

/* For a number whose size alone tells which clock it is on. */
static inline Timestamp timestamp_of(Nanos time)
{
    return (Timestamp){.time = time,
                       .kind = time >= EARLIEST_EPOCH_TIME ? TIMES_EPOCH : TIMES_ELAPSED};
}

static inline Timestamp timestamp_of_date(Nanos time, int32_t zone)
{
    return (Timestamp){.time = time, .kind = TIMES_EPOCH, .zone = zone};
}

/* When the local clocks first show this, counted from their own start of 1970. */
Timestamp timestamp_of_local(Nanos wall);

/* Reads seconds, finer units since 1970, "16:40:02.5" or ISO 8601. A date without a zone is in the
 * local one. */
bool timestamp_parse(Text text, Timestamp *stamp);

/* Also reads the other spellings in docs/formats.md, such as "5:41:40 PM" and "Jan  2 17:41:40". */
bool timestamp_parse_loosely(Text text, Timestamp *stamp);

/* Of a date without a year, the reading within a season of `previous`, or NANOS_UNKNOWN. */
Nanos timestamp_in_year_of(Timestamp stamp, Nanos previous);

/* How far the wall clock that goes with a time is ahead of UTC. */
Nanos timestamp_zone(Timestamp stamp);

/* What that wall clock shows, or NANOS_UNKNOWN. */
Nanos timestamp_time_of_day(Timestamp stamp);
