#include "readers/record_pattern.h"

#include "base/error.h"

enum { LONG_LINE = 8 * 1024, STARTS_IN_LONG_LINE = 500 };

typedef struct {
    LineNumber number;
    uint32_t length;        /* in the window, with one newline */
    uint32_t logged_length; /* with its own ending */
} WindowLine;

struct RecordPattern {
    Run *run;
    GRegex *regex;
    RecordFound *found;
    void *data;
    guint height;
    bool has_clock;
    GString *window;
    GArray *lines; /* of WindowLine */
    GMatchInfo *match;
    uint64_t count;
};

GRegex *record_regex_new(const char *expression, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(
        expression, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_DUPNAMES | G_REGEX_NEWLINE_LF, 0,
        &cause);
    if (!regex)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "%s.", cause->message);
    return regex;
}

static guint count_lines(const char *expression)
{
    guint count = 1;
    bool in_negated_class = false;
    for (const char *at = expression; *at; at++) {
        if (*at == '[' || *at == ']')
            in_negated_class = at[0] == '[' && at[1] == '^';
        const bool escaped = *at == '\\' && at[1];
        at += escaped;
        count += !in_negated_class && *at == (escaped ? 'n' : '\n');
    }
    return count;
}

RecordPattern *record_pattern_new(Run *run, GRegex *regex, RecordFound *found, void *data)
{
    const RecordPattern pattern = {.run = run,
                                   .regex = g_regex_ref(regex),
                                   .found = found,
                                   .data = data,
                                   .height = count_lines(g_regex_get_pattern(regex)),
                                   .has_clock = record_regex_has(regex, "clock"),
                                   .window = g_string_new(NULL),
                                   .lines = g_array_new(FALSE, FALSE, sizeof(WindowLine))};
    return g_memdup2(&pattern, sizeof pattern);
}

static const WindowLine *line_at(const RecordPattern *pattern, guint index)
{
    return &g_array_index(pattern->lines, WindowLine, index);
}

/* The line that holds this byte of the window, and the byte's column in it. */
static guint locate(const RecordPattern *pattern, int offset, uint32_t *column)
{
    guint index = 0;
    *column = (uint32_t)offset;
    for (; index + 1 < pattern->lines->len && *column >= line_at(pattern, index)->length; index++)
        *column -= line_at(pattern, index)->length;
    return index;
}

/* Without the last newline, (?<event>.*) cannot pass off a line that has not come as empty. */
static bool match_from(RecordPattern *pattern, int start, GRegexMatchFlags flags)
{
    g_clear_pointer(&pattern->match, g_match_info_free);
    return g_regex_match_full(pattern->regex, pattern->window->str,
                              (gssize)pattern->window->len - 1, start, flags, &pattern->match,
                              NULL);
}

/* Trying every start of a long line would take quadratic time. */
static bool match_window(RecordPattern *pattern)
{
    if (pattern->window->len <= LONG_LINE)
        return match_from(pattern, 0, 0);
    for (int start = 0; start < STARTS_IN_LONG_LINE; start++) {
        if (match_from(pattern, start, G_REGEX_MATCH_ANCHORED))
            return true;
    }
    return false;
}

/* Returns how many lines the record took; 0 unless one begins on the first. */
static guint take_record(RecordPattern *pattern)
{
    int start = 0;
    int end = 0;
    uint32_t column = 0;
    guint taken = 0;
    if (match_window(pattern) && g_match_info_fetch_pos(pattern->match, 0, &start, &end) &&
        end > start && locate(pattern, start, &column) == 0) {
        taken = locate(pattern, end - 1, &column) + 1;
        pattern->found(pattern->data, pattern, line_at(pattern, 0)->number);
        pattern->count++;
    }
    g_clear_pointer(&pattern->match, g_match_info_free);
    return taken;
}

static void advance(RecordPattern *pattern)
{
    const WindowLine first = *line_at(pattern, 0);
    guint taken = take_record(pattern);
    if (taken == 0 && text_trimmed((Text){pattern->window->str, first.length}).length > 0)
        run_note_unread(pattern->run, log_text_place(pattern->run->text, first.number).source,
                        first.number, 1);
    taken = MAX(taken, 1);
    gssize length = 0;
    for (guint i = 0; i < taken; i++)
        length += line_at(pattern, i)->length;
    g_string_erase(pattern->window, 0, length);
    g_array_remove_range(pattern->lines, 0, taken);
}

void record_pattern_add_line(RecordPattern *pattern, Text line, LineNumber number)
{
    const uint32_t logged_length = (uint32_t)line.length;
    while (line.length > 0 &&
           (line.bytes[line.length - 1] == '\n' || line.bytes[line.length - 1] == '\r'))
        line.length--;
    /* ShiViz's expressions have the line end right after the clock. */
    const Text trimmed = text_trimmed(line);
    if (pattern->has_clock && trimmed.length > 0 && trimmed.bytes[trimmed.length - 1] == '}')
        line.length = (size_t)(trimmed.bytes - line.bytes) + trimmed.length;
    text_append(pattern->window, line);
    g_string_append_c(pattern->window, '\n');
    const WindowLine added = {number, (uint32_t)line.length + 1, logged_length};
    g_array_append_val(pattern->lines, added);
    if (pattern->lines->len == pattern->height)
        advance(pattern);
}

bool record_pattern_fits(const RecordPattern *pattern, Text line)
{
    line = text_trimmed(line);
    return g_regex_match_full(pattern->regex, line.bytes, (gssize)line.length, 0,
                              line.length > LONG_LINE ? G_REGEX_MATCH_ANCHORED : 0, NULL, NULL);
}

void record_pattern_flush(RecordPattern *pattern)
{
    while (pattern->lines->len > 0)
        advance(pattern);
}

uint64_t record_pattern_finish(RecordPattern *pattern)
{
    record_pattern_flush(pattern);
    const uint64_t count = pattern->count;
    g_regex_unref(pattern->regex);
    g_string_free(pattern->window, TRUE);
    g_array_unref(pattern->lines);
    g_free(pattern);
    return count;
}

Text record_pattern_group(const RecordPattern *pattern, const char *group)
{
    int start = -1;
    int end = -1;
    if (!g_match_info_fetch_named_pos(pattern->match, group, &start, &end) || start < 0)
        return text_of("");
    return (Text){pattern->window->str + start, (size_t)(end - start)};
}

bool record_pattern_ends_with(const RecordPattern *pattern, Text group)
{
    return group.bytes + group.length == pattern->window->str + pattern->window->len - 1;
}

PayloadSpan record_pattern_span(const RecordPattern *pattern, const char *group,
                                LineNumber *last_line)
{
    const Text text = record_pattern_group(pattern, group);
    *last_line = LINE_NONE;
    if (text.length == 0)
        return (PayloadSpan){0};
    const int start = (int)(text.bytes - pattern->window->str);
    PayloadSpan span = {.length = (uint32_t)text.length};
    uint32_t last_column = 0;
    const guint first = locate(pattern, start, &span.column);
    const guint last = locate(pattern, start + (int)text.length - 1, &last_column);
    for (guint i = first; i < last; i++)
        span.length += line_at(pattern, i)->logged_length - line_at(pattern, i)->length;
    span.line = line_at(pattern, first)->number;
    *last_line = line_at(pattern, last)->number;
    return span;
}
