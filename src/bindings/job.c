#include "bindings/job.h"

#include "base/progress.h"
#include "bindings/handle.h"
#include "bindings/object.h"

enum { REAP_MILLISECONDS = 5 };

typedef struct {
    Task *task;            /* NULL once the job has ended */
    GThread *thread;       /* NULL once the task is done */
    GAsyncQueue *finished; /* gets the job as the thread's last act */
    Progress progress;
    void *product;
    GError *error;
    Tcl_Obj *result;
    Tcl_TimerToken reaper; /* of one that was closed while it ran */
} Job;

/* Each Tcl thread has its own runs and jobs. */
static _Thread_local GSList *running;
static _Thread_local Job *being_made;

static void *work(void *data)
{
    Job *job = data;
    progress_attach(&job->progress);
    job->product = job->task->kind->perform(job->task, &job->error);
    g_async_queue_push(job->finished, job);
    return NULL;
}

static void set_result(Job *job, Tcl_Obj *result)
{
    job->result = result;
    Tcl_IncrRefCount(result);
}

static void abandon(void *data);

static void join(Job *job)
{
    if (job->thread)
        g_thread_join(g_steal_pointer(&job->thread));
}

/* Waits for the thread, and lets go of the runs. */
static void end(Job *job)
{
    if (!job->task)
        return;
    join(job);
    const TaskKind *kind = job->task->kind;
    if (job->product && !job->progress.cancelled)
        set_result(job, kind->answer(job->task, job->product));
    else if (job->product && kind->free_product)
        kind->free_product(job->product);
    g_clear_pointer(&job->task, task_free);
    running = g_slist_remove(running, job);
    Tcl_DeleteExitHandler(abandon, job);
}

static void job_free(Job *job)
{
    g_clear_pointer(&job->reaper, Tcl_DeleteTimerHandler);
    g_async_queue_unref(job->finished);
    g_clear_error(&job->error);
    if (job->result)
        Tcl_DecrRefCount(job->result);
    g_free(job);
}

/* Even at exit a job is waited for, so that it leaves no file half written. */
static void abandon(void *data)
{
    Job *job = data;
    job->progress.cancelled = true;
    end(job);
    if (job->reaper)
        job_free(job);
}

static bool is_done(Job *job, guint64 patience)
{
    if (job->thread && g_async_queue_timeout_pop(job->finished, patience))
        join(job);
    return !job->thread;
}

/* Closing never waits for the work to notice. */
static void free_when_done(void *data)
{
    Job *job = data;
    job->progress.cancelled = true;
    job->reaper = NULL;
    if (!is_done(job, 0)) {
        job->reaper = Tcl_CreateTimerHandler(REAP_MILLISECONDS, free_when_done, job);
        return;
    }
    end(job);
    job_free(job);
}

int job_submit(Task *task)
{
    Job *job = g_steal_pointer(&being_made);
    if (!job)
        return task_perform(task);
    job->task = task;
    running = g_slist_prepend(running, job);
    Tcl_CreateExitHandler(abandon, job);
    job->thread = g_thread_new("job", work, job);
    return TCL_OK;
}

static Job *job_reading(const Workspace *workspace)
{
    for (const GSList *link = running; link; link = link->next) {
        if (g_ptr_array_find(((Job *)link->data)->task->workspaces, workspace, NULL))
            return link->data;
    }
    return NULL;
}

bool jobs_hold(const Workspace *workspace)
{
    return job_reading(workspace) != NULL;
}

void jobs_stop(const Workspace *workspace)
{
    for (Job *job; (job = job_reading(workspace));)
        abandon(job);
}

static int wait_for(const Call *call)
{
    uint32_t milliseconds = 0;
    if (!count_from_tcl(call->interp, call->words[0], &milliseconds))
        return TCL_ERROR;
    return succeed(call->interp,
                   Tcl_NewBooleanObj(is_done(object_thing(call), (guint64)milliseconds * 1000)));
}

static int progress(const Call *call)
{
    const Job *job = object_thing(call);
    return succeed(call->interp, Tcl_NewDoubleObj(job->thread ? job->progress.share : 1));
}

static int result(const Call *call)
{
    Job *job = object_thing(call);
    end(job);
    if (job->result)
        return succeed(call->interp, job->result);
    return job->progress.cancelled ? fail(call->interp, "The run was closed.")
                                   : fail_with(call->interp, job->error);
}

int job_create(G_GNUC_UNUSED void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const Subcommand subcommands[] = {
        {"close", NULL, 0, 0, object_close},
        {"progress", NULL, 0, 0, progress},
        {"result", NULL, 0, 0, result},
        {"wait", "milliseconds", 1, 1, wait_for},
        {0},
    };
    static const ObjectKind kind = {"job", subcommands, free_when_done};
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "object subcommand ?arg ...?");
        return TCL_ERROR;
    }
    if (!object_exists(interp, objv[1]) && !handle_workspace_named(interp, objv[1]))
        return TCL_ERROR;
    Job *job = being_made = g_new0(Job, 1);
    job->finished = g_async_queue_new();
    const int code = Tcl_EvalObjv(interp, objc - 1, objv + 1, 0);
    being_made = NULL;
    if (code != TCL_OK) {
        job_free(job);
        return code;
    }
    if (!job->task)
        set_result(job, Tcl_GetObjResult(interp));
    return succeed(interp, object_new(interp, &kind, NULL, job));
}
