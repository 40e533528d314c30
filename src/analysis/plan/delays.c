#include "analysis/plan/delays.h"

/* A token that ran over was only waiting if what it waited for came this close to its end. */
enum { EXCESS_PER_WAIT = 10 };

enum { LONGEST_WAY = 200 };

typedef struct {
    const Playhead *playhead;
    const Network *network;
    LimitId horizon;
    Delay *delays;
    GArray *together; /* of PointId: those of the instant at hand */
    GArray *pending;
    Bitset is_together;
    Waits waits;
} Tracing;

static Nanos slack_in(const Tracing *tracing, const Limit *limit)
{
    const Nanos held_until =
        bounded_sum(playhead_earliest(tracing->playhead, limit_q(limit)), -limit->most);
    return bounded_sum(playhead_earliest(tracing->playhead, limit_p(limit)), -held_until);
}

static bool counts(const Tracing *tracing, LimitId id)
{
    return id <= tracing->horizon && !network_limit(tracing->network, id)->disabled;
}

static bool looks_back(const Tracing *tracing, LimitId id)
{
    return counts(tracing, id) &&
           tracing->delays[limit_q(network_limit(tracing->network, id))].known;
}

static void find_own_delay(const Tracing *tracing, PointId point)
{
    Delay *delay = &tracing->delays[point];
    *delay = (Delay){.culprit = point, .own = NANOS_FOREVER};
    FOR_EACH_LIMIT (id, tracing->network, point, SIDE_EARLIEST) {
        if (!looks_back(tracing, id))
            continue;
        const Nanos slack = MAX(slack_in(tracing, network_limit(tracing->network, id)), 0);
        if (slack <= delay->own) {
            delay->own = slack;
            delay->followed = id;
        }
    }
    const Nanos declared = plan_token(tracing->playhead->plan, point_token(point))->declared;
    if (declared != NANOS_UNKNOWN)
        delay->own = CLAMP(playhead_earliest(tracing->playhead, point) - declared, 0, delay->own);
    const bool is_excused =
        delay->followed == LIMIT_NONE ||
        (tracing->waits == WAITS_EXCUSED &&
         playhead_constraint_of(tracing->playhead, delay->followed)->range.high == NANOS_FOREVER);
    delay->weight = is_excused ? 0 : delay->own;
}

typedef bool Passing(Delay *to, const Delay *from, LimitId id);

/* Points of one instant hold each other back through limits of no length. */
static void pass_along(const Tracing *tracing, Passing *pass)
{
    GArray *pending =
        g_array_append_vals(tracing->pending, tracing->together->data, tracing->together->len);
    for (guint i = 0; i < pending->len; i++) {
        const PointId point = g_array_index(pending, PointId, i);
        FOR_EACH_LIMIT (id, tracing->network, point, SIDE_LATEST) {
            const Limit *limit = network_limit(tracing->network, id);
            if (limit->most <= 0 && counts(tracing, id) &&
                bitset_has(&tracing->is_together, limit_p(limit)) &&
                pass(&tracing->delays[limit_p(limit)], &tracing->delays[point], id))
                g_array_append_val(pending, limit->bounded[SIDE_EARLIEST]);
        }
    }
    g_array_set_size(pending, 0);
}

static bool pass_own(Delay *to, const Delay *from, LimitId id)
{
    if (from->own >= to->own)
        return false;
    *to = (Delay){.followed = id, .culprit = to->culprit, .own = from->own, .weight = -1};
    return true;
}

static bool pass_weight(Delay *to, const Delay *from, LimitId id)
{
    if (to->overran || from->weight <= to->weight)
        return false;
    to->followed = id;
    to->culprit = from->culprit;
    to->weight = from->weight;
    return true;
}

static bool note_overrun(const Tracing *tracing, PointId point)
{
    Delay *delay = &tracing->delays[point];
    FOR_EACH_LIMIT (id, tracing->network, point, SIDE_EARLIEST) {
        const Constraint *constraint = playhead_constraint_of(tracing->playhead, id);
        if (constraint->kind != CONSTRAINT_DURATION || constraint->to != point ||
            constraint->range.high == NANOS_FOREVER || !looks_back(tracing, id))
            continue;
        const Nanos slack = slack_in(tracing, network_limit(tracing->network, id));
        const Nanos excess = bounded_sum(slack, constraint->range.low) - constraint->range.high;
        if (excess > 0 && delay->own > excess / EXCESS_PER_WAIT)
            *delay = (Delay){id, point, slack, slack, .overran = true};
    }
    return delay->overran;
}

static void inherit(const Tracing *tracing, PointId point)
{
    Delay *delay = &tracing->delays[point];
    FOR_EACH_LIMIT (id, tracing->network, point, SIDE_EARLIEST) {
        const Limit *limit = network_limit(tracing->network, id);
        if (!looks_back(tracing, id) || limit_q(limit) == POINT_ORIGIN)
            continue;
        /* A token that hurries is still behind; one that ignores a relation did not wait. */
        const Nanos slack = slack_in(tracing, limit);
        const bool is_relation =
            playhead_constraint_of(tracing->playhead, id)->kind == CONSTRAINT_RELATION;
        Delay carried = tracing->delays[limit_q(limit)];
        carried.weight -= is_relation ? ABS(slack) : MAX(slack, 0);
        if (carried.weight >= 0)
            pass_weight(delay, &carried, id);
    }
}

static void trace_instant(Tracing *tracing)
{
    const PointId *points = &g_array_index(tracing->together, PointId, 0);
    const guint count = tracing->together->len;
    for (guint i = 0; i < count; i++) {
        bitset_put(&tracing->is_together, points[i], true);
        find_own_delay(tracing, points[i]);
    }
    pass_along(tracing, pass_own);
    for (guint i = 0; i < count; i++) {
        if (!note_overrun(tracing, points[i]))
            inherit(tracing, points[i]);
    }
    pass_along(tracing, pass_weight);
    for (guint i = 0; i < count; i++) {
        bitset_put(&tracing->is_together, points[i], false);
        tracing->delays[points[i]].known = true;
    }
    g_array_set_size(tracing->together, 0);
}

Delay *delays_trace(const Playhead *playhead, Waits waits)
{
    const Standpoint *standpoint = &playhead->standpoint;
    g_autoptr(GArray) together = g_array_sized_new(FALSE, FALSE, sizeof(PointId), 1);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(PointId));
    Tracing tracing = {playhead,
                       standpoint->network,
                       standpoint_horizon(standpoint, playhead->now),
                       g_new0(Delay, standpoint->network->points->len),
                       together,
                       pending,
                       {0},
                       waits};
    tracing.delays[POINT_ORIGIN].known = true;
    for (uint32_t i = 0; i < standpoint->events; i++) {
        const PlanEvent *event = plan_event(playhead->plan, i);
        if (event->point != POINT_ORIGIN)
            g_array_append_val(together, event->point);
        if (i + 1 == standpoint->events || event[1].time != event->time)
            trace_instant(&tracing);
    }
    /* What is due now counts as if it happened now. */
    for (PointId point = 1; playhead->now != NANOS_UNKNOWN && point <= 2 * playhead->token_count;
         point++) {
        if (!playhead_has_happened(playhead, point) &&
            playhead_earliest(playhead, point) == playhead->now)
            g_array_append_val(together, point);
    }
    trace_instant(&tracing);
    if (playhead->what_if.point != POINT_ORIGIN && playhead->what_if.time != playhead->now)
        g_array_append_val(together, playhead->what_if.point);
    trace_instant(&tracing);
    bitset_clear(&tracing.is_together);
    return tracing.delays;
}

PointId delay_followed(const Playhead *playhead, const Delay *delays, PointId point)
{
    const LimitId followed = delays[point].followed;
    return followed == LIMIT_NONE ? POINT_ORIGIN : limit_q(playhead_limit(playhead, followed));
}

static int compare_largest_first(const void *a, const void *b, void *delays)
{
    const Nanos first = ((const Delay *)delays)[*(const PointId *)a].own;
    const Nanos second = ((const Delay *)delays)[*(const PointId *)b].own;
    return (first < second) - (first > second);
}

GArray *delays_on_the_way(const Playhead *playhead, const Delay *delays, PointId fact, Nanos excess,
                          Nanos until)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(PointId));
    Nanos half_sum = 0;
    for (guint steps = 0; steps < LONGEST_WAY && fact != POINT_ORIGIN && half_sum < excess &&
                          playhead_earliest(playhead, fact) > until;
         steps++) {
        const PointId before = delay_followed(playhead, delays, fact);
        /* Points of one instant share their delay; it belongs to the first. */
        if (delays[fact].own > 0 && delays[fact].own != NANOS_FOREVER &&
            playhead_earliest(playhead, before) < playhead_earliest(playhead, fact)) {
            g_array_append_val(points, fact);
            half_sum += delays[fact].own / 2;
        }
        fact = before;
    }
    g_array_sort_with_data(points, compare_largest_first, (void *)delays);
    return points;
}
