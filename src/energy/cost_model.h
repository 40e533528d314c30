/* What a test spends, and the editable prices that turn it into an estimate of energy. */
#pragma once

#include "base/text.h"

/* Times are in seconds; the rest are counts. */
typedef enum {
    COST_INSTRUCTION,
    COST_MEMORY,
    COST_BRANCH,
    COST_CACHE_MISS,
    COST_DRAM,
    COST_ALLOCATION,
    COST_MESSAGE,
    COST_BUSY,
    COST_BLOCKED,
    COST_COUNT,
} Cost;

typedef struct {
    double of[COST_COUNT];
} Costs;

typedef struct {
    Costs joules;        /* for one of each */
    double least_change; /* 0.02 is 2% */
    double significance;
} CostModel;

const char *cost_name(Cost cost);
void costs_add(Costs *sum, const Costs *more, double factor);
double cost_model_estimate(const CostModel *model, const Costs *costs);

/* A file that does not exist, or a key that is left out, gives the defaults. */
bool cost_model_read(CostModel *model, const char *path, GError **error);
bool cost_model_write_defaults(const char *path, GError **error);
