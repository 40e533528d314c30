/* The text of a run's logs. It stays on disk; a sparse index of pages finds each line again.
 * One thread. */
#pragma once

#include "base/text.h"

/* Counts from 1 through all the logs of a run, in the order in which they were read. */
typedef uint32_t LineNumber;
#define LINE_NONE ((LineNumber)0)
#define LINE_LIMIT ((LineNumber)2000000000)

/* Counts a run's logs from 0. */
typedef uint32_t SourceId;

typedef struct {
    SourceId source;
    uint32_t line; /* within that file */
} FilePlace;

/* Some whole lines of a file. */
typedef struct {
    uint64_t offset;
    uint32_t length;
    uint32_t line_count;
    uint32_t fingerprint;
} Page;

typedef struct LogText LogText;

/* Any thread. */
Page page_describe(Text lines, uint64_t offset);

LogText *log_text_new(void);
void log_text_free(LogText *text);

/* Takes over `descriptor`, from which the pages can be read again. */
SourceId log_text_add_source(LogText *text, const char *name, int descriptor);
void log_text_add_page(LogText *text, SourceId source, Page page);

const char *log_text_source_name(const LogText *text, SourceId source);
LineNumber log_text_line_count(const LogText *text);
FilePlace log_text_place(const LogText *text, LineNumber line);

/* The line without its end, valid until the next call. Fails if the file has changed. */
bool log_text_line(LogText *text, LineNumber line, Text *result, GError **error);
