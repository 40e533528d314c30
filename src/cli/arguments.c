/* The options that commands share. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/files.h"

void arguments_clear(Arguments *arguments)
{
    load_options_clear(&arguments->load);
    g_clear_pointer(&arguments->load_words, g_ptr_array_unref);
    g_clear_pointer(&arguments->view_file, g_key_file_unref);
    g_free(arguments->view_path);
    g_strfreev(arguments->fields);
    g_strfreev(arguments->words);
}

ExitStatus usage_error(GError **error, const char *message)
{
    g_set_error_literal(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, message);
    return EXIT_TROUBLE;
}

static gboolean take_load_option(const char *option, const char *value, void *data, GError **error)
{
    Arguments *arguments = data;
    g_ptr_array_add(arguments->load_words, g_strdup(option + 1));
    if (value)
        g_ptr_array_add(arguments->load_words, g_strdup(value));
    return load_options_set(&arguments->load, option + 2, value, error);
}

static gboolean take_format(const char *option, const char *value, void *arguments, GError **error)
{
    (void)option;
    return output_format_parse(value, &((Arguments *)arguments)->format, error);
}

#define LOAD_OPTION(name, value, help)                                                             \
    {                                                                                              \
        name, 0, (value) != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,                  \
            G_OPTION_ARG_CALLBACK, take_load_option, help, value                                   \
    }

static void add_shared_options(GOptionGroup *group, Arguments *arguments, unsigned takes)
{
    const GOptionEntry format[] = {
        {"format", 0, 0, G_OPTION_ARG_CALLBACK, take_format,
         "text (the default), csv, json or jsonl", "FORMAT"},
        {0},
    };
    const GOptionEntry live[] = {
        LOAD_OPTION("follow", NULL, "Keep reading as the logs grow"),
        LOAD_OPTION("replay", "SPEED", "Read at the pace of the log's clock; 1 is real time"),
        {0},
    };
    const GOptionEntry fields[] = {
        {"fields", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->fields,
         "Name a message's payload fields", "MESSAGE=A,B"},
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &arguments->view_path,
         "Use a saved view's field names, and for a chart its arrangement", "FILE"},
        {0},
    };
    const GOptionEntry loading[] = {
        LOAD_OPTION("from", "TIME", "Load only what was sent from this time on"),
        LOAD_OPTION("to", "TIME", "Load only what was sent up to this time"),
        LOAD_OPTION("last", "DURATION", "Keep only this much before the end, such as 5min"),
        LOAD_OPTION("offset", "LOG=DURATION", "Add this to a log's times"),
        LOAD_OPTION("all", NULL, "Keep the middleware's own housekeeping"),
        LOAD_OPTION("reader", "NAME", "Read the logs as this format"),
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->words, NULL, NULL},
        {0},
    };
    if (takes & TAKES_FORMAT)
        g_option_group_add_entries(group, format);
    if (takes & TAKES_LIVE)
        g_option_group_add_entries(group, live);
    if (takes & TAKES_FIELDS)
        g_option_group_add_entries(group, fields);
    g_option_group_add_entries(group, loading);
}

/* The settings have a format too, and lie in the same folder as the window's own views. */
static GKeyFile *read_view(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = key_file_read(path, error);
    if (!file || (g_key_file_has_key(file, "runview", "format", NULL) &&
                  !g_key_file_has_group(file, "window") && !g_key_file_has_group(file, "recent")))
        return g_steal_pointer(&file);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s is not a view that runview saved.",
                path);
    return NULL;
}

bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     int argc, char **argv, GError **error)
{
    g_autofree char *program = g_strjoin(" ", "runview", command->name, NULL);
    g_autofree char *commands = command->name ? g_strdup("") : describe_commands();
    g_autofree char *description =
        g_strdup_printf("%s%sA LOG may be compressed; - is standard input.\nExample: runview %s\n",
                        commands, *commands ? "\n" : "", command->example);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    GOptionGroup *group = g_option_group_new("main", "", "", arguments, NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, description);
    if (options)
        g_option_group_add_entries(group, options);
    add_shared_options(group, arguments, command->takes);

    arguments->load_words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        if (cause->domain == RUNVIEW_ERROR)
            g_propagate_error(error, g_steal_pointer(&cause));
        else
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "%s; see \"%s --help\".",
                        cause->message, program);
        return false;
    }
    if (!arguments->words)
        arguments->words = g_new0(char *, 1);
    if (g_strv_length(arguments->words) < command->least_words) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Usage: %s %s", program,
                    command->arguments);
        return false;
    }
    arguments->view_file =
        arguments->view_path ? read_view(arguments->view_path, error) : g_key_file_new();
    return arguments->view_file != NULL;
}

const char *arguments_optional_query(const Arguments *arguments, GStrv *paths)
{
    const char *first = arguments->words[0];
    const bool is_log = g_str_equal(first, "-") || (g_file_test(first, G_FILE_TEST_EXISTS) &&
                                                    !g_file_test(first, G_FILE_TEST_IS_DIR));
    const bool has_query = arguments->words[1] && !is_log;
    *paths = arguments->words + has_query;
    return has_query ? first : "";
}
