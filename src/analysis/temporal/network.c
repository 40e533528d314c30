/* The potentials come from the Goldberg-Radzik form of Bellman-Ford: each pass goes through what
 * has changed in precedence order, so that a long chain takes one pass rather than one a link. */
#include "analysis/temporal/network.h"

#include "analysis/agenda.h"

/* Every other pass goes by time and settles small loops on the way, which would otherwise each send
 * a wave to the end of the plan. It has an allowance, since a contradiction would never settle. */
enum { RESCANS_PER_POINT = 8 };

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

static void add_limit(Network *network, PointId p, PointId q, Nanos most, uint32_t label)
{
    Limit limit = {.most = most, .bounded = {p, q}, .label = label};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        LimitId *first = &network_point(network, limit.bounded[side])->first[side];
        limit.next[side] = *first;
        *first = network->limits->len + 1;
    }
    g_array_append_val(network->limits, limit);
}

void network_add_range(Network *network, PointId from, PointId to, Range range, uint32_t label)
{
    if (range.low != NANOS_UNKNOWN)
        add_limit(network, to, from, -range.low, label);
    if (range.high != NANOS_FOREVER)
        add_limit(network, from, to, range.high, label);
}

typedef struct {
    LimitId reason;
    uint32_t pass, walk; /* the last of each that reached the point */
    guint index;         /* in that pass's order */
    bool is_due;
} Progress;

typedef struct {
    Network *network;
    GArray *raised; /* of PointId: those whose limits may no longer be satisfied */
    GArray *order;  /* of PointId: this pass's, last first */
    GArray *path;   /* of Visit */
    GArray *again;  /* an agenda of the points that are due for another scan */
    Progress *progress;
    uint32_t pass, walk;
} Settling;

typedef struct {
    PointId point;
    LimitId next;
} Visit;

/* By how much the limit would raise the potential of its p; negative if it has slack. */
static Potential pressure(const Network *network, const Limit *limit)
{
    if (limit->disabled || limit_p(limit) == POINT_ORIGIN || limit_q(limit) == POINT_ORIGIN)
        return -1;
    return network_point(network, limit_q(limit))->potential - limit->most -
           network_point(network, limit_p(limit))->potential;
}

static void visit(Settling *settling, PointId point)
{
    if (settling->progress[point].pass == settling->pass)
        return;
    settling->progress[point].pass = settling->pass;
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

/* Raises what the point holds back. Those that the pass has been through already are done again. */
static void scan(Settling *settling, guint index, guint reached)
{
    Network *network = settling->network;
    FOR_EACH_LIMIT (id, network, g_array_index(settling->order, PointId, index), SIDE_LATEST) {
        const Limit *limit = network_limit(network, id);
        const PointId point = limit_p(limit);
        const Potential rise = pressure(network, limit);
        if (rise <= 0)
            continue;
        network_point(network, point)->potential += rise;
        Progress *progress = &settling->progress[point];
        progress->reason = id;
        g_array_append_val(settling->raised, point);
        if (progress->pass == settling->pass && progress->index >= reached && !progress->is_due) {
            progress->is_due = true;
            agenda_add(settling->again, (AgendaEntry){-(Nanos)progress->index, point});
        }
    }
}

static int compare_latest_first(const void *a, const void *b, void *network)
{
    const Potential first = network_point(network, *(const PointId *)a)->potential;
    const Potential second = network_point(network, *(const PointId *)b)->potential;
    return (first < second) - (first > second);
}

static void make_pass(Settling *settling)
{
    settling->pass++;
    g_array_set_size(settling->order, 0);
    for (guint i = 0; i < settling->raised->len; i++) {
        const PointId point = g_array_index(settling->raised, PointId, i);
        if (settling->progress[point].pass != settling->pass && presses(settling->network, point))
            order_from(settling, point);
    }
    g_array_set_size(settling->raised, 0);
    const bool by_time = settling->pass % 2 == 0;
    if (by_time)
        g_array_sort_with_data(settling->order, compare_latest_first, settling->network);
    for (guint i = 0; i < settling->order->len; i++)
        settling->progress[g_array_index(settling->order, PointId, i)].index = i;
    size_t allowance = 0;
    for (guint i = settling->order->len; i-- > 0;) {
        scan(settling, i, i);
        allowance += by_time ? RESCANS_PER_POINT : 0;
        for (PointId point; allowance > 0 && (point = agenda_take(settling->again, NANOS_FOREVER));
             allowance--) {
            settling->progress[point].is_due = false;
            scan(settling, settling->progress[point].index, i);
        }
    }
    for (PointId point; (point = agenda_take(settling->again, NANOS_FOREVER));)
        settling->progress[point].is_due = false;
}

/* The limit that was added last gives way, so that what was consistent before it stays whole. */
static void break_cycle(Settling *settling, PointId member)
{
    Network *network = settling->network;
    LimitId newest = settling->progress[member].reason;
    for (PointId point = limit_q(network_limit(network, newest)); point != member;
         point = limit_q(network_limit(network, settling->progress[point].reason)))
        newest = MAX(newest, settling->progress[point].reason);
    Contradiction found = {g_array_new(FALSE, FALSE, sizeof(LimitId)), 0};
    for (LimitId id = newest; found.cycle->len == 0 || id != newest;
         id = settling->progress[limit_q(network_limit(network, id))].reason) {
        g_array_append_val(found.cycle, id);
        found.by = bounded_sum(found.by, -network_limit(network, id)->most);
    }
    g_array_append_val(network->contradictions, found);
    network_limit(network, newest)->disabled = true;
    settling->progress[limit_p(network_limit(network, newest))].reason = LIMIT_NONE;
}

/* Reasons can only go round in a circle if their limits contradict each other. */
static void break_cycles(Settling *settling)
{
    const uint32_t first_walk = settling->walk + 1;
    for (guint i = 0; i < settling->raised->len; i++) {
        const uint32_t walk = ++settling->walk;
        PointId point = g_array_index(settling->raised, PointId, i);
        while (settling->progress[point].reason != LIMIT_NONE &&
               settling->progress[point].walk < first_walk) {
            settling->progress[point].walk = walk;
            point = limit_q(network_limit(settling->network, settling->progress[point].reason));
        }
        if (settling->progress[point].walk == walk)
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
    g_autoptr(GArray) again = agenda_new();
    g_autofree Progress *progress = g_new0(Progress, network->points->len);
    Settling settling = {network, raised, order, path, again, progress, 0, 0};
    while (raised->len > 0) {
        make_pass(&settling);
        break_cycles(&settling);
    }
}
