#include "analysis/read_back.h"

#include "base/error.h"
#include "base/progress.h"
#include "readers/reader.h"

enum { STEP_PATIENCE = G_USEC_PER_SEC / 10 };

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    return text_hash((Text){(const char *)(const uint64_t[]){hash, value}, 2 * sizeof value});
}

static guint fingerprint(const Run *run, DeliveryId id, bool in_full)
{
    const Deliveries *all = &run->deliveries;
    const Route *route = run_route(run, id);
    uint64_t hash =
        mixed(text_hash(run_text(run, route->name)), text_hash(run_text(run, route->to)));
    if (!in_full)
        return (guint)hash;
    const DeliveryId parent = delivery_parent(all, id);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        hash = mixed(hash, (uint64_t)run_time(run, id, stage));
    if (delivery_exists(all, parent))
        hash = mixed(hash, (uint64_t)run_time(run, parent, STAGE_SENT));
    return (guint)mixed(hash, text_hash(run_text(run, route->from)));
}

/* A part, a live log and one that was moved by an offset rightly come back with other times. */
static bool keeps_times(const Workspace *workspace, const Bitset *chosen)
{
    for (SourceId source = 0; source < workspace->run->sources->len; source++) {
        if (run_source(workspace->run, source)->offset != 0)
            return false;
    }
    return !chosen && !workspace->follows && !workspace->replays && !workspace->cancelled;
}

/* Returns how many there were before. */
static int tally(GHashTable *counts, guint key, int change)
{
    const int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, GUINT_TO_POINTER(key)));
    g_hash_table_insert(counts, GUINT_TO_POINTER(key), GINT_TO_POINTER(count + change));
    return count;
}

static bool is_chosen(const Deliveries *all, DeliveryId id, const Bitset *chosen)
{
    bool has_all = true;
    for (Stage stage = 0; chosen && stage < STAGE_COUNT; stage++) {
        const LineNumber line = delivery_line(all, id, stage);
        has_all &= line == LINE_NONE || bitset_has(chosen, line);
    }
    return has_all;
}

/* The line of a delivery that did not come back. */
static LineNumber first_changed_line(const Workspace *workspace, const Bitset *chosen,
                                     const Run *back)
{
    const Deliveries *all = &workspace->run->deliveries;
    const bool in_full = keeps_times(workspace, chosen);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH_DELIVERY (id, &back->deliveries)
        tally(counts, fingerprint(back, id, in_full), 1);
    FOR_EACH_DELIVERY (id, all) {
        if (is_chosen(all, id, chosen) &&
            tally(counts, fingerprint(workspace->run, id, in_full), -1) == 0)
            return MAX(delivery_line(all, id, STAGE_SENT), delivery_line(all, id, STAGE_STARTED));
    }
    return LINE_NONE;
}

bool read_back(const Workspace *workspace, const Bitset *chosen, const char *path, GError **error)
{
    enum { STEPS = 1000 };
    const Run *run = workspace->run;
    const Reader *reader = reader_named(run_source(run, 0)->reader, NULL);
    const LoadOptions options = {.reader = reader->recognise_folder ? NULL : reader->name,
                                 .pattern = workspace->pattern,
                                 .housekeeping = workspace->housekeeping};
    g_autoptr(Workspace) back =
        workspace_open((const char *[]){path, NULL}, &options, NULL, NULL, error);
    if (!back)
        return false;
    back->upkeep = KEEP_RUN_ALONE;
    progress_stage(1);
    for (LoadStatus status = LOAD_WAITING; status == LOAD_WAITING || status == LOAD_PROGRESSED;) {
        status = workspace_step(back, STEP_PATIENCE, NULL);
        if (!progress_report_or_fail((uint64_t)(MAX(workspace_progress(back), 0) * STEPS), STEPS,
                                     error))
            return false;
    }
    const LineNumber line = first_changed_line(workspace, chosen, back->run);
    if (line == LINE_NONE && !(run->plan && back->run->warnings->len > run->warnings->len))
        return true;
    const SourceId source =
        line == LINE_NONE ? run->sources->len - 1 : log_text_place(run->text, line).source;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "In one file with the other logs, %s would not read back the same, since each has "
                "its own header, ids and days; open and save them one by one.",
                log_text_source_name(run->text, source));
    return false;
}
