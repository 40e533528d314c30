/* Sorted by its time, one wild begin or end event would pair all the others of its thread amiss.
 * So it is linked where the file has it, and gets its own time back afterwards. */
#include "readers/json/chrome_trace.h"

/* The places in the order, counted from 1, of the events around a wild one in its series. */
typedef struct {
    guint place, before, after;
} Neighbours;

static Dated *dated_at(const ChromeTrace *trace, guint place)
{
    return &g_array_index(trace->order, Dated, place - 1);
}

/* Events nest within a thread, or within an asynchronous operation. 0 if it is in neither. */
static uint64_t series_of(const ChromeTrace *trace, uint32_t item)
{
    const uint32_t id = item >> 1;
    if (item == slice_item(id)) {
        const Slice *slice = slice_at(&trace->slices, id);
        return event_is_async(slice_type(slice)) ? 0 : slice->to;
    }
    const Mark *mark = mark_at(trace, id);
    return event_is_async(mark->type) ? mark->key : mark->type == EVENT_END ? mark->thread : 0;
}

static GArray *find_neighbours(const ChromeTrace *trace, Interval sound)
{
    GArray *wild = g_array_new(FALSE, FALSE, sizeof(Neighbours));
    g_autoptr(GHashTable) nearest = id_table_new();
    for (guint place = 1; place <= trace->order->len; place++) {
        const Dated *dated = dated_at(trace, place);
        const uint64_t series = series_of(trace, dated->item);
        if (dated->time >= sound.start && dated->time <= sound.end)
            id_table_set(nearest, series, place);
        else if (series != 0)
            g_array_append_vals(wild, &(Neighbours){place, id_table_get(nearest, series), 0}, 1);
    }
    g_hash_table_remove_all(nearest);
    for (guint place = trace->order->len, left = wild->len; left > 0; place--) {
        const uint64_t series = series_of(trace, dated_at(trace, place)->item);
        if (g_array_index(wild, Neighbours, left - 1).place == place)
            g_array_index(wild, Neighbours, --left).after = id_table_get(nearest, series);
        else
            id_table_set(nearest, series, place);
    }
    return wild;
}

/* NANOS_UNKNOWN if the event is in order as it is, or the file is not. */
static Nanos stand_in(const ChromeTrace *trace, Neighbours wild)
{
    const Nanos time = dated_at(trace, wild.place)->time;
    const Nanos next = wild.after ? dated_at(trace, wild.after)->time : NANOS_FOREVER;
    if (!wild.before)
        return time > next ? next : NANOS_UNKNOWN;
    const Dated *before = dated_at(trace, wild.before);
    if (before->time > next || (before->time <= time && time <= next))
        return NANOS_UNKNOWN;
    const SliceId id = before->item >> 1;
    const Nanos end =
        before->item == slice_item(id) ? slice_at(&trace->slices, id)->end : NANOS_UNKNOWN;
    return MIN((end <= next ? MAX(before->time, end) : before->time) + 1, next);
}

/* The mark of its bind_id, if it has one, comes next and moves with it. */
static void move_begin(const ChromeTrace *trace, guint place, Nanos time)
{
    const SliceId id = dated_at(trace, place)->item >> 1;
    slice_at(&trace->slices, id)->start = time;
    Dated *next = place < trace->order->len ? dated_at(trace, place + 1) : NULL;
    Mark *mark =
        next && next->item == mark_item(next->item >> 1) ? mark_at(trace, next->item >> 1) : NULL;
    if (mark && mark->is_bound && mark->slice == id)
        mark->time = next->time = time;
}

GArray *chrome_wild_replace(const ChromeTrace *trace)
{
    GArray *replaced = g_array_new(FALSE, FALSE, sizeof(Dated));
    const StretchVerdict verdict = stretch_verdict(&trace->slices.witnessed);
    if (verdict.wild_lines == 0 || trace->batches)
        return replaced;
    g_autoptr(GArray) all = find_neighbours(trace, verdict.covered);
    for (guint i = 0; i < all->len; i++) {
        const Neighbours wild = g_array_index(all, Neighbours, i);
        Dated *dated = dated_at(trace, wild.place);
        const uint32_t id = dated->item >> 1;
        const bool is_slice = dated->item == slice_item(id);
        const Nanos time = stand_in(trace, wild);
        if (time == NANOS_UNKNOWN ||
            (is_slice && slice_type(slice_at(&trace->slices, id)) != EVENT_BEGIN))
            continue;
        if (is_slice || mark_at(trace, id)->type == EVENT_END)
            g_array_append_vals(replaced, dated, 1);
        if (is_slice)
            move_begin(trace, wild.place, time);
        else if (mark_at(trace, id)->type == EVENT_END)
            mark_at(trace, id)->time = time;
        dated->time = time;
    }
    return replaced;
}

void chrome_wild_restore(ChromeTrace *trace, const GArray *replaced)
{
    for (guint i = 0; i < replaced->len; i++) {
        const Dated written = g_array_index(replaced, Dated, i);
        const uint32_t id = written.item >> 1;
        if (written.item == slice_item(id))
            slice_at(&trace->slices, id)->start = written.time;
        else if (mark_at(trace, id)->slice != SLICE_NONE)
            slice_at(&trace->slices, mark_at(trace, id)->slice)->end = written.time;
    }
}
