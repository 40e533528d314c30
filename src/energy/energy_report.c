#include "energy/energy_report.h"

#include "base/error.h"

#include <math.h>

static bool find_version(const History *history, const char *name, guint *index, GError **error)
{
    if (!name || g_ptr_array_find(history->versions, g_intern_string(name), index))
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < history->versions->len; i++)
        g_string_append_printf(known, "%s%s", i > 0 ? ", " : "",
                               (const char *)history->versions->pdata[i]);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "The history has no version \"%s\"; it has %s.", name, known->str);
    return false;
}

static int worse_first(const void *first, const void *second)
{
    static const int rank[] = {
        [ENERGY_MORE] = 0, [ENERGY_LESS] = 1, [ENERGY_INCOMPARABLE] = 2, [ENERGY_SAME] = 3};
    const TestComparison *a = first;
    const TestComparison *b = second;
    if (a->verdict != b->verdict)
        return rank[a->verdict] - rank[b->verdict];
    return a->verdict == ENERGY_SAME
               ? 0
               : (fabs(a->change) < fabs(b->change)) - (fabs(a->change) > fabs(b->change));
}

static void compare(EnergyReport *report)
{
    const History *history = report->history;
    g_autoptr(GArray) all = compare_versions(history, report->old, report->new);
    /* Both models need the same tests, or they would differ for that reason alone. */
    g_autoptr(GPtrArray) comparable = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const TestComparison *comparison = &g_array_index(all, TestComparison, i);
        g_hash_table_insert(report->test_indexes, (void *)comparison->test, GUINT_TO_POINTER(i));
        if (!comparison->old && !comparison->new)
            continue;
        g_array_append_vals(report->comparisons, comparison, 1);
        report->counts[comparison->verdict]++;
        if (comparison->verdict != ENERGY_INCOMPARABLE)
            g_ptr_array_add(comparable, (void *)comparison->test);
    }
    g_array_sort(report->comparisons, worse_first);
    report->old_model = regression_new(comparable, report->old, &history->model);
    report->new_model = regression_new(comparable, report->new, &history->model);
    for (guint i = 0; i < history->versions->len; i++)
        g_ptr_array_add(report->steps,
                        compare_versions(history, NULL, history->versions->pdata[i]));
}

static bool diagnose(EnergyReport *report, const char *test, GError **error)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    EnergyVerdict explained = ENERGY_SAME;
    g_autoptr(GPtrArray) same = g_ptr_array_new();
    bool found = !test;
    for (guint i = 0; i < report->comparisons->len; i++) {
        TestComparison *comparison = &g_array_index(report->comparisons, TestComparison, i);
        const EnergyVerdict verdict = comparison->verdict;
        if (test && !g_str_equal(test, comparison->test->name))
            continue;
        found = true;
        if (verdict == ENERGY_SAME)
            g_ptr_array_add(same, comparison);
        if ((verdict == ENERGY_MORE || verdict == ENERGY_LESS) &&
            (changed->len == 0 || verdict == explained)) {
            explained = verdict;
            g_ptr_array_add(changed, comparison);
        }
    }
    report->suspects = suspects_find(&(Investigation){report->comparisons, changed,
                                                      explained == ENERGY_LESS ? -1 : 1,
                                                      report->old_model, report->new_model});
    for (guint i = 0; i < same->len; i++)
        suspects_add_minor(same->pdata[i], report->suspects);
    if (!found)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Neither %s nor %s has a test \"%s\".", report->old, report->new, test);
    return found;
}

EnergyReport *energy_report_new(const History *history, const char *old, const char *new,
                                const char *test, GError **error)
{
    guint new_index = history->versions->len - 1;
    if (!find_version(history, new, &new_index, error))
        return NULL;
    guint old_index = MAX(new_index, 1) - 1;
    if (!find_version(history, old, &old_index, error))
        return NULL;
    g_autoptr(EnergyReport) report = g_new(EnergyReport, 1);
    *report = (EnergyReport){.history = history,
                             .old = history->versions->pdata[old_index],
                             .new = history->versions->pdata[new_index],
                             .first_step = MIN(old_index, new_index) + 1,
                             .last_step = MAX(old_index, new_index),
                             .comparisons = g_array_new(FALSE, FALSE, sizeof(TestComparison)),
                             .steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                             .test_indexes = g_hash_table_new(NULL, NULL)};
    compare(report);
    return diagnose(report, test, error) ? g_steal_pointer(&report) : NULL;
}

void energy_report_free(EnergyReport *report)
{
    g_array_unref(report->comparisons);
    g_ptr_array_unref(report->suspects);
    regression_free(report->old_model);
    regression_free(report->new_model);
    g_ptr_array_unref(report->steps);
    g_hash_table_unref(report->test_indexes);
    g_free(report);
}

const TestComparison *energy_report_step(const EnergyReport *report, const TestHistory *test,
                                         guint version)
{
    const GArray *step = report->steps->pdata[version];
    return &g_array_index(step, TestComparison,
                          GPOINTER_TO_UINT(g_hash_table_lookup(report->test_indexes, test)));
}
