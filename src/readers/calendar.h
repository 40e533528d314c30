/* The day and the zone of a run, by which its dates and its times of day meet. The first log that
 * tells either one settles it for all, so that dates keep their order on any kind of clock. */
#pragma once

#include "model/run.h"

/* Gives the run the clock of its first time. */
void calendar_start(Run *run, Timestamp stamp, Nanos offset);

/* Takes the first date of a log, and returns its `calendar_shift`. */
Nanos calendar_join(Run *run, Timestamp date);

/* Takes the Julian day of a log's first time, which lies at `time` from the run's first midnight.
 */
void calendar_note_day(Run *run, uint32_t day, Nanos time);

/* What takes an epoch time to the run's axis. Without a date, the run is on the nearest day. */
Nanos calendar_shift(const Run *run, Timestamp date);

/* A time of day in the run's zone. */
Nanos calendar_time_of_day(Run *run, Timestamp stamp);

/* Warns if times of day could be placed in more than one way, and returns whether it did. */
bool calendar_warn(Run *run);
