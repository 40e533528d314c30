/* Deliveries, each with a position, that come out earliest first: a binary heap in a GArray. */
#pragma once

#include "model/deliveries.h"

typedef struct {
    Nanos position;
    DeliveryId id;
} AgendaEntry;

GArray *agenda_new(void);
void agenda_add(GArray *agenda, AgendaEntry entry);

/* Removes and returns the earliest if it is not after `until`, else DELIVERY_NONE. */
DeliveryId agenda_take(GArray *agenda, Nanos until);
