/* Both sides run the same code on labels that only rise: the earliest time, and minus the latest.
 * A change first resets the labels that rested on it, and then a sweep raises them again. */
#include "analysis/temporal/bounds.h"

#include "analysis/temporal/sweep.h"
#include "base/bitset.h"

enum { BLOCK_SIZE = 256 };

typedef struct {
    Side side;
    GArray *labels;
    GArray *changed; /* of PointId: fixed or freed since the last update */
    Nanos floor;
    LimitId horizon;
    bool current;
} Front;

struct Bounds {
    Network *network;
    GArray *times; /* by point: NANOS_UNKNOWN unless fixed */
    Nanos now;
    LimitId horizon;
    Bitset broken;    /* limits, as of the last look */
    GArray *touched;  /* of PointId: those whose earliest time has changed since */
    LimitId examined; /* the horizon at that look; LIMIT_NONE if all must be looked at again */
    size_t effort;
    Front fronts[SIDE_COUNT];
    GArray *sources;      /* by point, as far as found since the last update */
    GArray *block_floors; /* no free point of a block is earlier; spares a scan as now advances */
};

static Front front_new(Side side)
{
    return (Front){.side = side,
                   .labels = g_array_new(FALSE, FALSE, sizeof(Label)),
                   .changed = g_array_new(FALSE, FALSE, sizeof(PointId)),
                   .floor = NANOS_UNKNOWN};
}

static void front_clear(Front *front)
{
    g_array_unref(front->labels);
    g_array_unref(front->changed);
}

Bounds *bounds_new(Network *network)
{
    Bounds *bounds = g_new(Bounds, 1);
    *bounds = (Bounds){.network = network,
                       .times = g_array_new(FALSE, FALSE, sizeof(Nanos)),
                       .now = NANOS_UNKNOWN,
                       .horizon = UINT32_MAX,
                       .fronts = {front_new(SIDE_EARLIEST), front_new(SIDE_LATEST)},
                       .touched = g_array_new(FALSE, FALSE, sizeof(PointId)),
                       .sources = g_array_new(FALSE, TRUE, sizeof(PointId)),
                       .block_floors = g_array_new(FALSE, FALSE, sizeof(Nanos))};
    g_array_append_vals(bounds->times, &(Nanos){0}, 1);
    return bounds;
}

void bounds_free(Bounds *bounds)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        front_clear(&bounds->fronts[side]);
    g_array_unref(bounds->times);
    g_array_unref(bounds->sources);
    g_array_unref(bounds->touched);
    bitset_clear(&bounds->broken);
    g_array_unref(bounds->block_floors);
    g_free(bounds);
}

static void pad(GArray *times, guint length)
{
    while (times->len < length)
        g_array_append_vals(times, &(Nanos){NANOS_UNKNOWN}, 1);
}

Nanos bounds_fixed(Bounds *bounds, PointId point)
{
    return point < bounds->times->len ? g_array_index(bounds->times, Nanos, point) : NANOS_UNKNOWN;
}

void bounds_fix(Bounds *bounds, PointId point, Nanos time)
{
    pad(bounds->times, point + 1);
    g_array_index(bounds->times, Nanos, point) = time;
    for (Front *front = bounds->fronts; front < bounds->fronts + SIDE_COUNT; front++) {
        front->current = false;
        if (point < front->labels->len)
            g_array_append_val(front->changed, point);
        /* A side that nobody reads starts afresh rather than remember every change. */
        if (front->changed->len > front->labels->len) {
            g_array_set_size(front->labels, 0);
            g_array_set_size(front->changed, 0);
        }
    }
}

void bounds_set_now(Bounds *bounds, Nanos now)
{
    bounds->fronts[SIDE_EARLIEST].current &= now == bounds->now;
    bounds->now = now;
}

void bounds_set_horizon(Bounds *bounds, LimitId horizon)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        bounds->fronts[side].current &= horizon == bounds->horizon;
    bounds->horizon = horizon;
}

static void mark_stale(const Sweep *sweep, GArray *stale, PointId point)
{
    if (!sweep->labels[point].queued)
        g_array_append_val(stale, point);
    sweep->labels[point].queued = true;
}

static Nanos fixed_value(Bounds *bounds, Side side, PointId point)
{
    const Nanos time = bounds_fixed(bounds, point);
    return side == SIDE_LATEST && time != NANOS_UNKNOWN ? -time : time;
}

/* The points whose labels may be too high, with all that rest on them. */
static GArray *find_stale(Bounds *bounds, const Front *front, Sweep *sweep, Nanos floor)
{
    GArray *stale = g_array_new(FALSE, FALSE, sizeof(PointId));
    for (guint i = 0; i < front->changed->len; i++) {
        const PointId point = g_array_index(front->changed, PointId, i);
        const Nanos value = fixed_value(bounds, front->side, point);
        if (value == NANOS_UNKNOWN || value < sweep->labels[point].value)
            mark_stale(sweep, stale, point);
    }
    for (PointId point = 0; floor < front->floor && point < front->labels->len; point++) {
        if (g_array_index(bounds->block_floors, Nanos, point / BLOCK_SIZE) > front->floor)
            point += BLOCK_SIZE - 1;
        else if (!sweep->labels[point].fixed && sweep->labels[point].reason == LIMIT_NONE)
            mark_stale(sweep, stale, point);
    }
    for (LimitId id = front->horizon; id > sweep->horizon; id--) {
        const PointId point = network_limit(sweep->network, id)->bounded[front->side];
        if (sweep->labels[point].reason == id)
            mark_stale(sweep, stale, point);
    }
    for (guint i = 0; i < stale->len; i++) {
        FOR_EACH_LIMIT (id, sweep->network, g_array_index(stale, PointId, i),
                        side_opposite(front->side)) {
            const PointId point = network_limit(sweep->network, id)->bounded[front->side];
            if (sweep->labels[point].reason == id)
                mark_stale(sweep, stale, point);
        }
    }
    return stale;
}

static void reset(Bounds *bounds, const Sweep *sweep, const GArray *points, Nanos floor)
{
    for (guint i = 0; i < points->len; i++) {
        const PointId point = g_array_index(points, PointId, i);
        const Nanos value = fixed_value(bounds, sweep->side, point);
        sweep->labels[point] = (Label){.value = value == NANOS_UNKNOWN ? floor : value,
                                       .fixed = value != NANOS_UNKNOWN};
        if (sweep->side == SIDE_EARLIEST)
            g_array_index(bounds->block_floors, Nanos, point / BLOCK_SIZE) = NANOS_UNKNOWN;
    }
}

static void raise_to_now(Bounds *bounds, Sweep *sweep)
{
    for (guint block = 0; block < bounds->block_floors->len; block++) {
        Nanos *least = &g_array_index(bounds->block_floors, Nanos, block);
        if (*least >= bounds->now)
            continue;
        *least = NANOS_FOREVER;
        const PointId end = MIN((block + 1) * BLOCK_SIZE, sweep->network->points->len);
        for (PointId point = block * BLOCK_SIZE; point < end; point++) {
            Label *label = &sweep->labels[point];
            if (!label->fixed && label->value < bounds->now) {
                *label = (Label){.value = bounds->now};
                sweep_enqueue(sweep, point);
            }
            *least = label->fixed ? *least : MIN(*least, label->value);
        }
    }
}

static void note_touched(Bounds *bounds, const GArray *points)
{
    if (bounds->touched->len + points->len > bounds->network->points->len / 2)
        bounds->examined = LIMIT_NONE;
    if (bounds->examined != LIMIT_NONE)
        g_array_append_vals(bounds->touched, points->data, points->len);
}

static void update(Bounds *bounds, Front *front)
{
    Network *network = bounds->network;
    network_settle(network);
    const guint known = front->labels->len;
    g_array_set_size(front->labels, network->points->len);
    pad(bounds->block_floors, network->points->len / BLOCK_SIZE + 1);
    g_auto(Sweep) sweep = sweep_new(network, front->side, &g_array_index(front->labels, Label, 0),
                                    MIN(bounds->horizon, network->limits->len));
    const Nanos floor = front->side == SIDE_EARLIEST ? bounds->now : NANOS_UNKNOWN;
    for (PointId point = known; point < network->points->len; point++)
        sweep.labels[point] = (Label){.value = NANOS_UNKNOWN};
    g_autoptr(GArray) points = find_stale(bounds, front, &sweep, floor);
    g_array_append_vals(points, front->changed->data, front->changed->len);
    for (PointId point = known; point < network->points->len; point++)
        g_array_append_val(points, point);
    reset(bounds, &sweep, points, floor);
    sweep_relabel(&sweep, points);
    for (LimitId id = front->horizon + 1; known > 0 && id <= sweep.horizon; id++)
        sweep_follow(&sweep, id);
    if (front->side == SIDE_EARLIEST)
        raise_to_now(bounds, &sweep);
    sweep_propagate(&sweep, points);
    g_array_set_size(front->changed, 0);
    g_array_set_size(bounds->sources, 0);
    bounds->effort = points->len;
    if (front->side == SIDE_EARLIEST)
        note_touched(bounds, points);
    front->floor = floor;
    front->horizon = sweep.horizon;
    front->current = true;
}

static inline const Label *label_of(Bounds *bounds, PointId point, Side side)
{
    Front *front = &bounds->fronts[side];
    if (!front->current || front->labels->len < bounds->network->points->len ||
        front->horizon < MIN(bounds->horizon, bounds->network->limits->len))
        update(bounds, front);
    return &g_array_index(front->labels, Label, point);
}

Nanos bounds_earliest(Bounds *bounds, PointId point)
{
    return label_of(bounds, point, SIDE_EARLIEST)->value;
}

Nanos bounds_latest(Bounds *bounds, PointId point)
{
    const Nanos value = label_of(bounds, point, SIDE_LATEST)->value;
    return value == NANOS_UNKNOWN ? NANOS_FOREVER : -value;
}

size_t bounds_last_effort(const Bounds *bounds)
{
    return bounds->effort;
}

LimitId bounds_reason(Bounds *bounds, PointId point, Side side)
{
    return label_of(bounds, point, side)->reason;
}

static PointId point_behind(const Bounds *bounds, const Label *label)
{
    return label->reason == LIMIT_NONE ? POINT_ORIGIN
                                       : limit_q(network_limit(bounds->network, label->reason));
}

PointId bounds_source(Bounds *bounds, PointId point)
{
    const Label *labels = label_of(bounds, POINT_ORIGIN, SIDE_EARLIEST);
    if (point_behind(bounds, &labels[point]) == POINT_ORIGIN)
        return point;
    PointId *sources =
        &g_array_index(g_array_set_size(bounds->sources, bounds->network->points->len), PointId, 0);
    PointId last = point;
    while (sources[last] == POINT_ORIGIN && point_behind(bounds, &labels[last]) != POINT_ORIGIN)
        last = point_behind(bounds, &labels[last]);
    const PointId source = sources[last] == POINT_ORIGIN ? last : sources[last];
    for (; point != last; point = point_behind(bounds, &labels[point]))
        sources[point] = source;
    return source;
}

static inline Breach breach_of(const Bounds *bounds, const Label *labels, LimitId id)
{
    const Limit *limit = network_limit(bounds->network, id);
    const Label *p = &labels[limit_p(limit)];
    const Label *q = &labels[limit_q(limit)];
    const Nanos deadline = p->fixed ? bounded_sum(p->value, limit->most) : NANOS_FOREVER;
    if (q->value <= deadline || id > bounds->horizon)
        return (Breach){.limit = id};
    return (Breach){id, q->value - deadline, q->fixed || deadline <= bounds->now};
}

Breach bounds_breach(Bounds *bounds, LimitId id)
{
    return breach_of(bounds, label_of(bounds, POINT_ORIGIN, SIDE_EARLIEST), id);
}

static inline void examine(Bounds *bounds, const Label *labels, LimitId id)
{
    bitset_put(&bounds->broken, id, breach_of(bounds, labels, id).by > 0);
}

GArray *bounds_breaches(Bounds *bounds)
{
    const Label *labels = label_of(bounds, POINT_ORIGIN, SIDE_EARLIEST);
    const LimitId horizon = bounds->fronts[SIDE_EARLIEST].horizon;
    for (guint i = 0; bounds->examined != LIMIT_NONE && i < bounds->touched->len; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            FOR_EACH_LIMIT (id, bounds->network, g_array_index(bounds->touched, PointId, i), side)
                examine(bounds, labels, id);
        }
    }
    for (LimitId id = bounds->examined + 1; id <= horizon; id++)
        examine(bounds, labels, id);
    bounds->examined = horizon;
    g_array_set_size(bounds->touched, 0);
    GArray *breaches = g_array_new(FALSE, FALSE, sizeof(Breach));
    BITSET_FOR_EACH (id, &bounds->broken) {
        const Breach breach = breach_of(bounds, labels, id);
        if (id <= horizon)
            g_array_append_val(breaches, breach);
    }
    return breaches;
}
