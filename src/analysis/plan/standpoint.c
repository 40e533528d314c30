#include "analysis/plan/standpoint.h"

#include "base/bisect.h"

Standpoint standpoint_new(const Plan *plan, Network *network)
{
    return (Standpoint){plan, network, bounds_new(network), 0, plan->revision};
}

void standpoint_clear(Standpoint *standpoint)
{
    bounds_free(standpoint->bounds);
}

LimitId standpoint_horizon(const Standpoint *standpoint, Nanos instant)
{
    const ConstraintId last = plan_constraints_declared(standpoint->plan, instant);
    LimitId low = 0;
    BISECT(low, standpoint->network->limits->len, middle,
           network_limit(standpoint->network, middle + 1)->label <= last);
    return low;
}

void standpoint_move(Standpoint *standpoint, Nanos instant)
{
    const Plan *plan = standpoint->plan;
    if (standpoint->revision != plan->revision) {
        standpoint_clear(standpoint);
        *standpoint = standpoint_new(plan, standpoint->network);
    }
    const uint32_t wanted = plan_events_until(plan, instant);
    for (uint32_t i = MIN(wanted, standpoint->events); i < MAX(wanted, standpoint->events); i++) {
        const PlanEvent *event = plan_event(plan, i);
        if (event->point != POINT_ORIGIN)
            bounds_fix(standpoint->bounds, event->point, i < wanted ? event->time : NANOS_UNKNOWN);
    }
    standpoint->events = wanted;
    bounds_set_now(standpoint->bounds, instant);
    bounds_set_horizon(standpoint->bounds, standpoint_horizon(standpoint, instant));
}

Nanos plan_instant_before(const Plan *plan, Nanos time)
{
    const uint32_t count = time == NANOS_UNKNOWN ? 0 : plan_events_until(plan, time - 1);
    return count > 0 ? plan_event(plan, count - 1)->time : NANOS_UNKNOWN;
}

Nanos plan_instant_after(const Plan *plan, Nanos time)
{
    const uint32_t count = plan_events_until(plan, time);
    return count < plan->events->len ? plan_event(plan, count)->time : NANOS_FOREVER;
}
