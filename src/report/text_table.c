#include "report/text_table.h"

#include "report/summary.h"

/* A longer cell pushes the rest of its line along instead of widening every line. */
enum { WIDTH_LIMIT = 72 };

static size_t display_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += (unsigned char)*text >= 0x80 && g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    return width;
}

void put_cell(GString *line, Text text, size_t width, Alignment alignment)
{
    const size_t start = line->len;
    text_append_printable(line, text);
    for (size_t used = display_width(line->str + start); used < width; used++)
        g_string_insert_c(line, alignment == ALIGN_LEFT ? -1 : (gssize)start, ' ');
    g_string_append(line, "  ");
}

void put_line(FILE *file, GString *line)
{
    while (line->len > 0 && line->str[line->len - 1] == ' ')
        g_string_truncate(line, line->len - 1);
    g_string_append_c(line, '\n');
    fwrite(line->str, 1, line->len, file);
    g_string_truncate(line, 0);
}

struct TextTable {
    GStringChunk *storage;
    GPtrArray *cells; /* row after row, the header first */
    const Run *run;   /* NULL unless times are on its clock */
    size_t columns;
    size_t widths[FIELD_LIMIT];
    Alignment alignments[FIELD_LIMIT];
};

TextTable *text_table_new(void)
{
    return g_memdup2(&(TextTable){.storage = g_string_chunk_new(4096), .cells = g_ptr_array_new()},
                     sizeof(TextTable));
}

void text_table_use_clock(TextTable *table, const Run *run)
{
    table->run = run;
}

static Caption caption_of(const TextTable *table, Value value)
{
    Caption caption = {"-"};
    switch (value.type) {
    case VALUE_COUNT:
        return count_as_digits((uint64_t)value.number);
    case VALUE_NANOS:
        return table->run ? run_position_caption(table->run, value.number, 0)
                          : nanos_as_seconds(value.number);
    case VALUE_DURATION:
        return nanos_as_duration(value.number);
    case VALUE_SHARE:
        return summary_load_caption(value.real);
    case VALUE_REAL:
        g_ascii_formatd(caption.text, sizeof caption.text, "%.6g", value.real);
        return caption;
    default:
        return caption;
    }
}

static void add_cell(TextTable *table, size_t column, Text text, bool inferred)
{
    g_autoptr(GString) printable = g_string_new(inferred ? "~" : "");
    text_append_printable(printable, text);
    table->widths[column] =
        MAX(table->widths[column], MIN(display_width(printable->str), WIDTH_LIMIT));
    g_ptr_array_add(table->cells, g_string_chunk_insert(table->storage, printable->str));
}

void text_table_add(TextTable *table, const Record *record)
{
    for (; table->columns < record->count; table->columns++)
        add_cell(table, table->columns, text_of(record->fields[table->columns].name), false);
    for (size_t i = 0; i < table->columns; i++) {
        const Value value = record->fields[i].value;
        const bool is_text = value.type == VALUE_TEXT || value.type == VALUE_WORDS;
        const Caption caption = caption_of(table, value);
        add_cell(table, i, is_text ? value.text : text_of(caption.text), value.inferred);
        if (!is_text && value.type != VALUE_UNKNOWN)
            table->alignments[i] = ALIGN_RIGHT;
    }
}

void text_table_finish(TextTable *table, FILE *file)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < table->cells->len; i++) {
        const size_t column = i % table->columns;
        put_cell(line, text_of(table->cells->pdata[i]), table->widths[column],
                 table->alignments[column]);
        if (column + 1 == table->columns)
            put_line(file, line);
    }
    g_ptr_array_unref(table->cells);
    g_string_chunk_free(table->storage);
    g_free(table);
}
