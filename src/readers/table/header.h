/* The row that names the columns of a CSV table. Any thread. */
#pragma once

#include "readers/table/column.h"
#include "readers/table/csv_row.h"

/* More lines before the header are a banner, which gets a warning. */
enum { TITLE_LINE_LIMIT = 8 };

typedef struct {
    char delimiter; /* 0 until a header is found */
    ColumnSet columns;
    guint width;
    guint least_width;          /* of a row that has its name, a module and a time */
    guint places[COLUMN_COUNT]; /* of the columns that there are */
} Header;

Text header_cell(const CsvRow *row, guint place);

/* Both leave `header` as it is unless they find one. */
bool header_of_row(const CsvRow *row, char delimiter, Header *header);
bool header_of_line(CsvRow *row, Text line, Header *header);

/* A Reader's `recognise`, `skip_banner` and `advise`. */
bool header_is_at_start(Text head);
Text header_skip_banner(Text head);
const char *header_advise(Text head);
