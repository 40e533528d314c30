/* Puts a set of deliveries in order by one of their fields. */
#pragma once

#include "base/bitset.h"
#include "model/run.h"

typedef enum {
    KEY_LINE,
    KEY_SENT,
    KEY_NAME,
    KEY_FROM,
    KEY_TO,
    KEY_QUEUED,
    KEY_TOOK,
    KEY_OUTCOME
} SortKey;

/* By SortKey, ending with NULL. */
extern const char *const sort_key_names[];

/* An array of DeliveryId. Equals stay in the log's order, and unknown values come last. */
GArray *deliveries_in_order(const Run *run, const Bitset *chosen, SortKey key, bool decreasing);

/* Whether that order is simply the one of the ids. */
bool order_is_by_id(const Run *run, SortKey key, bool decreasing);

/* An array of up to `count` ids, from the one that has `first` others below it. */
GArray *deliveries_page(const Bitset *chosen, uint32_t first, uint32_t count);

static inline GArray *deliveries_listed(const Bitset *chosen)
{
    return deliveries_page(chosen, 0, UINT32_MAX);
}

/* The first of equals; DELIVERY_NONE in an empty run. */
DeliveryId delivery_sent_nearest(const Run *run, Nanos position);
