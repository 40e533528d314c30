/* What the commands of the command line share. */
#pragma once

#include "analysis/plan/playhead.h"
#include "analysis/workspace.h"
#include "cli/command.h"
#include "cli/status_line.h"
#include "cli/terminal.h"
#include "draw/view.h"
#include "query/matches.h"
#include "report/writer.h"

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

/* `options` are the command's own, and may be NULL. With --help, it prints that and exits. */
bool arguments_parse(Arguments *arguments, const Command *command, const GOptionEntry *options,
                     int argc, char **argv, GError **error);

bool is_help_option(const char *word);

/* `more` may be NULL. */
void options_append(GArray *options, const GOptionEntry *more);

/* NULL unless the word is one of these options, and that takes a value. */
const GOptionEntry *option_with_value(const GOptionEntry *options, const char *word);

/* Fails if the parsed options would write over a log, or over a file that another option names. */
bool outputs_spare_inputs(const Command *command, const GOptionEntry *options, GStrv logs,
                          GError **error);

/* For "[QUERY] LOG...": the first word is a query if more follow and it names no file. */
const char *arguments_optional_query(const Arguments *arguments, GStrv *paths);

/* Opens the logs and names their fields, but reads no more than shows the first one's format.
 * No timeline is kept up, unless the caller asks for it. */
Workspace *open_logs(const Arguments *arguments, GStrv paths, GError **error);

/* Loads to the end and prints the warnings. The line of progress then names the `next` work. */
bool finish_loading(Workspace *workspace, const char *next, GError **error);

Workspace *load_logs(const Arguments *arguments, GStrv paths, const char *next, GError **error);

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

/* Calls a procedure of runview::window with its own values, of which NULL is empty, the options of
 * runview::open, "--" and the logs. Returns only if that fails. */
ExitStatus open_window(const Arguments *arguments, const char *procedure, const char *const *own,
                       size_t own_count, GError **error);

/* plan.c */
bool needs_plan(const Run *run, GError **error);
/* `chosen` may be NULL for all. */
void print_tokens(const Playhead *playhead, const Bitset *chosen, OutputFormat format);

/* Prints those that come after the first `printed`, and returns how many there are. */
guint print_warnings(const Run *run, guint printed);

ExitStatus usage_error(GError **error, const char *message);
