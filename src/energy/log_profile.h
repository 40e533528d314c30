/* A log as a run of a test: its handlers and slices are the functions. */
#pragma once

#include "energy/profile.h"
#include "model/run.h"

/* `path` names the log in errors and places. */
Profile *log_profile(const Run *run, const char *path, GError **error);
