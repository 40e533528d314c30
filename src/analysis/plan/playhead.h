/* A plan as it stood at a chosen time: its tokens' states and bounds, and the limits that were
 * broken. It follows a plan that grows. One thread. */
#pragma once

#include "analysis/plan/standpoint.h"
#include "base/bitset.h"

/* Supposes that a point happens at a time. POINT_ORIGIN supposes nothing. */
typedef struct {
    PointId point;
    Nanos time;
} WhatIf;

typedef struct {
    const Run *run;
    const Plan *plan;
    Standpoint standpoint;
    Nanos asked; /* NANOS_FOREVER keeps to the last event; NANOS_UNKNOWN is before the first */
    WhatIf what_if;

    /* As of the last update */
    Nanos now;
    uint32_t token_count, constraint_count; /* that have been declared by now */
    GArray *breaches;
    Bitset violated, at_risk; /* tokens */
    Bitset broken;            /* constraints */
    uint64_t version;         /* rises whenever any of this may have changed */

    uint64_t plan_version;
    uint32_t plan_renumberings;
    ConstraintId networked;
} Playhead;

/* Borrows the run, which must have a plan. It starts at the last event. */
Playhead *playhead_new(const Run *run);
Playhead *playhead_ref(Playhead *playhead);
void playhead_unref(Playhead *playhead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playhead, playhead_unref)

/* Takes in what the plan has gained. Call it before reading, whenever more may have been loaded. */
void playhead_update(Playhead *playhead);

/* A supposition that departs from the log earlier than `asked` takes the time back to there. */
void playhead_move(Playhead *playhead, Nanos asked, WhatIf what_if);

static inline Nanos playhead_earliest(const Playhead *playhead, PointId point)
{
    return bounds_earliest(playhead->standpoint.bounds, point);
}

static inline Range playhead_window(const Playhead *playhead, PointId point)
{
    return (Range){playhead_earliest(playhead, point),
                   bounds_latest(playhead->standpoint.bounds, point)};
}

static inline bool playhead_is_fixed(const Playhead *playhead, PointId point)
{
    return bounds_fixed(playhead->standpoint.bounds, point) != NANOS_UNKNOWN;
}

/* Whether the log has it by now, which a supposed point it has not. */
static inline bool playhead_has_happened(const Playhead *playhead, PointId point)
{
    const Nanos time = plan_happened(playhead->plan, point);
    return point == POINT_ORIGIN || (time != NANOS_UNKNOWN && time <= playhead->now);
}

static inline const Limit *playhead_limit(const Playhead *playhead, LimitId id)
{
    return network_limit(playhead->standpoint.network, id);
}

static inline const Constraint *playhead_constraint_of(const Playhead *playhead, LimitId id)
{
    return plan_constraint(playhead->plan, playhead_limit(playhead, id)->label);
}

/* Whether breaking the limit means that its q is late, rather than that its p was early. */
bool playhead_is_deadline(const Playhead *playhead, LimitId id);

/* The point that is late or early when the limit is broken. */
PointId playhead_offender(const Playhead *playhead, LimitId id);

/* From least to most important, so that the greater wins where two share a pixel. */
typedef enum {
    TOKEN_PENDING,
    TOKEN_COMPLETED,
    TOKEN_ACTIVE,
    TOKEN_AT_RISK,
    TOKEN_VIOLATED,
    TOKEN_FAILED,
    TOKEN_STATUS_COUNT,
} TokenStatus;

const char *token_status_name(TokenStatus status);

/* Pending, active, completed or failed. */
TokenStatus playhead_state(const Playhead *playhead, TokenId token);

/* The state, unless the token breaks a limit or is going to. */
TokenStatus playhead_status(const Playhead *playhead, TokenId token);

/* Where it ran or is expected to: at its earliest, or as planned if the format gives times. */
Interval playhead_expected(const Playhead *playhead, TokenId token);

/* How much later its next point could be. NANOS_FOREVER if any; NANOS_UNKNOWN once it has ended. */
Nanos playhead_slack(const Playhead *playhead, TokenId token);

/* The constraints on either of its points, in order. The caller frees the array. */
GArray *playhead_constraints_on(const Playhead *playhead, TokenId token);
