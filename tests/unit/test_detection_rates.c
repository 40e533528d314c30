/* How often the built-in findings name a planted fault, and how often they cry wolf.
 * With FIRST_SEED and COUNT as arguments, it prints the rates for those seeds instead; with
 * VERBOSE=1 in the environment, also every run that went wrong. */
#include "analysis/findings/detectors.h"
#include "faulty_system.h"
#include "support.h"

#include <stdio.h>

/* AT_EITHER also takes the name of the message, which may have several receivers. */
typedef enum { AT_RECEIVER, AT_SENDER, AT_EITHER } Place;

/* The kinds that tell of a fault, and the module to be named. */
static const struct {
    const char *title, *kinds;
    Place place;
} expected[FAULT_COUNT] = {
    [FAULT_NONE] = {"none", "", AT_EITHER},
    [FAULT_OVERLOAD] = {"overloaded from the start", "backlog", AT_RECEIVER},
    [FAULT_HANDLING_GROWS] = {"handling gets too slow", "backlog", AT_RECEIVER},
    [FAULT_ARRIVALS_GROW] = {"arrivals get too fast", "backlog", AT_EITHER},
    [FAULT_STALL] = {"one stall fills a queue", "backlog", AT_RECEIVER},
    [FAULT_BURST] = {"one burst fills a queue", "backlog", AT_EITHER},
    [FAULT_ORDER_SWAP] = {"order: one swap", "pattern", AT_RECEIVER},
    [FAULT_ORDER_OMISSION] = {"order: one missing", "pattern", AT_RECEIVER},
    [FAULT_ORDER_EXTRA] = {"order: one extra", "pattern", AT_RECEIVER},
    [FAULT_ORDER_CHANGE] = {"order: changes for good", "pattern", AT_RECEIVER},
    [FAULT_SHAPE_ONCE] = {"tree: breaks once", "pattern", AT_SENDER},
    [FAULT_SHAPE_CHANGE] = {"tree: changes for good", "pattern", AT_SENDER},
    [FAULT_SKIP] = {"period: skips 1 to 4", "period pattern", AT_EITHER},
    [FAULT_STOP] = {"period: stops", "period", AT_SENDER},
    [FAULT_RATE] = {"period: changes", "period", AT_SENDER},
    [FAULT_SLOW_ONCE] = {"slow once", "slow backlog", AT_RECEIVER},
    [FAULT_SLOW_FOR_GOOD] = {"slow for good", "slow backlog", AT_RECEIVER},
    [FAULT_UNANSWERED] = {"no reply", "unanswered", AT_RECEIVER},
    [FAULT_HANG] = {"handler hangs", "hang", AT_RECEIVER},
    [FAULT_DEADLOCK] = {"deadlock", "deadlock", AT_EITHER},
    [FAULT_DROPS] = {"drops", "dropped", AT_RECEIVER},
    [FAULT_CRASH] = {"crash", "crash", AT_RECEIVER},
};

typedef enum { WITH_IDS, WITHOUT_IDS, FINE_CLOCK, VARIANT_COUNT } Variant;

typedef struct {
    unsigned runs, found, with_others;
} Score;

static bool is_named(const Run *run, Symbol symbol, char letter, int number)
{
    g_autofree char *name = g_strdup_printf("%c%d", letter, number);
    return text_equal(run_text(run, symbol), text_of(name));
}

static bool tells_of(const Run *run, const Finding *finding, const Blueprint *plan)
{
    const Topic *victim = &plan->topics[plan->victim];
    const Place place = expected[plan->fault].place;
    const bool at_sender = is_named(run, finding->module, 'm', victim->from);
    const bool at_receiver =
        is_named(run, finding->module, 'm', victim->receivers[0]) ||
        (place == AT_EITHER && is_named(run, finding->name, 't', plan->victim));
    return strstr(expected[plan->fault].kinds, finding->kind) &&
           ((place != AT_RECEIVER && at_sender) || (place != AT_SENDER && at_receiver));
}

static void judge(const Run *run, const Blueprint *plan, const char *label, Score *score)
{
    const Horizon horizon = {run->extent.end, run->extent.end, true};
    g_autoptr(GPtrArray) findings = detect_all(run, &horizon);
    bool found = false;
    for (guint i = 0; i < findings->len; i++)
        found |= tells_of(run, findings->pdata[i], plan);
    score->runs++;
    score->found += found;
    score->with_others += findings->len > found;
    if (!g_getenv("VERBOSE") || (findings->len == found && (found || plan->fault == FAULT_NONE)))
        return;
    const Topic *victim = &plan->topics[plan->victim];
    printf("%s %s: %s; t%d from m%d to m%d every %.0f ms, at %.2f s, size %.0f\n",
           found || plan->fault == FAULT_NONE ? "EXTRA" : "MISSED", label,
           expected[plan->fault].title, plan->victim, victim->from, victim->receivers[0],
           victim->period / 1e3, plan->fault_time / 1e6, plan->fault_size);
    for (guint i = 0; i < findings->len; i++)
        printf("    %s\n", ((const Finding *)findings->pdata[i])->text);
}

static void try_seed(guint32 seed, Fault fault, Score scores[VARIANT_COUNT])
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed * FAULT_COUNT + fault);
    const Blueprint plan = blueprint_invent(random, fault);
    g_auto(Recording) recording = record_system(&plan);
    g_autoptr(Workspace) with_ids = load_text(text_of_string(recording.log));
    g_autoptr(Workspace) without_ids = load_text(text_of_string(recording.log_without_ids));
    const Run *runs[] = {with_ids->run, without_ids->run, recording.exact};
    static const char *const names[] = {"ids", "no ids", "fine clock"};
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        g_autofree char *label = g_strdup_printf("seed %u, %s", seed, names[variant]);
        judge(runs[variant], &plan, label, &scores[variant]);
    }
}

enum { CLEAN_RUNS_PER_SEED = 5 };

typedef struct {
    Score by_fault[FAULT_COUNT][VARIANT_COUNT];
    Score faulty[VARIANT_COUNT];
} Scores;

static Scores measure(guint32 first_seed, guint32 count)
{
    Scores scores = {0};
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        const guint32 times = fault == FAULT_NONE ? CLEAN_RUNS_PER_SEED : 1;
        for (guint32 seed = first_seed * times; seed < (first_seed + count) * times; seed++)
            try_seed(seed, fault, scores.by_fault[fault]);
        for (Variant variant = 0; fault != FAULT_NONE && variant < VARIANT_COUNT; variant++) {
            scores.faulty[variant].runs += scores.by_fault[fault][variant].runs;
            scores.faulty[variant].found += scores.by_fault[fault][variant].found;
            scores.faulty[variant].with_others += scores.by_fault[fault][variant].with_others;
        }
    }
    return scores;
}

static void print_row(const char *title, const Score scores[VARIANT_COUNT])
{
    printf("%-26s %5u", title, scores[0].runs);
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++)
        printf("   %5.1f%% %5.1f%%", 100.0 * scores[variant].found / scores[variant].runs,
               100.0 * scores[variant].with_others / scores[variant].runs);
    putchar('\n');
}

static bool meets_goals(const Scores *scores)
{
    bool met = true;
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const Score *clean = &scores->by_fault[FAULT_NONE][variant];
        const Score *faulty = &scores->faulty[variant];
        met &=
            100 * faulty->found >= 95 * faulty->runs && 100 * clean->with_others <= 5 * clean->runs;
    }
    return met;
}

static void test_rates(void)
{
    const Scores scores = measure(0, 8);
    g_assert_true(meets_goals(&scores));
}

int main(int argc, char **argv)
{
    if (argc != 3 || !g_ascii_isdigit(argv[1][0])) {
        g_test_init(&argc, &argv, NULL);
        g_test_add_func("/findings/rates", test_rates);
        return g_test_run();
    }
    const Scores scores =
        measure((guint32)strtoul(argv[1], NULL, 10), (guint32)MAX(strtoul(argv[2], NULL, 10), 1));
    printf("%-26s %5s%16s%16s%16s\n%32s", "Fault", "Runs", "With ids", "Without ids", "Fine clock",
           "");
    puts("    found others    found others    found others");
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        print_row(expected[fault].title, scores.by_fault[fault]);
    print_row("all faults", scores.faulty);
    return !meets_goals(&scores);
}
