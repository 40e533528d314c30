#include "readers/central/clock.h"

#include "readers/calendar.h"
#include "readers/stretch.h"

#include <time.h>

/* Events within one tick are set apart by a share k / (k + this) of it. That keeps their order
 * however many there are, and hardly moves the few of a quiet log. */
enum { HALF_TICK_EVENTS = 200 };

/* A header further than this from the run's first day is not believed. */
enum { DAYS_APART_LIMIT = 10000 };

CentralClock central_clock_new(Run *run, Nanos offset)
{
    return (CentralClock){
        .run = run,
        .offset = offset,
        .first_module_event = run->module_events->len,
        .time_of_day = NANOS_UNKNOWN,
        .time = NANOS_UNKNOWN,
        .position = run->extent.end == NANOS_UNKNOWN ? 0 : run->extent.end,
    };
}

bool central_clock_goes_on(const CentralClock *clock, Nanos time_of_day)
{
    return clock->time == NANOS_UNKNOWN
               ? !clock->saw_time && clock->run->axis != AXIS_ORDER
               : day_clock_nearest(clock->time, time_of_day) >= clock->time;
}

/* The time that the next goes on from: for the first, that of the header, if there is one. */
static Nanos reference(const CentralClock *clock)
{
    return clock->time == NANOS_UNKNOWN && clock->header_day != 0 ? clock->header_time_of_day
                                                                  : clock->time;
}

bool central_clock_jumps(const CentralClock *clock, Nanos time_of_day)
{
    return time_of_day != clock->time_of_day && time_of_day != NANOS_UNKNOWN &&
           reference(clock) != NANOS_UNKNOWN &&
           day_clock_jumps(reference(clock), day_clock_follow(reference(clock), time_of_day));
}

bool central_clock_is_wild(const CentralClock *clock, Nanos time_of_day, Nanos next_time_of_day)
{
    return next_time_of_day != NANOS_UNKNOWN &&
           day_clock_refutes(reference(clock), day_clock_follow(reference(clock), time_of_day),
                             next_time_of_day, clock->detour.silence);
}

/* "3.8.5 (Nov-09-09) on Sat Jan  2 16:39:56 2027" */
static void read_header(CentralClock *clock, Text header)
{
    clock->time = clock->time_of_day = NANOS_UNKNOWN;
    clock->header_day = 0;
    clock->detour = (Detour){0};
    g_autofree char *words = g_strndup(header.bytes, header.length);
    const char *date = g_strrstr(words, " on ");
    struct tm fields = {0};
    if (!date || !strptime(date, " on %a %b %d %H:%M:%S %Y", &fields))
        return;
    const GDateDay day = (GDateDay)fields.tm_mday;
    const GDateMonth month = (GDateMonth)(fields.tm_mon + 1);
    const GDateYear year = (GDateYear)(fields.tm_year + 1900);
    if (!g_date_valid_dmy(day, month, year))
        return;
    g_autoptr(GDate) parsed = g_date_new_dmy(day, month, year);
    clock->header_day = g_date_get_julian(parsed);
    clock->header_time_of_day =
        fields.tm_hour * NANOS_HOUR + fields.tm_min * NANOS_MINUTE + fields.tm_sec * NANOS_SECOND;
}

/* The run's first time is on day 0. A later log goes by its header's date, if both have one. */
static Nanos first_time(CentralClock *clock, Nanos time_of_day)
{
    Run *run = clock->run;
    const bool past_midnight = clock->header_time_of_day - time_of_day > NANOS_DAY / 2;
    const uint32_t day = clock->header_day == 0 ? 0 : clock->header_day + past_midnight;
    run->lacking |= CALENDAR_ZONE | (day == 0 ? CALENDAR_DAY : 0);
    if (run->axis != AXIS_TIME) {
        run->first_day = day;
        run_adopt_clock(run, time_of_day + clock->offset);
        return time_of_day;
    }
    clock->offset += clock->saw_time ? 0 : run->midnight;
    const int64_t days = (int64_t)day - run->first_day;
    const Nanos time =
        day != 0 && run->first_day != 0 && ABS(days) < DAYS_APART_LIMIT
            ? days * NANOS_DAY + time_of_day
            : day_clock_nearest(MAX(clock->position, run->first_time) - clock->offset, time_of_day);
    if (day != 0 && !clock->saw_time)
        calendar_note_day(run, day, time);
    return time;
}

static void note_wild(CentralClock *clock, LineNumber first_line, uint32_t count)
{
    if (clock->wild_count == 0)
        clock->first_wild_line = first_line;
    clock->wild_count += count;
}

/* Several wild lines confirm each other, so they are only found out when the log comes back. */
static Nanos next_time(CentralClock *clock, Nanos time_of_day, LineNumber line)
{
    Run *run = clock->run;
    const uint32_t steps_away = clock->detour.steps_away;
    if (steps_away > 0 && detour_returns(&clock->detour, clock->time, time_of_day)) {
        note_wild(clock, clock->detour_line, steps_away);
        run->extent = clock->extent_before_detour;
        run->revision++;
        return day_clock_nearest(clock->detour.origin, time_of_day);
    }
    const Nanos time = day_clock_follow(clock->time, time_of_day);
    if (detour_note_step(&clock->detour, clock->time, time)) {
        clock->extent_before_detour = run->extent;
        clock->detour_line = line;
    }
    return time;
}

static void advance(CentralClock *clock, Nanos time_of_day, LineNumber line)
{
    clock->time = clock->time == NANOS_UNKNOWN ? first_time(clock, time_of_day)
                                               : next_time(clock, time_of_day, line);
    clock->time_of_day = time_of_day;
    clock->events_in_tick = 0;
    GArray *events = clock->run->module_events;
    for (guint i = clock->first_module_event; !clock->saw_time && i < events->len; i++)
        g_array_index(events, ModuleEvent, i).position = clock->time + clock->offset;
    clock->saw_time = true;
}

Moment central_clock_read(CentralClock *clock, const CentralLine *line, LineNumber number,
                          bool wild)
{
    if (line->type == CENTRAL_HEADER)
        read_header(clock, line->name);
    const bool timed = line->time != NANOS_UNKNOWN && central_line_is_traffic(line);
    if (timed && wild) {
        if (clock->time == NANOS_UNKNOWN) {
            advance(clock, clock->header_time_of_day, number);
            clock->position = clock->time + clock->offset;
        }
        note_wild(clock, number, 1);
        return (Moment){nanos_floor(clock->time, NANOS_DAY) + line->time + clock->offset, number,
                        true};
    }
    if (timed && line->time != clock->time_of_day)
        advance(clock, line->time, number);

    if (clock->run->axis != AXIS_TIME) {
        if (central_line_is_traffic(line))
            clock->run->axis = AXIS_ORDER;
        clock->position = number * ORDER_STEP;
    } else if (clock->time != NANOS_UNKNOWN) {
        const Nanos order = clock->events_in_tick++;
        clock->position =
            clock->time + clock->offset + CENTRAL_TICK * order / (order + HALF_TICK_EVENTS);
    }
    return (Moment){clock->position, number, timed};
}

void central_clock_finish(const CentralClock *clock)
{
    warn_of_wild_times(clock->run, clock->wild_count, clock->first_wild_line);
}
