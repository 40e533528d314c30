/* Turns a chain of limits into the steps of an explanation. */
#pragma once

#include "analysis/plan/explanation.h"

typedef struct {
    const Words *words;
    const Diagnosis *diagnosis;
    GArray *steps;
    GArray *points; /* those that the chain has passed */
} Telling;

Telling telling_new(const Words *words, const Diagnosis *diagnosis);

/* Returns the steps. */
GArray *telling_finish(Telling *telling);

/* The pointer holds until the next step. */
Step *telling_add(const Telling *telling, StepRole role, const char *text, Nanos adds);
void step_cite_limit(const Telling *telling, Step *step, LimitId id);

/* Its token, and the line of its event if it has happened. */
void step_cite_point(const Telling *telling, Step *step, PointId point);

/* The limits that set a free point's earliest time, which the steps add up to. Returns the fact at
 * which they end, or POINT_ORIGIN. */
PointId tell_links(const Telling *telling, PointId point);

/* From a fact back to the violation's culprit. */
void tell_past(const Telling *telling, PointId fact, const Violation *violation);

/* What else holds the chain's points back, to within `by`. Returns whether there is any. */
bool tell_branches(const Telling *telling, const Violation *violation);
