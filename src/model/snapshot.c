#include "model/snapshot.h"

enum { CHUNKS_PER_STEP = 4 };

static void append_all(GArray *to, const GArray *from)
{
    g_array_append_vals(to, from->data, from->len);
}

Snapshot snapshot_begin(const Run *run)
{
    Run *copy = run_new();
    copy->axis = run->axis;
    copy->clock = run->clock;
    copy->midnight = run->midnight;
    copy->deliveries.out_of_line_order = run->deliveries.out_of_line_order;
    copy->counts_steps = run->counts_steps;
    copy->asked = run->asked;
    copy->first_time = run->first_time;
    copy->extent = run->extent;
    copy->first_day = run->first_day;
    copy->in_time_order = run->in_time_order;
    append_all(copy->module_events, run->module_events);
    const DeliveryId last = run->deliveries.count;
    copy->deliveries.chunks = g_new0(DeliveryChunk *, (last >> CHUNK_BITS) + 1);
    return (Snapshot){copy, last};
}

/* These come last, since a delivery that was copied late may refer to something new. */
static void copy_tables(Run *copy, const Run *run)
{
    append_all(copy->sources, run->sources);
    append_all(copy->routes, run->routes);
    append_all(copy->remarks, run->remarks);
    for (Symbol symbol = 1; symbol <= symbols_count(run->symbols); symbol++)
        symbols_intern(copy->symbols, run_text(run, symbol));
}

/* Columns that were never written take no memory, and must not in the copy. */
static DeliveryChunk *copy_chunk(const DeliveryChunk *chunk)
{
    static const char zeros[4096];
    char *copy = g_malloc0(sizeof *chunk);
    for (size_t at = 0; at < sizeof *chunk; at += sizeof zeros) {
        const size_t size = MIN(sizeof zeros, sizeof *chunk - at);
        if (memcmp((const char *)chunk + at, zeros, size) != 0)
            memcpy(copy + at, (const char *)chunk + at, size);
    }
    return (DeliveryChunk *)(void *)copy;
}

bool snapshot_step(const Snapshot *snapshot, const Run *run)
{
    const Deliveries *from = &run->deliveries;
    Deliveries *to = &snapshot->copy->deliveries;
    for (int copied = 0; to->count < snapshot->last && copied < CHUNKS_PER_STEP;) {
        const uint32_t index = (to->count + 1) >> CHUNK_BITS;
        if (from->chunks[index] == from->scrap && to->scrap) {
            to->chunks[index] = to->scrap;
        } else {
            to->chunks[index] = copy_chunk(from->chunks[index]);
            to->scrap = from->chunks[index] == from->scrap ? to->chunks[index] : to->scrap;
            copied++;
        }
        to->count = MIN(((index + 1) << CHUNK_BITS) - 1, snapshot->last);
    }
    if (to->count < snapshot->last)
        return true;
    to->forgotten = MIN(from->forgotten, to->count);
    copy_tables(snapshot->copy, run);
    return false;
}
