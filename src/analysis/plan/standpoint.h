/* A plan's bounds as they stood at one instant. Moving costs what changes on the way. */
#pragma once

#include "analysis/temporal/bounds.h"

typedef struct {
    const Plan *plan;
    Network *network; /* its points are the plan's, and its labels the plan's constraints */
    Bounds *bounds;
    uint32_t events; /* how many are fixed */
    uint32_t revision;
} Standpoint;

/* Borrows both. */
Standpoint standpoint_new(const Plan *plan, Network *network);
void standpoint_clear(Standpoint *standpoint);

/* NANOS_UNKNOWN is before any event. */
void standpoint_move(Standpoint *standpoint, Nanos instant);

/* The last limit that counts at that instant. */
LimitId standpoint_horizon(const Standpoint *standpoint, Nanos instant);

/* The time of the last event before `time`, or NANOS_UNKNOWN. */
Nanos plan_instant_before(const Plan *plan, Nanos time);

/* The time of the first event after `time`, or NANOS_FOREVER. */
Nanos plan_instant_after(const Plan *plan, Nanos time);
