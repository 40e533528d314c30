#include "readers/source_clock.h"

#include "base/error.h"
#include "readers/calendar.h"

SourceClock source_clock_new(Run *run, SourceId source)
{
    return (SourceClock){.run = run,
                         .source = source,
                         .axis_before = run->axis,
                         .epoch_shift = NANOS_UNKNOWN,
                         .latest = NANOS_UNKNOWN,
                         .first = TIMESTAMP_NONE,
                         .latest_date = run->clock == TIMES_EPOCH ? run->first_time : NANOS_UNKNOWN,
                         .stretch = stretch_new(),
                         .covered = stretch_new().believed};
}

static void join_run_clock(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    Run *run = clock->run;
    const Nanos offset = run_source(run, clock->source)->offset;
    clock->saw_time = true;
    clock->first = stamp;
    clock->first_line = line;
    clock->started_run_clock = run->axis != AXIS_TIME;
    if (clock->started_run_clock) {
        run_adopt_clock(run, stamp.time + offset);
        calendar_start(run, stamp, offset);
    }
    clock->extent_before = run->extent;
    if (offset == 0 && ((run->clock == TIMES_EPOCH && stamp.kind == TIMES_ELAPSED) ||
                        (run->clock == TIMES_ELAPSED && stamp.kind == TIMES_EPOCH)))
        run_warn(run, line,
                 "This log's clock and that of the log before it count from different starts. "
                 "An offset lines them up.");
}

/* Where a log that has no date most likely begins: amid the first day of those before it. */
static Nanos likely_start(const Run *run)
{
    const Nanos end = CLAMP(run->extent.end, run->first_time, run->first_time + NANOS_DAY);
    return run->first_time + (end - run->first_time) / 2;
}

/* A long step over midnight is a guess: the times may instead be of one day, and out of order. */
static Nanos place_on_day(SourceClock *clock, Nanos time_of_day, Nanos offset, LineNumber line)
{
    Run *run = clock->run;
    const bool is_first = clock->latest == NANOS_UNKNOWN;
    Nanos previous = (is_first ? run->first_time - offset : clock->latest) - run->midnight;
    /* A line that itself comes back is no daily job. */
    clock->detour.was_steady |= line == clock->detour_line;
    if (detour_returns(&clock->detour, previous, time_of_day))
        previous = clock->detour.origin;
    const Nanos time =
        is_first ? day_clock_nearest(likely_start(run) - offset - run->midnight, time_of_day)
        : clock->expects_new_day ? day_clock_follow(previous, time_of_day)
                                 : day_clock_beside(previous, time_of_day);
    clock->expects_new_day = false;
    if (!is_first && (line != clock->latest_line || day_clock_jumps(previous, time)) &&
        detour_note_step(&clock->detour, previous, time))
        clock->detour_line = line;
    clock->latest_line = line;
    if (!clock->warned_of_day && ABS(time - previous) > NANOS_HOUR &&
        nanos_floor(time, NANOS_DAY) != nanos_floor(previous, NANOS_DAY)) {
        run_warn(run, line, "%s has no date, and is taken to be on the day %s that of %s.",
                 nanos_as_clock(time_of_day, NANOS_SECOND).text,
                 time > previous ? "after" : "before",
                 nanos_as_clock(previous - nanos_floor(previous, NANOS_DAY), NANOS_SECOND).text);
        clock->warned_of_day = true;
    }
    return run->midnight + time;
}

static Nanos place(SourceClock *clock, Timestamp stamp, Nanos offset, LineNumber line)
{
    if (stamp.kind == TIMES_OF_DAY)
        return place_on_day(clock, calendar_time_of_day(clock->run, stamp), offset, line);
    /* A date from a clock that was never set must not date the run. */
    if (clock->epoch_shift == NANOS_UNKNOWN && stamp.time >= EARLIEST_EPOCH_TIME)
        clock->epoch_shift = calendar_join(clock->run, stamp);
    return stamp.time + (stamp.kind == TIMES_EPOCH && clock->epoch_shift != NANOS_UNKNOWN
                             ? clock->epoch_shift
                             : 0);
}

/* A date that can be read in several ways goes on from the one before. */
static Nanos choose_reading(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    if (stamp.repeat != 0 && !clock->warned_of_summer) {
        run_warn(clock->run, line, "%s",
                 stamp.repeat > 0
                     ? "Local clocks show this time twice as summer time ends, so the order of the "
                       "log decides which is meant."
                     : "Local clocks skip this time as summer time begins; if the log is from "
                       "another zone, name that in TZ.");
        clock->warned_of_summer = true;
    }
    const Nanos previous = clock->latest_date;
    Nanos time = stamp.lacks_year && previous != NANOS_UNKNOWN
                     ? timestamp_in_year_of(stamp, previous)
                     : stamp.time;
    if (time == NANOS_UNKNOWN)
        return stamp.time;
    if (stamp.repeat > 0 && time + LONGEST_ORDINARY_STEP < previous)
        time += stamp.repeat * NANOS_SECOND;
    return clock->latest_date = time;
}

/* A cut can leave of a date its time of day, and of that its seconds or one digit of its hour. */
static bool first_is_stump(const SourceClock *clock, Timestamp next)
{
    const Timestamp first = clock->first;
    if (first.kind != TIMES_OF_DAY)
        return next.kind == TIMES_OF_DAY && first.time < EARLIEST_EPOCH_TIME;
    if (next.kind != TIMES_OF_DAY)
        return next.time >= EARLIEST_EPOCH_TIME;
    const Nanos tens = 10 * NANOS_HOUR;
    return first.time < tens && log_text_place(clock->run->text, clock->first_line).line == 1 &&
           (!day_clock_jumps(first.time + tens, next.time) ||
            !day_clock_jumps(first.time + 2 * tens, next.time));
}

/* The first time had nothing to be judged by. If it was wrong, the clock starts again. */
static void judge_first(SourceClock *clock, Timestamp next)
{
    Run *run = clock->run;
    if (clock->expects_wild_start || first_is_stump(clock, next)) {
        run_warn(run, clock->first_line,
                 "This first time is far from those after it, as if cut off or damaged; it is kept "
                 "as written.");
        if (clock->started_run_clock) {
            run->lacking = 0;
            calendar_start(run, next, run_source(run, clock->source)->offset);
        }
        run->extent = clock->extent_before;
        run->revision++;
        clock->latest = NANOS_UNKNOWN;
        clock->stretch = stretch_new();
        clock->covered = clock->stretch.believed;
    }
    clock->first = TIMESTAMP_NONE;
}

static Moment stand_in(SourceClock *clock, LineNumber line)
{
    Run *run = clock->run;
    clock->saw_untimed = true;
    if (run->axis != AXIS_TIME) {
        run->axis = AXIS_ORDER;
        run_extend(run, line * ORDER_STEP);
        return (Moment){line * ORDER_STEP, line, false};
    }
    const Nanos offset = run_source(run, clock->source)->offset;
    return (Moment){clock->saw_time ? clock->latest + offset : run->first_time, line, false};
}

static Moment read_time(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    if (stamp.kind == TIMES_EPOCH)
        stamp.time = choose_reading(clock, stamp, line);
    if (!clock->saw_time)
        join_run_clock(clock, stamp, line);
    else if (clock->first.time != NANOS_UNKNOWN && clock->first.time != stamp.time)
        judge_first(clock, stamp);
    Source *source = run_source(clock->run, clock->source);
    clock->latest = place(clock, stamp, source->offset, line);
    while (source->tick > 1 && clock->latest % source->tick != 0)
        source->tick /= 10;
    return (Moment){clock->latest + source->offset, line, true};
}

Moment source_clock_read_sound(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    const Moment moment = read_time(clock, stamp, line);
    run_extend(clock->run, moment.position);
    return moment;
}

/* A time is shown as soon as it is read, so it may have to be taken back. */
static void cover(SourceClock *clock, Interval covered)
{
    Run *run = clock->run;
    if (covered.start > clock->covered.start || covered.end < clock->covered.end) {
        run->extent = clock->extent_before;
        run->revision++;
    }
    clock->covered = covered;
    run_extend(run, covered.start);
    run_extend(run, covered.end);
}

Moment source_clock_read(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    if (stamp.time == NANOS_UNKNOWN)
        return stand_in(clock, line);
    Run *run = clock->run;
    const Moment moment = read_time(clock, stamp, line);
    if (stretch_note(&clock->stretch, moment.position, line)) {
        cover(clock, (Interval){MIN(clock->covered.start, moment.position),
                                MAX(clock->covered.end, moment.position)});
        return moment;
    }
    cover(clock, stretch_verdict(&clock->stretch).covered);
    run->extent_is_in_doubt = stretch_is_in_doubt(&clock->stretch);
    if (clock->started_run_clock && stamp.kind != TIMES_OF_DAY && run->clock != TIMES_OF_DAY &&
        !source_clock_covers(clock, run->first_time) && source_clock_covers(clock, moment.position))
        calendar_start(run, stamp, run_source(run, clock->source)->offset);
    return moment;
}

bool source_clock_admits(const SourceClock *clock, const LoadOptions *options, Moment sent)
{
    const Run *run = clock->run;
    if (options->range.to.kind == BOUND_NONE || run->axis != AXIS_TIME)
        return true;
    /* Working the end out takes long, and it only moves as the tick gets finer. */
    if (run->asked.end != NANOS_FOREVER && ABS(sent.position - run->asked.end) > NANOS_SECOND)
        return sent.position < run->asked.end;
    return sent.position <= time_range_resolve(&options->range, run).end;
}

bool source_clock_finish(SourceClock *clock, GError **error)
{
    const StretchVerdict verdict = stretch_verdict(&clock->stretch);
    if (verdict.covered.start <= verdict.covered.end)
        cover(clock, verdict.covered);
    clock->run->extent_is_in_doubt = false;
    warn_of_wild_times(clock->run, verdict.wild_lines, verdict.first_wild_line);
    warn_of_suspect_end(clock->run, verdict.suspect_line);
    if ((!clock->saw_time && !clock->saw_untimed) || clock->axis_before == AXIS_UNDECIDED ||
        (clock->axis_before == AXIS_TIME) == clock->saw_time)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                "%s has %s, so it cannot share a clock with the logs before it.",
                log_text_source_name(clock->run->text, clock->source),
                clock->saw_time ? "times and they have none" : "no times");
    return false;
}
