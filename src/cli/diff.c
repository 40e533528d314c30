/* runview diff */
#include "cli/cli.h"

#include "report/changes.h"

static void print_changes(const Comparison *comparison, OutputFormat format)
{
    if (format == FORMAT_TEXT) {
        g_autoptr(GString) text = g_string_new(NULL);
        comparison_describe(text, comparison);
        fputs(text->str, stdout);
        return;
    }
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    const Record outer = comparison_record(comparison, strings);
    Record record = change_record(comparison, NULL, strings);
    Writer *writer =
        writer_new(stdout, format, &record, format == FORMAT_JSON ? &outer : NULL, "changes");
    for (guint i = 0; i < comparison->changes->len; i++) {
        record = change_record(comparison, comparison->changes->pdata[i], strings);
        writer_add(writer, &record);
    }
    writer_finish(writer);
}

static Workspace *load_side(const Arguments *arguments, RunSide side, GError **error)
{
    return load_logs(arguments, (char *[]){arguments->words[side], NULL}, "Comparing", error);
}

ExitStatus run_diff(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    gboolean in_window = FALSE;
    gboolean fails = FALSE;
    const GOptionEntry options[] = {
        {"window", 0, 0, G_OPTION_ARG_NONE, &in_window, "Show the runs one above the other", NULL},
        {"exit-code", 0, 0, G_OPTION_ARG_NONE, &fails,
         "Exit with 1 if there is a change that is not tentative", NULL},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (g_strv_length(arguments.words) != BOTH_SIDES)
        return usage_error(error, "Give two logs: the old run and the new one.");
    if (g_str_equal(arguments.words[SIDE_OLD], "-") && g_str_equal(arguments.words[SIDE_NEW], "-"))
        return usage_error(error, "Only one of the runs can come from standard input.");
    if (in_window)
        return open_window(&arguments, "compare", NULL, 0, error);
    g_autoptr(Workspace) old = load_side(&arguments, SIDE_OLD, error);
    g_autoptr(Workspace) new = old ? load_side(&arguments, SIDE_NEW, error) : NULL;
    g_autoptr(Comparison) comparison = new ? comparison_new(old->run, new->run, error) : NULL;
    if (!comparison)
        return EXIT_TROUBLE;
    print_changes(comparison, arguments.format);
    const GPtrArray *changes = comparison->changes;
    return fails && changes->len > 0 && !((const Change *)changes->pdata[0])->tentative
               ? EXIT_PROBLEMS
               : EXIT_FINE;
}
