#include "readers/table/column.h"

#include "readers/record_pattern.h"
#include "readers/table/cell.h"

static const char *const column_names[COLUMN_COUNT] = {
    "id",    "parent",  "kind",     "name",      "from",   "to",      "sent", "started",
    "ended", "outcome", "inferred", "enclosing", "traits", "changes", "data"};

bool column_set_suffices(ColumnSet columns)
{
    return column_set_has(columns, COLUMN_NAME) &&
           (column_set_has(columns, COLUMN_FROM) || column_set_has(columns, COLUMN_TO));
}

const char *column_group(const GRegex *regex, Column column)
{
    const bool is_time = column == COLUMN_SENT && !record_regex_has(regex, column_names[column]);
    return is_time ? "time" : column_names[column];
}

ColumnSet column_set_of_groups(const GRegex *regex)
{
    ColumnSet columns = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        columns |= (ColumnSet)record_regex_has(regex, column_group(regex, column)) << column;
    return columns;
}

const char *column_name(Column column)
{
    return column_names[column];
}

Column column_named(Text name)
{
    Column column = 0;
    while (column < COLUMN_COUNT && !cell_is(name, column_names[column]))
        column++;
    return column;
}
