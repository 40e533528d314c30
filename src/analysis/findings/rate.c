/* Periodic messages whose period changes. */
#include "analysis/findings/period.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

const char PERIOD_RATE[] = "rate";
const char PERIOD_DRIFT[] = "drift";

enum { MOST_RATE_CHANGES = 4, LEAST_LAST_CHANGE = 5, DRIFT_PARTS = 8 };

#define NOTABLE_CHANGE 0.15
#define DRIFT_ONSET 0.02 /* of the whole change */

static bool periods_differ(const Rhythm *rhythm, double allowed, double a, double b)
{
    return fabs(a - b) > allowed * MIN(a, b) + (double)rhythm->survey->tick / 4;
}

/* The interval from which on the new period fits best, near that block. */
static uint32_t change_point(const Rhythm *rhythm, uint32_t block, double old, double new)
{
    uint32_t best = block * BLOCK_LENGTH + BLOCK_LENGTH / 2;
    double gain = 0;
    double best_gain = 0;
    for (uint32_t i = best; i-- > (block - MIN(block, 4)) * BLOCK_LENGTH;) {
        gain += fabs(rhythm->intervals[i] - old) - fabs(rhythm->intervals[i] - new);
        best = gain > best_gain ? i : best;
        best_gain = MAX(best_gain, gain);
    }
    return best;
}

typedef struct {
    uint32_t interval;
    double old, new;
} Change;

/* A change near the end fills no two blocks, so its intervals must each be clearly off. */
static bool find_last_change(const Rhythm *rhythm, double period, Change *change)
{
    const double allowed = MAX(2 * NOTABLE_CHANGE, deviations_allowed(rhythm, 1) * rhythm->jitter);
    const double last = rhythm->intervals[rhythm->count - 1];
    uint32_t at = rhythm->count;
    while (at > BLOCK_LENGTH &&
           periods_differ(rhythm, allowed, period, rhythm->intervals[at - 1]) &&
           fabs(rhythm->intervals[at - 1] - period) > 2 * (double)rhythm->survey->tick &&
           !periods_differ(rhythm, allowed, last, rhythm->intervals[at - 1]))
        at--;
    if (rhythm->count - at < LEAST_LAST_CHANGE)
        return false;
    *change = (Change){at, period, gsl_stats_mean(rhythm->intervals + at, 1, rhythm->count - at)};
    return true;
}

/* Returns how many there are, which may be one more than fit. */
static uint32_t find_changes(const Rhythm *rhythm, Change changes[MOST_RATE_CHANGES])
{
    const double allowed = MAX(NOTABLE_CHANGE, deviations_allowed(rhythm, rhythm->block_count) *
                                                   rhythm->jitter / sqrt(BLOCK_LENGTH));
    uint32_t count = 0;
    double period = 0;
    uint32_t held = 0; /* blocks at that period */
    for (uint32_t block = 0; block < rhythm->block_count; block++) {
        const double here = rhythm->periods[block];
        const double next = block + 1 < rhythm->block_count ? rhythm->periods[block + 1] : 0;
        if (here > 0 && (held == 0 || !periods_differ(rhythm, allowed, period, here)))
            period += (here - period) / ++held;
        else if (here > 0 && next > 0 && periods_differ(rhythm, allowed, period, next) &&
                 !periods_differ(rhythm, allowed, here, next)) {
            const uint32_t at = change_point(rhythm, block, period, next);
            if (count == MOST_RATE_CHANGES)
                return count + 1;
            if (at >= BLOCK_LENGTH && beat_time(rhythm, at) > rhythm->survey->start_up)
                changes[count++] = (Change){at, period, next};
            period = next;
            held = 1;
        }
    }
    Change last = {0};
    if (held > 0 && find_last_change(rhythm, period, &last) && count++ < MOST_RATE_CHANGES)
        changes[count - 1] = last;
    return count;
}

static double mean_interval(const Rhythm *rhythm, uint32_t first, uint32_t count)
{
    return (double)(beat_time(rhythm, first + count) - beat_time(rhythm, first)) / count;
}

/* A period that moves the same way in every part of the rest of the run has no steps to name. */
static bool judge_drift(const Rhythm *rhythm, Symptoms *symptoms)
{
    const double old = mean_interval(rhythm, 0, BLOCK_LENGTH);
    const double new = mean_interval(rhythm, rhythm->count - BLOCK_LENGTH, BLOCK_LENGTH);
    if (!periods_differ(rhythm, NOTABLE_CHANGE, old, new))
        return false;
    uint32_t first = rhythm->count - BLOCK_LENGTH;
    while (first > 0 &&
           (mean_interval(rhythm, first, BLOCK_LENGTH) - old) / (new - old) > DRIFT_ONSET)
        first--;
    const uint32_t part = (rhythm->count - first) / DRIFT_PARTS;
    if (part < BLOCK_LENGTH)
        return false;
    for (uint32_t i = 1; i < DRIFT_PARTS; i++) {
        const double step = mean_interval(rhythm, first + i * part, part) -
                            mean_interval(rhythm, first + (i - 1) * part, part);
        if (step / (new - old) < 1.0 / (3 * DRIFT_PARTS))
            return false;
    }
    const Interval span = {beat_time(rhythm, first), beat_time(rhythm, rhythm->count)};
    Symptom *symptom = period_add_symptom(rhythm, symptoms, PERIOD_DRIFT,
                                          rhythm_beat(rhythm, first + 1), span, old);
    symptom->actual = (Nanos)(new / rhythm->stride);
    symptom->slack = (span.end - span.start) / DRIFT_PARTS;
    symptom->lasts = true;
    return true;
}

static void judge_steps(const Rhythm *rhythm, Symptoms *symptoms)
{
    Change changes[MOST_RATE_CHANGES];
    const uint32_t count = find_changes(rhythm, changes);
    for (uint32_t i = 0; count <= MOST_RATE_CHANGES && i < count; i++) {
        const Change *change = &changes[i];
        const bool returns = i + 1 < count && !periods_differ(rhythm, NOTABLE_CHANGE, change->old,
                                                              changes[i + 1].new);
        const Interval span = {
            beat_time(rhythm, change->interval),
            beat_time(rhythm, i + 1 < count ? changes[i + 1].interval : rhythm->count)};
        if (survey_is_stopping(rhythm->survey, rhythm->stream->log, span.start))
            return;
        i += returns;
        if (span.end - span.start < rhythm->survey->least_patience)
            continue;
        Symptom *symptom =
            period_add_symptom(rhythm, symptoms, PERIOD_RATE,
                               rhythm_beat(rhythm, change->interval + 1), span, change->old);
        symptom->actual = (Nanos)(change->new / rhythm->stride);
        symptom->slack = (Nanos)(BLOCK_LENGTH * MAX(change->old, change->new) / 2);
        symptom->lasts = !returns && i + 1 == count;
    }
}

void judge_rate(Rhythm *rhythm, Symptoms *symptoms)
{
    if (judge_drift(rhythm, symptoms))
        return;
    rhythm_fill_crowded(rhythm);
    judge_steps(rhythm, symptoms);
}
