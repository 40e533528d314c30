/* Refuses a run that grows past what docs/limits.md allows. */
#pragma once

#include "model/run.h"

/* Start with a zeroed one. A check only looks at what is new since the last. */
typedef struct {
    Symbol counted_names;
    guint counted_routes;
    uint64_t name_bytes;
    GHashTable *modules;
} RunLimits;

void run_limits_clear(RunLimits *limits);

/* `log` is the one that was read last. */
bool run_limits_check(RunLimits *limits, const Run *run, const char *log, GError **error);
