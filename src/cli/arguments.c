/* The options that commands share. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/files.h"
#include "readers/reader.h"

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

const GOptionEntry loading_options[] = {
    LOAD_OPTION("from", "TIME", "Load only what was sent from this time on, such as 16:40:02.5"),
    LOAD_OPTION("to", "TIME", "Load only what was sent up to this time"),
    LOAD_OPTION("last", "DURATION", "Keep only this much before the end, such as 5min"),
    LOAD_OPTION("offset", "LOG=DURATION", "Add this to a log's times; repeat it for others"),
    LOAD_OPTION("all", NULL, "Keep the middleware's own housekeeping"),
    LOAD_OPTION("reader", "READER", "Read the logs as this format, whatever they look like"),
    LOAD_OPTION("pattern", "REGEX", "Read any text log; the named groups are the fields"),
    {0},
};

void options_append(GArray *options, const GOptionEntry *more)
{
    for (; more && more->long_name; more++)
        g_array_append_vals(options, more, 1);
}

static void add_shared_options(GArray *entries, Arguments *arguments, unsigned takes)
{
    const GOptionEntry format[] = {
        {"format", 0, 0, G_OPTION_ARG_CALLBACK, take_format, "The form of the output (text)",
         "text|csv|json|jsonl"},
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
    if (takes & TAKES_FORMAT)
        options_append(entries, format);
    if (takes & TAKES_LIVE)
        options_append(entries, live);
    if (takes & TAKES_FIELDS)
        options_append(entries, fields);
}

const GOptionEntry *option_with_value(const GOptionEntry *options, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (const GOptionEntry *entry = options; entry->long_name; entry++) {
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
        const GOptionEntry *entry = option_with_value(entries, *words);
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

bool is_help_option(const char *word)
{
    return g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "-?");
}

static bool is_option(const GOptionEntry *entries, const char *word)
{
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (g_str_has_prefix(word, "--") && g_str_equal(word + 2, entry->long_name))
            return true;
    }
    return option_with_value(entries, word) != NULL;
}

/* GLib's own complaint suggests nothing. */
static bool refuse_option(const Command *command, const char *word, GError **error)
{
    g_autofree char *advice = advise_on_word(command, word);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Unknown option %s; %s", word, advice);
    return false;
}

/* Answers --help, and refuses unknown options. */
static bool check_names(const Command *command, const GOptionEntry *entries, char **words,
                        GError **error)
{
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if (is_help_option(*words)) {
            print_help(command);
            fflush(stdout);
            exit(EXIT_FINE);
        }
        if (**words == '-' && (*words)[1] && !is_option(entries, *words))
            return refuse_option(command, *words, error);
        if (words[1] && option_with_value(entries, *words) && !strchr(*words, '='))
            words++;
    }
    return true;
}

static bool take_options(Arguments *arguments, const Command *command, const GOptionEntry *entries,
                         int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new("main", "", "", arguments, NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_group_add_entries(group, entries);
    arguments->load_words = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *title = command_title(command);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        if (cause->domain == RUNVIEW_ERROR)
            g_propagate_error(error, g_steal_pointer(&cause));
        else
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "%s; see \"%s --help\".",
                        cause->message, title);
        return false;
    }
    if (!arguments->words)
        arguments->words = g_new0(char *, 1);
    if (g_strv_length(arguments->words) >= command->least_words)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "Usage: %s %s (--help has examples)",
                title, command->arguments);
    return false;
}

/* A query that came after the logs, or that the shell split at its spaces, looks like a missing
 * log. One that is followed may be missing for now. */
static bool check_query_place(const Arguments *arguments, const Command *command, GError **error)
{
    if (!strstr(command->arguments, "QUERY") || arguments->load.follow)
        return true;
    const guint count = g_strv_length(arguments->words);
    for (guint i = MAX(command->least_words - 1, count > 1); i < count; i++) {
        const char *word = arguments->words[i];
        if (g_regex_match_simple("^[a-z]+[:<>=\\[][^/]*$|^[a-z_]+$", word, 0, 0) &&
            !g_file_test(word, G_FILE_TEST_EXISTS)) {
            g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                        "There is no file %s. A query goes before the logs, all in one pair of "
                        "quotes: runview %s %s",
                        word, command->name, command->arguments);
            return false;
        }
    }
    return true;
}

bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     int argc, char **argv, GError **error)
{
    g_autoptr(GArray) list = command->option_sink ? g_array_ref(command->option_sink)
                                                  : g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    options_append(list, options);
    add_shared_options(list, arguments, command->takes);
    if (command->option_sink)
        return false;
    if (!(command->takes & TAKES_NO_LOGS))
        options_append(list, loading_options);
    const GOptionEntry words = {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                .arg_data = &arguments->words};
    g_array_append_val(list, words);
    const GOptionEntry *entries = &g_array_index(list, GOptionEntry, 0);
    if (!check_names(command, entries, argv + 1, error) ||
        !check_repeats(entries, argv + 1, error) ||
        !take_options(arguments, command, entries, argc, argv, error) ||
        !check_query_place(arguments, command, error) ||
        !outputs_spare_inputs(command, entries, arguments->words, error))
        return false;
    arguments->view_file =
        arguments->view_path ? read_view(arguments->view_path, error) : g_key_file_new();
    return arguments->view_file != NULL;
}

static bool is_log(const char *word)
{
    return g_file_test(word, G_FILE_TEST_IS_DIR)
               ? reader_of_folder(word, NULL) != NULL
               : g_str_equal(word, "-") || g_file_test(word, G_FILE_TEST_EXISTS);
}

const char *arguments_optional_query(const Arguments *arguments, GStrv *paths)
{
    const bool has_query = arguments->words[1] && !is_log(arguments->words[0]);
    *paths = arguments->words + has_query;
    return has_query ? arguments->words[0] : "";
}
