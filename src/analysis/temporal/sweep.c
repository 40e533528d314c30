#include "analysis/temporal/sweep.h"

#include "analysis/agenda.h"

Sweep sweep_new(const Network *network, Side side, Label *labels, LimitId horizon)
{
    return (Sweep){.network = network,
                   .side = side,
                   .labels = labels,
                   .horizon = horizon,
                   .agenda = agenda_new(),
                   .due = g_array_new(FALSE, FALSE, sizeof(PointId)),
                   .urgency = NANOS_UNKNOWN};
}

void sweep_clear(Sweep *sweep)
{
    g_array_unref(sweep->agenda);
    g_array_unref(sweep->due);
}

static Nanos urgency_of(const Sweep *sweep, PointId point)
{
    /* Beyond the limit the order is rough, which costs time but changes no result. */
    const Nanos potential =
        (Nanos)MIN(network_point(sweep->network, point)->potential, NANOS_LIMIT);
    return (sweep->side == SIDE_EARLIEST ? potential : -potential) - sweep->labels[point].value;
}

void sweep_enqueue(Sweep *sweep, PointId point)
{
    if (sweep->labels[point].value == NANOS_UNKNOWN)
        return;
    sweep->labels[point].queued = true;
    const Nanos urgency = urgency_of(sweep, point);
    if (urgency == sweep->urgency)
        g_array_append_val(sweep->due, point);
    else
        agenda_add(sweep->agenda, (AgendaEntry){urgency, point});
}

/* Returns whether the limit raised the label of the point that it bounds. */
static inline bool apply(const Sweep *sweep, LimitId id)
{
    const Limit *limit = network_limit(sweep->network, id);
    const Nanos source = sweep->labels[limit->bounded[side_opposite(sweep->side)]].value;
    Label *target = &sweep->labels[limit->bounded[sweep->side]];
    if (id > sweep->horizon || limit->disabled || target->fixed || source == NANOS_UNKNOWN)
        return false;
    const Nanos value = bounded_sum(source, -limit->most);
    /* A sum that was cut off from below bounds nothing, and could lead its reasons in a circle. */
    if (value <= target->value || value > source - limit->most)
        return false;
    target->value = value;
    target->reason = id;
    return true;
}

void sweep_follow(Sweep *sweep, LimitId id)
{
    if (apply(sweep, id))
        sweep_enqueue(sweep, network_limit(sweep->network, id)->bounded[sweep->side]);
}

/* The origin is never queued, so it can stand for the end. */
static PointId take_next(Sweep *sweep)
{
    if (sweep->due->len > 0) {
        const PointId point = g_array_index(sweep->due, PointId, sweep->due->len - 1);
        sweep->due->len--;
        return point;
    }
    if (sweep->agenda->len > 0)
        sweep->urgency = g_array_index(sweep->agenda, AgendaEntry, 0).position;
    return agenda_take(sweep->agenda, NANOS_FOREVER);
}

void sweep_propagate(Sweep *sweep, GArray *scanned)
{
    for (PointId point; (point = take_next(sweep)) != POINT_ORIGIN;) {
        if (!sweep->labels[point].queued)
            continue;
        sweep->labels[point].queued = false;
        g_array_append_val(scanned, point);
        FOR_EACH_LIMIT (id, sweep->network, point, side_opposite(sweep->side))
            sweep_follow(sweep, id);
    }
}

/* Only a point that would raise another needs a place on the agenda. */
static bool would_raise_another(const Sweep *sweep, PointId point)
{
    const Nanos value = sweep->labels[point].value;
    FOR_EACH_LIMIT (id, sweep->network, point, side_opposite(sweep->side)) {
        const Limit *limit = network_limit(sweep->network, id);
        const Label *target = &sweep->labels[limit->bounded[sweep->side]];
        if (value != NANOS_UNKNOWN && !target->fixed && value - limit->most > target->value)
            return true;
    }
    return false;
}

void sweep_relabel(Sweep *sweep, const GArray *points)
{
    for (guint i = 0; i < points->len; i++) {
        const PointId point = g_array_index(points, PointId, i);
        if (sweep->labels[point].fixed)
            continue;
        FOR_EACH_LIMIT (id, sweep->network, point, sweep->side)
            apply(sweep, id);
    }
    for (guint i = 0; i < points->len; i++) {
        const PointId point = g_array_index(points, PointId, i);
        if (point != POINT_ORIGIN && would_raise_another(sweep, point))
            sweep_enqueue(sweep, point);
    }
}

void network_raise_times(Network *network, Nanos *times)
{
    network_settle(network);
    const guint count = network->points->len;
    g_autofree Label *labels = g_new(Label, count);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(PointId));
    for (PointId point = 0; point < count; point++) {
        labels[point] = (Label){.value = times[point], .fixed = point == POINT_ORIGIN};
        g_array_append_val(points, point);
    }
    g_auto(Sweep) sweep = sweep_new(network, SIDE_EARLIEST, labels, UINT32_MAX);
    sweep_relabel(&sweep, points);
    sweep_propagate(&sweep, points);
    for (PointId point = 0; point < count; point++)
        times[point] = labels[point].value;
}
