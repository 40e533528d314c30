#include "readers/table/column.h"

#include "base/text_prefix.h"
#include "readers/line_pattern.h"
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

/* Each key of each JSON row is looked up, and the first letter rules out most columns. */
static bool may_be(Text name, Column column)
{
    return name.length > 0 && (name.bytes[0] | ('a' ^ 'A')) == column_names[column][0];
}

Column column_named(Text name)
{
    Column column = 0;
    while (column < COLUMN_COUNT && !(may_be(name, column) && cell_is(name, column_names[column])))
        column++;
    return column;
}

Column column_spelled_out(Text name)
{
    static const char *const endings[] = {"_at",  " at", "at",   "_time", " time",    "time", "_s",
                                          " (s)", "(s)", " [s]", "[s]",   "\xc2\xa0", "\xa0", " "};
    for (Column column = COLUMN_SENT; column <= COLUMN_ENDED; column++) {
        const size_t stem = strlen(column_names[column]);
        if (!may_be(name, column) || name.length <= stem ||
            !cell_is((Text){name.bytes, stem}, column_names[column]))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            if (cell_is(text_skip(name, stem), endings[i]))
                return column;
        }
    }
    return COLUMN_OTHER;
}

/* "start_node" and "ended_by" are no times. */
#define NO_OTHER_THING                                                                             \
    "(?![a-z]*[ _.-](?!(at|time[a-z]*|ts|date[a-z]*|utc|epoch|[mun]?s|sec[a-z]*)\\b)[a-z])"

void column_warn_of_likeness(Run *run, LineNumber line, Text name, ColumnSet columns)
{
    enum { LONGEST_NAME = 60 };
    static struct {
        Column column;
        LinePattern names;
    } likenesses[] = {
        {COLUMN_STARTED, {.source = "(?<![a-z])(start|begin)" NO_OTHER_THING}},
        {COLUMN_ENDED, {.source = "(?<![a-z])(end(?!p)|finish)" NO_OTHER_THING}},
        {COLUMN_SENT, {.source = "(?<![a-z])sen[dt](?!er|[a-z]*or)|time(?!out|r)|^(ts?|date)$"}},
        {COLUMN_FROM, {.source = "^\\W*(from|sender|source|src)(?![a-z])"}},
        {COLUMN_TO, {.source = "^\\W*(to|receiver|recipient|dest(ination)?|dst|target)(?![a-z])"}},
        {COLUMN_DATA, {.source = "^payload$"}},
    };
    name = text_prefix(name, LONGEST_NAME);
    for (size_t i = 0; i < G_N_ELEMENTS(likenesses); i++) {
        if (!line_pattern_match(&likenesses[i].names, name, NULL, 0))
            continue;
        g_autoptr(GString) shown = g_string_new(NULL);
        text_append_printable(shown, name);
        if (!column_set_has(columns, likenesses[i].column))
            run_warn_of_mistake(
                run, line, "The column \"%s\" is not read. If it stands for %s, give it that name.",
                shown->str, column_names[likenesses[i].column]);
        return;
    }
}
