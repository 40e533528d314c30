/* A copy of a run that stands still, so that another thread can read it while the run grows. */
#pragma once

#include "model/run.h"

/* It holds no text of the log, and shares the deliveries that do not change. */
Run *run_snapshot(const Run *run);
