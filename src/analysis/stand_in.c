#include "analysis/stand_in.h"

enum { NEIGHBOURS_SOUGHT = 64 };

/* NANOS_UNKNOWN if it is wild. */
static Nanos sound_position(const Run *run, DeliveryId id, Stage stage)
{
    const Nanos position = delivery_position(&run->deliveries, id, stage);
    return position_is_wild(run, position) ? NANOS_UNKNOWN : position;
}

static Nanos neighbouring_send(const Run *run, DeliveryId id, int direction)
{
    for (int step = 1; step <= NEIGHBOURS_SOUGHT; step++) {
        const DeliveryId other = id + (DeliveryId)(step * direction);
        if (!delivery_exists(&run->deliveries, other))
            break;
        if (sound_position(run, other, STAGE_SENT) != NANOS_UNKNOWN)
            return sound_position(run, other, STAGE_SENT);
    }
    return NANOS_UNKNOWN;
}

static Nanos likely_sending(const Run *run, DeliveryId id)
{
    const Nanos before = neighbouring_send(run, id, -1);
    const Nanos after = neighbouring_send(run, id, 1);
    const Nanos started = sound_position(run, id, STAGE_STARTED);
    if (before == NANOS_UNKNOWN || after < before)
        return started != NANOS_UNKNOWN ? started
                                        : delivery_position(&run->deliveries, id, STAGE_SENT);
    return started != NANOS_UNKNOWN && started <= after ? started : before + (after - before) / 2;
}

/* When its module had finished with what came before. */
static Nanos likely_start(const Run *run, DeliveryId id, Nanos sent)
{
    const Nanos ended = sound_position(run, id, STAGE_ENDED);
    for (DeliveryId other = id - 1;
         delivery_exists(&run->deliveries, other) && id - other <= NEIGHBOURS_SOUGHT; other--) {
        const Nanos free_at = sound_position(run, other, STAGE_ENDED);
        if (run_route(run, other)->to == run_route(run, id)->to && free_at <= ended)
            return MAX(sent, free_at);
    }
    return sent;
}

Nanos stand_in_for_stage(const Run *run, DeliveryId id, Stage stage)
{
    Nanos position = sound_position(run, id, STAGE_SENT);
    position = position != NANOS_UNKNOWN ? position : likely_sending(run, id);
    if (stage == STAGE_SENT)
        return position;
    const Nanos started = sound_position(run, id, STAGE_STARTED);
    return started != NANOS_UNKNOWN ? started : likely_start(run, id, position);
}

Nanos stand_in_for_event(const Run *run, const ModuleEvent *event)
{
    if (!position_is_wild(run, event->position))
        return event->position;
    Nanos latest = run->extent.start;
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (delivery_line(&run->deliveries, id, STAGE_SENT) >= event->line)
            break;
        latest = MAX(latest, sound_position(run, id, STAGE_SENT));
    }
    return latest;
}
