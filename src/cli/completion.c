/* What the shells' completion scripts ask of the program. */
#include "cli/cli.h"

#include "readers/reader.h"

static void offer_choices(const char *choices)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (char **word = words; *word; word++)
        puts(*word);
}

static void offer_readers(void)
{
#define READER(reader)                                                                             \
    extern const Reader reader;                                                                    \
    printf("%s\t%s\n", (reader).name, (reader).title);
#include "readers/reader_table.h"
#undef READER
}

static void offer_values(const GOptionEntry *option)
{
    const char *kind = option->arg_description;
    if (strchr(kind, '|'))
        offer_choices(kind);
    else if (g_str_equal(kind, "DIR"))
        puts(":folders");
    else if (g_str_equal(kind, "FILE") || g_str_has_prefix(kind, "LOG"))
        puts(":files");
    else if (g_str_equal(kind, "READER"))
        offer_readers();
}

static void offer_arguments(const Command *command, guint given)
{
    if (given == 0) {
        FOR_EACH_SUBCOMMAND (each, command)
            printf("%s\t%s\n", command_word(each), each->summary);
    }
    if (command->run == run_plot && given == 0)
        offer_choices("queued|took|period");
    else if (command == &root_command ||
             (!command->subcommands && command->run != run_energy_report))
        puts(":files");
}

void print_completions(char **words)
{
    if (!*words)
        return;
    const guint count = g_strv_length(words);
    const char *typed = g_steal_pointer(&words[count - 1]);
    const Command *command = command_find(&words);
    g_autoptr(GArray) list = command_all_options(command);
    const GOptionEntry *options = &g_array_index(list, GOptionEntry, 0);
    const GOptionEntry *awaiting = NULL;
    guint given = 0;
    for (; *words && !g_str_equal(*words, "--"); words++) {
        given += !awaiting && **words != '-';
        awaiting = awaiting || strchr(*words, '=') ? NULL : option_with_value(options, *words);
    }
    if (!awaiting && strchr(typed, '='))
        awaiting = option_with_value(options, typed);
    if (*words) {
        puts(":files");
    } else if (awaiting) {
        offer_values(awaiting);
    } else if (*typed == '-') {
        for (; options->long_name; options++)
            printf("--%s\t%s\n", options->long_name, options->description);
        puts("--help\tPrint the options, with examples");
    } else {
        offer_arguments(command, given);
    }
}
