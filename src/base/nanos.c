#include "base/nanos.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

/* Writes at least `width` digits. Exports call this millions of times, so it avoids printf. */
static char *put_digits(char *out, uint64_t value, int width)
{
    char digits[20];
    int count = 0;
    while (value > 0 || count < width) {
        digits[count++] = (char)('0' + value % 10);
        value /= 10;
    }
    while (count > 0)
        *out++ = digits[--count];
    return out;
}

static uint64_t magnitude(Nanos value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

Caption nanos_as_seconds(Nanos time)
{
    Caption caption = {{0}};
    char *out = caption.text;
    if (time < 0)
        *out++ = '-';
    out = put_digits(out, magnitude(time) / NANOS_SECOND, 1);
    *out++ = '.';
    out = put_digits(out, magnitude(time) % NANOS_SECOND, 9);
    while (out[-1] == '0' && out[-2] != '.')
        *--out = '\0';
    return caption;
}

Caption nanos_as_number(Nanos time)
{
    if (time == NANOS_FOREVER || time == NANOS_UNKNOWN)
        return time > 0 ? (Caption){"inf"} : (Caption){"-inf"};
    Caption caption = nanos_as_seconds(time);
    if (time % NANOS_SECOND == 0)
        *strchr(caption.text, '.') = '\0';
    return caption;
}

Caption nanos_as_microseconds(Nanos time)
{
    Caption caption = {"-"};
    char *out = put_digits(caption.text + (time < 0), magnitude(time) / NANOS_MICROSECOND, 1);
    if (time % NANOS_MICROSECOND != 0) {
        *out++ = '.';
        put_digits(out, magnitude(time) % NANOS_MICROSECOND, 3);
    }
    return caption;
}

static bool take_minus(Text *text)
{
    const bool minus = text->length > 0 && text->bytes[0] == '-';
    *text = text_skip(*text, minus || (text->length > 0 && text->bytes[0] == '+'));
    return minus;
}

static Text take_digits(Text *text)
{
    Text digits = {text->bytes, 0};
    while (digits.length < text->length && g_ascii_isdigit(text->bytes[digits.length]))
        digits.length++;
    *text = text_skip(*text, digits.length);
    return digits;
}

static bool take_exponent(Text *text, int64_t *exponent)
{
    if (text->length == 0 || g_ascii_tolower(text->bytes[0]) != 'e')
        return true;
    *text = text_skip(*text, 1);
    const int64_t sign = take_minus(text) ? -1 : 1;
    const Text digits = take_digits(text);
    for (size_t i = 0; i < MIN(digits.length, 3); i++)
        *exponent = *exponent * 10 + sign * (digits.bytes[i] - '0');
    return digits.length > 0 && digits.length <= 3;
}

/* Counting from the first of `whole`; there are zeros on both sides. */
static int digit_at(Text whole, Text fraction, int64_t place)
{
    const size_t index = (size_t)place;
    if (place < 0 || index >= whole.length + fraction.length)
        return 0;
    return (index < whole.length ? whole.bytes[index] : fraction.bytes[index - whole.length]) - '0';
}

/* The quick way, for a whole number too short to pass the limit. */
static bool parse_digits(Text text, int unit_digits, Nanos *time)
{
    enum { SAFE_DIGITS = 18 };
    if (text.length == 0 || text.length + (size_t)unit_digits > SAFE_DIGITS)
        return false;
    Nanos size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
        size = size * 10 + (text.bytes[i] - '0');
    }
    for (int i = 0; i < unit_digits; i++)
        size *= 10;
    *time = size;
    return true;
}

/* The C library reads decimals only into floating point, where epoch times lose digits. */
bool nanos_parse(Text text, int unit_digits, Nanos *time)
{
    if (parse_digits(text, unit_digits, time))
        return true;
    const bool negative = take_minus(&text);
    const Text whole = take_digits(&text);
    const bool has_point = text.length > 0 && text.bytes[0] == '.';
    text = text_skip(text, has_point);
    const Text fraction = take_digits(&text);
    int64_t exponent = 0;
    if (whole.length + fraction.length == 0 || !take_exponent(&text, &exponent) || text.length > 0)
        return false;
    const int64_t places = (int64_t)whole.length + exponent + unit_digits;
    Nanos size = 0;
    for (int64_t place = 0; place < places; place++) {
        if (size > NANOS_LIMIT / 10)
            return false;
        size = size * 10 + digit_at(whole, fraction, place);
    }
    size += digit_at(whole, fraction, places) >= 5;
    *time = negative ? -size : size;
    return size <= NANOS_LIMIT;
}

static char *put_fraction(char *out, uint64_t time, Nanos precision)
{
    if (precision < NANOS_SECOND)
        *out++ = '.';
    for (uint64_t unit = NANOS_SECOND; unit > 1 && (Nanos)unit > precision; unit /= 10)
        out = put_digits(out, time % unit / (unit / 10), 1);
    return out;
}

Caption nanos_as_elapsed(Nanos time, Nanos precision)
{
    Caption caption = {"-"};
    char *out = put_digits(caption.text + (time < 0), magnitude(time) / NANOS_SECOND, 1);
    g_strlcpy(put_fraction(out, magnitude(time), precision), " s", sizeof " s");
    return caption;
}

Caption nanos_as_clock(Nanos time, Nanos precision)
{
    Caption caption = {{0}};
    char *out = caption.text;
    const Nanos midnight = nanos_floor(time, NANOS_DAY);
    if (midnight != 0)
        out += g_snprintf(out, sizeof caption.text, "%+" PRId64 "d ", midnight / NANOS_DAY);
    const uint64_t of_day = (uint64_t)(time - midnight);
    out = put_digits(out, of_day / NANOS_HOUR, 2);
    *out++ = ':';
    out = put_digits(out, of_day / NANOS_MINUTE % 60, 2);
    *out++ = ':';
    out = put_digits(out, of_day / NANOS_SECOND % 60, 2);
    put_fraction(out, of_day, precision);
    return caption;
}

Caption nanos_as_duration(Nanos duration)
{
    Caption caption;
    const char *sign = duration < 0 ? "-" : "";
    const uint64_t size = magnitude(duration);
    const uint64_t seconds = (size + NANOS_SECOND / 2) / NANOS_SECOND;
    if (seconds >= 3600) {
        g_snprintf(caption.text, sizeof caption.text, "%s%" PRIu64 " h %" PRIu64 " min", sign,
                   seconds / 3600, seconds / 60 % 60);
        return caption;
    }
    if (seconds >= 100) {
        g_snprintf(caption.text, sizeof caption.text, "%s%" PRIu64 " min %" PRIu64 " s", sign,
                   seconds / 60, seconds % 60);
        return caption;
    }
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = size == 0 ? 2 : 0;
    double value = (double)size;
    for (; value >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%.3g", value);
    g_snprintf(caption.text, sizeof caption.text, "%s%s %s", sign, number, units[unit]);
    return caption;
}

Caption count_as_digits(uint64_t count)
{
    Caption caption = {{0}};
    put_digits(caption.text, count, 1);
    return caption;
}

Caption count_as_caption(uint64_t count)
{
    Caption caption = {{0}};
    uint64_t group = 1;
    while (count / group >= 1000)
        group *= 1000;
    char *out = put_digits(caption.text, count / group, 1);
    for (group /= 1000; group > 0; group /= 1000) {
        *out++ = ',';
        out = put_digits(out, count / group % 1000, 3);
    }
    return caption;
}
