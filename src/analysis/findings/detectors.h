/* The findings that need no set-up. */
#pragma once

#include "analysis/findings/horizon.h"

/* A new list of findings, one for each cause. It reads neither the log's text nor anything else
 * that changes, so any thread may call it on a run that stands still. */
GPtrArray *detect_all(const Run *run, const Horizon *horizon);
