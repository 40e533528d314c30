#include "readers/calendar.h"

#include "readers/day_clock.h"

static uint32_t julian_day(Nanos wall)
{
    return (uint32_t)(nanos_floor(wall, NANOS_DAY) / NANOS_DAY + JULIAN_DAY_OF_1970);
}

static void note_zone(Run *run, Nanos zone)
{
    if (run->zone_kind == ZONE_UNKNOWN) {
        run->zone_kind = ZONE_FIXED;
        run->zone = zone;
    }
    run->disputed |= zone != run->zone ? CALENDAR_ZONE : 0;
}

void calendar_start(Run *run, Timestamp stamp, Nanos offset)
{
    run->first_time = stamp.time + offset;
    run->clock = stamp.kind;
    run->midnight = 0;
    run->first_day = 0;
    run->zone_kind = ZONE_UNKNOWN;
    if (stamp.kind != TIMES_EPOCH)
        return;
    run->zone = timestamp_zone(stamp);
    run->zone_kind = run->zone == timestamp_zone(timestamp_of_date(run->first_time, 0))
                         ? ZONE_LOCAL
                         : ZONE_FIXED;
    run->midnight = nanos_floor(run->first_time + run->zone, NANOS_DAY) - run->zone;
    run->first_day = julian_day(run->first_time + run->zone);
}

void calendar_note_day(Run *run, uint32_t day, Nanos time)
{
    if (run->first_day == 0)
        run->first_day = (uint32_t)(day - nanos_floor(time, NANOS_DAY) / NANOS_DAY);
    if (day != run->first_day && ABS(run->midnight + time - run->first_time) > NANOS_HOUR)
        run->disputed |= CALENDAR_DAY;
}

Nanos calendar_join(Run *run, Timestamp date)
{
    const Nanos shift = calendar_shift(run, date);
    if (run->clock != TIMES_ELAPSED) {
        note_zone(run, timestamp_zone(date));
        calendar_note_day(run, julian_day(date.time + run->zone),
                          date.time + shift - run->midnight);
    }
    return shift;
}

Nanos calendar_shift(const Run *run, Timestamp date)
{
    if (run->clock != TIMES_OF_DAY)
        return 0;
    const Nanos zone = run->zone_kind == ZONE_UNKNOWN ? timestamp_zone(date) : run->zone;
    if (run->first_day != 0)
        return zone - ((Nanos)run->first_day - JULIAN_DAY_OF_1970) * NANOS_DAY;
    const Nanos wall = date.time + zone;
    return day_clock_nearest(run->first_time, wall - nanos_floor(wall, NANOS_DAY)) - date.time;
}

Nanos calendar_time_of_day(Run *run, Timestamp stamp)
{
    run->lacking |= CALENDAR_DAY | (stamp.has_zone ? 0 : CALENDAR_ZONE);
    if (!stamp.has_zone)
        return stamp.time;
    note_zone(run, timestamp_zone(stamp));
    const Nanos time = stamp.time - timestamp_zone(stamp) + run->zone;
    return time - nanos_floor(time, NANOS_DAY);
}

bool calendar_warn(Run *run)
{
    const CalendarParts open = run->lacking & run->disputed;
    const char *part = open & CALENDAR_ZONE ? "zone" : "day";
    if (open)
        g_ptr_array_add(
            run->warnings,
            g_strdup_printf("The logs differ in their %s, so times that have none are "
                            "placed by the first log that has one; an offset moves them.",
                            part));
    return open != 0;
}
