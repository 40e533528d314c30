/* The tasks that analyse a query's matches, for handles and for hits. */
#include "bindings/results.h"

#include "report/figures.h"

void analysis_fill(Task *task, Matches *matches, Tcl_Obj *detail)
{
    Analysis *analysis = task->request;
    analysis->matches = task_keep(task, matches, (GDestroyNotify)matches_unref);
    analysis->detail = task_keep(task, detail ? text_from_tcl(detail) : NULL, g_free);
}

static bool grouping_of(const Task *task, Grouping *grouping, GError **error)
{
    const Analysis *analysis = task->request;
    *grouping = GROUP_BY_MESSAGE;
    return !analysis->detail || grouping_parse(analysis->detail, grouping, error);
}

static void *compute_statistics(const Task *task, GError **error)
{
    const Analysis *analysis = task->request;
    Grouping grouping;
    return grouping_of(task, &grouping, error) && matches_finish(analysis->matches, error)
               ? statistics_compute(task->run, analysis->matches, grouping)
               : NULL;
}

static Tcl_Obj *answer_statistics(const Task *task, void *product)
{
    g_autoptr(GArray) groups = product;
    Grouping grouping;
    grouping_of(task, &grouping, NULL);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    RecordConverter converter = {0};
    for (guint i = 0; i < groups->len; i++) {
        const GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
        Record record = statistics_record(task->run, group, grouping);
        record_add(&record, "queued_inferred", value_flag(group->queued_is_inferred));
        record_add(&record, "took_inferred", value_flag(group->took_is_inferred));
        list_add(list, record_converter_next(&converter, &record));
    }
    return list;
}

static void *compute_series(const Task *task, GError **error)
{
    const Analysis *analysis = task->request;
    return matches_finish(analysis->matches, error)
               ? series_sketch(
                     series_of_matches(task->run, analysis->matches, analysis->detail, error))
               : NULL;
}

static void *compute_shapes(const Task *task, GError **error)
{
    const Analysis *analysis = task->request;
    return matches_finish(analysis->matches, error)
               ? shapes_new(task->run, matches_set(analysis->matches))
               : NULL;
}

static Tcl_Obj *answer_tree(G_GNUC_UNUSED const Task *task, void *product)
{
    g_autoptr(Shapes) shapes = product;
    return shapes_to_tcl(shapes, 0, INT32_MAX);
}

const TaskKind statistics_analysis = {compute_statistics, answer_statistics,
                                      (GDestroyNotify)g_array_unref};
const TaskKind series_analysis = {compute_series, answer_series, (GDestroyNotify)series_free};
const TaskKind shapes_analysis = {compute_shapes, answer_shapes, (GDestroyNotify)shapes_free};
const TaskKind tree_analysis = {compute_shapes, answer_tree, (GDestroyNotify)shapes_free};
