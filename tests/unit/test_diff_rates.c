/* How often two runs of one simulated system show a change, and how often a planted change comes
 * first. With FIRST_SEED and COUNT as arguments, it prints the rates for those seeds instead; with
 * VERBOSE=1 in the environment, also every comparison that went wrong. */
#include "faulty_system.h"
#include "report/changes.h"
#include "support.h"

#include <stdio.h>

/* The format of the old run and of the new one. */
typedef enum { WITH_IDS, WITHOUT_IDS, FINE_CLOCK, MIXED, NO_TIMES, VARIANT_COUNT } Variant;

typedef struct {
    const char *title;
    Fault fault;
    bool from_start;
    double work_factor; /* if not 0, the victim's work is multiplied instead */
    ChangeKind kind;
} Trial;

static const Trial trials[] = {
    {"none", FAULT_NONE, true, 0, 0},
    {"overloaded", FAULT_OVERLOAD, true, 0, CHANGE_HANDLING},
    {"overloaded from midway", FAULT_HANDLING_GROWS, false, 0, CHANGE_HANDLING},
    {"overloaded, with drops", FAULT_DROPS, true, 0, CHANGE_HANDLING},
    {"slower by 50 to 80 ms", FAULT_SLOW_FOR_GOOD, true, 0, CHANGE_HANDLING},
    {"slower from midway", FAULT_SLOW_FOR_GOOD, false, 0, CHANGE_HANDLING},
    {"slower by half", FAULT_OVERLOAD, true, 1.5, CHANGE_HANDLING},
    {"slower by a fifth", FAULT_OVERLOAD, true, 1.2, CHANGE_HANDLING},
    {"another rate", FAULT_RATE, true, 0, CHANGE_RATE},
    {"another rate from midway", FAULT_RATE, false, 0, CHANGE_RATE},
    {"arrivals too fast", FAULT_ARRIVALS_GROW, true, 0, CHANGE_RATE},
    {"a source stops midway", FAULT_STOP, false, 0, CHANGE_RATE},
    {"a message vanishes", FAULT_SHAPE_CHANGE, true, 0, CHANGE_VANISHED},
};

enum { TRIAL_COUNT = G_N_ELEMENTS(trials), CLEAN_PAIRS_PER_SEED = 5 };

typedef struct {
    unsigned pairs, right, tentative;
} Score;

static bool is_named(const Comparison *comparison, Symbol symbol, char letter, int number)
{
    g_autofree char *name = g_strdup_printf("%c%d", letter, number);
    return text_equal(symbols_text(comparison->pairing->names, symbol), text_of(name));
}

static bool is_right(const Comparison *comparison, const Trial *trial, const Blueprint *plan)
{
    const Change *first = comparison->changes->len > 0 ? comparison->changes->pdata[0] : NULL;
    if (trial->fault == FAULT_NONE)
        return !first || first->tentative;
    return first && (first->kind == CHANGE_COUNT ? CHANGE_RATE : first->kind) == trial->kind &&
           is_named(comparison, first->handler->name, 't', plan->victim) &&
           (trial->kind != CHANGE_HANDLING ||
            is_named(comparison, first->handler->to, 'm', plan->topics[plan->victim].receivers[0]));
}

static void explain_mistake(const Comparison *comparison, const Trial *trial, const Blueprint *plan,
                            guint32 seed, Variant variant)
{
    printf("WRONG %s, seed %u, variant %d: t%d\n", trial->title, seed, variant, plan->victim);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    for (guint i = 0; i < MIN(comparison->changes->len, 6); i++) {
        const Change *change = comparison->changes->pdata[i];
        Change without_lines = *change;
        memset(without_lines.examples, 0, sizeof without_lines.examples);
        const Record record = change_record(comparison, &without_lines, strings);
        for (const Field *field = record.fields; field < record.fields + record.count; field++) {
            if (g_str_equal(field->name, "text"))
                printf("  %*s%s\n", 2 * (int)change->depth, "", field->value.text.bytes);
        }
    }
}

/* The two runs differ in length, in the phases of their timers, and in every random delay. */
static void try_seed(guint32 seed, const Trial *trial, Score scores[VARIANT_COUNT])
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed * TRIAL_COUNT + (guint32)(trial - trials));
    Blueprint changed = blueprint_invent(random, trial->fault);
    Blueprint healthy = changed;
    healthy.fault = FAULT_NONE;
    healthy.duration *= g_rand_double_range(random, 0.5, 2);
    changed.fault_time = trial->from_start ? 0 : changed.fault_time;
    if (trial->work_factor > 0) {
        changed.fault = FAULT_NONE;
        changed.topics[changed.victim].work[0] *= trial->work_factor;
    }
    g_auto(Recording) old = record_system(&healthy);
    g_auto(Recording) new = record_system(&changed);
    g_autoptr(Workspace) old_ids = load_text(text_of_string(old.log));
    g_autoptr(Workspace) new_ids = load_text(text_of_string(new.log));
    g_autoptr(Workspace) old_bare = load_text(text_of_string(old.log_without_ids));
    g_autoptr(Workspace) new_bare = load_text(text_of_string(new.log_without_ids));
    Run without_times = *new.exact;
    without_times.axis = AXIS_ORDER;
    const Run *pairs[VARIANT_COUNT][BOTH_SIDES] = {{old_ids->run, new_ids->run},
                                                   {old_bare->run, new_bare->run},
                                                   {old.exact, new.exact},
                                                   {old.exact, new_bare->run},
                                                   {old.exact, &without_times}};
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        g_autoptr(Comparison) comparison =
            comparison_new(pairs[variant][SIDE_OLD], pairs[variant][SIDE_NEW], NULL);
        const bool right = is_right(comparison, trial, &changed);
        scores[variant].pairs++;
        scores[variant].right += right;
        scores[variant].tentative += right && comparison->changes->len > 0;
        if (!right && g_getenv("VERBOSE"))
            explain_mistake(comparison, trial, &changed, seed, variant);
    }
}

static void measure(const Trial *trial, guint32 first_seed, guint32 count,
                    Score scores[VARIANT_COUNT])
{
    const guint32 times = trial->fault == FAULT_NONE ? CLEAN_PAIRS_PER_SEED : 1;
    for (guint32 seed = first_seed * times; seed < (first_seed + count) * times; seed++)
        try_seed(seed, trial, scores);
}

static void test_rates(void)
{
    Score clean[VARIANT_COUNT] = {0};
    Score planted[VARIANT_COUNT] = {0};
    for (const Trial *trial = trials; trial < trials + TRIAL_COUNT; trial++) {
        if (trial->work_factor == 0)
            measure(trial, 0, 8, trial->fault == FAULT_NONE ? clean : planted);
    }
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        g_assert_cmpuint(100 * clean[variant].right, >=, 95 * clean[variant].pairs);
        if (variant != NO_TIMES)
            g_assert_cmpuint(100 * planted[variant].right, >=, 90 * planted[variant].pairs);
    }
}

static void print_row(const char *title, const Score scores[VARIANT_COUNT], bool tentative)
{
    printf("%-26s %5u", title, scores[0].pairs);
    for (const Score *score = scores; score < scores + VARIANT_COUNT; score++)
        printf("%11.1f%%", 100.0 * (tentative ? score->tentative : score->right) / score->pairs);
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc != 3 || !g_ascii_isdigit(argv[1][0])) {
        g_test_init(&argc, &argv, NULL);
        g_test_add_func("/diff/rates", test_rates);
        return g_test_run();
    }
    printf("%-26s %5s%12s%12s%12s%12s%12s\n", "Planted change", "Pairs", "With ids", "Without",
           "Fine clock", "Mixed", "No times");
    for (const Trial *trial = trials; trial < trials + TRIAL_COUNT; trial++) {
        Score scores[VARIANT_COUNT] = {0};
        measure(trial, (guint32)strtoul(argv[1], NULL, 10),
                (guint32)MAX(strtoul(argv[2], NULL, 10), 1), scores);
        print_row(trial->title, scores, false);
        if (trial->fault == FAULT_NONE)
            print_row("  only tentative changes", scores, true);
    }
    return 0;
}
