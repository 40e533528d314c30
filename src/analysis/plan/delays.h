/* Why each point of a run came when it did: what it followed, how much later than it had to be, and
 * which earlier point's delay it mostly carries. A log states none of this; it is inferred from the
 * slack that was left in each limit. */
#pragma once

#include "analysis/plan/playhead.h"

typedef struct {
    LimitId followed; /* the limit that held it back, whose q came no later */
    PointId culprit;  /* itself, or a point that `followed` leads back to */
    Nanos own;        /* how much earlier it could have been, all else as it was */
    Nanos weight;     /* the culprit's delay, less the slack that has gone unused since */
    bool known;       /* it is fixed, or due now */
    bool overran;     /* it ends a token that took too long, and waited for nothing */
} Delay;

/* A wait that the plan leaves open-ended, as for a heater that is switched on just in time, is
 * mostly no delay at all. */
typedef enum { WAITS_EXCUSED, WAITS_COUNTED, WAITS_VARIANTS } Waits;

/* One for each point. The caller frees the array. */
Delay *delays_trace(const Playhead *playhead, Waits waits);

/* The point that it followed, or POINT_ORIGIN. */
PointId delay_followed(const Playhead *playhead, const Delay *delays, PointId point);

/* The points with a delay of their own on the way back from a fact, the largest first. The way ends
 * where they make up twice the excess, or at the time `until`. The caller frees the array. */
GArray *delays_on_the_way(const Playhead *playhead, const Delay *delays, PointId fact, Nanos excess,
                          Nanos until);
