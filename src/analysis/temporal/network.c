/* The potentials come from the Goldberg-Radzik form of Bellman-Ford: each pass goes through what
 * has changed in precedence order, so that a long chain takes one pass rather than one a link. */
#include "analysis/temporal/network.h"

static void contradiction_clear(void *contradiction)
{
    g_array_unref(((Contradiction *)contradiction)->cycle);
}

Network *network_new(void)
{
    Network *network = g_new(Network, 1);
    *network = (Network){.points = g_array_new(FALSE, TRUE, sizeof(NetworkPoint)),
                         .limits = g_array_new(FALSE, FALSE, sizeof(Limit)),
                         .contradictions = g_array_new(FALSE, FALSE, sizeof(Contradiction))};
    g_array_set_clear_func(network->contradictions, contradiction_clear);
    network_add_point(network);
    return network;
}

void network_free(Network *network)
{
    g_array_unref(network->points);
    g_array_unref(network->limits);
    g_array_unref(network->contradictions);
    g_free(network);
}

PointId network_add_point(Network *network)
{
    return g_array_set_size(network->points, network->points->len + 1)->len - 1;
}

LimitId network_add_limit(Network *network, PointId p, PointId q, Nanos most, uint32_t label)
{
    Limit limit = {.most = most, .bounded = {p, q}, .label = label};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        LimitId *first = &network_point(network, limit.bounded[side])->first[side];
        limit.next[side] = *first;
        *first = network->limits->len + 1;
    }
    return g_array_append_val(network->limits, limit)->len;
}

void network_add_range(Network *network, PointId from, PointId to, Range range, uint32_t label)
{
    if (range.low != NANOS_UNKNOWN)
        network_add_limit(network, to, from, -range.low, label);
    if (range.high != NANOS_FOREVER)
        network_add_limit(network, from, to, range.high, label);
}

typedef struct {
    Network *network;
    GArray *raised; /* of PointId: those whose limits may no longer be satisfied */
    GArray *order;  /* of PointId: this pass's, last first */
    GArray *path;   /* of Visit */
    LimitId *reasons;
    uint32_t *passes, *walks; /* by point: the last of each that reached it */
    uint32_t pass, walk;
} Settling;

typedef struct {
    PointId point;
    LimitId next;
} Visit;

/* By how much the limit would raise the potential of its p; negative if it has slack. */
static Nanos pressure(const Network *network, const Limit *limit)
{
    if (limit->disabled || limit_p(limit) == POINT_ORIGIN || limit_q(limit) == POINT_ORIGIN)
        return -1;
    return bounded_sum(network_point(network, limit_q(limit))->potential, -limit->most) -
           network_point(network, limit_p(limit))->potential;
}

static void visit(Settling *settling, PointId point)
{
    if (settling->passes[point] == settling->pass)
        return;
    settling->passes[point] = settling->pass;
    const Visit added = {point, network_point(settling->network, point)->first[SIDE_LATEST]};
    g_array_append_val(settling->path, added);
}

static void order_from(Settling *settling, PointId root)
{
    GArray *path = settling->path;
    for (visit(settling, root); path->len > 0;) {
        Visit *top = &g_array_index(path, Visit, path->len - 1);
        if (top->next == LIMIT_NONE) {
            g_array_append_val(settling->order, top->point);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        const Limit *limit = network_limit(settling->network, top->next);
        top->next = limit->next[SIDE_LATEST];
        if (pressure(settling->network, limit) >= 0)
            visit(settling, limit_p(limit));
    }
}

static bool presses(const Network *network, PointId point)
{
    FOR_EACH_LIMIT (id, network, point, SIDE_LATEST) {
        if (pressure(network, network_limit(network, id)) > 0)
            return true;
    }
    return false;
}

static void make_pass(Settling *settling)
{
    Network *network = settling->network;
    settling->pass++;
    g_array_set_size(settling->order, 0);
    for (guint i = settling->raised->len; i-- > 0;) {
        const PointId point = g_array_index(settling->raised, PointId, i);
        if (settling->passes[point] != settling->pass && presses(network, point))
            order_from(settling, point);
    }
    g_array_set_size(settling->raised, 0);
    for (guint i = settling->order->len; i-- > 0;) {
        FOR_EACH_LIMIT (id, network, g_array_index(settling->order, PointId, i), SIDE_LATEST) {
            const Limit *limit = network_limit(network, id);
            const PointId point = limit_p(limit);
            const Nanos rise = pressure(network, limit);
            if (rise <= 0)
                continue;
            network_point(network, point)->potential += rise;
            settling->reasons[point] = id;
            g_array_append_val(settling->raised, point);
        }
    }
}

/* The limit that was added last gives way, so that what was consistent before it stays whole. */
static void break_cycle(Settling *settling, PointId member)
{
    Network *network = settling->network;
    LimitId newest = settling->reasons[member];
    for (PointId point = limit_q(network_limit(network, newest)); point != member;
         point = limit_q(network_limit(network, settling->reasons[point])))
        newest = MAX(newest, settling->reasons[point]);
    Contradiction found = {g_array_new(FALSE, FALSE, sizeof(LimitId)), 0};
    for (LimitId id = newest; found.cycle->len == 0 || id != newest;
         id = settling->reasons[limit_q(network_limit(network, id))]) {
        g_array_append_val(found.cycle, id);
        found.by = bounded_sum(found.by, -network_limit(network, id)->most);
    }
    g_array_append_val(network->contradictions, found);
    network_limit(network, newest)->disabled = true;
    settling->reasons[limit_p(network_limit(network, newest))] = LIMIT_NONE;
}

/* Reasons can only go round in a circle if their limits contradict each other. */
static void break_cycles(Settling *settling)
{
    const uint32_t first_walk = settling->walk + 1;
    for (guint i = 0; i < settling->raised->len; i++) {
        const uint32_t walk = ++settling->walk;
        PointId point = g_array_index(settling->raised, PointId, i);
        while (settling->reasons[point] != LIMIT_NONE && settling->walks[point] < first_walk) {
            settling->walks[point] = walk;
            point = limit_q(network_limit(settling->network, settling->reasons[point]));
        }
        if (settling->walks[point] == walk)
            break_cycle(settling, point);
    }
}

void network_settle(Network *network)
{
    g_autoptr(GArray) raised = g_array_new(FALSE, FALSE, sizeof(PointId));
    while (network->settled < network->limits->len) {
        const Limit *limit = network_limit(network, ++network->settled);
        if (pressure(network, limit) > 0)
            g_array_append_val(raised, limit->bounded[SIDE_LATEST]);
    }
    if (raised->len == 0)
        return;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(PointId));
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autofree LimitId *reasons = g_new0(LimitId, network->points->len);
    g_autofree uint32_t *passes = g_new0(uint32_t, network->points->len);
    g_autofree uint32_t *walks = g_new0(uint32_t, network->points->len);
    Settling settling = {network, raised, order, path, reasons, passes, walks, 0, 0};
    while (raised->len > 0) {
        make_pass(&settling);
        break_cycles(&settling);
    }
}
