/* Writes a run as Chrome trace JSON: modules as processes, handling as slices, messages as flows,
 * and a plan's tokens as slices on their timelines. */
#pragma once

#include "model/run.h"

/* The file is written whole or not at all. "-" is standard output. */
bool chrome_export(const Run *run, const char *path, GError **error);
