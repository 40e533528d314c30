/* Messages within a process. Since Iron they are followed through each subscription's ring buffer;
 * CARET follows their addresses. */
#pragma once

#include "readers/ros2/system.h"

void intra_process_publish(System *system, const RosEvent *event);
void intra_process_enqueue(System *system, const RosEvent *event);
void intra_process_dequeue(System *system, const RosEvent *event);
void intra_process_copy(System *system, const RosEvent *event);
void intra_process_dispatch(System *system, const RosEvent *event);

/* Adds the messages that are still buffered at the end of the trace. */
void intra_process_finish(System *system);
