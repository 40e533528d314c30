#include "bindings/handle.h"

enum {
    SLICE_MICROSECONDS = 8000, /* of loading, between looks at the user's input */
    REPORT_MILLISECONDS = 60,
    SLOWEST_REPORT_MILLISECONDS = 250,
    HELD_MILLISECONDS = 5, /* between looks at whether jobs still read the run */
};

typedef struct {
    Tcl_Event header;
    Handle *handle;
} WakeEvent;

static LoadStatus step(Handle *handle, gint64 patience)
{
    const LoadStatus status = workspace_step(handle->workspace, patience, &handle->error);
    if (status == LOAD_FINISHED)
        handle->state = handle->error ? HANDLE_FAILED : HANDLE_LOADED;
    return status;
}

static void schedule_work(Handle *handle);
static void work_when_idle(void *data);

static void report(void *data)
{
    Handle *handle = data;
    Tcl_Interp *interp = handle->interp;
    handle->report_timer = NULL;
    if (handle->state == HANDLE_LOADING && jobs_hold(handle->workspace)) {
        handle->report_timer = Tcl_CreateTimerHandler(HELD_MILLISECONDS, report, handle);
        return;
    }
    if (handle->state == HANDLE_LOADING && workspace_holds_back(handle->workspace))
        schedule_work(handle);
    if (handle->state == HANDLE_LOADING && workspace_refresh(handle->workspace)) {
        handle->report_timer = Tcl_CreateTimerHandler(REPORT_MILLISECONDS, report, handle);
        /* Half a sweep would make the chart flicker. */
        if (handle->workspace->timeline_behind) {
            schedule_work(handle);
            return;
        }
    }
    Tcl_Obj *script = Tcl_DuplicateObj(handle->callback);
    Tcl_Obj *name = Tcl_NewObj();
    Tcl_IncrRefCount(script);
    Tcl_GetCommandFullName(interp, handle->command, name);
    list_add(script, name);
    /* The callback may close the handle. */
    Tcl_Preserve(interp);
    const int code = Tcl_EvalObjEx(interp, script, TCL_EVAL_GLOBAL);
    if (code != TCL_OK)
        Tcl_BackgroundException(interp, code);
    Tcl_Release(interp);
    Tcl_DecrRefCount(script);
}

/* Whether a long log has its first deliveries to show. A short one is better shown whole. */
static bool has_first_news(const Handle *handle)
{
    const double progress = workspace_progress(handle->workspace);
    return !handle->has_told_first && handle->workspace->run->deliveries.count > 0 &&
           progress >= 0 && progress < 0.1;
}

/* Each report costs its listener a redrawing, so they thin out while a long log is caught up with.
 */
static int report_delay(const Handle *handle)
{
    const gint64 age = (g_get_monotonic_time() - handle->opened_at) / 1000;
    return workspace_is_caught_up(handle->workspace) || handle->workspace->replays ||
                   workspace_freshness(handle->workspace) != FRESH_ENOUGH
               ? REPORT_MILLISECONDS
               : (int)CLAMP(age + REPORT_MILLISECONDS, REPORT_MILLISECONDS,
                            SLOWEST_REPORT_MILLISECONDS);
}

static void work(void *data)
{
    Handle *handle = data;
    if (jobs_hold(handle->workspace)) {
        if (!handle->work_timer)
            handle->work_timer = Tcl_CreateTimerHandler(HELD_MILLISECONDS, work_when_idle, handle);
        return;
    }
    if (handle->wants_cancel)
        workspace_cancel(handle->workspace);
    const gint64 deadline = g_get_monotonic_time() + SLICE_MICROSECONDS;
    LoadStatus status = LOAD_PROGRESSED;
    while (handle->state == HANDLE_LOADING && status != LOAD_WAITING && !has_first_news(handle) &&
           g_get_monotonic_time() < deadline)
        status = step(handle, SLICE_MICROSECONDS / 4);

    const bool finished = handle->state != HANDLE_LOADING;
    const bool is_urgent = finished || has_first_news(handle);
    handle->has_told_first |= is_urgent;
    if (is_urgent)
        g_clear_pointer(&handle->report_timer, Tcl_DeleteTimerHandler);
    if (!handle->report_timer)
        handle->report_timer =
            Tcl_CreateTimerHandler(is_urgent ? 0 : report_delay(handle), report, handle);
    if (!finished && status != LOAD_WAITING)
        schedule_work(handle);
}

/* Going through both a timer and the idle queue lets input and drawing in between slices. */
static void work_when_idle(void *data)
{
    Handle *handle = data;
    handle->work_timer = NULL;
    Tcl_CancelIdleCall(work, handle);
    if (handle->state == HANDLE_LOADING)
        Tcl_DoWhenIdle(work, handle);
}

static void schedule_work(Handle *handle)
{
    if (!handle->work_timer)
        handle->work_timer = Tcl_CreateTimerHandler(0, work_when_idle, handle);
}

static int on_wake(Tcl_Event *event, int flags)
{
    (void)flags;
    Handle *handle = ((WakeEvent *)event)->handle;
    g_atomic_int_set(&handle->wake_queued, FALSE);
    schedule_work(handle);
    return 1;
}

/* Runs on a worker thread. */
static void wake(void *data)
{
    Handle *handle = data;
    if (!g_atomic_int_compare_and_exchange(&handle->wake_queued, FALSE, TRUE))
        return;
    WakeEvent *event = (WakeEvent *)(void *)Tcl_Alloc(sizeof *event);
    *event = (WakeEvent){{.proc = on_wake}, handle};
    Tcl_ThreadQueueEvent(handle->thread, &event->header, TCL_QUEUE_TAIL);
    Tcl_ThreadAlert(handle->thread);
}

static int is_wake_of(Tcl_Event *event, void *handle)
{
    return event->proc == on_wake && ((WakeEvent *)event)->handle == handle;
}

void handle_cancel(Handle *handle)
{
    handle->wants_cancel = true;
    if (!jobs_hold(handle->workspace))
        workspace_cancel(handle->workspace);
    if (handle->callback)
        schedule_work(handle);
}

/* Workers must not outlive the notifier that they wake. */
static void stop_workers(void *handle)
{
    Workspace *workspace = ((Handle *)handle)->workspace;
    if (workspace->loader)
        jobs_stop(workspace);
    workspace_cancel(workspace);
}

static void handle_free(void *data)
{
    Handle *handle = data;
    if (handle->workspace) {
        stop_workers(handle);
        workspace_unref(handle->workspace);
    }
    Tcl_DeleteExitHandler(stop_workers, handle);
    Tcl_DeleteEvents(is_wake_of, handle);
    Tcl_CancelIdleCall(work, handle);
    g_clear_pointer(&handle->work_timer, Tcl_DeleteTimerHandler);
    g_clear_pointer(&handle->report_timer, Tcl_DeleteTimerHandler);
    if (handle->callback)
        Tcl_DecrRefCount(handle->callback);
    g_clear_error(&handle->error);
    g_clear_pointer(&handle->clocks, clocks_unref);
    g_free(handle);
}

static int handle_command(void *handle, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return dispatch(handle_subcommands, handle, interp, objc, objv);
}

Workspace *handle_workspace_named(Tcl_Interp *interp, Tcl_Obj *name)
{
    Tcl_CmdInfo info;
    if (Tcl_GetCommandInfo(interp, Tcl_GetString(name), &info) && info.objProc == handle_command)
        return ((Handle *)info.objClientData)->workspace;
    fail(interp, "\"%s\" is not a handle from runview::open.", Tcl_GetString(name));
    return NULL;
}

typedef struct {
    LoadOptions options;
    Tcl_Obj *callback;
    int first_path;
} OpenRequest;

static void open_request_clear(OpenRequest *request)
{
    load_options_clear(&request->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenRequest, open_request_clear)

static bool parse_request(Tcl_Interp *interp, int objc, Tcl_Obj *const objv[], OpenRequest *request)
{
    enum { OPTION_END, OPTION_COMMAND, OPTION_ALL, OPTION_FOLLOW };
    static const char *const names[] = {"--",      "-command", "-all",    "-follow",
                                        "-from",   "-last",    "-offset", "-pattern",
                                        "-reader", "-replay",  "-to",     NULL};
    g_autoptr(GError) error = NULL;
    int at = 1;
    for (int option = OPTION_ALL; at < objc && option != OPTION_END && !error;) {
        const char *word = Tcl_GetString(objv[at]);
        if (word[0] != '-' || word[1] == '\0')
            break;
        if (Tcl_GetIndexFromObj(interp, objv[at++], names, "option", TCL_EXACT, &option) != TCL_OK)
            return false;
        if (option == OPTION_END || at == objc)
            break;
        g_autofree char *value = option > OPTION_FOLLOW ? path_from_tcl(objv[at++]) : NULL;
        if (option == OPTION_COMMAND)
            request->callback = objv[at++];
        else
            load_options_set(&request->options, names[option] + 1, value, &error);
    }
    request->first_path = at;
    Tcl_Size words = 0;
    if (error)
        fail_with(interp, error);
    else if (at == objc)
        Tcl_WrongNumArgs(interp, 1, objv, "?option ...? log ?log ...?");
    else if (request->options.follow && !request->callback)
        fail(interp, "Following never ends, so it needs -command.");
    else
        return !request->callback || Tcl_ListObjLength(interp, request->callback, &words) == TCL_OK;
    return false;
}

static void load(Handle *handle, const OpenRequest *request, int objc, Tcl_Obj *const objv[])
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = request->first_path; i < objc; i++)
        g_ptr_array_add(paths, path_from_tcl(objv[i]));
    g_ptr_array_add(paths, NULL);
    handle->workspace = workspace_open((const char *const *)paths->pdata, &request->options,
                                       request->callback ? wake : NULL, handle, &handle->error);
    while (!request->callback && !handle->error && handle->state == HANDLE_LOADING)
        step(handle, G_USEC_PER_SEC);
}

int handle_open(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    g_auto(OpenRequest) request = {0};
    if (!parse_request(interp, objc, objv, &request))
        return TCL_ERROR;
    Handle *handle = g_new(Handle, 1);
    *handle = (Handle){
        .interp = interp, .thread = Tcl_GetCurrentThread(), .opened_at = g_get_monotonic_time()};
    load(handle, &request, objc, objv);
    if (handle->error) {
        fail_with(interp, handle->error);
        handle_free(handle);
        return TCL_ERROR;
    }
    if (request.callback) {
        handle->callback = request.callback;
        Tcl_IncrRefCount(handle->callback);
        Tcl_CreateExitHandler(stop_workers, handle);
        schedule_work(handle);
    }
    static gint opened = 0;
    g_autofree char *name = g_strdup_printf("::runview::run%d", g_atomic_int_add(&opened, 1) + 1);
    handle->command = Tcl_CreateObjCommand(interp, name, handle_command, handle, handle_free);
    return succeed(interp, string_to_tcl(name));
}
