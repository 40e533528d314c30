#include "readers/shiviz/layout.h"

#include "readers/line_pattern.h"
#include "readers/shiviz/fields.h"

enum { CLOCK_LINE_LIMIT = 64 * 1024, OPENING_LINE_LIMIT = 50000 };

#define CLOCK_LINE "^(?:(?<timestamp>\\d+) )?(?<host>\\S+) (?<clock>\\{.*\\})[ \\t]*$"
#define CLOCK_WITHIN_LINE                                                                          \
    "(?:^(?<timestamp>\\d+) |(?<![\\w.-]))(?<host>[\\w.-]++)\\W? (?<clock>\\{[^{}]*+\\}) "         \
    "(?<event>.+)"

const char *layout_expression(Layout layout)
{
    return layout == LAYOUT_ONE_LINE      ? CLOCK_WITHIN_LINE
           : layout == LAYOUT_EVENT_FIRST ? "(?<event>.*)\\n" CLOCK_LINE
                                          : CLOCK_LINE "\\n(?<event>.*)";
}

bool line_is_expression(Text line)
{
    static LinePattern groups = {.source = "^(?=.*\\(\\?P?<host>)(?=.*\\(\\?P?<clock>)"};
    return line.length > 0 && !memchr(line.bytes, '\r', line.length) &&
           line_pattern_match(&groups, line, NULL, 0);
}

typedef struct {
    Text host;
    uint64_t count;
} OwnCount;

static void note_own_count(void *data, Text host, uint64_t count)
{
    OwnCount *own = data;
    if (text_equal(host, own->host))
        own->count = count;
}

uint64_t own_count(Text clock, Text host)
{
    OwnCount own = {host, 0};
    return vector_clock_parse(clock, note_own_count, &own) ? own.count : 0;
}

static uint64_t count_on_line(LinePattern *pattern, Text line)
{
    enum { TIMESTAMP, HOST, CLOCK, GROUP_COUNT };
    Text groups[GROUP_COUNT];
    return line.length <= CLOCK_LINE_LIMIT && line_pattern_match(pattern, line, groups, GROUP_COUNT)
               ? own_count(groups[CLOCK], groups[HOST])
               : 0;
}

static LinePattern clock_alone = {.source = CLOCK_LINE};

Layout layout_of_line(Text line)
{
    static LinePattern within = {.source = CLOCK_WITHIN_LINE};
    if (count_on_line(&clock_alone, line) > 0)
        return LAYOUT_CLOCK_FIRST;
    return count_on_line(&within, line) > 0 ? LAYOUT_ONE_LINE : LAYOUT_NONE;
}

Opening *opening_new(void)
{
    const Opening opening = {.lines = g_string_new(NULL),
                             .numbers = g_array_new(FALSE, FALSE, sizeof(LineNumber))};
    return g_memdup2(&opening, sizeof opening);
}

void opening_free(Opening *opening)
{
    g_string_free(opening->lines, TRUE);
    g_array_unref(opening->numbers);
    g_free(opening);
}

static bool ends_in_newline(const GString *lines)
{
    return lines->len == 0 || lines->str[lines->len - 1] == '\n';
}

bool opening_add(Opening *opening, Text line, LineNumber number, bool is_live)
{
    const Text trimmed = text_trimmed(line);
    const bool is_text = trimmed.length > 0 && !text_starts_with(trimmed, text_of("=== "));
    if (!ends_in_newline(opening->lines))
        g_string_append_c(opening->lines, '\n');
    opening->last_start = is_text ? opening->lines->len : opening->last_start;
    text_append(opening->lines, line);
    g_array_append_val(opening->numbers, number);
    if (opening->first_clock != LINE_NONE)
        return opening->numbers->len < OPENING_LINE_LIMIT;
    const Layout layout = layout_of_line(trimmed);
    if (layout == LAYOUT_CLOCK_FIRST) {
        opening->first_clock = number;
        /* A log that begins in mid-count may have lost its first event's text. */
        return !is_live && (opening->follows_text ||
                            (opening->lead == 0 && count_on_line(&clock_alone, trimmed) > 1));
    }
    opening->begins_in_clock |=
        is_text && opening->lead == 0 && trimmed.bytes[trimmed.length - 1] == '}';
    opening->lead += is_text;
    opening->follows_text = is_text;
    return layout == LAYOUT_NONE && !line_is_expression(trimmed) &&
           opening->numbers->len < OPENING_LINE_LIMIT;
}

/* A host says the same things over and over, so under the right layout fewer different pairs of a
 * host and a first word occur. Negative if that speaks for text before the clock. */
static int weigh_layouts(const Opening *opening)
{
    Symbols *before = symbols_new(NULL);
    Symbols *after = symbols_new(NULL);
    g_autoptr(GString) pair = g_string_new(NULL);
    Text previous = text_of("");
    for (Text rest = text_of_string(opening->lines); rest.length > 0;) {
        const Text line = text_trimmed(text_take_line(&rest));
        enum { TIMESTAMP, HOST, GROUP_COUNT };
        Text groups[GROUP_COUNT];
        if (line.length <= CLOCK_LINE_LIMIT &&
            line_pattern_match(&clock_alone, line, groups, GROUP_COUNT)) {
            Text ahead = rest;
            Text neighbours[] = {previous, text_trimmed(text_take_line(&ahead))};
            for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
                text_append(g_string_truncate(pair, 0), groups[HOST]);
                text_append(g_string_append_c(pair, ' '), text_take_word(&neighbours[i]));
                symbols_intern(i == 0 ? before : after, text_of_string(pair));
            }
        }
        previous = line;
    }
    const int weight = (int)symbols_count(before) - (int)symbols_count(after);
    symbols_free(before);
    symbols_free(after);
    return weight;
}

Layout opening_layout(const Opening *opening, bool has_ended, bool *is_guess)
{
    const bool may_be_event = opening->follows_text && opening->lead == 1;
    Layout layout =
        may_be_event && !opening->begins_in_clock ? LAYOUT_EVENT_FIRST : LAYOUT_CLOCK_FIRST;
    *is_guess = opening->follows_text && layout == LAYOUT_CLOCK_FIRST;
    if (has_ended) {
        Text rest = text_skip(text_of_string(opening->lines), opening->last_start);
        const bool ends_in_clock =
            layout_of_line(text_trimmed(text_take_line(&rest))) != LAYOUT_NONE;
        /* With text at both ends, either may be the one that was cut. Without its newline, the
         * last is the likelier. */
        const int weight =
            !ends_in_clock && layout == LAYOUT_EVENT_FIRST ? weigh_layouts(opening) : 0;
        if (weight != 0)
            layout = weight < 0 ? LAYOUT_EVENT_FIRST : LAYOUT_CLOCK_FIRST;
        else if (ends_in_clock || ends_in_newline(opening->lines))
            layout = ends_in_clock ? LAYOUT_EVENT_FIRST : LAYOUT_CLOCK_FIRST;
        *is_guess = opening->follows_text != ends_in_clock;
    }
    *is_guess &= opening->first_clock != LINE_NONE;
    return layout;
}

void warn_of_guessed_layout(Run *run, LineNumber line, Layout layout)
{
    run_warn(run, line,
             "This log has a title or is cut off, so each event's text is only guessed to be on "
             "the line %s its clock; --pattern can say otherwise.",
             layout == LAYOUT_EVENT_FIRST ? "before" : "after");
}
