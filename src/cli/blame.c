/* The blame command. */
#include "cli/cli.h"

#include "report/blame_records.h"
#include "report/blame_text.h"
#include "report/rules.h"

static void print_table(const Words *words, const Blame *blame)
{
    const Record blank = culprit_row(words, blame, NULL, NULL);
    Writer *writer = writer_new(stdout, FORMAT_CSV, &blank, NULL, NULL);
    for (guint i = 0; i < blame->inquiries->len; i++) {
        const Inquiry *inquiry = blame->inquiries->pdata[i];
        for (guint j = 0; j < inquiry->culprits->len; j++) {
            const Record row =
                culprit_row(words, blame, inquiry, &g_array_index(inquiry->culprits, Culprit, j));
            writer_add(writer, &row);
        }
    }
    writer_finish(writer);
}

static void print_blame(const Blame *blame, OutputFormat format)
{
    g_auto(Words) words = words_new(NULL);
    if (format == FORMAT_TEXT) {
        g_autoptr(GString) text = g_string_new(NULL);
        blame_describe(text, blame);
        fputs(text->str, stdout);
    } else if (format == FORMAT_CSV) {
        print_table(&words, blame);
    } else {
        const Record outer = blame_record(&words, blame, UINT32_MAX);
        const Value causes = culprits_value(&words, blame, blame_main_inquiry(blame));
        Writer *writer = writer_new(stdout, format, NULL, &outer, "causes");
        for (size_t i = 0; i < causes.list.count; i++)
            writer_add(writer, causes.list.items[i].record);
        writer_finish(writer);
    }
}

ExitStatus run_blame(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    g_autofree char *path = NULL;
    g_autofree char *subject = NULL;
    gboolean is_suffix = FALSE;
    gboolean uses_prefixes = FALSE;
    int states = USUAL_STATE_LIMIT;
    const GOptionEntry options[] = {
        {"rules", 0, 0, G_OPTION_ARG_FILENAME, &path, "The contracts", "FILE"},
        {"of", 0, 0, G_OPTION_ARG_FILENAME, &subject,
         "Only this system contract, or this component's guarantee", "NAME"},
        {"suffix", 0, 0, G_OPTION_ARG_NONE, &is_suffix,
         "The logs lack their beginnings (bounded past)", NULL},
        {"prefixes", 0, 0, G_OPTION_ARG_NONE, &uses_prefixes,
         "Always decide on the unaffected prefixes", NULL},
        {"states", 0, 0, G_OPTION_ARG_INT, &states,
         "Call a search undecided after so many states (2,000,000)", "N"},
        {0},
    };
    if (!arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (!path)
        return usage_error(error, "Name the file of contracts with --rules.");
    if (states < 1)
        return usage_error(error, "--states needs a number above 0.");
    g_autoptr(Workspace) workspace = open_logs(&arguments, arguments.words, error);
    g_autoptr(Monitor) monitor = workspace ? rules_open(workspace->run, path, error) : NULL;
    if (!monitor || !finish_loading(workspace, "Assigning blame", error))
        return EXIT_TROUBLE;
    const BlameOptions chosen = {subject, (uint32_t)states, is_suffix, uses_prefixes, false};
    g_autoptr(Blame) blame = blame_new(monitor, &chosen, error);
    if (!blame)
        return EXIT_TROUBLE;
    print_blame(blame, arguments.format);
    return blame_finds_problem(blame) ? EXIT_PROBLEMS : EXIT_FINE;
}
