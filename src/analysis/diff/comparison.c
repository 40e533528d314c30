#include "analysis/diff/comparison.h"

#include "base/error.h"
#include "base/progress.h"

static bool has_deliveries(const Run *run, GError **error)
{
    if (run_listed_count(run) > 0)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "%s has no messages to compare%s.",
                run->sources->len > 0 ? log_text_source_name(run->text, 0) : "The run",
                run_is_partial(run) ? " in that time range" : "");
    return false;
}

Comparison *comparison_new(const Run *old, const Run *new, GError **error)
{
    if (!has_deliveries(old, error) || !has_deliveries(new, error))
        return NULL;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){pairing_new(old, new), g_ptr_array_new_with_free_func(g_free)};
    if (progress_is_cancelled())
        return comparison;
    find_presence_changes(comparison->pairing, comparison->changes);
    find_measured_changes(comparison->pairing, comparison->changes);
    order_changes(comparison->pairing, comparison->changes);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_ptr_array_unref(comparison->changes);
    pairing_free(comparison->pairing);
    g_free(comparison);
}
