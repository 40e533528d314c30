#include "analysis/findings/together.h"

#include "analysis/findings/wording.h"

enum { NAMES_LISTED = 4 };

static bool is_long_gap(const Survey *survey, const Symptom *symptom)
{
    return symptom_is_gap(symptom) && !symptom->cause && symptom->module != SYMBOL_NONE &&
           (symptom->lasts || symptom->actual >= survey->least_patience);
}

static int by_module_and_onset(const void *a, const void *b)
{
    const Symptom *first = *(const Symptom *const *)a;
    const Symptom *second = *(const Symptom *const *)b;
    if (first->module != second->module)
        return first->module < second->module ? -1 : 1;
    return (first->onset > second->onset) - (first->onset < second->onset);
}

static bool coincide(const Symptom *a, const Symptom *b)
{
    const Nanos slack = MAX(a->slack, b->slack);
    return a->module == b->module && a->name != b->name && a->lasts == b->lasts &&
           b->onset < a->span.end && b->onset - a->onset <= slack &&
           ABS(a->span.end - b->span.end) <= slack;
}

static void merge(const Survey *survey, Symptoms *symptoms, Symptom **gaps, guint count)
{
    Symptom *fastest = gaps[0];
    for (guint i = 1; i < count; i++)
        fastest = gaps[i]->usual < fastest->usual ? gaps[i] : fastest;
    g_autoptr(GString) remark = g_string_new(NULL);
    phrase(remark, survey, " %M falls silent in %u periodic messages at once:", fastest->module,
           count);
    fastest->first_occurrence = symptoms->occurrences->len;
    fastest->occurrence_count = count;
    for (guint i = 0; i < count; i++) {
        g_array_append_val(symptoms->occurrences, gaps[i]->worst);
        gaps[i]->cause = gaps[i] == fastest ? NULL : fastest;
        if (i < NAMES_LISTED)
            phrase(remark, survey, "%s %N",
                   i == 0          ? ""
                   : i + 1 < count ? ","
                                   : " and",
                   gaps[i]->name);
    }
    fastest->remark =
        symptoms_format(symptoms, "%s%s.", remark->str, count > NAMES_LISTED ? " and others" : "");
}

void together_merge(const Survey *survey, Symptoms *symptoms)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (guint i = 0; i < symptoms->list->len; i++) {
        Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (is_long_gap(survey, symptom))
            g_ptr_array_add(list, symptom);
    }
    g_ptr_array_sort(list, by_module_and_onset);
    Symptom **gaps = (Symptom **)list->pdata;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        end = first + 1;
        while (end < list->len && coincide(gaps[first], gaps[end]))
            end++;
        if (end - first > 1)
            merge(survey, symptoms, gaps + first, end - first);
    }
}
