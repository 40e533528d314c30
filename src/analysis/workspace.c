#include "analysis/workspace.h"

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

static void seek_setbacks(Workspace *workspace)
{
    Run *run = workspace->run;
    const DeliveryId count = run->deliveries.count;
    const DeliveryId last = count - (workspace->loader ? MIN(count, SETBACK_WITNESSES) : 0);
    for (Setback next;
         (next = setback_find(run, workspace->sought + 1, last)).id != DELIVERY_NONE;) {
        if (!workspace->warned_of_setback)
            run_warn(run, next.line,
                     "The clock goes back by %s here; times are kept as written, so what follows "
                     "is shown too early.",
                     nanos_as_duration(nanos_floor(next.step, run_tick(run))).text);
        workspace->warned_of_setback = true;
        workspace->sought = next.id;
        if (workspace->kept > 0 && next.step > workspace->kept)
            workspace->setback = next;
    }
    workspace->sought = MAX(workspace->sought, last);
}

/* The end of a log is what it wrote last, so a sliding window begins again after a setback. Where
 * there are several logs, only the clock can tell. Returns whether the window went back. */
static bool follow_setbacks(Workspace *workspace)
{
    Run *run = workspace->run;
    Deliveries *all = &run->deliveries;
    const DeliveryId known = workspace->setback.id;
    seek_setbacks(workspace);
    const Setback setback = workspace->setback;
    if (setback.id == DELIVERY_NONE || run_source(run, run->sources->len - 1)->first_piece != 0)
        return false;
    const DeliveryId first = MAX(all->forgotten + 1, setback.is_sorted ? 0 : setback.id);
    const Interval newest =
        setback_part_extent(run, first, setback.is_sorted ? setback.id - 1 : all->count);
    if (newest.start > newest.end)
        return false;
    if (setback.is_sorted) {
        run->asked.end = workspace->follows ? run->asked.end : MIN(run->asked.end, newest.end);
        return false;
    }
    if (!workspace->slides_on_request)
        deliveries_forget(all, first - 1);
    run->extent.end = newest.end;
    if (setback.id != known) {
        run->asked.start = MAX(nanos_floor(newest.start, run_tick(run)),
                               time_range_resolve(&workspace->range, run).start);
        run->revision++;
    }
    return setback.id != known;
}

/* A reader that sorts by time puts a wild one last, wherever the log has it. */
static void leave_out_wild_end(Run *run)
{
    const Deliveries *all = &run->deliveries;
    if (deliveries_kept(all) > 1 &&
        delivery_position(all, all->count, STAGE_SENT) > run->extent.end &&
        delivery_line(all, all->count, STAGE_SENT) <
            delivery_line(all, all->forgotten + 1, STAGE_SENT))
        run->asked.end = MIN(run->asked.end, run->extent.end);
}

/* A delivery that never ends is given up after this many lengths of the sliding window. */
enum { WINDOWS_OF_PATIENCE = 4 };

/* Everything that follows the run begins again when the period moves, so it moves in large steps.
 */
static void slide_window(Workspace *workspace, Freshness freshness)
{
    Run *run = workspace->run;
    follow_setbacks(workspace);
    const Nanos duration = run_duration(run);
    const Nanos slack[] = {
        [FRESH_ENOUGH] = workspace->kept, [FRESH_NOW] = workspace->kept / 4, [FRESH_FINAL] = 0};
    if (workspace->kept > 0 && !workspace->slides_on_request &&
        (freshness == FRESH_FINAL || !run->extent_is_in_doubt) && duration != NANOS_UNKNOWN &&
        duration - workspace->kept > slack[freshness]) {
        run->asked.start = nanos_floor(run_period(run).end, run_tick(run)) - workspace->kept;
        run_forget(run, run->asked.start - WINDOWS_OF_PATIENCE * workspace->kept, 1);
        if (!workspace->loader)
            leave_out_wild_end(run);
    } else if (workspace->kept == 0 && run->asked.start != NANOS_UNKNOWN) {
        run_forget(
            run, NANOS_UNKNOWN,
            freshness == FRESH_FINAL ? 1 : MAX(deliveries_kept(&run->deliveries) / 2, CHUNK_SIZE));
    }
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
    slide_window(workspace, freshness);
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

void workspace_trim(Workspace *workspace)
{
    slide_window(workspace, FRESH_FINAL);
}

void workspace_release(Workspace *workspace)
{
    Run *run = workspace->run;
    if (follow_setbacks(workspace))
        return;
    const Nanos duration = run_duration(run);
    if (workspace->kept == 0 || run->extent_is_in_doubt || duration == NANOS_UNKNOWN ||
        duration / 2 <= workspace->kept)
        return;
    Nanos start = nanos_floor(run_period(run).end, run_tick(run)) - workspace->kept;
    const Nanos given_up = start - WINDOWS_OF_PATIENCE * workspace->kept;
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Nanos sent = delivery_position(&run->deliveries, id, STAGE_SENT);
        if (sent >= given_up && !delivery_is_over(&run->deliveries, id))
            start = MIN(start, nanos_floor(sent, run_tick(run)));
    }
    /* In large steps only, or a hung delivery would have everything begin again at each call. */
    if (start - run_period(run).start < workspace->kept)
        return;
    run->asked.start = start;
    run_forget(run, given_up, 1);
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
