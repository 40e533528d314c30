/* Logs that are open together: their run, its timeline, and the loading of both. The command line
 * and the window load through this alone. One thread. */
#pragma once

#include "analysis/setbacks.h"
#include "analysis/timeline.h"
#include "readers/loader.h"

/* How much of the timeline the loading keeps up. Each is a good part of its work. */
typedef enum { KEEP_CHART, KEEP_TOTALS, KEEP_RUN_ALONE } Upkeep;

typedef struct {
    Run *run;
    Timeline *timeline;
    Upkeep upkeep;  /* may be changed until the loading ends */
    Loader *loader; /* NULL once nothing more will be read */
    Nanos kept;     /* the sliding window, or 0 */
    TimeRange range;
    const char *pattern; /* these two as in LoadOptions */
    bool housekeeping;
    bool follows, replays, cancelled;
    bool slides_on_request; /* only workspace_release then moves the sliding window */
    uint32_t count_at_update;
    uint64_t bytes_at_update;
    bool timeline_behind;
    DeliveryId sought; /* setbacks of the clock have been sought up to here */
    Setback setback;   /* the last that was longer than the sliding window */
    bool warned_of_setback, warned_of_calendar;
} Workspace;

/* Only opens the files. `ready` tells, on another thread, that a step would no longer wait. */
Workspace *workspace_open(const char *const *paths, const LoadOptions *options, BlockReady *ready,
                          void *data, GError **error);
Workspace *workspace_ref(Workspace *workspace);
void workspace_unref(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_unref)

/* Does a few milliseconds of the loading, and waits at most `patience` microseconds for input. */
LoadStatus workspace_step(Workspace *workspace, gint64 patience, GError **error);

/* How thoroughly whatever follows the run should be brought up to date now. */
Freshness workspace_freshness(const Workspace *workspace);

/* Brings the timeline up to the last line read; steps only do so now and then. Returns whether it
 * should be called again before long, even if no more lines come. */
bool workspace_refresh(Workspace *workspace);

/* Cuts the run down to exactly its sliding window, which otherwise moves in large steps. */
void workspace_trim(Workspace *workspace);

/* Moves the sliding window on, but not past a delivery that has yet to end and is not given up. */
void workspace_release(Workspace *workspace);

/* Stops reading and keeps what was read. Further steps still finish the timeline. */
void workspace_cancel(Workspace *workspace);

/* From 0 to 1, or negative while reading a pipe. */
double workspace_progress(const Workspace *workspace);

/* Whether all that the logs held when they were opened has been read. */
bool workspace_is_caught_up(const Workspace *workspace);

/* How many bytes have been written and not yet read. */
uint64_t workspace_lag(const Workspace *workspace);

/* Whether a later step may add to the run although no block becomes ready. */
bool workspace_holds_back(const Workspace *workspace);
