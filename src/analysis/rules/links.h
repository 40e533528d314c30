/* A number for each of a few deliveries. One table serves every rule of a round in turn, so that a
 * rule costs as much as the deliveries that it touches. */
#pragma once

#include "model/run.h"

/* Start with a zeroed one. */
typedef struct {
    const Deliveries *all;
    GArray *numbers; /* by slot */
    GArray *touched; /* slots */
} Links;

/* Makes all numbers 0, and room for the run as it is now. */
void links_reset(Links *links, const Run *run);
void links_clear(Links *links);

/* Deliveries that do not exist share one number. */
static inline uint32_t links_slot(const Links *links, DeliveryId id)
{
    return delivery_exists(links->all, id) ? id - links->all->forgotten : 0;
}

static inline uint32_t links_get(const Links *links, DeliveryId id)
{
    return g_array_index(links->numbers, uint32_t, links_slot(links, id));
}

void links_set(Links *links, DeliveryId id, uint32_t number);

/* Sets a delivery and its causes, up to one that has a number, since its causes then have one too.
 */
void links_set_causes(Links *links, DeliveryId id, uint32_t number);
