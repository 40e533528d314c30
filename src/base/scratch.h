/* Temporary files and folders, which must not outlive a program that is interrupted. Any thread. */
#pragma once

#include <glib.h>

/* Creates a file for writing, under a name made by replacing the XXXXXX in `path`. Returns its
 * descriptor, or -1 with errno set. */
int scratch_file_new(char *path);

/* A folder for files alone, among the system's temporary files. The caller frees the path. */
char *scratch_folder_new(GError **error);

/* Removes either, if it is still there under that name. */
void scratch_remove(const char *path);

/* Removes them all before the program ends. Whoever wants another then waits for ever. */
void scratch_abandon(void);
