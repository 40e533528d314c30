/* Messages through the middleware. A take names its publish by the source timestamp. */
#pragma once

#include "readers/ros2/system.h"

void topics_publish(System *system, const RosEvent *event);
void topics_rmw_publish(System *system, const RosEvent *event);
void topics_stamp(System *system, const RosEvent *event);
void topics_take(System *system, const RosEvent *event);

/* CARET's take, for releases without rmw_take. */
void topics_dispatch(System *system, const RosEvent *event);

/* Adds the messages that are still queued at the end of the trace. */
void topics_finish(System *system);
