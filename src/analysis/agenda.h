/* Ids from 1, each with a position, that come out earliest first: a binary heap in a GArray. */
#pragma once

#include "base/nanos.h"

typedef struct {
    Nanos position;
    uint32_t id;
} AgendaEntry;

GArray *agenda_new(void);
void agenda_add(GArray *agenda, AgendaEntry entry);

/* Removes and returns the earliest if it is not after `until`, else 0. */
uint32_t agenda_take(GArray *agenda, Nanos until);
