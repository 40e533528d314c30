/* Comparing two runs, and aligning their charts. */
#include "bindings/chart_commands.h"
#include "bindings/handle.h"

#include "report/changes.h"

static void *compare(const Task *task, GError **error)
{
    return comparison_new(task->run, *(const Run **)task->request, error);
}

static Tcl_Obj *answer_changes(G_GNUC_UNUSED const Task *task, void *product)
{
    g_autoptr(Comparison) comparison = product;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    Tcl_Obj *changes = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Record record = change_record(comparison, comparison->changes->pdata[i], strings);
        list_add(changes, record_to_tcl(&record));
    }
    const Record outer = comparison_record(comparison, strings);
    Tcl_Obj *result = record_to_tcl(&outer);
    dict_put(result, "changes", changes);
    return result;
}

int handle_diff(const Call *call)
{
    static const TaskKind kind = {compare, answer_changes, (GDestroyNotify)comparison_free};
    Workspace *other = handle_workspace_named(call->interp, call->words[0]);
    if (!other)
        return TCL_ERROR;
    Task *task = handle_task_new(call, &kind, sizeof(const Run *));
    *(const Run **)task->request = task_borrow(task, other);
    return job_submit(task);
}

int chart_widget_align(const Call *call)
{
    ChartWidget *widget = call->self;
    ChartWidget *other = chart_widget_named(call->interp, call->words[0]);
    if (!other)
        return TCL_ERROR;
    if (!widget->workspace || !other->workspace || widget == other)
        return fail(call->interp, "Aligning needs two charts, each with a run.");
    chart_align(widget->chart, other->chart);
    chart_widget_redraw(widget);
    chart_widget_redraw(other);
    return TCL_OK;
}

int chart_widget_reach(const Call *call)
{
    ChartWidget *widget = call->self;
    Interval reach;
    if (!bounded_nanos_from_tcl(call->interp, call->words[0], &reach.start) ||
        !bounded_nanos_from_tcl(call->interp, call->words[1], &reach.end))
        return TCL_ERROR;
    chart_set_reach(widget->chart, reach);
    chart_widget_redraw(widget);
    return TCL_OK;
}
