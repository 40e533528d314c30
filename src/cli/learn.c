/* The learn command. Unlike the others, it takes each log as a run of its own. */
#include "cli/cli.h"

#include "analysis/rules/learn.h"
#include "base/files.h"

#include <sys/stat.h>

static bool is_one_of(const char *path, GStrv others)
{
    struct stat status;
    struct stat other;
    for (const bool exists = stat(path, &status) == 0; exists && *others; others++) {
        if (stat(*others, &other) == 0 && other.st_dev == status.st_dev &&
            other.st_ino == status.st_ino)
            return true;
    }
    return false;
}

ExitStatus run_learn(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write the rules here, not to the output",
         "FILE"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (path && is_one_of(path, arguments.words))
        return usage_error(error, "The rules would replace a log; give -o another file.");
    g_autoptr(GPtrArray) workspaces =
        g_ptr_array_new_with_free_func((GDestroyNotify)workspace_unref);
    g_autofree const Run **runs = g_new(const Run *, g_strv_length(arguments.words));
    for (char **log = arguments.words; *log; log++) {
        Workspace *workspace = load_logs(&arguments, (char *[]){*log, NULL}, error);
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
