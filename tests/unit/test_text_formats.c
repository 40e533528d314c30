/* Tables, D-Bus and vector clocks come out the same however their text arrives and survive being
 * cut or damaged; happened-before agrees with random vector clocks. */
#include "analysis/causality.h"
#include "support.h"

#include <inttypes.h>

enum { HOSTS = 4, EVENTS = 40, SAMPLE_BYTES = 2500 };

/* Both are read from a pipe, so that they have the same name. */
static void test_pieces(const void *name)
{
    g_autoptr(GString) text = sample_text(name);
    g_autoptr(Workspace) whole = load_in_pieces(text_of_string(text), 0, 60000);
    g_autofree char *expected = dump_workspace(whole);
    g_assert_cmpuint(whole->run->warnings->len, ==, 0);
    for (guint32 seed = 1; seed < 3; seed++) {
        g_autoptr(Workspace) pieces = load_in_pieces(text_of_string(text), seed, 90);
        g_autofree char *found = dump_workspace(pieces);
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_cut(const void *name)
{
    g_autoptr(GString) text = sample_text(name);
    uint32_t whole_count = 0;
    for (size_t length = 1; length < MIN(text->len, SAMPLE_BYTES); length++) {
        g_autoptr(Workspace) workspace = load_text((Text){text->str, length});
        const uint32_t count = workspace ? workspace->run->deliveries.count : 0;
        g_assert_cmpuint(count, >=, whole_count);
        g_assert_cmpuint(workspace ? workspace->run->mistakes : 0, <=, 1);
        whole_count = text->str[length - 1] == '\n' ? count : whole_count;
    }
}

static void test_damage(const void *name)
{
    static const char strays[] = "\n\"{}[],:19 \0\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GString) text = sample_text(name);
        for (size_t i = 0; i <= text->len / 200; i++)
            text->str[random_below(random, text->len)] =
                strays[random_below(random, sizeof strays)];
        g_autoptr(Workspace) workspace = load_text(text_of_string(text));
        g_free(workspace ? dump_workspace(workspace) : NULL);
    }
}

typedef struct {
    uint32_t host;
    uint32_t clock[HOSTS];
    int64_t second; /* on its host's own clock, which may be ahead of another's */
} Event;

/* Each event hears from up to two earlier ones. */
static void invent_events(GRand *random, Event *events)
{
    uint32_t clocks[HOSTS][HOSTS] = {0};
    for (uint32_t i = 0; i < EVENTS; i++) {
        const uint32_t host = random_below(random, HOSTS);
        for (uint32_t heard = i == 0 ? 0 : random_below(random, 3); heard > 0; heard--) {
            const Event *sender = &events[random_below(random, i)];
            for (int other = 0; other < HOSTS; other++)
                clocks[host][other] = MAX(clocks[host][other], sender->clock[other]);
        }
        clocks[host][host]++;
        events[i] = (Event){.host = host, .second = 1798908100 + i / 4 + 2 * host};
        memcpy(events[i].clock, clocks[host], sizeof events[i].clock);
    }
    for (uint32_t i = 1; i < EVENTS; i++) {
        const uint32_t other = random_below(random, i + 1);
        const Event swapped = events[i];
        events[i] = events[other];
        events[other] = swapped;
    }
}

static GString *write_events(const Event *events, bool timed)
{
    GString *log = g_string_new(NULL);
    for (const Event *event = events; event < events + EVENTS; event++) {
        if (timed)
            g_string_append_printf(log, "%" PRId64 " ", event->second);
        g_string_append_printf(log, "h%" PRIu32 " ", event->host);
        for (int host = 0; host < HOSTS; host++)
            g_string_append_printf(log, "%s\"h%d\":%" PRIu32, host ? ", " : "{", host,
                                   event->clock[host]);
        g_string_append(log, "}\nevent\n");
    }
    return log;
}

static CausalOrder order_by_clocks(const Event *first, const Event *second)
{
    if (first == second)
        return ORDER_SAME;
    if (first->clock[first->host] <= second->clock[first->host])
        return ORDER_BEFORE;
    return second->clock[second->host] <= first->clock[second->host] ? ORDER_AFTER
                                                                     : ORDER_CONCURRENT;
}

static void test_happened_before(void)
{
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Event events[EVENTS];
        invent_events(random, events);
        /* In some logs, each host's own times go back and forth. */
        for (uint32_t i = 0; seed % 4 == 3 && i < EVENTS; i++)
            events[i].second += random_below(random, 20);
        g_autoptr(GString) log = write_events(events, seed % 2);
        g_autoptr(Workspace) workspace = load_text(text_of_string(log));
        const Run *run = workspace->run;
        g_assert_cmpuint(run->deliveries.count, >=, EVENTS);
        FOR_EACH_DELIVERY (first, &run->deliveries) {
            g_autoptr(Cone) future = cone_new(run, first, DIRECTION_FORWARD);
            FOR_EACH_DELIVERY (second, &run->deliveries) {
                const CausalOrder expected = order_by_clocks(
                    &events[delivery_line(&run->deliveries, first, STAGE_SENT) / 2],
                    &events[delivery_line(&run->deliveries, second, STAGE_SENT) / 2]);
                g_assert_cmpint(causal_order(run, first, second), ==, expected);
                g_assert_cmpint(cone_holds(future, second), ==,
                                expected == ORDER_SAME || expected == ORDER_BEFORE);
            }
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const samples[] = {"greenhouse.csv", "greenhouse.tsv", "greenhouse.jsonl",
                                          "rover.dbus.txt", "commit.shiviz.txt"};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *pieces = g_strconcat("/pieces/", samples[i], NULL);
        g_autofree char *cut = g_strconcat("/cut/", samples[i], NULL);
        g_autofree char *damage = g_strconcat("/damage/", samples[i], NULL);
        g_test_add_data_func(pieces, samples[i], test_pieces);
        g_test_add_data_func(cut, samples[i], test_cut);
        g_test_add_data_func(damage, samples[i], test_damage);
    }
    g_test_add_func("/happened-before", test_happened_before);
    return g_test_run();
}
