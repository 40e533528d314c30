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
