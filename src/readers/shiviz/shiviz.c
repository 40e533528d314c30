/* The reader of vector-clock logs, as ShiViz and GoVector know them: finds the expression that
 * describes the log, and passes each event on to the history. */
#include "base/error.h"
#include "base/text_prefix.h"
#include "readers/line_pattern.h"
#include "readers/reader.h"
#include "readers/record_pattern.h"
#include "readers/shiviz/fields.h"
#include "readers/shiviz/history.h"
#include "readers/shiviz/layout.h"

enum { RECOGNITION_LINES = 6, NAME_LENGTH_LIMIT = 200 };

#define USUAL_DELIMITER "^=== .* ===\\s*$"

typedef enum { EXPECTS_ANYTHING, EXPECTS_DELIMITER, EXPECTS_EVENTS } Expecting;

typedef struct {
    Run *run;
    const LoadOptions *options;
    SourceClock clock;
    History *history;
    uint64_t event_count;

    /* Of the file being read */
    Opening *opening;         /* NULL once its lines have been linked */
    Layout two_lines;         /* what they show, should events take two lines */
    LineNumber unproven_line; /* of the first clock, if the end has yet to bear that out */
    LineNumber last_line;     /* that is not blank */
    Expecting expecting;
    RecordPattern *pattern; /* NULL until the first line that is not blank */
    bool may_be_in_banner;  /* so the pattern is a guess */
    GRegex *delimiter;
    guint execution;
    bool execution_has_events;

    /* Of the event being read */
    Text host;
    GArray *entries; /* of ClockEntry */

    /* An event whose time may be cut waits for the next, with its entries. */
    HostEvent held;
    uint64_t held_count; /* 0 if there is none */
} Linker;

static bool recognise(Text head)
{
    for (int i = 0; i < RECOGNITION_LINES && head.length > 0; i++) {
        const Text line = text_trimmed(text_take_line(&head));
        if (layout_of_line(line) != LAYOUT_NONE || (i == 0 && line_is_expression(line)))
            return true;
    }
    return false;
}

static Text skip_banner(Text head)
{
    for (Text rest = head; head.length > 0; head = rest) {
        const Text line = text_trimmed(text_take_line(&rest));
        if (layout_of_line(line) != LAYOUT_NONE || line_is_expression(line))
            break;
    }
    return head;
}

/* A live log's first event cannot wait for the second to tell. */
static bool may_be_cut(const Linker *linker, LineNumber line)
{
    return line == 1 && !linker->options->follow;
}

static void count_steps(Linker *linker)
{
    Run *run = linker->run;
    run->counts_steps |= run->axis == AXIS_UNDECIDED;
    run->axis = AXIS_ORDER;
    linker->clock.saw_untimed = true;
}

static bool was_cut(const Linker *linker, Moment moment, const Moment *next)
{
    if (!moment.timed)
        return moment.position == NANOS_UNKNOWN;
    return next && (!source_clock_covers(&linker->clock, moment.position) ||
                    moment.position - next->position > NANOS_DAY);
}

/* `next` is the moment of the event after it, if there is one. */
static void release_held(Linker *linker, const Moment *next)
{
    if (linker->held_count == 0)
        return;
    Moment *moment = &linker->held.moment;
    if (linker->run->axis != AXIS_TIME)
        count_steps(linker);
    else if (was_cut(linker, *moment, next))
        *moment =
            (Moment){next ? next->position - 1 : linker->clock.covered.end, moment->line, false};
    history_add(linker->history, &linker->held, linker->held_count, linker->entries);
    linker->held_count = 0;
}

static void begin_file(Linker *linker, SourceId source)
{
    linker->clock.source = source;
    linker->opening = linker->options->pattern ? NULL : opening_new();
    linker->unproven_line = LINE_NONE;
    linker->expecting = EXPECTS_ANYTHING;
    linker->delimiter = record_regex_new(USUAL_DELIMITER, NULL);
    linker->execution = 1;
    linker->execution_has_events = false;
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){.run = run,
                       .options = options,
                       .clock = source_clock_new(run, source),
                       .history = history_join(run),
                       .entries = g_array_new(FALSE, FALSE, sizeof(ClockEntry))};
    begin_file(linker, source);
    return linker;
}

static void add_entry(void *data, Text host, uint64_t count)
{
    Linker *linker = data;
    const ClockEntry entry = {history_host(linker->history, host, linker->execution), count};
    if (!text_equal(host, linker->host))
        g_array_append_val(linker->entries, entry);
}

/* The first event decides whether the axis is time or the logical order, unless it is on the first
 * line, whose time may have been cut off. */
static Moment moment_of(Linker *linker, const RecordPattern *pattern, LineNumber line)
{
    static const char *const groups[] = {"timestamp", "date", "time"};
    Run *run = linker->run;
    Timestamp stamp = TIMESTAMP_NONE;
    Nanos tick = NANOS_SECOND;
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && stamp.time == NANOS_UNKNOWN; i++) {
        const Text written = text_trimmed(record_pattern_group(pattern, groups[i]));
        if (written.length > 0)
            stamp = event_time_parse(written, &tick);
    }
    const bool is_undecided = run->axis == AXIS_UNDECIDED && stamp.time == NANOS_UNKNOWN;
    if (is_undecided && may_be_cut(linker, line))
        return (Moment){NANOS_UNKNOWN, line, false};
    if (is_undecided || run->axis == AXIS_ORDER) {
        count_steps(linker);
        return (Moment){NANOS_UNKNOWN, line, false};
    }
    Source *source = run_source(run, linker->clock.source);
    source->tick = MIN(source->tick, tick);
    return source_clock_read(&linker->clock, stamp, line);
}

static Symbol name_of(const Linker *linker, const RecordPattern *pattern)
{
    Text name = text_trimmed(record_pattern_group(pattern, "name"));
    if (name.length == 0) {
        Text event = text_trimmed(record_pattern_group(pattern, "event"));
        name = text_trimmed(text_take_line(&event));
    }
    name = text_prefix(name, NAME_LENGTH_LIMIT);
    return symbols_intern(linker->run->symbols, name.length > 0 ? name : text_of("(event)"));
}

static void add_event(void *data, const RecordPattern *pattern, LineNumber line)
{
    Linker *linker = data;
    const Text clock = record_pattern_group(pattern, "clock");
    linker->host = text_trimmed(record_pattern_group(pattern, "host"));
    const uint64_t count = own_count(clock, linker->host);
    if (count == 0) {
        run_reject_line(linker->run, line,
                        "Expected a clock that counts the event's own host, such as {\"a\":1}.");
        return;
    }
    const Moment moment = moment_of(linker, pattern, line);
    release_held(linker, &moment);
    /* A host that counts from 1 again has begun another execution. */
    HostId host = history_host(linker->history, linker->host, linker->execution);
    while (count == 1 && history_has_event(linker->history, host, count))
        host = history_host(linker->history, linker->host, ++linker->execution);
    if (history_has_event(linker->history, host, count)) {
        run_reject_line(linker->run, line, "This host already has an event with this count.");
        return;
    }
    g_array_set_size(linker->entries, 0);
    vector_clock_parse(clock, add_entry, linker);
    HostEvent event = {.host = host,
                       .name = name_of(linker, pattern),
                       .source = linker->clock.source,
                       .moment = moment};
    event.data = record_pattern_span(pattern, "event", &event.last_data_line);
    event.is_wanted = source_clock_admits(&linker->clock, linker->options, event.moment);
    linker->held = event;
    linker->held_count = count;
    if (!may_be_cut(linker, line))
        release_held(linker, NULL);
    linker->execution_has_events = true;
}

static GRegex *regex_on_line(const Linker *linker, Text line, LineNumber number)
{
    g_autofree char *expression = g_strndup(line.bytes, line.length);
    g_autoptr(GError) error = NULL;
    GRegex *regex = record_regex_new(expression, &error);
    if (!regex)
        run_reject_line(linker->run, number, "%s", error->message);
    g_array_append_val(linker->run->setting_lines, number);
    return regex;
}

/* The user's expression comes first, then the file's. Without either, the opening shows where
 * an event's text stands beside its clock. */
static void choose_pattern(Linker *linker, Text line, LineNumber number)
{
    const bool is_header = line_is_expression(line);
    g_autoptr(GRegex) regex = NULL;
    if (linker->options->pattern)
        regex = record_regex_new(linker->options->pattern, NULL);
    else if (is_header)
        regex = regex_on_line(linker, line, number);
    const Layout shown = is_header ? LAYOUT_CLOCK_FIRST : layout_of_line(line);
    if (!regex)
        regex = record_regex_new(
            layout_expression(is_header || shown == LAYOUT_ONE_LINE ? shown : linker->two_lines),
            NULL);
    linker->pattern = record_pattern_new(linker->run, regex, add_event, linker);
    linker->may_be_in_banner = shown == LAYOUT_NONE && !linker->options->pattern;
    linker->expecting = is_header ? EXPECTS_DELIMITER : EXPECTS_EVENTS;
}

/* Only text before a clock on a line of its own can be an event's. */
static void look_past_banner(Linker *linker, Text line)
{
    const Layout shown = layout_of_line(line);
    linker->may_be_in_banner = shown == LAYOUT_NONE && !line_is_expression(line);
    if (!linker->may_be_in_banner && shown != LAYOUT_CLOCK_FIRST)
        record_pattern_finish(g_steal_pointer(&linker->pattern));
}

/* ShiViz keeps the second line for it, but files that were put together by hand may not. */
static bool take_delimiter(Linker *linker, Text line, LineNumber number)
{
    static LinePattern looks = {.source = "^\\^|\\$$|\\(\\?P?<"};
    linker->expecting = EXPECTS_EVENTS;
    if (!line_pattern_match(&looks, line, NULL, 0))
        return line.length == 0;
    GRegex *regex = regex_on_line(linker, line, number);
    if (regex) {
        g_regex_unref(linker->delimiter);
        linker->delimiter = regex;
    }
    return true;
}

static bool take_execution_start(Linker *linker, Text line)
{
    if (!g_regex_match_full(linker->delimiter, line.bytes, (gssize)line.length, 0,
                            G_REGEX_MATCH_NOTEMPTY, NULL, NULL))
        return false;
    if (linker->pattern)
        record_pattern_flush(linker->pattern);
    linker->execution += linker->execution_has_events;
    linker->execution_has_events = false;
    return true;
}

static void take_line(Linker *linker, Text line, LineNumber number)
{
    const Text trimmed = text_trimmed(line);
    linker->last_line = trimmed.length > 0 ? number : linker->last_line;
    if ((linker->expecting == EXPECTS_DELIMITER && take_delimiter(linker, trimmed, number)) ||
        take_execution_start(linker, trimmed))
        return;
    if (linker->pattern && linker->may_be_in_banner)
        look_past_banner(linker, trimmed);
    if (!linker->pattern && trimmed.length > 0)
        choose_pattern(linker, trimmed, number);
    if (linker->expecting == EXPECTS_EVENTS)
        record_pattern_add_line(linker->pattern, line, number);
}

static void link_opening(Linker *linker, bool has_ended)
{
    g_autoptr(Opening) opening = g_steal_pointer(&linker->opening);
    bool is_guess = false;
    linker->two_lines = opening_layout(opening, has_ended, &is_guess);
    if (is_guess)
        warn_of_guessed_layout(linker->run, opening->first_clock, linker->two_lines);
    else if (!has_ended && linker->two_lines == LAYOUT_EVENT_FIRST)
        linker->unproven_line = opening->first_clock;
    Text rest = text_of_string(opening->lines);
    for (guint i = 0; i < opening->numbers->len; i++)
        take_line(linker, text_take_line(&rest), g_array_index(opening->numbers, LineNumber, i));
}

static void link_line(void *data, Text line, LineNumber number)
{
    Linker *linker = data;
    const bool is_live = linker->options->follow || linker->options->replay_speed > 0;
    if (!linker->opening)
        take_line(linker, line, number);
    else if (!opening_add(linker->opening, line, number, is_live))
        link_opening(linker, false);
}

static void end_file(Linker *linker)
{
    if (linker->opening)
        link_opening(linker, true);
    if (linker->pattern)
        linker->event_count += record_pattern_finish(linker->pattern);
    linker->pattern = NULL;
    release_held(linker, NULL);
    g_regex_unref(linker->delimiter);
    if (linker->unproven_line != LINE_NONE &&
        run_source(linker->run, linker->clock.source)->last_unread_line == linker->last_line)
        warn_of_guessed_layout(linker->run, linker->unproven_line, linker->two_lines);
}

/* A clock's line that has lost some of its time is still one. */
static bool completes_line(void *linker, Text cut_line, const GByteArray *records)
{
    static LinePattern time = {.source = "^\\d* ?$"};
    (void)linker;
    const Text first = reader_first_line(records);
    if (layout_of_line(text_trimmed(first)) != LAYOUT_NONE)
        return line_pattern_match(&time, cut_line, NULL, 0);
    return !line_is_expression(text_trimmed(first)) &&
           (first.length == 0 || g_ascii_isspace(*first.bytes) ||
            layout_of_line(cut_line) != LAYOUT_CLOCK_FIRST ||
            g_ascii_isspace(cut_line.bytes[cut_line.length - 1]));
}

/* GoVector writes a file for each process, and their clocks refer to each other. */
static bool continue_with(void *linker, const GByteArray *records, SourceId source)
{
    (void)records;
    end_file(linker);
    begin_file(linker, source);
    return true;
}

static bool continue_with_piece(void *linker, const GByteArray *records, SourceId source)
{
    if (line_is_expression(text_trimmed(reader_first_line(records))))
        return continue_with(linker, records, source);
    ((Linker *)linker)->clock.source = source;
    return true;
}

static bool linker_finish(void *data, GError **error)
{
    g_autofree Linker *linker = data;
    end_file(linker);
    history_leave(linker->history);
    g_array_unref(linker->entries);
    if (linker->event_count > 0 || linker->options->follow || !linker->options->pattern)
        return source_clock_finish(&linker->clock, error);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "The pattern matches nothing in %s.",
                log_text_source_name(linker->run->text, linker->clock.source));
    return false;
}

const Reader shiviz_reader = {
    .name = "shiviz",
    .title = "vector-clock log",
    .tick = NANOS_SECOND,
    .recognise = recognise,
    .skip_banner = skip_banner,
    .linker_new = linker_new,
    .link_line = link_line,
    .completes_line = completes_line,
    .continue_with = continue_with,
    .continue_with_piece = continue_with_piece,
    .linker_finish = linker_finish,
};
