/* A folder with ROS 2 traces at any depth, as one listing of their events. The kernel's trace
 * beside them is left out. */
#pragma once

#include "input/transcoder.h"

/* Any thread. */
bool ros_trace_recognise(const char *folder);

extern const Transcoder ros_trace_transcoder;
