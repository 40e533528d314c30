#include "readers/table/entry.h"

#include "base/text_prefix.h"
#include "model/traits.h"
#include "readers/table/cell.h"

enum { QUOTED_LENGTH_LIMIT = 60 };

static Symbol symbol_of(Symbols *symbols, Text text)
{
    return text.length > 0 ? symbols_intern(symbols, text) : SYMBOL_NONE;
}

static char *quote(Text cell)
{
    GString *quoted = g_string_new("\"");
    text_append_printable(quoted, text_prefix(cell, QUOTED_LENGTH_LIMIT));
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

static bool read_times(const EntryReader *reader, const TableRow *row, Entry *entry)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Column column = COLUMN_SENT + stage;
        const Text cell = text_trimmed(row->cells[column]);
        entry->times[stage] = TIMESTAMP_NONE;
        if (cell_is_unknown(cell) || timestamp_parse_loosely(cell, &entry->times[stage]))
            continue;
        g_autofree char *quoted = quote(cell);
        if (cell_has_ambiguous_date(cell))
            run_reject_line(reader->run, row->line,
                            "The date in %s is ambiguous: such dates may begin with the day or "
                            "with the month. Write YYYY-MM-DD.",
                            quoted);
        else
            run_reject_line(reader->run, row->line,
                            "Expected seconds, a time of day or ISO 8601 for %s, not %s.",
                            column_name(column), quoted);
        return false;
    }
    return true;
}

static void warn_of_outcome(const EntryReader *reader, const TableRow *row)
{
    const uint32_t known = symbols_count(reader->odd_outcomes);
    if (symbols_intern(reader->odd_outcomes, row->cells[COLUMN_OUTCOME]) <= known)
        return;
    g_autofree char *quoted = quote(row->cells[COLUMN_OUTCOME]);
    run_warn_of_mistake(reader->run, row->line,
                        "The outcome %s is not known, so that of such rows is inferred. Write "
                        "done, replied, unanswered, failed, dropped, lost or open.",
                        quoted);
}

/* A table that does not record ends would otherwise show every message as stuck. */
static void read_outcome(const EntryReader *reader, const TableRow *row, Entry *entry)
{
    const Text cell = row->cells[COLUMN_OUTCOME];
    const bool is_query = cell_is(row->cells[COLUMN_KIND], "query");
    const bool is_given = !cell_is_unknown(cell);
    const Outcome given = is_given ? cell_outcome(cell, is_query) : OUTCOME_COUNT;
    if (given != OUTCOME_COUNT) {
        entry->outcome = given;
        if (outcome_is_fault(given) && !cell_is(cell, outcome_name(given)))
            entry->reason = symbol_of(reader->run->symbols, cell);
    } else if (entry->times[STAGE_ENDED].time != NANOS_UNKNOWN) {
        entry->outcome = is_query ? OUTCOME_REPLIED : OUTCOME_DONE;
    } else if (!column_set_has(row->columns, COLUMN_ENDED)) {
        entry->outcome = OUTCOME_DONE;
        entry->inferred |= INFERRED_OUTCOME;
    }
    if (is_given && given == OUTCOME_COUNT) {
        entry->inferred |= INFERRED_OUTCOME;
        warn_of_outcome(reader, row);
    }
    entry->route.expects_reply =
        is_query || entry->outcome == OUTCOME_REPLIED || entry->outcome == OUTCOME_UNANSWERED;
}

/* Data frames write whole numbers as 12.0 in a column that has gaps, as that of parents does. */
static Symbol id_of(const EntryReader *reader, Text cell)
{
    size_t digits = 0;
    while (digits < cell.length && g_ascii_isdigit(cell.bytes[digits]))
        digits++;
    if (digits > 0 && text_equal(text_skip(cell, digits), text_of(".0")))
        cell.length = digits;
    return cell_is_unknown(cell) ? SYMBOL_NONE : symbols_intern(reader->ids, cell);
}

static Inferred inferred_of(Text words)
{
    Inferred inferred = INFERRED_NOTHING;
    while (words.length > 0) {
        const Text word = text_take_word(&words);
        for (unsigned bit = 0; bit < INFERRED_FIELD_COUNT; bit++)
            inferred |= (Inferred)cell_is(word, inferred_field_name(bit)) << bit;
    }
    return inferred;
}

static void read_traits(Text words, Entry *entry)
{
    route_traits_read(&entry->route, words);
    entry->until = TIMESTAMP_NONE;
    while (words.length > 0) {
        const Text word = text_take_word(&words);
        Timestamp time;
        entry->unstarted |= cell_is(word, "unstarted");
        if (cell_is_timed_word(word, "until@", &time))
            entry->until = time;
    }
}

bool entry_read(const EntryReader *reader, const TableRow *row, Entry *entry)
{
    const Text *cells = row->cells;
    const bool has_module = cells[COLUMN_FROM].length > 0 || cells[COLUMN_TO].length > 0;
    /* What `search` prints of another format may lack either. */
    const bool is_exported = cells[COLUMN_ID].length > 0 && cells[COLUMN_OUTCOME].length > 0;
    if (!is_exported && (cells[COLUMN_NAME].length == 0 || !has_module)) {
        run_reject_line(reader->run, row->line, "This row has %s.",
                        cells[COLUMN_NAME].length == 0 ? "no name" : "neither from nor to");
        return false;
    }
    *entry = (Entry){.inferred = inferred_of(cells[COLUMN_INFERRED]),
                     .line = row->line,
                     .last_data_line = row->last_data_line,
                     .data = row->data};
    if (!read_times(reader, row, entry))
        return false;
    read_outcome(reader, row, entry);
    Symbols *symbols = reader->run->symbols;
    entry->route.kind = symbol_of(symbols, cells[COLUMN_KIND]);
    entry->route.name = symbol_of(symbols, cells[COLUMN_NAME]);
    entry->route.from = symbol_of(symbols, cells[COLUMN_FROM]);
    entry->route.to = symbol_of(symbols, cells[COLUMN_TO]);
    entry->id = id_of(reader, cells[COLUMN_ID]);
    entry->parent_id = id_of(reader, cells[COLUMN_PARENT]);
    entry->enclosing_id = id_of(reader, cells[COLUMN_ENCLOSING]);
    read_traits(cells[COLUMN_TRAITS], entry);
    return true;
}

Timestamp entry_first_time(const Entry *entry)
{
    Stage first = 0;
    while (first < STAGE_ENDED && entry->times[first].time == NANOS_UNKNOWN)
        first++;
    return entry->times[first];
}
