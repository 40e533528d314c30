/* A handle's subcommands for searching, tracing and statistics. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "analysis/ordering.h"
#include "bindings/plan_commands.h"
#include "bindings/results.h"
#include "model/delivery_text.h"
#include "query/pattern.h"
#include "query/token_query.h"
#include "report/records.h"
#include "report/traces.h"

/* The query, if it is given, with all its matches found. */
static Matches *all_matches(const Call *call, int index)
{
    g_autoptr(Matches) matches = matches_from_tcl(call->interp, handle_run(call),
                                                  index < call->count ? call->words[index] : NULL);
    g_autoptr(GError) error = NULL;
    if (matches && matches_finish(matches, &error))
        return g_steal_pointer(&matches);
    if (error)
        fail_with(call->interp, error);
    return NULL;
}

int handle_search(const Call *call)
{
    uint32_t limit = 0;
    g_autoptr(Matches) matches = optional_limit(call, 1, &limit) ? all_matches(call, 0) : NULL;
    if (!matches)
        return TCL_ERROR;
    g_autofree char *query = text_from_tcl(call->words[0]);
    if (query_lists_tokens(handle_run(call), query))
        return answer_tokens(call->interp, handle_run(call), query, limit);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) payload = g_string_new(NULL);
    Tcl_Obj *found = result_list(call);
    RecordConverter converter = {0};
    g_autoptr(GArray) ids =
        deliveries_in_order(handle_run(call), matches_set(matches), KEY_LINE, false);
    for (guint i = 0; i < ids->len; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        Record record;
        if (limit-- == 0 || !delivery_record(handle_run(call), id, payload, &record, &error))
            break;
        list_add(found, record_converter_next(&converter, &record));
    }
    return error ? fail_with(call->interp, error) : TCL_OK;
}

int handle_find(const Call *call)
{
    Matches *matches = matches_from_tcl(call->interp, handle_run(call), call->words[0]);
    return matches ? succeed(call->interp,
                             hits_object_new(call->interp, handle_workspace(call), matches))
                   : TCL_ERROR;
}

int handle_stats(const Call *call)
{
    g_autoptr(Matches) matches = all_matches(call, 0);
    return matches ? answer_statistics(call->interp, handle_run(call), matches,
                                       call->count > 1 ? call->words[1] : NULL)
                   : TCL_ERROR;
}

int handle_plot(const Call *call)
{
    g_autoptr(Matches) matches = all_matches(call, 1);
    return matches ? answer_series(call->interp, handle_workspace(call), matches, call->words[0])
                   : TCL_ERROR;
}

static Shapes *chosen_shapes(const Call *call)
{
    g_autoptr(Matches) matches = all_matches(call, 0);
    return matches ? shapes_new(handle_run(call), matches_set(matches)) : NULL;
}

int handle_shapes(const Call *call)
{
    Shapes *shapes = chosen_shapes(call);
    return shapes ? succeed(call->interp,
                            shapes_object_new(call->interp, handle_workspace(call), shapes))
                  : TCL_ERROR;
}

int handle_tree(const Call *call)
{
    g_autoptr(Shapes) shapes = chosen_shapes(call);
    return shapes ? succeed(call->interp, shapes_to_tcl(shapes, 0, INT32_MAX)) : TCL_ERROR;
}

typedef struct {
    DeliveryId id;
    Direction direction;
    bool happened_before;
} TraceRequest;

static bool parse_trace(const Call *call, TraceRequest *request)
{
    enum { OPTION_LINE, OPTION_ID, OPTION_FORWARD, OPTION_ORDER };
    static const char *const names[] = {"-line", "-id", "-forward", "-happened-before", NULL};
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < call->count && !error; i++) {
        int option = OPTION_ID;
        const bool is_option = *Tcl_GetString(call->words[i]) == '-';
        if (is_option && Tcl_GetIndexFromObj(call->interp, call->words[i], names, "option",
                                             TCL_EXACT, &option) != TCL_OK)
            return false;
        request->direction = option == OPTION_FORWARD ? DIRECTION_FORWARD : request->direction;
        request->happened_before |= option == OPTION_ORDER;
        if (option >= OPTION_FORWARD || (i += is_option) == call->count)
            continue;
        g_autofree char *place = path_from_tcl(call->words[i]);
        if (option == OPTION_LINE)
            request->id = delivery_text_find(handle_run(call), place, &error);
        else if (!delivery_from_tcl(call->interp, handle_run(call), call->words[i], &request->id))
            return false;
    }
    if (request->id == DELIVERY_NONE)
        fail(call->interp, "%s",
             error ? error->message : "Give a delivery's id, or -line and a line.");
    return request->id != DELIVERY_NONE;
}

int handle_trace(const Call *call)
{
    const Run *run = handle_run(call);
    TraceRequest request = {.direction = DIRECTION_BACK};
    if (!parse_trace(call, &request))
        return TCL_ERROR;
    g_auto(Trace) trace = trace_new(run, request.id, request.direction, request.happened_before);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) payload = g_string_new(NULL);
    Tcl_Obj *list = result_list(call);
    RecordConverter converter = {0};
    for (guint i = 0; i < trace.hops->len; i++) {
        const Hop hop = g_array_index(trace.hops, Hop, i);
        Record record;
        if (!delivery_record(run, hop.id, payload, &record, &error))
            return fail_with(call->interp, error);
        record_add_hop(&record, run, &trace, hop);
        list_add(list, record_converter_next(&converter, &record));
    }
    return TCL_OK;
}

static bool delivery_and_limit(const Call *call, DeliveryId *id, uint32_t *limit)
{
    return delivery_from_tcl(call->interp, handle_run(call), call->words[0], id) &&
           optional_limit(call, 1, limit);
}

static void add_hop(Tcl_Obj *list, Hop hop)
{
    list_add(list, Tcl_NewWideIntObj(hop.id));
    list_add(list, Tcl_NewWideIntObj(hop.depth));
}

/* Of a long chain, the origin and the nearest causes say the most. */
int handle_flow(const Call *call)
{
    const Run *run = handle_run(call);
    DeliveryId id = DELIVERY_NONE;
    uint32_t limit = 0;
    if (!delivery_and_limit(call, &id, &limit))
        return TCL_ERROR;
    g_autoptr(GArray) causes = flow_causes(run, id);
    g_autoptr(GArray) effects = flow_effects(run, id, G_MAXUINT);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "cause_count", Tcl_NewWideIntObj(causes->len - 1));
    dict_put(dict, "effect_count", Tcl_NewWideIntObj(effects->len - 1));
    Tcl_Obj *before = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i + 1 < causes->len; i = MAX(i + 1, causes->len - MIN(limit, causes->len)))
        add_hop(before, g_array_index(causes, Hop, i));
    g_autoptr(GArray) outline =
        flow_as_outline(run, g_array_set_size(effects, MIN(effects->len, limit + 1)));
    Tcl_Obj *after = Tcl_NewListObj(0, NULL);
    for (guint i = 1; i < outline->len; i++)
        add_hop(after, g_array_index(outline, Hop, i));
    dict_put(dict, "causes", before);
    dict_put(dict, "effects", after);
    return succeed(call->interp, dict);
}

int handle_order(const Call *call)
{
    DeliveryId first = DELIVERY_NONE;
    DeliveryId second = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, handle_run(call), call->words[0], &first) ||
        !delivery_from_tcl(call->interp, handle_run(call), call->words[1], &second))
        return TCL_ERROR;
    return succeed(call->interp,
                   string_to_tcl(causal_order_name(causal_order(handle_run(call), first, second))));
}

/* A delivery's clock is settled once it has started, so the clocks are kept for those that had. */
int handle_clock(const Call *call)
{
    Handle *handle = call->self;
    const Run *run = handle_run(call);
    DeliveryId id = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, run, call->words[0], &id))
        return TCL_ERROR;
    const LineNumber last_line = delivery_line(&run->deliveries, id, STAGE_STARTED);
    if (!handle->clocks || handle->clocks_forgotten != run->deliveries.forgotten ||
        (handle->clocks_lines != log_text_line_count(run->text) &&
         (last_line == LINE_NONE || last_line > handle->clocks_lines || !run->in_time_order))) {
        g_free(handle->clocks);
        handle->clocks = lamport_clocks(run);
        handle->clocks_forgotten = run->deliveries.forgotten;
        handle->clocks_lines = log_text_line_count(run->text);
        handle->clocks_count = run->deliveries.count;
    }
    return succeed(call->interp,
                   value_to_tcl(id <= handle->clocks_count
                                    ? value_count(handle->clocks[id - run->deliveries.forgotten])
                                    : value_unknown()));
}

int handle_lineage(const Call *call)
{
    const Run *run = handle_run(call);
    DeliveryId id = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, run, call->words[0], &id))
        return TCL_ERROR;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) carriers =
        lineage_trace(run, id, call->count > 1 ? Tcl_GetString(call->words[1]) : "any", &error);
    if (!carriers)
        return fail_with(call->interp, error);
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) caption = g_string_new(NULL);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = carriers->len; i-- > 0;) {
        Record record;
        delivery_record(run, g_array_index(carriers, Carrier, i).id, payload, &record, NULL);
        record_add_carrier(&record, run, carriers, i, caption);
        list_add(list, record_to_tcl(&record));
    }
    Series *ages = series_of_ages(run, carriers);
    g_autofree char *words = lineage_in_words(run, carriers, ages);
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "text", string_to_tcl(words));
    dict_put(dict, "carriers", list);
    dict_put(dict, "ages", series_object_new(call->interp, handle_workspace(call), ages));
    return succeed(call->interp, dict);
}

int handle_fields(const Call *call)
{
    Run *run = handle_workspace(call)->run;
    g_autofree char *message = text_from_tcl(call->words[0]);
    g_autofree char *names = call->count > 1 ? text_from_tcl(call->words[1]) : NULL;
    g_autofree char *assignment = g_strconcat(message, "=", names, NULL);
    g_autoptr(GError) error = NULL;
    if (names && !field_names_apply(run, assignment, &error))
        return fail_with(call->interp, error);
    char **known = g_hash_table_lookup(run->field_names, message);
    return succeed(call->interp, strings_to_tcl(known, known ? g_strv_length(known) : 0));
}

int handle_payload(const Call *call)
{
    const Run *run = handle_run(call);
    DeliveryId id = DELIVERY_NONE;
    uint32_t limit = 0;
    if (!delivery_and_limit(call, &id, &limit))
        return TCL_ERROR;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(PayloadField));
    if (!delivery_text_read(run, id, delivery_text_data(run, id), payload, &error))
        return fail_with(call->interp, error);
    payload_list_fields(text_of_string(payload), limit, fields);
    Tcl_Obj *list = result_list(call);
    for (guint i = 0; i < fields->len; i++) {
        const PayloadField *field = &g_array_index(fields, PayloadField, i);
        g_autofree char *caption = field_path_caption(field->path, run, run_route(run, id)->name);
        long double number = 0;
        Record record = {0};
        record_add(&record, "field", value_text(text_of(caption)));
        record_add(&record, "value", value_text(field->value));
        record_add(&record, "depth", value_count(field->level));
        record_add(&record, "number", value_count(payload_number(field->value, &number)));
        list_add(list, record_to_tcl(&record));
    }
    return TCL_OK;
}

static void add_symbols(const Run *run, Tcl_Obj *list, bool names, bool senders, bool receivers,
                        bool kinds)
{
    g_auto(Bitset) seen = {0};
    for (guint i = 0; i < run->routes->len; i++) {
        const Route *route = &g_array_index(run->routes, Route, i);
        const Symbol symbols[] = {names ? route->name : 0, senders ? route->from : 0,
                                  receivers ? route->to : 0, kinds ? route->kind : 0};
        for (size_t j = 0; j < G_N_ELEMENTS(symbols); j++) {
            if (symbols[j] != SYMBOL_NONE && !bitset_has(&seen, symbols[j]))
                list_add(list, text_to_tcl(run_text(run, symbols[j])));
            bitset_put(&seen, symbols[j], true);
        }
    }
}

/* What can stand in a query: the fields, or a field's values. */
static void add_plan_values(const Run *run, Tcl_Obj *list, const char *field)
{
    enum { MOST_VALUES = 2000 };
    const Plan *plan = run->plan;
    if (!plan)
        return;
    for (size_t i = 0; !*field && token_query_field_name(i); i++)
        list_add(list, string_to_tcl(token_query_field_name(i)));
    for (TokenStatus status = 0; g_str_equal(field, "state") && status < TOKEN_STATUS_COUNT;
         status++)
        list_add(list, string_to_tcl(token_status_name(status)));
    for (guint i = 0; g_str_equal(field, "timeline") && i < plan->timelines->len; i++)
        list_add(list, text_to_tcl(run_text(run, plan_timeline(plan, i)->name)));
    const bool by_id = g_str_equal(field, "token");
    Symbols *seen = symbols_new(NULL);
    for (TokenId id = 1; (by_id || g_str_equal(field, "value")) && id <= plan_token_count(plan) &&
                         symbols_count(seen) < MOST_VALUES;
         id++) {
        const Token *token = plan_token(plan, id);
        symbols_intern(seen, by_id ? run_text(run, token->id) : token_value_name(run, token));
    }
    for (Symbol symbol = 1; symbol <= symbols_count(seen); symbol++)
        list_add(list, text_to_tcl(symbols_text(seen, symbol)));
    symbols_free(seen);
}

int handle_values(const Call *call)
{
    const Run *run = handle_run(call);
    const char *field = call->count > 0 ? Tcl_GetString(call->words[0]) : "";
    Tcl_Obj *list = result_list(call);
    add_plan_values(run, list, field);
    for (size_t i = 0; !*field && !run_is_only_plan(run) && query_field_name(i); i++)
        list_add(list, string_to_tcl(query_field_name(i)));
    for (unsigned i = 0; g_str_equal(field, "outcome") && i < OUTCOME_COUNT; i++)
        list_add(list, string_to_tcl(outcome_name(i)));
    for (unsigned i = 0; g_str_equal(field, "inferred") && i < INFERRED_FIELD_COUNT; i++)
        list_add(list, string_to_tcl(inferred_field_name(i)));
    for (SourceId i = 0; g_str_equal(field, "file") && i < run->sources->len; i++)
        list_add(list, string_to_tcl(log_text_source_name(run->text, i)));
    const bool module = g_str_equal(field, "module");
    add_symbols(run, list, g_str_equal(field, "name"), module || g_str_equal(field, "from"),
                module || g_str_equal(field, "to"), g_str_equal(field, "kind"));
    return TCL_OK;
}

/* Looks at `count` lines, going back if that is negative, so that a long search can be split up. */
int handle_grep(const Call *call)
{
    const Run *run = handle_run(call);
    g_autofree char *wanted = text_from_tcl(call->words[0]);
    LineNumber line = LINE_NONE;
    int count = 0;
    if (!count_from_tcl(call->interp, call->words[1], &line) ||
        Tcl_GetIntFromObj(call->interp, call->words[2], &count) != TCL_OK)
        return TCL_ERROR;
    g_autoptr(GError) error = NULL;
    g_autoptr(Pattern) pattern = pattern_from_search_text(wanted, &error);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Text text;
    for (; pattern && count != 0 && line >= 1 && line <= log_text_line_count(run->text) &&
           line_reader_get(run->lines, line, &text, &error);
         line = count > 0 ? line + 1 : line - 1, count -= count > 0 ? 1 : -1) {
        if (pattern_matches(pattern, text, scratch))
            return succeed(call->interp, Tcl_NewWideIntObj(line));
    }
    return error ? fail_with(call->interp, error) : TCL_OK;
}
