#include "readers/table/nights.h"

#include "readers/day_clock.h"

enum { LEAST_ORDERED_ROWS = 8 };

static bool has_been_sent(const Run *run, const Route *route)
{
    for (guint i = 0; i < run->routes->len; i++) {
        const Route *other = &g_array_index(run->routes, Route, i);
        if (other->name == route->name && other->from == route->from && other->to == route->to)
            return true;
    }
    return false;
}

/* The time of the first stage after the one that gives `entry_first_time`, or else that time. */
static Nanos second_time(const Entry *entry)
{
    const bool has_both = entry->times[STAGE_SENT].time != NANOS_UNKNOWN &&
                          entry->times[STAGE_STARTED].time != NANOS_UNKNOWN;
    const Timestamp second = entry->times[has_both ? STAGE_STARTED : STAGE_ENDED];
    return second.time != NANOS_UNKNOWN && second.kind == TIMES_OF_DAY
               ? second.time
               : entry_first_time(entry).time;
}

static bool seems_overnight(const Entry *entry)
{
    const Nanos first = entry_first_time(entry).time;
    const Nanos second = second_time(entry);
    return second < first && ABS(day_clock_nearest(first, second) - first) > LONGEST_STEP_BACK;
}

void nights_note(Nights *nights, const Run *run, Entry *previous, Entry *entry)
{
    const Timestamp stamp = entry_first_time(entry);
    const bool was_undecided = nights->is_undecided;
    nights->is_undecided = false;
    if (stamp.time == NANOS_UNKNOWN || stamp.kind != TIMES_OF_DAY || nights->is_unordered)
        return;
    if (nights->rows == 1 && was_undecided && previous &&
        ABS(stamp.time - second_time(previous)) < NANOS_MINUTE &&
        !day_clock_jumps(stamp.time, second_time(entry))) {
        previous->begins_wild = true;
        nights->before = nights->last = stamp.time;
    }
    nights->is_undecided = nights->rows == 0 && seems_overnight(entry);
    if (day_clock_jumps(nights->before, nights->last) &&
        day_clock_refutes(nights->before, nights->last, stamp.time, nights->silence)) {
        nights->last = nights->before;
        nights->seems_unordered = false;
        if (was_undecided && previous)
            previous->begins_day = false;
    }
    nights->is_unordered = nights->seems_unordered;
    nights->silence = day_clock_silence(nights->silence, nights->before,
                                        day_clock_follow(nights->before, nights->last));
    if (nights->rows > 0 && !nights->is_unordered &&
        day_clock_follow(nights->last, stamp.time) != day_clock_beside(nights->last, stamp.time)) {
        entry->begins_day = nights->rows >= LEAST_ORDERED_ROWS && has_been_sent(run, &entry->route);
        nights->is_undecided = entry->begins_day;
        nights->seems_unordered = !entry->begins_day;
    }
    nights->before = nights->rows++ > 0 ? nights->last : stamp.time;
    nights->last = stamp.time;
}
