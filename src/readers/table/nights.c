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

void nights_note(Nights *nights, const Run *run, Entry *previous, Entry *entry)
{
    const Timestamp stamp = entry_first_time(entry);
    const bool was_undecided = nights->is_undecided;
    nights->is_undecided = false;
    if (stamp.time == NANOS_UNKNOWN || stamp.kind != TIMES_OF_DAY || nights->is_unordered)
        return;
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
