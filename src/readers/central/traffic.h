/* Follows a `central` log line by line, and adds its deliveries to the run. */
#pragma once

#include "readers/central/event.h"
#include "readers/reader.h"

typedef struct Traffic Traffic;

Traffic *traffic_new(Run *run, SourceId source, const LoadOptions *options);

/* For the next piece of a rotated log. */
void traffic_set_source(Traffic *traffic, SourceId source);

/* Asks the processor for the topic of a line that is some way ahead, and a nearer one's channels.
 */
void traffic_prefetch(const Traffic *traffic, const CentralLine *far, const CentralLine *near);

/* Returns the delivery that a following payload belongs to, if any. */
DeliveryId traffic_apply(Traffic *traffic, const Event *event);

/* Settles what was waiting for evidence, and frees the traffic. */
void traffic_finish(Traffic *traffic);
