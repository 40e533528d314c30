#include "energy/comparison.h"

#include "analysis/findings/outliers.h"
#include "analysis/significance.h"
#include "base/nanos.h"
#include "energy/captures.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A busy machine holds up a system call for this long. More runs resolve shorter waits. */
#define SCHEDULING_NOISE_SECONDS 0.05

/* A few runs say little about how much a machine's speed drifts. */
#define LEAST_CHANGE_OF_FEW_RUNS 0.1

/* Drift does not single out one function: changing it by this much, for this much of the gap. */
#define LOCAL_CHANGE 0.3
#define LOCAL_SHARE 0.8

/* Counts that spread by less than this share of the least change are taken as exact. */
#define STEADY_SHARE 0.25

/* The loader works a little more for each function that a version newly takes from a library. */
#define START_UP_NOISE 0.1

const char *energy_verdict_name(EnergyVerdict verdict)
{
    return (const char *[]){"same", "more", "less", "incomparable"}[verdict];
}

const char *test_group_name(TestGroup group)
{
    return (const char *[]){"good", "bad", "in between", "incomparable"}[group];
}

GArray *measurement_estimates(const Measurement *measurement, const CostModel *model)
{
    GArray *estimates = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < measurement->runs->len; i++) {
        const Costs costs = profile_costs(measurement->runs->pdata[i]);
        const double joules = cost_model_estimate(model, &costs);
        g_array_append_val(estimates, joules);
    }
    return estimates;
}

static const double *values_of(const GArray *array)
{
    return &g_array_index(array, double, 0);
}

double measurement_median(const Measurement *measurement, const CostModel *model)
{
    g_autoptr(GArray) estimates = measurement_estimates(measurement, model);
    return median_of(values_of(estimates), estimates->len);
}

static bool has_method(const Measurement *measurement, const char *method)
{
    for (guint i = 0; i < measurement->runs->len; i++) {
        if (((const Profile *)measurement->runs->pdata[i])->method != method)
            return false;
    }
    return true;
}

/* NULL if it is unknown or varies by itself, as output with times does. */
static const char *steady_outcome(const Measurement *measurement)
{
    const char *outcome = NULL;
    for (guint i = 0; i < measurement->runs->len; i++) {
        const char *own = ((const Profile *)measurement->runs->pdata[i])->outcome;
        if (*own && outcome && own != outcome)
            return NULL;
        outcome = *own ? own : outcome;
    }
    return outcome;
}

static const char *obstacle(const Measurement *old, const Measurement *new)
{
    if (!old || !new)
        return old ? "not recorded in the new version" : "not recorded in the old version";
    if (!has_method(old, old->mean->method) || !has_method(new, old->mean->method))
        return "measured in different ways";
    if (inputs_caption(old->inputs) != inputs_caption(new->inputs))
        return "its parameters differ";
    const char *before = steady_outcome(old);
    const char *after = steady_outcome(new);
    if (before && after && before != after)
        return profile_is_log(old->mean) ? "only one version has failures" : "its output differs";
    return NULL;
}

/* A wait only ever gets longer by chance, so the shortest of each version must differ too. */
static bool waits_differ(const Measurement *old, const Measurement *new)
{
    const CostModel waiting = {.joules.of[COST_BLOCKED] = 1};
    g_autoptr(GArray) before = measurement_estimates(old, &waiting);
    g_autoptr(GArray) after = measurement_estimates(new, &waiting);
    const double noise = SCHEDULING_NOISE_SECONDS / MIN(before->len, after->len);
    return fabs(gsl_stats_min(values_of(after), 1, after->len) -
                gsl_stats_min(values_of(before), 1, before->len)) > noise;
}

static bool is_steady(const Measurement *measurement, const GArray *estimates,
                      const CostModel *model)
{
    double least = 0;
    double most = 0;
    gsl_stats_minmax(&least, &most, values_of(estimates), 1, estimates->len);
    return (estimates->len > 1 || !profile_is_log(measurement->mean)) &&
           most - least <= STEADY_SHARE * model->least_change * least;
}

/* Of a run's estimate, judged from how the calls within a log differ. */
static double inner_variance(const Measurement *measurement, const CostModel *model)
{
    double variance = 0;
    const GPtrArray *functions = measurement->mean->functions;
    for (guint i = 0; i < functions->len; i++)
        variance += ((const Function *)functions->pdata[i])->busy_variance;
    return variance * pow(model->joules.of[COST_BUSY], 2);
}

static double variance_of_mean(const GArray *estimates, double least)
{
    const double between =
        estimates->len > 1 ? gsl_stats_variance(values_of(estimates), 1, estimates->len) : 0;
    return MAX(between, least) / estimates->len;
}

static double chance_by_means(const TestComparison *comparison, const GArray *old,
                              const GArray *new)
{
    /* The lesser, since calls that became slow are the change and not the noise. */
    const double inner = MIN(inner_variance(comparison->old, &comparison->model),
                             inner_variance(comparison->new, &comparison->model));
    const double error = sqrt(variance_of_mean(old, inner) + variance_of_mean(new, inner));
    const double gap = fabs(gsl_stats_mean(values_of(new), 1, new->len) -
                            gsl_stats_mean(values_of(old), 1, old->len));
    if (error == 0)
        return gap > 0 ? 0 : 1;
    const guint freedom = old->len + new->len - 2;
    return 2 *
           (inner > 0 ? gsl_cdf_ugaussian_Q(gap / error) : gsl_cdf_tdist_Q(gap / error, freedom));
}

/* In joules, or 0 if start-up changed by more than noise. */
static double start_up_drift(const TestComparison *comparison)
{
    const char *name = g_intern_string(PROFILE_OUTSIDE);
    const double before = profile_estimate(comparison->old->mean, name, &comparison->model);
    const double drift = profile_estimate(comparison->new->mean, name, &comparison->model) - before;
    return fabs(drift) < START_UP_NOISE * before ? drift : 0;
}

static bool is_local(const TestComparison *comparison, double gap)
{
    const GPtrArray *functions = comparison->new->mean->functions;
    for (guint i = 0; i < functions->len && gap != 0; i++) {
        const Function *function = functions->pdata[i];
        const double before =
            profile_estimate(comparison->old->mean, function->name, &comparison->model);
        const double change = cost_model_estimate(&comparison->model, &function->costs) - before;
        if (fabs(change) >= LOCAL_CHANGE * before && change / gap >= LOCAL_SHARE)
            return profile_is_log(comparison->new->mean);
    }
    return false;
}

/* Returns the least change that this evidence can establish. */
static double weigh(TestComparison *comparison, guint test_count)
{
    CostModel *model = &comparison->model;
    const double before = measurement_median(comparison->old, model);
    if (!profile_is_log(comparison->old->mean) && !waits_differ(comparison->old, comparison->new))
        model->joules.of[COST_BLOCKED] = 0;
    g_autoptr(GArray) old = measurement_estimates(comparison->old, model);
    g_autoptr(GArray) new = measurement_estimates(comparison->new, model);
    const double gap = median_of(values_of(new), new->len) - median_of(values_of(old), old->len) -
                       start_up_drift(comparison);
    comparison->change = before > 0 ? gap / before : gap == 0 ? 0 : NAN;
    if (is_steady(comparison->old, old, model) && is_steady(comparison->new, new, model)) {
        comparison->basis = "repeatable counts";
        comparison->chance = fabs(comparison->change) > STEADY_SHARE * model->least_change ? 0 : 1;
    } else if (gsl_sf_lnchoose(old->len + new->len, old->len) >=
               log(2 * test_count / model->significance)) {
        comparison->basis = "Mann-Whitney";
        comparison->chance =
            significance_rank_test(values_of(old), old->len, values_of(new), new->len).chance;
    } else {
        comparison->basis = "averages of few runs";
        comparison->chance = chance_by_means(comparison, old, new);
        if (!is_local(comparison, gap))
            return MAX(model->least_change, LEAST_CHANGE_OF_FEW_RUNS);
    }
    return model->least_change;
}

/* How far apart a version's recordings are, of those that repeat in themselves; or else 0. */
static double disagreement(const Measurement *measurement, const CostModel *model)
{
    g_autoptr(GArray) estimates = measurement_estimates(measurement, model);
    const Profile *const *runs = (const Profile *const *)measurement->runs->pdata;
    double lowest = INFINITY;
    double highest = 0;
    for (guint start = 0, end = 0; start < estimates->len; start = end) {
        while (end < estimates->len && runs[end]->recording == runs[start]->recording)
            end++;
        double least = 0;
        double most = 0;
        gsl_stats_minmax(&least, &most, values_of(estimates) + start, 1, end - start);
        if (end - start > 1 && least > 0 &&
            most - least <= STEADY_SHARE * model->least_change * least) {
            lowest = fmin(lowest, least);
            highest = fmax(highest, least);
        }
    }
    const double gap = highest / lowest - 1;
    return gap >= MAX(model->least_change, LEAST_CHANGE_OF_FEW_RUNS) ? gap : 0;
}

static void add_note(TestComparison *comparison, const char *sentence)
{
    comparison->note =
        intern_printf("%s%s%s", comparison->note, *comparison->note ? " " : "", sentence);
}

static void note_version(TestComparison *comparison, const Measurement *measurement,
                         const char *side)
{
    double unread = 0;
    const Profile *scaled = NULL;
    for (guint i = 0; i < measurement->runs->len; i++) {
        const Profile *run = measurement->runs->pdata[i];
        unread += run->unread_lines;
        scaled = run->scale != 1 ? run : scaled;
    }
    const double gap = disagreement(measurement, &comparison->model);
    if (gap > 0)
        add_note(comparison,
                 intern_printf(
                     "The %s version's recordings disagree by %.0f%%, though each repeats. "
                     "If the code changed between them, delete the stale one from the history.",
                     side, 100 * gap));
    if (scaled)
        add_note(comparison,
                 intern_printf("A log of the %s version %s %.2f times as long as an earlier one, "
                               "at the same rates, so its counts are scaled to that length.",
                               side, scaled->seconds > 0 ? "is" : "seems", 1 / scaled->scale));
    if (unread > 0)
        add_note(comparison,
                 intern_printf("The estimate of the %s version leaves out %s unread line%s.", side,
                               count_as_caption((uint64_t)fmin(unread, UINT32_MAX)).text,
                               unread == 1 ? "" : "s"));
}

/* The part of the change that a coarse clock can explain. */
static double rounded_change(const TestComparison *comparison)
{
    const GPtrArray *functions = comparison->new->mean->functions;
    double seconds = 0;
    for (guint i = 0; i < functions->len; i++)
        seconds += capture_rounding(comparison->old->mean, comparison->new->mean,
                                    ((const Function *)functions->pdata[i])->name);
    return seconds * comparison->model.joules.of[COST_BUSY] /
           measurement_median(comparison->old, &comparison->model);
}

/* Why neither a change nor its absence is established; or NULL. */
static const char *doubt(const TestComparison *comparison, double least, bool is_flagged)
{
    const CostModel *model = &comparison->model;
    const double change = comparison->change;
    if (is_flagged)
        return fabs(change) - copysign(1, change) * rounded_change(comparison) < least / 2
                   ? "the clock's tick can explain the change"
                   : NULL;
    if (disagreement(comparison->old, model) > 0 || disagreement(comparison->new, model) > 0)
        return "the recordings of one version disagree";
    return fabs(change) >= 2 * MAX(least, LEAST_CHANGE_OF_FEW_RUNS)
               ? "the runs vary too much to tell"
               : NULL;
}

static void conclude(TestComparison *comparison, double least)
{
    const double size = fabs(comparison->change);
    const bool is_flagged = size >= least && comparison->chance <= comparison->model.significance;
    const char *reason =
        isnan(size) ? "the old estimate is zero" : doubt(comparison, least, is_flagged);
    note_version(comparison, comparison->old, "old");
    note_version(comparison, comparison->new, "new");
    if (reason) {
        comparison->basis = reason;
    } else if (is_flagged) {
        comparison->verdict = comparison->change > 0 ? ENERGY_MORE : ENERGY_LESS;
        comparison->group = comparison->change > 0 ? GROUP_BAD : GROUP_GOOD;
    } else {
        comparison->verdict = ENERGY_SAME;
        comparison->group = comparison->change < least / 2 ? GROUP_GOOD : GROUP_BETWEEN;
    }
}

static const Measurement *last_before(const History *history, const TestHistory *test, guint index)
{
    const Measurement *measurement = NULL;
    while (!measurement && index > 0)
        measurement = test_measurement(test, history->versions->pdata[--index]);
    return measurement;
}

GArray *compare_versions(const History *history, const char *old, const char *new)
{
    GArray *comparisons = g_array_new(FALSE, FALSE, sizeof(TestComparison));
    g_autofree guint *judged = g_new(guint, history->tests->len);
    guint count = 0;
    guint index = 0;
    g_ptr_array_find(history->versions, new, &index);
    for (guint i = 0; i < history->tests->len; i++) {
        const TestHistory *test = history->tests->pdata[i];
        const Measurement *before =
            old ? test_measurement(test, old) : last_before(history, test, index);
        const Measurement *after = test_measurement(test, new);
        const TestComparison comparison = {test,
                                           before,
                                           after,
                                           ENERGY_INCOMPARABLE,
                                           GROUP_INCOMPARABLE,
                                           NAN,
                                           1,
                                           obstacle(before, after),
                                           history->model,
                                           ""};
        g_array_append_val(comparisons, comparison);
        if (!comparison.basis)
            judged[count++] = i;
    }
    g_autofree double *least = g_new(double, count);
    g_autofree double *chances = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        TestComparison *comparison = &g_array_index(comparisons, TestComparison, judged[i]);
        least[i] = weigh(comparison, count);
        chances[i] = comparison->chance;
    }
    significance_correct(chances, count);
    for (guint i = 0; i < count; i++) {
        TestComparison *comparison = &g_array_index(comparisons, TestComparison, judged[i]);
        comparison->chance = chances[i];
        conclude(comparison, least[i]);
    }
    return comparisons;
}
