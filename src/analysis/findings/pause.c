/* Silences of the whole system: the periodic messages of several modules fail together, and little
 * else is sent. It reads the symptoms of the periods, and so comes after them. */
#include "analysis/findings/rhythm.h"
#include "analysis/findings/wording.h"

#define STRAY_SHARE 0.25 /* of the usual traffic */

static int by_start(const void *a, const void *b)
{
    const Nanos first = ((const Symptom *)a)->span.start;
    const Nanos second = ((const Symptom *)b)->span.start;
    return (first > second) - (first < second);
}

/* The gaps in streams that no handler sends. */
static GArray *gaps_of_sources(const Symptoms *symptoms)
{
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(Symptom));
    for (guint i = 0; i < symptoms->list->len; i++) {
        const Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (symptom_is_gap(symptom) && !symptom->stream->parent)
            g_array_append_vals(gaps, symptom, 1);
    }
    g_array_sort(gaps, by_start);
    return gaps;
}

typedef enum { BEAT_UNKNOWN, BEAT_PERIODIC, BEAT_IRREGULAR } Beat;

static bool is_periodic(const Survey *survey, const Stream *stream, Beat *beats)
{
    if (beats[stream->index] == BEAT_UNKNOWN) {
        g_auto(Rhythm) rhythm = rhythm_new(survey);
        beats[stream->index] = rhythm_measure(&rhythm, stream) ? BEAT_PERIODIC : BEAT_IRREGULAR;
    }
    return beats[stream->index] == BEAT_PERIODIC;
}

/* A few irregular messages, such as a logger's, do not break a silence; they are the `strays`. */
static bool is_silent(const Survey *survey, Interval span, Beat *beats, uint32_t *strays)
{
    /* Work under way goes on for a moment, and other sources may resume a little sooner. */
    const Nanos margin = (span.end - span.start) / 4;
    double total = 0;
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        const Stream *stream = &survey->streams[i];
        if (stream->is_step)
            continue;
        const uint32_t sent = survey_find(survey, stream->sent, span.end - margin) -
                              survey_find(survey, stream->sent, span.start + margin);
        if (sent > 0 && is_periodic(survey, stream, beats))
            return false;
        *strays += sent;
        total += stream->sent.count;
    }
    const double usual =
        total * 2 * (double)margin / (double)MAX(survey->period.end - survey->period.start, 1);
    return *strays <= STRAY_SHARE * usual;
}

/* A followed log that has frozen also leaves handlers open, through no fault of theirs. */
static bool has_provisional_hang(const Symptoms *symptoms)
{
    for (guint i = 0; i < symptoms->list->len; i++) {
        const Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (symptom->verdict == VERDICT_PROVISIONAL && symptom->type == SYMPTOM_HANG)
            return true;
    }
    return false;
}

void detect_pauses(const Survey *survey, Symptoms *symptoms)
{
    g_autoptr(GArray) gaps = gaps_of_sources(symptoms);
    g_autofree Beat *beats = g_new0(Beat, survey->stream_count + 1);
    const bool frozen = has_provisional_hang(symptoms);
    for (guint first = 0, next = 0; first < gaps->len; first = next) {
        const Symptom *latest = &g_array_index(gaps, Symptom, first);
        Interval common = latest->span;
        Nanos slack = latest->slack;
        bool several = frozen && latest->verdict == VERDICT_PROVISIONAL;
        for (next = first + 1; next < gaps->len; next++) {
            const Symptom *gap = &g_array_index(gaps, Symptom, next);
            if (gap->span.start >= common.end)
                break;
            several |= gap->module != latest->module;
            common = (Interval){gap->span.start, MIN(common.end, gap->span.end)};
            slack = MAX(slack, gap->slack);
            latest = gap;
        }
        uint32_t strays = 0;
        if (!several || common.end - common.start < 2 * survey->noise ||
            !is_silent(survey, common, beats, &strays))
            continue;
        Symptom *pause = symptoms_add(symptoms, SYMPTOM_PAUSE, SYMBOL_NONE, common);
        pause->subject = "silence";
        pause->verdict = latest->verdict;
        pause->lasts = latest->lasts;
        pause->actual = common.end - common.start;
        pause->slack = slack;
        pause->depth = next - first;
        if (strays > 0)
            pause->remark =
                symptoms_format(symptoms, " Only %s irregular message%s sent in the midst of it.",
                                count_as_caption(strays).text, strays == 1 ? " is" : "s are");
        pause->stream = latest->stream;
        symptoms_note(symptoms, latest->worst);
    }
}

void describe_pause(const Case *found)
{
    const Symptom *worst = found->worst;
    g_string_append(found->text, "The whole system falls silent");
    phrase_when(found);
    phrase(found->text, found->survey, ", for %s%D%s: ", found->count > 1 ? "up to " : "",
           as_logged(found->survey, worst->actual), worst->lasts ? " so far" : "");
    if (worst->depth > 1)
        phrase(found->text, found->survey, "%u periodic messages stop together.", worst->depth);
    else
        phrase(found->text, found->survey, "%N stops, and no handler ends.", worst->stream->name);
    phrase_doubt_of_gap(found->text, worst->actual);
    g_string_append(found->text, worst->remark ? worst->remark : "");
}
