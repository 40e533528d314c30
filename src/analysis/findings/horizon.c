#include "analysis/findings/horizon.h"

/* Writers hold lines back in their buffers, so this much silence means nothing. */
#define WRITING_DELAY NANOS_SECOND

Horizon horizon_read(SilenceTimer *timer, const Workspace *workspace, gint64 wall_clock)
{
    const Run *run = workspace->run;
    const LineNumber lines = log_text_line_count(run->text);
    if (timer->grew_at == 0 || lines != timer->lines || workspace_lag(workspace) > 0)
        *timer = (SilenceTimer){lines, wall_clock};
    const Interval period = run_period(run);
    Horizon horizon = {period.end, period.end, !workspace->loader};
    /* A replay has its own pace, and can be paused. */
    if (workspace->follows && !workspace->replays && !horizon.final && run->axis == AXIS_TIME &&
        period.start <= period.end) {
        const Nanos silence = (wall_clock - timer->grew_at) * NANOS_MICROSECOND - WRITING_DELAY;
        horizon.now = MIN(period.end + MAX(silence, 0), run->asked.end);
    }
    return horizon;
}
