/* The table of commands, and what is made from it: the help, the man page and completion. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_FINE = 0,
    EXIT_NOTHING_FOUND = 1,
    EXIT_PROBLEMS = 1,
    EXIT_TROUBLE = 2
} ExitStatus;

typedef struct Command Command;

/* argv[0] is the command's name. Sets `error` if it returns EXIT_TROUBLE. */
typedef ExitStatus CommandRunner(const Command *command, int argc, char **argv, GError **error);

/* Bits for the shared options that a command has besides those for loading. */
enum { TAKES_FORMAT = 1, TAKES_LIVE = 2, TAKES_FIELDS = 4, TAKES_NO_LOGS = 8 };

typedef struct {
    const char *purpose;
    const char *words; /* after "runview" and the command's name */
} Example;

enum { EXAMPLE_LIMIT = 4 };

struct Command {
    const char *name; /* with its parent's, as in "energy add"; empty for the window */
    const char *arguments;
    const char *summary;
    Example examples[EXAMPLE_LIMIT];
    guint least_words;
    unsigned takes;
    CommandRunner *run;
    const Command *subcommands; /* up to one without a name */
    GArray *option_sink;        /* if set, arguments_parse only puts the options there, and fails */
};

/* The window, whose subcommands are all the others. */
extern const Command root_command;

#define FOR_EACH_SUBCOMMAND(each, parent)                                                          \
    for (const Command *(each) = (parent)->subcommands; (each) && (each)->name; (each)++)

/* The last word of its name. */
const char *command_word(const Command *command);

/* "runview" and its name. The caller frees it. */
char *command_title(const Command *command);

/* The command that the first words name, past which `words` is moved. */
const Command *command_find(char ***words);

/* Of GOptionEntry, but for those for loading; only the texts in them can be used. A value described
 * as "a|b" is one of those words. */
GArray *command_options(const Command *command);

/* The same with those for loading, if it takes them. */
GArray *command_all_options(const Command *command);

/* These end with an entry without a name. */
extern const GOptionEntry loading_options[];

/* help.c */
void print_help(const Command *command);
void print_manual_sections(void);

/* advice.c: the rest of a sentence that says what is wrong with `word`: which command or option was
 * probably meant, or else where to look. The caller frees it. */
char *advise_on_word(const Command *command, const char *word);

/* completion.c: what may stand in place of the last word, one a line, with a tab and what it does.
 * The line ":files" or ":folders" stands for those. */
void print_completions(char **words);

CommandRunner run_blame, run_check, run_diff, run_energy_add, run_energy_record, run_energy_report,
    run_export, run_extract, run_learn, run_plan, run_plot, run_render, run_script, run_search,
    run_stats, run_summary, run_trace, run_tree, run_window;
