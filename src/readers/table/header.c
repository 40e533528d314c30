#include "readers/table/header.h"

#include "readers/line_pattern.h"

enum { HEADER_LENGTH_LIMIT = 16 * 1024 };

/* numpy writes its header as a comment. */
Text header_cell(const CsvRow *row, guint place)
{
    const Text cell = csv_row_value(row, place);
    return place == 0 && text_starts_with(cell, text_of("#")) ? text_trimmed(text_skip(cell, 1))
                                                              : cell;
}

static void find_columns(Header *header, const CsvRow *row, Column (*column_of)(Text name))
{
    for (guint i = 0; i < header->width; i++) {
        const Column column = column_of(header_cell(row, i));
        if (column != COLUMN_OTHER && !column_set_has(header->columns, column)) {
            header->columns |= 1U << column;
            header->places[column] = i;
        }
    }
}

static guint least_width(const Header *header)
{
    guint first_module = header->width;
    for (Column column = COLUMN_FROM; column <= COLUMN_TO; column++) {
        if (column_set_has(header->columns, column))
            first_module = MIN(first_module, header->places[column]);
    }
    const guint last = MAX(header->places[COLUMN_NAME], first_module);
    guint first_time = header->width;
    for (Column column = COLUMN_SENT; column <= COLUMN_ENDED; column++) {
        if (column_set_has(header->columns, column))
            first_time = MIN(first_time, header->places[column]);
    }
    return 1 + MAX(last, first_time < header->width ? first_time : 0);
}

bool header_of_row(const CsvRow *row, char delimiter, Header *header)
{
    Header found = {.delimiter = delimiter, .width = csv_row_count(row)};
    find_columns(&found, row, column_named);
    find_columns(&found, row, column_spelled_out);
    found.least_width = least_width(&found);
    if (column_set_suffices(found.columns))
        *header = found;
    return column_set_suffices(found.columns);
}

static const char DELIMITERS[] = ",\t;|";

bool header_of_line(CsvRow *row, Text line, Header *header)
{
    if (line.length >= HEADER_LENGTH_LIMIT || text_count(text_trimmed(line), '\r') > 0)
        return false;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (csv_row_split(row, line, *delimiter, QUOTING_STRICT) == CSV_ROW_WHOLE &&
            header_of_row(row, *delimiter, header))
            return true;
    }
    return false;
}

bool header_is_at_start(Text head)
{
    g_autoptr(CsvRow) row = csv_row_new();
    Header header;
    for (int i = 0; i <= TITLE_LINE_LIMIT && head.length > 0; i++) {
        if (header_of_line(row, text_take_line(&head), &header))
            return true;
    }
    return false;
}

Text header_skip_banner(Text head)
{
    static LinePattern name = {.source = "name"};
    g_autoptr(CsvRow) row = csv_row_new();
    Header header;
    for (Text rest = head; head.length > 0; head = rest) {
        const Text line = text_take_line(&rest);
        if (line_pattern_match(&name, line, NULL, 0) && header_of_line(row, line, &header))
            break;
    }
    return head;
}

/* Whether the rows have one number of cells, but for the first, which may be cut. */
static bool has_even_rows(Text lines, char delimiter)
{
    enum { ROWS_TRIED = 5, LEAST_WIDTH = 3 };
    g_autoptr(CsvRow) row = csv_row_new();
    guint width = 0;
    text_take_line(&lines);
    for (int i = 0; i < ROWS_TRIED && lines.length > 0; i++) {
        const Text line = text_take_line(&lines);
        if (line.length > HEADER_LENGTH_LIMIT || strchr("{[ ", line.bytes[0]) ||
            csv_row_split(row, line, delimiter, QUOTING_STRICT) != CSV_ROW_WHOLE ||
            (i > 0 && csv_row_count(row) != width))
            return false;
        width = csv_row_count(row);
    }
    return width >= LEAST_WIDTH;
}

const char *header_advise(Text head)
{
    for (const char *delimiter = DELIMITERS; *delimiter && !memchr(head.bytes, 0, head.length);
         delimiter++) {
        if (has_even_rows(head, *delimiter))
            return "looks like a table, but has no header with the columns name, and from or to. "
                   "If its start was cut off, put the header back.";
    }
    return NULL;
}
