/* The help and the man page, which say the same in two layouts. */
#include "cli/command.h"

#include <stdio.h>

enum { PAGE_WIDTH = 80, COMMAND_COLUMN = 11, OPTION_COLUMN = 26 };

static bool takes_logs(const Command *command)
{
    return !(command->takes & TAKES_NO_LOGS);
}

static char *option_synopsis(const GOptionEntry *option)
{
    GString *text = g_string_new(NULL);
    if (option->short_name)
        g_string_append_printf(text, "-%c, ", option->short_name);
    g_string_append_printf(text, "--%s", option->long_name);
    if (option->arg_description)
        g_string_append_printf(text, " %s", option->arg_description);
    return g_string_free(text, FALSE);
}

static char *command_line(const Command *command, const char *words)
{
    g_autofree char *title = command_title(command);
    return g_strchomp(g_strjoin(" ", title, words, NULL));
}

#define FOR_EACH_EXAMPLE(each, command)                                                            \
    for (const Example *(each) = (command)->examples;                                              \
         (each) < (command)->examples + EXAMPLE_LIMIT && (each)->purpose; (each)++)

static void print_wrapped(const char *text, int margin)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int column = margin + printf("%s", words[0]);
    for (char **word = words + 1; *word; word++) {
        if (column + 1 + (int)strlen(*word) > PAGE_WIDTH)
            column = printf("\n%*s%s", margin, "", *word) - 1;
        else
            column += printf(" %s", *word);
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning, int margin)
{
    const int column = printf("  %s", term);
    if (column + 2 > margin)
        printf("\n%*s", margin, "");
    else
        printf("%*s", margin - column, "");
    print_wrapped(meaning, margin);
}

static void print_options(const char *heading, const GOptionEntry *option)
{
    if (option->long_name)
        printf("\n%s:\n", heading);
    for (; option->long_name; option++) {
        g_autofree char *synopsis = option_synopsis(option);
        print_item(synopsis, option->description, OPTION_COLUMN);
    }
}

void print_help(const Command *command)
{
    g_autofree char *usage = command_line(command, command->arguments);
    printf("Usage: %s\n%s\n", usage,
           command == &root_command ? "       runview COMMAND ...\n" : "");
    print_wrapped(command->summary, 0);
    if (command->subcommands)
        puts("\nCommands, each with its own --help:");
    FOR_EACH_SUBCOMMAND (each, command)
        print_item(command_word(each), each->summary, COMMAND_COLUMN);
    g_autoptr(GArray) options = command_options(command);
    print_options("Options", &g_array_index(options, GOptionEntry, 0));
    if (takes_logs(command))
        print_options("Loading (a LOG may be compressed, and - is standard input)",
                      loading_options);
    puts("\nExamples:");
    FOR_EACH_EXAMPLE (example, command) {
        g_autofree char *line = command_line(command, example->words);
        printf("  # %s\n  %s\n", example->purpose, line);
    }
    puts("\n\"man runview\" has the query language and the exit statuses.");
}

/* `literal` text is to be typed, so its hyphens and quotes must not be typeset. */
static void print_roff(const char *before, const char *text, bool literal, const char *after)
{
    g_autoptr(GString) safe = g_string_new(text);
    g_string_replace(safe, "\\", "\\e", 0);
    g_string_replace(safe, "-", "\\-", 0);
    g_string_replace(safe, literal ? "'" : "''", literal ? "\\(aq" : "\\(aq\\(aq", 0);
    printf("%s\\&%s%s\n", before, safe->str, after);
}

static void print_manual_options(const GOptionEntry *option)
{
    for (; option->long_name; option++) {
        g_autofree char *synopsis = option_synopsis(option);
        print_roff(".TP\n\\fB", synopsis, true, "\\fR");
        print_roff("", option->description, false, ".");
    }
}

static void print_manual_command(const Command *command)
{
    g_autofree char *usage = command_line(command, command->arguments);
    print_roff(".SS ", usage, true, "");
    print_roff("", command->summary, false, "");
    g_autoptr(GArray) options = command_options(command);
    print_manual_options(&g_array_index(options, GOptionEntry, 0));
    puts(".PP\n.EX");
    FOR_EACH_EXAMPLE (example, command) {
        g_autofree char *line = command_line(command, example->words);
        print_roff("# ", example->purpose, false, "");
        print_roff("", line, true, "");
    }
    puts(".EE");
    FOR_EACH_SUBCOMMAND (each, command)
        print_manual_command(each);
}

void print_manual_sections(void)
{
    puts(".SH COMMANDS");
    print_manual_command(&root_command);
    puts(".SH LOADING OPTIONS\nThe window and every command that reads logs take these.");
    print_manual_options(loading_options);
}
