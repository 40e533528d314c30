/* Tables with a header row, whose cells are set apart by commas, tabs, semicolons or bars. */
#include "base/error.h"
#include "readers/oddity.h"
#include "readers/reader.h"
#include "readers/table/cell.h"
#include "readers/table/header.h"
#include "readers/table/table.h"

enum {
    EVEN_ROWS = 8, /* so many show that a writer leaves out no cells */
    ROW_LINE_LIMIT = 100000,
};

typedef struct {
    Run *run;
    SourceId source;
    Table *table;
    CsvRow *row;
    Header header;
    GString *open_row;  /* the lines of a row whose quotes are still open */
    GArray *open_lines; /* their LineNumbers */
    bool is_ragged;     /* its writer leaves out empty cells at the end of a row */
    uint32_t even_rows; /* before that showed */
    Oddity short_rows, titles;
} Linker;

/* The header is not at hand, so this goes by the first cell that is more than a count. */
static Nanos time_of_line(Text line)
{
    g_autofree char *copy = g_strndup(line.bytes, line.length);
    g_auto(GStrv) cells = g_strsplit_set(copy, ",\t;|\"", -1);
    Timestamp stamp;
    for (char **cell = cells; *cell; cell++) {
        if (timestamp_parse_loosely(text_trimmed(text_of(*cell)), &stamp) &&
            (strpbrk(*cell, ".:") || stamp.kind == TIMES_EPOCH))
            return timestamp_time_of_day(stamp);
    }
    return NANOS_UNKNOWN;
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    const Linker linker = {.run = run,
                           .source = source,
                           .table = table_new(run, source, options),
                           .row = csv_row_new(),
                           .open_row = g_string_new(NULL),
                           .open_lines = g_array_new(FALSE, FALSE, sizeof(LineNumber))};
    return g_memdup2(&linker, sizeof linker);
}

static void note_header(const Linker *linker, LineNumber number)
{
    g_array_append_val(linker->run->setting_lines, number);
    for (guint i = 0; i < linker->header.width; i++)
        column_warn_of_likeness(linker->run, number, header_cell(linker->row, i),
                                linker->header.columns);
}

/* `lines` has the number of each line of `text`, of which `cell` is a part. */
static void locate_data(TableRow *row, Text text, const LineNumber *lines, Text cell)
{
    const Text before = {text.bytes, (size_t)(cell.bytes - text.bytes)};
    const char *newline = memrchr(before.bytes, '\n', before.length);
    const size_t first = text_count(before, '\n');
    row->data =
        (PayloadSpan){lines[first], (uint32_t)(cell.bytes - (newline ? newline + 1 : text.bytes)),
                      (uint32_t)cell.length};
    row->last_data_line = lines[first + text_count(cell, '\n')];
}

/* A payload in the last column may hold bare delimiters, as printf writes them. */
static Text written_data(const Linker *linker, guint count)
{
    const guint place = linker->header.places[COLUMN_DATA];
    const Text cell = csv_row_written(linker->row, place);
    if (count <= linker->header.width)
        return csv_row_value(linker->row, place).length > 0 ? cell : (Text){cell.bytes, 0};
    const Text last = csv_row_written(linker->row, count - 1);
    return text_trimmed((Text){cell.bytes, (size_t)(last.bytes + last.length - cell.bytes)});
}

/* Where semicolons set the cells apart, it is because numbers have commas. */
static void mend_decimal_commas(TableRow *row, Caption copies[STAGE_COUNT])
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Text *cell = &row->cells[COLUMN_SENT + stage];
        char *copy = copies[stage].text;
        if (cell->length > 0 && cell->length < sizeof copies[stage].text) {
            memcpy(copy, cell->bytes, cell->length);
            cell->bytes = g_strdelimit(copy, ",", '.');
        }
    }
}

static bool is_word_name(Text cell)
{
    return cell.length == strlen("name") && cell_is(cell, "name");
}

/* Tables that were joined each have a header. A row may hold a column's name too, but not many. */
static bool take_further_header(Linker *linker, LineNumber number)
{
    const guint width = csv_row_count(linker->row);
    guint name = 0;
    while (name < width && !is_word_name(header_cell(linker->row, name)))
        name++;
    const Header old = linker->header;
    Header found;
    if (name == width || !header_of_row(linker->row, old.delimiter, &found) ||
        ((found.columns & old.columns) != old.columns &&
         2 * (guint)__builtin_popcount(found.columns) <= width))
        return false;
    linker->header = found;
    if (found.columns != old.columns || found.width != old.width ||
        memcmp(found.places, old.places, sizeof old.places) != 0)
        note_header(linker, number);
    return true;
}

static bool lacks_more_than_data(const Linker *linker)
{
    for (Column column = 0; column < COLUMN_DATA; column++) {
        if (linker->header.places[column] >= csv_row_count(linker->row))
            return true;
    }
    return false;
}

static void take_row(Linker *linker, Text text, const LineNumber *lines)
{
    const Header *header = &linker->header;
    const bool has_data = column_set_has(header->columns, COLUMN_DATA);
    guint count = csv_row_count(linker->row);
    const bool is_short = count < header->width;
    const bool is_cut = count < header->least_width ||
                        (is_short && !linker->is_ragged && text.bytes[text.length - 1] != '\n');
    while (count > 0 && csv_row_value(linker->row, count - 1).length == 0)
        count--;
    if (count == 0 || take_further_header(linker, lines[0]))
        return;
    if (is_cut || (count > header->width &&
                   !(has_data && header->places[COLUMN_DATA] + 1 == header->width))) {
        run_reject_line(linker->run, lines[0], "This row has %u cell%s, and the header %u.",
                        csv_row_count(linker->row), csv_row_count(linker->row) == 1 ? "" : "s",
                        header->width);
        return;
    }
    if (is_short && (linker->even_rows >= EVEN_ROWS || lacks_more_than_data(linker)))
        oddity_note(&linker->short_rows, lines[0]);
    linker->is_ragged |= is_short;
    linker->even_rows += !linker->is_ragged;
    TableRow row = {.line = lines[0], .columns = header->columns};
    const bool ends_in_cell = !strchr("\r\n\" ", text.bytes[text.length - 1]);
    for (Column column = 0; column < COLUMN_DATA; column++) {
        if (!column_set_has(header->columns, column) || header->places[column] >= count)
            continue;
        row.cells[column] = csv_row_value(linker->row, header->places[column]);
        if (ends_in_cell && header->places[column] + 1 == csv_row_count(linker->row))
            row.open_cell = 1U << column;
    }
    Caption copies[STAGE_COUNT] = {0};
    if (header->delimiter == ';')
        mend_decimal_commas(&row, copies);
    if (has_data && header->places[COLUMN_DATA] < count)
        locate_data(&row, text, lines, written_data(linker, count));
    table_add(linker->table, &row);
}

/* False if the line ends inside a quoted cell, which the next may go on with. */
static bool split_first_line(const Linker *linker, Text line)
{
    const char delimiter = linker->header.delimiter;
    if (csv_row_split(linker->row, line, delimiter, QUOTING_LENIENT) == CSV_ROW_WHOLE)
        return true;
    const bool is_complete =
        csv_row_count(linker->row) >= linker->header.width && line.bytes[line.length - 1] == '\n';
    return (is_complete ||
            csv_row_split(linker->row, line, delimiter, QUOTING_STRICT) == CSV_ROW_MALFORMED) &&
           csv_row_split(linker->row, line, delimiter, QUOTING_LITERAL) == CSV_ROW_WHOLE;
}

static void begin_row(Linker *linker, Text line, LineNumber number)
{
    if (split_first_line(linker, line)) {
        take_row(linker, line, &number);
        return;
    }
    text_append(linker->open_row, line);
    g_array_append_val(linker->open_lines, number);
}

static void forget_open_row(Linker *linker)
{
    g_string_truncate(linker->open_row, 0);
    g_array_set_size(linker->open_lines, 0);
}

/* The quote was a mistake, so the lines that it took in are rows of their own. */
static void give_up_open_row(Linker *linker)
{
    g_autoptr(GString) text =
        g_string_new_len(linker->open_row->str, (gssize)linker->open_row->len);
    g_autoptr(GArray) numbers = g_array_copy(linker->open_lines);
    Text rest = text_of_string(text);
    for (guint i = 0; i < numbers->len; i++) {
        const Text line = text_take_line(&rest);
        if (linker->open_lines->len > 0)
            run_reject_line(linker->run, g_array_index(linker->open_lines, LineNumber, 0),
                            "A quote in this row is never closed.");
        forget_open_row(linker);
        if (i > 0)
            begin_row(linker, line, g_array_index(numbers, LineNumber, i));
    }
}

static void continue_row(Linker *linker, Text line, LineNumber number)
{
    text_append(linker->open_row, line);
    g_array_append_val(linker->open_lines, number);
    const Text text = text_of_string(linker->open_row);
    const CsvRowState state =
        text_count(line, '"') % 2 == 0
            ? CSV_ROW_OPEN
            : csv_row_split(linker->row, text, linker->header.delimiter, QUOTING_STRICT);
    if (state == CSV_ROW_WHOLE) {
        take_row(linker, text, &g_array_index(linker->open_lines, LineNumber, 0));
        forget_open_row(linker);
    } else if (state == CSV_ROW_MALFORMED || linker->open_lines->len == ROW_LINE_LIMIT) {
        give_up_open_row(linker);
    }
}

static void end_titles(const Linker *linker, LineNumber header_line)
{
    if (linker->titles.count > TITLE_LINE_LIMIT)
        run_note_unread(linker->run, linker->source, linker->titles.first_line,
                        linker->titles.count);
    note_header(linker, header_line);
}

static void link_line(void *data, Text line, LineNumber number)
{
    Linker *linker = data;
    if (linker->open_lines->len > 0)
        continue_row(linker, line, number);
    else if (linker->header.delimiter)
        begin_row(linker, line, number);
    else if (header_of_line(linker->row, line, &linker->header))
        end_titles(linker, number);
    else if (text_trimmed(line).length > 0)
        oddity_note(&linker->titles, number);
}

static void link_block(void *linker, const GByteArray *records, LineNumber first_line)
{
    reader_link_lines(linker, records, first_line, link_line);
    table_pause(((Linker *)linker)->table);
}

static bool is_full_row(const Linker *linker, Text line)
{
    csv_row_split(linker->row, line, linker->header.delimiter, QUOTING_LENIENT);
    return csv_row_count(linker->row) >= linker->header.width;
}

static bool completes_line(void *data, Text cut_line, const GByteArray *records)
{
    const Linker *linker = data;
    const Text first = reader_first_line(records);
    return !header_is_at_start(first) &&
           !(is_full_row(linker, cut_line) && is_full_row(linker, first));
}

/* Only the first piece of a rotated table has the header. */
static bool continue_with(void *data, const GByteArray *records, SourceId source)
{
    Linker *linker = data;
    if (!linker->header.delimiter || header_is_at_start(reader_unscanned_lines(records)))
        return false;
    table_set_source(linker->table, linker->source = source);
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Linker *linker = data;
    while (linker->open_lines->len > 0)
        give_up_open_row(linker);
    oddity_report(
        linker->short_rows, linker->run,
        "This row has fewer cells than the header, so it may be cut off; it is read as written");
    csv_row_free(linker->row);
    g_string_free(linker->open_row, TRUE);
    g_array_unref(linker->open_lines);
    if (!table_finish(linker->table, error))
        return false;
    if (!linker->header.delimiter)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "%s has no header with the columns name, and from or to.",
                    log_text_source_name(linker->run->text, linker->source));
    return linker->header.delimiter != 0;
}

const Reader csv_reader = {
    .name = "csv",
    .title = "CSV or TSV table",
    .tick = NANOS_SECOND,
    .decode_payload = csv_decode_cell,
    .keys_payloads = true,
    .recognise = header_is_at_start,
    .skip_banner = header_skip_banner,
    .advise = header_advise,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link = link_block,
    .completes_line = completes_line,
    .continue_with = continue_with,
    .linker_finish = linker_finish,
};
