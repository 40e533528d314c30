/* A run arranged by module and time, for the chart and the summary. It follows a run that is still
 * growing, and resumes where it stopped. One thread. */
#pragma once

#include "analysis/row.h"
#include "base/bitset.h"

typedef struct Timeline Timeline;

/* Borrows the run, and the set of deliveries to leave out, which may be NULL. */
Timeline *timeline_new(const Run *run, const Bitset *hidden);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Updates leave out the tracks' summaries while it is not to be drawn. A new one is. */
void timeline_set_drawn(Timeline *timeline, bool is_drawn);

typedef enum {
    FRESH_ENOUGH, /* more is coming at once: only update if that is worth its cost */
    FRESH_NOW,    /* the input is quiet for now */
    FRESH_FINAL,  /* the run is complete */
} Freshness;

/* Takes in at most `limit` more deliveries, and returns whether there is more to do. */
bool timeline_update(Timeline *timeline, Freshness freshness, uint32_t limit);

/* Whether the run or the hidden set changed behind the sweep. A later update then does it again. */
bool timeline_is_provisional(const Timeline *timeline);
void timeline_mark_provisional(Timeline *timeline);

/* Rises with every update that changed something. Rows may be freed by any such update. */
uint64_t timeline_version(const Timeline *timeline);

/* The rows with traffic or a crash. A module comes after the one that it first heard from,
 * and the row of what has no receiver comes last. */
guint timeline_row_count(const Timeline *timeline);
const Row *timeline_row(const Timeline *timeline, guint index);

/* NULL if the module has no row. */
const Row *timeline_row_of(const Timeline *timeline, Symbol module);

/* The lane of a delivery that was started. */
guint timeline_lane(const Timeline *timeline, DeliveryId id);
