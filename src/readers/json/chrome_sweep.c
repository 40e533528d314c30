/* Pairs begin and end events, and nests the slices of each thread. */
#include "readers/json/chrome_trace.h"

/* Starts and durations are rounded apart, so a slice may overhang the one around it by this much.
 */
#define OVERHANG NANOS_MICROSECOND

/* In a live trace, a running slice is shown after so long at the latest. */
#define LONGEST_UNSHOWN (3 * NANOS_SECOND)

static SliceId top_of(const GArray *stack)
{
    return stack->len > 0 ? g_array_index(stack, SliceId, stack->len - 1) : SLICE_NONE;
}

/* Time order jumps about in the file's, so what comes soon is fetched ahead. */
static uint32_t item_at(const ChromeTrace *trace, guint index)
{
    enum { AHEAD = 16 };
    const uint32_t soon =
        g_array_index(trace->order, Dated, MIN(index + AHEAD, trace->order->len - 1)).item;
    const uint32_t id = soon >> 1;
    const char *place = soon == slice_item(id) ? (const char *)slice_at(&trace->slices, id)
                                               : (const char *)mark_at(trace, id);
    __builtin_prefetch(place);
    __builtin_prefetch(place + sizeof(Mark));
    return g_array_index(trace->order, Dated, index).item;
}

static bool takes_time(const Slice *slice)
{
    return slice_type(slice) == EVENT_COMPLETE || slice_type(slice) == EVENT_BEGIN;
}

static void end_slice(ChromeTrace *trace, Mark *end)
{
    GArray *begun = thread_at(&trace->threads, end->thread)->begun;
    end->slice = top_of(begun);
    if (end->slice == SLICE_NONE) {
        oddity_note(&trace->stray_ends, end->line);
        return;
    }
    slices_end(&trace->slices, end->slice, end->time, end->line);
    begun->len--;
}

/* Operations with one key nest. Each one's parent is the next outward. */
static void end_operation(ChromeTrace *trace, const Mark *end)
{
    enum { SEARCH_DEPTH = 64 };
    SliceId innermost = id_table_get(trace->operations, end->key);
    if (innermost == SLICE_NONE) {
        oddity_note(&trace->stray_ends, end->line);
        return;
    }
    SliceId named = innermost;
    for (guint depth = 0; named != SLICE_NONE; depth++) {
        const Slice *slice = slice_at(&trace->slices, named);
        if (slice->name == end->name && slice->end == NANOS_UNKNOWN)
            break;
        named = depth < SEARCH_DEPTH ? slice->parent : SLICE_NONE;
    }
    slices_end(&trace->slices, named != SLICE_NONE ? named : innermost, end->time, end->line);
    while (innermost != SLICE_NONE && slice_at(&trace->slices, innermost)->end != NANOS_UNKNOWN)
        innermost = slice_at(&trace->slices, innermost)->parent;
    id_table_set(trace->operations, end->key, innermost);
}

static void join_operation(ChromeTrace *trace, const Mark *mark)
{
    Slice *slice = slice_at(&trace->slices, mark->slice);
    slice->parent = mark->type == EVENT_ASYNC_BEGIN
                        ? id_table_set(trace->operations, mark->key, mark->slice)
                        : id_table_get(trace->operations, mark->key);
}

static void pair_mark(ChromeTrace *trace, MarkId id)
{
    Mark *mark = mark_at(trace, id);
    if (mark->type == EVENT_END) {
        end_slice(trace, mark);
    } else if (mark->type == EVENT_ASYNC_END) {
        end_operation(trace, mark);
    } else if (mark->type < EVENT_END) {
        join_operation(trace, mark);
    } else {
        const SliceId begun = top_of(thread_at(&trace->threads, mark->thread)->begun);
        const Slice *guess =
            mark->slice == SLICE_NONE ? NULL : slice_at(&trace->slices, mark->slice);
        if (!mark->is_bound && !mark->exported &&
            (!guess || guess->start != mark->time ||
             (slice_type(guess) == EVENT_BEGIN && guess->end != NANOS_UNKNOWN)))
            mark->slice = begun;
        chrome_flows_follow(trace, id);
    }
}

static void pair_events(ChromeTrace *trace)
{
    for (guint i = 0; i < trace->order->len; i++) {
        const uint32_t item = item_at(trace, i);
        const uint32_t id = item >> 1;
        if (item == mark_item(id)) {
            pair_mark(trace, id);
            continue;
        }
        Slice *slice = slice_at(&trace->slices, id);
        GArray *begun = thread_at(&trace->threads, slice->to)->begun;
        slice->enclosing = top_of(begun);
        if (slice_type(slice) == EVENT_BEGIN)
            g_array_append_val(begun, id);
    }
}

/* One that never ends lasts as long as the one around it. */
static Nanos end_of(const ChromeTrace *trace, const Slice *slice)
{
    if (slice->end == NANOS_UNKNOWN && slice->enclosing != SLICE_NONE &&
        slice_type(slice) == EVENT_COMPLETE)
        slice = slice_at(&trace->slices, slice->enclosing);
    return slice->end == NANOS_UNKNOWN ? NANOS_FOREVER : slice->end;
}

/* Leaves the slices that do not hold the interval, and returns the innermost that does. */
static SliceId slice_around(const ChromeTrace *trace, Thread *thread, Interval inner)
{
    for (; thread->around->len > 0; thread->around->len--) {
        const Slice *outer = slice_at(&trace->slices, top_of(thread->around));
        const Nanos end = end_of(trace, outer);
        if (outer->start <= inner.start && inner.start < end && inner.end - OVERHANG <= end)
            break;
    }
    return top_of(thread->around);
}

static void take_awaiting(ChromeTrace *trace, Thread *thread, SliceId id)
{
    for (guint i = 0; i < thread->awaiting->len; i++)
        mark_at(trace, g_array_index(thread->awaiting, MarkId, i))->slice = id;
    g_array_append_vals(trace->arrivals, thread->awaiting->data, thread->awaiting->len);
    g_array_set_size(thread->awaiting, 0);
}

static void nest_slice(ChromeTrace *trace, SliceId id)
{
    Slice *slice = slice_at(&trace->slices, id);
    const EventType type = slice_type(slice);
    Thread *thread = thread_at(&trace->threads, slice->to);
    slice->to = thread->module;
    slice->flags |= SLICE_LINKED;
    if (event_is_async(type)) {
        slice->enclosing = slice->parent;
        return;
    }
    /* Only the order of the file tells that it came before an end event at the same time. */
    const bool just_in_time = slice->enclosing != SLICE_NONE && slice->end == slice->start &&
                              slice_at(&trace->slices, slice->enclosing)->end == slice->start;
    if (!just_in_time)
        slice->enclosing =
            slice_around(trace, thread, (Interval){slice->start, MAX(slice->start, slice->end)});
    if (type != EVENT_COUNTER && type != EVENT_SAMPLE)
        slice->parent = slice->enclosing;
    if (takes_time(slice) && slice->end != slice->start)
        g_array_append_val(thread->around, id);
    if (takes_time(slice) && thread->awaiting->len > 0)
        take_awaiting(trace, thread, id);
}

/* A point on the edge of a slice goes by the order of the file. */
static void place_point(ChromeTrace *trace, MarkId id)
{
    Mark *mark = mark_at(trace, id);
    Thread *thread = thread_at(&trace->threads, mark->thread);
    if (mark->type == EVENT_FLOW_END_NEXT) {
        if (mark->source != MARK_NONE)
            g_array_append_val(thread->awaiting, id);
        return;
    }
    const Slice *guess = mark->slice == SLICE_NONE ? NULL : slice_at(&trace->slices, mark->slice);
    if (!mark->exported && (!guess || (guess->start != mark->time && guess->end != mark->time))) {
        const SliceId last = top_of(thread->around);
        mark->slice = slice_around(trace, thread, (Interval){mark->time, mark->time});
        if (mark->slice == SLICE_NONE && last != SLICE_NONE &&
            slice_at(&trace->slices, last)->end == mark->time)
            mark->slice = last;
    }
    if (mark->source != MARK_NONE)
        g_array_append_val(trace->arrivals, id);
}

/* At one time, the ends of flows that want the next slice come first, then the slices from the
 * outermost in, then the other marks. */
static Nanos precedence(const ChromeTrace *trace, uint32_t item)
{
    const uint32_t id = item >> 1;
    if (item == mark_item(id))
        return mark_at(trace, id)->type == EVENT_FLOW_END_NEXT ? NANOS_FOREVER : NANOS_UNKNOWN;
    const Slice *slice = slice_at(&trace->slices, id);
    if (slice->end == slice->start)
        return slice->role & ROLE_LEADS ? NANOS_FOREVER - 1 : NANOS_UNKNOWN + 1;
    return slice->end == NANOS_UNKNOWN ? NANOS_FOREVER - 2 : slice->end;
}

static int compare_precedence(const void *a, const void *b, void *trace)
{
    const Nanos first = precedence(trace, ((const Dated *)a)->item);
    const Nanos second = precedence(trace, ((const Dated *)b)->item);
    return (first < second) - (first > second);
}

static void break_ties(ChromeTrace *trace)
{
    Dated *order = (Dated *)(void *)trace->order->data;
    for (guint first = 0, next = 1; first < trace->order->len; first = next++) {
        bool sorted = true;
        for (; next < trace->order->len && order[next].time == order[first].time; next++)
            sorted &= compare_precedence(&order[next - 1], &order[next], trace) <= 0;
        if (!sorted)
            g_qsort_with_data(order + first, (gint)(next - first), sizeof(Dated),
                              compare_precedence, trace);
    }
}

static void nest_events(ChromeTrace *trace)
{
    for (guint i = 0; i < trace->order->len; i++) {
        const uint32_t item = item_at(trace, i);
        const uint32_t id = item >> 1;
        if (item == slice_item(id))
            nest_slice(trace, id);
        else if (mark_at(trace, id)->type >= EVENT_FLOW_START)
            place_point(trace, id);
    }
}

/* A slice that is still running at the horizon may yet turn out to handle a flow. */
static bool is_due(const Slice *slice, Nanos horizon)
{
    return (slice->flags & SLICE_LINKED) &&
           (horizon == NANOS_FOREVER || !takes_time(slice) || (slice->role & ROLE_RECEIVES) ||
            (slice->end != NANOS_UNKNOWN && slice->end < horizon) ||
            horizon - slice->start > LONGEST_UNSHOWN);
}

static void deliver_if_due(Slices *slices, SliceId id, Nanos horizon)
{
    if (id != SLICE_NONE && is_due(slice_at(slices, id), horizon))
        slices_deliver(slices, id);
}

/* A message becomes a delivery where its flow starts, so that ids are in the order of sending. */
static void deliver_slices(ChromeTrace *trace, Nanos horizon)
{
    Slices *slices = &trace->slices;
    for (guint i = 0; i < trace->order->len; i++) {
        const uint32_t item = item_at(trace, i);
        const uint32_t id = item >> 1;
        deliver_if_due(slices, item == slice_item(id) ? id : mark_at(trace, id)->delivers, horizon);
    }
    for (SliceId id = trace->swept_slices + 1; id <= slices_count(slices); id++) {
        deliver_if_due(slices, id, horizon);
        const Slice *slice = slice_at(slices, id);
        if (!(slice->flags & SLICE_VISITED))
            continue;
        if (slice->enclosing != SLICE_NONE && slice_at(slices, slice->enclosing)->to == slice->to) {
            slices_deliver(slices, slice->enclosing);
            slices_nest(slices, id);
        }
        trace->swept_slices += id == trace->swept_slices + 1;
    }
}

/* Some tracers put a few events, such as a graphics processor's, on another clock. Returns the
 * times of the rest: those inside gaps that dwarf the middle nine tenths of the trace. */
static Interval main_stretch(ChromeTrace *trace)
{
    enum { LEAST_EVENTS = 200, EDGE_SHARE = 20, GAP_RATIO = 1000 };
    const Dated *order = (const Dated *)(const void *)trace->order->data;
    const guint count = trace->order->len;
    Interval stretch = {NANOS_UNKNOWN, NANOS_FOREVER};
    if (count < LEAST_EVENTS)
        return stretch;
    const Nanos middle =
        order[count - 1 - count / EDGE_SHARE].time - order[count / EDGE_SHARE].time;
    for (guint i = 1; i <= count / EDGE_SHARE; i++) {
        const Nanos early_gap = order[i].time - order[i - 1].time;
        const Nanos late_gap = order[count - i].time - order[count - i - 1].time;
        if (early_gap > NANOS_HOUR && early_gap / GAP_RATIO > middle)
            stretch.start = order[i].time - early_gap / 2;
        if (late_gap > NANOS_HOUR && late_gap / GAP_RATIO > middle)
            stretch.end = order[count - i].time - late_gap / 2;
    }
    return stretch;
}

/* Moves the items from the horizon on into an array of their own. */
static GArray *split_order(ChromeTrace *trace, Nanos horizon)
{
    GArray *order = trace->order;
    guint count = order->len;
    while (count > 0 && g_array_index(order, Dated, count - 1).time >= horizon)
        count--;
    GArray *later = g_array_new(FALSE, FALSE, sizeof(Dated));
    if (count < order->len)
        g_array_append_vals(later, &g_array_index(order, Dated, count), order->len - count);
    g_array_set_size(order, count);
    return later;
}

static void sweep_order(ChromeTrace *trace, const GArray *wild, Nanos horizon, bool final)
{
    threads_name_modules(&trace->threads, trace->run);
    if (trace->swept_until == NANOS_UNKNOWN)
        trace->slices.plausible = main_stretch(trace);
    slices_start_clock(&trace->slices, trace->order);
    pair_events(trace);
    if (final)
        chrome_flows_match_early_ends(trace);
    break_ties(trace);
    nest_events(trace);
    if (final)
        chrome_flows_finish(trace);
    chrome_flows_arrive(trace);
    chrome_wild_restore(trace, wild);
    chrome_restore_links(trace);
    deliver_slices(trace, horizon);
    if (trace->order->len > 0)
        trace->swept_until =
            MAX(trace->swept_until, g_array_index(trace->order, Dated, trace->order->len - 1).time);
}

void chrome_sweep(ChromeTrace *trace, Nanos horizon, bool final)
{
    g_autoptr(GArray) wild = chrome_wild_replace(trace);
    time_sort(trace->order);
    GArray *later = split_order(trace, horizon);
    if (trace->order->len > 0 || horizon == NANOS_FOREVER)
        sweep_order(trace, wild, horizon, final);
    g_array_unref(trace->order);
    trace->order = later;
}
