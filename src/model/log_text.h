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
    uint32_t skip;  /* for a PageRemaker: the text made from the offset on has so much before it */
    uint32_t state; /* likewise: what it needs to know to begin at the offset */
} Page;

/* Makes a page's lines again from a file that holds them in another form. Any thread. */
typedef bool PageRemaker(int descriptor, const Page *page, char *bytes);

typedef struct {
    Page page;
    LineNumber first_line;
    FilePlace first_place;
} PageEntry;

typedef struct LogText LogText;

/* Any thread. */
Page page_describe(Text lines, uint64_t offset);

LogText *log_text_new(void);
void log_text_free(LogText *text);

/* Takes over `descriptor`, from which the pages can be read again. */
SourceId log_text_add_source(LogText *text, const char *name, int descriptor);

/* The start of the source's first line, which the piece before it held. It counts in the length
 * of the first page, but not in its offset. */
void log_text_set_lead(LogText *text, SourceId source, Text lead);
void log_text_set_remaker(LogText *text, SourceId source, PageRemaker *remake);
void log_text_add_page(LogText *text, SourceId source, Page page);

const char *log_text_source_name(const LogText *text, SourceId source);
LineNumber log_text_line_count(const LogText *text);
FilePlace log_text_place(const LogText *text, LineNumber line);

/* Reads "120" or "run.log:120". Without a file, it is the first that has such a line. */
LineNumber log_text_find_line(const LogText *text, const char *place, GError **error);

/* For reading the text again. */
guint log_text_page_of(const LogText *text, LineNumber line);
const PageEntry *log_text_page(const LogText *text, guint index);

/* Fills `bytes` with the page. Returns false if the file no longer holds it. */
bool log_text_read_page(const LogText *text, const PageEntry *entry, char *bytes);
