/* The reader against simulated systems, and against itself when the input is split or cut. */
#include "simulator.h"
#include "support.h"

#include "model/delivery_text.h"

static const TrueDelivery *truth_of(const Simulation *simulation, DeliveryId id)
{
    return &g_array_index(simulation->truth, TrueDelivery, id - 1);
}

static Nanos expected_time(const Simulation *simulation, const char *flags, DeliveryId id,
                           Stage stage)
{
    return strchr(flags, 't') ? truth_of(simulation, id)->times[stage] : NANOS_UNKNOWN;
}

static void check_payload(const Run *run, DeliveryId id, bool has_data)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autofree char *expected =
        has_data ? g_strdup_printf("{%u, \"two\nlines\", <1, 2>}", id) : g_strdup("");
    g_assert_true(delivery_text_read(run, id, delivery_text_data(run, id), payload, NULL));
    g_assert_cmpstr(payload->str, ==, expected);
}

/* What the log states outright must be exact under any options. */
static void check_delivery(const Run *run, const Simulation *simulation, const char *flags,
                           DeliveryId id)
{
    const TrueDelivery *truth = truth_of(simulation, id);
    const Deliveries *all = &run->deliveries;
    g_assert_cmpuint(delivery_line(all, id, STAGE_SENT), ==, truth->line);
    g_assert_cmpstr(run_text(run, run_route(run, id)->from).bytes, ==,
                    simulated_module_name(truth->from));
    g_assert_cmpstr(run_text(run, run_route(run, id)->to).bytes, ==,
                    simulated_module_name(truth->to));
    g_assert_cmpint(run_time(run, id, STAGE_SENT), ==,
                    expected_time(simulation, flags, id, STAGE_SENT));
    g_assert_cmpint(run_time(run, id, STAGE_STARTED), ==,
                    expected_time(simulation, flags, id, STAGE_STARTED));
    check_payload(run, id, truth->has_data);
    if (strchr(flags, 'r')) {
        g_assert_cmpint(run_time(run, id, STAGE_ENDED), ==,
                        expected_time(simulation, flags, id, STAGE_ENDED));
        g_assert_cmpint(delivery_outcome(all, id), ==, truth->outcome);
    }
    if (strchr(flags, 'r') && strchr(flags, 'p')) {
        g_assert_cmpuint(delivery_parent(all, id), ==, truth->parent);
        g_assert_cmpint(delivery_inferred(all, id), ==, INFERRED_NOTHING);
    }
}

static void test_every_combination_of_options(void)
{
    static const char options[] = "stdrph";
    for (guint32 chosen = 0; chosen < 1U << strlen(options); chosen++) {
        g_autoptr(GString) flags = g_string_new("m");
        for (size_t i = 0; options[i]; i++) {
            if (chosen >> i & 1U)
                g_string_append_c(flags, options[i]);
        }
        g_auto(Simulation) simulation = simulate(chosen + 1, flags->str, 3000);
        g_autoptr(Workspace) workspace = load_text(text_of_string(simulation.log));
        g_assert_cmpuint(workspace->run->warnings->len, ==, 0);
        g_assert_cmpuint(workspace->run->deliveries.count, ==, simulation.truth->len);
        for (DeliveryId id = 1; id <= simulation.truth->len; id++)
            check_delivery(workspace->run, &simulation, flags->str, id);
    }
}

static bool within_a_tick(Nanos a, Nanos b)
{
    return a == NANOS_UNKNOWN || b == NANOS_UNKNOWN ? a == b : ABS(a - b) <= 10 * NANOS_MILLISECOND;
}

/* Many of these systems give no evidence at all of which subscriber is the slow one. */
static void test_ends_without_ids(void)
{
    double total = 0;
    double right = 0;
    double children = 0;
    double right_parents = 0;
    for (guint32 seed = 100; seed < 160; seed++) {
        g_auto(Simulation) simulation = simulate(seed, "mstdh", 8000);
        g_autoptr(Workspace) workspace = load_text(text_of_string(simulation.log));
        const Run *run = workspace->run;
        for (DeliveryId id = 1; id <= simulation.truth->len; id++, total++) {
            const TrueDelivery *truth = truth_of(&simulation, id);
            right += within_a_tick(run_time(run, id, STAGE_ENDED), truth->times[STAGE_ENDED]);
            children += truth->parent != DELIVERY_NONE;
            right_parents += truth->parent != DELIVERY_NONE &&
                             delivery_parent(&run->deliveries, id) == truth->parent;
        }
    }
    g_test_message("ends %.4f, parents %.4f, of %.0f", right / total, right_parents / children,
                   total);
    g_assert_cmpfloat(right / total, >=, 0.99);
    g_assert_cmpfloat(right_parents / children, >=, 0.97);
}

/* Without ids, ends are weighed by their times. Where the lost time decided, an end may move. */
static void test_wild_time_seldom_moves_ends(void)
{
    g_autoptr(GString) log = sample_text("backlog-no-ids.log");
    g_autoptr(Workspace) clean = load_text(text_of_string(log));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    enum { TRIALS = 150 };
    int moved = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char *hour =
            strstr(log->str + log->len / 10 + random_below(random, log->len * 8 / 10), " 16:");
        hour[2] = '1';
        g_autoptr(Workspace) wild = load_text(text_of_string(log));
        hour[2] = '6';
        FOR_EACH_DELIVERY (id, &clean->run->deliveries)
            moved += delivery_line(&wild->run->deliveries, id, STAGE_ENDED) !=
                     delivery_line(&clean->run->deliveries, id, STAGE_ENDED);
    }
    g_assert_cmpint(moved, <, TRIALS / 2);
}

static void check_pieces(Text log, guint32 seed, int largest)
{
    g_autoptr(Workspace) whole = load_text(log);
    g_autoptr(Workspace) split = load_in_pieces(log, seed, largest);
    g_autofree char *expected = dump_workspace(whole);
    g_autofree char *found = dump_workspace(split);
    g_assert_cmpstr(found, ==, expected);
}

static void test_any_chunking(void)
{
    static const char *const names[] = {"faults.log",   "faults-no-ids.log", "backlog-no-ids.log",
                                        "midnight.log", "default-flags.log", "no-times.log"};
    for (guint32 i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) log = sample_text(names[i]);
        check_pieces(text_of_string(log), i, 300);
        g_string_prepend(log, "\xef\xbb\xbf");
        check_pieces((Text){log->str, MIN(log->len, 15000)}, i, 1);
    }
    for (guint32 seed = 0; seed < 8; seed++) {
        g_auto(Simulation) simulation = simulate(seed, seed % 2 ? "mstd" : "mstdrp", 2000);
        check_pieces(text_of_string(simulation.log), seed, 200);
    }
}

static uint32_t whole_sends(const Simulation *simulation, size_t length)
{
    const size_t lines = text_count((Text){simulation->log->str, length}, '\n');
    uint32_t count = 0;
    while (count < simulation->truth->len && truth_of(simulation, count + 1)->line <= lines)
        count++;
    return count;
}

static void test_cut_at_every_byte(void)
{
    g_auto(Simulation) simulation = simulate(7, "mstdrp", 110);
    const Text log = text_of_string(simulation.log);
    g_assert_cmpuint(simulation.truth->len, >=, 8);
    for (size_t cut = strlen("Logging Task Control Server 3"); cut < log.length; cut++) {
        g_autoptr(Workspace) head = load_text((Text){log.bytes, cut});
        const uint32_t whole = whole_sends(&simulation, cut);
        g_assert_cmpuint(head->run->deliveries.count - whole, <=, 1);
        for (DeliveryId id = 1; id <= whole; id++)
            g_assert_cmpint(run_time(head->run, id, STAGE_SENT), ==,
                            truth_of(&simulation, id)->times[STAGE_SENT]);

        g_autoptr(Workspace) tail = load_text(text_skip(log, cut));
        const uint32_t later = simulation.truth->len - MIN(whole + 1, simulation.truth->len);
        g_assert_cmpuint(tail ? tail->run->deliveries.count : 0, >=, later);
    }
}

/* Each line belongs to the delivery that lists it, and each child is found from its parent. */
static void test_lookups_agree_with_a_scan(void)
{
    g_auto(Simulation) simulation = simulate(3, "mstdrp", 150000);
    g_autoptr(Workspace) workspace = load_text(text_of_string(simulation.log));
    const Run *run = workspace->run;
    const Deliveries *all = &run->deliveries;
    g_assert_cmpuint(all->count, >, CHUNK_SIZE);
    g_autofree DeliveryId *owners = g_new0(DeliveryId, log_text_line_count(run->text) + 1);
    g_autofree DeliveryId *last_child = g_new0(DeliveryId, all->count + 1);
    for (DeliveryId id = 1; id <= all->count; id++) {
        g_autoptr(GArray) ranges = delivery_text_lines(run, id);
        for (guint i = 0; i < ranges->len; i++) {
            const LineRange range = g_array_index(ranges, LineRange, i);
            for (uint32_t j = 0; j < range.count; j++)
                owners[range.first + j] = id;
        }
        const DeliveryId parent = delivery_parent(all, id);
        if (parent != DELIVERY_NONE)
            g_assert_cmpuint(deliveries_next_child(all, parent, last_child[parent]), ==, id);
        last_child[parent] = id;
    }
    for (DeliveryId id = 1; id <= all->count; id += 37)
        g_assert_cmpuint(deliveries_next_child(all, id, last_child[id]), ==, DELIVERY_NONE);
    for (LineNumber line = 1; line <= log_text_line_count(run->text); line += 3)
        g_assert_cmpuint(delivery_text_owner(run, line), ==, owners[line]);
}

static void damage(GString *log, GRand *random)
{
    const gint32 length = (gint32)log->len;
    const gssize at = g_rand_int_range(random, 0, length - 200);
    const gssize size = g_rand_int_range(random, 1, 200);
    g_autofree char *piece =
        g_strndup(log->str + g_rand_int_range(random, 0, length - 200), (gsize)size);
    if (size % 3 == 0)
        g_string_erase(log, at, size);
    else if (size % 3 == 1)
        g_string_insert(log, at, piece);
    else
        log->str[at] = (char)g_rand_int_range(random, 0, 256);
}

static void test_damaged_logs_keep_the_rest(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GString) log = sample_text(seed % 2 ? "faults.log" : "faults-no-ids.log");
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        for (int i = 0; i < 20; i++)
            damage(log, random);
        g_autoptr(Workspace) workspace = load_text(text_of_string(log));
        g_autofree char *dump = dump_workspace(workspace);
        g_assert_cmpuint(workspace->run->deliveries.count, >=, 282 - 40);
        g_assert_true(g_utf8_validate(dump, -1, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/central/options", test_every_combination_of_options);
    g_test_add_func("/central/without-ids", test_ends_without_ids);
    g_test_add_func("/central/wild-time", test_wild_time_seldom_moves_ends);
    g_test_add_func("/central/chunking", test_any_chunking);
    g_test_add_func("/central/cut", test_cut_at_every_byte);
    g_test_add_func("/central/lookups", test_lookups_agree_with_a_scan);
    g_test_add_func("/central/damage", test_damaged_logs_keep_the_rest);
    return g_test_run();
}
