/* Turns what the reactors of a T-REX agent logged into a plan. Each reactor has a log of its own,
 * and one's goal is met by another's observation, so the logs are merged by tick. */
#pragma once

#include "model/plan.h"
#include "readers/plan/trex_predicate.h"

typedef enum {
    FACT_TICK,
    FACT_OBSERVATION,
    FACT_GOAL,
    FACT_WITHDRAWAL, /* of a goal */
    FACT_UNPROVIDE,
    FACT_FAILURE, /* of the reactor */
} FactType;

/* A goal is requested of another reactor and recalled, or published as planned and cancelled. */
typedef enum { GOAL_REQUESTED, GOAL_PUBLISHED, GOAL_KINDS } GoalKind;

enum { GOAL_WINDOWS = CONSTRAINT_DURATION + 1 };

typedef struct {
    FactType type;
    Nanos time;
    LineNumber line;
    Symbol timeline;
    Predicate *predicate;
    GoalKind kind;
    Symbol address;              /* by which the log knows a goal */
    Range windows[GOAL_WINDOWS]; /* by ConstraintKind */
} Fact;

/* Takes over the predicate. The fact reaches the plan with plan_events_settle. */
void trex_agent_tell(Run *run, Fact fact);
