/* The deliveries of a run, as columns in chunks. A delivery is one message reaching
 * one receiver. The layout is public only so that loops over millions of them can be inlined. */
#pragma once

#include "base/nanos.h"
#include "model/log_text.h"

#include <stdatomic.h>

/* Counts from 1 and never changes. A parent comes before what it sent; where a log allows it, ids
 * are also in the order of first lines. */
typedef uint32_t DeliveryId;
#define DELIVERY_NONE ((DeliveryId)0)

typedef uint32_t RouteId;

typedef enum { STAGE_SENT, STAGE_STARTED, STAGE_ENDED, STAGE_COUNT } Stage;

typedef enum {
    OUTCOME_OPEN,
    OUTCOME_DONE,
    OUTCOME_REPLIED,
    OUTCOME_UNANSWERED,
    OUTCOME_FAILED,
    OUTCOME_DROPPED,
    OUTCOME_LOST,
    OUTCOME_COUNT,
} Outcome;

/* Bits for the fields whose values were inferred rather than logged. */
typedef enum {
    INFERRED_NOTHING = 0,
    INFERRED_PARENT = 1 << 0,
    INFERRED_TO = 1 << 1,
    INFERRED_STARTED = 1 << 2,
    INFERRED_ENDED = 1 << 3,
    INFERRED_OUTCOME = 1 << 4,
    INFERRED_FROM = 1 << 5,
    INFERRED_SENT = 1 << 6,
} Inferred;

enum { INFERRED_FIELD_COUNT = 7, INFERRED_MASK = (1 << INFERRED_FIELD_COUNT) - 1 };

/* The field that a bit, counted from 0, stands for. */
const char *inferred_field_name(unsigned bit);

/* When and where a stage was reached. The position is its place on the chart: the logged time
 * plus a fraction of a tick that keeps the log's order, or a stand-in if no time was logged. */
typedef struct {
    Nanos position;
    LineNumber line;
    bool timed;
} Moment;

/* A payload that is not whole lines: bytes from a column on, line ends included. */
typedef struct {
    LineNumber line; /* LINE_NONE if the payload is the lines after that of STAGE_STARTED */
    uint32_t column, length;
} PayloadSpan;

enum { DATA_LINES_BITS = 19, DATA_LINES_LIMIT = (1 << DATA_LINES_BITS) - 1 };

typedef struct {
    unsigned outcome : 3;
    unsigned inferred : INFERRED_FIELD_COUNT;
    unsigned timed_stages : STAGE_COUNT;
    unsigned data_lines : DATA_LINES_BITS; /* how many the payload touches */
} DeliveryState;

enum { CHUNK_BITS = 14, CHUNK_SIZE = 1 << CHUNK_BITS };

typedef struct {
    /* The padding keeps one delivery's cells from all falling in the same cache set. */
    Nanos position[STAGE_COUNT][CHUNK_SIZE + 8];
    LineNumber line[STAGE_COUNT][CHUNK_SIZE + 16];
    DeliveryId parent[CHUNK_SIZE + 16];
    DeliveryState state[CHUNK_SIZE + 16];
    /* The greatest value of either means that it is too narrow, and that the wide one has it. */
    uint16_t narrow_route[CHUNK_SIZE + 32];
    uint8_t send_distance[CHUNK_SIZE + 64];
    /* Most logs never write these, so their pages take no memory. */
    RouteId wide_route[CHUNK_SIZE + 16];
    DeliveryId wide_send[CHUNK_SIZE + 16];
    DeliveryId enclosing[CHUNK_SIZE + 16];
    PayloadSpan payload[CHUNK_SIZE];
    /* Bounds that let a search skip the chunk. */
    LineNumber last_line;
    DeliveryId lowest_parent;
    DeliveryId lowest_enclosing, highest_enclosing;
    atomic_uint owners; /* with more than one, it is copied before it is changed */
} DeliveryChunk;

typedef struct {
    DeliveryChunk **chunks;
    uint32_t count;       /* the highest id */
    uint32_t forgotten;   /* ids up to this have left a sliding window */
    DeliveryChunk *scrap; /* stands in for their chunks, so that a stale id is harmless */
    bool out_of_line_order;
} Deliveries;

#define FOR_EACH_DELIVERY(id, all)                                                                 \
    for (DeliveryId id = (all)->forgotten + 1; (id) <= (all)->count; (id)++)

static inline bool delivery_exists(const Deliveries *all, DeliveryId id)
{
    return id > all->forgotten && id <= all->count;
}

static inline uint32_t deliveries_kept(const Deliveries *all)
{
    return all->count - all->forgotten;
}

#define DELIVERY_CELL(all, column, id)                                                             \
    (((const DeliveryChunk *)(all)->chunks[(id) >> CHUNK_BITS])->column[(id) % CHUNK_SIZE])

/* NANOS_UNKNOWN if the stage was not reached. */
static inline Nanos delivery_position(const Deliveries *all, DeliveryId id, Stage stage)
{
    return DELIVERY_CELL(all, position[stage], id);
}

static inline LineNumber delivery_line(const Deliveries *all, DeliveryId id, Stage stage)
{
    return DELIVERY_CELL(all, line[stage], id);
}

static inline bool delivery_is_timed(const Deliveries *all, DeliveryId id, Stage stage)
{
    return (DELIVERY_CELL(all, state, id).timed_stages & 1U << stage) != 0;
}

/* The delivery whose handler sent this one. */
static inline DeliveryId delivery_parent(const Deliveries *all, DeliveryId id)
{
    const DeliveryId parent = DELIVERY_CELL(all, parent, id);
    return parent > all->forgotten ? parent : DELIVERY_NONE;
}

/* The delivery of the same module inside whose handling this one is handled. */
static inline DeliveryId delivery_enclosing(const Deliveries *all, DeliveryId id)
{
    const DeliveryId enclosing = DELIVERY_CELL(all, enclosing, id);
    return delivery_exists(all, enclosing) ? enclosing : DELIVERY_NONE;
}

/* The first delivery of the same broadcast, which may be this one. */
static inline DeliveryId delivery_send(const Deliveries *all, DeliveryId id)
{
    const uint8_t distance = DELIVERY_CELL(all, send_distance, id);
    return distance != UINT8_MAX ? id - distance : DELIVERY_CELL(all, wide_send, id);
}

static inline RouteId delivery_route(const Deliveries *all, DeliveryId id)
{
    const uint16_t route = DELIVERY_CELL(all, narrow_route, id);
    return route != UINT16_MAX ? route : DELIVERY_CELL(all, wide_route, id);
}

/* Whether nothing more can happen to it. */
static inline bool delivery_is_over(const Deliveries *all, DeliveryId id)
{
    return delivery_position(all, id, STAGE_ENDED) != NANOS_UNKNOWN;
}

static inline Outcome delivery_outcome(const Deliveries *all, DeliveryId id)
{
    return (Outcome)DELIVERY_CELL(all, state, id).outcome;
}

static inline Inferred delivery_inferred(const Deliveries *all, DeliveryId id)
{
    return (Inferred)DELIVERY_CELL(all, state, id).inferred;
}

static inline uint32_t delivery_data_lines(const Deliveries *all, DeliveryId id)
{
    return DELIVERY_CELL(all, state, id).data_lines;
}

static inline LineNumber delivery_first_data_line(const Deliveries *all, DeliveryId id)
{
    const LineNumber line = DELIVERY_CELL(all, payload, id).line;
    return line != LINE_NONE ? line : delivery_line(all, id, STAGE_STARTED) + 1;
}

static inline bool outcome_is_fault(Outcome outcome)
{
    return outcome >= OUTCOME_UNANSWERED;
}

const char *outcome_name(Outcome outcome);

void deliveries_clear(Deliveries *all);

/* A copy that shares their memory for as long as it can. Another thread may have it. */
Deliveries deliveries_copy(const Deliveries *all);

/* `send` is DELIVERY_NONE for the first delivery of a send. */
DeliveryId deliveries_add(Deliveries *all, RouteId route, DeliveryId parent, DeliveryId send);
void deliveries_set_route(Deliveries *all, DeliveryId id, RouteId route);
void deliveries_set_stage(Deliveries *all, DeliveryId id, Stage stage, Moment moment);
void deliveries_set_enclosing(Deliveries *all, DeliveryId id, DeliveryId enclosing);
void deliveries_set_outcome(Deliveries *all, DeliveryId id, Outcome outcome);
void deliveries_mark_inferred(Deliveries *all, DeliveryId id, Inferred fields);
void deliveries_unmark_inferred(Deliveries *all, DeliveryId id, Inferred fields);
void deliveries_set_data_lines(Deliveries *all, DeliveryId id, uint32_t count);

/* The span ends on `last_line`. An empty one is no payload. */
void deliveries_set_payload(Deliveries *all, DeliveryId id, PayloadSpan span, LineNumber last_line);

/* Frees the deliveries up to and including `last`. */
void deliveries_forget(Deliveries *all, DeliveryId last);

/* May be one past the last. Out of line order, it is simply the first delivery. */
DeliveryId deliveries_first_sent_after(const Deliveries *all, LineNumber line);

/* The delivery that was sent, started or ended on this line, or whose payload it holds. */
DeliveryId deliveries_at_line(const Deliveries *all, LineNumber line);

/* The first delivery from `id` on whose parent may be no higher than `highest_parent`. It may be
 * past the last. */
static inline DeliveryId deliveries_skip_younger(const Deliveries *all, DeliveryId id,
                                                 DeliveryId highest_parent)
{
    while (id <= all->count && all->chunks[id >> CHUNK_BITS]->lowest_parent > highest_parent)
        id = (id | (CHUNK_SIZE - 1)) + 1;
    return id;
}

/* The first delivery after `after` that the handler of `parent` sent. */
DeliveryId deliveries_next_child(const Deliveries *all, DeliveryId parent, DeliveryId after);

/* The first delivery after `after` that `enclosing` encloses directly. */
DeliveryId deliveries_next_enclosed(const Deliveries *all, DeliveryId enclosing, DeliveryId after);
