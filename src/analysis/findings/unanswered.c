/* Queries that get no reply, and other handlers that never end. */
#include "analysis/findings/wording.h"
#include "analysis/spans.h"

/* An unanswered query may hold up its sender until a time-out, or for good. */
static Nanos end_of_waiting(const Survey *survey, DeliveryId id)
{
    const Deliveries *all = &survey->run->deliveries;
    const DeliveryId parent = delivery_parent(all, id);
    const Nanos end =
        MAX(survey_whole(survey, id).end,
            parent == DELIVERY_NONE ? NANOS_UNKNOWN : survey_whole(survey, parent).end);
    return MAX(MIN(end, survey->horizon.now), survey_sent(survey, id));
}

static Symptom *add(const Survey *survey, Symptoms *symptoms, DeliveryId id)
{
    const Stream *stream = survey_stream(survey, id);
    const Interval span = {survey_sent(survey, id), end_of_waiting(survey, id)};
    Symptom *symptom = symptoms_add_at(
        symptoms, survey, stream->is_query ? SYMPTOM_UNANSWERED : SYMPTOM_HANG, id, span);
    symptom_blame_query(symptom, survey, survey_stuck_on(survey, id));
    symptom->inferred =
        (delivery_inferred(&survey->run->deliveries, id) & (INFERRED_OUTCOME | INFERRED_TO)) != 0;
    symptoms_note(symptoms, id);
    return symptom;
}

static void judge_open(const Survey *survey, Symptoms *symptoms, DeliveryId id)
{
    const Deliveries *all = &survey->run->deliveries;
    const Stream *stream = survey_stream(survey, id);
    const Nanos patience = survey_patience(survey, stream);
    const bool started = span_was_started(all, id);
    /* Messages that merely wait their turn are a backlog. */
    if (patience == NANOS_UNKNOWN || (!started && !stream->is_query))
        return;
    const Nanos since = survey_at(survey, id, started ? STAGE_STARTED : STAGE_SENT);
    Horizon horizon = survey_horizon_of(survey, stream->log);
    /* One that was lost may have been overdue long before. */
    if (delivery_is_over(all, id))
        horizon.logged = horizon.now = survey_at(survey, id, STAGE_ENDED);
    const Verdict verdict = horizon_verdict(&horizon, since + patience);
    if (verdict == VERDICT_UNDECIDED)
        return;
    Symptom *symptom = add(survey, symptoms, id);
    symptom->verdict = verdict;
    symptom->lasts = true;
    symptom->shown = since;
    symptom->actual = horizon.now - since;
    if (symptom->waits_on == SYMBOL_NONE) {
        symptom->waits_on = stream->to;
        symptom->is_queued = !started;
        symptom->onset = since;
        symptom->slack = started ? 0 : patience;
    }
}

void detect_overdue(const Survey *survey, Symptoms *symptoms)
{
    for (guint i = 0; i < survey->unwell->len; i++) {
        const DeliveryId id = g_array_index(survey->unwell, DeliveryId, i);
        if (survey_outcome(survey, id) == OUTCOME_UNANSWERED)
            add(survey, symptoms, id);
        else if (survey_outcome(survey, id) == OUTCOME_OPEN ||
                 survey_outcome(survey, id) == OUTCOME_LOST)
            judge_open(survey, symptoms, id);
    }
}

static void phrase_history(const Case *found, const char *verb)
{
    const Stream *stream = found->worst->stream;
    if (stream->finished > 0 && found->survey->timed)
        phrase(found->text, found->survey, " The %s %s within %D.",
               stream->finished == 1 ? "one other"
                                     : symptoms_format(found->all, "%s others",
                                                       count_as_caption(stream->finished).text),
               verb, MAX(as_logged(found->survey, stream->longest), found->survey->tick));
}

void describe_unanswered(const Case *found)
{
    const Symptom *worst = found->worst;
    phrase(found->text, found->survey, "%M did not answer %N from %M", worst->module, worst->name,
           worst->stream->from);
    phrase_when(found);
    if (worst->lasts)
        phrase(found->text, found->survey, ": it is still %s after %D.",
               worst->is_queued ? "queued" : "being handled",
               as_logged(found->survey, worst->actual));
    else
        g_string_append(found->text, ": the handler ended without a reply.");
    phrase_history(found, worst->stream->finished == 1 ? "was answered" : "were answered");
}

void describe_hang(const Case *found)
{
    const Symptom *worst = found->worst;
    phrase(found->text, found->survey, "%M began to handle %N", worst->module, worst->name);
    phrase_when(found);
    phrase(found->text, found->survey, " and has not finished after %D.",
           as_logged(found->survey, worst->actual));
    phrase_history(found, "were done");
}
