/* Files that are written whole or not at all. */
#pragma once

#include "base/text.h"

#include <stdio.h>

/* A file under a temporary name. Freeing it before it is committed leaves the old one as it was. */
typedef struct Draft Draft;

/* Refuses to replace a log that is open. */
Draft *draft_new(const char *path, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

FILE *draft_file(const Draft *draft);
bool draft_commit(Draft *draft, GError **error);

bool file_replace(const char *path, Text contents, GError **error);

/* Refuses a file that is empty, UTF-16 or has CR alone for line ends, and says what to do. */
bool file_check_form(const char *name, Text head, GError **error);

/* An INI file, with or without a byte order mark. Groups and keys come in lower case, and values
 * without trailing spaces, except those that key_file_write escaped. */
GKeyFile *key_file_read(const char *path, GError **error);
/* The same with the keys as written, for those that hold the user's own names. */
GKeyFile *key_file_read_cased(const char *path, GError **error);
bool key_file_write(const char *path, GKeyFile *file, GError **error);
