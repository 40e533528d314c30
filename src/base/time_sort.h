/* Puts millions of items in time order, in linear time. Any thread. */
#pragma once

#include "base/nanos.h"

typedef struct {
    Nanos time;
    uint32_t item;
} Dated;

/* Sorts an array of Dated. Those at the same time keep their order. */
void time_sort(GArray *dated);

/* Sorts it, and returns the items alone, as uint32_t. */
GArray *time_sorted_items(GArray *dated);
