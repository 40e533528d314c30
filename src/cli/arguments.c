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

static void add_entries(GArray *entries, const GOptionEntry *more)
{
    for (; more && more->long_name; more++)
        g_array_append_vals(entries, more, 1);
}

static void add_shared_options(GArray *entries, Arguments *arguments, unsigned takes)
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
        LOAD_OPTION("pattern", "REGEX", "Read any text log; the named groups are the fields"),
        {0},
    };
    const GOptionEntry words[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->words, NULL, NULL},
        {0},
    };
    if (takes & TAKES_FORMAT)
        add_entries(entries, format);
    if (takes & TAKES_LIVE)
        add_entries(entries, live);
    if (takes & TAKES_FIELDS)
        add_entries(entries, fields);
    if (!(takes & TAKES_NO_LOGS))
        add_entries(entries, loading);
    add_entries(entries, words);
}

/* NULL unless the word is an option that takes a value. */
static const GOptionEntry *entry_for(const GOptionEntry *entry, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (; entry->long_name; entry++) {
        const char short_form[] = {'-', entry->short_name, '\0'};
        if (entry->arg_description &&
            ((g_str_has_prefix(name, "--") && g_str_equal(name + 2, entry->long_name)) ||
             (entry->short_name && g_str_equal(word, short_form))))
            return entry;
    }
    return NULL;
}

/* GLib would keep only the last value. An option such as "LOG=DURATION" has one for each key. */
static bool check_repeats(const GOptionEntry *entries, char **words, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *words && !g_str_equal(*words, "--"); words++) {
        const GOptionEntry *entry = entry_for(entries, *words);
        if (!entry)
            continue;
        const char *attached = strchr(*words, '=');
        const char *value = attached ? attached + 1 : *++words;
        if (!value)
            break;
        const bool is_keyed =
            entry->arg != G_OPTION_ARG_FILENAME && strchr(entry->arg_description, '=');
        const char *key_end = is_keyed ? strrchr(value, '=') : NULL;
        if (!key_end && entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
            continue;
        char *subject = key_end ? g_strdup_printf("--%s for %.*s", entry->long_name,
                                                  (int)(key_end - value), value)
                                : g_strconcat("--", entry->long_name, NULL);
        if (!g_hash_table_add(seen, subject)) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Give %s only once.", subject);
            return false;
        }
    }
    return true;
}

/* The settings have a format too, and lie in the same folder as the window's own views. */
static GKeyFile *read_view(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = key_file_read(path, error);
    if (!file || (g_key_file_has_key(file, "runview", "format", NULL) &&
                  !g_key_file_has_group(file, "window") && !g_key_file_has_group(file, "recent")))
        return g_steal_pointer(&file);
    g_autofree char *first_group = g_key_file_get_start_group(file);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s is %s.", path,
                first_group ? "not a view that runview saved" : "empty");
    return NULL;
}

bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     int argc, char **argv, GError **error)
{
    g_autofree char *program = g_strjoin(" ", "runview", command->name, NULL);
    g_autofree char *commands = command->name ? g_strdup("") : describe_commands();
    const char *about_logs =
        command->takes & TAKES_NO_LOGS ? "" : "A LOG may be compressed; - is standard input.\n";
    g_autofree char *description =
        g_strdup_printf("%s%s%sExample: runview %s\n", commands, *commands ? "\n" : "", about_logs,
                        command->example);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    GOptionGroup *group = g_option_group_new("main", "", "", arguments, NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, description);
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    add_entries(entries, options);
    add_shared_options(entries, arguments, command->takes);
    g_option_group_add_entries(group, &g_array_index(entries, GOptionEntry, 0));
    if (!check_repeats(&g_array_index(entries, GOptionEntry, 0), argv + 1, error))
        return false;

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
    if (!outputs_spare_inputs(&g_array_index(entries, GOptionEntry, 0), arguments->words, error))
        return false;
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
