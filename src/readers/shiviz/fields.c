#include "readers/shiviz/fields.h"

#include "readers/line_pattern.h"

#include <yajl/yajl_parse.h>

typedef struct {
    CountFound *found;
    void *data;
    GString *host;
    bool opened;
} ClockParse;

static int on_open(void *data)
{
    ClockParse *parse = data;
    const bool is_outermost = !parse->opened;
    parse->opened = true;
    return is_outermost;
}

static int on_key(void *data, const unsigned char *bytes, size_t length)
{
    text_append(g_string_truncate(((ClockParse *)data)->host, 0),
                (Text){(const char *)bytes, length});
    return length > 0;
}

static int on_integer(void *data, long long count)
{
    const ClockParse *parse = data;
    if (parse->opened && count > 0)
        parse->found(parse->data, text_of_string(parse->host), (uint64_t)count);
    return parse->opened && count >= 0;
}

static int refuse(void *data)
{
    (void)data;
    return false;
}

static int refuse_string(void *data, const unsigned char *bytes, size_t length)
{
    (void)bytes;
    (void)length;
    return refuse(data);
}

bool vector_clock_parse(Text text, CountFound *found, void *data)
{
    static const yajl_callbacks callbacks = {.yajl_null = refuse,
                                             .yajl_integer = on_integer,
                                             .yajl_string = refuse_string,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_start_array = refuse};
    g_autoptr(GString) json = g_string_new_len(text.bytes, (gssize)text.length);
    const char *quote = strchr(json->str, '"');
    if (quote && quote > json->str && quote[-1] == '\\')
        g_string_replace(json, "\\\"", "\"", 0);
    g_autoptr(GString) host = g_string_new(NULL);
    ClockParse parse = {found, data, host, false};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &parse);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    const bool parsed =
        yajl_parse(parser, (const unsigned char *)json->str, json->len) == yajl_status_ok &&
        yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return parsed && parse.opened;
}

static Nanos tick_of(Text fraction)
{
    Nanos tick = NANOS_SECOND;
    for (size_t i = 0; i < fraction.length && tick > 1; i++)
        tick /= 10;
    return tick;
}

/* The size of a count shows its unit, since only one of them gives a date near the present. */
static Timestamp parse_count(Text digits, Nanos *tick)
{
    enum { DIGITS_OF_SECONDS = 10, DIGITS_PER_UNIT = 3, FINEST = 9 };
    const size_t finer =
        digits.length > DIGITS_OF_SECONDS
            ? (digits.length - DIGITS_OF_SECONDS + 1) / DIGITS_PER_UNIT * DIGITS_PER_UNIT
            : 0;
    g_autofree char *seconds =
        g_strdup_printf("%.*se-%zu", (int)digits.length, digits.bytes, finer);
    Nanos time = 0;
    *tick = tick_of((Text){digits.bytes, finer});
    return finer <= FINEST && nanos_parse_seconds(text_of(seconds), &time) ? timestamp_of(time)
                                                                           : TIMESTAMP_NONE;
}

/* The date is passed over, since 01/02 may be in January or in February. */
static Timestamp parse_time_within(Text text)
{
    static LinePattern pattern = {
        .source = "(?:^|[^\\d:])(\\d\\d?:\\d\\d)(:\\d\\d(?:[.,]\\d+)?)? ?(?:([ap])m)?"};
    enum { MINUTES, SECONDS, HALF, GROUP_COUNT };
    Text groups[GROUP_COUNT];
    if (!line_pattern_match(&pattern, text, groups, GROUP_COUNT))
        return TIMESTAMP_NONE;
    g_autoptr(GString) written =
        g_string_new_len(groups[MINUTES].bytes, (gssize)groups[MINUTES].length);
    text_append(written, groups[SECONDS].length > 0 ? groups[SECONDS] : text_of(":00"));
    Timestamp stamp;
    if (!timestamp_parse(text_of_string(written), &stamp))
        return TIMESTAMP_NONE;
    if (groups[HALF].length > 0)
        stamp.time = stamp.time % (NANOS_DAY / 2) +
                     (g_ascii_tolower(*groups[HALF].bytes) == 'p' ? NANOS_DAY / 2 : 0);
    return stamp;
}

Timestamp event_time_parse(Text text, Nanos *tick)
{
    static LinePattern count = {.source = "^\\d{1,20}$"};
    static LinePattern fraction = {.source = "(?:^|:)\\d+[.,](\\d+)(?![.\\d])"};
    if (line_pattern_match(&count, text, NULL, 0))
        return parse_count(text, tick);
    Text digits = {0};
    line_pattern_match(&fraction, text, &digits, 1);
    *tick = tick_of(digits);
    Timestamp stamp;
    return timestamp_parse(text, &stamp) ? stamp : parse_time_within(text);
}
