#include "analysis/workspace.h"

enum { BLOCKS_PER_UPDATE = 16, DELIVERIES_PER_STEP = 100000 };

Workspace *workspace_open(const char *const *paths, const LoadOptions *options, BlockReady *ready,
                          void *data, GError **error)
{
    Workspace *workspace = g_rc_box_new0(Workspace);
    workspace->run = run_new();
    workspace->timeline = timeline_new(workspace->run);
    workspace->loader = loader_new(workspace->run, paths, options, ready, data, error);
    if (!workspace->loader)
        g_clear_pointer(&workspace, workspace_unref);
    return workspace;
}

Workspace *workspace_ref(Workspace *workspace)
{
    return g_rc_box_acquire(workspace);
}

static void clear(void *data)
{
    Workspace *workspace = data;
    g_clear_pointer(&workspace->loader, loader_free);
    timeline_free(workspace->timeline);
    run_free(workspace->run);
}

void workspace_unref(Workspace *workspace)
{
    g_rc_box_release_full(workspace, clear);
}

static bool update_timeline(Workspace *workspace)
{
    workspace->blocks_since_update = 0;
    workspace->timeline_behind =
        timeline_update(workspace->timeline, !workspace->loader, DELIVERIES_PER_STEP);
    return workspace->timeline_behind;
}

LoadStatus workspace_step(Workspace *workspace, gint64 patience, GError **error)
{
    if (!workspace->loader)
        return update_timeline(workspace) ? LOAD_PROGRESSED : LOAD_FINISHED;
    if (workspace->timeline_behind || workspace->blocks_since_update >= BLOCKS_PER_UPDATE) {
        update_timeline(workspace);
        return LOAD_PROGRESSED;
    }
    const LoadStatus status = loader_step(workspace->loader, patience, error);
    if (status == LOAD_FINISHED || status == LOAD_FAILED)
        g_clear_pointer(&workspace->loader, loader_free);
    if (status == LOAD_PROGRESSED)
        workspace->blocks_since_update++;
    /* A pipe may stay quiet for long, and what it has given should be seen meanwhile. */
    if (status == LOAD_WAITING && workspace->blocks_since_update > 0 &&
        workspace_progress(workspace) < 0 && update_timeline(workspace))
        return LOAD_PROGRESSED;
    return status == LOAD_FINISHED ? LOAD_PROGRESSED : status;
}

void workspace_cancel(Workspace *workspace)
{
    workspace->cancelled |= workspace->loader != NULL;
    g_clear_pointer(&workspace->loader, loader_free);
}

double workspace_progress(const Workspace *workspace)
{
    return workspace->loader ? loader_progress(workspace->loader) : 1;
}
