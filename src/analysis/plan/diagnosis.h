/* A plan's violations at the playhead, grouped into problems by their root cause. One thread. */
#pragma once

#include "analysis/plan/delays.h"
#include "analysis/plan/hindsight.h"

typedef enum { VIOLATION_INCONSISTENT, VIOLATION_VIOLATED, VIOLATION_PROJECTED } ViolationKind;

typedef struct {
    ViolationKind kind;
    LimitId limit; /* of a contradiction, the one that gives way */
    Nanos by;
    const GArray *cycle; /* of a contradiction */
    PointId culprit;     /* whose delay makes the limit's q late, or POINT_ORIGIN */
    bool only_coincides; /* with the culprit, to which no constraint ties it */
    const Delay *delays; /* by which the culprit was found */
    guint problem;
    Nanos since; /* NANOS_FOREVER until diagnosis_since finds it */
} Violation;

typedef enum {
    CAUSE_CONTRADICTION,
    CAUSE_WINDOW, /* the plan's own windows leave no room */
    CAUSE_DELAY,
    CAUSE_HASTE,
    CAUSE_FAILURE, /* a token failed, which may have broken nothing */
} Cause;

typedef struct {
    Cause cause;
    PointId point;
    GArray *violations; /* of indexes; the one that tells the most comes first */
} Problem;

typedef struct {
    Playhead *playhead;
    GArray *violations;            /* contradictions, then by line */
    GArray *problems;              /* in the order in which their causes came */
    Delay *delays[WAITS_VARIANTS]; /* NULL until needed */
    Hindsight *hindsight;
    uint64_t version, plan_version;
} Diagnosis;

Diagnosis *diagnosis_new(Playhead *playhead);

/* With a playhead of its own, and up to date. See playhead_move. */
Diagnosis *diagnosis_at(const Run *run, Nanos asked, WhatIf what_if);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

/* Updates the playhead too. Call it before reading. */
void diagnosis_update(Diagnosis *diagnosis);

static inline Violation *diagnosis_violation(const Diagnosis *diagnosis, guint index)
{
    return &g_array_index(diagnosis->violations, Violation, index);
}

static inline const Problem *diagnosis_problem(const Diagnosis *diagnosis, guint index)
{
    return &g_array_index(diagnosis->problems, Problem, index);
}

static inline guint problem_violation(const Problem *problem, guint index)
{
    return g_array_index(problem->violations, guint, index);
}

const char *violation_kind_name(ViolationKind kind);

/* See delays_on_the_way. */
GArray *violation_delays(const Playhead *playhead, const Violation *violation);

/* Whether its token was only added to the plan after its deadline. */
bool violation_came_too_late(const Playhead *playhead, const Violation *violation);

/* NANOS_UNKNOWN if it was broken before any event. */
Nanos diagnosis_since(Diagnosis *diagnosis, guint index);

/* See hindsight_last_chance. Unlike the above, it does not depend on the time that is asked for. */
Nanos diagnosis_last_chance(Diagnosis *diagnosis, guint index);

/* Makes diagnosis_since quick for all violations. */
void diagnosis_find_every_since(Diagnosis *diagnosis);
