#include "analysis/setbacks.h"

#define LEAST_STEP (10 * NANOS_SECOND)

/* At either end of a log. */
enum { LEAST_WITNESSES = 3 };

/* The deliveries on both sides of a step. */
typedef struct {
    Nanos longest_step;
    int progress; /* their steps forward, less those back */
    bool repeat_routes;
} Witnesses;

static Nanos sent_at(const Deliveries *all, DeliveryId id)
{
    return delivery_position(all, id, STAGE_SENT);
}

static LineNumber line_of(const Deliveries *all, DeliveryId id)
{
    return delivery_line(all, id, STAGE_SENT);
}

/* Routes are numbered as they first come. */
static Witnesses witnesses_of(const Deliveries *all, DeliveryId id)
{
    const DeliveryId first = id - MIN(id - all->forgotten - 1, SETBACK_WITNESSES + 1);
    const DeliveryId last = MIN(id + SETBACK_WITNESSES, all->count);
    Witnesses witnesses = {0};
    RouteId newest = 0;
    for (DeliveryId other = first; other <= last; other++) {
        const Nanos step =
            other != first && other != id ? sent_at(all, other) - sent_at(all, other - 1) : 0;
        witnesses.longest_step = MAX(witnesses.longest_step, ABS(step));
        witnesses.progress += (step > 0) - (step < 0);
        if (other < id)
            newest = MAX(newest, delivery_route(all, other));
        else
            witnesses.repeat_routes |= delivery_route(all, other) <= newest;
    }
    return witnesses;
}

static bool is_an_hour(Nanos step, Nanos pace)
{
    return ABS(step - NANOS_HOUR) <= MAX(pace, NANOS_MINUTE);
}

/* A table of several hosts or sessions takes each from the start again. */
static bool is_restart(const Run *run, DeliveryId id, Nanos pace)
{
    return ABS(sent_at(&run->deliveries, id) - run->first_time) <= MAX(pace, LEAST_STEP);
}

static Setback judge_step(const Run *run, DeliveryId id, Nanos step)
{
    const Deliveries *all = &run->deliveries;
    const DeliveryId first = all->forgotten + 1;
    const bool is_sorted = step > 0;
    if (id - first < LEAST_WITNESSES || all->count - id + 1 < LEAST_WITNESSES ||
        is_sorted != (line_of(all, id) < line_of(all, id - 1)) ||
        run_route(run, id)->source != run_route(run, id - 1)->source)
        return (Setback){0};
    const Witnesses witnesses = witnesses_of(all, id);
    const Route *route = run_route(run, id);
    const Source *source = run_source(run, route->source);
    const bool is_chronicle = run_source(run, source->first_piece)->is_chronicle;
    const bool goes_on = is_chronicle || witnesses.repeat_routes ||
                         (source->orders_by_id && route->to == run_route(run, id - 1)->to);
    if (!goes_on || witnesses.longest_step >= ABS(step) / 2)
        return (Setback){0};
    const Setback setback = {id, line_of(all, is_sorted ? first : id),
                             is_sorted ? sent_at(all, all->count) - sent_at(all, first) : -step,
                             is_sorted};
    const bool is_hour = is_an_hour(setback.step, witnesses.longest_step);
    const bool holds = is_sorted ? is_hour && line_of(all, all->count) < setback.line &&
                                       line_of(all, id) < line_of(all, all->count)
                                 : is_chronicle || (is_hour && witnesses.progress > 0 &&
                                                    !is_restart(run, id, witnesses.longest_step));
    return holds ? setback : (Setback){0};
}

Setback setback_find(const Run *run, DeliveryId first, DeliveryId last)
{
    const Deliveries *all = &run->deliveries;
    if (run->axis != AXIS_TIME || (run->in_time_order && !all->out_of_line_order))
        return (Setback){0};
    for (DeliveryId id = MAX(first, all->forgotten + 2); id <= last; id++) {
        const Nanos step = sent_at(all, id) - sent_at(all, id - 1);
        if (ABS(step) < LEAST_STEP)
            continue;
        const Setback setback = judge_step(run, id, step);
        if (setback.id != DELIVERY_NONE)
            return setback;
    }
    return (Setback){0};
}

Interval setback_part_extent(const Run *run, DeliveryId first, DeliveryId last)
{
    Interval extent = {NANOS_FOREVER, NANOS_UNKNOWN};
    for (DeliveryId id = first; id <= last; id++) {
        const Nanos sent = sent_at(&run->deliveries, id);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            const Nanos position = delivery_position(&run->deliveries, id, stage);
            if (position >= MAX(sent, run->extent.start) && position <= run->extent.end)
                extent = (Interval){MIN(extent.start, position), MAX(extent.end, position)};
        }
    }
    return extent;
}
