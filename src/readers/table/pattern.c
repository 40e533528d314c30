/* Any text log, through a regular expression whose named groups are the fields of a table. */
#include "base/error.h"
#include "base/files.h"
#include "readers/reader.h"
#include "readers/record_pattern.h"
#include "readers/table/table.h"

typedef struct {
    Run *run;
    SourceId source;
    bool follows;
    ColumnSet columns;
    const char *groups[COLUMN_COUNT];
    GRegex *unchecked; /* the pattern's, until a record gives a warning its line */
    Table *table;
    bool has_begun;
    bool lacks_newline;     /* the last line so far */
    GError *odd_form;       /* why the pattern cannot match, if the first block shows it */
    RecordPattern *pattern; /* NULL if the user gave none */
} Linker;

/* GLib does not list an expression's names, so it is asked about each word that may be one. */
static void warn_of_unread_groups(const Linker *linker, LineNumber line)
{
    g_auto(GStrv) words = g_strsplit_set(g_regex_get_pattern(linker->unchecked), "<>'", -1);
    for (guint i = 0; words[i]; i++) {
        guint first = 0;
        while (!g_str_equal(words[first], words[i]))
            first++;
        const Column column =
            g_str_equal(words[i], "time") ? COLUMN_SENT : column_named(text_of(words[i]));
        if (first == i && record_regex_has(linker->unchecked, words[i]) &&
            (column == COLUMN_OTHER || !g_str_equal(words[i], linker->groups[column])))
            run_warn(linker->run, line,
                     "The pattern's group \"%s\" is not read. The fields are name, from, to, sent "
                     "(or time), started, ended, kind, outcome, id, parent, inferred and data.",
                     words[i]);
    }
}

static void add_record(void *data, const RecordPattern *pattern, LineNumber line)
{
    Linker *linker = data;
    if (linker->unchecked)
        warn_of_unread_groups(linker, line);
    linker->unchecked = NULL;
    TableRow row = {.line = line, .columns = linker->columns};
    for (Column column = 0; column < COLUMN_DATA; column++) {
        if (!column_set_has(row.columns, column))
            continue;
        row.cells[column] = text_trimmed(record_pattern_group(pattern, linker->groups[column]));
        if (linker->lacks_newline && record_pattern_ends_with(pattern, row.cells[column]))
            row.open_cell = 1U << column;
    }
    row.data = record_pattern_span(pattern, column_name(COLUMN_DATA), &row.last_data_line);
    table_add(linker->table, &row);
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){.run = run,
                       .source = source,
                       .follows = options->follow,
                       .table = table_new(run, source, options)};
    g_autoptr(GRegex) regex = options->pattern ? record_regex_new(options->pattern, NULL) : NULL;
    if (regex) {
        linker->columns = column_set_of_groups(regex);
        for (Column column = 0; column < COLUMN_COUNT; column++)
            linker->groups[column] = column_group(regex, column);
        linker->unchecked = regex;
        linker->pattern = record_pattern_new(run, regex, add_record, linker);
    }
    return linker;
}

static void link_line(void *data, Text line, LineNumber number)
{
    Linker *linker = data;
    linker->lacks_newline = line.bytes[line.length - 1] != '\n';
    record_pattern_add_line(linker->pattern, line, number);
}

static void link_block(void *data, const GByteArray *records, LineNumber first_line)
{
    Linker *linker = data;
    const Text lines = reader_unscanned_lines(records);
    if (!linker->has_begun && lines.length > 0)
        file_check_form(log_text_source_name(linker->run->text, linker->source), lines,
                        &linker->odd_form);
    linker->has_begun = true;
    if (linker->pattern)
        reader_link_lines(linker, records, first_line, link_line);
    table_pause(linker->table);
}

static bool completes_line(void *data, Text cut_line, const GByteArray *records)
{
    const RecordPattern *pattern = ((const Linker *)data)->pattern;
    return !pattern || !record_pattern_fits(pattern, cut_line) ||
           !record_pattern_fits(pattern, reader_first_line(records));
}

static bool continue_with_piece(void *data, const GByteArray *records, SourceId source)
{
    (void)records;
    Linker *linker = data;
    table_set_source(linker->table, linker->source = source);
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Linker *linker = data;
    g_autoptr(GError) odd_form = linker->odd_form;
    const uint64_t count = linker->pattern ? record_pattern_finish(linker->pattern) : 0;
    if (!table_finish(linker->table, error))
        return false;
    const char *name = log_text_source_name(linker->run->text, linker->source);
    if (!linker->pattern)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "This reader needs a pattern to read %s.", name);
    else if (odd_form && count <= 1)
        g_propagate_error(error, g_steal_pointer(&odd_form));
    else if (count == 0 && !linker->follows && linker->run->deliveries.count == 0)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT,
                    "The pattern matches nothing in %s.", name);
    else
        return true;
    return false;
}

const Reader pattern_reader = {
    .name = "pattern",
    .title = "text log with a pattern",
    .tick = NANOS_SECOND,
    .linker_new = linker_new,
    .link = link_block,
    .completes_line = completes_line,
    .continue_with_piece = continue_with_piece,
    .linker_finish = linker_finish,
};
