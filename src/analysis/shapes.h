/* Invocation trees, grouped by shape. A root is a delivery that no handler sent; two trees have one
 * shape if they hold the same messages between the same modules with the same outcomes, in any
 * order. */
#pragma once

#include "analysis/flow.h"

typedef struct Shape Shape;

struct Shape {
    GArray *roots; /* of DeliveryId */
    /* Of Nanos: from each root's sending to the last end in its tree, or NANOS_UNKNOWN, as when a
     * part of it was lost or is still open. */
    GArray *durations;
    uint32_t size; /* deliveries in one tree */
    bool unfinished, faulty;
    const Shape *usual;   /* the best yardstick with the same root message; may be itself */
    uint32_t family_size; /* trees of all shapes with that root message */
};

typedef struct {
    const Run *run;
    GPtrArray *shapes; /* of Shape, unusual ones first */
} Shapes;

/* Only roots in `chosen` are taken, unless that is NULL. Borrows the run. */
Shapes *shapes_new(const Run *run, const Bitset *chosen);
void shapes_free(Shapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shapes, shapes_free)

static inline DeliveryId shape_root(const Shape *shape, guint index)
{
    return g_array_index(shape->roots, DeliveryId, index);
}

/* A fault is unusual however often it happens. */
static inline bool shape_is_unusual(const Shape *shape)
{
    return shape->faulty || shape != shape->usual;
}

/* Also gives the shape's index, and the root's place in it. NULL if the root is in none. */
const Shape *shapes_find(const Shapes *shapes, DeliveryId root, guint *index, guint *place);

/* Finds a root in an array of them that is in order. */
bool shapes_place_among(const GArray *roots, DeliveryId root, guint *place);

/* For each shape, a GArray of the roots of its trees that hold any of the deliveries. */
GPtrArray *shapes_roots_holding(const Shapes *shapes, const Bitset *deliveries);

/* A whole tree as an array of Hop, each followed by its effects. The caller frees it. */
GArray *shapes_outline(const Run *run, DeliveryId root);

/* Likewise, the first tree of a shape. */
GArray *shape_outline(const Run *run, const Shape *shape);

/* The ids in one outline that have no counterpart in the other, rising. The caller frees them. */
GArray *shapes_compare(const Run *run, const GArray *ours, const GArray *theirs);

/* A shape's faults and how it differs from the usual one, in words; empty unless it is unusual.
 * The caller frees it. */
char *shape_difference(const Run *run, const Shape *shape);
