/* The commands that hand over to Tcl: a user's script, and the window. */
#include "cli/cli.h"

#include "base/error.h"
#include "bindings/shell.h"

#include <stdio.h>

ExitStatus run_script(const Command *command, int argc, char **argv, GError **error)
{
    /* Everything after the script's name is the script's. */
    g_auto(Arguments) arguments = {0};
    if (arguments_parse(&arguments, command, NULL, MIN(argc, 2), (char *[]){argv[0], argv[1], NULL},
                        error))
        shell_run(argv[1], (const char *const *)argv + 2, error);
    return EXIT_TROUBLE;
}

ExitStatus open_window(const Arguments *arguments, const char *procedure, const char *const *own,
                       size_t own_count, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, (char *)procedure);
    for (size_t i = 0; i < own_count; i++)
        g_ptr_array_add(words, (char *)(own[i] ? own[i] : ""));
    g_ptr_array_extend(words, arguments->load_words, NULL, NULL);
    g_ptr_array_add(words, "--");
    for (char **word = arguments->words; *word; word++)
        g_ptr_array_add(words, *word);
    g_ptr_array_add(words, NULL);
    shell_run(NULL, (const char *const *)words->pdata, error);
    return EXIT_TROUBLE;
}

static bool is_mistaken_command(const Arguments *arguments)
{
    const char *first = arguments->words[0];
    return first && !arguments->load.follow && !strpbrk(first, "./-") &&
           !g_file_test(first, G_FILE_TEST_EXISTS);
}

/* Such as in "runview run.log check", or "runview --format csv search ...". */
static bool refuse_late_command(char **argv, GError **error)
{
    for (char **word = argv + 1; *word; word++) {
        char **rest = word;
        const Command *named = command_find(&rest);
        const bool is_value =
            g_str_equal(word[-1], "--reader") || g_str_equal(word[-1], "--stop-when");
        if (named != &root_command && !is_value && !g_file_test(*word, G_FILE_TEST_EXISTS)) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                        "The command comes first: runview %s %s", named->name, named->arguments);
            return true;
        }
    }
    return false;
}

ExitStatus run_window(const Command *command, int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {0};
    gboolean version = FALSE;
    g_autofree char *stop_when = NULL;
    g_autofree char *rules = NULL;
    const GOptionEntry options[] = {
        {"rules", 0, 0, G_OPTION_ARG_FILENAME, &rules, "Check these rules too, and edit them",
         "FILE"},
        {"stop-when", 0, 0, G_OPTION_ARG_FILENAME, &stop_when,
         "While following or replaying, freeze the view at a match", "QUERY"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    if (refuse_late_command(argv, error) ||
        !arguments_parse(&arguments, command, options, argc, argv, error))
        return EXIT_TROUBLE;
    if (version) {
        puts("runview " RUNVIEW_VERSION);
        return EXIT_FINE;
    }
    if (is_mistaken_command(&arguments)) {
        g_autofree char *advice = advise_on_word(command, arguments.words[0]);
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "\"%s\" is neither a file nor a command; %s", arguments.words[0], advice);
        return EXIT_TROUBLE;
    }
    g_autofree char *fields = arguments.fields ? g_strjoinv("\n", arguments.fields) : NULL;
    const char *own[] = {arguments.view_path, fields, stop_when, rules};
    return open_window(&arguments, "main", own, G_N_ELEMENTS(own), error);
}
