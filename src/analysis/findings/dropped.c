/* Messages removed from a full queue. */
#include "analysis/findings/strain.h"
#include "analysis/findings/wording.h"
#include "analysis/spans.h"

/* Drops with fewer arrivals between them than this belong together. */
enum { ARRIVALS_APART = 50 };

static bool was_dropped(const Survey *survey, DeliveryId id)
{
    return survey_outcome(survey, id) == OUTCOME_DROPPED;
}

/* The message in hand when a queue overflows is the likeliest reason. */
static uint32_t start_of_filling(const Survey *survey, IdList inbox, uint32_t first_drop)
{
    const Nanos sent = survey_sent(survey, inbox.ids[first_drop]);
    uint32_t first = first_drop;
    while (first > 0 && first_drop - first < ARRIVALS_APART &&
           survey_whole(survey, inbox.ids[first - 1]).end > sent)
        first--;
    return first;
}

static void add_drops(const Survey *survey, Symptoms *symptoms, Symbol module, uint32_t first,
                      uint32_t last)
{
    const IdList inbox = survey->inboxes[module];
    const uint32_t filling = start_of_filling(survey, inbox, first);
    const Nanos end = MIN(survey_whole(survey, inbox.ids[last]).end, survey->horizon.now);
    Symptom *symptom = symptoms_add_at(symptoms, survey, SYMPTOM_DROP, inbox.ids[first],
                                       (Interval){survey_sent(survey, inbox.ids[filling]), end});
    const uint32_t overflowing = MAX(survey_find(survey, inbox, end), last + 1) - 1;
    const Strain strain = strain_measure(survey, module, filling, overflowing);
    symptom->onset = MIN(survey_whole(survey, inbox.ids[first]).end, end);
    strain_apply(&strain, survey, symptoms, symptom);
    for (uint32_t i = first; i <= last; i++) {
        if (was_dropped(survey, inbox.ids[i]))
            symptoms_note(symptoms, inbox.ids[i]);
    }
    symptom->actual = symptom->occurrence_count;
}

void detect_drops(const Survey *survey, Symptoms *symptoms)
{
    g_autofree bool *drops = g_new0(bool, survey->symbol_limit);
    for (guint i = 0; i < survey->unwell->len; i++) {
        const DeliveryId id = g_array_index(survey->unwell, DeliveryId, i);
        drops[survey_stream(survey, id)->to] |= was_dropped(survey, id);
    }
    for (Symbol module = 0; module < survey->symbol_limit; module++) {
        const IdList inbox = survey->inboxes[module];
        for (uint32_t first = 0; drops[module] && first < inbox.count; first++) {
            if (!was_dropped(survey, inbox.ids[first]))
                continue;
            uint32_t last = first;
            for (uint32_t i = first; i < inbox.count && i - last < ARRIVALS_APART; i++)
                last = was_dropped(survey, inbox.ids[i]) ? i : last;
            add_drops(survey, symptoms, module, first, last);
            first = last;
        }
    }
}

void describe_drops(const Case *found)
{
    const Survey *survey = found->survey;
    Finding *finding = found->finding;
    const uint32_t received = survey->inboxes[finding->module].count;
    finding->name = survey_stream(survey, found->symptoms[0]->worst)->name;
    phrase(found->text, survey, "The full queue of %M dropped ", finding->module);
    phrase_names(found->text, survey, finding->deliveries);
    phrase(found->text, survey, " of its %u messages%s%@.%s", received,
           finding->deliveries->len > 1 && survey->timed ? ", the first" : "",
           found->symptoms[0]->onset, found->worst->remark);
}
