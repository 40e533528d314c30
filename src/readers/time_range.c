#include "readers/time_range.h"

#include "base/error.h"
#include "readers/calendar.h"
#include "readers/day_clock.h"

#include <math.h>
#include <string.h>

static Nanos group_times(const GMatchInfo *match, const char *group, Nanos unit)
{
    g_autofree char *digits = g_match_info_fetch_named(match, group);
    return digits ? g_ascii_strtoll(digits, NULL, 10) * unit : 0;
}

bool time_bound_parse(TimeBound *bound, const char *text, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^\\s*(?:(?<h>\\d{1,4}):(?<m>[0-5]\\d)(?::(?<s>[0-5]\\d)|\\s*$)|"
                    "(?<whole>[0-8]?\\d{1,9}))(?:[.,](?<fraction>\\d{1,9}))?\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
        Timestamp stamp;
        if (timestamp_parse(text_of(text), &stamp) && stamp.kind != TIMES_OF_DAY) {
            *bound = (TimeBound){stamp.kind == TIMES_EPOCH ? BOUND_DATE : BOUND_TIME, stamp.time,
                                 stamp.zone};
            return true;
        }
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "\"%s\" is not a time; write a time of day (16:40:02.5) or seconds (60002.5).",
                    text);
        return false;
    }
    g_autofree char *fraction = g_match_info_fetch_named(match, "fraction");
    Nanos fraction_unit = NANOS_SECOND;
    for (size_t i = 0; fraction && fraction[i]; i++)
        fraction_unit /= 10;
    bound->time = group_times(match, "h", NANOS_HOUR) + group_times(match, "m", NANOS_MINUTE) +
                  group_times(match, "s", NANOS_SECOND) +
                  group_times(match, "whole", NANOS_SECOND) +
                  group_times(match, "fraction", fraction_unit);
    bound->kind = strchr(text, ':') && bound->time < NANOS_DAY ? BOUND_TIME_OF_DAY : BOUND_TIME;
    return true;
}

Nanos time_bound_resolve_from(TimeBound bound, const Run *run, Nanos first_time)
{
    if (bound.kind == BOUND_DATE)
        return bound.time + calendar_shift(run, timestamp_of_date(bound.time, bound.zone));
    if (bound.kind == BOUND_TIME_OF_DAY)
        return run_wall_position(run, day_clock_follow(run_wall_time(run, first_time), bound.time));
    return bound.time;
}

Nanos time_bound_resolve(TimeBound bound, const Run *run)
{
    return time_bound_resolve_from(bound, run, run->first_time);
}

bool duration_parse(const char *text, Nanos *duration, GError **error)
{
    static const struct {
        const char *name;
        Nanos size;
    } units[] = {{"ns", 1},
                 {"us", NANOS_MICROSECOND},
                 {"µs", NANOS_MICROSECOND},
                 {"ms", NANOS_MILLISECOND},
                 {"s", NANOS_SECOND},
                 {"m", NANOS_MINUTE},
                 {"min", NANOS_MINUTE},
                 {"h", NANOS_HOUR},
                 {"d", NANOS_DAY}};
    char *rest = NULL;
    const double number = g_ascii_strtod(text, &rest);
    g_autofree char *unit = g_strstrip(g_strdup(rest));
    for (size_t i = 0; rest > text && i < G_N_ELEMENTS(units); i++) {
        const double nanos = number * (double)units[i].size;
        if ((g_ascii_strcasecmp(unit, units[i].name) == 0 || (number == 0 && !*unit)) &&
            fabs(nanos) < 1e18) {
            *duration = llround(nanos);
            return true;
        }
    }
    if (rest > text && !*unit)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Expected a unit after %s: ns, us, ms, s, min, h or d.", text);
    else
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Expected a duration with a unit (200ms, 1.5s, 5min), not \"%s\".", text);
    return false;
}

/* "12:00" to "17:00" is one afternoon, even in a log that begins so late that noon alone would be
 * the next day's. */
static Nanos resolve_start(const TimeRange *range, const Run *run)
{
    if (range->from.kind == BOUND_TIME_OF_DAY && range->to.kind == BOUND_TIME_OF_DAY &&
        range->from.time <= range->to.time)
        return run_wall_position(
            run, day_clock_follow(run_wall_time(run, run->first_time), range->to.time) -
                     (range->to.time - range->from.time));
    return time_bound_resolve(range->from, run);
}

static Interval resolve(const TimeRange *range, const Run *run, Nanos tick)
{
    return (Interval){
        range->from.kind == BOUND_NONE ? NANOS_UNKNOWN
                                       : nanos_floor(resolve_start(range, run) + tick - 1, tick),
        range->to.kind == BOUND_NONE
            ? NANOS_FOREVER
            : nanos_floor(time_bound_resolve(range->to, run), tick) + tick - 1,
    };
}

Interval time_range_resolve(const TimeRange *range, const Run *run)
{
    return resolve(range, run, run_tick(run));
}

static TimeBound without_date(TimeBound bound)
{
    if (bound.kind != BOUND_DATE && bound.time < EARLIEST_EPOCH_TIME)
        return bound;
    const Timestamp stamp = timestamp_of_date(bound.time, bound.zone);
    return (TimeBound){BOUND_TIME_OF_DAY, timestamp_time_of_day(stamp), 0};
}

Interval time_range_resolve_by_day(const TimeRange *range, Nanos first_time)
{
    const TimeRange undated = {without_date(range->from), without_date(range->to)};
    return resolve(&undated, &(const Run){.first_time = first_time}, 1);
}
