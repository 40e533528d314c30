/* A number for each of some deliveries, to plot over time or as a histogram. */
#pragma once

#include "analysis/shapes.h"
#include "query/matches.h"

typedef struct {
    Nanos position; /* of sending */
    double value;
    DeliveryId id;
    bool stands_out;
} Point;

typedef struct {
    const Run *run;
    char *measure;
    bool is_duration; /* values are then nanoseconds */
    GArray *points;   /* in the order of the log */
    double least, most;
    GArray *sketch; /* of Point; NULL unless series_sketch has thinned them */
} Series;

/* `measure` is queued, took, period (since the same message last went the same way) or a payload
 * field. Deliveries that have no such value are left out; faults stand out. */
Series *series_of_matches(const Run *run, const Matches *matches, const char *measure,
                          GError **error);

/* The age of the data in deliveries like the first of a lineage; a sample of them, if many. */
Series *series_of_ages(const Run *run, const GArray *carriers);

/* How long the trees of a shape's family took, or their sizes in a run without times. Those of an
 * unusual shape stand out. */
Series *series_of_trees(const Shapes *shapes, const Shape *shape);

void series_free(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

/* If there are very many points, picks some that look the same on a screen. Returns the series,
 * which may be NULL. */
Series *series_sketch(Series *series);

static inline const GArray *series_points_to_draw(const Series *series)
{
    return series->sketch ? series->sketch : series->points;
}

/* NULL if the delivery has none. */
const Point *series_point_of(const Series *series, DeliveryId id);

/* The point that many on from a delivery's, or the last that way. If the delivery has none, it
 * counts from beyond the other end. Both give DELIVERY_NONE if there are no points. */
DeliveryId series_step(const Series *series, DeliveryId from, int offset);
DeliveryId series_peak(const Series *series);

static inline const Point *series_point(const Series *series, guint index)
{
    return &g_array_index(series->points, Point, index);
}

typedef struct {
    double from, to; /* holds the first but not the second */
    uint32_t count;
    DeliveryId greatest;
} Bin;

/* At most about `most_bins` of a round width, no finer than the log's clock. The caller frees it.
 */
GArray *series_histogram(const Series *series, guint most_bins);

/* The least of 1, 2 or 5 times a power of ten that is no less than `least`. */
double round_number_above(double least);
