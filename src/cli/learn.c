/* The learn command. Unlike the others, it takes each log as a run of its own. */
#include "cli/cli.h"

#include "analysis/rules/learn.h"
#include "base/error.h"
#include "base/files.h"

#include <sys/stat.h>

/* Even learned rules are meant to be edited, so any text may be somebody's work. */
static bool holds_text(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

ExitStatus run_learn(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write the rules here, not to the output",
         "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace that file even if it is not empty",
         NULL},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (path && !force && holds_text(path)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "%s exists; name another file, or replace it with --force.", path);
        return EXIT_TROUBLE;
    }
    g_autoptr(GPtrArray) workspaces =
        g_ptr_array_new_with_free_func((GDestroyNotify)workspace_unref);
    g_autofree const Run **runs = g_new(const Run *, g_strv_length(arguments.words));
    for (char **log = arguments.words; *log; log++) {
        Workspace *workspace = load_logs(&arguments, (char *[]){*log, NULL}, "Learning", error);
        if (!workspace)
            return EXIT_TROUBLE;
        runs[workspaces->len] = workspace->run;
        g_ptr_array_add(workspaces, workspace);
    }
    g_autofree char *rules = rules_learn(runs, workspaces->len, error);
    if (rules && !path)
        fputs(rules, stdout);
    return rules && (!path || file_replace(path, text_of(rules), error)) ? EXIT_FINE : EXIT_TROUBLE;
}
