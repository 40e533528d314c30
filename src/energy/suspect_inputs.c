/* Observes a suspect in two places: in each test as a whole, and in each call that a log shows. */
#include "energy/suspects.h"

#include "base/nanos.h"
#include "energy/condition.h"
#include "energy/invariants.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A call is bad if it takes this much longer than nearly all old ones did. */
#define USUAL_QUANTILE 0.98
#define SLOWER_FACTOR 1.25

/* Where the total gives no reason to look, only calls that are far slower count. */
#define MINOR_MARGIN 1.6

enum { LEAST_MINOR_STRETCHES = 5 };
enum { LEAST_BAD_CALLS = 3, KIND_LIMIT = 32, LEAST_CALLS_OF_KIND = 5 };

typedef struct {
    GPtrArray *old, *new; /* of Invocation */
    double tick;
} Calls;

static void put_parameters(Observations *seen, const GPtrArray *inputs)
{
    for (guint i = 0; i < inputs->len; i++) {
        g_auto(GStrv) pair = g_strsplit(inputs->pdata[i], "=", 2);
        observations_put_input(seen, pair[0], pair[1]);
    }
}

/* The calls of the suspect from each caller, and its calls of the other suspects. */
static void observe_test(Observations *seen, RowKind kind, const Measurement *measurement,
                         const Suspect *suspect, const GPtrArray *suspects)
{
    observations_add_row(seen, kind);
    put_parameters(seen, measurement->inputs);
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *callee = suspects->pdata[i];
        const Function *function = profile_find(measurement->mean, callee->name);
        for (guint k = 0; k < callee->callers->len; k++) {
            const char *caller = callee->callers->pdata[k];
            if (callee == suspect || caller == suspect->name)
                observations_put_count(
                    seen, intern_printf("calls(%s → %s)", caller, callee->name),
                    function ? shares_amount(function->shares[BREAKDOWN_CALLERS], caller) : 0);
        }
    }
}

/* With several causes, a bad test may owe nothing to this one. */
static bool is_bad_for(const Investigation *investigation, const TestComparison *test,
                       const Suspect *suspect)
{
    const double change = profile_estimate(test->new->mean, suspect->name, &test->model) -
                          profile_estimate(test->old->mean, suspect->name, &test->model);
    const double whole = measurement_median(test->old, &test->model);
    return suspect->share > 0.5 ||
           investigation->sign * change > test->model.least_change * whole / 2;
}

static void examine_tests(const Investigation *investigation, Suspect *suspect,
                          const GPtrArray *suspects)
{
    g_autoptr(Observations) seen = observations_new();
    for (guint i = 0; i < investigation->comparisons->len; i++) {
        const TestComparison *test = &g_array_index(investigation->comparisons, TestComparison, i);
        if (test->group == GROUP_INCOMPARABLE)
            continue;
        observe_test(seen, ROW_OLD, test->old, suspect, suspects);
        if (test->verdict == (investigation->sign > 0 ? ENERGY_MORE : ENERGY_LESS)) {
            if (is_bad_for(investigation, test, suspect))
                observe_test(seen, ROW_BAD, test->new, suspect, suspects);
        } else if (test->group == GROUP_GOOD) {
            observe_test(seen, ROW_GOOD, test->new, suspect, suspects);
        }
    }
    invariants_find_broken(seen, "tests", suspect->invariants);
    if (!suspect->inputs)
        suspect->inputs = condition_find(seen, "tests");
}

static const char *field_of(const Invocation *call, const char *name)
{
    for (char **word = call->fields; name && *word; word += 2) {
        if (g_str_equal(*word, name))
            return word[1];
    }
    return "";
}

/* For each value of a field, or with no field for "", the Share of how long an old call may take.
 * `sum` gets the total over the calls. NULL if the values are too many or too rare. */
static GHashTable *usual_times(const GPtrArray *old, const char *field, double *sum)
{
    g_autoptr(GHashTable) kinds =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < old->len; i++) {
        const Invocation *call = old->pdata[i];
        const char *value = field_of(call, field);
        if (!g_hash_table_contains(kinds, value))
            g_hash_table_insert(kinds, (void *)value, g_array_new(FALSE, FALSE, sizeof(double)));
        g_array_append_val(g_hash_table_lookup(kinds, value), call->seconds);
    }
    if (field && g_hash_table_size(kinds) > MIN(KIND_LIMIT, old->len / LEAST_CALLS_OF_KIND))
        return NULL;
    GHashTable *limits = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, kinds);
    *sum = 0;
    for (void *value = NULL, *item = NULL; g_hash_table_iter_next(&each, &value, &item);) {
        const GArray *times = item;
        double *sorted = &g_array_index(times, double, 0);
        gsl_sort(sorted, 1, times->len);
        const double limit = SLOWER_FACTOR * gsl_stats_quantile_from_sorted_data(
                                                 sorted, 1, times->len, USUAL_QUANTILE);
        shares_add(limits, value, "", limit);
        *sum += limit * times->len;
    }
    return limits;
}

/* The field, if any, on which the old time already depended. Calls are then compared like with
 * like, or a kind that was always slow would hide one that has become so. */
static const char *deciding_field(const GPtrArray *old)
{
    double least = 0;
    g_hash_table_unref(usual_times(old, NULL, &least));
    least /= SLOWER_FACTOR;
    const char *best = NULL;
    for (char **name = ((const Invocation *)old->pdata[0])->fields; *name; name += 2) {
        double sum = 0;
        g_autoptr(GHashTable) limits = usual_times(old, *name, &sum);
        if (limits && sum < least) {
            least = sum;
            best = *name;
        }
    }
    return best;
}

static void observe_call(Observations *seen, RowKind kind, const Invocation *call)
{
    observations_add_row(seen, kind);
    for (char **word = call->fields; *word; word += 2)
        observations_put_input(seen, word[0], word[1]);
}

typedef struct {
    const char *field;
    GHashTable *overall, *by_kind;
    double tick, margin;
} Limits;

/* The same work can span one tick more. */
static double limit_for(const Limits *limits, const Invocation *call)
{
    const Share *kind = g_hash_table_lookup(limits->by_kind, field_of(call, limits->field));
    const double limit = kind ? kind->amount : shares_amount(limits->overall, "");
    return limits->margin * MAX(limit, limit / SLOWER_FACTOR + limits->tick);
}

static bool is_slow(const Limits *limits, const Invocation *call)
{
    return call->seconds > limit_for(limits, call) + limits->tick / 1000;
}

/* A stall slows calls in a row, and counts once. */
static guint slow_stretches(const Limits *limits, const GPtrArray *calls)
{
    guint count = 0;
    for (guint i = 0; i < calls->len; i++)
        count +=
            is_slow(limits, calls->pdata[i]) && (i == 0 || !is_slow(limits, calls->pdata[i - 1]));
    return count;
}

/* Rare values that were always slow lie above the usual time in the old calls too. */
static bool is_newly_slow(const Limits *limits, const Calls *calls)
{
    const double after = slow_stretches(limits, calls->new);
    return after >= LEAST_MINOR_STRETCHES &&
           after / calls->new->len > 3.0 * slow_stretches(limits, calls->old) / calls->old->len;
}

static void examine_calls(Suspect *suspect, const Calls *calls)
{
    double sum = 0;
    const char *field = deciding_field(calls->old);
    g_autoptr(GHashTable) overall = usual_times(calls->old, NULL, &sum);
    g_autoptr(GHashTable) by_kind = usual_times(calls->old, field, &sum);
    const Limits limits = {field, overall, by_kind, calls->tick,
                           suspect->is_minor ? MINOR_MARGIN : 1};
    if (suspect->is_minor && !is_newly_slow(&limits, calls))
        return;
    g_autoptr(Observations) seen = observations_new();
    for (guint i = 0; i < calls->old->len; i++)
        observe_call(seen, ROW_OLD, calls->old->pdata[i]);
    double highest = 0;
    for (guint i = 0; i < calls->new->len; i++) {
        const Invocation *call = calls->new->pdata[i];
        highest = fmax(highest, limit_for(&limits, call));
        observe_call(seen, is_slow(&limits, call) ? ROW_BAD : ROW_GOOD, call);
    }
    if (!suspect->is_minor &&
        seen->counts[ROW_BAD] < MAX(LEAST_BAD_CALLS, (1 - USUAL_QUANTILE) * calls->new->len / 4))
        return;
    const char *limit =
        field ? intern_printf("what is usual for its %s", field)
              : intern_printf("%s", nanos_as_duration(llround(highest * NANOS_SECOND)).text);
    g_ptr_array_add(
        suspect->invariants,
        g_strdup_printf("busy <= %s: held in nearly all of %u old calls, fails in %u of %u new",
                        limit, calls->old->len, seen->counts[ROW_BAD], calls->new->len));
    invariants_find_broken(seen, "calls", suspect->invariants);
    suspect->inputs = condition_find(seen, "calls");
}

/* The history holds no invocations in memory. A file that has gone meanwhile is passed over. */
static void read_again(GPtrArray *recordings, const Measurement *measurement)
{
    for (guint i = 0; i < measurement->paths->len && profile_is_log(measurement->mean); i++) {
        Recording *recording = recording_read(measurement->paths->pdata[i], WITH_INVOCATIONS, NULL);
        if (recording)
            g_ptr_array_add(recordings, recording);
    }
}

static GPtrArray *calls_in(const GPtrArray *recordings, const char *name)
{
    GPtrArray *calls = g_ptr_array_new();
    for (guint i = 0; i < recordings->len; i++) {
        const GPtrArray *runs = ((const Recording *)recordings->pdata[i])->runs;
        for (guint run = 0; run < runs->len; run++) {
            const Function *function = profile_find(runs->pdata[run], name);
            for (guint k = 0; function && k < function->invocations->len; k++)
                g_ptr_array_add(calls, &g_array_index(function->invocations, Invocation, k));
        }
    }
    return calls;
}

static bool is_listed(const GPtrArray *suspects, const char *name)
{
    for (guint i = 0; i < suspects->len; i++) {
        if (((const Suspect *)suspects->pdata[i])->name == name)
            return true;
    }
    return false;
}

void suspects_add_minor(const TestComparison *test, GPtrArray *suspects)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    read_again(old, test->old);
    read_again(new, test->new);
    const Profile *mean = test->new->mean;
    for (guint i = 0; i < mean->functions->len && old->len > 0; i++) {
        const Function *function = mean->functions->pdata[i];
        g_autoptr(GPtrArray) before = calls_in(old, function->name);
        g_autoptr(GPtrArray) after = calls_in(new, function->name);
        if (before->len == 0 || is_listed(suspects, function->name))
            continue;
        Suspect *suspect = suspect_blank(function->name);
        suspect->is_minor = true;
        suspect->source = function->place;
        examine_calls(suspect, &(Calls){before, after, MAX(test->old->mean->tick, mean->tick)});
        g_ptr_array_add(suspect->evidence,
                        g_strdup_printf("the total of %s changes by only %+.1f%%", test->test->name,
                                        100 * test->change));
        if (suspect->inputs)
            g_ptr_array_add(suspects, suspect);
        else
            suspect_free(suspect);
    }
}

void suspects_examine_inputs(const Investigation *investigation, const GPtrArray *suspects)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    g_autoptr(GPtrArray) new = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    double tick = 0;
    guint logged_tests = 0;
    for (guint i = 0;
         i < investigation->comparisons->len && suspects->len > 0 && investigation->sign > 0; i++) {
        const TestComparison *test = &g_array_index(investigation->comparisons, TestComparison, i);
        if (test->group != GROUP_INCOMPARABLE) {
            read_again(old, test->old);
            read_again(new, test->new);
            logged_tests += profile_is_log(test->new->mean);
            tick = fmax(tick, fmax(test->old->mean->tick, test->new->mean->tick));
        }
    }
    for (guint i = 0; i < suspects->len; i++) {
        Suspect *suspect = suspects->pdata[i];
        g_autoptr(GPtrArray) before = calls_in(old, suspect->name);
        g_autoptr(GPtrArray) after = calls_in(new, suspect->name);
        if (before->len > 0)
            examine_calls(suspect, &(Calls){before, after, tick});
        if (logged_tests > 1 && suspect->invariants->len > 0)
            g_ptr_array_add(
                suspect->evidence,
                g_strdup_printf("old, bad and good calls are pooled over %u tests", logged_tests));
        examine_tests(investigation, suspect, suspects);
    }
}
