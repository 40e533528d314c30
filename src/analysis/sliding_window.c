#include "analysis/sliding_window.h"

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
void sliding_window_move(Workspace *workspace, Freshness freshness)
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

void workspace_trim(Workspace *workspace)
{
    sliding_window_move(workspace, FRESH_FINAL);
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
