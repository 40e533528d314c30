/* Handlers that take far longer than they usually do, once or for a stretch. The time that a
 * handler waits for replies is not its own. */
#include "analysis/findings/outliers.h"
#include "analysis/findings/wording.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { WARM_UP = 2, LEAST_SAMPLE = 8, EARLY_SAMPLE = 24, LEAST_STRETCH = 5 };

#define OUTLIER_RATIO 5.0
#define STRETCH_RATIO 2.5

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

/* Looks for the longest run of slow calls. It counts if calls that are slow as often as the others
 * would hardly ever make such a run. */
static bool find_stretch(const Sample *sample, uint32_t *first, uint32_t *length)
{
    const Survey *survey = sample->survey;
    const double slow = STRETCH_RATIO * sample->usual + 2 * (double)survey->tick;
    uint32_t slow_count = 0;
    *length = 0;
    for (uint32_t i = 0, run = 0; i < sample->count; i++) {
        run = sample->times[i] > slow ? run + 1 : 0;
        slow_count += run > 0;
        if (run > *length) {
            *length = run;
            *first = i + 1 - run;
        }
    }
    if (*length < LEAST_STRETCH || *first < LEAST_SAMPLE)
        return false;
    const double share = (slow_count - *length + 1.0) / (sample->count - *length + 2.0);
    const double excess = gsl_stats_mean(sample->times + *first, 1, *length) - sample->usual;
    /* Slow calls come in runs anyway while a machine is busy. */
    return *length * excess >= 5 * (double)survey->noise && 4 * *length >= slow_count &&
           sample->count * pow(share, *length) < survey->rare;
}

static void judge(Sample *sample, Symptoms *symptoms)
{
    const Survey *survey = sample->survey;
    const double median = median_of(sample->times, sample->count);
    const double early = median_of(sample->times, MIN(sample->count, EARLY_SAMPLE));
    sample->usual = MIN(median, early);
    uint32_t first = 0;
    uint32_t length = 0;
    if (find_stretch(sample, &first, &length)) {
        sample->usual = gsl_stats_mean(sample->times, 1, first);
        add(sample, symptoms, first, length);
        return;
    }
    sample->usual = median;
    const OutlierTest test = {MAX(OUTLIER_RATIO * median, median + 1.5 * (double)survey->noise),
                              (double)survey->tick, MAX(sample->count / 25, 1), survey->rare};
    const double threshold = outlier_threshold(sample->times, sample->count, test);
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
