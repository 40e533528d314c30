/* Loading logs and searching them, as every command does it. */
#include "cli/cli.h"

#include "base/error.h"
#include "query/payload.h"

enum { FORMAT_PATIENCE = G_USEC_PER_SEC / 2, STEP_PATIENCE = G_USEC_PER_SEC / 10 };

/* Which field names are valid depends on the format, so that is given a moment to show. */
static bool await_format(Workspace *workspace, GError **error)
{
    const gint64 deadline = g_get_monotonic_time() + FORMAT_PATIENCE;
    LoadStatus status = LOAD_WAITING;
    while (status == LOAD_WAITING && g_get_monotonic_time() < deadline)
        status = workspace_step(workspace, FORMAT_PATIENCE, error);
    return status != LOAD_FAILED;
}

Workspace *open_logs(const Arguments *arguments, GStrv paths, GError **error)
{
    status_line_begin("Loading");
    g_autoptr(View) view = view_new(arguments->view_file, error);
    g_autoptr(Workspace) workspace =
        view ? workspace_open((const char *const *)paths, &arguments->load, NULL, NULL, error)
             : NULL;
    if (!workspace)
        return NULL;
    workspace->upkeep = KEEP_RUN_ALONE;
    view_name_fields(view, workspace->run);
    for (char **names = arguments->fields; names && *names; names++) {
        if (!field_names_apply(workspace->run, *names, error))
            return NULL;
    }
    return await_format(workspace, error) ? g_steal_pointer(&workspace) : NULL;
}

guint print_warnings(const Run *run, guint printed)
{
    for (; printed < run->warnings->len; printed++)
        complain(run->warnings->pdata[printed]);
    return printed;
}

bool finish_loading(Workspace *workspace, const char *next, GError **error)
{
    LoadStatus status = LOAD_PROGRESSED;
    while (status == LOAD_PROGRESSED || status == LOAD_WAITING) {
        status = workspace_step(workspace, STEP_PATIENCE, error);
        status_line_report(workspace->run->deliveries.count, workspace_progress(workspace));
    }
    if (status == LOAD_FAILED)
        return false;
    print_warnings(workspace->run, 0);
    status_line_begin(next);
    return true;
}

Workspace *load_logs(const Arguments *arguments, GStrv paths, const char *next, GError **error)
{
    g_autoptr(Workspace) workspace = open_logs(arguments, paths, error);
    return workspace && finish_loading(workspace, next, error) ? g_steal_pointer(&workspace) : NULL;
}

Matches *compile_query(const Run *run, const char *query, GError **error)
{
    g_autoptr(GError) cause = NULL;
    QuerySpan where = {0};
    Matches *matches = matches_new(run, query, &where, &cause);
    if (matches)
        return matches;
    g_autoptr(GString) message = g_string_new(NULL);
    text_append_printable(message, text_of(cause->message));
    text_append_pointer(message, text_of(query), where.start, where.end);
    g_set_error_literal(error, RUNVIEW_ERROR, RUNVIEW_ERROR_POINTED, message->str);
    return NULL;
}

bool load_and_search(Found *found, const Arguments *arguments, const char *query, GStrv paths,
                     GError **error)
{
    found->workspace = open_logs(arguments, paths, error);
    found->matches = found->workspace ? compile_query(found->workspace->run, query, error) : NULL;
    return found->matches && finish_loading(found->workspace, "Searching", error) &&
           matches_finish(found->matches, error);
}

void found_clear(Found *found)
{
    g_clear_pointer(&found->matches, matches_unref);
    g_clear_pointer(&found->workspace, workspace_unref);
}
