/* Counts, rates, loads and percentiles of a set of deliveries. */
#pragma once

#include "query/matches.h"

typedef enum {
    GROUP_BY_MESSAGE, /* name, sender and receiver */
    GROUP_BY_NAME,
    GROUP_BY_LINK,   /* sender and receiver */
    GROUP_BY_MODULE, /* receiver */
} Grouping;

bool grouping_parse(const char *name, Grouping *grouping, GError **error);

/* Nearest-rank, so each is a value that occurred. NANOS_UNKNOWN if there is none. */
typedef struct {
    Nanos p50, p90, p99, max;
} Percentiles;

/* Parts that the grouping does not tell apart are SYMBOL_NONE. */
typedef struct {
    Symbol name, from, to;
    uint32_t count, faults, inferred_times;
    bool queued_is_inferred, took_is_inferred; /* for any of its deliveries */
    double rate, busy; /* a second, and share of the period; negative without times */
    Percentiles queued, took;
} GroupStatistics;

/* An array of GroupStatistics in order of first appearance. The period is the run's, cut to the
 * query's bounds on the time of sending. Modules that were busy in it only with earlier messages
 * come last. The caller frees the array. */
GArray *statistics_compute(const Run *run, const Matches *matches, Grouping grouping);
