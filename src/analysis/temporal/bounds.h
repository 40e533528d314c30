/* The earliest and latest time of each point of a network, given the points that are fixed and the
 * time now, with the limit that set each bound. Nothing propagates through a fixed point, so every
 * bound stays defined when a fact breaks a limit. Changes are taken in when a bound is next read,
 * at the cost of the bounds that they change. One thread. */
#pragma once

#include "analysis/temporal/network.h"

typedef struct Bounds Bounds;

/* Borrows the network, which may grow. The origin is fixed at 0, and there is no time now. */
Bounds *bounds_new(Network *network);
void bounds_free(Bounds *bounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bounds, bounds_free)

/* NANOS_UNKNOWN frees the point again. */
void bounds_fix(Bounds *bounds, PointId point, Nanos time);

/* No point that is not fixed can be earlier. NANOS_UNKNOWN for none. */
void bounds_set_now(Bounds *bounds, Nanos now);

/* Only the limits up to this one count; at first all do. */
void bounds_set_horizon(Bounds *bounds, LimitId horizon);

/* NANOS_UNKNOWN unless it is fixed. */
Nanos bounds_fixed(Bounds *bounds, PointId point);

/* NANOS_UNKNOWN and NANOS_FOREVER where there is no bound. Earliest may exceed latest. */
Nanos bounds_earliest(Bounds *bounds, PointId point);
Nanos bounds_latest(Bounds *bounds, PointId point);

/* How many points the last taking in of changes went over. */
size_t bounds_last_effort(const Bounds *bounds);

/* LIMIT_NONE if the point is fixed, unbounded, or only held back by the time now. */
LimitId bounds_reason(Bounds *bounds, PointId point, Side side);

/* The point at which the reasons for its earliest time end, or the last before the origin. */
PointId bounds_source(Bounds *bounds, PointId point);

/* A limit is broken when its p is fixed and its q cannot be early enough. */
typedef struct {
    LimitId limit;
    Nanos by;
    bool violated; /* q is fixed or overdue; otherwise it is only projected */
} Breach;

/* `by` is 0 unless it is broken. */
Breach bounds_breach(Bounds *bounds, LimitId id);

/* In the order of their limits. The caller frees the array. */
GArray *bounds_breaches(Bounds *bounds);
