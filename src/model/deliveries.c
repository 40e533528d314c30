#include "model/deliveries.h"

#include <sys/mman.h>
#include <unistd.h>

const char *outcome_name(Outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_OPEN] = "open",       [OUTCOME_DONE] = "done",
        [OUTCOME_REPLIED] = "replied", [OUTCOME_UNANSWERED] = "unanswered",
        [OUTCOME_FAILED] = "failed",   [OUTCOME_DROPPED] = "dropped",
        [OUTCOME_LOST] = "lost",
    };
    return names[outcome];
}

const char *inferred_field_name(unsigned bit)
{
    static const char *const names[INFERRED_FIELD_COUNT] = {"parent",  "to",   "started", "ended",
                                                            "outcome", "from", "sent"};
    return names[bit];
}

static DeliveryChunk *chunk_new(void)
{
    DeliveryChunk *chunk = g_new0(DeliveryChunk, 1);
    atomic_init(&chunk->owners, 1);
    return chunk;
}

/* One call is quicker than a fault for each page. Should it fail, the faults do the same. */
static void map_usual_columns(DeliveryChunk *chunk)
{
#ifdef MADV_POPULATE_WRITE
    char *page = (char *)chunk - (uintptr_t)chunk % (uintptr_t)getpagesize();
    madvise(page, (size_t)((char *)chunk->wide_route - page), MADV_POPULATE_WRITE);
#else
    (void)chunk;
#endif
}

static void chunk_release(DeliveryChunk *chunk)
{
    if (atomic_fetch_sub(&chunk->owners, 1) == 1)
        g_free(chunk);
}

/* Columns that were never written take no memory, and must not in the copy. */
static DeliveryChunk *chunk_copy(const DeliveryChunk *chunk)
{
    static const char zeros[4096];
    const size_t contents = offsetof(DeliveryChunk, owners);
    DeliveryChunk *copy = chunk_new();
    for (size_t at = 0; at < contents; at += sizeof zeros) {
        const size_t size = MIN(sizeof zeros, contents - at);
        if (memcmp((const char *)chunk + at, zeros, size) != 0)
            memcpy((char *)copy + at, (const char *)chunk + at, size);
    }
    return copy;
}

static const DeliveryChunk *chunk_of(const Deliveries *all, DeliveryId id)
{
    return all->chunks[id >> CHUNK_BITS];
}

G_GNUC_NO_INLINE static void take_own_copy(DeliveryChunk **chunk)
{
    DeliveryChunk *shared = *chunk;
    *chunk = chunk_copy(shared);
    chunk_release(shared);
}

static inline DeliveryChunk *own_chunk(Deliveries *all, DeliveryId id)
{
    DeliveryChunk **chunk = &all->chunks[id >> CHUNK_BITS];
    if (G_UNLIKELY(atomic_load_explicit(&(*chunk)->owners, memory_order_acquire) > 1))
        take_own_copy(chunk);
    return *chunk;
}

#define OWN_CELL(all, column, id) (own_chunk(all, id)->column[(id) % CHUNK_SIZE])

static uint32_t chunk_count(const Deliveries *all)
{
    return all->count == 0 ? 0 : (all->count >> CHUNK_BITS) + 1;
}

void deliveries_clear(Deliveries *all)
{
    for (uint32_t i = 0; i < chunk_count(all); i++) {
        if (all->chunks[i] != all->scrap)
            chunk_release(all->chunks[i]);
    }
    g_clear_pointer(&all->scrap, chunk_release);
    g_free(all->chunks);
    *all = (Deliveries){0};
}

Deliveries deliveries_copy(const Deliveries *all)
{
    Deliveries copy = *all;
    copy.chunks = g_new(DeliveryChunk *, chunk_count(all));
    copy.scrap = all->scrap ? chunk_copy(all->scrap) : NULL;
    for (uint32_t i = 0; i < chunk_count(all); i++) {
        const bool forgotten = all->chunks[i] == all->scrap;
        copy.chunks[i] = forgotten ? copy.scrap : all->chunks[i];
        if (!forgotten)
            atomic_fetch_add(&copy.chunks[i]->owners, 1);
    }
    return copy;
}

void deliveries_set_route(Deliveries *all, DeliveryId id, RouteId route)
{
    OWN_CELL(all, narrow_route, id) = (uint16_t)MIN(route, UINT16_MAX);
    if (route >= UINT16_MAX)
        OWN_CELL(all, wide_route, id) = route;
}

DeliveryId deliveries_add(Deliveries *all, RouteId route, DeliveryId parent, DeliveryId send)
{
    const DeliveryId id = ++all->count;
    if (id == 1 || id % CHUNK_SIZE == 0) {
        all->chunks = g_renew(DeliveryChunk *, all->chunks, (id >> CHUNK_BITS) + 1);
        all->chunks[id >> CHUNK_BITS] = chunk_new();
        if (id > 1)
            map_usual_columns(own_chunk(all, id));
        own_chunk(all, id)->lowest_parent = UINT32_MAX;
        own_chunk(all, id)->lowest_enclosing = UINT32_MAX;
    }
    DeliveryChunk *chunk = own_chunk(all, id);
    const size_t row = id % CHUNK_SIZE;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        chunk->position[stage][row] = NANOS_UNKNOWN;
    deliveries_set_route(all, id, route);
    chunk->parent[row] = parent;
    const uint32_t distance = send == DELIVERY_NONE ? 0 : id - send;
    chunk->send_distance[row] = (uint8_t)MIN(distance, UINT8_MAX);
    if (distance >= UINT8_MAX)
        chunk->wide_send[row] = send;
    if (parent != DELIVERY_NONE)
        chunk->lowest_parent = MIN(chunk->lowest_parent, parent);
    return id;
}

static void cover_line(DeliveryChunk *chunk, LineNumber line)
{
    chunk->last_line = MAX(chunk->last_line, line);
}

void deliveries_set_stage(Deliveries *all, DeliveryId id, Stage stage, Moment moment)
{
    DeliveryChunk *chunk = own_chunk(all, id);
    chunk->position[stage][id % CHUNK_SIZE] = moment.position;
    chunk->line[stage][id % CHUNK_SIZE] = moment.line;
    if (stage == STAGE_SENT && id - 1 > all->forgotten &&
        moment.line < delivery_line(all, id - 1, STAGE_SENT))
        all->out_of_line_order = true;
    DeliveryState *state = &chunk->state[id % CHUNK_SIZE];
    const unsigned others = state->timed_stages & ~(1U << stage);
    state->timed_stages = (others | (unsigned)moment.timed << stage) & 7U;
    cover_line(chunk, moment.line);
}

void deliveries_set_enclosing(Deliveries *all, DeliveryId id, DeliveryId enclosing)
{
    DeliveryChunk *chunk = own_chunk(all, id);
    OWN_CELL(all, enclosing, id) = enclosing;
    chunk->lowest_enclosing = MIN(chunk->lowest_enclosing, enclosing);
    chunk->highest_enclosing = MAX(chunk->highest_enclosing, enclosing);
}

void deliveries_set_outcome(Deliveries *all, DeliveryId id, Outcome outcome)
{
    OWN_CELL(all, state, id).outcome = outcome & 7U;
}

void deliveries_mark_inferred(Deliveries *all, DeliveryId id, Inferred fields)
{
    OWN_CELL(all, state, id).inferred |= fields & INFERRED_MASK;
}

void deliveries_unmark_inferred(Deliveries *all, DeliveryId id, Inferred fields)
{
    OWN_CELL(all, state, id).inferred &= ~(unsigned)fields & INFERRED_MASK;
}

void deliveries_set_data_lines(Deliveries *all, DeliveryId id, uint32_t count)
{
    count = MIN(count, (uint32_t)DATA_LINES_LIMIT);
    OWN_CELL(all, state, id).data_lines = count & DATA_LINES_LIMIT;
    cover_line(own_chunk(all, id), delivery_first_data_line(all, id) - 1 + count);
}

void deliveries_set_payload(Deliveries *all, DeliveryId id, PayloadSpan span, LineNumber last_line)
{
    if (span.length == 0 || id <= all->forgotten)
        return;
    OWN_CELL(all, payload, id) = span;
    deliveries_set_data_lines(all, id, last_line - span.line + 1);
}

void deliveries_forget(Deliveries *all, DeliveryId last)
{
    for (uint32_t i = all->forgotten >> CHUNK_BITS; i < last >> CHUNK_BITS; i++) {
        if (all->scrap)
            chunk_release(all->chunks[i]);
        else
            all->scrap = own_chunk(all, i << CHUNK_BITS);
        all->chunks[i] = all->scrap;
    }
    all->forgotten = last;
}

static bool owns_line(const Deliveries *all, DeliveryId id, LineNumber line)
{
    return delivery_line(all, id, STAGE_SENT) == line ||
           delivery_line(all, id, STAGE_ENDED) == line ||
           delivery_line(all, id, STAGE_STARTED) == line ||
           line - delivery_first_data_line(all, id) < delivery_data_lines(all, id);
}

DeliveryId deliveries_first_sent_after(const Deliveries *all, LineNumber line)
{
    DeliveryId low = all->forgotten;
    for (DeliveryId high = all->out_of_line_order ? low : all->count; low < high;) {
        const DeliveryId middle = high - (high - low) / 2;
        if (delivery_line(all, middle, STAGE_SENT) <= line)
            low = middle;
        else
            high = middle - 1;
    }
    return low + 1;
}

DeliveryId deliveries_at_line(const Deliveries *all, LineNumber line)
{
    const DeliveryId last =
        all->out_of_line_order ? all->count : deliveries_first_sent_after(all, line) - 1;
    for (DeliveryId id = last; id > all->forgotten; id--) {
        if (chunk_of(all, id)->last_line < line)
            id = MAX(id - id % CHUNK_SIZE, 1);
        else if (owns_line(all, id, line))
            return id;
    }
    return DELIVERY_NONE;
}

DeliveryId deliveries_next_child(const Deliveries *all, DeliveryId parent, DeliveryId after)
{
    for (DeliveryId id = MAX(parent, after);
         (id = deliveries_skip_younger(all, id + 1, parent)) <= all->count;) {
        if (delivery_parent(all, id) == parent)
            return id;
    }
    return DELIVERY_NONE;
}

DeliveryId deliveries_next_enclosed(const Deliveries *all, DeliveryId enclosing, DeliveryId after)
{
    for (DeliveryId id = MAX(after, all->forgotten) + 1; id <= all->count; id++) {
        const DeliveryChunk *chunk = chunk_of(all, id);
        if (enclosing < chunk->lowest_enclosing || enclosing > chunk->highest_enclosing)
            id |= CHUNK_SIZE - 1;
        else if (DELIVERY_CELL(all, enclosing, id) == enclosing)
            return id;
    }
    return DELIVERY_NONE;
}
