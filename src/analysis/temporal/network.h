/* A Simple Temporal Network: points, and limits on the time between them. It only grows. The layout
 * is public so that searches over it can be inlined. One thread. */
#pragma once

#include "model/plan.h"

/* Counts from 1 in the order added. */
typedef uint32_t LimitId;
#define LIMIT_NONE ((LimitId)0)

/* A limit raises the earliest time of one of its points, and lowers the latest of the other. */
typedef enum { SIDE_EARLIEST, SIDE_LATEST, SIDE_COUNT } Side;

/* time(q) - time(p) <= most */
typedef struct {
    Nanos most;
    PointId bounded[SIDE_COUNT]; /* p, whose earliest it sets, and q, whose latest it sets */
    LimitId next[SIDE_COUNT];    /* that bounds the same point on the same side */
    uint32_t label;              /* the caller's */
    bool disabled;               /* it closes a contradiction, so nothing follows from it */
} Limit;

static inline PointId limit_p(const Limit *limit)
{
    return limit->bounded[SIDE_EARLIEST];
}

static inline PointId limit_q(const Limit *limit)
{
    return limit->bounded[SIDE_LATEST];
}

/* Wider than a time, since a sum that stopped at some size would hide contradictions. */
__extension__ typedef __int128 Potential;

typedef struct {
    Potential
        potential; /* the potentials satisfy every enabled limit that does not touch the origin */
    LimitId first[SIDE_COUNT];
} NetworkPoint;

/* Limits that cannot all hold, none of which can be left out. */
typedef struct {
    GArray *cycle; /* of LimitId; each one's q is the next one's p. The first is disabled. */
    Nanos by;
} Contradiction;

typedef struct {
    GArray *points; /* the first is the origin */
    GArray *limits;
    GArray *contradictions;
    LimitId settled; /* the last limit that the potentials take in */
} Network;

Network *network_new(void);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

PointId network_add_point(Network *network);

/* A limit for each closed side of the range of `to` minus `from`, the lower first. The sides
 * lie within NANOS_LIMIT. */
void network_add_range(Network *network, PointId from, PointId to, Range range, uint32_t label);

/* Finds the contradictions among the new limits. Call it before anything is derived from them. */
void network_settle(Network *network);

static inline NetworkPoint *network_point(const Network *network, PointId point)
{
    return &g_array_index(network->points, NetworkPoint, point);
}

static inline Limit *network_limit(const Network *network, LimitId id)
{
    return &g_array_index(network->limits, Limit, id - 1);
}

/* The limits that bound a point on one side, the newest first. */
#define FOR_EACH_LIMIT(id, network, point, side)                                                   \
    for (LimitId id = network_point(network, point)->first[side]; (id) != LIMIT_NONE;              \
         (id) = network_limit(network, id)->next[side])

static inline Side side_opposite(Side side)
{
    return side == SIDE_EARLIEST ? SIDE_LATEST : SIDE_EARLIEST;
}

/* Sums stop at a size that leaves room for one more term, or for the difference of two. */
static inline Nanos bounded_sum(Nanos a, Nanos b)
{
    const Nanos most = NANOS_LIMIT + NANOS_LIMIT / 8;
    return CLAMP(a + b, -most, most);
}
