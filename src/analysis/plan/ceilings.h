/* For every point and instant, a time that the point's earliest was not above then. They keep a
 * search for what holds a point back from wandering through the whole plan. */
#pragma once

#include "analysis/temporal/bounds.h"

typedef struct {
    Nanos *overall;  /* by point: for any instant; they satisfy all limits */
    Nanos *windowed; /* by point: what the windows alone force */
    PointId *parts;  /* by point: one point of the part that limits connect it to */
    GArray *reliefs;
} Ceilings;

/* They hold while the plan does not change. */
Ceilings ceilings_new(const Plan *plan, Network *network);
void ceilings_clear(Ceilings *ceilings);

/* How far below their overall ceilings the facts of that instant leave the points of one part. */
Nanos ceilings_relief(const Ceilings *ceilings, PointId point, Nanos instant);

static inline Nanos ceiling_of(const Ceilings *ceilings, PointId point, Nanos relief)
{
    const Nanos overall = ceilings->overall[point];
    return overall == NANOS_UNKNOWN ? overall
                                    : MAX(bounded_sum(overall, -relief), ceilings->windowed[point]);
}
