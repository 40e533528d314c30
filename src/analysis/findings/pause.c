/* Silences of the whole system: the periodic messages of several modules fail together, and nothing
 * else is sent. It reads the symptoms of the periods, and so comes after them. */
#include "analysis/findings/wording.h"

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
        if (symptom->type == SYMPTOM_PERIOD && !symptom->stream->parent &&
            symptom->actual == symptom->span.end - symptom->span.start)
            g_array_append_vals(gaps, symptom, 1);
    }
    g_array_sort(gaps, by_start);
    return gaps;
}

static bool is_silent(const Survey *survey, Interval span)
{
    /* Work under way goes on for a moment, and other sources may resume a little sooner. */
    const Nanos margin = (span.end - span.start) / 4;
    for (Symbol module = 0; module < survey->symbol_limit; module++) {
        const IdList inbox = survey->inboxes[module];
        if (survey_find(survey, inbox, span.start + margin) !=
            survey_find(survey, inbox, span.end - margin))
            return false;
    }
    return true;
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
        if (!several || common.end - common.start < 2 * survey->noise || !is_silent(survey, common))
            continue;
        Symptom *pause = symptoms_add(symptoms, SYMPTOM_PAUSE, SYMBOL_NONE, common);
        pause->subject = "silence";
        pause->verdict = latest->verdict;
        pause->lasts = latest->lasts;
        pause->actual = common.end - common.start;
        pause->slack = slack;
        pause->depth = next - first;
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
}
