/* Replaying the run would move the whole future at every event. Instead each limit walks back in
 * time: a search around it finds a chain that breaks it at one instant, and that chain vouches for
 * all the instants until its own cause. Where the searches at one instant grow large, the bounds
 * of that instant are computed once for all of them. */
#include "analysis/plan/hindsight.h"

#include "analysis/agenda.h"
#include "analysis/plan/ceilings.h"

/* The forest of what each logged point most closely followed. */
typedef struct {
    PointId parent, jump; /* the jumps skip 2^k - 1 parents, so a climb takes logarithmic time */
    uint32_t depth;       /* 0 until it is in the forest */
    Nanos slack;          /* in all, up to the root */
} Ancestry;

typedef struct {
    Nanos deadline;
    uint32_t search;
    bool expanded;
} Mark;

struct Hindsight {
    Standpoint standpoint;
    Ceilings ceilings;
    Headroom headroom; /* for the search at hand */
    Ancestry *forest;
    Mark *marks;
    uint32_t search;
    GArray *agenda;
    size_t effort; /* spent on the instant at hand */
};

/* The limit is broken because this point came, or had yet to come, after its deadline. */
typedef struct {
    bool found;
    PointId point;
    Nanos deadline;
} Witness;

static void plant(const Hindsight *hindsight, const PlanEvent *event)
{
    const Plan *plan = hindsight->standpoint.plan;
    const Network *network = hindsight->standpoint.network;
    Ancestry *forest = hindsight->forest;
    PointId parent = event->point;
    Nanos least = NANOS_FOREVER;
    FOR_EACH_LIMIT (id, network, event->point, SIDE_EARLIEST) {
        const Limit *limit = network_limit(network, id);
        if (forest[limit_q(limit)].depth == 0 || limit->disabled ||
            plan_constraint(plan, limit->label)->declared > event->time)
            continue;
        const Nanos held_until = bounded_sum(plan_happened(plan, limit_q(limit)), -limit->most);
        const Nanos slack = MAX(bounded_sum(event->time, -held_until), 0);
        if (slack < least || (slack == least && parent == POINT_ORIGIN)) {
            least = slack;
            parent = limit_q(limit);
        }
    }
    if (parent == event->point || forest[parent].slack + least > NANOS_LIMIT) {
        forest[event->point] = (Ancestry){event->point, event->point, 1, 0};
        return;
    }
    const Ancestry *above = &forest[parent];
    const Ancestry *far = &forest[above->jump];
    const bool doubles = above->depth - far->depth == far->depth - forest[far->jump].depth;
    forest[event->point] =
        (Ancestry){parent, doubles ? far->jump : parent, above->depth + 1, above->slack + least};
}

Hindsight *hindsight_new(const Plan *plan, Network *network)
{
    const guint count = network->points->len;
    Hindsight *hindsight = g_new(Hindsight, 1);
    *hindsight = (Hindsight){.standpoint = standpoint_new(plan, network),
                             .ceilings = ceilings_new(plan, network),
                             .forest = g_new0(Ancestry, count),
                             .marks = g_new0(Mark, count),
                             .agenda = agenda_new()};
    hindsight->forest[POINT_ORIGIN].depth = 1;
    for (uint32_t i = 0; i < plan->events->len; i++) {
        if (plan_event(plan, i)->point != POINT_ORIGIN)
            plant(hindsight, plan_event(plan, i));
    }
    return hindsight;
}

void hindsight_free(Hindsight *hindsight)
{
    standpoint_clear(&hindsight->standpoint);
    ceilings_clear(&hindsight->ceilings);
    g_free(hindsight->forest);
    g_free(hindsight->marks);
    g_array_unref(hindsight->agenda);
    g_free(hindsight);
}

static bool was_fixed(const Plan *plan, PointId point, Nanos instant)
{
    const Nanos time = plan_happened(plan, point);
    return point == POINT_ORIGIN || (time != NANOS_UNKNOWN && time <= instant);
}

/* Returns whether the point is a witness. If not, it may lead to one. */
static bool consider(Hindsight *hindsight, PointId point, Nanos deadline, Nanos instant)
{
    const Plan *plan = hindsight->standpoint.plan;
    hindsight->effort++;
    if (was_fixed(plan, point, instant))
        return plan_happened(plan, point) > deadline;
    if (ceiling_of(&hindsight->ceilings, point, hindsight->headroom) <= deadline)
        return false;
    Mark *mark = &hindsight->marks[point];
    if (mark->search != hindsight->search || deadline < mark->deadline) {
        *mark = (Mark){deadline, hindsight->search, false};
        agenda_add(hindsight->agenda,
                   (AgendaEntry){deadline - ceiling_overall(&hindsight->ceilings, point), point});
    }
    return instant > deadline;
}

static Witness search_nearby(Hindsight *hindsight, PointId q, Nanos deadline, Nanos instant)
{
    const Network *network = hindsight->standpoint.network;
    const LimitId horizon = standpoint_horizon(&hindsight->standpoint, instant);
    hindsight->search++;
    hindsight->headroom = ceilings_headroom(&hindsight->ceilings, q, instant);
    g_array_set_size(hindsight->agenda, 0);
    if (consider(hindsight, q, deadline, instant))
        return (Witness){true, q, deadline};
    for (PointId point; (point = agenda_take(hindsight->agenda, NANOS_FOREVER)) != 0;) {
        Mark *mark = &hindsight->marks[point];
        if (mark->expanded)
            continue;
        mark->expanded = true;
        FOR_EACH_LIMIT (id, network, point, SIDE_EARLIEST) {
            const Limit *limit = network_limit(network, id);
            const Nanos due = bounded_sum(mark->deadline, limit->most);
            if (id <= horizon && !limit->disabled &&
                consider(hindsight, limit_q(limit), due, instant))
                return (Witness){true, limit_q(limit), due};
        }
    }
    return (Witness){0};
}

static Witness read_off_bounds(Hindsight *hindsight, LimitId id, Nanos instant)
{
    standpoint_move(&hindsight->standpoint, instant);
    Bounds *bounds = hindsight->standpoint.bounds;
    const Network *network = hindsight->standpoint.network;
    const Nanos by = bounds_breach(bounds, id).by;
    const PointId source = bounds_source(bounds, limit_q(network_limit(network, id)));
    if (bounds_reason(bounds, source, SIDE_EARLIEST) != LIMIT_NONE)
        return (Witness){by > 0, POINT_ORIGIN, -by};
    return (Witness){by > 0, source,
                     by > 0 ? bounded_sum(bounds_earliest(bounds, source), -by) : 0};
}

/* The first time at which the witness, or what it followed, already broke the limit. */
static Nanos vouches_from(const Hindsight *hindsight, Witness witness, Nanos instant)
{
    const Plan *plan = hindsight->standpoint.plan;
    const Ancestry *forest = hindsight->forest;
    if (!was_fixed(plan, witness.point, instant))
        return witness.deadline + 1;
    PointId point = witness.point;
    const Nanos spent = forest[point].slack - (plan_happened(plan, point) - witness.deadline);
    while (forest[point].depth > 1 && forest[forest[point].parent].slack > spent)
        point =
            forest[forest[point].jump].slack > spent ? forest[point].jump : forest[point].parent;
    return point == POINT_ORIGIN
               ? NANOS_UNKNOWN
               : bounded_sum(plan_happened(plan, point), spent - forest[point].slack) + 1;
}

/* Once searching has cost as much as moving the bounds here would, they serve the rest. */
static bool is_worth_moving(const Hindsight *hindsight, Nanos instant)
{
    const Standpoint *standpoint = &hindsight->standpoint;
    const size_t last_move = bounds_last_effort(standpoint->bounds);
    const uint32_t wanted = plan_events_until(standpoint->plan, instant);
    const size_t way = MAX(wanted, standpoint->events) - MIN(wanted, standpoint->events);
    const size_t most = standpoint->network->points->len / 8;
    return last_move == 0 ? hindsight->effort > most
                          : way == 0 || hindsight->effort > MIN(last_move, most) + way;
}

/* The first time of a stretch, up to this instant, in which the limit was broken. NANOS_FOREVER if
 * it was not broken at this one. */
static Nanos broken_from(Hindsight *hindsight, LimitId id, Nanos instant)
{
    const Plan *plan = hindsight->standpoint.plan;
    const Network *network = hindsight->standpoint.network;
    const Limit *limit = network_limit(network, id);
    const ConstraintId newest = plan_constraints_declared(plan, instant);
    if (limit->label > newest || !was_fixed(plan, limit_p(limit), instant))
        return NANOS_FOREVER;
    const Nanos p_time = plan_happened(plan, limit_p(limit));
    const Witness witness =
        is_worth_moving(hindsight, instant)
            ? read_off_bounds(hindsight, id, instant)
            : search_nearby(hindsight, limit_q(limit), bounded_sum(p_time, limit->most), instant);
    if (!witness.found)
        return NANOS_FOREVER;
    /* Before the last declaration, the chain may not have existed. */
    Nanos from =
        MAX(vouches_from(hindsight, witness, instant), plan_constraint(plan, newest)->declared);
    if (limit_p(limit) != POINT_ORIGIN)
        from = MAX(from, p_time);
    return MIN(from, instant);
}

static void schedule(GArray *agenda, const Plan *plan, Nanos since, guint index)
{
    const Nanos instant = plan_instant_before(plan, since);
    if (since != NANOS_UNKNOWN)
        agenda_add(agenda,
                   (AgendaEntry){instant == NANOS_UNKNOWN ? NANOS_FOREVER : -instant, index + 1});
}

void hindsight_find(Hindsight *hindsight, Nanos now, const LimitId *limits, guint count,
                    Nanos *since)
{
    const Plan *plan = hindsight->standpoint.plan;
    g_autoptr(GArray) latest_first = agenda_new();
    for (guint i = 0; i < count; i++) {
        since[i] = now;
        schedule(latest_first, plan, now, i);
    }
    Nanos previous = NANOS_FOREVER;
    for (uint32_t number; (number = agenda_take(latest_first, NANOS_FOREVER)) != 0;) {
        const guint i = number - 1;
        const Nanos instant = plan_instant_before(plan, since[i]);
        hindsight->effort = instant == previous ? hindsight->effort : 0;
        previous = instant;
        const Nanos from = broken_from(hindsight, limits[i], instant);
        if (from == NANOS_FOREVER)
            continue;
        since[i] = from == NANOS_UNKNOWN ? from : plan_instant_after(plan, from - 1);
        schedule(latest_first, plan, since[i], i);
    }
}

Nanos hindsight_last_chance(Hindsight *hindsight, LimitId limit, Nanos since)
{
    if (since == NANOS_UNKNOWN)
        return since;
    const Nanos held = plan_instant_before(hindsight->standpoint.plan, since);
    hindsight->effort = 0;
    Nanos chance = since - 1;
    for (Nanos from; chance > held && (from = broken_from(hindsight, limit, chance)) <= chance;)
        chance = MAX(from, held + 1) - 1;
    return chance == since - 1 ? since : chance;
}
