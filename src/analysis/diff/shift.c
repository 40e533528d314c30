#include "analysis/diff/shift.h"

#include "analysis/significance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The shorter series is cut into this many batches. Their means are nearly independent. */
enum { BATCHES = 21, FEWEST_TO_CORRELATE = 6, FEWEST_TO_DIVIDE = 24 };

/* A few values may agree by luck, so their logarithms are taken to spread at least this much. */
#define LEAST_SPREAD 0.2

/* The whole, and the parts in which a change that lasts only a while shows better. */
static const struct {
    double from, to;
} parts[] = {{0, 1}, {0, 1.0 / 3}, {1.0 / 3, 2.0 / 3}, {2.0 / 3, 1}};

typedef struct {
    const Observation *first;
    size_t count;
} Stretch;

typedef struct {
    double *means;
    size_t count;
} Batches;

static Stretch part_of(const GArray *series, size_t part)
{
    const Observation *all = &g_array_index(series, Observation, 0);
    const double start = all[0].progress;
    const double length = all[series->len - 1].progress - start;
    size_t first = 0;
    size_t end = series->len;
    while (first < end && all[first].progress < start + length * parts[part].from)
        first++;
    while (parts[part].to < 1 && end > first &&
           all[end - 1].progress >= start + length * parts[part].to)
        end--;
    return (Stretch){all + first, end - first};
}

static double mean_of(Stretch stretch)
{
    double sum = 0;
    for (size_t i = 0; i < stretch.count; i++)
        sum += stretch.first[i].value;
    return sum / (double)stretch.count;
}

/* Gives the logarithms of the means, since delays vary by factors. */
static Batches batches_of(Stretch stretch, size_t size, double grain)
{
    const Batches batches = {g_new(double, stretch.count / size), stretch.count / size};
    for (size_t i = 0; i < batches.count; i++)
        batches.means[i] = log(mean_of((Stretch){stretch.first + i * size, size}) + grain / 2);
    return batches;
}

static double correlation_of(Batches batches)
{
    if (batches.count < FEWEST_TO_CORRELATE)
        return 0;
    const double spread = gsl_stats_sd(batches.means, 1, batches.count);
    /* The estimate from a short series is too low by about 1/n. */
    return spread > 1e-9 ? gsl_stats_lag1_autocorrelation(batches.means, 1, batches.count) +
                               1 / (double)batches.count
                         : 0;
}

/* Welch's test, which unlike ranks can be sure of a great change in a few values. */
static double chance_by_means(const Batches batches[BOTH_SIDES], size_t size)
{
    double means[BOTH_SIDES];
    double variance = 0;
    double freedom = 0;
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        const double count = (double)batches[side].count;
        const double own = fmax(gsl_stats_variance(batches[side].means, 1, batches[side].count),
                                LEAST_SPREAD * LEAST_SPREAD / (double)size) /
                           count;
        means[side] = gsl_stats_mean(batches[side].means, 1, batches[side].count);
        variance += own;
        freedom += own * own / (count - 1);
    }
    return 2 * gsl_cdf_tdist_Q(fabs(means[SIDE_NEW] - means[SIDE_OLD]) / sqrt(variance),
                               variance * variance / freedom);
}

/* Dependence that outlasts a batch leaves fewer independent values than batches. Two runs of one
 * system have the same, so the lesser counts: a queue that only grows must not hide in its own. */
static double allow_for_dependence(double chance, const Batches batches[BOTH_SIDES])
{
    const double least = fmin(correlation_of(batches[SIDE_OLD]), correlation_of(batches[SIDE_NEW]));
    const double correlation = CLAMP(least, 0, 0.95);
    const double score = gsl_cdf_ugaussian_Qinv(CLAMP(chance, 1e-300, 1) / 2);
    return 2 * gsl_cdf_ugaussian_Q(score * sqrt((1 - correlation) / (1 + correlation)));
}

static double chance_of_shift(const Stretch stretches[BOTH_SIDES], double grain)
{
    const size_t fewest = MIN(stretches[SIDE_OLD].count, stretches[SIDE_NEW].count);
    if (fewest < 2)
        return 1;
    const size_t size = MAX(fewest / BATCHES, 1);
    const Batches batches[] = {batches_of(stretches[SIDE_OLD], size, grain),
                               batches_of(stretches[SIDE_NEW], size, grain)};
    const RankTest ranks = significance_rank_test(batches[SIDE_OLD].means, batches[SIDE_OLD].count,
                                                  batches[SIDE_NEW].means, batches[SIDE_NEW].count);
    const double chance =
        allow_for_dependence(2 * fmin(ranks.chance, chance_by_means(batches, size)), batches);
    g_free(batches[SIDE_OLD].means);
    g_free(batches[SIDE_NEW].means);
    return chance;
}

#define CLEAR_CHANCE 1e-3

/* The value nearest to the mean; on the higher side none below it, and on the lower none above. */
static DeliveryId example_of(Stretch stretch, bool is_higher)
{
    const double mean = mean_of(stretch);
    const Observation *best = stretch.first + stretch.count / 2;
    double least = INFINITY;
    for (size_t i = 0; i < stretch.count; i++) {
        const Observation *each = stretch.first + (i + stretch.count / 2) % stretch.count;
        const double distance = is_higher ? each->value - mean : mean - each->value;
        if (distance >= 0 && distance < least) {
            least = distance;
            best = each;
        }
    }
    return best->id;
}

Shift shift_between(GArray *const series[BOTH_SIDES], double grain)
{
    Stretch clearest[] = {part_of(series[SIDE_OLD], 0), part_of(series[SIDE_NEW], 0)};
    Shift shift = {.means = {mean_of(clearest[SIDE_OLD]), mean_of(clearest[SIDE_NEW])},
                   .chance = chance_of_shift(clearest, grain)};
    const bool rises = shift.means[SIDE_NEW] > shift.means[SIDE_OLD];
    const bool is_clear_throughout = shift.chance < CLEAR_CHANCE;
    const size_t tried = MIN(series[SIDE_OLD]->len, series[SIDE_NEW]->len) >= FEWEST_TO_DIVIDE
                             ? G_N_ELEMENTS(parts)
                             : 1;
    for (size_t part = 1; part < tried; part++) {
        const Stretch pair[] = {part_of(series[SIDE_OLD], part), part_of(series[SIDE_NEW], part)};
        const double chance = chance_of_shift(pair, grain);
        if (chance < shift.chance && (mean_of(pair[SIDE_NEW]) > mean_of(pair[SIDE_OLD])) == rises) {
            shift.chance = chance;
            if (!is_clear_throughout)
                memcpy(clearest, pair, sizeof pair);
        }
    }
    shift.chance = fmin(shift.chance * (double)tried, 1);
    shift.examples[SIDE_OLD] = example_of(clearest[SIDE_OLD], !rises);
    shift.examples[SIDE_NEW] = example_of(clearest[SIDE_NEW], rises);
    return shift;
}
