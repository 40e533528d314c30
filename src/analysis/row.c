#include "analysis/row.h"

Row *row_new(Symbol module)
{
    Row *row = g_new0(Row, 1);
    row->module = module;
    row->busy_until = NANOS_UNKNOWN;
    row->uncounted = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    return row;
}

static void for_each_track(Row *row, void (*act)(Track *, const Run *), const Run *run)
{
    for (guint i = 0; i < row->lane_count; i++) {
        act(row->lanes[i].handling, run);
        act(row->lanes[i].blocked, run);
    }
    Track *others[] = {row->queue, row->sends, row->awaiting, row->faults, row->events};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        act(others[i], run);
}

static void free_track(Track *track, const Run *unused)
{
    (void)unused;
    track_free(track);
}

void row_free(Row *row)
{
    for_each_track(row, free_track, NULL);
    g_array_unref(row->uncounted);
    g_free(row);
}

static Nanos time_added_by(const Row *row, const Run *run, DeliveryId id, Nanos *until)
{
    const Interval logged = span_busy(run, id);
    *until = MAX(row->busy_until, logged.end);
    return *until - MAX(row->busy_until, logged.start);
}

static bool count_busy(Row *row, const Run *run, DeliveryId id)
{
    if (span_handling(&run->deliveries, id).end == NANOS_FOREVER)
        return false;
    Nanos until = 0;
    row->busy += time_added_by(row, run, id, &until);
    row->busy_until = until;
    return true;
}

guint row_begin_handling(Row *row, const Run *run, DeliveryId id, guint least_lane)
{
    const Nanos start = span_handling(&run->deliveries, id).start;
    guint index = MIN(least_lane, LANE_LIMIT - 1);
    while (index < row->lane_count && index + 1 < LANE_LIMIT &&
           row->lanes[index].last != DELIVERY_NONE &&
           span_handling(&run->deliveries, row->lanes[index].last).end > start)
        index++;
    row->lane_count = MAX(row->lane_count, index + 1);
    row->lanes[index].last = id;
    track_append(&row->lanes[index].handling, TRACK_HANDLING, id);
    if (!run_route(run, id)->in_background &&
        (row->uncounted->len > 0 || !count_busy(row, run, id)))
        g_array_append_val(row->uncounted, id);
    return index;
}

void row_enter_queue(Row *row, const Run *run, DeliveryId id)
{
    track_append(&row->queue, TRACK_QUEUE, queue_step(id, true));
    row->depth++;
    if (span_queued(&run->deliveries, id).end >= run->asked.start)
        row->deepest_queue = MAX(row->deepest_queue, row->depth);
}

static double count_wait(Row *row, const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    const Interval logged = span_waited(run, id);
    const Nanos wait = logged.end - logged.start;
    if (span_queued(all, id).end < run->asked.start)
        return 0;
    if (row->longest_waiter == DELIVERY_NONE || wait > row->longest_wait ||
        (wait == row->longest_wait && id < row->longest_waiter)) {
        row->longest_wait = wait;
        row->longest_waiter = id;
    }
    return (double)wait;
}

void row_leave_queue(Row *row, const Run *run, DeliveryId id)
{
    track_append(&row->queue, TRACK_QUEUE, queue_step(id, false));
    row->depth -= row->depth > 0;
    row->total_wait += count_wait(row, run, id);
}

void row_count_open_wait(Row *row, const Run *run, DeliveryId id)
{
    row->open_wait += count_wait(row, run, id);
}

void row_count_ended(Row *row, const Run *run)
{
    guint counted = 0;
    while (counted < row->uncounted->len &&
           count_busy(row, run, g_array_index(row->uncounted, DeliveryId, counted)))
        counted++;
    g_array_remove_range(row->uncounted, 0, counted);
}

void row_refresh_tracks(Row *row, const Run *run)
{
    for_each_track(row, track_refresh, run);
}

double row_load(const Row *row, const Run *run)
{
    const Nanos duration = run_duration(run);
    if (duration == NANOS_UNKNOWN || row->plan_timeline > 0 || row->module == SYMBOL_NONE)
        return -1;
    Nanos busy = row->busy;
    Nanos until = 0;
    /* An open handler covers all those behind it. */
    if (row->uncounted->len > 0)
        busy += time_added_by(row, run, g_array_index(row->uncounted, DeliveryId, 0), &until);
    return duration == 0 ? 0 : MIN((double)busy / (double)duration, 1);
}

bool row_wait_is_inferred(const Row *row, const Run *run)
{
    return delivery_exists(&run->deliveries, row->longest_waiter) &&
           run_queued_is_inferred(run, row->longest_waiter);
}

Text row_title(const Row *row, const Run *run)
{
    return row->module == SYMBOL_NONE ? text_of("(no receiver)") : run_text(run, row->module);
}
