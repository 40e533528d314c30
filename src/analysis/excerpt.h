/* Saves a run's text, or a part of it, as a log that opens by itself. */
#pragma once

#include "analysis/workspace.h"
#include "base/bitset.h"

/* With an empty `range`, everything that was loaded. Otherwise the deliveries that were under way
 * in it, each with all its lines, and the lines that say who was connected. Fails for logs
 * that one file cannot hold. */
bool excerpt_write(const Workspace *workspace, Interval range, const char *path, GError **error);

/* Each file's lines from the first to the last event in the times that were asked for. Not every
 * line has a time, so all those between count. The caller clears the set. */
Bitset excerpt_asked_lines(const Run *run);
