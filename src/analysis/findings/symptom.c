#include "analysis/findings/symptom.h"

Symptoms symptoms_new(void)
{
    return (Symptoms){g_array_new(FALSE, FALSE, sizeof(Symptom)),
                      g_array_new(FALSE, FALSE, sizeof(DeliveryId)), g_string_chunk_new(4096)};
}

void symptoms_clear(Symptoms *symptoms)
{
    g_array_unref(symptoms->list);
    g_array_unref(symptoms->occurrences);
    g_string_chunk_free(symptoms->strings);
}

static Symptom *latest(const Symptoms *symptoms)
{
    return &g_array_index(symptoms->list, Symptom, symptoms->list->len - 1);
}

Symptom *symptoms_add(Symptoms *symptoms, SymptomType type, Symbol module, Interval span)
{
    const Symptom symptom = {.type = type,
                             .module = module,
                             .span = span,
                             .onset = span.start,
                             .shown = span.start,
                             .first_occurrence = symptoms->occurrences->len};
    g_array_append_val(symptoms->list, symptom);
    return latest(symptoms);
}

Symptom *symptoms_add_at(Symptoms *symptoms, const Survey *survey, SymptomType type, DeliveryId id,
                         Interval span)
{
    const Stream *stream = survey_stream(survey, id);
    Symptom *symptom = symptoms_add(symptoms, type, stream->to, span);
    symptom->name = stream->name;
    symptom->stream = stream;
    symptom->worst = id;
    return symptom;
}

void symptom_blame_query(Symptom *symptom, const Survey *survey, DeliveryId query)
{
    if (query == DELIVERY_NONE)
        return;
    symptom->waits_on = survey_stream(survey, query)->to;
    symptom->onset = survey_sent(survey, query);
    symptom->slack = MAX(symptom->slack, survey_between(survey, query, STAGE_SENT, STAGE_ENDED));
}

void symptoms_note(Symptoms *symptoms, DeliveryId id)
{
    g_array_append_val(symptoms->occurrences, id);
    latest(symptoms)->occurrence_count++;
}

const char *symptoms_format(const Symptoms *symptoms, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(symptoms->strings, text);
}
