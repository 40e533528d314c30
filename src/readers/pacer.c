#include "readers/pacer.h"

#include "readers/day_clock.h"

enum { STEP_MILLISECONDS = 10, PAUSED_MILLISECONDS = 100 };

/* A replay does not sit through a longer silence than this, in real time. */
#define LONGEST_SILENCE (3.0 * NANOS_SECOND)
/* The pace of a log without times. */
#define UNTIMED_LINE (50.0 * NANOS_MILLISECOND)

struct Pacer {
    ReplaySpeed *speed;
    GString *held;
    size_t released;   /* of the held bytes */
    Nanos time_of_day; /* of the last line that had one */
    double credit;     /* log time that has passed and that no line has used up */
    gint64 last_look;
    bool timed;
};

Pacer *pacer_new(ReplaySpeed *speed)
{
    Pacer *pacer = g_new(Pacer, 1);
    *pacer = (Pacer){speed, g_string_new(NULL), 0, NANOS_UNKNOWN, 0, g_get_monotonic_time(), false};
    return pacer;
}

void pacer_free(Pacer *pacer)
{
    g_string_free(pacer->held, TRUE);
    g_free(pacer);
}

size_t pacer_held(const Pacer *pacer)
{
    return pacer->held->len - pacer->released;
}

static double cost_of(const Pacer *pacer, Nanos time_of_day, bool log_is_timed)
{
    if (pacer->time_of_day == NANOS_UNKNOWN)
        return log_is_timed ? 0 : UNTIMED_LINE;
    if (time_of_day == NANOS_UNKNOWN)
        return 0;
    return (double)MAX(day_clock_follow(pacer->time_of_day, time_of_day) - pacer->time_of_day, 0);
}

static Text first_line_of(Text lines)
{
    const char *newline = memchr(lines.bytes, '\n', lines.length);
    return (Text){lines.bytes, newline ? (size_t)(newline - lines.bytes) + 1 : lines.length};
}

static bool has_times(const Reader *reader, Text lines)
{
    for (; lines.length > 0; lines = text_skip(lines, first_line_of(lines).length)) {
        if (reader->time_of_line(first_line_of(lines)) != NANOS_UNKNOWN)
            return true;
    }
    return false;
}

static void release_due(Pacer *pacer, const Reader *reader, double speed, GString *lines)
{
    while (speed > 0 && pacer_held(pacer) > 0) {
        const Text line = first_line_of(text_skip(text_of_string(pacer->held), pacer->released));
        const Nanos time_of_day = reader->time_of_line(line);
        const double cost = MIN(cost_of(pacer, time_of_day, pacer->timed), LONGEST_SILENCE * speed);
        if (cost > pacer->credit)
            return;
        pacer->credit -= cost;
        if (time_of_day != NANOS_UNKNOWN)
            pacer->time_of_day = time_of_day;
        text_append(lines, line);
        pacer->released += line.length;
    }
}

bool pacer_release(Pacer *pacer, const Reader *reader, const ByteStream *stream, GString *lines)
{
    if (lines->len > 0) {
        text_append(g_string_truncate(pacer->held, 0), text_of_string(lines));
        pacer->released = 0;
        pacer->timed = pacer->timed || has_times(reader, text_of_string(lines));
        g_string_truncate(lines, 0);
    }
    for (;;) {
        const double speed = *pacer->speed;
        const gint64 now = g_get_monotonic_time();
        pacer->credit += (double)(now - pacer->last_look) * NANOS_MICROSECOND * speed;
        pacer->credit = MIN(pacer->credit, 2 * LONGEST_SILENCE * speed);
        pacer->last_look = now;
        release_due(pacer, reader, speed, lines);
        if (lines->len > 0)
            return true;
        if (!byte_stream_sleep(stream, speed > 0 ? STEP_MILLISECONDS : PAUSED_MILLISECONDS))
            return false;
    }
}
