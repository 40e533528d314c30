/* A handle's subcommands for searching, statistics and payloads. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "analysis/ordering.h"
#include "bindings/plan_commands.h"
#include "bindings/results.h"
#include "model/delivery_text.h"
#include "query/escapes.h"
#include "query/pattern.h"
#include "query/payload.h"
#include "query/token_query.h"
#include "report/records.h"

int handle_search(const Call *call)
{
    uint32_t limit = 0;
    g_autoptr(Matches) matches =
        optional_limit(call, 1, &limit)
            ? matches_from_tcl(call->interp, handle_run(call), call->words[0])
            : NULL;
    if (!matches)
        return TCL_ERROR;
    g_autofree char *query = text_from_tcl(call->words[0]);
    if (query_lists_tokens(handle_run(call), query))
        return answer_tokens(call->interp, handle_run(call), query, limit);
    g_autoptr(GError) error = NULL;
    if (!matches_find_first(matches, limit, &error))
        return fail_with(call->interp, error);
    g_autoptr(GString) payload = g_string_new(NULL);
    Tcl_Obj *found = result_list(call);
    RecordConverter converter = {0};
    g_autoptr(GArray) ids =
        deliveries_in_order(handle_run(call), matches_set(matches), KEY_LINE, false);
    for (guint i = 0; i < MIN(ids->len, limit); i++) {
        Record record;
        delivery_record(handle_run(call), g_array_index(ids, DeliveryId, i), payload, &record,
                        &error);
        Tcl_Obj *dict = record_converter_next(&converter, &record);
        if (error)
            dict_put(dict, "text_error", string_to_tcl(error->message));
        g_clear_error(&error);
        list_add(found, dict);
    }
    return TCL_OK;
}

int handle_find(const Call *call)
{
    Matches *matches = matches_from_tcl(call->interp, handle_run(call), call->words[0]);
    return matches ? succeed(call->interp,
                             hits_object_new(call->interp, handle_workspace(call), matches))
                   : TCL_ERROR;
}

/* Neither the query nor the detail need be given. */
static int analyse(const Call *call, const TaskKind *kind, int query_index, int detail_index)
{
    g_autoptr(Task) task = handle_task_new(call, kind, sizeof(Analysis));
    Matches *matches = matches_from_tcl(call->interp, task->run, optional_word(call, query_index));
    if (!matches)
        return TCL_ERROR;
    analysis_fill(task, matches, optional_word(call, detail_index));
    return job_submit(g_steal_pointer(&task));
}

int handle_stats(const Call *call)
{
    return analyse(call, &statistics_analysis, 0, 1);
}

int handle_plot(const Call *call)
{
    return analyse(call, &series_analysis, 1, 0);
}

int handle_shapes(const Call *call)
{
    return analyse(call, &shapes_analysis, 0, 1);
}

int handle_tree(const Call *call)
{
    return analyse(call, &tree_analysis, 0, 1);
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
    const bool has_escapes = escapes_are_in(run, id, text_of_string(payload));
    g_autoptr(GString) plain = g_string_new(NULL);
    Tcl_Obj *list = result_list(call);
    for (guint i = 0; i < fields->len; i++) {
        const PayloadField *field = &g_array_index(fields, PayloadField, i);
        g_autofree char *caption = field_path_caption(field->path, run, run_route(run, id)->name);
        long double number = 0;
        Record record = {0};
        record_add(&record, "field", value_text(text_of(caption)));
        record_add(
            &record, "value",
            value_text(has_escapes ? escapes_undo_in_field(field->value, plain) : field->value));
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
