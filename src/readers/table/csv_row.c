#include "readers/table/csv_row.h"

#include <csv.h>

typedef struct {
    size_t start, length; /* in the values */
    Text written;
} Cell;

struct CsvRow {
    struct csv_parser parser;
    GString *values;
    GArray *cells;
    Text written; /* from the last cell's end to the delimiter that is being fed */
};

static int is_newline(unsigned char byte)
{
    return byte == '\n';
}

static int is_padding(unsigned char byte)
{
    return byte == ' ' || byte == '\r';
}

CsvRow *csv_row_new(void)
{
    CsvRow *row = g_new0(CsvRow, 1);
    csv_init(&row->parser, 0);
    csv_set_term_func(&row->parser, is_newline);
    csv_set_space_func(&row->parser, is_padding);
    row->values = g_string_new(NULL);
    row->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    return row;
}

void csv_row_free(CsvRow *row)
{
    csv_free(&row->parser);
    g_string_free(row->values, TRUE);
    g_array_unref(row->cells);
    g_free(row);
}

static Text unguarded(Text value)
{
    const bool guarded =
        value.length > 1 && value.bytes[0] == '\'' && text_starts_formula(text_skip(value, 1));
    return text_skip(value, guarded);
}

static void add_value(CsvRow *row, Text value)
{
    const Cell cell = {row->values->len, value.length, text_trimmed(row->written)};
    text_append(row->values, value);
    g_array_append_val(row->cells, cell);
}

static void add_cell(void *bytes, size_t length, void *row)
{
    add_value(row, unguarded((Text){bytes ? bytes : "", length}));
}

/* Whether the first cell of `rest` begins with a quote that does not enclose it. */
static bool begins_with_quotation(Text rest, char delimiter)
{
    size_t at = 0;
    while (at < rest.length && rest.bytes[at] == ' ')
        at++;
    if (at == rest.length || rest.bytes[at] != '"')
        return false;
    bool inside = true;
    for (at++; at < rest.length && (inside || rest.bytes[at] != delimiter); at++) {
        if (rest.bytes[at] == '"')
            inside = !inside;
        else if (!inside && !is_padding((unsigned char)rest.bytes[at]))
            return true;
    }
    return inside;
}

/* The library tells no offsets, so it is fed one delimiter at a time. */
CsvRowState csv_row_split(CsvRow *row, Text text, char delimiter, Quoting quoting)
{
    struct csv_parser *parser = &row->parser;
    csv_set_opts(parser, quoting == QUOTING_STRICT ? CSV_STRICT : 0);
    csv_set_delim(parser, (unsigned char)delimiter);
    csv_set_blk_size(parser, text.length + 1);
    g_string_truncate(row->values, 0);
    g_array_set_size(row->cells, 0);
    text.length -= text.length > 0 && text.bytes[text.length - 1] == '\n';
    const char *start = text.bytes;
    CsvRowState state = CSV_ROW_WHOLE;
    for (bool last = false; !last && state != CSV_ROW_MALFORMED;) {
        const char *found = memchr(text.bytes, delimiter, text.length);
        const size_t length = found ? (size_t)(found - text.bytes) : text.length;
        const guint count = row->cells->len;
        last = !found;
        row->written = (Text){start, (size_t)(text.bytes + length - start)};
        if (quoting == QUOTING_LITERAL && start == text.bytes &&
            begins_with_quotation(text, delimiter))
            add_value(row, text_trimmed(row->written));
        else if (csv_parse(parser, text.bytes, length, add_cell, NULL, row) != length ||
                 csv_parse(parser, last ? "\n" : found, 1, add_cell, NULL, row) != 1)
            state = CSV_ROW_MALFORMED;
        else if (last && row->cells->len == count && text_trimmed(row->written).length > 0)
            state = CSV_ROW_OPEN;
        text = text_skip(text, length + !last);
        start = row->cells->len > count ? text.bytes : start;
    }
    csv_fini(parser, NULL, NULL, NULL);
    return state;
}

guint csv_row_count(const CsvRow *row)
{
    return row->cells->len;
}

Text csv_row_value(const CsvRow *row, guint index)
{
    const Cell *cell = &g_array_index(row->cells, Cell, index);
    return (Text){row->values->str + cell->start, cell->length};
}

Text csv_row_written(const CsvRow *row, guint index)
{
    return g_array_index(row->cells, Cell, index).written;
}

void csv_decode_cell(GString *cell)
{
    if (cell->str[0] != '"') {
        g_string_erase(cell, 0, (gssize)(cell->len - unguarded(text_of_string(cell)).length));
        return;
    }
    g_autoptr(CsvRow) row = csv_row_new();
    if (csv_row_split(row, text_of_string(cell), ',', QUOTING_STRICT) == CSV_ROW_WHOLE &&
        csv_row_count(row) == 1)
        text_append(g_string_truncate(cell, 0), csv_row_value(row, 0));
}
