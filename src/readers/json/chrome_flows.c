/* Turns each hop of a flow into a message. */
#include "base/ids.h"
#include "readers/json/chrome_trace.h"

static bool is_unanswered_start(const ChromeTrace *trace, MarkId id)
{
    return id != MARK_NONE && mark_at(trace, id)->type == EVENT_FLOW_START &&
           !mark_at(trace, id)->is_followed;
}

/* A flow by bind_id stays open after an end, since several slices may take from it. */
void chrome_flows_follow(ChromeTrace *trace, MarkId id)
{
    Mark *mark = mark_at(trace, id);
    if (mark->type == EVENT_FLOW_START) {
        const MarkId before = id_table_set(trace->flows, mark->key, id);
        if (is_unanswered_start(trace, before))
            oddity_note(&trace->restarted_flows, mark_at(trace, before)->line);
        return;
    }
    if (mark->type == EVENT_FLOW_STEP) {
        mark->source = id_table_get(trace->flows, mark->key);
        if (mark->source != MARK_NONE || mark->is_bound)
            id_table_set(trace->flows, mark->key, id);
    } else {
        mark->source = mark->is_bound ? id_table_get(trace->flows, mark->key)
                                      : id_table_set(trace->flows, mark->key, MARK_NONE);
    }
    if (mark->source != MARK_NONE) {
        mark_at(trace, mark->source)->is_followed = true;
        return;
    }
    oddity_note(&trace->stray_flow_ends, mark->line);
    if (mark->type != EVENT_FLOW_STEP)
        id_table_set(trace->early_ends, mark->key, id);
}

/* The starts that nothing has followed, in the order of the file. */
static GArray *list_open_starts(const ChromeTrace *trace)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(MarkId));
    GHashTableIter flows;
    g_hash_table_iter_init(&flows, trace->flows);
    for (void *key = NULL; g_hash_table_iter_next(&flows, &key, NULL);) {
        const MarkId id = id_table_get(trace->flows, *(const uint64_t *)key);
        if (is_unanswered_start(trace, id))
            g_array_append_val(starts, id);
    }
    ids_tidy(starts);
    return starts;
}

void chrome_flows_match_early_ends(ChromeTrace *trace)
{
    g_autoptr(GArray) starts = list_open_starts(trace);
    for (guint i = 0; i < starts->len; i++) {
        const MarkId id = g_array_index(starts, MarkId, i);
        Mark *start = mark_at(trace, id);
        const MarkId end = id_table_get(trace->early_ends, start->key);
        /* One thread has one clock, so there an earlier end is from an earlier use of the id. */
        if (end == MARK_NONE || mark_at(trace, end)->time <= trace->swept_until ||
            (mark_at(trace, end)->thread == start->thread &&
             mark_at(trace, end)->time < start->time))
            continue;
        mark_at(trace, end)->source = id;
        start->is_followed = true;
        trace->stray_flow_ends.count--;
    }
}

static Symbol module_of(const ChromeTrace *trace, const Mark *mark)
{
    return thread_at(&trace->threads, mark->thread)->module;
}

static void send_from(ChromeTrace *trace, Mark *source, SliceId id)
{
    Slice *slice = slice_at(&trace->slices, id);
    slice->role |= ROLE_RECEIVES;
    slice->parent = source->slice;
    if (source->delivers == SLICE_NONE)
        source->delivers = id;
    if (slice->role & ROLE_EXPORTED)
        return;
    slice->kind = trace->kinds[EVENT_FLOW_START];
    slice->from = module_of(trace, source);
    slice->sent = source->time;
    if (source->is_bound)
        slice->inferred |= INFERRED_SENT;
    else if (source->type == EVENT_FLOW_START)
        slice->sent_line = source->line;
}

void chrome_flows_finish(ChromeTrace *trace)
{
    g_autoptr(GArray) starts = list_open_starts(trace);
    for (guint i = 0; i < starts->len; i++) {
        Mark *start = mark_at(trace, g_array_index(starts, MarkId, i));
        if (start->is_bound)
            continue;
        const Slice unreceived = {.start = start->time,
                                  .end = NANOS_UNKNOWN,
                                  .line = start->line,
                                  .name = start->name,
                                  .flags = SLICE_UNSTARTED | SLICE_LINKED};
        send_from(trace, start, slices_add(&trace->slices, &unreceived));
    }
    for (ThreadId id = 1; id <= trace->threads.all->len; id++) {
        const GArray *awaiting = thread_at(&trace->threads, id)->awaiting;
        for (guint i = 0; i < awaiting->len; i++)
            mark_at(trace, g_array_index(awaiting, MarkId, i))->slice = SLICE_NONE;
        g_array_append_vals(trace->arrivals, awaiting->data, awaiting->len);
    }
}

/* A slice handles the first message that was sent to it before it began. */
static bool is_handled_by_slice(const ChromeTrace *trace, const Mark *end)
{
    if (end->slice == SLICE_NONE)
        return false;
    const Slice *slice = slice_at(&trace->slices, end->slice);
    const Mark *source = mark_at(trace, end->source);
    return !(slice->role & ROLE_RECEIVES) && !(slice->flags & SLICE_VISITED) &&
           source->slice != end->slice &&
           (source->time <= slice->start || source->time > end->time || end->exported);
}

/* Any other arrives in an instant of its own. */
static SliceId add_arrival(ChromeTrace *trace, const Mark *end)
{
    const bool awaited = end->type == EVENT_FLOW_END_NEXT && end->slice != SLICE_NONE;
    const Nanos time = awaited ? slice_at(&trace->slices, end->slice)->start : end->time;
    const Slice arrival = {
        .start = time,
        .end = time,
        .line = end->line,
        .name = end->name,
        .to = module_of(trace, end),
        .enclosing = end->slice,
        .outcome = OUTCOME_DONE,
        .flags = SLICE_LINKED,
    };
    return slices_add(&trace->slices, &arrival);
}

void chrome_flows_arrive(ChromeTrace *trace)
{
    for (guint i = 0; i < trace->arrivals->len; i++) {
        Mark *end = mark_at(trace, g_array_index(trace->arrivals, MarkId, i));
        Mark *source = mark_at(trace, end->source);
        if (!is_handled_by_slice(trace, end))
            end->slice = add_arrival(trace, end);
        send_from(trace, source, end->slice);
        if (source->time > end->time)
            oddity_note(&trace->early_arrivals, end->line);
    }
    g_array_set_size(trace->arrivals, 0);
}
