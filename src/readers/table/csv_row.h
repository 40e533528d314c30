/* Splits one row of CSV or TSV into its cells, and keeps where each was written. */
#pragma once

#include "base/text.h"

typedef struct CsvRow CsvRow;

typedef enum {
    CSV_ROW_WHOLE,
    CSV_ROW_OPEN,      /* it ends inside quotes */
    CSV_ROW_MALFORMED, /* only when strict */
} CsvRowState;

typedef enum {
    QUOTING_STRICT,
    QUOTING_LENIENT, /* a quote where none belongs is taken as it is */
    QUOTING_LITERAL, /* so is one that begins a cell, unless its partner ends the cell */
} Quoting;

CsvRow *csv_row_new(void);
void csv_row_free(CsvRow *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRow, csv_row_free)

CsvRowState csv_row_split(CsvRow *row, Text text, char delimiter, Quoting quoting);

guint csv_row_count(const CsvRow *row);

/* Without quotes, and without the apostrophe that keeps a spreadsheet from running it. */
Text csv_row_value(const CsvRow *row, guint index);

/* The cell as a part of the text that was split, without the spaces around it. */
Text csv_row_written(const CsvRow *row, guint index);

/* A PayloadDecoder for a cell as it was written. */
void csv_decode_cell(GString *cell);
