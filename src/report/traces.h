/* Flows, lineages and trees as records. */
#pragma once

#include "analysis/causality.h"
#include "analysis/lineage.h"
#include "analysis/series.h"
#include "report/value.h"

/* A delivery with all that led to it or followed from it, in the order of the log. */
typedef struct {
    GArray *hops;
    uint32_t *clocks; /* for "happened before" only, where hops have no depth */
    GArray *awaited;  /* for flow_blocked_among */
} Trace;

Trace trace_new(const Run *run, DeliveryId id, Direction direction, bool happened_before);
void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

/* Adds `queued`, `took` and `blocked`. */
void record_add_durations(Record *record, const Run *run, DeliveryId id);

/* Adds those, and the hop's `depth` or logical `clock`. */
void record_add_hop(Record *record, const Run *run, const Trace *trace, Hop hop);

/* Adds `field` (borrowed from `caption`, which this fills), `age` when sent, and `held`. */
void record_add_carrier(Record *record, const Run *run, const GArray *carriers, guint index,
                        GString *caption);

/* How old the data is, who held it, and whether that changes over the run. The caller frees it. */
char *lineage_in_words(const Run *run, const GArray *carriers, const Series *ages);

/* Borrows `difference`, which this fills. A NULL shape gives the names alone. */
Record shape_record(const Shapes *shapes, const Shape *shape, GString *difference);
