#include "support.h"

#include "model/delivery_text.h"
#include "report/records.h"
#include "report/writer.h"
#include "simulator.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Takes over the descriptor. Reading it as standard input gives every load the same file name. */
static Workspace *load_descriptor(int descriptor, gint64 patience, Watcher *watcher, void *data)
{
    g_assert_cmpint(dup2(descriptor, STDIN_FILENO), ==, STDIN_FILENO);
    close(descriptor);
    g_autoptr(Workspace) workspace =
        workspace_open((const char *[]){"-", NULL}, &(LoadOptions){0}, NULL, NULL, NULL);
    LoadStatus status = LOAD_PROGRESSED;
    while (status != LOAD_FINISHED && status != LOAD_FAILED) {
        status = workspace_step(workspace, patience, NULL);
        if (status == LOAD_WAITING)
            workspace_refresh(workspace);
        if (watcher)
            watcher(workspace->run, data);
    }
    return status == LOAD_FINISHED ? g_steal_pointer(&workspace) : NULL;
}

Workspace *load_text(Text log)
{
    const int descriptor = memfd_create("log", 0);
    g_assert_cmpint(pwrite(descriptor, log.bytes, log.length, 0), ==, (ssize_t)log.length);
    return load_descriptor(descriptor, G_USEC_PER_SEC, NULL, NULL);
}

typedef struct {
    Text log;
    GRand *random;
    int largest, descriptor;
} Feeder;

static void *feed_pieces(void *data)
{
    Feeder *feed = data;
    while (feed->log.length > 0) {
        const size_t wanted = (size_t)g_rand_int_range(feed->random, 1, feed->largest + 1);
        const ssize_t written =
            write(feed->descriptor, feed->log.bytes, MIN(wanted, feed->log.length));
        g_assert_cmpint(written, >, 0);
        feed->log = text_skip(feed->log, (size_t)written);
        for (int unread = 1; unread > 0; g_thread_yield())
            g_assert_cmpint(ioctl(feed->descriptor, FIONREAD, &unread), ==, 0);
    }
    close(feed->descriptor);
    return NULL;
}

Workspace *load_in_pieces(Text log, guint32 seed, int largest)
{
    return load_watched(log, seed, largest, NULL, NULL);
}

Workspace *load_watched(Text log, guint32 seed, int largest, Watcher *watcher, void *data)
{
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Feeder feed = {log, random, largest, ends[1]};
    GThread *feeder = g_thread_new("feed", feed_pieces, &feed);
    /* With so little patience, the timeline is updated after nearly every piece. */
    Workspace *workspace = load_descriptor(ends[0], 1, watcher, data);
    g_thread_join(feeder);
    return workspace;
}

GString *sample_text(const char *name)
{
    g_autofree char *path = g_build_filename(SAMPLE_LOGS, name, NULL);
    g_autofree char *contents = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &contents, &length, NULL));
    return g_string_new_len(contents, (gssize)length);
}

void check_varied_runs(const void *check)
{
    static const char *const flags[] = {"mstdrp", "mstd", "msdrp", "mtr"};
    static const char *const samples[] = {"stale.log",   "backlog-no-ids.log", "faults-no-ids.log",
                                          "queries.log", "midnight.log",       "no-times.log"};
    for (guint32 seed = 0; seed < 16 + G_N_ELEMENTS(samples); seed++) {
        g_auto(Simulation) simulation = simulate(seed, flags[seed % 4], 2000);
        g_autoptr(GString) sample = seed < 16 ? NULL : sample_text(samples[seed - 16]);
        g_autoptr(Workspace) workspace =
            load_text(text_of_string(sample ? sample : simulation.log));
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_test_message("seed %u", seed);
        (*(RunCheck *const *)check)(workspace->run, random);
    }
}

uint32_t random_below(GRand *random, size_t limit)
{
    return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

DeliveryId random_delivery(const Run *run, GRand *random)
{
    return 1 + random_below(random, run->deliveries.count);
}

static void dump_delivery(const Run *run, DeliveryId id, Writer *writer)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) reply = g_string_new(NULL);
    Record record;
    g_assert_true(delivery_record(run, id, payload, &record, NULL));
    g_assert_true(delivery_text_read(run, id, delivery_text_reply_data(run, id), reply, NULL));
    record_add(&record, "reply", value_text(text_of_string(reply)));
    record_add(&record, "send", value_ordinal(delivery_send(&run->deliveries, id)));
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        record_add(&record, "position",
                   value_nanos(delivery_position(&run->deliveries, id, stage)));
    writer_add(writer, &record);
}

char *dump_workspace(const Workspace *workspace)
{
    const Run *run = workspace->run;
    char *dump = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&dump, &length);
    for (guint i = 0; i < run->warnings->len; i++)
        fprintf(file, "%s\n", (const char *)run->warnings->pdata[i]);
    const Record totals = run_record(run);
    Writer *writer = writer_new(file, FORMAT_JSONL, &totals, NULL, NULL);
    writer_add(writer, &totals);
    for (DeliveryId id = 1; id <= run->deliveries.count; id++)
        dump_delivery(run, id, writer);
    for (guint i = 0; i < timeline_row_count(workspace->timeline); i++) {
        const Record module = module_record(run, timeline_row(workspace->timeline, i));
        writer_add(writer, &module);
    }
    writer_finish(writer);
    fclose(file);
    return dump;
}
