/* Limits keep a fact's distance below a schedule, or widen it. So a free point is as far below its
 * own time there as the nearest of the facts that still touch free points, or as now is. */
#include "analysis/plan/ceilings.h"

#include "analysis/agenda.h"
#include "analysis/plan/standpoint.h"
#include "analysis/temporal/sweep.h"
#include "base/bisect.h"

/* Of one point; sorted by part, then by time. */
typedef struct {
    PointId part, point;
    Nanos time;         /* NANOS_FOREVER if it has not happened */
    Nanos of_facts;     /* the least distance, once this point has happened */
    Nanos lowest_ahead; /* the lowest scheduled time from this point on */
} Relief;

static PointId find_part(PointId *parts, PointId point)
{
    for (; parts[point] != point; point = parts[point])
        parts[point] = parts[parts[point]];
    return point;
}

static PointId *find_parts(const Network *network)
{
    PointId *parts = g_new(PointId, network->points->len);
    for (PointId point = 0; point < network->points->len; point++)
        parts[point] = point;
    for (LimitId id = 1; id <= network->limits->len; id++) {
        const Limit *limit = network_limit(network, id);
        if (limit_p(limit) == POINT_ORIGIN || limit_q(limit) == POINT_ORIGIN)
            continue;
        const PointId one = find_part(parts, limit_p(limit));
        const PointId other = find_part(parts, limit_q(limit));
        parts[MAX(one, other)] = MIN(one, other);
    }
    for (PointId point = 0; point < network->points->len; point++)
        parts[point] = parts[parts[point]];
    return parts;
}

static Nanos time_or_never(const Plan *plan, PointId point)
{
    const Nanos time = plan_happened(plan, point);
    return time == NANOS_UNKNOWN ? NANOS_FOREVER : time;
}

static int compare_parts(const void *a, const void *b)
{
    const Relief *first = a;
    const Relief *second = b;
    return (first->part > second->part) - (first->part < second->part);
}

static GArray *sorted_points(const Plan *plan, const Network *network, const PointId *parts)
{
    GArray *reliefs = g_array_sized_new(FALSE, FALSE, sizeof(Relief), network->points->len);
    for (uint32_t i = 0; i < plan->events->len; i++) {
        const PlanEvent *event = plan_event(plan, i);
        if (event->point != POINT_ORIGIN)
            g_array_append_vals(
                reliefs, &(Relief){parts[event->point], event->point, .time = event->time}, 1);
    }
    for (PointId point = 1; point < network->points->len; point++) {
        if (plan_happened(plan, point) == NANOS_UNKNOWN)
            g_array_append_vals(reliefs, &(Relief){parts[point], point, .time = NANOS_FOREVER}, 1);
    }
    g_array_sort(reliefs, compare_parts);
    return reliefs;
}

/* By point: when the last of the points that it holds back happened. */
static Nanos *find_retirements(const Plan *plan, const Network *network)
{
    Nanos *retirements = g_new(Nanos, network->points->len);
    for (PointId point = 0; point < network->points->len; point++)
        retirements[point] = NANOS_UNKNOWN;
    for (LimitId id = 1; id <= network->limits->len; id++) {
        const Limit *limit = network_limit(network, id);
        if (limit_p(limit) != POINT_ORIGIN)
            retirements[limit_q(limit)] =
                MAX(retirements[limit_q(limit)], time_or_never(plan, limit_p(limit)));
    }
    return retirements;
}

static void measure_reliefs(const Schedule *schedule, const Nanos *retirements)
{
    g_autoptr(GArray) nearest = agenda_new();
    Relief *reliefs = (Relief *)(void *)schedule->reliefs->data;
    const guint count = schedule->reliefs->len;
    for (guint i = 0; i < count; i++) {
        Relief *relief = &reliefs[i];
        if (i > 0 && relief->part != reliefs[i - 1].part)
            g_array_set_size(nearest, 0);
        if (relief->time == NANOS_FOREVER)
            continue;
        agenda_add(nearest,
                   (AgendaEntry){schedule->times[relief->point] - relief->time, relief->point});
        while (nearest->len > 0 &&
               retirements[g_array_index(nearest, AgendaEntry, 0).id] <= relief->time)
            agenda_take(nearest, NANOS_FOREVER);
        relief->of_facts =
            nearest->len > 0 ? g_array_index(nearest, AgendaEntry, 0).position : NANOS_LIMIT;
    }
    for (guint i = count; i-- > 0;) {
        const bool is_last = i + 1 == count || reliefs[i + 1].part != reliefs[i].part;
        reliefs[i].lowest_ahead = MIN(schedule->times[reliefs[i].point],
                                      is_last ? NANOS_FOREVER : reliefs[i + 1].lowest_ahead);
    }
}

static bool places_all(const Nanos *times, guint count)
{
    for (PointId point = 0; point < count; point++) {
        if (times[point] == NANOS_UNKNOWN)
            return false;
    }
    return true;
}

Ceilings ceilings_new(const Plan *plan, Network *network)
{
    const guint count = network->points->len;
    Ceilings ceilings = {{{g_new(Nanos, count), NULL}, {g_new(Nanos, count), NULL}},
                         find_parts(network)};
    Schedule *as_run = &ceilings.schedules[SCHEDULE_AS_RUN];
    Schedule *as_planned = &ceilings.schedules[SCHEDULE_AS_PLANNED];
    const Nanos last = plan_instant_before(plan, NANOS_FOREVER);
    for (PointId point = 0; point < count; point++) {
        const Nanos time = plan_happened(plan, point);
        as_run->times[point] = time == NANOS_UNKNOWN ? last : time;
        as_planned->times[point] = point == POINT_ORIGIN ? 0 : NANOS_UNKNOWN;
    }
    network_raise_times(network, as_run->times);
    network_raise_times(network, as_planned->times);
    g_autofree Nanos *retirements = find_retirements(plan, network);
    as_run->reliefs = sorted_points(plan, network, ceilings.parts);
    measure_reliefs(as_run, retirements);
    if (places_all(as_planned->times, count)) {
        as_planned->reliefs = g_array_copy(as_run->reliefs);
        measure_reliefs(as_planned, retirements);
    }
    return ceilings;
}

void ceilings_clear(Ceilings *ceilings)
{
    for (size_t i = 0; i < SCHEDULE_COUNT; i++) {
        g_free(ceilings->schedules[i].times);
        g_clear_pointer(&ceilings->schedules[i].reliefs, g_array_unref);
    }
    g_free(ceilings->parts);
}

static Nanos relief_at(const Schedule *schedule, PointId part, Nanos instant)
{
    const Relief *reliefs = (const Relief *)(void *)schedule->reliefs->data;
    guint ahead = 0;
    BISECT(ahead, schedule->reliefs->len, middle,
           reliefs[middle].part < part ||
               (reliefs[middle].part == part && reliefs[middle].time <= instant));
    Nanos relief =
        ahead > 0 && reliefs[ahead - 1].part == part ? reliefs[ahead - 1].of_facts : NANOS_LIMIT;
    if (instant != NANOS_UNKNOWN && ahead < schedule->reliefs->len && reliefs[ahead].part == part)
        relief = MIN(relief, reliefs[ahead].lowest_ahead - instant);
    return MIN(relief, NANOS_LIMIT);
}

Headroom ceilings_headroom(const Ceilings *ceilings, PointId point, Nanos instant)
{
    Headroom headroom;
    for (size_t i = 0; i < SCHEDULE_COUNT; i++) {
        const Schedule *schedule = &ceilings->schedules[i];
        headroom.below[i] = schedule->reliefs ? relief_at(schedule, ceilings->parts[point], instant)
                                              : NANOS_UNKNOWN;
    }
    return headroom;
}
