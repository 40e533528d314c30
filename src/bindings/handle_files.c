/* A handle's subcommands that write files. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "analysis/excerpt.h"
#include "bindings/results.h"
#include "report/chrome_export.h"

typedef struct {
    PictureRequest picture;
    View *view;
} Rendering;

static void rendering_clear(void *data)
{
    Rendering *rendering = data;
    picture_request_clear(&rendering->picture);
    g_clear_pointer(&rendering->view, view_free);
}

static void *render(const Task *task, GError **error)
{
    Rendering *rendering = task->request;
    return picture_write(task->run, task->loan->workspace.timeline,
                         g_steal_pointer(&rendering->view), &rendering->picture.options, error)
               ? rendering
               : NULL;
}

int handle_render(const Call *call)
{
    static const TaskKind kind = {render, task_answer_nothing, NULL};
    g_autoptr(Task) task = handle_task_new(call, &kind, sizeof(Rendering));
    Rendering *rendering = task_keep(task, task->request, rendering_clear);
    PictureOptions *options = &rendering->picture.options;
    if (!picture_request_parse(&rendering->picture, call, 0, handle_workspace(call)))
        return TCL_ERROR;
    rendering->view =
        view_from_tcl(call->interp, rendering->picture.arrangement, handle_workspace(call)->run);
    if (!rendering->view)
        return TCL_ERROR;
    view_name_fields(rendering->view, &task->loan->run);
    /* The script may go on with its hits, and move its playhead. */
    if (options->hits)
        options->hits =
            task_keep(task, matches_freeze(options->hits), (GDestroyNotify)matches_unref);
    return (options->playhead ? task_perform : job_submit)(g_steal_pointer(&task));
}

typedef struct {
    char *path;
    Interval range;
} Saving;

static int save(const Call *call, const TaskKind *kind, Tcl_Obj *path, Interval range)
{
    Task *task = handle_task_new(call, kind, sizeof(Saving));
    *(Saving *)task->request = (Saving){task_keep(task, path_from_tcl(path), g_free), range};
    return job_submit(task);
}

static void *extract(const Task *task, GError **error)
{
    Saving *saving = task->request;
    return excerpt_write(&task->loan->workspace, saving->range, saving->path, error) ? saving
                                                                                     : NULL;
}

int handle_extract(const Call *call)
{
    static const TaskKind kind = {extract, task_answer_nothing, NULL};
    Interval range = {0, 0};
    if (call->count == 2)
        return fail(call->interp, "Give two times, or none.");
    if (call->count == 3 && (!nanos_from_tcl(call->interp, call->words[1], &range.start) ||
                             !nanos_from_tcl(call->interp, call->words[2], &range.end)))
        return TCL_ERROR;
    return save(call, &kind, call->words[0], range);
}

static void *export(const Task *task, GError **error)
{
    Saving *saving = task->request;
    return chrome_export(task->run, saving->path, error) ? saving : NULL;
}

int handle_export(const Call *call)
{
    static const TaskKind kind = {export, task_answer_nothing, NULL};
    if (call->count == 2 && !g_str_equal(Tcl_GetString(call->words[0]), "-o"))
        return fail(call->interp, "Give the file alone, or after -o.");
    return save(call, &kind, call->words[call->count - 1], (Interval){0, 0});
}
