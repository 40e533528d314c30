#include "analysis/findings/rhythm.h"

#include "analysis/findings/grid.h"
#include "analysis/findings/outliers.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A beat shorter than FEWEST_TICKS cannot be judged, and is taken together to last ENOUGH_TICKS. */
enum { LARGEST_GROUP = 4, FEWEST_TICKS = 2, ENOUGH_TICKS = 10 };

#define STEADY_SPREAD 0.5
#define STEADY_SHARE 0.7

#define CROWDED_PERIOD 0.75 /* of the usual one */
enum { LEAST_CROWDED_BLOCKS = 3 };

/* How far apart the second and the seventh of eight normal values lie, on average. */
#define SPREAD_IN_DEVIATIONS 1.7

Rhythm rhythm_new(const Survey *survey)
{
    return (Rhythm){.survey = survey,
                    .intervals = g_new(double, survey->longest_stream + 1),
                    .periods = g_new(double, survey->longest_stream / BLOCK_LENGTH + 1)};
}

void rhythm_clear(Rhythm *rhythm)
{
    g_free(rhythm->intervals);
    g_free(rhythm->periods);
}

/* The mean of the intervals near the median, or 0 if even the inner six are far apart. */
static double block_period(const double *intervals, double tick, double *deviation)
{
    double sorted[BLOCK_LENGTH];
    for (int i = 0; i < BLOCK_LENGTH; i++) {
        int at = i;
        for (; at > 0 && sorted[at - 1] > intervals[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = intervals[i];
    }
    const double median = (sorted[BLOCK_LENGTH / 2 - 1] + sorted[BLOCK_LENGTH / 2]) / 2;
    const double spread = sorted[BLOCK_LENGTH - 2] - sorted[1];
    if (median < tick || spread > MIN(STEADY_SPREAD * median + tick, median + tick / 2))
        return 0;
    double sum = 0;
    int count = 0;
    for (int i = 0; i < BLOCK_LENGTH; i++) {
        const bool near = fabs(sorted[i] - median) <= MAX(STEADY_SPREAD * median, spread);
        sum += near ? sorted[i] : 0;
        count += near;
    }
    *deviation = spread / SPREAD_IN_DEVIATIONS / median;
    return sum / count;
}

static bool measure_with_stride(Rhythm *rhythm, uint32_t stride)
{
    const Survey *survey = rhythm->survey;
    rhythm->stride = stride;
    rhythm->count = (rhythm->stream->sent.count - 1) / stride;
    rhythm->block_count = rhythm->count / BLOCK_LENGTH;
    uint32_t unsteady = 0;
    double deviations = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        rhythm->intervals[i] = (double)(survey_sent(survey, rhythm_beat(rhythm, i + 1)) -
                                        survey_sent(survey, rhythm_beat(rhythm, i)));
        if ((i + 1) % BLOCK_LENGTH != 0)
            continue;
        double deviation = 0;
        const double period = rhythm->periods[i / BLOCK_LENGTH] = block_period(
            rhythm->intervals + i + 1 - BLOCK_LENGTH, (double)survey->tick, &deviation);
        deviations += deviation;
        unsteady += period == 0;
        /* A change of period unsettles one block, however few there are. */
        if (unsteady > MAX((1 - STEADY_SHARE) * rhythm->block_count, rhythm->block_count > 2))
            return false;
    }
    rhythm->jitter = deviations / MAX(rhythm->block_count - unsteady, 1);
    return rhythm->block_count > (stride > 1);
}

/* The mean interval at the start, which a long gap later on does not lengthen. */
static double early_interval(const Survey *survey, IdList sent)
{
    const uint32_t last = MAX(sent.count / 4, BLOCK_LENGTH);
    return (double)(survey_sent(survey, sent.ids[last]) - survey_sent(survey, sent.ids[0])) / last;
}

bool rhythm_measure(Rhythm *rhythm, const Stream *stream)
{
    const Survey *survey = rhythm->survey;
    rhythm->stream = stream;
    if (stream->sent.count <= BLOCK_LENGTH)
        return false;
    rhythm->is_lossy = grid_measure(rhythm);
    if (rhythm->is_lossy)
        return true;
    const double ticks = early_interval(survey, stream->sent) / (double)survey->tick;
    for (uint32_t stride = 1; ticks >= FEWEST_TICKS - 0.1 && stride <= LARGEST_GROUP; stride++) {
        if (measure_with_stride(rhythm, stride))
            return true;
    }
    const double stride = ceil(ENOUGH_TICKS / MAX(ticks, 1e-6));
    return stride > LARGEST_GROUP && stride < stream->sent.count &&
           measure_with_stride(rhythm, (uint32_t)stride);
}

static double mean_of_blocks(const Rhythm *rhythm, uint32_t first, uint32_t count)
{
    return gsl_stats_mean(rhythm->intervals + (size_t)first * BLOCK_LENGTH, 1,
                          (size_t)count * BLOCK_LENGTH);
}

void rhythm_fill_crowded(Rhythm *rhythm)
{
    const double crowded = CROWDED_PERIOD * median_of(rhythm->periods, rhythm->block_count);
    for (uint32_t first = 0, end = 0; first < rhythm->block_count; first = end + 1) {
        end = first;
        while (end < rhythm->block_count && rhythm->periods[end] == 0 &&
               mean_of_blocks(rhythm, end, 1) < crowded)
            end++;
        if (end - first < LEAST_CROWDED_BLOCKS)
            continue;
        const double period = mean_of_blocks(rhythm, first, end - first);
        for (uint32_t block = first; block < end; block++)
            rhythm->periods[block] = period;
    }
}
