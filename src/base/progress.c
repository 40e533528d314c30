#include "base/progress.h"

#include "base/error.h"

static _Thread_local Progress *attached;

void progress_attach(Progress *progress)
{
    attached = progress;
}

void progress_stage(double share)
{
    Progress *progress = attached;
    if (!progress)
        return;
    progress->stage_start += progress->stage_width;
    progress->stage_width = (1 - progress->stage_start) * share;
}

bool progress_is_cancelled(void)
{
    return attached && atomic_load_explicit(&attached->cancelled, memory_order_relaxed);
}

bool progress_report(uint64_t done, uint64_t total)
{
    Progress *progress = attached;
    if (!progress)
        return true;
    const double part = done < total ? (double)done / (double)total : 1;
    atomic_store_explicit(&progress->share, progress->stage_start + progress->stage_width * part,
                          memory_order_relaxed);
    return !progress_is_cancelled();
}

bool progress_check(GError **error)
{
    if (!progress_is_cancelled())
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "The work was cancelled.");
    return false;
}

bool progress_report_or_fail(uint64_t done, uint64_t total, GError **error)
{
    return progress_report(done, total) || progress_check(error);
}
