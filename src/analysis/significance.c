#include "analysis/significance.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT = 40 };

/* Ranks are doubled, so that those of ties are whole. */
typedef struct {
    size_t first_ranks[MOST_EXACT];
    size_t count;
    size_t new_sum;
    double tie_cubes; /* the sum of t^3 - t over the groups of t equal values */
} Ranking;

static double *sorted_copy(const double *values, size_t count)
{
    double *copy = g_memdup2(values, count * sizeof *values);
    gsl_sort(copy, 1, count);
    return copy;
}

static size_t take_equal(const double *values, size_t count, size_t *next, double value)
{
    const size_t first = *next;
    while (*next < count && !(values[*next] > value))
        ++*next;
    return *next - first;
}

static Ranking rank_together(const double *old, size_t old_count, const double *new,
                             size_t new_count)
{
    Ranking ranking = {0};
    for (size_t i = 0, j = 0; i < old_count || j < new_count;) {
        const double least =
            fmin(i < old_count ? old[i] : INFINITY, j < new_count ? new[j] : INFINITY);
        const size_t among_new = take_equal(new, new_count, &j, least);
        const size_t tied = among_new + take_equal(old, old_count, &i, least);
        const size_t rank = 2 * ranking.count + tied + 1;
        for (size_t k = ranking.count; k < MIN(ranking.count + tied, MOST_EXACT); k++)
            ranking.first_ranks[k] = rank;
        ranking.count += tied;
        ranking.new_sum += among_new * rank;
        ranking.tie_cubes += pow((double)tied, 3) - (double)tied;
    }
    return ranking;
}

/* Counts the ways to choose the new sample whose ranks add up to as unusual a sum. */
static double exact_chance(const Ranking *ranking, size_t new_count)
{
    const size_t sums = ranking->count * (ranking->count + 1) + 1;
    g_autofree double *ways = g_new0(double, (new_count + 1) * sums);
    ways[0] = 1;
    for (size_t i = 0; i < ranking->count; i++) {
        const size_t rank = ranking->first_ranks[i];
        for (size_t chosen = MIN(i + 1, new_count); chosen > 0; chosen--)
            for (size_t sum = rank + chosen * (chosen - 1); sum < MIN(chosen * rank + 1, sums);
                 sum++)
                ways[chosen * sums + sum] += ways[(chosen - 1) * sums + sum - rank];
    }
    const long usual = (long)(new_count * (ranking->count + 1));
    double as_unusual = 0;
    for (size_t sum = 0; sum < sums; sum++)
        if (labs((long)sum - usual) >= labs((long)ranking->new_sum - usual))
            as_unusual += ways[new_count * sums + sum];
    return fmin(1, as_unusual / gsl_sf_choose((unsigned)ranking->count, (unsigned)new_count));
}

RankTest significance_rank_test(const double *old, size_t old_count, const double *new,
                                size_t new_count)
{
    if (old_count == 0 || new_count == 0)
        return (RankTest){0.5, 1};
    g_autofree double *sorted_old = sorted_copy(old, old_count);
    g_autofree double *sorted_new = sorted_copy(new, new_count);
    const Ranking ranking = rank_together(sorted_old, old_count, sorted_new, new_count);
    const double pairs = (double)old_count * (double)new_count;
    const double wins = ((double)ranking.new_sum - (double)new_count * (double)(new_count + 1)) / 2;
    if (ranking.count <= MOST_EXACT)
        return (RankTest){wins / pairs, exact_chance(&ranking, new_count)};
    const double all = (double)ranking.count;
    const double variance = pairs / 12 * (all + 1 - ranking.tie_cubes / (all * (all - 1)));
    const double excess = fabs(wins - pairs / 2) - 0.5;
    const double chance = excess > 0 ? 2 * gsl_cdf_ugaussian_Q(excess / sqrt(variance)) : 1;
    return (RankTest){wins / pairs, chance};
}

void significance_correct(double *chances, size_t count)
{
    if (count == 0)
        return;
    g_autofree size_t *order = g_new(size_t, count);
    gsl_sort_index(order, chances, 1, count);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, chances[order[i]] * (double)(count - i));
        chances[order[i]] = fmin(highest, 1);
    }
}
