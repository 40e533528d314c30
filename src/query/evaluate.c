/* Tries a compiled query on deliveries. Names and modules are tried once for each route. */
#include "query/test.h"

#include "model/delivery_text.h"
#include "query/escapes.h"

enum { CACHED_PAGES = 48 };

static bool route_matches(const Test *test, const Run *run, const Route *route, GString *scratch)
{
    if (test->names) {
        text_append_valid(g_string_truncate(scratch, 0), run_text(run, route->name));
        return g_hash_table_contains(test->names, scratch->str);
    }
    g_autofree char *file_name =
        test->selector & PART_FILE
            ? g_path_get_basename(log_text_source_name(run->text, route->source))
            : NULL;
    const struct {
        unsigned part;
        Text text;
    } parts[] = {
        {PART_NAME, run_text(run, route->name)},
        {PART_FROM, run_text(run, route->from)},
        {PART_TO, run_text(run, route->to)},
        {PART_KIND, run_text(run, route->kind)},
        {PART_FILE, text_of(log_text_source_name(run->text, route->source))},
        {PART_FILE, text_of(file_name ? file_name : "")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (test->selector & parts[i].part && parts[i].text.length > 0 &&
            pattern_matches(test->pattern, parts[i].text, scratch))
            return true;
    }
    return false;
}

static void prepare(Test *test, const Run *run, GString *scratch)
{
    for (guint i = 0; i < test->children->len; i++)
        prepare(test->children->pdata[i], run, scratch);
    if (test->kind == TEST_TIME)
        test->integer = time_bound_resolve(test->time, run);
    if (test->kind != TEST_ROUTE && test->kind != TEST_DATA_FIELD)
        return;
    const RouteId first_new = test->by_route->len;
    g_array_set_size(test->by_route, run->routes->len);
    for (RouteId id = first_new; id < run->routes->len; id++) {
        const Route *route = &g_array_index(run->routes, Route, id);
        if (test->kind == TEST_ROUTE)
            g_array_index(test->by_route, bool, id) = route_matches(test, run, route, scratch);
        else if (!field_name_resolve(&test->field, run, route->name,
                                     &g_array_index(test->by_route, FieldPath, id)))
            g_array_index(test->by_route, FieldPath, id).depth = 0;
    }
}

void query_prepare(Query *query)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    prepare(query->root, query->run, scratch);
}

QueryContext query_context_new(const Run *run)
{
    return (QueryContext){line_reader_new(run->text, CACHED_PAGES),
                          sieve_new(run->text),
                          g_string_new(NULL),
                          g_string_new(NULL),
                          g_string_new(NULL),
                          DELIVERY_NONE,
                          NULL};
}

void query_context_clear(QueryContext *context)
{
    line_reader_free(context->lines);
    sieve_free(context->sieve);
    g_string_free(context->payload, TRUE);
    g_string_free(context->scratch, TRUE);
    g_string_free(context->plain, TRUE);
    g_clear_error(&context->error);
}

/* An unknown value satisfies no comparison. */
static bool integer_holds(const Test *test, int64_t value)
{
    return value != NANOS_UNKNOWN &&
           relation_holds(test->relation, (value > test->integer) - (value < test->integer));
}

static bool load_payload(const Run *run, DeliveryId id, QueryContext *context)
{
    if (delivery_data_lines(&run->deliveries, id) == 0 || context->error)
        return false;
    if (context->payload_of != id &&
        !delivery_text_read_data(run, context->lines, id, context->payload, &context->error))
        return false;
    context->payload_of = id;
    return true;
}

/* A payload on one line is part of that line's text. In a longer one a word may be wrapped. */
static bool payload_holds(const Test *test, const Run *run, DeliveryId id, QueryContext *context)
{
    const LineRange lines = delivery_text_data(run, id);
    const Source *source = run_source(run, run_route(run, id)->source);
    const bool verbatim = lines.count == 1 && !source->decode_payload;
    if ((verbatim &&
         !sieve_passes(context->sieve, test->pattern, lines.first, source->keys_payloads)) ||
        !load_payload(run, id, context))
        return false;
    const Text payload = text_of_string(context->payload);
    return pattern_matches(test->pattern, payload, context->scratch) ||
           (escapes_are_in(run, id, payload) &&
            pattern_matches(test->pattern, escapes_undo(payload, context->plain),
                            context->scratch));
}

static bool payload_field_holds(const Test *test, const Run *run, DeliveryId id,
                                QueryContext *context)
{
    const FieldPath *path =
        &g_array_index(test->by_route, FieldPath, delivery_route(&run->deliveries, id));
    Text value;
    if (path->depth == 0 || !load_payload(run, id, context) ||
        !payload_field(text_of_string(context->payload), *path, &value))
        return false;
    if (escapes_are_in(run, id, text_of_string(context->payload)))
        value = escapes_undo_in_field(value, context->plain);
    if (test->pattern)
        return relation_holds(test->relation,
                              !pattern_matches(test->pattern, value, context->scratch));
    long double number = 0;
    if (!payload_number(value, &number))
        return test->relation == RELATION_UNEQUAL;
    return relation_holds(test->relation, (number > test->number) - (number < test->number));
}

static bool holds(const Test *test, const Run *run, DeliveryId id, QueryContext *context)
{
    const Deliveries *all = &run->deliveries;
    switch (test->kind) {
    case TEST_ROUTE:
        return g_array_index(test->by_route, bool, delivery_route(all, id));
    case TEST_OUTCOME:
        return (test->selector >> delivery_outcome(all, id) & 1U) != 0;
    case TEST_INFERRED:
        return (test->selector & delivery_inferred(all, id)) != 0;
    case TEST_ID:
        return integer_holds(test, id);
    case TEST_TIME:
        return integer_holds(test, run_time(run, id, test->selector));
    case TEST_QUEUED:
        return integer_holds(test, run_queued(run, id));
    case TEST_TOOK:
        return integer_holds(test, run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED));
    case TEST_LINE:
        return integer_holds(test,
                             log_text_place(run->text, delivery_line(all, id, STAGE_SENT)).line);
    case TEST_DATA:
        return payload_holds(test, run, id, context);
    case TEST_DATA_FIELD:
        return payload_field_holds(test, run, id, context);
    default:
        for (guint i = 0; i < test->children->len; i++) {
            if (holds(test->children->pdata[i], run, id, context) != (test->kind == TEST_ALL))
                return test->kind == TEST_ANY;
        }
        return test->kind != TEST_ANY;
    }
}

bool query_matches(const Query *query, DeliveryId id, QueryContext *context)
{
    context->payload_of = DELIVERY_NONE;
    return holds(query->root, query->run, id, context);
}

static bool is_known(const Test *test, const Run *run, DeliveryId id)
{
    switch (test->kind) {
    case TEST_OUTCOME:
        return delivery_outcome(&run->deliveries, id) != OUTCOME_OPEN;
    case TEST_TIME:
        return delivery_is_timed(&run->deliveries, id, test->selector);
    case TEST_QUEUED:
        return run_queued(run, id) != NANOS_UNKNOWN;
    case TEST_TOOK:
        return run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED) != NANOS_UNKNOWN;
    default:
        return !test->reads_payloads || delivery_data_lines(&run->deliveries, id) > 0;
    }
}

static Truth truth_of(const Test *test, const Run *run, DeliveryId id, QueryContext *context)
{
    if (test->kind < TEST_ALL && !is_known(test, run, id))
        return TRUTH_UNKNOWN;
    if (test->kind < TEST_ALL)
        return holds(test, run, id, context) ? TRUTH_YES : TRUTH_NO;
    Truth truth = test->kind == TEST_ALL ? TRUTH_YES : TRUTH_NO;
    for (guint i = 0; i < test->children->len; i++) {
        const Truth part = truth_of(test->children->pdata[i], run, id, context);
        truth = test->kind == TEST_ALL ? MIN(truth, part) : MAX(truth, part);
    }
    return test->kind == TEST_NOT ? TRUTH_YES - truth : truth;
}

Truth query_truth(const Query *query, DeliveryId id, QueryContext *context)
{
    context->payload_of = DELIVERY_NONE;
    return truth_of(query->root, query->run, id, context);
}

static bool admits(const Test *test, RouteId route)
{
    if (test->kind == TEST_ROUTE)
        return g_array_index(test->by_route, bool, route);
    if (test->kind != TEST_ALL && test->kind != TEST_ANY)
        return true;
    for (guint i = 0; i < test->children->len; i++) {
        if (admits(test->children->pdata[i], route) == (test->kind == TEST_ANY))
            return test->kind == TEST_ANY;
    }
    return test->kind == TEST_ALL;
}

bool query_admits_route(const Query *query, RouteId route)
{
    return admits(query->root, route);
}

bool query_reads_payloads(const Query *query)
{
    return query->root->reads_payloads;
}

static bool bounds_time(const Test *test)
{
    return test->kind == TEST_TIME && test->selector == STAGE_SENT;
}

static bool holds_at_any_time(const Test *test, const Run *run, DeliveryId id,
                              QueryContext *context)
{
    for (guint i = 0; test->kind == TEST_ALL && i < test->children->len; i++) {
        if (!holds_at_any_time(test->children->pdata[i], run, id, context))
            return false;
    }
    return test->kind == TEST_ALL || bounds_time(test) || holds(test, run, id, context);
}

bool query_matches_at_any_time(const Query *query, DeliveryId id, QueryContext *context)
{
    context->payload_of = DELIVERY_NONE;
    return holds_at_any_time(query->root, query->run, id, context);
}

static void narrow(const Test *test, Interval *bounds)
{
    for (guint i = 0; test->kind == TEST_ALL && i < test->children->len; i++)
        narrow(test->children->pdata[i], bounds);
    if (!bounds_time(test))
        return;
    if (!relation_holds(test->relation, -1))
        bounds->start = MAX(bounds->start, test->integer);
    if (!relation_holds(test->relation, 1))
        bounds->end = MIN(bounds->end, test->integer);
}

Interval query_time_bounds(const Query *query)
{
    Interval bounds = {NANOS_UNKNOWN, NANOS_FOREVER};
    narrow(query->root, &bounds);
    return bounds;
}
