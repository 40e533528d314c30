#include "readers/pacer.h"

#include "readers/day_clock.h"

#include <math.h>

enum { STEP_MILLISECONDS = 10, PAUSED_MILLISECONDS = 100 };

/* The pace of a log without times. */
#define UNTIMED_LINE (50.0 * NANOS_MILLISECOND)

struct Pacer {
    ReplayClock *clock;
    guint seat;
    Nanos offset;
    GString *held;
    size_t released;   /* of the held bytes */
    Nanos time_of_day; /* of the last line that had one */
    double due;        /* of the last line released; it never goes back */
    bool timed;
};

Pacer *pacer_new(ReplayClock *clock, Nanos offset)
{
    Pacer *pacer = g_new(Pacer, 1);
    *pacer = (Pacer){
        .clock = clock,
        .seat = replay_clock_join(clock),
        .offset = offset,
        .held = g_string_new(NULL),
        .time_of_day = NANOS_UNKNOWN,
    };
    return pacer;
}

void pacer_free(Pacer *pacer)
{
    replay_clock_leave(pacer->clock, pacer->seat);
    g_string_free(pacer->held, TRUE);
    g_free(pacer);
}

size_t pacer_held(const Pacer *pacer)
{
    return pacer->held->len - pacer->released;
}

static double due_time(const Pacer *pacer, Nanos time_of_day)
{
    if (time_of_day == NANOS_UNKNOWN)
        return pacer->due + UNTIMED_LINE;
    if (pacer->time_of_day == NANOS_UNKNOWN)
        return (double)(replay_clock_place(pacer->clock, time_of_day) + pacer->offset);
    const Nanos step = day_clock_follow(pacer->time_of_day, time_of_day) - pacer->time_of_day;
    return pacer->due + (double)MAX(step, 0);
}

static Nanos time_of_line(const Reader *reader, Text line)
{
    return reader->time_of_line ? reader->time_of_line(line) : NANOS_UNKNOWN;
}

static bool has_times(const Reader *reader, Text lines)
{
    while (lines.length > 0) {
        if (time_of_line(reader, text_take_line(&lines)) != NANOS_UNKNOWN)
            return true;
    }
    return false;
}

static void release_due(Pacer *pacer, const Reader *reader, GString *lines)
{
    for (double now = -INFINITY; pacer_held(pacer) > 0;) {
        Text rest = text_skip(text_of_string(pacer->held), pacer->released);
        const Text line = text_take_line(&rest);
        const Nanos time_of_day = time_of_line(reader, line);
        if (time_of_day != NANOS_UNKNOWN || !pacer->timed) {
            const double due = due_time(pacer, time_of_day);
            if (due > now)
                now = replay_clock_read(pacer->clock, pacer->seat, due);
            if (due > now)
                return;
            pacer->due = due;
            pacer->time_of_day = time_of_day;
        }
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
        release_due(pacer, reader, lines);
        if (lines->len > 0)
            return true;
        const bool paused = replay_clock_is_paused(pacer->clock);
        if (!byte_stream_sleep(stream, paused ? PAUSED_MILLISECONDS : STEP_MILLISECONDS))
            return false;
    }
}
