/* The subcommands of a handle. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "analysis/flow.h"
#include "analysis/ordering.h"
#include "base/text_prefix.h"
#include "bindings/plan_commands.h"
#include "model/delivery_text.h"
#include "query/escapes.h"
#include "report/records.h"
#include "report/summary.h"
#include "report/traces.h"

bool delivery_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *object, DeliveryId *id)
{
    if (count_from_tcl(NULL, object, id) && delivery_exists(&run->deliveries, *id))
        return true;
    fail(interp, "There is no delivery \"%s\".", Tcl_GetString(object));
    return false;
}

bool delivery_and_limit(const Call *call, DeliveryId *id, uint32_t *limit)
{
    return delivery_from_tcl(call->interp, handle_run(call), call->words[0], id) &&
           optional_limit(call, 1, limit);
}

static Tcl_Obj *module_to_tcl(const Run *run, const Row *row)
{
    const Record record = module_record(run, row);
    return record_to_tcl(&record);
}

static int summary(const Call *call)
{
    const Timeline *timeline = handle_workspace(call)->timeline;
    Tcl_Obj *modules = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < timeline_row_count(timeline); i++) {
        if (timeline_row(timeline, i)->module != SYMBOL_NONE)
            list_add(modules, module_to_tcl(handle_run(call), timeline_row(timeline, i)));
    }
    const Record record = run_record(handle_run(call));
    Tcl_Obj *dict = record_to_tcl(&record);
    dict_put(dict, "modules", modules);
    return succeed(call->interp, dict);
}

static int digest(const Call *call)
{
    uint32_t limit = 0;
    if (!optional_limit(call, 0, &limit))
        return TCL_ERROR;
    const Run *run = handle_run(call);
    const Timeline *timeline = handle_workspace(call)->timeline;
    g_auto(GStrv) facts = summary_facts(run, timeline);
    g_autoptr(GPtrArray) ranked = summary_rank(run, timeline);
    g_autofree char *headline = summary_headline(run, ranked);
    Tcl_Obj *modules = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < MIN(ranked->len, limit); i++) {
        if (((const Row *)ranked->pdata[i])->module != SYMBOL_NONE)
            list_add(modules, module_to_tcl(run, ranked->pdata[i]));
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    dict_put(dict, "facts", strings_to_tcl(facts, g_strv_length(facts)));
    dict_put(dict, "headline", string_to_tcl(headline ? headline : ""));
    g_autofree char *troubles = summary_troubles(run, timeline);
    dict_put(dict, "troubles", string_to_tcl(troubles ? troubles : ""));
    dict_put(dict, "saturated",
             Tcl_NewBooleanObj(headline && row_load(ranked->pdata[0], run) >= SATURATED_LOAD));
    dict_put(dict, "modules", modules);
    return succeed(call->interp, dict);
}

static Tcl_Obj *ranges_to_tcl(const Run *run, DeliveryId id)
{
    g_autoptr(GArray) ranges = delivery_text_lines(run, id);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < ranges->len; i++) {
        const LineRange *range = &g_array_index(ranges, LineRange, i);
        list_add(list,
                 integers_to_tcl((int64_t[]){range->first, range->first + range->count - 1}, 2));
    }
    return list;
}

/* A payload that can no longer be read is reported in the result, since the rest still holds. */
static int delivery(const Call *call)
{
    const Run *run = handle_run(call);
    const Deliveries *all = &run->deliveries;
    DeliveryId id = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, run, call->words[0], &id))
        return TCL_ERROR;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) reply = g_string_new(NULL);
    Record record;
    if (delivery_record(run, id, payload, &record, &error))
        delivery_text_read(run, id, delivery_text_reply_data(run, id), reply, &error);
    record_add_durations(&record, run, id);
    const Interval waited = span_waited(run, id);
    record_add(&record, "waited",
               value_duration(delivery_is_timed(all, id, STAGE_SENT) ? waited.end - waited.start
                                                                     : NANOS_UNKNOWN));
    record_add(&record, "position", value_nanos(span_handling(all, id).start));
    record_add(&record, "own", value_duration(flow_own_time(run, id)));
    record_add(&record, "enclosing", value_ordinal(delivery_enclosing(all, id)));
    record_add(&record, "send", value_ordinal(delivery_send(all, id)));
    record_add(&record, "reply", value_text(text_of_string(reply)));
    record_add(&record, "reason", value_text(run_text(run, delivery_text_failure_reason(run, id))));
    record_add(&record, "text_error", value_text(text_of(error ? error->message : "")));
    Tcl_Obj *dict = record_to_tcl(&record);
    static const char *const stage_names[STAGE_COUNT] = {"sent", "started", "ended"};
    Tcl_Obj *stages = Tcl_NewDictObj();
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (delivery_line(all, id, stage) != LINE_NONE)
            dict_put(stages, stage_names[stage], Tcl_NewWideIntObj(delivery_line(all, id, stage)));
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    dict_put(dict, "readable",
             text_to_tcl(payload_readable(run, id, text_of_string(payload), plain)));
    dict_put(dict, "stage_lines", stages);
    dict_put(dict, "lines", ranges_to_tcl(run, id));
    return succeed(call->interp, dict);
}

static int children(const Call *call)
{
    const Deliveries *all = &handle_run(call)->deliveries;
    DeliveryId id = DELIVERY_NONE;
    uint32_t limit = 0;
    if (!delivery_and_limit(call, &id, &limit))
        return TCL_ERROR;
    Tcl_Obj *ids = result_list(call);
    for (DeliveryId child = id;
         limit > 0 && (child = deliveries_next_child(all, id, child)) != DELIVERY_NONE; limit--)
        list_add(ids, Tcl_NewWideIntObj(child));
    return TCL_OK;
}

static int at(const Call *call)
{
    LineNumber line = LINE_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &line))
        return TCL_ERROR;
    const DeliveryId id =
        line == LINE_NONE ? DELIVERY_NONE : delivery_text_owner(handle_run(call), line);
    return succeed(call->interp, value_to_tcl(value_ordinal(id)));
}

static bool is_stage_line(const Run *run, DeliveryId id, LineNumber line)
{
    for (Stage stage = 0; id != DELIVERY_NONE && stage < STAGE_COUNT; stage++) {
        if (delivery_line(&run->deliveries, id, stage) == line)
            return true;
    }
    return false;
}

static int lines(const Call *call)
{
    const Run *run = handle_run(call);
    LineNumber first = LINE_NONE;
    uint32_t count = 0;
    uint32_t width = 0;
    if (!count_from_tcl(call->interp, call->words[0], &first) ||
        !count_from_tcl(call->interp, call->words[1], &count) || !optional_limit(call, 2, &width))
        return TCL_ERROR;
    Tcl_Obj *list = result_list(call);
    const LineNumber end = MIN(first + count, log_text_line_count(run->text) + 1);
    for (LineNumber line = MAX(first, 1); line < end; line++) {
        g_autoptr(GError) error = NULL;
        Text text;
        if (!line_reader_get(run->lines, line, &text, &error))
            return fail_with(call->interp, error);
        const DeliveryId owner = delivery_text_owner(run, line);
        Record record = place_record(run, line);
        record_add(&record, "text", value_text(text_prefix(text, width)));
        record_add(&record, "cut", value_count(text.length > width));
        record_add(&record, "delivery", value_ordinal(owner));
        record_add(&record, "event",
                   value_count(is_stage_line(run, owner, line) ||
                               run_source(run, line_reader_source(run->lines))->holds_plan));
        list_add(list, record_to_tcl(&record));
    }
    return TCL_OK;
}

static int place(const Call *call)
{
    const Run *run = handle_run(call);
    LineNumber line = LINE_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &line))
        return TCL_ERROR;
    if (line == LINE_NONE || line > log_text_line_count(run->text))
        return fail(call->interp, "There is no line %s.", Tcl_GetString(call->words[0]));
    const Record record = place_record(run, line);
    return succeed(call->interp, record_to_tcl(&record));
}

static int line_named(const Call *call)
{
    g_autofree char *place = path_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    const LineNumber line = log_text_find_line(handle_run(call)->text, place, &error);
    return line == LINE_NONE ? fail_with(call->interp, error)
                             : succeed(call->interp, Tcl_NewWideIntObj(line));
}

static int time_named(const Call *call)
{
    g_autofree char *text = text_from_tcl(call->words[0]);
    g_autoptr(GError) error = NULL;
    TimeBound bound;
    if (!time_bound_parse(&bound, text, &error))
        return fail_with(call->interp, error);
    return succeed(call->interp, Tcl_NewWideIntObj(time_bound_resolve(bound, handle_run(call))));
}

static int nearest(const Call *call)
{
    Nanos position = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &position))
        return TCL_ERROR;
    return succeed(call->interp,
                   value_to_tcl(value_ordinal(delivery_sent_nearest(handle_run(call), position))));
}

static int speed(const Call *call)
{
    double factor = 0;
    if (Tcl_GetDoubleFromObj(call->interp, call->words[0], &factor) != TCL_OK)
        return TCL_ERROR;
    if (handle_workspace(call)->loader)
        loader_set_speed(handle_workspace(call)->loader, CLAMP(factor, 0, 1e9));
    return TCL_OK;
}

static int status(const Call *call)
{
    static const char *const states[] = {
        [HANDLE_LOADING] = "loading", [HANDLE_LOADED] = "loaded", [HANDLE_FAILED] = "failed"};
    const Handle *handle = call->self;
    const Run *run = handle_run(call);
    const bool cancelled = handle->state == HANDLE_LOADED && handle->workspace->cancelled;
    LineNumber first_unread = LINE_NONE;
    for (SourceId source = 0; source < run->sources->len && first_unread == LINE_NONE; source++)
        first_unread = run_source(run, source)->first_unread_line;
    Record record = run_record(run);
    record_add(&record, "state",
               value_text(text_of(cancelled ? "cancelled" : states[handle->state])));
    record_add(&record, "progress", value_share(workspace_progress(handle->workspace)));
    record_add(&record, "error", value_text(text_of(handle->error ? handle->error->message : "")));
    record_add(&record, "has_plan", value_flag(run->plan != NULL));
    record_add(&record, "only_plan", value_flag(run_is_only_plan(run)));
    record_add(&record, "lag", value_count(workspace_lag(handle->workspace)));
    record_add(&record, "caught_up", value_count(workspace_is_caught_up(handle->workspace)));
    record_add(&record, "last_id", value_count(run->deliveries.count));
    record_add(&record, "first_unread", value_ordinal(first_unread));
    Tcl_Obj *dict = record_to_tcl(&record);
    dict_put(dict, "warnings", strings_to_tcl((char **)run->warnings->pdata, run->warnings->len));
    return succeed(call->interp, dict);
}

static int caption(const Call *call)
{
    Nanos position = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &position))
        return TCL_ERROR;
    return succeed(call->interp,
                   string_to_tcl(run_position_caption(handle_run(call), position, 0).text));
}

static int cancel(const Call *call)
{
    handle_cancel(call->self);
    return TCL_OK;
}

static int close_handle(const Call *call)
{
    Tcl_DeleteCommandFromToken(call->interp, ((Handle *)call->self)->command);
    return TCL_OK;
}

const Subcommand handle_subcommands[] = {
    {"at", "line", 1, 1, at},
    {"cancel", NULL, 0, 0, cancel},
    {"caption", "time", 1, 1, caption},
    {"blame", "?option value ...?", 0, -1, handle_blame},
    {"check", "?option value ...?", 0, -1, handle_check},
    {"checked", "?option value ...?", 0, -1, handle_checked},
    {"checker", "?option value ...?", 0, -1, handle_checker},
    {"children", "id ?limit?", 1, 2, children},
    {"clock", "id", 1, 1, handle_clock},
    {"close", NULL, 0, 0, close_handle},
    {"cones", "id", 1, 1, handle_cones},
    {"delivery", "id", 1, 1, delivery},
    {"diff", "run", 1, 1, handle_diff},
    {"digest", "?limit?", 0, 1, digest},
    {"explain", "?-at time? ?-whatif {token time}? ?token?", 0, 5, handle_explain},
    {"export", "?-o? file", 1, 2, handle_export},
    {"extract", "file ?start end?", 1, 3, handle_extract},
    {"fields", "message ?names?", 1, 2, handle_fields},
    {"find", "query", 1, 1, handle_find},
    {"flow", "id ?limit?", 1, 2, handle_flow},
    {"grep", "text line count", 3, 3, handle_grep},
    {"learn", "?run ...?", 0, -1, handle_learn},
    {"line", "?file:?number", 1, 1, line_named},
    {"lineage", "id ?field?", 1, 2, handle_lineage},
    {"lines", "first count ?width?", 2, 3, lines},
    {"mistakes", "rules", 1, 1, handle_mistakes},
    {"nearest", "time", 1, 1, nearest},
    {"order", "id id", 2, 2, handle_order},
    {"payload", "id ?limit?", 1, 2, handle_payload},
    {"place", "line", 1, 1, place},
    {"plan", "?-at time? ?-whatif {token time}?", 0, 4, handle_plan},
    {"playhead", NULL, 0, 0, handle_playhead},
    {"plot", "measure ?query?", 1, 2, handle_plot},
    {"render", "-o file ?option value ...?", 2, -1, handle_render},
    {"search", "query ?limit?", 1, 2, handle_search},
    {"shapes", "?query?", 0, 1, handle_shapes},
    {"speed", "factor", 1, 1, speed},
    {"stats", "?query? ?by?", 0, 2, handle_stats},
    {"status", NULL, 0, 0, status},
    {"summary", NULL, 0, 0, summary},
    {"time", "text", 1, 1, time_named},
    {"trace", "id|-line line ?-forward? ?-happened-before?", 1, 4, handle_trace},
    {"tree", "?query?", 0, 1, handle_tree},
    {"values", "?field?", 0, 1, handle_values},
    {0},
};
