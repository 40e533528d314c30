/* Handlers that report a failure. */
#include "analysis/findings/wording.h"
#include "analysis/spans.h"
#include "model/delivery_text.h"

/* A failure often passes up to the handler that sent the message. Each parent to such a child. */
static GHashTable *failed_children(const Survey *survey)
{
    GHashTable *children = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->unwell->len; i++) {
        const DeliveryId id = g_array_index(survey->unwell, DeliveryId, i);
        const DeliveryId parent = delivery_parent(&survey->run->deliveries, id);
        if (survey_outcome(survey, id) == OUTCOME_FAILED && survey_blocks_sender(survey, id))
            g_hash_table_insert(children, GUINT_TO_POINTER(parent), GUINT_TO_POINTER(id));
    }
    return children;
}

void detect_failures(const Survey *survey, Symptoms *symptoms)
{
    const Deliveries *all = &survey->run->deliveries;
    g_autoptr(GHashTable) children = failed_children(survey);
    for (guint i = 0; i < survey->unwell->len; i++) {
        const DeliveryId id = g_array_index(survey->unwell, DeliveryId, i);
        if (survey_outcome(survey, id) != OUTCOME_FAILED)
            continue;
        const DeliveryId child =
            GPOINTER_TO_UINT(g_hash_table_lookup(children, GUINT_TO_POINTER(id)));
        const Interval span = survey_whole(survey, id);
        Symptom *symptom =
            symptoms_add_at(symptoms, survey, SYMPTOM_FAILURE, id,
                            (Interval){span.start, MIN(span.end, survey->horizon.now)});
        symptom->shown = symptom->span.end;
        symptom_blame_query(symptom, survey, child ? child : survey_stuck_on(survey, id));
        /* What a failed handler sends, such as an exception, may fail in turn. */
        const DeliveryId parent = delivery_parent(all, id);
        symptom->only_explains = parent != DELIVERY_NONE &&
                                 survey_outcome(survey, parent) == OUTCOME_FAILED &&
                                 !survey_blocks_sender(survey, id);
        symptom->inferred = (delivery_inferred(all, id) & INFERRED_OUTCOME) != 0;
        symptoms_note(symptoms, id);
    }
}

void describe_failure(const Case *found)
{
    const Symptom *first = found->symptoms[0];
    const Symbol reason = delivery_text_failure_reason(found->survey->run, first->worst);
    phrase(found->text, found->survey, "%M failed to handle %N", first->module, first->name);
    phrase_when(found);
    if (reason != SYMBOL_NONE)
        phrase(found->text, found->survey, ": %N", reason);
    g_string_append_c(found->text, '.');
}
