/* Times and durations as integer nanoseconds, and how they are written. */
#pragma once

#include "base/text.h"

typedef int64_t Nanos;

#define NANOS_UNKNOWN INT64_MIN
#define NANOS_FOREVER INT64_MAX
#define NANOS_MICROSECOND INT64_C(1000)
#define NANOS_MILLISECOND INT64_C(1000000)
#define NANOS_SECOND INT64_C(1000000000)
#define NANOS_MINUTE (60 * NANOS_SECOND)
#define NANOS_HOUR (60 * NANOS_MINUTE)
#define NANOS_DAY (24 * NANOS_HOUR)

typedef struct {
    Nanos start, end;
} Interval;

/* Returned by value, so that callers need no buffer. */
typedef struct {
    char text[48];
} Caption;

/* The greatest multiple of `step` that is not after `time`. */
static inline Nanos nanos_floor(Nanos time, Nanos step)
{
    const Nanos rest = time % step;
    return time - (rest < 0 ? rest + step : rest);
}

/* Exact decimal seconds: "59997.4". */
Caption nanos_as_seconds(Nanos time);

/* Likewise, without ".0", and with "inf" and "-inf" for NANOS_FOREVER and NANOS_UNKNOWN. */
Caption nanos_as_number(Nanos time);

/* Exact decimal microseconds: "12", "12.500". */
Caption nanos_as_microseconds(Nanos time);

/* Times and bounds go up to this size, so that the sum of two cannot overflow. */
#define NANOS_LIMIT (INT64_C(4000000000) * NANOS_SECOND)

/* Reads a decimal number, with any sign and exponent, exactly to the nearest nanosecond. Its unit
 * is ten to the power of `unit_digits` nanoseconds. */
bool nanos_parse(Text text, int unit_digits, Nanos *time);

static inline bool nanos_parse_seconds(Text text, Nanos *time)
{
    return nanos_parse(text, 9, time);
}

/* A time of day with the digits that `precision` calls for: "16:39:57.40", "+1d 00:00:05". */
Caption nanos_as_clock(Nanos time, Nanos precision);

/* Seconds with the digits that `precision` calls for: "12.50 s". */
Caption nanos_as_elapsed(Nanos time, Nanos precision);

/* Three significant digits and a unit: "210 ms", "3.24 s", "2 min 5 s". */
Caption nanos_as_duration(Nanos duration);

Caption count_as_digits(uint64_t count);

/* A whole number in groups of three digits: "1,179". */
Caption count_as_caption(uint64_t count);
