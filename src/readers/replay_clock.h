/* The clock that all the logs of a replay keep to. Its times are nanoseconds. Any thread. */
#pragma once

#include "readers/time_range.h"

typedef struct ReplayClock ReplayClock;

/* Only what lies in `range` takes any time. */
ReplayClock *replay_clock_new(double speed, TimeRange range);
void replay_clock_free(ReplayClock *clock);

/* 1 is real time, and 0 pauses. */
void replay_clock_set_speed(ReplayClock *clock, double speed);
bool replay_clock_is_paused(ReplayClock *clock);

/* Returns a seat for one log. The clock starts once each has said when its first line is due. */
guint replay_clock_join(ReplayClock *clock);
void replay_clock_leave(ReplayClock *clock, guint seat);

/* Puts a log's first time of day on the day that is nearest to the other logs. */
Nanos replay_clock_place(ReplayClock *clock, Nanos time_of_day);

/* Notes when the log's next line is due, and returns the time up to which lines may come now. */
double replay_clock_read(ReplayClock *clock, guint seat, double due);
