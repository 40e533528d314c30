/* A run in a few words. Everything returned is the caller's to free. */
#pragma once

#include "analysis/timeline.h"

/* A module that is busy for this share of the run is shown as saturated. */
#define SATURATED_LOAD 0.9

/* The rows, the likeliest bottleneck first: by the time that messages waited there, then by load.
 */
GPtrArray *summary_rank(const Run *run, const Timeline *timeline);

/* "CMU IPC", "8 modules", "1,179 deliveries", "14.8 s", "clock resolution 10 ms" */
GStrv summary_facts(const Run *run, const Timeline *timeline);

/* A sentence on the first of the ranked rows, or NULL if nothing stands out. */
char *summary_headline(const Run *run, const GPtrArray *ranked);

/* A sentence on crashes and on deliveries that went wrong, or NULL if there were none. */
char *summary_troubles(const Run *run, const Timeline *timeline);

/* "231 deliveries and 2 modules hidden", or NULL if nothing is. */
char *summary_hidden_caption(uint32_t deliveries, uint32_t tokens, uint32_t rows, bool has_plan);

/* "26%", "<1%", or nothing if the load is not known. */
Caption summary_load_caption(double load);
