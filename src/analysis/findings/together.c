#include "analysis/findings/together.h"

#include "analysis/findings/wording.h"

enum { NAMES_LISTED = 4, LEAST_MODULES = 3 };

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

static int by_onset(const void *a, const void *b)
{
    const Nanos first = (*(const Symptom *const *)a)->onset;
    const Nanos second = (*(const Symptom *const *)b)->onset;
    return (first > second) - (first < second);
}

/* The stages of a pipeline stop and resume one after the other. */
static bool follows_closely(const Symptom *first, const Symptom *other)
{
    const Nanos slack = 2 * MAX(first->slack, other->slack);
    return first->lasts == other->lasts && first->verdict == other->verdict &&
           other->onset < first->span.end && other->onset - first->onset <= slack &&
           ABS(first->span.end - other->span.end) <= slack;
}

/* The earliest stands for all, if they are of so many modules that it is hardly chance. */
static void merge_modules(const Survey *survey, Symptoms *symptoms, Symptom **gaps, guint count)
{
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        if (g_hash_table_add(modules, GUINT_TO_POINTER(gaps[i]->module)) &&
            g_hash_table_size(modules) <= NAMES_LISTED)
            phrase(names, survey, "%s%M", i > 0 ? ", " : "", gaps[i]->module);
    }
    const guint module_count = g_hash_table_size(modules);
    if (module_count < LEAST_MODULES)
        return;
    gaps[0]->first_occurrence = symptoms->occurrences->len;
    gaps[0]->occurrence_count = count;
    for (guint i = 0; i < count; i++) {
        g_array_append_val(symptoms->occurrences, gaps[i]->worst);
        gaps[i]->cause = i > 0 ? gaps[0] : NULL;
    }
    gaps[0]->remark = symptoms_format(
        symptoms,
        " It is the first of %u periodic messages that fall silent together, in %u modules: %s%s.",
        count, module_count, names->str, module_count > NAMES_LISTED ? " and others" : "");
}

static GPtrArray *list_long_gaps(const Survey *survey, const Symptoms *symptoms, GCompareFunc order)
{
    GPtrArray *list = g_ptr_array_new();
    for (guint i = 0; i < symptoms->list->len; i++) {
        Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (is_long_gap(survey, symptom) && !symptom->remark)
            g_ptr_array_add(list, symptom);
    }
    g_ptr_array_sort(list, order);
    return list;
}

static void merge_across_modules(const Survey *survey, Symptoms *symptoms)
{
    g_autoptr(GPtrArray) list = list_long_gaps(survey, symptoms, by_onset);
    Symptom **gaps = (Symptom **)list->pdata;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        end = first + 1;
        while (end < list->len && follows_closely(gaps[first], gaps[end]))
            end++;
        merge_modules(survey, symptoms, gaps + first, end - first);
    }
}

void together_merge(const Survey *survey, Symptoms *symptoms)
{
    merge_across_modules(survey, symptoms);
    g_autoptr(GPtrArray) list = list_long_gaps(survey, symptoms, by_module_and_onset);
    Symptom **gaps = (Symptom **)list->pdata;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        end = first + 1;
        while (end < list->len && coincide(gaps[first], gaps[end]))
            end++;
        if (end - first > 1)
            merge(survey, symptoms, gaps + first, end - first);
    }
}
