/* "Caused by": a delivery's chain of handlers back to its origin, and everything that it set off.
 */
#pragma once

#include "base/bitset.h"
#include "model/run.h"

/* A delivery, and how many hops it is from the first of its list. */
typedef struct {
    DeliveryId id;
    uint32_t depth;
} Hop;

static inline Hop *hop_at(const GArray *hops, guint index)
{
    return &g_array_index(hops, Hop, index);
}

/* The delivery and its causes, the origin first. The caller frees these arrays of Hop. */
GArray *flow_causes(const Run *run, DeliveryId id);

/* The delivery and its effects, in the order of the log, up to `limit` in all. */
GArray *flow_effects(const Run *run, DeliveryId id, guint limit);

/* Reorders effects so that each is followed by its own. */
GArray *flow_as_outline(const Run *run, const GArray *effects);

DeliveryId flow_origin(const Run *run, DeliveryId id);

/* How long its handler waited for replies, or NANOS_UNKNOWN if it has no known duration. */
Nanos flow_blocked(const Run *run, DeliveryId id);

/* The same for many deliveries: one pass over the run makes an index, which the caller frees. */
GArray *flow_awaited_queries(const Run *run);
Nanos flow_blocked_among(const Run *run, const GArray *awaited, DeliveryId id);

/* The part of its handling in which it was neither blocked nor in a slice that it encloses, or
 * NANOS_UNKNOWN. */
Nanos flow_own_time(const Run *run, DeliveryId id);
