#include "readers/replay_clock.h"

#include "readers/day_clock.h"

#include <math.h>

/* A replay does not sit through a longer silence than this, in real time. */
#define LONGEST_SILENCE (3.0 * NANOS_SECOND)

/* How long the start waits for a log that has shown no line, such as a quiet pipe. */
enum { START_PATIENCE = G_USEC_PER_SEC };

struct ReplayClock {
    GMutex lock;
    TimeRange range;
    GArray *due;    /* of double, by seat: NAN before its first line, INFINITY after its last */
    Nanos day_mark; /* the first time that was placed */
    double speed, now, end;
    gint64 last_look;
    bool started;
};

ReplayClock *replay_clock_new(double speed, TimeRange range)
{
    ReplayClock *clock = g_new(ReplayClock, 1);
    *clock = (ReplayClock){
        .range = range,
        .due = g_array_new(FALSE, FALSE, sizeof(double)),
        .day_mark = NANOS_UNKNOWN,
        .speed = speed,
        .last_look = g_get_monotonic_time(),
    };
    g_mutex_init(&clock->lock);
    return clock;
}

void replay_clock_free(ReplayClock *clock)
{
    g_array_unref(clock->due);
    g_mutex_clear(&clock->lock);
    g_free(clock);
}

static void start(ReplayClock *clock, double earliest)
{
    const Interval range = time_range_resolve_by_day(&clock->range, (Nanos)earliest);
    clock->now = fmax(earliest, (double)range.start);
    clock->end = (double)range.end;
    clock->started = true;
}

static void advance(ReplayClock *clock)
{
    double earliest = INFINITY;
    double latest = -INFINITY;
    bool all_ready = true;
    for (guint seat = 0; seat < clock->due->len; seat++) {
        const double due = g_array_index(clock->due, double, seat);
        all_ready = all_ready && !isnan(due);
        earliest = fmin(earliest, due);
        latest = isfinite(due) ? fmax(latest, due) : latest;
    }
    const gint64 elapsed = g_get_monotonic_time() - clock->last_look;
    if (!isfinite(earliest) || (!clock->started && !all_ready && elapsed < START_PATIENCE))
        return;
    clock->last_look += elapsed;
    if (!clock->started) {
        start(clock, earliest);
    } else if (clock->speed > 0) {
        const double silence = LONGEST_SILENCE * clock->speed;
        const double next = clock->now + (double)elapsed * NANOS_MICROSECOND * clock->speed;
        /* It does not run far ahead of reading that cannot keep up. */
        clock->now = fmax(clock->now, CLAMP(next, earliest - silence, latest + silence));
    }
}

void replay_clock_set_speed(ReplayClock *clock, double speed)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    advance(clock);
    clock->speed = speed;
}

bool replay_clock_is_paused(ReplayClock *clock)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    return clock->speed <= 0;
}

guint replay_clock_join(ReplayClock *clock)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    g_array_append_vals(clock->due, &(double){NAN}, 1);
    return clock->due->len - 1;
}

void replay_clock_leave(ReplayClock *clock, guint seat)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    g_array_index(clock->due, double, seat) = INFINITY;
}

Nanos replay_clock_place(ReplayClock *clock, Nanos time_of_day)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    if (clock->day_mark == NANOS_UNKNOWN)
        clock->day_mark = time_of_day;
    return day_clock_nearest(clock->day_mark, time_of_day);
}

double replay_clock_read(ReplayClock *clock, guint seat, double due)
{
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&clock->lock);
    g_array_index(clock->due, double, seat) = due;
    advance(clock);
    if (!clock->started || clock->speed <= 0)
        return -INFINITY;
    return clock->now > clock->end ? INFINITY : clock->now;
}
