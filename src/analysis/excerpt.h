/* Saves a run's text, or a part of it, as a log that opens by itself. */
#pragma once

#include "model/run.h"

/* With an empty `range`, everything that was loaded. Otherwise the deliveries that were under way
 * in it, each with all its lines, and the lines that say who was connected. */
bool excerpt_write(const Run *run, Interval range, const char *path, GError **error);
