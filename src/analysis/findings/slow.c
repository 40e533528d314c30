/* Handlers that take far longer than they usually do, once or for a stretch. The time that a
 * handler waits for replies is not its own. */
#include "analysis/findings/outliers.h"
#include "analysis/findings/wording.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { WARM_UP = 2, LEAST_SAMPLE = 8, EARLY_SAMPLE = 24, LEAST_STRETCH = 5 };
enum { QUICK_CALL_WEIGHT = 2, LEAST_FREQUENT = 4 };

#define OUTLIER_RATIO 5.0
#define FREQUENT_RATIO 10.0
#define STRETCH_RATIO 2.25

/* The lower level finds a stretch's ends; the higher one finds it among widely spread times. */
#define LOW_LEVEL 1.6
#define HIGH_LEVEL 2.5

typedef struct {
    const Survey *survey;
    DeliveryId *ids;
    double *times;
    uint32_t count;
    double usual;
} Sample;

static void add(const Sample *sample, Symptoms *symptoms, uint32_t first, uint32_t count)
{
    const Survey *survey = sample->survey;
    const uint32_t last = first + count - 1;
    const Interval span = {survey_at(survey, sample->ids[first], STAGE_STARTED),
                           survey_at(survey, sample->ids[last], STAGE_ENDED)};
    Symptom *symptom =
        symptoms_add_at(symptoms, survey, SYMPTOM_SLOWNESS, sample->ids[first], span);
    symptom->usual = (Nanos)sample->usual;
    symptom->actual = (Nanos)gsl_stats_mean(sample->times + first, 1, count);
    symptom->lasts = count > 1 && last + 1 == sample->count;
    symptom->slack = span.end - span.start;
    symptom_blame_query(symptom, survey, survey_stuck_on(survey, sample->ids[first]));
    for (uint32_t i = first; i <= last; i++) {
        symptom->inferred |= (delivery_inferred(&survey->run->deliveries, sample->ids[i]) &
                              (INFERRED_STARTED | INFERRED_ENDED)) != 0;
        symptoms_note(symptoms, sample->ids[i]);
    }
}

/* The run in which slow calls most outweigh the others, so that a quicker call does not cut a
 * stretch in two. Returns how many of its calls are slow. */
static uint32_t densest_run(const Sample *sample, double slow, uint32_t *first, uint32_t *length)
{
    int best = 0;
    int score = 0;
    *length = 0;
    for (uint32_t i = 0, start = 0; i < sample->count; i++) {
        score += sample->times[i] > slow ? 1 : -QUICK_CALL_WEIGHT;
        if (score <= 0) {
            score = 0;
            start = i + 1;
        } else if (score > best) {
            best = score;
            *first = start;
            *length = i + 1 - start;
        }
    }
    return ((uint32_t)best + QUICK_CALL_WEIGHT * *length) / (QUICK_CALL_WEIGHT + 1);
}

static uint32_t count_above(const Sample *sample, double time)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->count; i++)
        count += sample->times[i] > time;
    return count;
}

/* A run of calls above `ratio` times the usual counts if calls that are slow as often as the others
 * would hardly ever make it. */
static bool find_stretch(const Sample *sample, double ratio, uint32_t *first, uint32_t *length)
{
    const Survey *survey = sample->survey;
    const double grain = 2 * (double)survey->tick;
    const uint32_t inside = densest_run(sample, ratio * sample->usual + grain, first, length);
    if (inside < LEAST_STRETCH || *first < LEAST_SAMPLE ||
        median_of(sample->times + *first, *length) <=
            STRETCH_RATIO * median_of(sample->times, *first) + grain)
        return false;
    const uint32_t slow_count = count_above(sample, ratio * sample->usual + grain);
    const double share = (slow_count - inside + 1.0) / (sample->count - *length + 2.0);
    const double excess = gsl_stats_mean(sample->times + *first, 1, *length) - sample->usual;
    /* Slow calls come in runs anyway while a machine is busy. */
    return *length * excess >= 5 * (double)survey->noise && 4 * *length >= slow_count &&
           sample->count * gsl_cdf_binomial_Q(inside - 1, share, *length) < survey->rare;
}

/* Every so many calls, a handler may have more to do by design. */
static bool are_evenly_spaced(const Sample *sample, double slow)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t i = 0, last = UINT32_MAX; i < sample->count; i++) {
        if (sample->times[i] <= slow)
            continue;
        least = last < i ? MIN(least, i - last) : least;
        most = last < i ? MAX(most, i - last) : most;
        last = i;
    }
    return most <= least + 1;
}

/* Calls too many to be outliers still stand apart if next to none lie between them and the rest.
 * Returns the time from which they count, or INFINITY. */
static double threshold_of_frequent(const Sample *sample)
{
    const Survey *survey = sample->survey;
    const double usual = sample->usual + (double)survey->tick;
    const double slow = MAX(FREQUENT_RATIO * usual, usual + 4 * (double)survey->noise);
    const uint32_t count = count_above(sample, slow);
    const bool stand_apart = count >= LEAST_FREQUENT && 3 * count <= sample->count &&
                             10 * (count_above(sample, slow / 3) - count) <= count;
    return stand_apart && !are_evenly_spaced(sample, slow) ? slow : INFINITY;
}

static void judge(Sample *sample, Symptoms *symptoms)
{
    const Survey *survey = sample->survey;
    const double median = median_of(sample->times, sample->count);
    const double early = median_of(sample->times, MIN(sample->count, EARLY_SAMPLE));
    sample->usual = MIN(median, early);
    uint32_t first = 0;
    uint32_t length = 0;
    if (find_stretch(sample, LOW_LEVEL, &first, &length) ||
        find_stretch(sample, HIGH_LEVEL, &first, &length)) {
        sample->usual = gsl_stats_mean(sample->times, 1, first);
        add(sample, symptoms, first, length);
        return;
    }
    sample->usual = median;
    const OutlierTest test = {MAX(OUTLIER_RATIO * median, median + 1.5 * (double)survey->noise),
                              (double)survey->tick, MAX(sample->count / 25, 1), survey->rare};
    const double threshold =
        fmin(outlier_threshold(sample->times, sample->count, test), threshold_of_frequent(sample));
    for (uint32_t i = 0; threshold < INFINITY && i < sample->count; i++) {
        if (sample->times[i] >= threshold)
            add(sample, symptoms, i, 1);
    }
}

void detect_slowness(const Survey *survey, Symptoms *symptoms)
{
    g_autofree DeliveryId *ids = g_new(DeliveryId, survey->longest_stream + 1);
    g_autofree double *times = g_new(double, survey->longest_stream + 1);
    for (uint32_t s = 0; survey->timed && s < survey->stream_count; s++) {
        const Stream *stream = &survey->streams[s];
        Sample sample = {survey, ids, times, 0, 0};
        for (uint32_t i = WARM_UP; i < stream->sent.count; i++) {
            const DeliveryId id = stream->sent.ids[i];
            const Nanos took = survey_between(survey, id, STAGE_STARTED, STAGE_ENDED);
            if (took == NANOS_UNKNOWN || survey_sent(survey, id) < survey->start_up ||
                outcome_is_fault(survey_outcome(survey, id)))
                continue;
            ids[sample.count] = id;
            times[sample.count++] = (double)MAX(took - survey_blocked(survey, id), 0);
        }
        if (sample.count >= LEAST_SAMPLE)
            judge(&sample, symptoms);
    }
}

void describe_slowness(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *worst = found->worst;
    if (worst->occurrence_count > 1) {
        phrase(found->text, survey, "%M slowed down%@: it took %D over each of the %s %u %N",
               worst->module, worst->span.start, worst->actual, worst->lasts ? "remaining" : "next",
               worst->occurrence_count, worst->name);
        phrase(found->text, survey, ", against %D before.", worst->usual);
    } else {
        phrase(found->text, survey, "%M took %s%D to handle %N", worst->module,
               found->count > 1 ? "up to " : "", as_logged(survey, worst->actual), worst->name);
        phrase_when(found);
        phrase(found->text, survey, "; it usually takes %D.", as_logged(survey, worst->usual));
    }
    if (survey_blocked(survey, worst->worst) > 0)
        g_string_append(found->text, " Waiting for replies is not counted.");
    found->finding->evidence = worst->span;
}
