/* What a delivery occupies on the chart, in each of the roles that it can have on a row. */
#pragma once

#include "model/run.h"

/* From least to most important, so that the greater wins where two share a pixel. */
typedef enum {
    STATUS_SENDING,
    STATUS_WAITING,
    STATUS_BROADCAST,
    STATUS_QUERY,
    STATUS_UNFINISHED,
    STATUS_UNANSWERED,
    STATUS_DROPPED,
    STATUS_LOST,
    STATUS_FAILED,
    STATUS_COUNT,
} Status;

static inline bool status_is_fault(uint32_t status)
{
    return status >= STATUS_UNANSWERED;
}

static inline Status span_status(const Run *run, DeliveryId id)
{
    static const Status by_outcome[] = {
        [OUTCOME_OPEN] = STATUS_UNFINISHED, [OUTCOME_DONE] = STATUS_BROADCAST,
        [OUTCOME_REPLIED] = STATUS_QUERY,   [OUTCOME_UNANSWERED] = STATUS_UNANSWERED,
        [OUTCOME_FAILED] = STATUS_FAILED,   [OUTCOME_DROPPED] = STATUS_DROPPED,
        [OUTCOME_LOST] = STATUS_LOST,
    };
    return by_outcome[delivery_outcome(&run->deliveries, id)];
}

/* Intervals never run backward, and end at NANOS_FOREVER while they are open. */
static inline Interval interval_until(Nanos start, Nanos end)
{
    return (Interval){start, end == NANOS_UNKNOWN ? NANOS_FOREVER : MAX(start, end)};
}

static inline bool span_was_started(const Deliveries *all, DeliveryId id)
{
    return delivery_position(all, id, STAGE_STARTED) != NANOS_UNKNOWN;
}

static inline bool span_was_queued(const Deliveries *all, DeliveryId id)
{
    return delivery_position(all, id, STAGE_STARTED) != delivery_position(all, id, STAGE_SENT);
}

/* From sending until it was taken, dropped or lost. */
static inline Interval span_queued(const Deliveries *all, DeliveryId id)
{
    return interval_until(
        delivery_position(all, id, STAGE_SENT),
        delivery_position(all, id, span_was_started(all, id) ? STAGE_STARTED : STAGE_ENDED));
}

/* From sending until the end. */
static inline Interval span_whole(const Deliveries *all, DeliveryId id)
{
    return interval_until(delivery_position(all, id, STAGE_SENT),
                          delivery_position(all, id, STAGE_ENDED));
}

static inline Interval span_handling(const Deliveries *all, DeliveryId id)
{
    const Nanos started = delivery_position(all, id, STAGE_STARTED);
    return started == NANOS_UNKNOWN
               ? span_whole(all, id)
               : interval_until(started, delivery_position(all, id, STAGE_ENDED));
}

/* For a query that a handler sent. One that ends before the reply comes asked for a callback. */
static inline bool span_blocks_sender(const Deliveries *all, DeliveryId query)
{
    const DeliveryId parent = delivery_parent(all, query);
    return parent != DELIVERY_NONE && span_whole(all, query).end <= span_handling(all, parent).end;
}

/* The interval in logged times, up to the end of the run. One with a wild time is empty. */
static inline Interval span_as_logged(const Run *run, DeliveryId id, Interval positions,
                                      Stage last_stage)
{
    const bool wild =
        positions.start < run->extent.start || positions.start > run->extent.end ||
        (positions.end > run->extent.end && delivery_is_timed(&run->deliveries, id, last_stage));
    if (wild)
        return (Interval){NANOS_UNKNOWN, NANOS_UNKNOWN};
    const Source *source = run_source(run, run_route(run, id)->source);
    return (Interval){source_time(source, positions.start),
                      source_time(source, MIN(positions.end, run->extent.end))};
}

/* In logged times: how long it was queued, or has been so far. */
static inline Interval span_waited(const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    return span_as_logged(run, id, span_queued(all, id),
                          span_was_started(all, id) ? STAGE_STARTED : STAGE_ENDED);
}

/* In logged times: the part of its handling that lies in the period. */
static inline Interval span_busy(const Run *run, DeliveryId id)
{
    if (run_route(run, id)->in_background)
        return (Interval){NANOS_UNKNOWN, NANOS_UNKNOWN};
    Interval busy = span_as_logged(run, id, span_handling(&run->deliveries, id), STAGE_ENDED);
    if (busy.start == NANOS_UNKNOWN || !run_is_partial(run))
        return busy;
    const Nanos end = source_time(run_source(run, run_route(run, id)->source), run_period(run).end);
    return (Interval){MIN(MAX(busy.start, run->asked.start), end),
                      MIN(MAX(busy.end, run->asked.start), end)};
}
