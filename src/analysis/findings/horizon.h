/* How far a run is known. A hung system writes no lines, so while a log is followed the wall clock
 * carries its time on. What only falls due in that stretch is provisional. */
#pragma once

#include "analysis/findings/finding.h"
#include "analysis/workspace.h"

typedef struct {
    Nanos logged; /* the end of the run's period */
    Nanos now;    /* `logged`, or later by as long as a followed log has been silent */
    bool final;   /* no more lines will come */
} Horizon;

/* Of something that was due at `deadline` and has not happened. */
static inline Verdict horizon_verdict(const Horizon *horizon, Nanos deadline)
{
    if (deadline < horizon->logged)
        return VERDICT_FAULT;
    return deadline < horizon->now ? VERDICT_PROVISIONAL : VERDICT_UNDECIDED;
}

/* Remembers when the log last grew. Start with a zeroed one. */
typedef struct {
    LineNumber lines;
    gint64 grew_at;
} SilenceTimer;

/* `wall_clock` is from g_get_monotonic_time. */
Horizon horizon_read(SilenceTimer *timer, const Workspace *workspace, gint64 wall_clock);
