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
    int32_t zone; /* seconds east of UTC as written; 0 leaves the choice to the local zone */
} Timestamp;

#define TIMESTAMP_NONE ((Timestamp){.time = NANOS_UNKNOWN})

/* No clock that starts at a boot gets this far; since 1970, it is 1985. */
#define EARLIEST_EPOCH_TIME (500000000 * NANOS_SECOND)

/* For a number whose size alone tells which clock it is on. */
static inline Timestamp timestamp_of(Nanos time)
{
    return (Timestamp){time, time >= EARLIEST_EPOCH_TIME ? TIMES_EPOCH : TIMES_ELAPSED, 0};
}

/* Reads seconds, finer units since 1970, "16:40:02.5" or ISO 8601. A date without a zone is in the
 * local one. */
bool timestamp_parse(Text text, Timestamp *stamp);

/* Also reads the other spellings in docs/formats.md, such as "5:41:40 PM" and "Jan  2 17:41:40". */
bool timestamp_parse_loosely(Text text, Timestamp *stamp);

/* How far the wall clock that goes with an epoch time is ahead of UTC. */
Nanos timestamp_zone(Timestamp stamp);

/* What that wall clock shows, or NANOS_UNKNOWN. */
Nanos timestamp_time_of_day(Timestamp stamp);
