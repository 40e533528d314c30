#include "readers/source_clock.h"

#include "base/error.h"

SourceClock source_clock_new(Run *run, SourceId source)
{
    return (SourceClock){.run = run,
                         .source = source,
                         .axis_before = run->axis,
                         .epoch_shift = NANOS_UNKNOWN,
                         .latest = NANOS_UNKNOWN,
                         .stretch = stretch_new(),
                         .covered = stretch_new().believed};
}

Nanos epoch_shift_onto(const Run *run, Timestamp stamp)
{
    if (run->clock != TIMES_OF_DAY)
        return 0;
    if (run->first_day != 0)
        return timestamp_zone(stamp) - ((Nanos)run->first_day - JULIAN_DAY_OF_1970) * NANOS_DAY;
    return day_clock_nearest(run->first_time, timestamp_time_of_day(stamp)) - stamp.time;
}

static void set_first_time(Run *run, Timestamp stamp, Nanos offset)
{
    run->first_time = stamp.time + offset;
    run->clock = stamp.kind;
    run->midnight = 0;
    run->first_day = 0;
    if (stamp.kind != TIMES_EPOCH)
        return;
    const Nanos zone = timestamp_zone(stamp);
    const Nanos wall_midnight = nanos_floor(run->first_time + zone, NANOS_DAY);
    run->midnight = wall_midnight - zone;
    run->first_day = (uint32_t)(wall_midnight / NANOS_DAY + JULIAN_DAY_OF_1970);
}

static void join_run_clock(SourceClock *clock, Timestamp stamp, LineNumber line)
{
    Run *run = clock->run;
    const Nanos offset = run_source(run, clock->source)->offset;
    clock->saw_time = true;
    clock->started_run_clock = run->axis != AXIS_TIME;
    if (clock->started_run_clock) {
        run_adopt_clock(run, stamp.time + offset);
        set_first_time(run, stamp, offset);
    }
    clock->extent_before = run->extent;
    if (offset == 0 && ((run->clock == TIMES_EPOCH && stamp.kind == TIMES_ELAPSED) ||
                        (run->clock == TIMES_ELAPSED && stamp.kind == TIMES_EPOCH)))
        run_warn(run, line,
                 "This log's clock and that of the log before it count from different starts. "
                 "An offset lines them up.");
}

/* A long step over midnight is a guess: the times may instead be of one day, and out of order. */
static Nanos place_on_day(SourceClock *clock, Nanos time_of_day, Nanos offset, LineNumber line)
{
    Run *run = clock->run;
    const bool is_first = clock->latest == NANOS_UNKNOWN;
    Nanos previous = (is_first ? run->first_time - offset : clock->latest) - run->midnight;
    if (detour_returns(&clock->detour, previous, time_of_day))
        previous = clock->detour.origin;
    const Nanos time = clock->expects_new_day ? day_clock_follow(previous, time_of_day)
                                              : day_clock_beside(previous, time_of_day);
    clock->expects_new_day = false;
    if (!is_first && (line != clock->latest_line || day_clock_jumps(previous, time)))
        detour_note_step(&clock->detour, previous, time);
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
    const Run *run = clock->run;
    if (stamp.kind == TIMES_OF_DAY)
        return place_on_day(clock, stamp.time, offset, line);
    if (stamp.kind == TIMES_ELAPSED)
        return stamp.time;
    if (clock->epoch_shift == NANOS_UNKNOWN)
        clock->epoch_shift = epoch_shift_onto(run, stamp);
    return stamp.time + clock->epoch_shift;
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
    if (!clock->saw_time)
        join_run_clock(clock, stamp, line);
    Source *source = run_source(clock->run, clock->source);
    /* What a cut leaves of the first time of day may pass for seconds. */
    if (stamp.kind == TIMES_OF_DAY && clock->run->clock != TIMES_OF_DAY &&
        clock->started_run_clock && clock->stretch.last_line == 1) {
        set_first_time(clock->run, stamp, source->offset);
        clock->latest = NANOS_UNKNOWN;
    }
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
        set_first_time(run, stamp, run_source(run, clock->source)->offset);
    return moment;
}

bool source_clock_admits(const SourceClock *clock, const LoadOptions *options, Moment sent)
{
    return options->range.to.kind == BOUND_NONE || clock->run->axis != AXIS_TIME ||
           sent.position <= time_range_resolve(&options->range, clock->run).end;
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
