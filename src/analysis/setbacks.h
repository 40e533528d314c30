/* Where a log's clock was set back, in any format. Times stay as written, so the parts on either
 * side overlap or change places, and a time can only be compared with those of its own part.
 *
 * A step back counts if the log goes on steadily on both sides. A table may merely be sorted by
 * something else, so there the same messages must go on, forward in time, after a step of one hour.
 */
#pragma once

#include "model/run.h"

/* So many deliveries on either side show that a step is no wild time. */
enum { SETBACK_WITNESSES = 8 };

typedef struct {
    DeliveryId id; /* the first of a part; DELIVERY_NONE if there is no setback */
    LineNumber line;
    Nanos step;
    bool is_sorted; /* the reader has sorted by time, so that the part before `id` is the newer */
} Setback;

/* The first one from `first` to `last`. */
Setback setback_find(const Run *run, DeliveryId first, DeliveryId last);

/* The positions that these deliveries cover, without the wild ones. */
Interval setback_part_extent(const Run *run, DeliveryId first, DeliveryId last);
