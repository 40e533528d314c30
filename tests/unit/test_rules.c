/* The monitor against a naive evaluator, against itself while a log grows, and on garbled rules. */
#include "analysis/rules/learn.h"
#include "analysis/rules/monitor.h"
#include "naive_rules.h"
#include "simulator.h"
#include "support.h"

/* A, B: any selector. X, Y, Z: different messages. T: a duration. N: a number. K: fields or not.
 * W: a limit or not. The naive evaluator leaves the silence at a log's end to tests/tcl. */
static const char *const forms[] = {
    "each A is followed by B K W",
    "each A is followed W by B then A K",
    "each A is never followed by B K W",
    "A only after B K W",
    "each A leads to B W",
    "each A is caused by B W",
    "A always has (not (queued>=T or to:*r))",
    "X and Y alternate",
    "X, Y, Z repeat in order starting anywhere",
    "A occurs N to 9 times",
    "A occurs at most N times",
    "A occurs exactly N times per B",
    "A occurs at least N times per B",
    "A occurs at most N times per T",
    "A occurs N to 9 times per T",
    "A occurs every 200ms +- T",
};

static const char *pick(GRand *random, const char *const *choices, size_t count)
{
    return choices[random_below(random, count)];
}

#define PICK(random, ...)                                                                          \
    pick(random, (const char *[]){__VA_ARGS__},                                                    \
         sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static void append_name(GString *text, const Run *run, Symbol symbol)
{
    g_autofree char *name = rule_quote_name(run_text(run, symbol));
    g_string_append(text, name);
}

static void append_selector(GString *text, const Run *run, GRand *random)
{
    const Route *route = run_route(run, random_delivery(run, random));
    g_string_append(text, PICK(random, "", "", "", "start of ", "the end of "));
    append_name(text, run, route->name);
    if (route->to != SYMBOL_NONE && g_rand_boolean(random))
        append_name(g_string_append(text, " to "), run, route->to);
    g_string_append(text, PICK(random, "", "", "", "", " (took<20ms)", " (data:1)"));
}

/* Fails if the run has too few kinds of message. */
static bool append_new_message(GString *text, const Run *run, GRand *random, Bitset *used)
{
    for (int attempt = 0; attempt < 50; attempt++) {
        const Symbol name = run_route(run, random_delivery(run, random))->name;
        if (bitset_has(used, name))
            continue;
        bitset_put(used, name, true);
        append_name(text, run, name);
        return true;
    }
    return false;
}

static char *random_rule(const Run *run, GRand *random)
{
    g_autofree char *form =
        g_strconcat(PICK(random, "", "", "", "after A, ", "until B, ", "between A and B, "),
                    pick(random, forms, G_N_ELEMENTS(forms)), NULL);
    GString *text = g_string_new(NULL);
    g_auto(Bitset) used = {0};
    for (const char *at = form; *at; at++) {
        if (*at == 'A' || *at == 'B')
            append_selector(text, run, random);
        else if (strchr("XYZ", *at))
            g_string_append(text, append_new_message(text, run, random, &used) ? "" : "absent");
        else if (*at == 'T')
            g_string_append(text, PICK(random, "5ms", "20ms", "45ms", "100ms", "200ms"));
        else if (*at == 'N')
            g_string_append(text, PICK(random, "1", "2", "3"));
        else if (*at == 'K')
            g_string_append(text,
                            PICK(random, "", "with the same data[0]", "with the same data[3]"));
        else if (*at == 'W')
            g_string_append(text, PICK(random, "", "within 0", "within 25ms", "within 0.2 s"));
        else
            g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}

static Monitor *finished_monitor(const Run *run, const char *rules)
{
    Monitor *monitor = monitor_new(run, text_of(rules));
    g_assert_cmpuint(monitor_rule_set(monitor)->mistakes->len, ==, 0);
    g_assert_true(monitor_finish(monitor, NULL));
    return monitor;
}

static uint64_t rulings_seen[CLAIM_PER_WINDOW + 1][RULING_COUNT];

static void compare_with_naive(const Run *run, const Tally *tally)
{
    const Rule *rule = tally->rule;
    g_auto(NaiveTally) naive = naive_judge(run, rule);
    const bool counts_silence = rule->claim == CLAIM_PER_WINDOW && rule->count.least > 0;
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++) {
        g_auto(Bitset) found = {0};
        for (guint i = 0; i < tally->deliveries[ruling]->len; i++)
            bitset_put(&found, g_array_index(tally->deliveries[ruling], DeliveryId, i), true);
        g_assert_cmpuint(bitset_next(&naive.deliveries[ruling], &found, 0), ==, BITSET_END);
        rulings_seen[rule->claim][ruling] += naive.counts[ruling];
        if (counts_silence && ruling != RULING_KEPT)
            continue;
        g_assert_cmpuint(bitset_next(&found, &naive.deliveries[ruling], 0), ==, BITSET_END);
        g_assert_cmpuint(tally->counts[ruling], ==, naive.counts[ruling]);
    }
}

static void check_against_naive(Run *run, GRand *random)
{
    const Nanos third = (run->extent.end - run->extent.start) / 3;
    const Nanos tick = run_tick(run);
    for (int round = 0; round < 120; round++) {
        if (run->axis == AXIS_TIME && round == 80)
            run->asked.start = nanos_floor(run->extent.start + third, tick);
        if (run->axis == AXIS_TIME && round == 100)
            run->asked.end = nanos_floor(run->extent.end - third, tick) - 1;
        g_autofree char *text = random_rule(run, random);
        g_test_message("round %d: %s", round, text);
        g_autoptr(Monitor) monitor = finished_monitor(run, text);
        compare_with_naive(run, monitor_tallies(monitor)->pdata[0]);
    }
}

static void test_against_naive(void)
{
    RunCheck *const check = check_against_naive;
    check_varied_runs(&check);
    for (Claim claim = 0; claim <= CLAIM_PER_WINDOW; claim++) {
        g_assert_cmpuint(rulings_seen[claim][RULING_KEPT], >, 100);
        g_assert_cmpuint(rulings_seen[claim][RULING_BROKEN], >, 100);
    }
}

typedef struct {
    const char *rules;
    Monitor *monitor;
} Follower;

static void take_a_step(const Run *run, void *data)
{
    Follower *follower = data;
    if (!follower->monitor)
        follower->monitor = monitor_new(run, text_of(follower->rules));
    monitor_expect(follower->monitor, true, NANOS_UNKNOWN);
    monitor_update(follower->monitor);
}

static void test_growing(void)
{
    for (guint32 seed = 0; seed < 4; seed++) {
        g_auto(Simulation) simulation = simulate(seed, seed % 2 ? "mstd" : "mstdrp", 1000);
        g_autoptr(Workspace) whole = load_text(text_of_string(simulation.log));
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) rules = g_string_new(NULL);
        for (int i = 0; i < 40; i++) {
            g_autofree char *rule = random_rule(whole->run, random);
            g_string_append_printf(rules, "%s\n", rule);
        }
        Follower follower = {rules->str, NULL};
        g_autoptr(Workspace) grown =
            load_watched(text_of_string(simulation.log), seed, 900, take_a_step, &follower);
        g_autoptr(Monitor) followed = follower.monitor;
        g_autoptr(Monitor) fresh = finished_monitor(grown->run, rules->str);
        monitor_expect(followed, false, NANOS_UNKNOWN);
        g_assert_true(monitor_finish(followed, NULL));
        for (guint i = 0; i < 40; i++) {
            g_autofree char *expected = tally_describe(monitor_tallies(fresh)->pdata[i]);
            g_autofree char *actual = tally_describe(monitor_tallies(followed)->pdata[i]);
            g_assert_cmpstr(actual, ==, expected);
        }
    }
}

static void test_wall_clock(void)
{
    g_autoptr(GString) log = sample_text("stale.log");
    g_string_truncate(log, (gsize)(strstr(log->str, "  Done") - log->str));
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(Monitor) monitor =
        monitor_new(workspace->run,
                    text_of("each star_fix is followed by attitude_estimate if any within 200ms\n"
                            "star_fix occurs every 200ms +- 50ms"));
    static const struct {
        Nanos milliseconds;
        RuleVerdict verdicts[2];
    } moments[] = {{209, {RULE_UNDECIDED, RULE_PASSED}},
                   {210, {RULE_OVERDUE, RULE_PASSED}},
                   {260, {RULE_OVERDUE, RULE_OVERDUE}},
                   {0, {RULE_UNDECIDED, RULE_PASSED}}};
    for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
        monitor_expect(monitor, true, (59997350 + moments[i].milliseconds) * NANOS_MILLISECOND);
        g_assert_true(monitor_finish(monitor, NULL));
        for (guint rule = 0; rule < 2; rule++)
            g_assert_cmpint(tally_verdict(monitor_tallies(monitor)->pdata[rule]), ==,
                            moments[i].verdicts[rule]);
    }
}

static void check_learning(Run *run, G_GNUC_UNUSED GRand *random)
{
    g_autofree char *rules = rules_learn((const Run *[]){run}, 1, NULL);
    g_autoptr(Monitor) monitor = finished_monitor(run, rules);
    g_assert_cmpuint(monitor_tallies(monitor)->len, >, 2);
    for (guint i = 0; i < monitor_tallies(monitor)->len; i++)
        g_assert_cmpint(tally_verdict(monitor_tallies(monitor)->pdata[i]), <=, RULE_UNDECIDED);
}

/* Whatever happens to one rule, it is kept or blamed within the text, and the next is read. */
static void test_garbled(void)
{
    static const char noise[] = "()\"\\/#:,.%\xc2\xb1\xff\t 0a";
    g_autoptr(GString) log = sample_text("queries.log");
    g_autoptr(Workspace) workspace = load_text(text_of_string(log));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autofree char *rule = random_rule(workspace->run, random);
        g_autoptr(GString) text = g_string_new(rule);
        text->str[random_below(random, text->len)] = noise[random_below(random, sizeof noise)];
        g_string_truncate(text, 2 + random_below(random, 2 * text->len));
        g_autoptr(Monitor) monitor =
            monitor_new(workspace->run, text_of_string(g_string_append(text, "\n\nnever x")));
        const RuleSet *set = monitor_rule_set(monitor);
        for (guint i = 0; i < set->mistakes->len; i++) {
            const QuerySpan span = g_array_index(set->mistakes, Mistake, i).span;
            g_assert_cmpuint(span.start, <=, span.end);
            g_assert_cmpuint(span.end, <=, rule_set_line(set, 0).text.length);
        }
        g_assert_true(monitor_finish(monitor, NULL));
        const GPtrArray *tallies = monitor_tallies(monitor);
        g_assert_cmpstr(((Tally *)tallies->pdata[tallies->len - 1])->rule->name, ==, "never x");
    }
}

int main(int argc, char **argv)
{
    static RunCheck *const learning = check_learning;
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rules/naive", test_against_naive);
    g_test_add_func("/rules/growing", test_growing);
    g_test_add_func("/rules/wall-clock", test_wall_clock);
    g_test_add_func("/rules/garbled", test_garbled);
    g_test_add_data_func("/rules/learning", &learning, check_varied_runs);
    return g_test_run();
}
