#include "energy/suspects.h"

#include "base/nanos.h"
#include "energy/captures.h"

#include <math.h>

#define LEAST_SHARE 0.02
#define NOTABLE_CHANGE 0.05

/* Measured cost decides; the two diagnoses only reorder functions that are close. */
#define INVARIANT_BONUS 0.2
#define REGRESSION_BONUS 0.1

enum { SUSPECT_LIMIT = 10, LISTED_LIMIT = 3 };

typedef struct {
    const Investigation *investigation;
    Profile *old, *new;   /* sums over the changed tests */
    GHashTable *own;      /* of Share: each function's part of the change */
    GHashTable *caused;   /* of Share: the parts of others that come from its calling them more */
    GHashTable *existing; /* the functions of the old version, in any test */
} Ledger;

Suspect *suspect_blank(const char *name)
{
    const Suspect suspect = {.name = name,
                             .source = "",
                             .callers = g_ptr_array_new(),
                             .caller_sites = g_ptr_array_new(),
                             .lines = g_ptr_array_new(),
                             .evidence = g_ptr_array_new_with_free_func(g_free),
                             .invariants = g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&suspect, sizeof suspect);
}

void suspect_free(void *data)
{
    Suspect *suspect = data;
    GPtrArray *lists[] = {suspect->callers, suspect->caller_sites, suspect->lines,
                          suspect->evidence, suspect->invariants};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(suspect->inputs);
    g_free(suspect);
}

static double calls_of(const Function *function)
{
    return function ? function->calls : 0;
}

static double amount_of(const Function *function, Breakdown kind, const char *name)
{
    return function ? shares_amount(function->shares[kind], name) : 0;
}

/* Of Share, by how much each grew; or, with a negative `sign`, shrank. */
static GArray *growth_of(const Function *old, const Function *new, Breakdown kind, double sign)
{
    g_autoptr(GHashTable) growth = shares_new();
    const Function *sides[] = {new, old};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        g_autoptr(GArray) shares = sides[side] ? shares_ranked(sides[side]->shares[kind]) : NULL;
        for (guint i = 0; shares && i < shares->len; i++) {
            const Share *share = &g_array_index(shares, Share, i);
            shares_add(growth, share->name, share->place, (side ? -sign : sign) * share->amount);
        }
    }
    return shares_ranked(growth);
}

static void weigh_test(const Ledger *ledger, const TestComparison *test)
{
    g_autoptr(Profile) difference = profile_new("");
    profile_add(difference, test->new->mean, 1);
    profile_add(difference, test->old->mean, -1);
    /* Only what moved the same way as the test, or savings would push the shares over 100%. */
    double total = 0;
    for (guint i = 0; i < difference->functions->len; i++) {
        Function *function = difference->functions->pdata[i];
        function->costs.of[COST_BUSY] -=
            capture_rounding(test->old->mean, test->new->mean, function->name);
        const double change = cost_model_estimate(&test->model, &function->costs);
        total += change * ledger->investigation->sign > 0
                     ? change * ledger->investigation->changed->len
                     : 0;
    }
    for (guint i = 0; i < difference->functions->len && total != 0; i++) {
        const Function *function = difference->functions->pdata[i];
        shares_add(ledger->own, function->name, "",
                   cost_model_estimate(&test->model, &function->costs) / total);
    }
    profile_add(ledger->old, test->old->mean, 1);
    profile_add(ledger->new, test->new->mean, 1);
}

/* The part of a function's change that its number of calls explains. */
static double part_from_calls(const Ledger *ledger, const char *name)
{
    const Function *old = profile_find(ledger->old, name);
    const Function *new = profile_find(ledger->new, name);
    if (calls_of(old) == 0 || calls_of(new) == 0)
        return !old && new &&g_hash_table_contains(ledger->existing, name) ? 1 : 0;
    const CostModel *model =
        &((const TestComparison *)ledger->investigation->changed->pdata[0])->model;
    const double before = cost_model_estimate(model, &old->costs);
    const double change = cost_model_estimate(model, &new->costs) - before;
    return change != 0 ? CLAMP(before * (new->calls / old->calls - 1) / change, 0, 1) : 0;
}

/* A function that is only called more often is not the cause. The blame climbs to the first caller
 * that makes more calls each time it runs. */
static void blame_callers(const Ledger *ledger, const char *name, double blame, GHashTable *path)
{
    if (blame < LEAST_SHARE / 10 || g_hash_table_size(path) == CALL_DEPTH_LIMIT ||
        !g_hash_table_add(path, (void *)name))
        return;
    g_autoptr(GArray) callers =
        growth_of(profile_find(ledger->old, name), profile_find(ledger->new, name),
                  BREAKDOWN_CALLERS, ledger->investigation->sign);
    double total = 0;
    for (guint i = 0; i < callers->len; i++) {
        const Share *caller = &g_array_index(callers, Share, i);
        total += g_hash_table_contains(path, caller->name) ? 0 : MAX(caller->amount, 0);
    }
    for (guint i = 0; i < callers->len; i++) {
        const Share *caller = &g_array_index(callers, Share, i);
        const double runs_before = calls_of(profile_find(ledger->old, caller->name));
        const double runs_after = calls_of(profile_find(ledger->new, caller->name));
        if (caller->amount <= 0 || g_hash_table_contains(path, caller->name))
            continue;
        const double before =
            amount_of(profile_find(ledger->old, name), BREAKDOWN_CALLERS, caller->name);
        /* A library that calls back is no suspect, and keeps no record of its own callers. */
        if (runs_after == 0)
            continue;
        const double expected =
            ledger->investigation->sign * before * (runs_after / runs_before - 1);
        const double passed = runs_before > 0
                                  ? CLAMP(expected / caller->amount, 0, 1)
                                  : g_hash_table_contains(ledger->existing, caller->name);
        const double part = blame * caller->amount / total;
        shares_add(ledger->caused, caller->name, "", part * (1 - passed));
        blame_callers(ledger, caller->name, part * passed, path);
    }
    g_hash_table_remove(path, name);
}

static void note(Suspect *suspect, char *sentence)
{
    g_ptr_array_add(suspect->evidence, sentence);
}

static Caption whole(double count)
{
    return count_as_caption((uint64_t)llround(count));
}

static void note_costs(Suspect *suspect, const Function *old, const Function *new)
{
    const Costs before = old ? old->costs : (Costs){0};
    const Costs after = new ? new->costs : (Costs){0};
    note(suspect,
         g_strdup_printf("calls: %s → %s", whole(calls_of(old)).text, whole(calls_of(new)).text));
    const Costs least_shown = {.of = {[COST_DRAM] = 100, [COST_BLOCKED] = 0.001}};
    const Cost shown[] = {COST_INSTRUCTION, COST_DRAM, COST_ALLOCATION, COST_BUSY, COST_BLOCKED};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        const double from = before.of[shown[i]];
        const double to = after.of[shown[i]];
        const bool is_time = shown[i] >= COST_BUSY;
        if (fabs(to - from) <= MAX(NOTABLE_CHANGE * from, least_shown.of[shown[i]]))
            continue;
        const Caption first =
            is_time ? nanos_as_duration(llround(from * NANOS_SECOND)) : whole(from);
        const Caption second = is_time ? nanos_as_duration(llround(to * NANOS_SECOND)) : whole(to);
        note(suspect, g_strdup_printf("%s: %s → %s", cost_name(shown[i]), first.text, second.text));
    }
    g_autoptr(GArray) libraries = growth_of(old, new, BREAKDOWN_LIBRARIES, 1);
    const double notable =
        NOTABLE_CHANGE * fabs(after.of[COST_INSTRUCTION] - before.of[COST_INSTRUCTION]);
    for (guint i = 0; i < MIN(libraries->len, LISTED_LIMIT); i++) {
        const Share *library = &g_array_index(libraries, Share, i);
        if (library->amount > notable)
            note(suspect, g_strdup_printf("%s more instructions in its calls of %s",
                                          whole(library->amount).text, library->name));
    }
}

static void list_places(Suspect *suspect, const Function *old, const Function *new, double sign)
{
    const Function *present = new ? new : old;
    g_autoptr(GArray) grown = growth_of(old, new, BREAKDOWN_CALLERS, sign);
    const bool calls_changed =
        grown->len > 0 && g_array_index(grown, Share, 0).amount > NOTABLE_CHANGE * calls_of(old);
    g_autoptr(GArray) callers =
        calls_changed ? g_array_ref(grown) : shares_ranked(present->shares[BREAKDOWN_CALLERS]);
    for (guint i = 0; i < MIN(callers->len, LISTED_LIMIT); i++) {
        const Share *caller = &g_array_index(callers, Share, i);
        if (caller->amount <= 0)
            break;
        g_ptr_array_add(suspect->callers, (void *)caller->name);
        g_ptr_array_add(suspect->caller_sites, (void *)caller->place);
    }
    g_autoptr(GArray) lines = shares_ranked(present->shares[BREAKDOWN_LINES]);
    for (guint i = 0; i < MIN(lines->len, LISTED_LIMIT); i++)
        g_ptr_array_add(suspect->lines, (void *)g_array_index(lines, Share, i).name);
    suspect->source = present->place;
}

static void note_regression(Suspect *suspect, const Investigation *investigation)
{
    const double mean = investigation->old_model->mean;
    const double before = regression_contribution(investigation->old_model, suspect->name);
    const double after = regression_contribution(investigation->new_model, suspect->name);
    if (investigation->old_model->terms->len == 0 || investigation->new_model->terms->len == 0 ||
        investigation->sign * (after - before) <= LEAST_SHARE * mean)
        return;
    note(suspect, g_strdup_printf(
                      "regression over all tests: its terms give %.0f%% → %.0f%% of the old mean",
                      100 * before / mean, 100 * after / mean));
    if (!investigation->old_model->caution && !investigation->new_model->caution)
        suspect->score *= 1 + REGRESSION_BONUS;
}

static Suspect *suspect_new(const Ledger *ledger, const char *name, double score)
{
    const Function *old = profile_find(ledger->old, name);
    const Function *new = profile_find(ledger->new, name);
    const double own = shares_amount(ledger->own, name);
    const double caused = shares_amount(ledger->caused, name);
    Suspect *suspect = suspect_blank(name);
    suspect->share = own + caused;
    suspect->score = score;
    if (g_str_equal(name, PROFILE_NO_SYMBOLS))
        note(suspect, g_strdup("to see functions and lines, build with -g and do not strip"));
    if (own >= LEAST_SHARE)
        note(suspect, g_strdup_printf("its own cost is %.0f%% of the change", 100 * own));
    if (caused >= LEAST_SHARE)
        note(suspect,
             g_strdup_printf("it calls others %s often, which is %.0f%% of the change",
                             ledger->investigation->sign > 0 ? "more" : "less", 100 * caused));
    if (ledger->investigation->changed->len > 1)
        note(suspect, g_strdup_printf("counts are sums over the %u tests that changed",
                                      ledger->investigation->changed->len));
    note_costs(suspect, old, new);
    note_regression(suspect, ledger->investigation);
    list_places(suspect, old, new, ledger->investigation->sign);
    return suspect;
}

/* Of Share. A function that is only called more keeps half of that, so that it follows its caller.
 */
static GArray *rank_functions(const Ledger *ledger)
{
    g_autoptr(GArray) own = shares_ranked(ledger->own);
    g_autoptr(GHashTable) path = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) scores = shares_new();
    for (guint i = 0; i < own->len; i++) {
        const Share *share = &g_array_index(own, Share, i);
        const double from_calls = MAX(share->amount, 0) * part_from_calls(ledger, share->name);
        blame_callers(ledger, share->name, from_calls, path);
        shares_add(scores, share->name, "", share->amount - from_calls / 2);
    }
    for (guint i = 0; i < own->len; i++) {
        const char *name = g_array_index(own, Share, i).name;
        shares_add(scores, name, "", shares_amount(ledger->caused, name));
    }
    return shares_ranked(scores);
}

static GHashTable *functions_of_old_version(const GArray *comparisons)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparisons->len; i++) {
        const Measurement *old = g_array_index(comparisons, TestComparison, i).old;
        for (guint k = 0; old && k < old->mean->functions->len; k++)
            g_hash_table_add(names,
                             (void *)((const Function *)old->mean->functions->pdata[k])->name);
    }
    return names;
}

static int likelier_first(const void *first, const void *second)
{
    const double a = (*(Suspect *const *)first)->score;
    const double b = (*(Suspect *const *)second)->score;
    return (a < b) - (a > b);
}

GPtrArray *suspects_find(const Investigation *investigation)
{
    g_autoptr(Profile) old = profile_new("");
    g_autoptr(Profile) new = profile_new("");
    g_autoptr(GHashTable) own = shares_new();
    g_autoptr(GHashTable) caused = shares_new();
    g_autoptr(GHashTable) existing = functions_of_old_version(investigation->comparisons);
    const Ledger ledger = {investigation, old, new, own, caused, existing};
    for (guint i = 0; i < investigation->changed->len; i++)
        weigh_test(&ledger, investigation->changed->pdata[i]);
    g_autoptr(GArray) ranked = rank_functions(&ledger);
    GPtrArray *suspects = g_ptr_array_new_with_free_func(suspect_free);
    for (guint i = 0; i < MIN(ranked->len, SUSPECT_LIMIT); i++) {
        const Share *share = &g_array_index(ranked, Share, i);
        if (share->amount >= LEAST_SHARE || (i == 0 && share->amount > 0))
            g_ptr_array_add(suspects, suspect_new(&ledger, share->name, share->amount));
    }
    suspects_examine_inputs(investigation, suspects);
    for (guint i = 0; i < suspects->len; i++) {
        Suspect *suspect = suspects->pdata[i];
        suspect->score *= 1 + (suspect->invariants->len > 0 ? INVARIANT_BONUS : 0);
    }
    g_ptr_array_sort(suspects, likelier_first);
    return suspects;
}
