/* The way between a plan's own times and the clock of the logs that are open with it. */
#pragma once

#include "model/plan.h"

/* Where the plan's origin lies on the run's clock. A plan that does not say begins with the
 * messages; alone, it has no clock, and this is NANOS_UNKNOWN. */
Nanos plan_origin(const Run *run);

/* The position on the chart of the plan's time 0. A plan that is alone keeps its own times. */
Nanos plan_position(const Run *run);

/* Reads seconds from the origin ("370", "-2.5 s") or, if the plan has a clock, a time of day. */
bool plan_time_parse(const Run *run, const char *text, Nanos *time, GError **error);

/* Reads "ID.start", "ID.end", or "ID" for its end. POINT_ORIGIN if there is no such token. */
PointId plan_point_named(const Run *run, const char *name, GError **error);

/* Refuses a time for the point that is before its token began. */
bool plan_can_suppose(const Run *run, PointId point, Nanos time, GError **error);
