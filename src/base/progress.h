/* How far long work has come, and whether it is still wanted. The work reports to whatever is
 * attached to its thread, so that no function needs a parameter for it. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Start with a zeroed one. Any thread may read the share and cancel. */
typedef struct {
    _Atomic double share; /* from 0 to 1 */
    atomic_bool cancelled;
    double stage_start, stage_width;
} Progress;

/* For the calling thread; NULL detaches. Without one, work is never cancelled. */
void progress_attach(Progress *progress);

/* The reports that follow cover this share of what earlier stages have left. */
void progress_stage(double share);

/* Returns whether to go on. Work that stops early must only leave something that can be freed, and
 * that its later stages can run on: the result is thrown away. */
bool progress_report(uint64_t done, uint64_t total);

/* The same, for work that fails when it is cancelled. */
bool progress_report_or_fail(uint64_t done, uint64_t total, GError **error);

bool progress_is_cancelled(void);

/* Fails if the work is cancelled. */
bool progress_check(GError **error);
