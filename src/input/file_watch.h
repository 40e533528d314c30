/* Tells when a followed file may have grown, and whether it is still the file that was read. */
#pragma once

#include "base/text.h"

typedef struct FileWatch FileWatch;

FileWatch *file_watch_new(const char *path);
void file_watch_free(FileWatch *watch);

/* Sleeps until something may have changed. Returns false once `interrupt` can be read. */
bool file_watch_wait(FileWatch *watch, int interrupt);

void file_watch_note_read(FileWatch *watch, Text bytes);

/* Whether the bytes that were read last are still where they were, as they are not after a
 * truncation, even if the file has since grown past them. */
bool file_watch_still_holds(const FileWatch *watch, int descriptor);

/* Whether another file has the name now, and its writer has begun to use it. */
bool file_watch_has_successor(const FileWatch *watch, int descriptor);
