/* What each thread runs: a take is followed by its callback on the same thread. */
#pragma once

#include "readers/ros2/system.h"

void callbacks_start(System *system, const RosEvent *event);
void callbacks_end(System *system, const RosEvent *event);

/* The thread in hand has taken a message. */
void callbacks_expect(System *system, Take take);

/* No callback follows what the thread took last. */
void callbacks_settle_take(System *system, Thread *thread);

/* The innermost callback, or NULL. */
const Frame *callbacks_running(const Thread *thread);

/* At the end of the trace. */
void callbacks_finish(System *system, Thread *thread);
