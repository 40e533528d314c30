/* The options for loading logs, and the loading itself. */
#include "cli/cli.h"

#include "base/error.h"

#include <stdio.h>
#include <unistd.h>

enum { PROGRESS_DELAY = G_USEC_PER_SEC, PROGRESS_INTERVAL = G_USEC_PER_SEC / 10 };

void arguments_clear(Arguments *arguments)
{
    g_free(arguments->reader);
    g_free(arguments->from);
    g_free(arguments->to);
    g_strfreev(arguments->words);
}

bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     guint least_words, int argc, char **argv, GError **error)
{
    const GOptionEntry common[] = {
        {"from", 0, 0, G_OPTION_ARG_STRING, &arguments->from,
         "Load only what was sent from this time on", "TIME"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &arguments->to, "Load only what was sent up to this time",
         "TIME"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &arguments->housekeeping,
         "Keep the middleware's own housekeeping", NULL},
        {"reader", 0, 0, G_OPTION_ARG_STRING, &arguments->reader, "Read the logs as this format",
         "NAME"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->words, NULL, NULL},
        {0},
    };
    g_autofree char *program = g_strjoin(" ", "runview", command->name, NULL);
    g_autofree char *commands = command->name ? g_strdup("") : describe_commands();
    g_autofree char *description =
        g_strdup_printf("%s%sA LOG may be compressed; - is standard input.\nExample: runview %s\n",
                        commands, *commands ? "\n" : "", command->example);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, description);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "%s; see \"%s --help\".",
                    cause->message, program);
        return false;
    }
    if (!arguments->words)
        arguments->words = g_new0(char *, 1);
    if (g_strv_length(arguments->words) < least_words) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Usage: %s %s", program,
                    command->arguments);
        return false;
    }
    return true;
}

static void show_progress(const Workspace *workspace)
{
    const double progress = workspace_progress(workspace);
    fprintf(stderr, "\rLoading: %s deliveries",
            count_as_caption(workspace->run->deliveries.count).text);
    if (progress >= 0)
        fprintf(stderr, ", %.0f%%", progress * 100);
}

Workspace *load_logs(const Arguments *arguments, GStrv paths, GError **error)
{
    LoadOptions options = {.reader = arguments->reader, .housekeeping = arguments->housekeeping};
    if (!time_range_parse(&options.range, arguments->from, arguments->to, error))
        return NULL;
    g_autoptr(Workspace) workspace =
        workspace_open((const char *const *)paths, &options, NULL, NULL, error);
    if (!workspace)
        return NULL;

    gint64 progress_due =
        isatty(STDERR_FILENO) ? g_get_monotonic_time() + PROGRESS_DELAY : G_MAXINT64;
    bool progress_shown = false;
    LoadStatus status = LOAD_PROGRESSED;
    while (status == LOAD_PROGRESSED || status == LOAD_WAITING) {
        status = workspace_step(workspace, PROGRESS_INTERVAL, error);
        if (g_get_monotonic_time() >= progress_due) {
            show_progress(workspace);
            progress_shown = true;
            progress_due = g_get_monotonic_time() + PROGRESS_INTERVAL;
        }
    }
    if (progress_shown)
        fputs("\r\033[K", stderr);
    if (status == LOAD_FAILED)
        return NULL;
    for (guint i = 0; i < workspace->run->warnings->len; i++)
        complain(workspace->run->warnings->pdata[i]);
    return g_steal_pointer(&workspace);
}
