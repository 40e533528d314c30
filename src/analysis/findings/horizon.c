#include "analysis/findings/horizon.h"

#include "analysis/plan/standpoint.h"

/* Writers hold lines back in their buffers, so this much silence means nothing. */
#define WRITING_DELAY NANOS_SECOND

Horizon horizon_read(SilenceTimer *timer, const Workspace *workspace, gint64 wall_clock)
{
    const Run *run = workspace->run;
    const LineNumber lines = log_text_line_count(run->text);
    if (timer->grew_at == 0 || lines != timer->lines || workspace_lag(workspace) > 0)
        *timer = (SilenceTimer){lines, wall_clock};
    const Nanos last_event =
        run_is_only_plan(run) ? plan_instant_before(run->plan, NANOS_FOREVER) : NANOS_UNKNOWN;
    const Interval period =
        last_event == NANOS_UNKNOWN ? run_period(run) : (Interval){last_event, last_event};
    Horizon horizon = {period.end, period.end, !workspace->loader};
    /* A replay has its own pace, and can be paused. */
    if (workspace->follows && !workspace->replays && !horizon.final && run->axis != AXIS_ORDER &&
        period.start <= period.end) {
        const Nanos silence = (wall_clock - timer->grew_at) * NANOS_MICROSECOND - WRITING_DELAY;
        horizon.now = MIN(period.end + MAX(silence, 0), run->asked.end);
    }
    return horizon;
}
