/* Whose handler sent what: as logged, and inferred where a log cannot say. */
#pragma once

#include "base/bitset.h"
#include "model/run.h"

/* The deliveries that one timing contract must answer, and those that could be its answers. */
typedef struct {
    const Bitset *requests, *answers;
    Nanos open_from; /* later requests may be answered after the log's end */
} Exchange;

typedef struct {
    const Run *run;
    DeliveryId *parents; /* by slot; NULL if the logs tell them all */
    Bitset loose;        /* sendings that may have a cause which is neither logged nor inferred */
} Parentage;

/* `exchanges` is of Exchange. Without its beginning, a log's messages cannot be counted off. */
Parentage parentage_trace(const Run *run, const GArray *exchanges, bool lacks_beginning);
void parentage_clear(Parentage *parentage);

/* Unlike a logged parent, an inferred one may have a higher id than its child. */
static inline DeliveryId parentage_parent(const Parentage *parentage, DeliveryId id)
{
    const Deliveries *all = &parentage->run->deliveries;
    return parentage->parents ? parentage->parents[id - all->forgotten] : delivery_parent(all, id);
}

static inline bool parentage_is_inferred(const Parentage *parentage, DeliveryId id)
{
    const Deliveries *all = &parentage->run->deliveries;
    return (delivery_inferred(all, id) & INFERRED_PARENT) ||
           parentage_parent(parentage, id) != delivery_parent(all, id);
}
