#include "readers/json/slices.h"

#include "base/time_sort.h"

Slices slices_new(Run *run, SourceId source, const LoadOptions *options)
{
    return (Slices){
        .run = run,
        .options = options,
        .clock = source_clock_new(run, source),
        .first_source = source,
        .witnessed = stretch_new(),
        .plausible = {NANOS_UNKNOWN, NANOS_FOREVER},
        .all = g_array_new(FALSE, FALSE, sizeof(Slice)),
        .ancestors = g_array_new(FALSE, FALSE, sizeof(SliceId)),
    };
}

bool slices_finish(Slices *slices, GError **error)
{
    warn_of_wild_times(slices->run, slices->strays.count, slices->strays.first_line);
    g_array_unref(slices->all);
    g_array_unref(slices->ancestors);
    return source_clock_finish(&slices->clock, error);
}

SliceId slices_add(Slices *slices, const Slice *slice)
{
    Slice *added = slice_at(slices, g_array_append_vals(slices->all, slice, 1)->len);
    added->sent = slice->start;
    added->sent_line = added->end_line = slice->line;
    stretch_note(&slices->witnessed, slice->start, slice->line);
    if (slice->end != NANOS_UNKNOWN) {
        stretch_note(&slices->witnessed, slice->end, slice->line);
        stretch_note_handler(&slices->witnessed, slice->to);
    }
    return slices_count(slices);
}

static bool is_sound(const Slices *slices, Nanos time)
{
    return time >= slices->stretch.start && time <= slices->stretch.end;
}

static Moment moment_of(Slices *slices, Nanos time, LineNumber line)
{
    if (is_sound(slices, time))
        return source_clock_read_sound(&slices->clock, timestamp_of(time), line);
    Source *source = run_source(slices->run, slices->clock.source);
    while (time % source->tick != 0)
        source->tick /= 10;
    return (Moment){time + source->offset, line, true};
}

void slices_start_clock(Slices *slices, const GArray *dated)
{
    const StretchVerdict verdict = stretch_verdict(&slices->witnessed);
    warn_of_suspect_end(slices->run, verdict.suspect_line);
    slices->stretch = slices->plausible;
    if (verdict.wild_lines > 0)
        slices->stretch = (Interval){MAX(slices->plausible.start, verdict.covered.start),
                                     MIN(slices->plausible.end, verdict.covered.end)};
    guint first = 0;
    while (first < dated->len && g_array_index(dated, Dated, first).time < slices->stretch.start)
        first++;
    if (first < dated->len && !slices->clock.saw_time)
        moment_of(slices, g_array_index(dated, Dated, first).time,
                  log_text_line_count(slices->run->text));
}

static void record_end(Slices *slices, const Slice *slice)
{
    if (slice->end == NANOS_UNKNOWN || slice->outcome == OUTCOME_OPEN ||
        !delivery_exists(&slices->run->deliveries, slice->delivery))
        return;
    Moment ended = moment_of(slices, slice->end, slice->end_line);
    ended.timed = slice->outcome != OUTCOME_LOST;
    run_set_stage(slices->run, slice->delivery, STAGE_ENDED, ended);
    deliveries_set_outcome(&slices->run->deliveries, slice->delivery, slice->outcome);
}

static void add_delivery(Slices *slices, Slice *slice)
{
    Run *run = slices->run;
    if (slices->first_source + 1 < run->sources->len)
        slices->clock.source = log_text_place(run->text, slice->line).source;
    if ((slice->inferred & INFERRED_SENT) && !is_sound(slices, slice->sent) &&
        is_sound(slices, slice->start))
        slice->sent = slice->start;
    const Moment sent = moment_of(slices, slice->sent, slice->sent_line);
    if (!source_clock_admits(&slices->clock, slices->options, sent))
        return;
    if (!is_sound(slices, slice->start) ||
        (slice->end != NANOS_UNKNOWN && !is_sound(slices, slice->end)))
        oddity_note(&slices->strays, slice->line);
    const Route route = {
        .kind = slice->kind,
        .name = slice->name,
        .from = slice->from,
        .to = slice->to,
        .source = slices->clock.source,
        .expects_reply = (slice->flags & SLICE_EXPECTS_REPLY) != 0,
        .in_background = (slice->flags & SLICE_IN_BACKGROUND) != 0,
        .is_incomplete = (slice->flags & SLICE_INCOMPLETE) != 0,
    };
    const DeliveryId parent =
        slice->parent == SLICE_NONE ? DELIVERY_NONE : slice_at(slices, slice->parent)->delivery;
    const DeliveryId id = run_add_delivery(run, &route, sent, parent, DELIVERY_NONE);
    slice->delivery = id;
    if (!(slice->flags & SLICE_UNSTARTED))
        run_set_stage(run, id, STAGE_STARTED,
                      slice->start == slice->sent ? (Moment){sent.position, slice->line, true}
                                                  : moment_of(slices, slice->start, slice->line));
    record_end(slices, slice);
    deliveries_mark_inferred(&run->deliveries, id, slice->inferred);
    const PayloadSpan data = {slice->line, slice->data_column, slice->data_length};
    deliveries_set_payload(&run->deliveries, id, data, slice->line);
}

static bool visit(const Slices *slices, SliceId id)
{
    if (id == SLICE_NONE || slice_at(slices, id)->flags & SLICE_VISITED)
        return false;
    slice_at(slices, id)->flags |= SLICE_VISITED;
    return true;
}

void slices_deliver(Slices *slices, SliceId id)
{
    if (!visit(slices, id))
        return;
    GArray *ancestors = slices->ancestors;
    for (SliceId up = slice_at(slices, id)->parent; visit(slices, up);
         up = slice_at(slices, up)->parent)
        g_array_append_val(ancestors, up);
    for (; ancestors->len > 0; g_array_set_size(ancestors, ancestors->len - 1))
        add_delivery(slices,
                     slice_at(slices, g_array_index(ancestors, SliceId, ancestors->len - 1)));
    add_delivery(slices, slice_at(slices, id));
}

void slices_nest(const Slices *slices, SliceId id)
{
    Deliveries *all = &slices->run->deliveries;
    const Slice *slice = slice_at(slices, id);
    if (slice->enclosing == SLICE_NONE || !delivery_exists(all, slice->delivery))
        return;
    const DeliveryId enclosing = slice_at(slices, slice->enclosing)->delivery;
    if (enclosing != DELIVERY_NONE && enclosing != slice->delivery)
        deliveries_set_enclosing(all, slice->delivery, enclosing);
}

void slices_end(Slices *slices, SliceId id, Nanos end, LineNumber line)
{
    Slice *slice = slice_at(slices, id);
    slice->end = end;
    slice->end_line = line;
    record_end(slices, slice);
}

static guint hash_key(const void *key)
{
    return (guint)(*(const uint64_t *)key >> 32 ^ *(const uint64_t *)key);
}

typedef struct {
    uint64_t key;
    uint32_t number;
} Entry;

GHashTable *id_table_new(void)
{
    return g_hash_table_new_full(hash_key, g_int64_equal, g_free, NULL);
}

uint32_t id_table_get(GHashTable *table, uint64_t key)
{
    const Entry *entry = g_hash_table_lookup(table, &key);
    return entry ? entry->number : 0;
}

uint32_t id_table_set(GHashTable *table, uint64_t key, uint32_t number)
{
    Entry *entry = g_hash_table_lookup(table, &key);
    const uint32_t before = entry ? entry->number : 0;
    if (number == 0)
        g_hash_table_remove(table, &key);
    else if (entry)
        entry->number = number;
    else
        g_hash_table_add(table, g_memdup2(&(Entry){key, number}, sizeof(Entry)));
    return before;
}
