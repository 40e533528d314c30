/* What a word that is neither a command nor an option was meant to be. */
#include "cli/command.h"

#include "base/likeness.h"

typedef bool Likeness(const char *typed, const char *name);

static bool is_same(const char *typed, const char *name)
{
    return g_ascii_strcasecmp(typed, name) == 0;
}

static bool resembles(const char *typed, const char *name)
{
    return strlen(typed) > 2 && (is_same(typed, name) || names_differ_by_slip(typed, name) ||
                                 g_str_has_prefix(name, typed));
}

/* Such as "--follow", or "--format json" for json. NULL if there is none. */
static char *option_like(const Command *command, const char *typed, Likeness *is_like)
{
    g_autoptr(GArray) options = command_all_options(command);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
        if (is_like(typed, option->long_name))
            return g_strconcat("--", option->long_name, NULL);
        g_auto(GStrv) choices =
            g_strsplit(option->arg_description ? option->arg_description : "", "|", -1);
        if (g_strv_contains((const char *const *)choices, typed))
            return g_strdup_printf("--%s %s", option->long_name, typed);
    }
    return NULL;
}

static void list_takers(GString *list, const Command *command, const char *typed)
{
    g_autofree char *option = option_like(command, typed, is_same);
    if (option)
        g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "",
                               *command->name ? command->name : "the window");
    FOR_EACH_SUBCOMMAND (each, command)
        list_takers(list, each, typed);
}

char *advise_on_word(const Command *command, const char *word)
{
    const char *bare = word + strspn(word, "-");
    g_autofree char *typed = g_strndup(bare, strcspn(bare, "="));
    g_autofree char *option = option_like(command, typed, is_same);
    if (!option)
        option = option_like(command, typed, resembles);
    FOR_EACH_SUBCOMMAND (each, command) {
        if (resembles(typed, command_word(each)) && (bare == word || !option))
            return g_strdup_printf("did you mean \"runview %s\"?", each->name);
    }
    if (option)
        return g_strdup_printf("did you mean %s?", option);
    g_autoptr(GString) takers = g_string_new(NULL);
    if (bare != word)
        list_takers(takers, &root_command, typed);
    g_autofree char *title = command_title(command);
    return takers->len > 0 ? g_strdup_printf("it is for %s.", takers->str)
                           : g_strdup_printf("see \"%s --help\".", title);
}
