#include "analysis/track.h"

#include "analysis/packed_ids.h"

enum {
    LEAF_SIZE = PACK_SIZE,
    FANOUT = 4,
    LEVEL_LIMIT = 16, /* LEAF_SIZE * FANOUT ^ (LEVEL_LIMIT - 1) is more than can be stored */
};

struct Track {
    TrackKind kind;
    PackedIds items;
    guint summarised;            /* how many items the summaries cover */
    GArray *levels[LEVEL_LIMIT]; /* of Span; level 0 summarises leaves of items */
    guint level_count;
    GArray *open_leaves; /* those that held an open span when they were summarised */
    GArray *leaf_depths; /* a queue's depth before each leaf */
    uint32_t depth;
};

static uint32_t item_at(const Track *track, guint index)
{
    return packed_ids_at(&track->items, index);
}

static Span *node_at(const Track *track, guint level, guint index)
{
    return &g_array_index(track->levels[level], Span, index);
}

static uint32_t depth_after(uint32_t depth, uint32_t step)
{
    return step & 1U ? depth + 1 : depth - (depth > 0);
}

void track_append(Track **track, TrackKind kind, uint32_t item)
{
    if (!*track) {
        *track = g_new(Track, 1);
        **track = (Track){
            .kind = kind,
            .open_leaves = g_array_new(FALSE, FALSE, sizeof(guint)),
            .leaf_depths = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        };
    }
    Track *self = *track;
    if (kind == TRACK_QUEUE) {
        if (self->items.count % LEAF_SIZE == 0)
            g_array_append_val(self->leaf_depths, self->depth);
        self->depth = depth_after(self->depth, item);
    }
    packed_ids_append(&self->items, item);
}

void track_free(Track *track)
{
    if (!track)
        return;
    for (guint level = 0; level < track->level_count; level++)
        g_array_unref(track->levels[level]);
    packed_ids_clear(&track->items);
    g_array_unref(track->open_leaves);
    g_array_unref(track->leaf_depths);
    g_free(track);
}

typedef struct {
    Interval interval;
    uint32_t value;
    bool exists;
} Extent;

static inline Extent lasting(Interval interval, uint32_t value)
{
    return (Extent){interval, value, true};
}

static inline Extent instant(Nanos position, uint32_t value)
{
    return lasting((Interval){position, position}, value);
}

/* Field by field, since copying whole spans took most of the time of reading a leaf. */
static inline void set_span(Span *span, Extent extent, uint32_t item)
{
    const Interval interval = extent.interval;
    span->start = interval.start;
    span->end = interval.end;
    span->filled = interval.end == NANOS_FOREVER ? 0 : (float)(interval.end - interval.start);
    span->value = extent.value;
    span->item = item;
    span->count = extent.exists;
    span->mixed = false;
}

static Nanos step_position(const Run *run, uint32_t step)
{
    const Interval queued = span_queued(&run->deliveries, step >> 1);
    return step & 1U || queued.end == NANOS_FOREVER ? queued.start : queued.end;
}

static inline Extent item_extent(TrackKind kind, const Run *run, uint32_t item)
{
    const Deliveries *all = &run->deliveries;
    switch (kind) {
    case TRACK_HANDLING:
        return lasting(span_handling(all, item), span_status(run, item));
    case TRACK_HITS:
    case TRACK_FLAGS:
        return span_was_started(all, item) || !delivery_is_over(all, item)
                   ? lasting(span_handling(all, item), 0)
                   : instant(span_whole(all, item).end, 0);
    case TRACK_BLOCKED:
        return span_blocks_sender(all, item) ? lasting(span_whole(all, item), STATUS_WAITING)
                                             : (Extent){0};
    case TRACK_AWAITING:
        return lasting(span_whole(all, item), STATUS_WAITING);
    case TRACK_SENDS:
        return instant(delivery_position(all, item, STAGE_SENT), STATUS_SENDING);
    case TRACK_FAULTS:
        return instant(span_whole(all, item).end, span_status(run, item));
    default: {
        const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, item);
        return instant(event->position, event->change);
    }
    }
}

/* A row's deliveries lie far apart, so each would wait for memory in its turn. */
__attribute__((always_inline)) static inline void fetch_ahead(TrackKind kind, const Deliveries *all,
                                                              const uint32_t *items, guint count)
{
    const bool from_start = kind == TRACK_HANDLING || kind == TRACK_HITS || kind == TRACK_FLAGS;
    const Stage first = from_start ? STAGE_STARTED : STAGE_SENT;
    const Stage second = kind == TRACK_QUEUE ? STAGE_STARTED : STAGE_ENDED;
    for (guint i = 0; kind != TRACK_MODULE && i < count; i++) {
        const DeliveryId id = kind == TRACK_QUEUE ? items[i] >> 1 : items[i];
        __builtin_prefetch(&DELIVERY_CELL(all, position[first], id));
        if (kind != TRACK_SENDS)
            __builtin_prefetch(&DELIVERY_CELL(all, position[second], id));
        if (kind == TRACK_HANDLING)
            __builtin_prefetch(&DELIVERY_CELL(all, state, id));
    }
}

/* Returns how many spans the leaf has. Some may have a count of 0, and stand for nothing. */
static guint read_leaf(const Track *track, const Run *run, guint leaf, Span spans[LEAF_SIZE])
{
    const guint first = leaf * LEAF_SIZE;
    const guint count = MIN(track->summarised - first, LEAF_SIZE);
    uint32_t items[LEAF_SIZE + 1];
    packed_ids_unpack(&track->items, leaf, items);
    fetch_ahead(track->kind, &run->deliveries, items, count);
    if (track->kind != TRACK_QUEUE) {
        for (guint i = 0; i < count; i++)
            set_span(&spans[i], item_extent(track->kind, run, items[i]), items[i]);
        return count;
    }
    uint32_t depth = g_array_index(track->leaf_depths, uint32_t, leaf);
    items[LEAF_SIZE] =
        first + LEAF_SIZE < track->summarised ? item_at(track, first + LEAF_SIZE) : 0;
    Nanos position = step_position(run, items[0]);
    for (guint i = 0; i < count; i++) {
        const guint index = first + i;
        const Nanos next =
            index + 1 < track->summarised ? step_position(run, items[i + 1]) : NANOS_UNKNOWN;
        depth = depth_after(depth, items[i]);
        set_span(&spans[i], (Extent){interval_until(position, next), depth, depth > 0}, index);
        position = next;
    }
    return count;
}

static Span summarise(TrackKind kind, const Span *spans, guint count)
{
    return span_summarise(track_summary_kind(kind), spans, count);
}

static void summarise_leaf(Track *track, const Run *run, guint leaf)
{
    Span spans[LEAF_SIZE];
    *node_at(track, 0, leaf) = summarise(track->kind, spans, read_leaf(track, run, leaf, spans));
    if (node_at(track, 0, leaf)->end == NANOS_FOREVER)
        g_array_append_val(track->open_leaves, leaf);
}

static void summarise_node(Track *track, guint level, guint index)
{
    const guint first = index * FANOUT;
    *node_at(track, level, index) = summarise(track->kind, node_at(track, level - 1, first),
                                              MIN(track->levels[level - 1]->len - first, FANOUT));
}

static void grow_levels(Track *track)
{
    guint size = (track->summarised + LEAF_SIZE - 1) / LEAF_SIZE;
    for (guint level = 0;; level++, size = (size + FANOUT - 1) / FANOUT) {
        if (level == track->level_count)
            track->levels[track->level_count++] = g_array_new(FALSE, TRUE, sizeof(Span));
        g_array_set_size(track->levels[level], size);
        if (size == 1)
            return;
    }
}

void track_refresh(Track *track, const Run *run)
{
    if (!track || (track->summarised == track->items.count && track->open_leaves->len == 0))
        return;
    /* The last old leaf is done again, because a queue's step ends where the next begins. */
    guint first_new = track->summarised == 0 ? 0 : (track->summarised - 1) / LEAF_SIZE;
    track->summarised = track->items.count;
    grow_levels(track);

    g_autoptr(GArray) reopened = track->open_leaves;
    track->open_leaves = g_array_new(FALSE, FALSE, sizeof(guint));
    guint *old = (guint *)(void *)reopened->data;
    for (guint i = 0; i < reopened->len && old[i] < first_new; i++)
        summarise_leaf(track, run, old[i]);
    for (guint leaf = first_new; leaf < track->levels[0]->len; leaf++)
        summarise_leaf(track, run, leaf);

    for (guint level = 1; level < track->level_count; level++) {
        first_new /= FANOUT;
        for (guint i = 0; i < reopened->len; i++) {
            old[i] /= FANOUT;
            if (i == 0 || old[i] != old[i - 1])
                summarise_node(track, level, old[i]);
        }
        for (guint index = first_new; index < track->levels[level]->len; index++)
            summarise_node(track, level, index);
    }
}

typedef struct {
    const Track *track;
    const Run *run;
    Interval window;
    Grain grain;
    SpanVisitor *visit;
    void *data;
} Visit;

static bool touches(const Span *span, Interval window)
{
    return span->count > 0 && span->start <= window.end && span->end >= window.start;
}

static bool is_fine_enough(const Visit *visit, const Span *node)
{
    const Grain grain = visit->grain;
    if (grain.any > 0 && node->end <= node->start + grain.any)
        return true;
    return grain.profiled > 0 && node->end <= node->start + grain.profiled &&
           (!node->mixed || visit->track->kind == TRACK_QUEUE) &&
           (node->end - node->start) / LONGEST_FULL * node->longest < grain.item;
}

static void visit_node(const Visit *visit, guint level, guint index)
{
    const Span *node = node_at(visit->track, level, index);
    if (!touches(node, visit->window))
        return;
    if (is_fine_enough(visit, node)) {
        visit->visit(node, visit->data);
    } else if (level > 0) {
        const guint end = MIN((index + 1) * FANOUT, visit->track->levels[level - 1]->len);
        for (guint child = index * FANOUT; child < end; child++)
            visit_node(visit, level - 1, child);
    } else {
        Span spans[LEAF_SIZE];
        const guint count = read_leaf(visit->track, visit->run, index, spans);
        for (guint i = 0; i < count; i++) {
            if (touches(&spans[i], visit->window))
                visit->visit(&spans[i], visit->data);
        }
    }
}

void track_visit(const Track *track, const Run *run, Interval window, Grain grain,
                 SpanVisitor *visit, void *data)
{
    if (track && track->level_count > 0)
        visit_node(&(Visit){track, run, window, grain, visit, data}, track->level_count - 1, 0);
}

typedef struct {
    const Track *track;
    const Run *run;
    Span origin;
    Direction direction;
    Span *found;
} Search;

static bool lies_beyond(const Span *span, const Span *origin, Direction direction)
{
    if (span->start != origin->start)
        return (span->start > origin->start) == (direction == DIRECTION_FORWARD);
    return span->item != origin->item &&
           (span->item > origin->item) == (direction == DIRECTION_FORWARD);
}

static void search_node(const Search *search, guint level, guint index)
{
    const bool forward = search->direction == DIRECTION_FORWARD;
    const Span *found = search->found;
    const Interval remaining =
        forward ? (Interval){search->origin.start, found->count ? found->start : NANOS_FOREVER}
                : (Interval){found->count ? found->start : NANOS_UNKNOWN, search->origin.start};
    if (!touches(node_at(search->track, level, index), remaining))
        return;
    if (level > 0) {
        const guint count = MIN(search->track->levels[level - 1]->len - index * FANOUT, FANOUT);
        for (guint i = 0; i < count; i++)
            search_node(search, level - 1, index * FANOUT + (forward ? i : count - 1 - i));
        return;
    }
    Span spans[LEAF_SIZE];
    const guint count = read_leaf(search->track, search->run, index, spans);
    for (const Span *span = spans; span < spans + count; span++) {
        if (span->count > 0 && lies_beyond(span, &search->origin, search->direction) &&
            (found->count == 0 || lies_beyond(found, span, search->direction)))
            *search->found = *span;
    }
}

void track_find(const Track *track, const Run *run, Nanos start, uint32_t item, Direction direction,
                Span *found)
{
    if (track && track->level_count > 0)
        search_node(&(Search){track, run, {.start = start, .item = item}, direction, found},
                    track->level_count - 1, 0);
}

static Span queue_step_at(const Track *track, const Run *run, Nanos position)
{
    Span step = {0};
    track_find(track, run, position, UINT32_MAX, DIRECTION_BACK, &step);
    return step.count > 0 && step.end > position ? step : (Span){0};
}

DeliveryId track_queue_member(const Track *track, const Run *run, Nanos position, uint32_t place)
{
    const Span step = queue_step_at(track, run, position);
    uint32_t remaining = step.value;
    for (guint index = step.item + 1; remaining >= place && remaining > 0 && index-- > 0;) {
        const uint32_t item = item_at(track, index);
        if (item & 1U && span_queued(&run->deliveries, item >> 1).end > position &&
            remaining-- == place)
            return item >> 1;
    }
    return DELIVERY_NONE;
}
