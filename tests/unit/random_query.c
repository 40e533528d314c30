#include "random_query.h"

#include "model/delivery_text.h"
#include "support.h"

#include <math.h>

typedef struct {
    const Run *run;
    GRand *random;
    GString *text;
    GPtrArray *payloads; /* by id; NULL where none was logged */
} Writing;

#define CHOOSE(writing, choices) ((choices)[random_below((writing)->random, G_N_ELEMENTS(choices))])

static bool one_in(const Writing *writing, size_t count)
{
    return random_below(writing->random, count) == 0;
}

static bool *no_matches(const Writing *writing)
{
    return g_new0(bool, writing->run->deliveries.count + 1);
}

static void write_any_case(const Writing *writing, const char *word)
{
    for (const bool upper = one_in(writing, 4); *word; word++)
        g_string_append_c(writing->text, upper ? g_ascii_toupper(*word) : *word);
}

/* Text */

/* A value, and whether other text may come before and after it. */
typedef struct {
    char text[64];
    bool open_start, open_end;
} Wanted;

static bool is_wanted(const Wanted *wanted, const char *text)
{
    const size_t length = strlen(wanted->text);
    for (size_t at = 0; text && *text && at + length <= strlen(text); at++) {
        if ((at == 0 || wanted->open_start) && (wanted->open_end || !text[at + length]) &&
            g_ascii_strncasecmp(text + at, wanted->text, length) == 0)
            return true;
    }
    return false;
}

static Wanted part_of(const Writing *writing, const char *model, bool open_start, bool open_end)
{
    Wanted wanted = {"", open_start, open_end};
    model = model && *model && g_str_is_ascii(model) ? model : "absent";
    model += open_start ? random_below(writing->random, strlen(model)) : 0;
    g_strlcpy(wanted.text, model,
              open_end ? 2 + random_below(writing->random, 6) : sizeof wanted.text);
    return wanted;
}

static void write_escaped(const Writing *writing, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            g_string_append_c(writing->text, '\\');
        write_any_case(writing, (char[]){*text, '\0'});
    }
}

static Wanted write_value(const Writing *writing, const char *model, bool is_substring)
{
    const bool is_regex = one_in(writing, 3);
    const bool always_open = is_substring && !is_regex;
    const bool open_start = always_open || one_in(writing, 3);
    const Wanted wanted = part_of(writing, model, open_start, always_open || one_in(writing, 3));
    if (is_regex) {
        g_string_append(writing->text, wanted.open_start ? "/" : "/^");
        write_escaped(writing, wanted.text, "\\/.*?+^$|()[]{}");
        g_string_append(writing->text, wanted.open_end ? "/" : "\\z/");
        return wanted;
    }
    const bool quoted = strpbrk(wanted.text, " \n()\"<>=!:/|&") || one_in(writing, 3) ||
                        (is_substring && strstr("or and not", wanted.text));
    g_string_append(writing->text, quoted ? "\"" : "");
    g_string_append(writing->text, wanted.open_start && !is_substring ? "*" : "");
    write_escaped(writing, wanted.text, "\\\"*?");
    g_string_append(writing->text, wanted.open_end && !is_substring ? "*" : "");
    g_string_append(writing->text, quoted ? "\"" : "");
    return wanted;
}

enum { NAME = 1, FROM = 2, TO = 4, KIND = 8, OUTCOME = 16, DATA = 32, FILE_NAME = 64 };

static const char *text_part(const Writing *writing, DeliveryId id, unsigned part)
{
    const Run *run = writing->run;
    const Route *route = run_route(run, id);
    switch (part) {
    case OUTCOME:
        return outcome_name(delivery_outcome(&run->deliveries, id));
    case DATA:
        return writing->payloads->pdata[id];
    case FILE_NAME:
        return log_text_source_name(run->text, route->source);
    default:
        return run_text(run, part == NAME   ? route->name
                             : part == FROM ? route->from
                             : part == TO   ? route->to
                                            : route->kind)
            .bytes;
    }
}

static bool *text_term(const Writing *writing)
{
    static const struct {
        const char *field;
        unsigned parts;
    } fields[] = {{"name", NAME},        {"from", FROM},      {"to", TO},
                  {"module", FROM | TO}, {"kind", KIND},      {"outcome", OUTCOME},
                  {"data", DATA},        {"file", FILE_NAME}, {"", NAME | FROM | TO | DATA}};
    const uint32_t choice = random_below(writing->random, G_N_ELEMENTS(fields));
    const unsigned parts = fields[choice].parts;
    const bool negated = !(parts & DATA) && one_in(writing, 5);
    write_any_case(writing, fields[choice].field);
    if (*fields[choice].field)
        g_string_append(writing->text, negated ? "!=" : ":");
    unsigned model = 0;
    while (!(model & parts))
        model = 1U << random_below(writing->random, 7);
    const Wanted wanted = write_value(
        writing, text_part(writing, random_delivery(writing->run, writing->random), model),
        parts & DATA);
    bool *matches = no_matches(writing);
    FOR_EACH_DELIVERY (id, &writing->run->deliveries) {
        for (unsigned part = 1; part <= parts; part *= 2)
            matches[id] |= part & parts && is_wanted(&wanted, text_part(writing, id, part));
        matches[id] ^= negated;
    }
    return matches;
}

static bool *inferred_term(const Writing *writing)
{
    const unsigned bit = random_below(writing->random, INFERRED_FIELD_COUNT);
    g_string_append_printf(writing->text, "inferred:%s", inferred_field_name(bit));
    bool *matches = no_matches(writing);
    FOR_EACH_DELIVERY (id, &writing->run->deliveries)
        matches[id] = (delivery_inferred(&writing->run->deliveries, id) & 1U << bit) != 0;
    return matches;
}

/* Numbers, which are NAN where unknown. A double holds every time of a few days exactly. */

static const char *write_relation(const Writing *writing)
{
    static const char *const relations[] = {"<", "<=", ">", ">=", "=", "==", "!="};
    const char *relation = CHOOSE(writing, relations);
    g_string_append_printf(writing->text, one_in(writing, 4) ? " %s " : "%s", relation);
    return relation;
}

static bool compares(double value, const char *relation, double wanted)
{
    if (*relation == '!')
        return value < wanted || value > wanted;
    return (strchr(relation, '<') && value < wanted) || (strchr(relation, '>') && value > wanted) ||
           (strchr(relation, '=') && value == wanted);
}

typedef enum { TIME, SENT, STARTED, ENDED, QUEUED, TOOK, LINE, ID, MEASURE_COUNT } Measure;

static double time_of(const Run *run, DeliveryId id, Stage stage)
{
    return run_time(run, id, stage) == NANOS_UNKNOWN ? NAN : (double)run_time(run, id, stage);
}

static double measure_of(const Run *run, DeliveryId id, Measure measure)
{
    const double sent = time_of(run, id, STAGE_SENT);
    const double started = time_of(run, id, STAGE_STARTED);
    const double ended = time_of(run, id, STAGE_ENDED);
    const bool dropped = delivery_outcome(&run->deliveries, id) == OUTCOME_DROPPED;
    const double values[] = {[TIME] = sent,
                             [SENT] = sent,
                             [STARTED] = started,
                             [ENDED] = ended,
                             [QUEUED] = (dropped ? ended : started) - sent,
                             [TOOK] = ended - started,
                             [LINE] = delivery_line(&run->deliveries, id, STAGE_SENT),
                             [ID] = id};
    return values[measure];
}

static bool *number_term(const Writing *writing)
{
    static const char *const fields[] = {"time",   "sent", "started", "ended",
                                         "queued", "took", "line",    "id"};
    const Run *run = writing->run;
    const Measure measure = random_below(writing->random, MEASURE_COUNT);
    const double model = measure_of(run, random_delivery(run, writing->random), measure);
    const int64_t wanted = isnan(model) ? 0 : (int64_t)model;
    write_any_case(writing, fields[measure]);
    const char *relation = write_relation(writing);
    if (measure >= LINE)
        g_string_append_printf(writing->text, "%" G_GINT64_FORMAT, wanted);
    else if (measure >= QUEUED && one_in(writing, 2))
        g_string_append_printf(writing->text, one_in(writing, 2) ? "%d ms" : "%dms",
                               (int)(wanted / NANOS_MILLISECOND));
    else if (measure < QUEUED && !isnan(model) && one_in(writing, 2))
        g_string_append(writing->text, nanos_as_clock(wanted % NANOS_DAY, 1).text);
    else
        g_string_append_printf(writing->text, "%s%s", nanos_as_seconds(wanted).text,
                               measure >= QUEUED ? "s" : "");
    bool *matches = no_matches(writing);
    FOR_EACH_DELIVERY (id, &run->deliveries)
        matches[id] = compares(measure_of(run, id, measure), relation, (double)wanted);
    return matches;
}

/* Counts commas and brackets. `inner` is negative for a field of the outermost group. */
static double field_of(const char *payload, int outer, int inner)
{
    int indexes[16] = {0};
    int depth = payload && strchr("{[<", *payload) ? 0 : 1;
    bool in_string = false;
    for (const char *at = payload; at && *at; at++) {
        char *end = NULL;
        if (depth == (inner < 0 ? 1 : 2) && indexes[1] == outer &&
            (inner < 0 || indexes[2] == inner)) {
            const double number = g_ascii_strtod(at, &end);
            if (end > at || inner < 0 || *at != ' ')
                return end > at && strchr(",}]>", *end) ? number : NAN;
        }
        in_string ^= *at == '"';
        if (in_string)
            continue;
        if (strchr("{[<", *at))
            indexes[++depth] = 0;
        depth -= strchr("}]>", *at) != NULL;
        indexes[depth] += *at == ',';
    }
    return NAN;
}

static bool *field_term(const Writing *writing)
{
    static const char *const names[] = {"data.seq", "data.stamp", "data.position"};
    static const char *const relations[] = {"<", "<=", ">", ">=", "="};
    const Run *run = writing->run;
    const int outer = (int)random_below(writing->random, 3);
    const int inner = outer == 2 ? (int)random_below(writing->random, 4) : -1;
    const bool named = one_in(writing, 3);
    const char *relation = CHOOSE(writing, relations);
    const double model =
        field_of(writing->payloads->pdata[random_delivery(run, writing->random)], outer, inner);
    const double wanted = isnan(model) ? 1 : model;
    if (named)
        write_any_case(writing, names[outer]);
    else
        g_string_append_printf(writing->text, "data[%d]", outer);
    if (inner >= 0)
        g_string_append_printf(writing->text, "[%d]", inner);
    g_string_append_printf(writing->text, "%s%.17g", relation, wanted);
    bool *matches = no_matches(writing);
    FOR_EACH_DELIVERY (id, &run->deliveries)
        matches[id] =
            (!named || run_route(run, id)->name == run_route(run, 1)->name) &&
            compares(field_of(writing->payloads->pdata[id], outer, inner), relation, wanted);
    return matches;
}

/* Combinations, with parentheses only where precedence needs them */

static bool *write_group(const Writing *writing, int depth, bool any);

static bool *write_term(const Writing *writing, int depth)
{
    static bool *(*const terms[])(const Writing *) = {text_term,   text_term,    text_term,
                                                      number_term, number_term,  field_term,
                                                      field_term,  inferred_term};
    if (one_in(writing, 6)) {
        write_any_case(writing, one_in(writing, 3) ? "!" : "not ");
        bool *matches = write_term(writing, depth);
        FOR_EACH_DELIVERY (id, &writing->run->deliveries)
            matches[id] = !matches[id];
        return matches;
    }
    if (depth == 0 || !one_in(writing, 4))
        return CHOOSE(writing, terms)(writing);
    g_string_append_c(writing->text, '(');
    bool *matches = write_group(writing, depth - 1, true);
    g_string_append_c(writing->text, ')');
    return matches;
}

static bool *write_group(const Writing *writing, int depth, bool any)
{
    static const char *const ors[] = {" or ", " || "};
    static const char *const ands[] = {" ", " and ", " && "};
    bool *matches = any ? write_group(writing, depth, false) : write_term(writing, depth);
    while (one_in(writing, 3)) {
        write_any_case(writing, any ? CHOOSE(writing, ors) : CHOOSE(writing, ands));
        g_autofree bool *more =
            any ? write_group(writing, depth, false) : write_term(writing, depth);
        FOR_EACH_DELIVERY (id, &writing->run->deliveries)
            matches[id] = any ? matches[id] || more[id] : matches[id] && more[id];
    }
    return matches;
}

RandomQuery random_query(Run *run, GRand *random)
{
    g_autoptr(GPtrArray) payloads = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) payload = g_string_new(NULL);
    g_ptr_array_add(payloads, NULL);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        g_assert_true(delivery_text_read(run, id, delivery_text_data(run, id), payload, NULL));
        g_ptr_array_add(payloads, payload->len > 0 ? g_strdup(payload->str) : NULL);
    }
    run_name_fields(run, run_text(run, run_route(run, 1)->name).bytes,
                    (const char *[]){"seq", "stamp", "position", NULL});
    const Writing writing = {run, random, g_string_new(NULL), payloads};
    return (RandomQuery){writing.text, write_group(&writing, 2, true)};
}

void random_query_clear(RandomQuery *query)
{
    g_string_free(query->text, TRUE);
    g_free(query->matches);
}
