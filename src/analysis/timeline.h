/* A run arranged by module and time, for the chart and the summary. It follows a run that is still
 * growing, and resumes where it stopped. One thread. */
#pragma once

#include "analysis/row.h"

typedef struct Timeline Timeline;

/* Borrows the run. */
Timeline *timeline_new(const Run *run);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Takes in at most `limit` more deliveries, and returns whether there is more to do. While the run
 * is not `complete`, the result may be provisional. */
bool timeline_update(Timeline *timeline, bool complete, uint32_t limit);

/* Rises with every update that changed something. Rows may be freed by any such update. */
uint64_t timeline_version(const Timeline *timeline);

/* The rows with traffic or a crash. A module comes after the one that it first heard from. */
guint timeline_row_count(const Timeline *timeline);
const Row *timeline_row(const Timeline *timeline, guint index);

/* NULL if the module has no row. */
const Row *timeline_row_of(const Timeline *timeline, Symbol module);

/* The lane of a delivery that was started. */
guint timeline_lane(const Timeline *timeline, DeliveryId id);
