#include "analysis/workspace.h"

#include "analysis/sliding_window.h"
#include "base/error.h"
#include "model/plan_events.h"
#include "readers/calendar.h"

enum {
    DELIVERIES_PER_UPDATE = 32768,
    BYTES_PER_UPDATE = 32 << 20,
    DELIVERIES_PER_STEP = 100000,
    KEEPING_UP_BYTES = 1 << 20
};

Workspace *workspace_open(const char *const *paths, const LoadOptions *options, BlockReady *ready,
                          void *data, GError **error)
{
    Workspace *workspace = g_rc_box_new0(Workspace);
    workspace->run = run_new();
    workspace->timeline = timeline_new(workspace->run, NULL);
    workspace->kept = options->last;
    workspace->range = options->range;
    workspace->pattern = options->pattern;
    workspace->housekeeping = options->housekeeping;
    workspace->follows = options->follow;
    workspace->replays = options->replay_speed > 0;
    workspace->loader = loader_new(workspace->run, paths, options, ready, data, error);
    if (!workspace->loader)
        g_clear_pointer(&workspace, workspace_unref);
    return workspace;
}

Workspace *workspace_ref(Workspace *workspace)
{
    return g_rc_box_acquire(workspace);
}

static void *free_contents(void *data)
{
    g_autofree Workspace *contents = data;
    timeline_free(contents->timeline);
    run_free(contents->run);
    return NULL;
}

static void clear(void *data)
{
    /* Giving back the memory of so many would hold up the window for several frames. */
    enum { MANY_DELIVERIES = 2000000 };
    Workspace *workspace = data;
    g_clear_pointer(&workspace->loader, loader_free);
    Workspace *contents = g_memdup2(workspace, sizeof *workspace);
    if (deliveries_kept(&workspace->run->deliveries) > MANY_DELIVERIES)
        g_thread_unref(g_thread_new("free", free_contents, contents));
    else
        free_contents(contents);
}

void workspace_unref(Workspace *workspace)
{
    g_rc_box_release_full(workspace, clear);
}

static void warn_if_range_is_empty(Run *run)
{
    if ((run->asked.start != NANOS_UNKNOWN || run->asked.end != NANOS_FOREVER) &&
        run_listed_count(run) == 0)
        g_ptr_array_add(
            run->warnings,
            g_strdup_printf("Nothing was sent in that time range. The log begins at %s.",
                            run_position_caption(run, run->first_time, 0).text));
}

static uint64_t bytes_read(const Workspace *workspace)
{
    return workspace->loader ? loader_progress(workspace->loader).done : 0;
}

static bool update_timeline(Workspace *workspace, Freshness freshness)
{
    sliding_window_move(workspace, freshness);
    workspace->count_at_update = workspace->run->deliveries.count;
    workspace->bytes_at_update = bytes_read(workspace);
    timeline_set_drawn(workspace->timeline, workspace->upkeep == KEEP_CHART);
    workspace->timeline_behind =
        workspace->upkeep != KEEP_RUN_ALONE &&
        timeline_update(workspace->timeline, freshness, DELIVERIES_PER_STEP);
    return workspace->timeline_behind;
}

/* An update goes over every row, so it waits until enough has come to be worth that. */
static bool update_is_due(const Workspace *workspace)
{
    return workspace->run->deliveries.count - workspace->count_at_update >= DELIVERIES_PER_UPDATE ||
           bytes_read(workspace) >= workspace->bytes_at_update + BYTES_PER_UPDATE;
}

/* Whether live logs have been read as far as they go. */
static bool is_quiet(const Workspace *workspace)
{
    return (workspace->follows || workspace->replays) && workspace_is_caught_up(workspace);
}

/* A plan is always read whole, since its past decides its future. A range only limits the chart. */
static bool place_plan(const Workspace *workspace, GError **error)
{
    Run *run = workspace->run;
    if (run->axis == AXIS_ORDER) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "The messages have no times, so they cannot share a clock with a plan.");
        return false;
    }
    if (run_is_only_plan(run))
        run->asked = time_range_resolve(&workspace->range, run);
    else if (run->plan->origin == NANOS_UNKNOWN)
        g_ptr_array_add(
            run->warnings,
            g_strdup("The plan does not say when it began, so it is placed at the start "
                     "of the messages. Add \"at TIME\" to its plan line, or give it an offset."));
    return true;
}

LoadStatus workspace_step(Workspace *workspace, gint64 patience, GError **error)
{
    if (!workspace->loader)
        return update_timeline(workspace, FRESH_FINAL) ? LOAD_PROGRESSED : LOAD_FINISHED;
    if (workspace->timeline_behind || update_is_due(workspace)) {
        update_timeline(workspace, FRESH_ENOUGH);
        return LOAD_PROGRESSED;
    }
    const LoadStatus status = loader_step(workspace->loader, patience, error);
    workspace->warned_of_calendar = workspace->warned_of_calendar || calendar_warn(workspace->run);
    if (status == LOAD_FINISHED || status == LOAD_FAILED)
        g_clear_pointer(&workspace->loader, loader_free);
    if (workspace->run->plan &&
        (status == LOAD_FINISHED || (status == LOAD_WAITING && is_quiet(workspace))))
        plan_events_settle(workspace->run, status == LOAD_FINISHED);
    if (status == LOAD_FINISHED && workspace->run->plan && !place_plan(workspace, error))
        return LOAD_FAILED;
    if (status == LOAD_FINISHED && !run_is_only_plan(workspace->run))
        warn_if_range_is_empty(workspace->run);
    return status == LOAD_FINISHED ? LOAD_PROGRESSED : status;
}

Freshness workspace_freshness(const Workspace *workspace)
{
    if (!workspace->loader)
        return FRESH_FINAL;
    const LoadProgress progress = loader_progress(workspace->loader);
    return progress.backlog < KEEPING_UP_BYTES || workspace->replays ? FRESH_NOW : FRESH_ENOUGH;
}

bool workspace_refresh(Workspace *workspace)
{
    return update_timeline(workspace, workspace_freshness(workspace)) ||
           timeline_is_provisional(workspace->timeline);
}

void workspace_cancel(Workspace *workspace)
{
    workspace->cancelled |= workspace->loader != NULL;
    g_clear_pointer(&workspace->loader, loader_free);
}

double workspace_progress(const Workspace *workspace)
{
    if (!workspace->loader)
        return 1;
    const LoadProgress progress = loader_progress(workspace->loader);
    return progress.unbounded ? -1 : MIN((double)progress.done / (double)MAX(progress.total, 1), 1);
}

bool workspace_is_caught_up(const Workspace *workspace)
{
    const LoadProgress progress =
        workspace->loader ? loader_progress(workspace->loader) : (LoadProgress){0};
    return progress.done >= progress.total;
}

bool workspace_holds_back(const Workspace *workspace)
{
    return workspace->loader && loader_progress(workspace->loader).holds_back;
}

uint64_t workspace_lag(const Workspace *workspace)
{
    return workspace->loader && !workspace->replays ? loader_progress(workspace->loader).backlog
                                                    : 0;
}
