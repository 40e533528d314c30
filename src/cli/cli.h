/* What the commands of the command line share. */
#pragma once

#include "analysis/workspace.h"

typedef enum { EXIT_FINE = 0, EXIT_NOTHING_FOUND = 1, EXIT_TROUBLE = 2 } ExitStatus;

typedef struct Command Command;

struct Command {
    const char *name; /* NULL for the window */
    const char *arguments;
    const char *summary;
    const char *example;
    /* argv[0] is the command's name. Sets `error` if it returns EXIT_TROUBLE. */
    ExitStatus (*run)(const Command *command, int argc, char **argv, GError **error);
};

/* The options that every command which loads logs has, and the words that are no options. */
typedef struct {
    char *reader, *from, *to;
    gboolean housekeeping;
    GStrv words;
} Arguments;

void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* `options` are the command's own, and may be NULL. */
bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     guint least_words, int argc, char **argv, GError **error);

/* Loads to the end, with progress on a terminal, and prints the warnings. */
Workspace *load_logs(const Arguments *arguments, GStrv paths, GError **error);

/* One line on standard error. */
void complain(const char *message);

/* The list of commands, for the help. The caller frees it. */
char *describe_commands(void);

ExitStatus run_summary(const Command *command, int argc, char **argv, GError **error);
ExitStatus run_search(const Command *command, int argc, char **argv, GError **error);
ExitStatus run_render(const Command *command, int argc, char **argv, GError **error);
ExitStatus run_script(const Command *command, int argc, char **argv, GError **error);
ExitStatus run_window(const Command *command, int argc, char **argv, GError **error);
