#include "base/timestamp.h"

#include <time.h>

enum { LONGEST_TIMESTAMP = 64 };

/* Cuts the fraction out, since GLib keeps only microseconds of it. */
static Nanos take_fraction(char *written)
{
    char *point = strpbrk(written, ".,");
    Nanos fraction = 0;
    if (!point)
        return 0;
    *point = '.';
    const size_t length = 1 + strspn(point + 1, "0123456789");
    if (nanos_parse_seconds((Text){point, length}, &fraction))
        memmove(point, point + length, strlen(point + length) + 1);
    return fraction;
}

/* strptime() is not used because it lets "1:2:3" and leading spaces pass. */
static bool parse_time_of_day(const char *written, Nanos *time)
{
    const size_t hour_digits = strspn(written, "0123456789");
    const char *rest = written + hour_digits;
    if (hour_digits < 1 || hour_digits > 2)
        return false;
    Nanos count = g_ascii_strtoll(written, NULL, 10);
    for (int field = 0; field < 2; field++, rest += 3) {
        if (rest[0] != ':' || rest[1] < '0' || rest[1] > '5' || !g_ascii_isdigit(rest[2]))
            return false;
        count = count * 60 + g_ascii_strtoll(rest + 1, NULL, 10) % 100;
    }
    *time = count * NANOS_SECOND;
    return !*rest && *time < NANOS_DAY;
}

static bool parse_date(char *written, Timestamp *stamp)
{
    /* Logs often set the zone apart: "2027-01-02 16:40:02 +0100". */
    char *space = strrchr(written, ' ');
    if (space && (space[1] == '+' || space[1] == '-'))
        memmove(space, space + 1, strlen(space));
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(written, NULL);
    if (!date) {
        g_autoptr(GTimeZone) local = g_time_zone_new_local();
        date = g_date_time_new_from_iso8601(written, local);
    }
    if (!date || ABS(g_date_time_to_unix(date)) >= NANOS_LIMIT / NANOS_SECOND)
        return false;
    *stamp = (Timestamp){g_date_time_to_unix(date) * NANOS_SECOND, TIMES_EPOCH,
                         (int32_t)(g_date_time_get_utc_offset(date) / G_TIME_SPAN_SECOND)};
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
    if (parse_time_of_day(written, &time))
        *stamp = (Timestamp){time, TIMES_OF_DAY, 0};
    else if (!parse_date(written, stamp))
        return false;
    stamp->time += fraction;
    return true;
}

/* The latest year in which the date has come, with a day to spare for zones. */
static int latest_year_with(const struct tm *date)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) tomorrow = g_date_time_add_days(now, 1);
    const int month = g_date_time_get_month(tomorrow) - 1;
    const bool is_ahead = date->tm_mon != month
                              ? date->tm_mon > month
                              : date->tm_mday > g_date_time_get_day_of_month(tomorrow);
    int year = g_date_time_get_year(tomorrow) - is_ahead;
    while (date->tm_mon == 1 && date->tm_mday == 29 && !g_date_is_leap_year((GDateYear)year))
        year--;
    return year;
}

/* Appends the date that the text begins with, if any, as in ISO 8601. Returns the rest. */
static const char *respell_date(GString *iso, const char *written)
{
    static const char *const formats[] = {"%Y-%m-%dT", "%Y-%m-%d ", "%Y/%m/%d ",
                                          "%d %b %Y ", "%d/%b/%Y:", "%b %d "};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        struct tm date = {0};
        const char *rest = strptime(written, formats[i], &date);
        if (rest) {
            g_string_append_printf(iso, "%04d-%02d-%02dT",
                                   strchr(formats[i], 'Y') ? date.tm_year + 1900
                                                           : latest_year_with(&date),
                                   date.tm_mon + 1, date.tm_mday);
            return rest;
        }
    }
    return written;
}

/* Likewise for the time of day, but returns NULL if there is none. */
static const char *respell_clock(GString *iso, const char *written)
{
    static const char *const formats[] = {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        struct tm clock = {0};
        const char *rest = strptime(written, formats[i], &clock);
        if (rest) {
            g_string_append_printf(iso, "%02d:%02d:%02d", clock.tm_hour, clock.tm_min,
                                   clock.tm_sec);
            return rest + strspn(rest, " ");
        }
    }
    return NULL;
}

bool timestamp_parse_loosely(Text text, Timestamp *stamp)
{
    if (timestamp_parse(text, stamp))
        return true;
    if (text.length == 0 || text.length >= LONGEST_TIMESTAMP || memchr(text.bytes, 0, text.length))
        return false;
    g_autofree char *written = g_strndup(text.bytes, text.length);
    const Nanos fraction = take_fraction(written);
    g_autoptr(GString) iso = g_string_new(NULL);
    const char *clock = respell_date(iso, written);
    const char *zone = respell_clock(iso, clock);
    if (!zone)
        return false;
    if (g_str_equal(zone, "UTC") || g_str_equal(zone, "GMT") || g_str_equal(zone, "Z"))
        zone = clock == written ? "" : "Z";
    if (g_ascii_isdigit(*zone) ||
        !timestamp_parse(text_of_string(g_string_append(iso, zone)), stamp))
        return false;
    stamp->time += fraction;
    return true;
}

Nanos timestamp_zone(Timestamp stamp)
{
    if (stamp.zone != 0)
        return stamp.zone * NANOS_SECOND;
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(stamp.time / NANOS_SECOND);
    return local ? g_date_time_get_utc_offset(local) * NANOS_MICROSECOND : 0;
}

Nanos timestamp_time_of_day(Timestamp stamp)
{
    if (stamp.time == NANOS_UNKNOWN)
        return NANOS_UNKNOWN;
    const Nanos wall = stamp.time + (stamp.kind == TIMES_EPOCH ? timestamp_zone(stamp) : 0);
    return wall - nanos_floor(wall, NANOS_DAY);
}
