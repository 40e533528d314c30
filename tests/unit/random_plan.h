/* Random plans with faulty runs, and what the format's rules say of them, worked out from scratch.
 * Times are whole seconds. */
#pragma once

#include "model/plan.h"

enum { RANDOM_TOKEN_LIMIT = 40, RANDOM_POINT_LIMIT = 2 * RANDOM_TOKEN_LIMIT + 1 };

#define NEVER INT64_MAX
#define OUTSET INT64_MIN

typedef struct {
    PointId p, q;
    int64_t most, declared;
    uint32_t line;
} PlainLimit;

typedef struct {
    GString *text;
    uint32_t line_count, token_count;
    GArray *limits;   /* of PlainLimit, in the order of the lines */
    GArray *instants; /* of int64_t: the distinct times of events */
    int64_t happened[RANDOM_POINT_LIMIT];
} RandomPlan;

/* Unless `contradictory`, its durations and relations can all hold. Its windows need not. */
RandomPlan random_plan_new(GRand *random, bool contradictory);
void random_plan_clear(RandomPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomPlan, random_plan_clear)

typedef struct {
    bool fixed[RANDOM_POINT_LIMIT];
    int64_t earliest[RANDOM_POINT_LIMIT], latest[RANDOM_POINT_LIMIT];
} PlainState;

/* By Bellman-Ford. */
PlainState plain_state(const RandomPlan *plan, int64_t now);

/* 0 unless the limit is broken. */
int64_t plain_excess(const PlainState *state, const PlainLimit *limit, int64_t now);

bool plain_is_consistent(const RandomPlan *plan);
