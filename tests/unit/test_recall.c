/* The scanner that remembers parts of lines, against the grammar alone. */
#include "simulator.h"
#include "support.h"

#include "readers/central/recall.h"

typedef struct {
    guint records, recalled;
} Counts;

static void check_same_text(Text found, Text expected)
{
    if (found.length != expected.length || (found.length > 0 && !text_equal(found, expected)))
        g_error("Found \"%.*s\", not \"%.*s\".", (int)found.length, found.bytes,
                (int)expected.length, expected.bytes);
}

static void check_same_line(const CentralLine *found, const CentralLine *expected)
{
    g_assert_cmpint(found->type, ==, expected->type);
    g_assert_cmpuint(found->index, ==, expected->index);
    g_assert_cmpint(found->id, ==, expected->id);
    g_assert_cmpint(found->parent, ==, expected->parent);
    g_assert_cmpint(found->time, ==, expected->time);
    check_same_text(found->class_name, expected->class_name);
    check_same_text(found->name, expected->name);
    check_same_text(found->from, expected->from);
    check_same_text(found->to, expected->to);
}

static Counts check_agreement(void *memory, Text log)
{
    g_autoptr(GString) lines = g_string_new_len(log.bytes, (gssize)log.length);
    g_autoptr(GByteArray) parsed = g_byte_array_new();
    g_autoptr(GByteArray) recalled = g_byte_array_new();
    central_scan(lines, parsed);
    recall_scan(memory, lines, recalled);
    const CentralLine *expected = (const CentralLine *)(const void *)parsed->data;
    Counts counts = {0};
    for (size_t i = 0; i < recalled->len / sizeof(CentralLine); i++) {
        CentralLine found = ((const CentralLine *)(const void *)recalled->data)[i];
        Text rest = found.name;
        counts.recalled += found.name_note != NULL || found.type == CENTRAL_PAYLOAD;
        for (uint32_t line = 0; line <= found.further_lines; line++, found.index++) {
            found.name = found.further_lines > 0 ? text_take_line(&rest) : rest;
            g_assert_cmpuint(counts.records, <, parsed->len / sizeof(CentralLine));
            check_same_line(&found, &expected[counts.records++]);
        }
    }
    g_assert_cmpuint(counts.records, ==, parsed->len / sizeof(CentralLine));
    return counts;
}

static void test_recordings(void)
{
    static const char *const names[] = {"faults.log",   "faults-no-ids.log", "all-internal.log",
                                        "midnight.log", "default-flags.log", "no-times.log"};
    void *memory = recall_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) log = sample_text(names[i]);
        check_agreement(memory, text_of_string(log));
        g_string_replace(log, "\n", "\r\n", 0);
        check_agreement(memory, text_of_string(log));
    }
    recall_free(memory);
}

static void test_most_traffic_is_recalled(void)
{
    static const char *const flags[] = {"mst", "mstrp", "msr", "mstp"};
    for (guint32 i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_auto(Simulation) simulation = simulate(i, flags[i], 20000);
        void *memory = recall_new();
        const Counts counts = check_agreement(memory, text_of_string(simulation.log));
        g_assert_cmpuint(counts.recalled, >, counts.records * 9 / 10);
        recall_free(memory);
    }
}

#define PICK(random, ...)                                                                          \
    pick(random, (const char *const[]){__VA_ARGS__},                                               \
         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

/* The first two choices are the usual ones, and are taken most of the time. */
static const char *pick(GRand *random, const char *const *choices, size_t count)
{
    return choices[random_below(random, random_below(random, 4) == 0 ? count : 2)];
}

static const char *random_id(GRand *random)
{
    return PICK(random, "", " {7}", " {-1}", " {123456789}", " {1234567890}", "{3}", " {}",
                " {1} {2}", "\t{4}", " {-}", " {0x}", " {00}");
}

static const char *random_name(GRand *random)
{
    return PICK(random, "a", "b c", "ns::a", "a: b", "a:\tb", "-->", "a --> b", "a>b", "(Sent)",
                "LIMIT", "Deleted message a", "when all references", "from Resource", "", "\r",
                "10:00:00.01", "25:00:00.00", "{5}", "5: Msg: ", "transitioning from A to B");
}

static void append_random_line(GString *log, GRand *random)
{
    g_string_append(log, PICK(random, "Broadcast ", "  Reply ", "  Done ", "Failure ", "PENDING ",
                              "    ", "\t", "Query  ", "    MultiQuery", "WARNING", "Terminated "));
    g_string_append(log, random_name(random));
    g_string_append(log, random_id(random));
    g_string_append(log, PICK(random, ":", ":", "", ":x", "::"));
    if (random_below(random, 4) > 0) {
        g_string_append(log, PICK(random, " ", "   ", "\t", ""));
        g_string_append(log, random_name(random));
        g_string_append(log, random_id(random));
        g_string_append(log, PICK(random, " --> ", " --> ", " ", " -->", "--> ", " -->\t"));
        g_string_append(log, random_name(random));
    }
    g_string_append(log,
                    PICK(random, " (Sent)", "", " (Pending)", " (Completed)", " {7}", " {-1}"));
    g_string_append(log, PICK(random, " 10:00:00.01", "", " 10:00:00.99", " 10:00:01.00",
                              "  9:00:00.01", " 9:00:00.02", "\t10:00:00.01", " 10:00:00.0x",
                              "10:00:00.01", " 23:59:60.00", " x\t9:00:00.0"));
    g_string_append(log, PICK(random, "\n", "\n", "\r\n", " \n", ""));
}

/* Few words in many arrangements, so that parts learned in one kind of line come up in others. */
static void test_parts_in_other_surroundings(void)
{
    for (guint32 seed = 0; seed < 10; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) log = g_string_new(NULL);
        for (int i = 0; i < 40000; i++)
            append_random_line(log, random);
        void *memory = recall_new();
        const Counts counts = check_agreement(memory, text_of_string(log));
        g_assert_cmpuint(counts.recalled, >, counts.records / 20);
        recall_free(memory);
    }
}

/* More routes than a narrow column holds, more names than are remembered, and a wide broadcast. */
static void test_very_many_names(void)
{
    enum { NAMES = 70000, RECEIVERS = 300 };
    g_autoptr(GString) log = g_string_new(NULL);
    for (int i = 0; i < NAMES; i++)
        g_string_append_printf(
            log, "Inform n%d: a --> b (Sent) 10:00:00.00\n  Done n%d: 10:00:00.00\n", i, i);
    for (int i = 0; i < RECEIVERS; i++)
        g_string_append_printf(log, "Broadcast all: a --> r%d (Sent) 10:00:00.01\n", i);
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    const Run *run = workspace->run;
    g_assert_cmpuint(run->deliveries.count, ==, NAMES + RECEIVERS);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        g_autofree char *name = id <= NAMES ? g_strdup_printf("n%u", id - 1) : g_strdup("all");
        g_assert_cmpstr(run_text(run, run_route(run, id)->name).bytes, ==, name);
        g_assert_cmpuint(delivery_send(&run->deliveries, id), ==, MIN(id, NAMES + 1));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recall/recordings", test_recordings);
    g_test_add_func("/recall/share", test_most_traffic_is_recalled);
    g_test_add_func("/recall/surroundings", test_parts_in_other_surroundings);
    g_test_add_func("/recall/many-names", test_very_many_names);
    return g_test_run();
}
