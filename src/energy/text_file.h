/* Reads a file line by line, and words a mistake with its file and line. */
#pragma once

#include "base/text.h"

/* The line has no line end and may be changed. Returns what is wrong with it, or NULL. */
typedef const char *LineTaker(void *data, char *line);

bool text_file_read(const char *path, LineTaker *take, void *data, GError **error);
