/* The breadth-first search of global traces, over log positions and automaton states. */
#pragma once

#include "analysis/blame/ensemble.h"

/* A component replays the beginning of its log, and then goes on from a state of its contract. From
 * STATE_VIOLATED, it can do nothing more. */
typedef struct {
    uint32_t replayed;
    Acceptor *acceptor;
    AcceptorState resumes;
} Role;

typedef enum {
    GOAL_BOTH,            /* a complete trace that violates the target, and one that does not */
    GOAL_BOTH_UNFINISHED, /* likewise, but a trace need only use up what is replayed */
    GOAL_VIOLATION,       /* a complete trace that violates it */
    GOAL_ANY_VIOLATION,   /* complete or not */
} Goal;

typedef struct {
    const Ensemble *ensemble;
    ComponentSet cast; /* the others constrain nothing */
    Role roles[COMPONENT_LIMIT];
    Acceptor *glue, *target;
    Goal goal;
    ComponentSet faults_first; /* the target may only be violated once these have been faulty */
    uint32_t state_limit;
} Scenario;

/* The traces are of WitnessStep, as short as can be, and NULL if none was found. */
typedef struct {
    GArray *violating, *keeping;
    bool hit_limit;
} Exploration;

Exploration explore(const Scenario *scenario);
void exploration_clear(Exploration *exploration);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exploration, exploration_clear)
