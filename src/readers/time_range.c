#include "readers/time_range.h"

#include "base/error.h"
#include "readers/day_clock.h"

#include <string.h>

static Nanos group_times(const GMatchInfo *match, const char *group, Nanos unit)
{
    g_autofree char *digits = g_match_info_fetch_named(match, group);
    return digits ? g_ascii_strtoll(digits, NULL, 10) * unit : 0;
}

static bool parse_bound(TimeBound *bound, const char *text, GError **error)
{
    *bound = (TimeBound){BOUND_NONE, 0};
    if (!text)
        return true;
    g_autoptr(GRegex) pattern =
        g_regex_new("^\\s*(?:(?<h>\\d{1,4}):(?<m>[0-5]\\d)(?::(?<s>[0-5]\\d)|\\s*$)|"
                    "(?<whole>[0-8]?\\d{1,9}))(?:[.,](?<fraction>\\d{1,9}))?\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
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

bool time_range_parse(TimeRange *range, const char *from, const char *to, GError **error)
{
    return parse_bound(&range->from, from, error) && parse_bound(&range->to, to, error);
}

static void fix_day(TimeBound *bound, Nanos first_time)
{
    if (bound->kind == BOUND_TIME_OF_DAY)
        *bound = (TimeBound){BOUND_TIME, day_clock_follow(first_time, bound->time)};
}

bool time_range_admits(TimeRange *range, Nanos position, Nanos tick)
{
    if (!time_range_is_set(range))
        return true;
    const Nanos time = nanos_floor(position, tick);
    fix_day(&range->from, time);
    fix_day(&range->to, time);
    return (range->from.kind == BOUND_NONE || time >= range->from.time) &&
           (range->to.kind == BOUND_NONE || time <= range->to.time);
}
