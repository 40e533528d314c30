/* What the commands of the command line share. */
#pragma once

#include "analysis/plan/playhead.h"
#include "analysis/workspace.h"
#include "draw/view.h"
#include "query/matches.h"
#include "report/writer.h"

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

struct Command {
    const char *name; /* NULL for the window */
    const char *arguments;
    const char *summary;
    const char *example;
    guint least_words;
    unsigned takes;
    CommandRunner *run;
};

typedef struct {
    LoadOptions load;
    GPtrArray *load_words; /* the same options, as runview::open takes them */
    OutputFormat format;
    char *view_path;
    GKeyFile *view_file;
    GStrv fields;
    GStrv words; /* those that are no options */
} Arguments;

void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* `options` are the command's own, and may be NULL. */
bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     int argc, char **argv, GError **error);

/* Fails if the parsed options would write over a log, or over a file that another option names. */
bool outputs_spare_inputs(const GOptionEntry *options, GStrv logs, GError **error);

/* For "[QUERY] LOG...": the first word is a query if more follow and it names no file. */
const char *arguments_optional_query(const Arguments *arguments, GStrv *paths);

/* Opens the logs and names their fields, but reads no more than shows the first one's format. */
Workspace *open_logs(const Arguments *arguments, GStrv paths, GError **error);

/* Loads to the end, with progress on a terminal, and prints the warnings. */
bool finish_loading(Workspace *workspace, GError **error);

Workspace *load_logs(const Arguments *arguments, GStrv paths, GError **error);

/* The message of a mistake goes on with the query and a line that points into it. */
Matches *compile_query(const Run *run, const char *query, GError **error);

/* Logs, loaded, and the deliveries in them that match a query. */
typedef struct {
    Workspace *workspace;
    Matches *matches;
} Found;

/* Checks the query before it loads the logs. */
bool load_and_search(Found *found, const Arguments *arguments, const char *query, GStrv paths,
                     GError **error);
void found_clear(Found *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, found_clear)

/* Called after each batch of lines, and a few times a second while none come. It returns whether
 * to go on, and sets `error` if it fails. */
typedef bool Follower(void *data, bool finished, GError **error);

/* Reads growing logs until they end, the follower stops, or an interrupt comes. */
bool follow_logs(Workspace *workspace, Follower *follower, void *data, GError **error);

static inline bool arguments_are_live(const Arguments *arguments)
{
    return arguments->load.follow || arguments->load.replay_speed > 0;
}

CommandRunner run_blame, run_check, run_learn;

CommandRunner run_energy;

/* diff.c */
CommandRunner run_diff;

/* Calls a procedure of runview::window with its own values, of which NULL is empty, the options of
 * runview::open, "--" and the logs. Returns only if that fails. */
ExitStatus open_window(const Arguments *arguments, const char *procedure, const char *const *own,
                       size_t own_count, GError **error);

/* plan.c */
CommandRunner run_plan;
bool needs_plan(const Run *run, GError **error);
/* `chosen` may be NULL for all. */
void print_tokens(const Playhead *playhead, const Bitset *chosen, OutputFormat format);

/* One line on standard error. */
void complain(const char *message);

/* Prints those that come after the first `printed`, and returns how many there are. */
guint print_warnings(const Run *run, guint printed);

ExitStatus usage_error(GError **error, const char *message);

/* The list of commands, for the help. The caller frees it. */
char *describe_commands(void);

CommandRunner run_summary, run_stats, run_tree, run_search, run_trace, run_render, run_plot,
    run_extract, run_export, run_script, run_window;
