/* Information passing from one module to another, at positions that put each module's events in
 * their order. These are the logged ones, but for the hosts of a vector-clock log whose times go
 * backward. */
#pragma once

#include "model/run.h"

typedef struct {
    Symbol from, to;
    Nanos left, arrived;
} Passage;

typedef struct {
    const Run *run;
    GArray *arrivals; /* of Nanos, from `first` on; NULL if all are as logged */
    DeliveryId first;
} Passages;

/* Borrows the run. Any thread may hold a reference. */
Passages *passages_new(const Run *run);
void passages_ref(Passages *passages);
void passages_unref(Passages *passages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Passages, passages_unref)

Passage passage_of_message(const Passages *passages, DeliveryId id);
Passage passage_of_reply(const Run *run, DeliveryId id);

/* Like run_sending_order. */
GArray *passages_leaving_order(const Passages *passages);

/* Whether they arrive in one event: that is a delivery for each of its senders. */
bool passages_meet(const Run *run, DeliveryId first, DeliveryId second);
