#include "analysis/findings/outliers.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>

enum { LEAST_TAIL = 3, TAIL_LENGTH = 24, MEDIAN_SAMPLE = 1009 };

/* Outliers are at least this many times the next value. */
#define LEAST_RATIO 2.0

/* One value that is this many times the next needs less proof, and none if the rest are few. */
#define TOWERING_RATIO 4.0

/* Delays have tails longer than an exponential's; their square roots do not. Under an exponential
 * tail the gaps between ranked values, each times its rank, have one distribution, so a gap is
 * compared with those below it by an F test. */
static double chance_of_gap(const double *ranked, size_t count, size_t rank, double grain)
{
    const size_t gaps = MIN(count - rank - 1, TAIL_LENGTH);
    const double base = sqrt(ranked[rank + gaps] + grain);
    double excess = 0;
    for (size_t i = rank; i < rank + gaps; i++)
        excess += sqrt(ranked[i] + grain) - base;
    const double next = sqrt(ranked[rank] + grain);
    const double least_scale = (sqrt(ranked[rank] + 2 * grain) - next) / 4;
    const double gap = (sqrt(ranked[rank - 1] + grain) - next) * sqrt((double)rank);
    return gsl_cdf_fdist_Q(gap / MAX(excess / (double)gaps, least_scale), 2, 2 * (double)gaps);
}

double outlier_threshold(const double *values, size_t count, OutlierTest test)
{
    double ranked[OUTLIER_LIMIT + TAIL_LENGTH + 1];
    const size_t kept = MIN(count, G_N_ELEMENTS(ranked));
    if (count == 0 || gsl_stats_max(values, 1, count) < test.least)
        return INFINITY;
    gsl_sort_largest(ranked, kept, values, 1, count);
    for (size_t rank = MIN(MIN(test.most, OUTLIER_LIMIT), kept); rank > 0; rank--) {
        const double next = rank < kept ? ranked[rank] : 0;
        const double ratio = ranked[rank - 1] / (next + test.grain);
        if (ranked[rank - 1] < test.least || ratio < LEAST_RATIO)
            continue;
        const bool towers = rank == 1 && ratio >= TOWERING_RATIO;
        if (kept - rank <= LEAST_TAIL ? towers
                                      : chance_of_gap(ranked, kept, rank, test.grain) <
                                            (towers ? sqrt(test.chance) : test.chance))
            return ranked[rank - 1];
    }
    return INFINITY;
}

double median_of(const double *values, size_t count)
{
    double sample[MEDIAN_SAMPLE];
    const size_t taken = MIN(count, MEDIAN_SAMPLE);
    for (size_t i = 0; i < taken; i++)
        sample[i] = values[i * count / taken];
    return gsl_stats_median(sample, 1, taken);
}
