/* Goes through a run's deliveries in order of sending, and by id among equals. It merges the
 * stretches that are in order as it goes, so it can stop at any point and needs little memory. */
#pragma once

#include "model/run.h"

typedef struct SendingOrder SendingOrder;

/* Covers the deliveries that the run has now. */
SendingOrder *sending_order_new(const Run *run);
void sending_order_free(SendingOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SendingOrder, sending_order_free)

/* DELIVERY_NONE after the last. */
DeliveryId sending_order_next(SendingOrder *order);

/* The ids in order of sending, or NULL if that is their own order. The caller frees the array. */
GArray *run_sending_order(const Run *run);

static inline DeliveryId run_nth_sent(const Run *run, const GArray *order, uint32_t index)
{
    return order ? g_array_index(order, DeliveryId, index) : run->deliveries.forgotten + 1 + index;
}
