/* Writes records as a text table, as CSV, as a JSON array or as JSON Lines. */
#pragma once

#include "model/run.h"
#include "report/value.h"

#include <stdio.h>

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_JSONL } OutputFormat;

bool output_format_parse(const char *name, OutputFormat *format, GError **error);

typedef struct Writer Writer;

/* `blank` gives CSV its header. In JSON, `outer` (may be NULL) is an object that holds the array
 * under `key`; in JSON Lines, that whole object is one line. */
Writer *writer_new(FILE *file, OutputFormat format, const Record *blank, const Record *outer,
                   const char *key);
void writer_add(Writer *writer, const Record *record);

/* Makes text show times as the run does, instead of as seconds. */
void writer_use_clock(Writer *writer, const Run *run);

/* Goes on with another array of the outer object, if the format has that. */
void writer_next_array(Writer *writer, const char *key);

/* Hands what is ready to the file. A text table is only ready at the end. */
void writer_flush(Writer *writer);

/* Also frees the writer. Errors are left in the file's error flag. */
void writer_finish(Writer *writer);
