/* For every point and instant, a time that the point's earliest was not above then. They keep a
 * search for what holds a point back from wandering through the whole plan. */
#pragma once

#include "analysis/temporal/bounds.h"

/* Times that satisfy all limits, and how far below them the facts lie as the run goes on. */
typedef struct {
    Nanos *times;    /* by point */
    GArray *reliefs; /* NULL unless every point has a time */
} Schedule;

/* The first is close where a run catches up, and the second where it falls ever further behind. */
enum { SCHEDULE_AS_RUN, SCHEDULE_AS_PLANNED, SCHEDULE_COUNT };

typedef struct {
    Schedule schedules[SCHEDULE_COUNT];
    PointId *parts; /* by point: one point of the part that limits connect it to */
} Ceilings;

/* How far below each schedule the facts of an instant leave the points of one part. */
typedef struct {
    Nanos below[SCHEDULE_COUNT];
} Headroom;

/* They hold while the plan does not change. */
Ceilings ceilings_new(const Plan *plan, Network *network);
void ceilings_clear(Ceilings *ceilings);

Headroom ceilings_headroom(const Ceilings *ceilings, PointId point, Nanos instant);

/* The ceiling for any instant. */
static inline Nanos ceiling_overall(const Ceilings *ceilings, PointId point)
{
    return ceilings->schedules[SCHEDULE_AS_RUN].times[point];
}

static inline Nanos ceiling_of(const Ceilings *ceilings, PointId point, Headroom headroom)
{
    const Nanos overall = ceiling_overall(ceilings, point);
    if (overall == NANOS_UNKNOWN)
        return overall;
    const Nanos planned = ceilings->schedules[SCHEDULE_AS_PLANNED].times[point];
    Nanos ceiling = bounded_sum(overall, -headroom.below[SCHEDULE_AS_RUN]);
    if (headroom.below[SCHEDULE_AS_PLANNED] != NANOS_UNKNOWN)
        ceiling = MIN(ceiling, bounded_sum(planned, -headroom.below[SCHEDULE_AS_PLANNED]));
    return MAX(ceiling, planned);
}
