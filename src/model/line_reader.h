/* Reads a run's lines back from disk, through a cache of pages. Each thread needs its own. */
#pragma once

#include "model/log_text.h"

typedef struct LineReader LineReader;

LineReader *line_reader_new(const LogText *text, guint cached_pages);
void line_reader_free(LineReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineReader, line_reader_free)

/* The line without its end, valid until the next call. Fails if the file has changed. */
bool line_reader_get(LineReader *reader, LineNumber line, Text *result, GError **error);

/* Likewise, with its end. */
bool line_reader_get_whole(LineReader *reader, LineNumber line, Text *result, GError **error);

/* The log of the line that was last got. */
SourceId line_reader_source(const LineReader *reader);
