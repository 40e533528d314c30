/* The program's standard streams and signals. What is printed takes the place of the line of
 * progress. An interrupt, a full disk, a closed pipe or a lack of memory ends the program at once,
 * and leaves neither that line nor a temporary file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Before anything is printed. It replaces stdout and stderr, which then have no descriptors. */
void terminal_open(void);

/* Flushes standard output, and fails if any of it was lost. */
bool terminal_close(GError **error);

/* For a command that has a file to write: it goes on after its standard output has failed. */
void terminal_outlast_output(void);

/* Whether standard output has failed or, being a pipe, has lost its reader. */
bool terminal_output_is_lost(void);

/* The first SIGINT or SIGTERM from here on only makes terminal_was_asked_to_stop true. */
void terminal_stop_gently(void);
bool terminal_was_asked_to_stop(void);

/* One line on standard error. */
void complain(const char *message);

/* The same, but only for someone at a terminal; a script has the exit status. */
void hint(const char *message);
