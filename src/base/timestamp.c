#include "base/timestamp.h"

#include <time.h>

enum { LONGEST_TIMESTAMP = 64 };

/* Cuts the fraction out, since GLib keeps only microseconds of it. */
static Nanos take_fraction(char *written)
{
    char *colon = strchr(written, ':');
    char *point = strpbrk(colon ? colon : written, ".,");
    Nanos fraction = 0;
    if (!point)
        return 0;
    *point = '.';
    const size_t length = 1 + strspn(point + 1, "0123456789");
    if (nanos_parse_seconds((Text){point, length}, &fraction))
        memmove(point, point + length, strlen(point + length) + 1);
    return fraction;
}

static Nanos offset_at(GTimeZone *zone, Nanos time)
{
    const int interval =
        g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time / NANOS_SECOND);
    return g_time_zone_get_offset(zone, interval) * NANOS_SECOND;
}

/* GLib would hide that a time comes twice, and move a whole skipped hour to its end. */
Timestamp timestamp_of_local(Nanos wall)
{
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    const Nanos before = offset_at(local, wall - NANOS_DAY);
    const Nanos after = offset_at(local, wall + NANOS_DAY);
    Timestamp stamp = timestamp_of_date(wall - before, 0);
    if (before == after)
        return stamp;
    const bool is_before = offset_at(local, wall - before) == before;
    const bool is_after = offset_at(local, wall - after) == after;
    if (is_before == is_after)
        stamp.repeat = (int32_t)((before - after) / NANOS_SECOND);
    else if (is_after)
        stamp.time = wall - after;
    return stamp;
}

static bool parse_date(char *written, Timestamp *stamp)
{
    /* Logs often set the zone apart: "2027-01-02 16:40:02 +0100". */
    char *space = strrchr(written, ' ');
    if (space && (space[1] == '+' || space[1] == '-'))
        memmove(space, space + 1, strlen(space));
    const bool has_zone = strpbrk(written + strcspn(written, "Tt "), "Z+-") != NULL;
    g_autoptr(GTimeZone) utc = has_zone ? NULL : g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(written, utc);
    const int64_t seconds = date ? g_date_time_to_unix(date) : INT64_MAX;
    if (ABS(seconds) >= NANOS_LIMIT / NANOS_SECOND)
        return false;
    const Nanos time = seconds * NANOS_SECOND;
    *stamp = has_zone ? timestamp_of_date(
                            time, (int32_t)(g_date_time_get_utc_offset(date) / G_TIME_SPAN_SECOND))
                      : timestamp_of_local(time);
    stamp->has_zone = has_zone;
    return true;
}

/* strptime() is not used because it lets "1:2:3" and leading spaces pass. */
static bool parse_time_of_day(const char *written, Timestamp *stamp)
{
    const size_t hour_digits = strspn(written, "0123456789");
    const char *rest = written + hour_digits;
    if (hour_digits < 1 || hour_digits > 2)
        return false;
    Nanos count = g_ascii_strtoll(written, NULL, 10);
    for (int field = 0; field < 2; field++, rest += 3) {
        if (rest[0] != ':' || rest[1] < '0' || rest[1] > '5' || !g_ascii_isdigit(rest[2]))
            return false;
        count = count * 60 + (Nanos)(rest[1] - '0') * 10 + (rest[2] - '0');
    }
    g_autofree char *dated = *rest ? g_strconcat("2000-01-01T00:00:00", rest, NULL) : NULL;
    Timestamp zoned = {0};
    if (count * NANOS_SECOND >= NANOS_DAY ||
        (dated && (!strchr("Z+- ", *rest) || !parse_date(dated, &zoned) || !zoned.has_zone)))
        return false;
    *stamp = (Timestamp){.time = count * NANOS_SECOND,
                         .kind = TIMES_OF_DAY,
                         .zone = zoned.zone,
                         .has_zone = zoned.has_zone};
    return true;
}

/* A count that is too large for seconds is an epoch time in at most one finer unit. */
static bool parse_count(Text text, Nanos *time)
{
    for (int unit_digits = 9; unit_digits >= 0; unit_digits -= 3) {
        if (nanos_parse(text, unit_digits, time))
            return unit_digits == 9 || *time >= EARLIEST_EPOCH_TIME;
    }
    return false;
}

bool timestamp_parse(Text text, Timestamp *stamp)
{
    Nanos time = 0;
    if (parse_count(text, &time)) {
        *stamp = timestamp_of(time);
        return true;
    }
    char written[LONGEST_TIMESTAMP] = {0};
    if (text.length == 0 || text.length >= sizeof written || memchr(text.bytes, 0, text.length))
        return false;
    memcpy(written, text.bytes, text.length);
    const Nanos fraction = take_fraction(written);
    if (!parse_time_of_day(written, stamp) && !parse_date(written, stamp))
        return false;
    stamp->time += fraction;
    return true;
}

/* The latest year in which the date has come, with a day to spare for zones. */
static int latest_year_with(const struct tm *date)
{
    struct tm tomorrow = {0};
    gmtime_r(&(time_t){time(NULL) + NANOS_DAY / NANOS_SECOND}, &tomorrow);
    const bool is_ahead = date->tm_mon != tomorrow.tm_mon ? date->tm_mon > tomorrow.tm_mon
                                                          : date->tm_mday > tomorrow.tm_mday;
    int year = tomorrow.tm_year + 1900 - is_ahead;
    while (date->tm_mon == 1 && date->tm_mday == 29 && !g_date_is_leap_year((GDateYear)year))
        year--;
    return year;
}

/* Appends the time of day that the text begins with and its zone, as in ISO 8601. */
static bool respell_clock(GString *iso, const char *written)
{
    static const char *const formats[] = {"%I:%M:%S %p ", "%I:%M %p ", "%H:%M:%S "};
    struct tm clock = {0};
    const char *zone = NULL;
    for (size_t i = 0; !zone && i < G_N_ELEMENTS(formats); i++)
        zone = strptime(written, formats[i], &clock);
    if (!zone || g_ascii_isdigit(*zone))
        return false;
    if (g_str_has_prefix(zone, "UTC") || g_str_has_prefix(zone, "GMT"))
        zone = zone[3] ? zone + 3 : "Z";
    /* A name after an offset, as Go writes it, adds nothing. */
    const size_t length = *zone == '+' || *zone == '-' ? strcspn(zone, " ") : strlen(zone);
    g_string_append_printf(iso, "%02d:%02d:%02d%.*s", clock.tm_hour, clock.tm_min, clock.tm_sec,
                           (int)length, zone);
    return true;
}

/* Likewise, with the date before it, if there is one. */
static bool respell(GString *iso, const char *written, bool *lacks_year)
{
    static const char *const formats[] = {"%Y-%m-%dT",  "%Y-%m-%d ",   "%Y/%m/%d ",    "%d %b %Y ",
                                          "%d/%b/%Y:",  "%b %d ",      "%d-%b-%Y ",    "%b %d %Y ",
                                          "%b %d, %Y ", "%b %d, %Y, ", "%a, %d %b %Y "};
    if (written[strspn(written, "0123456789")] == ':')
        return respell_clock(iso, written);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        struct tm date = {0};
        const char *clock = strptime(written, formats[i], &date);
        if (!clock)
            continue;
        *lacks_year = !strchr(formats[i], 'Y');
        g_string_printf(iso, "%04d-%02d-%02dT",
                        *lacks_year ? latest_year_with(&date) : date.tm_year + 1900,
                        date.tm_mon + 1, date.tm_mday);
        if (respell_clock(iso, clock))
            return true;
    }
    return false;
}

bool timestamp_parse_loosely(Text text, Timestamp *stamp)
{
    if (timestamp_parse(text, stamp))
        return true;
    if (text.length == 0 || text.length >= LONGEST_TIMESTAMP || memchr(text.bytes, 0, text.length))
        return false;
    g_autoptr(GString) written =
        g_string_ascii_up(g_string_new_len(text.bytes, (gssize)text.length));
    if (!g_str_is_ascii(written->str)) {
        g_string_replace(written, "\u202F", " ", 0);
        g_string_replace(written, "\u00A0", " ", 0);
    }
    const Nanos fraction = take_fraction(written->str);
    g_autoptr(GString) iso = g_string_new(NULL);
    bool lacks_year = false;
    if (!respell(iso, written->str, &lacks_year) || !timestamp_parse(text_of_string(iso), stamp))
        return false;
    stamp->time += fraction;
    stamp->lacks_year = lacks_year;
    return true;
}

Nanos timestamp_in_year_of(Timestamp stamp, Nanos previous)
{
    const Nanos season = 90 * NANOS_DAY;
    const Nanos year = 365 * NANOS_DAY + NANOS_DAY / 4;
    if (ABS(stamp.time - previous) <= season)
        return stamp.time;
    const Nanos zone = stamp.has_zone ? stamp.zone * NANOS_SECOND : timestamp_zone(stamp);
    const Nanos midnight = nanos_floor(stamp.time + zone, NANOS_DAY);
    g_autoptr(GDateTime) day = g_date_time_new_from_unix_utc(midnight / NANOS_SECOND);
    g_autoptr(GDateTime) other = g_date_time_add_years(
        day, (int)(nanos_floor(previous - stamp.time + year / 2, year) / year));
    const Nanos wall = g_date_time_to_unix(other) * NANOS_SECOND + (stamp.time + zone - midnight);
    const Nanos time = stamp.has_zone ? wall - zone : timestamp_of_local(wall).time;
    const bool has_date = g_date_time_get_day_of_month(other) == g_date_time_get_day_of_month(day);
    return has_date && ABS(time - previous) <= season ? time : NANOS_UNKNOWN;
}

Nanos timestamp_zone(Timestamp stamp)
{
    if (stamp.zone != 0 || stamp.kind != TIMES_EPOCH)
        return stamp.zone * NANOS_SECOND;
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    return offset_at(local, stamp.time);
}

Nanos timestamp_time_of_day(Timestamp stamp)
{
    if (stamp.time == NANOS_UNKNOWN)
        return NANOS_UNKNOWN;
    const Nanos wall = stamp.time + (stamp.kind == TIMES_EPOCH ? timestamp_zone(stamp) : 0);
    return wall - nanos_floor(wall, NANOS_DAY);
}
