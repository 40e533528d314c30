#include "readers/reader.h"

#include "readers/line_pattern.h"
#include "readers/plan/importing.h"
#include "readers/plan/leaps.h"
#include "readers/plan/trex_agent.h"

typedef struct {
    Run *run;
    GMarkupParseContext *parser;
    LineNumber line;
    LineNumber tag_line; /* where the tag that is being read began; 0 between tags */
    bool damaged;        /* the parser has started anew, so end tags no longer match */
    bool begun, closed;
    Nanos time; /* NANOS_UNKNOWN in a tick that could not be read */
    Interval times;
    GArray *leap;  /* of Fact: a tick that leapt and what it holds, until the next tick */
    GoalKind kind; /* and address: of the element around the next goal */
    Symbol address;
    Fact draft;        /* a goal or observation, while it has a predicate */
    Range *window;     /* that the current variable states, or NULL */
    bool in_attribute; /* the current variable is an attribute of the draft */
} Linker;

typedef struct {
    const char *name;
    const char **keys, **values;
} Element;

static LinePattern opening = {
    .source = "^(?:\\s|<\\?.*?\\?>|<!--(?s:.*?)-->)*+<Log\\b[^>]*>(?:\\s|<!--(?s:.*?)-->)*+"
              "(?:<header\\s*/?>(?:\\s|<!--(?s:.*?)-->|</header>)*+)?"
              "<(?:(?:provide|use)\\s+(?:name|goals|plan)|tick\\s+value)\\s*="};
static LinePattern whole_tick = {
    .source = "<tick\\s+value=\"\\d+\"\\s*>\\s*<(?:synchronize|step|Observation)\\b"};
static LinePattern prologue = {.source = "^<(?:\\?|!--|Log\\b)"};
static LinePattern tick_tag = {.source = "<tick\\b(?:\\s+value\\s*=\\s*[\"'](\\d+))?"};

static bool recognise(Text head)
{
    return line_pattern_match(&opening, head, NULL, 0) ||
           line_pattern_match(&whole_tick, head, NULL, 0);
}

static Nanos time_of_line(Text line)
{
    Text value;
    Nanos time = 0;
    return line_pattern_match(&tick_tag, line, &value, 1) && nanos_parse_seconds(value, &time)
               ? time % NANOS_DAY
               : NANOS_UNKNOWN;
}

static const char *value_of(const Element *element, const char *key)
{
    for (size_t i = 0; element->keys[i]; i++) {
        if (g_str_equal(element->keys[i], key))
            return element->values[i];
    }
    return NULL;
}

/* SYMBOL_NONE, with a warning, if it is missing. */
static Symbol require(const Linker *linker, const Element *element, const char *key)
{
    const char *value = value_of(element, key);
    if (value && *value)
        return symbols_intern(linker->run->symbols, text_of(value));
    run_warn_of_mistake(linker->run, linker->line, "<%s> lacks the attribute \"%s\".",
                        element->name, key);
    return SYMBOL_NONE;
}

static void tell(const Linker *linker, Fact fact)
{
    fact.time = linker->time;
    fact.line = fact.line > 0 ? fact.line : linker->line;
    if (fact.time == NANOS_UNKNOWN) {
        run_warn_of_mistake(linker->run, fact.line, "This is left out, since its tick is unknown.");
        g_clear_pointer(&fact.predicate, predicate_free);
    } else if (time_leaps(linker->times, fact.time)) {
        g_array_append_val(linker->leap, fact);
    } else {
        trex_agent_tell(linker->run, fact);
    }
}

static void take_leap(Linker *linker, Nanos next)
{
    if (linker->leap->len == 0)
        return;
    Fact *facts = &g_array_index(linker->leap, Fact, 0);
    const Nanos time = leap_resolve(linker->run, linker->times, facts->time, facts->line, next);
    times_believe(&linker->times, time);
    for (guint i = 0; i < linker->leap->len; i++) {
        facts[i].time = time;
        trex_agent_tell(linker->run, facts[i]);
    }
    g_array_set_size(linker->leap, 0);
}

static void finish_draft(Linker *linker)
{
    if (linker->draft.predicate)
        tell(linker, linker->draft);
    linker->draft.predicate = NULL;
    linker->window = NULL;
    linker->in_attribute = false;
}

static void read_tick(Linker *linker, const Element *element)
{
    const char *value = value_of(element, "value");
    if (!value || !nanos_parse_seconds(text_of(value), &linker->time)) {
        run_warn_of_mistake(linker->run, linker->line, "Expected a number as the tick's value.");
        linker->time = NANOS_UNKNOWN;
        return;
    }
    take_leap(linker, linker->time);
    if (linker->time < linker->times.end)
        run_warn_of_mistake(linker->run, linker->line, "Time runs backward, from %s to %s.",
                            nanos_as_number(linker->times.end).text, value);
    if (!time_leaps(linker->times, linker->time))
        times_believe(&linker->times, linker->time);
    tell(linker, (Fact){.type = FACT_TICK});
}

static void read_posting(Linker *linker, const Element *element)
{
    linker->kind = g_str_equal(element->name, "token") ? GOAL_PUBLISHED : GOAL_REQUESTED;
    linker->address = require(linker, element, "id");
}

static void read_withdrawal(Linker *linker, const Element *element)
{
    const GoalKind kind = g_str_equal(element->name, "cancel") ? GOAL_PUBLISHED : GOAL_REQUESTED;
    tell(linker, (Fact){FACT_WITHDRAWAL, .kind = kind, .address = require(linker, element, "id")});
}

static void read_predicate(Linker *linker, const Element *element)
{
    const bool is_goal = g_str_equal(element->name, "Goal");
    const Symbol timeline = require(linker, element, "on");
    const Symbol name = require(linker, element, "pred");
    if (timeline != SYMBOL_NONE && name != SYMBOL_NONE)
        linker->draft = (Fact){
            .type = is_goal ? FACT_GOAL : FACT_OBSERVATION,
            .line = linker->line,
            .timeline = timeline,
            .predicate = predicate_new(run_text(linker->run, name).bytes),
            .kind = linker->kind,
            .address = is_goal ? linker->address : SYMBOL_NONE,
            .windows = {RANGE_ANY, RANGE_ANY, RANGE_ANY},
        };
    linker->address = SYMBOL_NONE;
}

static void read_unprovide(Linker *linker, const Element *element)
{
    tell(linker, (Fact){FACT_UNPROVIDE, .timeline = require(linker, element, "name")});
}

static void read_failure(Linker *linker, const Element *element)
{
    (void)element;
    tell(linker, (Fact){.type = FACT_FAILURE});
}

static void read_variable(Linker *linker, const Element *element)
{
    const char *name = run_text(linker->run, require(linker, element, "name")).bytes;
    linker->window = NULL;
    for (ConstraintKind kind = CONSTRAINT_START; kind <= CONSTRAINT_DURATION; kind++) {
        if (linker->draft.type == FACT_GOAL && g_str_equal(name, constraint_kind_name(kind)))
            linker->window = &linker->draft.windows[kind];
    }
    linker->in_attribute = !linker->window && *name;
    if (linker->in_attribute)
        predicate_add_attribute(linker->draft.predicate, name);
}

static void read_side(const Linker *linker, const char *text, Nanos *side)
{
    Nanos bound = 0;
    if (text && import_parse_bound(text_of(text), &bound))
        *side = bound;
    else if (text)
        run_warn_of_mistake(linker->run, linker->line,
                            "This bound is not a number of ticks, so it is left out.");
}

static void read_domain(const Linker *linker, const Element *element)
{
    const char *value = value_of(element, "value");
    const char *low = value ? value : value_of(element, "min");
    const char *high = value ? value : value_of(element, "max");
    if (linker->window) {
        read_side(linker, low, &linker->window->low);
        read_side(linker, high, &linker->window->high);
    } else if (linker->in_attribute && value && g_str_equal(element->name, "elem")) {
        predicate_add_member(linker->draft.predicate, value);
    } else if (linker->in_attribute) {
        predicate_bound_attribute(linker->draft.predicate, low, high);
    }
}

static void on_start(GMarkupParseContext *parser, const char *name, const char **keys,
                     const char **values, void *data, GError **error)
{
    static const struct {
        const char *name;
        void (*read)(Linker *linker, const Element *element);
    } statements[] = {
        {"tick", read_tick},         {"Observation", read_predicate}, {"Goal", read_predicate},
        {"request", read_posting},   {"token", read_posting},         {"recall", read_withdrawal},
        {"cancel", read_withdrawal}, {"unprovide", read_unprovide},   {"failed", read_failure},
    };
    (void)parser;
    (void)error;
    Linker *linker = data;
    const Element element = {name, keys, values};
    linker->tag_line = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (g_str_equal(statements[i].name, name)) {
            finish_draft(linker);
            statements[i].read(linker, &element);
            return;
        }
    }
    if (linker->draft.predicate && g_str_equal(name, "Variable"))
        read_variable(linker, &element);
    else
        read_domain(linker, &element);
}

static void on_end(GMarkupParseContext *parser, const char *name, void *data, GError **error)
{
    (void)parser;
    (void)error;
    Linker *linker = data;
    linker->tag_line = 0;
    linker->closed = g_str_equal(name, "Log");
    if (g_str_equal(name, "Observation") || g_str_equal(name, "Goal"))
        finish_draft(linker);
    if (g_str_equal(name, "Variable")) {
        linker->window = NULL;
        linker->in_attribute = false;
    }
}

static void on_comment(GMarkupParseContext *parser, const char *text, gsize length, void *data,
                       GError **error)
{
    (void)parser;
    (void)text;
    (void)length;
    (void)error;
    ((Linker *)data)->tag_line = 0;
}

static const GMarkupParser handlers = {on_start, on_end, .passthrough = on_comment};

/* GMarkup gives up at a mistake, so a new parser takes over, as if just inside the root. */
static bool parse(Linker *linker, Text text)
{
    if (g_markup_parse_context_parse(linker->parser, text.bytes, (gssize)text.length, NULL))
        return true;
    g_markup_parse_context_free(linker->parser);
    linker->parser = g_markup_parse_context_new(&handlers, 0, linker, NULL);
    linker->window = NULL;
    linker->in_attribute = false;
    g_markup_parse_context_parse(linker->parser, "<Log>", -1, NULL);
    return false;
}

/* `piece` holds at most one tag, at its start, so that a mistake loses only that. */
static void link_piece(Linker *linker, Text piece)
{
    const LineNumber unfinished = linker->tag_line;
    if (unfinished == 0 && piece.bytes[0] == '<') {
        linker->tag_line = linker->line;
        if (text_starts_with(piece, text_of("<tick"))) {
            finish_draft(linker);
            linker->time = NANOS_UNKNOWN;
        }
    }
    if (parse(linker, piece))
        return;
    if (unfinished > 0 || !linker->damaged || !text_starts_with(piece, text_of("</")))
        run_warn_of_mistake(linker->run, unfinished > 0 ? unfinished : linker->line,
                            "This is not well-formed XML, so a tag is left out.");
    linker->damaged = true;
    if (unfinished > 0 && piece.bytes[0] == '<')
        link_piece(linker, piece);
}

/* A log that lacks its start is read from its first whole tick. Returns what to read of the line.
 */
static Text begin(Linker *linker, Text text)
{
    linker->begun = line_pattern_match(&prologue, text, NULL, 0);
    if (linker->begun)
        return text;
    const char *tick = memmem(text.bytes, text.length, "<tick ", strlen("<tick "));
    if (!tick)
        return text_of("");
    run_warn(linker->run, linker->line, "The log lacks its start, so it is read from this tick.");
    linker->begun = parse(linker, text_of("<Log>"));
    return text_skip(text, (size_t)(tick - text.bytes));
}

static void link_line(void *data, Text text, LineNumber line)
{
    Linker *linker = data;
    text = text_trimmed(text);
    if (text.length == 0)
        return;
    linker->line = line;
    if (!linker->begun)
        text = begin(linker, text);
    while (text.length > 0) {
        const char *next = memchr(text.bytes + 1, '<', text.length - 1);
        const size_t length = next ? (size_t)(next - text.bytes) : text.length;
        link_piece(linker, (Text){text.bytes, length});
        text = text_skip(text, length);
    }
    link_piece(linker, text_of("\n"));
}

static void *linker_new(Run *run, SourceId source, const LoadOptions *options)
{
    (void)options;
    run_open_plan(run, source);
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){.run = run,
                       .parser = g_markup_parse_context_new(&handlers, 0, linker, NULL),
                       .times = NO_TIMES_YET,
                       .leap = g_array_new(FALSE, FALSE, sizeof(Fact))};
    return linker;
}

static bool settle(void *linker)
{
    take_leap(linker, NANOS_UNKNOWN);
    return false;
}

static bool linker_finish(void *data, GError **error)
{
    (void)error;
    Linker *linker = data;
    finish_draft(linker);
    settle(linker);
    g_array_unref(linker->leap);
    if (!linker->closed && linker->line > 0)
        run_warn(linker->run, linker->line, "The log is cut off here.");
    g_markup_parse_context_free(linker->parser);
    g_free(linker);
    return true;
}

const Reader trex_reader = {
    .name = "trex",
    .title = "T-REX log",
    .tick = NANOS_SECOND,
    .recognise = recognise,
    .time_of_line = time_of_line,
    .linker_new = linker_new,
    .link_line = link_line,
    .settle = settle,
    .linker_finish = linker_finish,
};
