#include "energy/callgrind.h"

#include "base/error.h"
#include "energy/call_graph.h"
#include "energy/text_file.h"

#include <stdio.h>

typedef enum { NAMES_OBJECT, NAMES_FILE, NAMES_FUNCTION, NAMES_COUNT } NameSpace;

enum { POSITION_LIMIT = 3 };

typedef struct {
    CallGraph *graph;
    GHashTable *names[NAMES_COUNT]; /* by their numbers */
    GArray *columns;                /* of Cost; COST_COUNT for an event without a price */
    unsigned costs_seen;            /* a bit for each Cost */
    double seconds_per_tick;        /* of sysTime */
    guint position_count, line_index;
    uint64_t positions[POSITION_LIMIT];
    const char *object, *function_file, *file, *callee_object, *callee_name;
    CallNode *function;
    bool in_call, awaits_totals;
    double calls;
} Parser;

static const struct {
    const char *name;
    Cost cost;
} events[] = {
    {"Ir", COST_INSTRUCTION},  {"Instructions", COST_INSTRUCTION},
    {"Dr", COST_MEMORY},       {"Dw", COST_MEMORY},
    {"Bc", COST_BRANCH},       {"Bi", COST_BRANCH},
    {"I1mr", COST_CACHE_MISS}, {"D1mr", COST_CACHE_MISS},
    {"D1mw", COST_CACHE_MISS}, {"ILmr", COST_DRAM},
    {"DLmr", COST_DRAM},       {"DLmw", COST_DRAM},
    {"sysTime", COST_BLOCKED},
};

bool callgrind_recognises(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char head[BUFSIZ] = {0};
    const size_t length = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    return g_regex_match_simple("^(# callgrind format|creator: callgrind|events:[ \\t]*\\w)",
                                text_without_mark((Text){head, length}).bytes,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static char *next_word(char **rest)
{
    return strtok_r(NULL, " \t", rest);
}

static bool parse_number(const char *word, uint64_t *number)
{
    const bool is_hex = g_str_has_prefix(word, "0x");
    return g_ascii_string_to_unsigned(is_hex ? word + 2 : word, is_hex ? 16 : 10, 0, G_MAXUINT64,
                                      number, NULL);
}

static const char *take_events(Parser *parser, char *rest)
{
    g_array_set_size(parser->columns, 0);
    for (const char *word = NULL; (word = next_word(&rest));) {
        Cost cost = COST_COUNT;
        for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
            cost = g_str_equal(word, events[i].name) ? events[i].cost : cost;
        parser->costs_seen |= 1U << cost;
        g_array_append_val(parser->columns, cost);
    }
    return parser->costs_seen & 1U << COST_INSTRUCTION ? NULL
                                                       : "The events lack Ir, the instructions";
}

static const char *take_header(Parser *parser, const char *key, char *rest)
{
    if (g_str_equal(key, "events"))
        return take_events(parser, rest);
    if (g_str_equal(key, "positions")) {
        parser->position_count = 0;
        parser->line_index = POSITION_LIMIT;
        for (const char *word = NULL; (word = next_word(&rest)); parser->position_count++)
            parser->line_index =
                g_str_equal(word, "line") ? parser->position_count : parser->line_index;
        return parser->position_count > POSITION_LIMIT ? "There are too many positions" : NULL;
    }
    if (g_str_equal(key, "event") && strstr(rest, "sysTime"))
        parser->seconds_per_tick = strstr(rest, " ns)") ? 1e-9 : strstr(rest, " us)") ? 1e-6 : 1e-3;
    else if (g_str_equal(key, "creator"))
        parser->awaits_totals = strstr(rest, "callgrind-") != NULL;
    else if (g_str_equal(key, "totals"))
        parser->awaits_totals = false;
    return NULL;
}

/* "(7) name" gives a name a number, and "(7)" uses it. NULL if the number has no name. */
static const char *expand_name(Parser *parser, NameSpace space, char *text)
{
    text = g_strstrip(text);
    char *end = text;
    const guint64 number =
        *text == '(' && g_ascii_isdigit(text[1]) ? g_ascii_strtoull(text + 1, &end, 10) : 0;
    if (end == text || *end != ')')
        return g_intern_string(text);
    if (end[1])
        g_hash_table_insert(parser->names[space], GSIZE_TO_POINTER(number),
                            (void *)g_intern_string(g_strchug(end + 1)));
    return g_hash_table_lookup(parser->names[space], GSIZE_TO_POINTER(number));
}

static const char *take_calls(Parser *parser, char *rest)
{
    const char *word = next_word(&rest);
    uint64_t calls = 0;
    if (!word || !parse_number(word, &calls))
        return "Expected the number of calls";
    parser->calls = (double)calls;
    parser->in_call = true;
    return parser->callee_name ? NULL : "No cfn= line says what is called";
}

static const char *take_assignment(Parser *parser, const char *key, char *rest)
{
    static const char *const files[] = {"fl", "fi", "fe", "cfi", "cfl", "jfi", NULL};
    if (g_str_equal(key, "calls"))
        return take_calls(parser, rest);
    if (g_str_equal(key, "jump") || g_str_equal(key, "jcnd"))
        return NULL;
    const NameSpace space = g_strv_contains(files, key)   ? NAMES_FILE
                            : g_str_has_suffix(key, "ob") ? NAMES_OBJECT
                            : g_str_has_suffix(key, "fn") ? NAMES_FUNCTION
                                                          : NAMES_COUNT;
    if (space == NAMES_COUNT)
        return "This is no line of callgrind's format";
    const char *name = expand_name(parser, space, rest);
    if (!name)
        return "No earlier line gives this number a name";
    if (space == NAMES_FILE && *key == 'f') {
        parser->file = g_str_equal(name, "???") ? NULL : name;
        parser->function_file = g_str_equal(key, "fl") ? parser->file : parser->function_file;
    } else if (g_str_equal(key, "ob")) {
        parser->object = name;
    } else if (g_str_equal(key, "cob")) {
        parser->callee_object = name;
    } else if (g_str_equal(key, "cfn")) {
        parser->callee_name = name;
    } else if (g_str_equal(key, "fn")) {
        parser->function = call_graph_node(parser->graph, name, parser->object);
        parser->file = parser->function_file;
    }
    return NULL;
}

static bool take_position(uint64_t *position, const char *word)
{
    if (!word || g_str_equal(word, "*"))
        return word != NULL;
    uint64_t number = 0;
    if (!parse_number(word + (*word == '+' || *word == '-'), &number))
        return false;
    *position = *word == '+' ? *position + number : *word == '-' ? *position - number : number;
    return true;
}

static const char *take_costs(Parser *parser, char *rest)
{
    if (parser->columns->len == 0 || !parser->function)
        return "Costs come before the events: line or the first fn= line";
    for (guint i = 0; i < parser->position_count; i++) {
        if (!take_position(&parser->positions[i], next_word(&rest)))
            return "Expected a position, such as 12, +2 or *";
    }
    Costs costs = {0};
    guint column = 0;
    for (const char *word = NULL; (word = next_word(&rest)); column++) {
        uint64_t number = 0;
        if (column == parser->columns->len)
            return "There are more costs than events";
        if (!g_str_equal(word, ".") && !parse_number(word, &number))
            return "Expected costs as whole numbers";
        const Cost cost = g_array_index(parser->columns, Cost, column);
        if (cost != COST_COUNT)
            costs.of[cost] += (double)number;
    }
    costs.of[COST_BLOCKED] *= parser->seconds_per_tick;
    const SourceLine where = {parser->file, parser->line_index < POSITION_LIMIT
                                                ? parser->positions[parser->line_index]
                                                : 0};
    if (!parser->in_call) {
        call_node_spend(parser->function, where, &costs);
        return NULL;
    }
    const char *object = parser->callee_object ? parser->callee_object : parser->object;
    call_node_call(parser->function, call_graph_node(parser->graph, parser->callee_name, object),
                   where, parser->calls, &costs);
    parser->in_call = false;
    parser->callee_object = NULL;
    return NULL;
}

static const char *take_line(void *data, char *line)
{
    Parser *parser = data;
    line = g_strchug(line);
    if (!*line || *line == '#')
        return NULL;
    if (!g_ascii_isalpha(*line))
        return take_costs(parser, line);
    if (parser->in_call)
        return "Expected the cost of the call on the line before";
    char *end = line + strcspn(line, "=: \t");
    const char separator = *end;
    *end = '\0';
    return separator == ':'   ? take_header(parser, line, end + 1)
           : separator == '=' ? take_assignment(parser, line, end + 1)
                              : "This is no line of callgrind's format";
}

static Profile *finish(const Parser *parser, const char *path, GError **error)
{
    if (!parser->function || parser->in_call || parser->awaits_totals) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FORMAT, "%s %s.", path,
                    parser->function ? "is cut short: callgrind did not finish it"
                                     : "holds no costs");
        return NULL;
    }
    g_autoptr(GString) method = g_string_new("callgrind");
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (parser->costs_seen & 1U << cost)
            g_string_append_printf(method, " %s", cost_name(cost));
    }
    return call_graph_profile(parser->graph, method->str);
}

Profile *callgrind_read(const char *path, GError **error)
{
    g_autoptr(CallGraph) graph = call_graph_new();
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Cost));
    Parser parser = {
        .graph = graph, .columns = columns, .seconds_per_tick = 1e-3, .position_count = 1};
    for (NameSpace space = 0; space < NAMES_COUNT; space++)
        parser.names[space] = g_hash_table_new(NULL, NULL);
    const bool read = text_file_read(path, take_line, &parser, error);
    for (NameSpace space = 0; space < NAMES_COUNT; space++)
        g_hash_table_unref(parser.names[space]);
    return read ? finish(&parser, path, error) : NULL;
}
