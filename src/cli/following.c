/* Reading logs that are still being written, for the commands that print as they go. */
#include "cli/cli.h"

enum { LOOK_FOR_SIGNAL_INTERVAL = G_USEC_PER_SEC / 4, LONGEST_BATCH = G_USEC_PER_SEC / 20 };

/* Waits for one block, then takes what else is ready. */
static LoadStatus read_batch(Workspace *workspace, GError **error)
{
    LoadStatus status = workspace_step(workspace, LOOK_FOR_SIGNAL_INTERVAL, error);
    const gint64 deadline = g_get_monotonic_time() + LONGEST_BATCH;
    while (status == LOAD_PROGRESSED && g_get_monotonic_time() < deadline)
        status = workspace_step(workspace, 0, error);
    return status;
}

/* Reading what a file already held is work like any other, and a verdict on a part of it would
 * mislead. After that, an interrupt ends the output in good order, so that a JSON array is closed.
 */
static bool is_past_backlog(const Workspace *workspace)
{
    if (!workspace->replays && workspace_progress(workspace) >= 0 &&
        !workspace_is_caught_up(workspace)) {
        status_line_report(workspace->run->deliveries.count, workspace_progress(workspace));
        return false;
    }
    status_line_begin(NULL);
    terminal_stop_gently();
    return true;
}

bool follow_logs(Workspace *workspace, Follower *follower, void *data, GError **error)
{
    bool is_live = is_past_backlog(workspace);
    guint warned = 0;
    bool caught_up = workspace->kept == 0 || workspace->replays;
    for (LoadStatus status = LOAD_WAITING;
         status != LOAD_FINISHED && !terminal_was_asked_to_stop() && !terminal_output_is_lost();) {
        /* Nothing may leave the window before it has had its chance to be printed. */
        workspace->slides_on_request = caught_up;
        status = read_batch(workspace, error);
        if (status == LOAD_FAILED)
            return false;
        is_live = is_live || is_past_backlog(workspace);
        /* What --last keeps is only known once the reading has reached the end. */
        if (!caught_up && status == LOAD_WAITING && workspace_is_caught_up(workspace)) {
            workspace_trim(workspace);
            caught_up = true;
        }
        if ((caught_up || status == LOAD_FINISHED) &&
            !follower(data, status == LOAD_FINISHED, error))
            return *error == NULL;
        if (caught_up)
            workspace_release(workspace);
        warned = print_warnings(workspace->run, warned);
    }
    return true;
}
