/* Lamport's "happened before". The events are sending a message, starting its handler, replying and
 * getting the reply; each module's own are in the order of the log. A delivery stands for the start
 * of its handler. One that was never started comes after its sending, and before nothing. */
#pragma once

#include "analysis/track.h"

/* All that happened before an event, or after it: for each module, the position where that ends. */
typedef struct Cone Cone;

Cone *cone_new(const Run *run, DeliveryId id, Direction direction);
Cone *cone_copy(const Cone *cone);
void cone_free(Cone *cone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cone, cone_free)

/* The module's last event in a past, or its first in a future. NANOS_UNKNOWN if it has none. */
Nanos cone_edge(const Cone *cone, Symbol module);

/* A cone holds its own delivery. */
bool cone_holds(const Cone *cone, DeliveryId id);

typedef enum { ORDER_SAME, ORDER_BEFORE, ORDER_AFTER, ORDER_CONCURRENT } CausalOrder;

CausalOrder causal_order(const Run *run, DeliveryId first, DeliveryId second);
const char *causal_order_name(CausalOrder order);

/* Each delivery's logical clock, indexed by its id less the run's forgotten ones. */
uint32_t *lamport_clocks(const Run *run);
