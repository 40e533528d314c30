#include "readers/loader.h"

#include "base/error.h"
#include "input/rotation.h"

struct Loader {
    LoadOptions options;
    ReplayClock *replay; /* NULL unless replaying */
    GPtrArray *feeds;
    guint turn;
    BlockReady *ready;
    void *ready_data;

    GMutex lock;
    GCond woken;
    bool block_ready;
};

static void on_block_ready(void *data)
{
    Loader *loader = data;
    g_mutex_lock(&loader->lock);
    loader->block_ready = true;
    g_mutex_unlock(&loader->lock);
    g_cond_signal(&loader->woken);
    if (loader->ready)
        loader->ready(loader->ready_data);
}

static bool check_offsets(const LoadOptions *options, const char *const *paths, GError **error)
{
    g_autoptr(GList) names = options->offsets ? g_hash_table_get_keys(options->offsets) : NULL;
    for (const GList *name = names; name; name = name->next) {
        const char *const *path = paths;
        while (*path && load_options_offset(options, *path) !=
                            g_hash_table_lookup(options->offsets, name->data))
            path++;
        if (!*path) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                        "There is an offset for %s, which is not among the logs.",
                        (const char *)name->data);
            return false;
        }
    }
    return true;
}

static bool add_feeds(Loader *loader, Run *run, const char *const *paths, GError **error)
{
    LoadOptions *options = &loader->options;
    const ScanOptions scan = {
        .reader = options->reader ? reader_named(options->reader, NULL) : NULL,
        .ready = on_block_ready,
        .ready_data = loader,
    };
    g_autoptr(GPtrArray) logs = rotation_group(paths);
    for (guint i = 0; i < logs->len; i++) {
        if (i == 0 || options->follow || loader->replay)
            g_ptr_array_add(loader->feeds, feed_new(run, options, scan, loader->replay));
        if (!feed_add_log(loader->feeds->pdata[loader->feeds->len - 1], logs->pdata[i], error))
            return false;
    }
    return true;
}

Loader *loader_new(Run *run, const char *const *paths, const LoadOptions *options,
                   BlockReady *ready, void *data, GError **error)
{
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){
        .options = *options,
        .replay = options->replay_speed > 0
                      ? replay_clock_new(options->replay_speed, options->range)
                      : NULL,
        .feeds = g_ptr_array_new_with_free_func((GDestroyNotify)feed_free),
        .ready = ready,
        .ready_data = data,
    };
    g_mutex_init(&loader->lock);
    g_cond_init(&loader->woken);
    const bool opened =
        check_offsets(options, paths, error) && add_feeds(loader, run, paths, error);
    loader->options.offsets = NULL;
    if (!opened)
        g_clear_pointer(&loader, loader_free);
    return loader;
}

void loader_free(Loader *loader)
{
    g_ptr_array_unref(loader->feeds);
    g_clear_pointer(&loader->replay, replay_clock_free);
    g_mutex_clear(&loader->lock);
    g_cond_clear(&loader->woken);
    g_free(loader);
}

static LoadStatus step_any_feed(Loader *loader, GError **error)
{
    LoadStatus overall = LOAD_FINISHED;
    for (guint tried = 0; tried < loader->feeds->len; tried++) {
        const LoadStatus status =
            feed_step(loader->feeds->pdata[loader->turn++ % loader->feeds->len], error);
        if (status == LOAD_PROGRESSED || status == LOAD_FAILED)
            return status;
        if (status == LOAD_WAITING)
            overall = status;
    }
    return overall;
}

static bool await_block(Loader *loader, gint64 deadline)
{
    g_mutex_lock(&loader->lock);
    while (!loader->block_ready && g_cond_wait_until(&loader->woken, &loader->lock, deadline))
        continue;
    const bool ready = loader->block_ready;
    loader->block_ready = false;
    g_mutex_unlock(&loader->lock);
    return ready;
}

LoadStatus loader_step(Loader *loader, gint64 patience, GError **error)
{
    const gint64 deadline = g_get_monotonic_time() + patience;
    LoadStatus status = step_any_feed(loader, error);
    while (status == LOAD_WAITING && patience > 0 && await_block(loader, deadline))
        status = step_any_feed(loader, error);
    return status;
}

LoadProgress loader_progress(const Loader *loader)
{
    LoadProgress progress = {0};
    for (guint i = 0; i < loader->feeds->len; i++)
        feed_add_progress(loader->feeds->pdata[i], &progress);
    return progress;
}

void loader_set_speed(Loader *loader, double speed)
{
    if (loader->replay)
        replay_clock_set_speed(loader->replay, speed);
}
