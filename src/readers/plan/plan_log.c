#include "readers/reader.h"

#include "base/text_prefix.h"
#include "readers/plan/importing.h"
#include "readers/plan/leaps.h"
#include "readers/plan/plan_statement.h"

#include <inttypes.h>

enum { QUOTED_BYTES = 60 };

typedef struct {
    Run *run;
    Plan *plan;
    Interval times;   /* of this log's first and last event */
    LoggedEvent leap; /* waits for the next event, unless its line is LINE_NONE */
    bool declares;
} Linker;

const PlanRelation *plan_relation_named(Text name)
{
    static const PlanRelation relations[] = {
        {"before", .first = EDGE_END, .second = EDGE_START},
        {"after", .swaps = true, .first = EDGE_END, .second = EDGE_START},
        {"meets", .exact = true, .first = EDGE_END, .second = EDGE_START},
        {"met_by", .swaps = true, .exact = true, .first = EDGE_END, .second = EDGE_START},
        {"starts_with", .exact = true, .first = EDGE_START, .second = EDGE_START},
        {"ends_with", .exact = true, .first = EDGE_END, .second = EDGE_END},
        {"contains", .encloses = true, .first = EDGE_START, .second = EDGE_START},
        {"contained_by", .swaps = true, .encloses = true, .first = EDGE_START,
         .second = EDGE_START},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        if (strlen(relations[i].name) == name.length &&
            g_ascii_strncasecmp(relations[i].name, name.bytes, name.length) == 0)
            return &relations[i];
    }
    return NULL;
}

static const PlanStatement *statements_of(const GByteArray *records, size_t *count)
{
    *count = records->len / sizeof(PlanStatement);
    return (const PlanStatement *)(const void *)records->data;
}

static bool recognise(Text head)
{
    g_autoptr(GString) lines = g_string_new_len(head.bytes, (gssize)head.length);
    g_autoptr(GByteArray) records = g_byte_array_new();
    plan_scan(lines, records);
    size_t count = 0;
    size_t sound = 0;
    const PlanStatement *statements = statements_of(records, &count);
    for (size_t i = 0; i < count; i++) {
        sound += statements[i].mistake == NULL;
        if (statements[i].type == STATEMENT_TOKEN && !statements[i].mistake)
            return true;
    }
    /* Prose can hold a line such as "plan B" too. */
    return sound * 2 > count;
}

static Nanos time_of_line(Text line)
{
    Nanos time = 0;
    return nanos_parse_seconds(text_take_word(&line), &time) ? time - nanos_floor(time, NANOS_DAY)
                                                             : NANOS_UNKNOWN;
}

static Symbol symbol_of(const Linker *linker, Text word)
{
    if (word.length == 0 || word.bytes[0] != '"')
        return word.length == 0 ? SYMBOL_NONE : symbols_intern(linker->run->symbols, word);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 1; i + 1 < word.length; i++) {
        i += word.bytes[i] == '\\' && (word.bytes[i + 1] == '"' || word.bytes[i + 1] == '\\');
        g_string_append_c(plain, word.bytes[i]);
    }
    return symbols_intern(linker->run->symbols, text_of_string(plain));
}

static uint32_t line_in_file(const Linker *linker, LineNumber line)
{
    return log_text_place(linker->run->text, line).line;
}

/* An empty range is a mistake, and counts as not stated. */
static bool take_range(const Linker *linker, const PlanStatement *statement, unsigned index,
                       LineNumber line, Range *range)
{
    const Range stated = statement->ranges[index];
    if (!statement->stated[index])
        return false;
    if (stated.low > stated.high || stated.low == NANOS_FOREVER || stated.high == NANOS_UNKNOWN) {
        import_warn_of_empty_range(linker->run, stated, line);
        return false;
    }
    *range = stated;
    return true;
}

static void link_plan(const Linker *linker, const PlanStatement *statement, LineNumber line)
{
    Plan *plan = linker->plan;
    if (plan->name == SYMBOL_NONE)
        plan->name = symbol_of(linker, statement->words[0]);
    if (statement->words[1].length == 0)
        return;
    TimeBound origin;
    g_autoptr(GError) error = NULL;
    if (!time_bound_parse(
            &origin, run_text(linker->run, symbol_of(linker, statement->words[1])).bytes, &error)) {
        run_warn_of_mistake(linker->run, line, "%s", error->message);
    } else if (plan->origin != NANOS_UNKNOWN && plan->origin != origin.time) {
        run_warn_of_mistake(linker->run, line,
                            "The plan has its origin already; all times count from that one.");
    } else {
        plan->origin = origin.time;
        plan->origin_is_date = origin.kind == BOUND_DATE;
        plan->origin_zone = origin.zone;
        plan->origin_of_day = origin.kind == BOUND_TIME_OF_DAY;
        plan->version++;
    }
}

static void link_timeline(const Linker *linker, const PlanStatement *statement, LineNumber line)
{
    PlanTimeline timeline = {.name = symbol_of(linker, statement->words[0]),
                             .line = line,
                             .ordered = true,
                             .gap = RANGE_ZERO};
    const PlanTimeline *twin = plan_find_timeline(linker->plan, timeline.name);
    if (twin) {
        run_reject_line(linker->run, line, "There is a timeline %s already, on line %" PRIu32 ".",
                        run_text(linker->run, timeline.name).bytes,
                        line_in_file(linker, twin->line));
        return;
    }
    timeline.gap_stated = take_range(linker, statement, 0, line, &timeline.gap);
    plan_add_timeline(linker->plan, timeline);
}

static const PlanTimeline *timeline_named(const Linker *linker, Text word, LineNumber line)
{
    const Symbol name = symbol_of(linker, word);
    const PlanTimeline *timeline = plan_find_timeline(linker->plan, name);
    if (timeline)
        return timeline;
    run_warn_of_mistake(linker->run, line, "There is no timeline \"%s\", so it is added here.",
                        run_text(linker->run, name).bytes);
    return plan_add_timeline(
        linker->plan,
        (PlanTimeline){.name = name, .line = line, .ordered = true, .gap = RANGE_ZERO});
}

static void link_token(const Linker *linker, const PlanStatement *statement, LineNumber line)
{
    Plan *plan = linker->plan;
    const Symbol name = symbol_of(linker, statement->words[0]);
    const TokenId twin = plan_find_token(plan, name);
    if (twin != TOKEN_NONE) {
        run_reject_line(linker->run, line, "Duplicate id: %s is the token on line %" PRIu32 ".",
                        run_text(linker->run, name).bytes,
                        line_in_file(linker, plan_token(plan, twin)->line));
        return;
    }
    const PlanTimeline *timeline = timeline_named(linker, statement->words[1], line);
    const TokenId id =
        plan_add_token(plan, timeline, name, symbol_of(linker, statement->words[2]), line);
    for (ConstraintKind kind = CONSTRAINT_START; kind <= CONSTRAINT_DURATION; kind++) {
        Range range = RANGE_ONWARD;
        const bool stated = take_range(linker, statement, kind, line, &range);
        plan_constrain_token(plan, id, kind, range, stated);
    }
    const TokenId previous = plan_token(plan, id)->previous;
    if (previous != TOKEN_NONE && timeline->ordered)
        plan_add_constraint(
            plan, (Constraint){CONSTRAINT_GAP, timeline->gap_stated, point_of(previous, EDGE_END),
                               point_of(id, EDGE_START), timeline->gap, .line = line});
}

static void relate(const Linker *linker, const PlanStatement *statement, unsigned index,
                   PointId from, PointId to, LineNumber line)
{
    const PlanRelation *relation = statement->relation;
    Range range = relation && relation->exact ? RANGE_ZERO : RANGE_ONWARD;
    if (take_range(linker, statement, index, line, &range) || !statement->stated[index])
        plan_add_constraint(linker->plan,
                            (Constraint){CONSTRAINT_RELATION, true, from, to, range,
                                         relation ? relation->name : "to", .line = line});
}

static void link_constraint(const Linker *linker, const PlanStatement *statement, LineNumber line)
{
    const PlanRelation *relation = statement->relation;
    TokenId tokens[2];
    for (unsigned i = 0; i < 2; i++) {
        const Symbol name = symbol_of(linker, statement->words[i]);
        TokenId *token = &tokens[relation && relation->swaps ? 1 - i : i];
        *token = plan_find_token(linker->plan, name);
        if (*token == TOKEN_NONE) {
            run_reject_line(linker->run, line, "There is no token \"%s\".",
                            run_text(linker->run, name).bytes);
            return;
        }
    }
    if (relation && !relation->encloses && statement->stated[1]) {
        run_reject_line(linker->run, line, "Expected at most one range after %s.", relation->name);
        return;
    }
    relate(linker, statement, 0,
           point_of(tokens[0], relation ? relation->first : statement->edges[0]),
           point_of(tokens[1], relation ? relation->second : statement->edges[1]), line);
    if (relation && relation->encloses)
        relate(linker, statement, 1, point_of(tokens[1], EDGE_END), point_of(tokens[0], EDGE_END),
               line);
}

static void take_event(Linker *linker, LoggedEvent event)
{
    if (event.time < linker->times.end)
        run_warn_of_mistake(linker->run, event.line,
                            "Time runs backward, from %s to %s. Each event keeps its own time.",
                            nanos_as_number(linker->times.end).text,
                            nanos_as_number(event.time).text);
    times_believe(&linker->times, event.time);
    if (linker->declares)
        plan_events_log(linker->run, event);
    else
        plan_events_hold(linker->run, event);
}

static void take_leap(Linker *linker, Nanos next)
{
    LoggedEvent event = linker->leap;
    if (event.line == LINE_NONE)
        return;
    linker->leap.line = LINE_NONE;
    event.time = leap_resolve(linker->run, linker->times, event.time, event.line, next);
    take_event(linker, event);
}

static void link_event(Linker *linker, const PlanStatement *statement, LineNumber line)
{
    const LoggedEvent event = {statement->verb, statement->time,
                               symbol_of(linker, statement->words[0]),
                               symbol_of(linker, statement->words[1]), line};
    take_leap(linker, event.time);
    if (time_leaps(linker->times, event.time))
        linker->leap = event;
    else
        take_event(linker, event);
}

/* A declaration with a mistake is kept as far as it was read, so that its events still load. */
static bool report_mistake(const Linker *linker, const PlanStatement *statement, LineNumber line)
{
    const bool keeps = statement->type >= STATEMENT_PLAN && statement->type <= STATEMENT_TOKEN;
    g_autoptr(GString) message = g_string_new(statement->mistake);
    if (statement->found.length > 0) {
        g_string_append(message, ", but found \"");
        text_append_printable(message, text_prefix(statement->found, QUOTED_BYTES));
        g_string_append_c(message, '"');
    }
    if (keeps)
        run_warn_of_mistake(linker->run, line, "%s. The rest of the line is left out.",
                            message->str);
    else
        run_reject_line(linker->run, line, "%s.", message->str);
    return keeps;
}

static void link_statement(Linker *linker, const PlanStatement *statement, LineNumber line)
{
    if (statement->mistake && !report_mistake(linker, statement, line))
        return;
    if (statement->type == STATEMENT_EVENT) {
        link_event(linker, statement, line);
        return;
    }
    take_leap(linker, NANOS_UNKNOWN);
    plan_declare_from(linker->plan, linker->times.end);
    linker->declares |= statement->type == STATEMENT_TOKEN;
    if (statement->type == STATEMENT_PLAN)
        link_plan(linker, statement, line);
    else if (statement->type == STATEMENT_TIMELINE)
        link_timeline(linker, statement, line);
    else if (statement->type == STATEMENT_TOKEN)
        link_token(linker, statement, line);
    else
        link_constraint(linker, statement, line);
}

static void link_statements(void *linker, const GByteArray *records, LineNumber first_line)
{
    size_t count = 0;
    const PlanStatement *statements = statements_of(records, &count);
    for (size_t i = 0; i < count; i++)
        link_statement(linker, &statements[i], first_line + statements[i].index);
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    (void)options;
    const Linker linker = {.run = run, .plan = run_open_plan(run, source), .times = NO_TIMES_YET};
    return g_memdup2(&linker, sizeof linker);
}

/* What is left of an event's time still reads as one. */
static bool completes_line(void *linker, Text cut_line, const GByteArray *records)
{
    (void)linker;
    size_t count = 0;
    const PlanStatement *first = statements_of(records, &count);
    return count == 0 || first->index > 0 || first->mistake ||
           (first->type == STATEMENT_EVENT && text_count(text_trimmed(cut_line), ' ') == 0);
}

/* The next piece of a rotated log goes on in time; a log of its own begins anew. */
static bool continue_with(void *data, const GByteArray *records, SourceId source)
{
    (void)source;
    const Linker *linker = data;
    size_t count = 0;
    const PlanStatement *first = statements_of(records, &count);
    return linker->times.end != NANOS_UNKNOWN &&
           (count == 0 || (first->type != STATEMENT_PLAN &&
                           (first->type != STATEMENT_EVENT || first->time >= linker->times.end)));
}

static bool settle(void *linker)
{
    take_leap(linker, NANOS_UNKNOWN);
    return false;
}

static bool linker_finish(void *linker, GError **error)
{
    (void)error;
    settle(linker);
    g_free(linker);
    return true;
}

const Reader plan_log_reader = {
    .name = "plan",
    .title = "plan log",
    .tick = NANOS_SECOND,
    .recognise = recognise,
    .scan = plan_scan,
    .time_of_line = time_of_line,
    .completes_line = completes_line,
    .continue_with = continue_with,
    .linker_new = linker_new,
    .link = link_statements,
    .settle = settle,
    .linker_finish = linker_finish,
};
