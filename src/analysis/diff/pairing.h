/* The deliveries of two runs, sorted by name into the handlers that the runs have between them. */
#pragma once

#include "model/run.h"

typedef enum { SIDE_OLD, SIDE_NEW, BOTH_SIDES } RunSide;

static inline RunSide other_side(RunSide side)
{
    return side == SIDE_OLD ? SIDE_NEW : SIDE_OLD;
}

typedef struct Handler Handler;

/* The commonest of many handlers, if one has a majority. */
typedef struct {
    Handler *leader;
    uint32_t lead;
} Vote;

/* One message at one receiver. Its symbols are the pairing's own. */
struct Handler {
    uint32_t index;
    Symbol name, to;
    Symbol from;              /* SYMBOL_NONE unless one known module sends it */
    uint32_t sender_count;    /* of the known ones */
    GArray *sent[BOTH_SIDES]; /* of DeliveryId, in order of sending */
    bool has_unknown_sender[BOTH_SIDES];
    uint32_t waits[BOTH_SIDES]; /* how often it waited for a reply or a nested handler */
    Nanos tick;                 /* of the coarsest clock that timed it */
    Vote parent;                /* who sends it */
    Vote waiter;                /* who waits for it */
};

/* What one known sender sent to a handler. */
typedef struct {
    Handler *handler;
    Symbol from;
    GArray *sent[BOTH_SIDES];
} Link;

typedef struct {
    const Run *run;
    uint32_t count;
    /* These are by id less the forgotten. */
    Nanos *waited;     /* how much of its handling went to replies and nested handlers */
    uint32_t *ordinal; /* its place in the order of sending */
    /* From the first message to the last that no handler caused: queues drain for longer. */
    Interval driven;
} PairedRun;

typedef struct {
    PairedRun runs[BOTH_SIDES];
    bool timed; /* both have times */
    /* The new run's length over the old one's. Without times, the counts tell it. */
    double growth;
    Symbols *names;
    GPtrArray *handlers, *links;
} Pairing;

/* Borrows the runs, which must not change. */
Pairing *pairing_new(const Run *old, const Run *new);
void pairing_free(Pairing *pairing);

static inline DeliveryId id_at(const GArray *ids, guint index)
{
    return g_array_index(ids, DeliveryId, index);
}

/* How far through the driven part of its run a delivery was sent: 0 at its start, 1 at its end. */
double pairing_progress(const Pairing *pairing, RunSide side, DeliveryId id);

/* Of the driven part: nanoseconds, or without times, old runs. */
double pairing_length(const Pairing *pairing, RunSide side);
