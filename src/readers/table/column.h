/* The columns that a table may have, and a row of them. */
#pragma once

#include "model/run.h"

typedef enum {
    COLUMN_ID,
    COLUMN_PARENT,
    COLUMN_KIND,
    COLUMN_NAME,
    COLUMN_FROM,
    COLUMN_TO,
    COLUMN_SENT, /* these three are in the order of the stages */
    COLUMN_STARTED,
    COLUMN_ENDED,
    COLUMN_OUTCOME,
    COLUMN_INFERRED,
    COLUMN_ENCLOSING,
    COLUMN_TRAITS,
    COLUMN_CHANGES,
    COLUMN_DATA,
    COLUMN_COUNT,
    COLUMN_OTHER = COLUMN_COUNT,
} Column;

/* A bit for each Column. */
typedef uint32_t ColumnSet;

static inline bool column_set_has(ColumnSet columns, Column column)
{
    return (columns & 1U << column) != 0;
}

/* Whether there are a name and a module. */
bool column_set_suffices(ColumnSet columns);

/* The name of the group that would hold the column. */
const char *column_group(const GRegex *regex, Column column);

/* Those that the expression has a group for. */
ColumnSet column_set_of_groups(const GRegex *regex);

const char *column_name(Column column);

/* In any letter case. */
Column column_named(Text name);

/* The time that a name such as "sent_at" or "Ended (s)" spells out, or COLUMN_OTHER. */
Column column_spelled_out(Text name);

/* Warns of a column that is not read, if its name suggests one that the table lacks. */
void column_warn_of_likeness(Run *run, LineNumber line, Text name, ColumnSet columns);

typedef struct {
    LineNumber line;
    ColumnSet columns;        /* those that the row has, be they empty */
    ColumnSet open_cell;      /* the one in which the file ends, without a newline */
    Text cells[COLUMN_COUNT]; /* empty if unknown; that of the data is not used */
    PayloadSpan data;
    LineNumber last_data_line;
} TableRow;
