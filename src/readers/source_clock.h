/* Puts one log's times on the run's axis, whatever clock they are on and in any order.
 *
 * The first log with times decides the run's clock. Times of day and epoch times are brought
 * together by the wall clock. The source's tick starts as the reader's, and gets finer whenever a
 * time has more digits. Wild times are kept as written, but the run's extent leaves them out. */
#pragma once

#include "readers/day_clock.h"
#include "readers/load_options.h"
#include "readers/stretch.h"

typedef struct {
    Run *run;
    SourceId source; /* the linker changes it when it continues with the next piece */
    Axis axis_before;
    bool saw_time, saw_untimed, warned_of_day, warned_of_summer, started_run_clock;
    Nanos epoch_shift;    /* NANOS_UNKNOWN until the first epoch time */
    Nanos latest;         /* the last time that was read, before the offset */
    bool expects_new_day; /* set by the reader: a long step back of the next time of day is one */
    bool expects_wild_start; /* likewise: the log's first time is wild */
    Timestamp first;         /* none, once another time has been compared with it */
    Nanos latest_date;       /* as an epoch time, or NANOS_UNKNOWN */
    LineNumber first_line, latest_line, detour_line;
    Detour detour;
    Stretch stretch;
    Interval extent_before; /* the run's, without this log */
    Interval covered;       /* what this log has added to it */
} SourceClock;

SourceClock source_clock_new(Run *run, SourceId source);

/* The moment of a stage, with the times coming in the order of the log. For TIMESTAMP_NONE it is a
 * stand-in: the log's last time, or the line's place in a log without times. Where another stage of
 * the delivery has a time, moment_beside is the better stand-in. */
Moment source_clock_read(SourceClock *clock, Timestamp stamp, LineNumber line);

/* Likewise, for a reader that takes the times in another order, and has left out the wild ones. */
Moment source_clock_read_sound(SourceClock *clock, Timestamp stamp, LineNumber line);

/* False for a time that was read and is wild, as far as the log goes. */
static inline bool source_clock_covers(const SourceClock *clock, Nanos position)
{
    return position >= clock->covered.start && position <= clock->covered.end;
}

/* A stage that was reached at a time that is not known, drawn where `known` is. */
static inline Moment moment_beside(Moment known, LineNumber line)
{
    return (Moment){known.position, line, false};
}

/* False for what was sent after the range that the user asked for; the reader leaves that out. */
bool source_clock_admits(const SourceClock *clock, const LoadOptions *options, Moment sent);

/* Warns of wild times. Fails if this log has times and those before it have none, or the reverse.
 */
bool source_clock_finish(SourceClock *clock, GError **error);
