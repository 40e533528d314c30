#include "bindings/task.h"

typedef struct {
    void *thing;
    GDestroyNotify free;
} Belonging;

Task *task_new(Tcl_Interp *interp, const TaskKind *kind, Workspace *workspace, size_t request_size)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.interp = interp,
                   .kind = kind,
                   .workspaces = g_ptr_array_new(),
                   .belongings = g_array_new(FALSE, FALSE, sizeof(Belonging))};
    task->request = task_keep(task, g_malloc0(request_size), g_free);
    task->run = task_borrow(task, workspace);
    return task;
}

void task_free(Task *task)
{
    for (guint i = task->belongings->len; i-- > 0;) {
        const Belonging *belonging = &g_array_index(task->belongings, Belonging, i);
        belonging->free(belonging->thing);
    }
    g_array_unref(task->belongings);
    g_ptr_array_unref(task->workspaces);
    g_free(task);
}

const Run *task_borrow(Task *task, Workspace *workspace)
{
    Loan *loan = task_keep(task, loan_new(workspace), (GDestroyNotify)loan_unref);
    task->loan = task->loan ? task->loan : loan;
    g_ptr_array_add(task->workspaces, workspace);
    return &loan->run;
}

void *task_keep(Task *task, void *thing, GDestroyNotify free_thing)
{
    if (thing)
        g_array_append_vals(task->belongings, &(Belonging){thing, free_thing}, 1);
    return thing;
}

Tcl_Obj *task_answer_nothing(G_GNUC_UNUSED const Task *task, G_GNUC_UNUSED void *product)
{
    return Tcl_NewObj();
}

int task_perform(Task *task)
{
    g_autoptr(Task) owned = task;
    g_autoptr(GError) error = NULL;
    void *product = owned->kind->perform(owned, &error);
    return product ? succeed(owned->interp, owned->kind->answer(owned, product))
                   : fail_with(owned->interp, error);
}
