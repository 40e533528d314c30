/* Where a wild time probably belongs, by the lines around it. Left as it is, it would pass for a
 * gap or a stall; left out, for a missing message. */
#pragma once

#include "model/run.h"

static inline bool position_is_wild(const Run *run, Nanos position)
{
    return position != NANOS_UNKNOWN && position != NANOS_FOREVER &&
           run->extent.start <= run->extent.end &&
           (position + NANOS_MINUTE < run->extent.start ||
            position - NANOS_MINUTE > run->extent.end);
}

/* For a stage whose position is wild. A sending stays there if nothing around it tells. */
Nanos stand_in_for_stage(const Run *run, DeliveryId id, Stage stage);

/* The event's own position, unless that is wild. */
Nanos stand_in_for_event(const Run *run, const ModuleEvent *event);
