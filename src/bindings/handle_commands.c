/* The subcommands of a handle. docs/tcl.md describes them. */
#include "bindings/handle.h"

#include "draw/picture.h"
#include "model/delivery_text.h"
#include "report/records.h"
#include "report/summary.h"

static Workspace *workspace_of(const Call *call)
{
    return ((Handle *)call->self)->workspace;
}

static const Run *run_of(const Call *call)
{
    return workspace_of(call)->run;
}

static bool count_from_tcl(Tcl_Interp *interp, Tcl_Obj *object, uint32_t *count)
{
    Tcl_WideInt wide = 0;
    if (Tcl_GetWideIntFromObj(interp, object, &wide) != TCL_OK)
        return false;
    *count = (uint32_t)CLAMP(wide, 0, INT32_MAX);
    return true;
}

static bool optional_limit(const Call *call, int index, uint32_t *limit)
{
    *limit = INT32_MAX;
    return index >= call->count || count_from_tcl(call->interp, call->words[index], limit);
}

bool delivery_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *object, DeliveryId *id)
{
    if (count_from_tcl(NULL, object, id) && *id != DELIVERY_NONE && *id <= run->deliveries.count)
        return true;
    fail(interp, "There is no delivery \"%s\".", Tcl_GetString(object));
    return false;
}

static Tcl_Obj *strings_to_tcl(char *const *strings, guint count)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < count; i++)
        list_add(list, string_to_tcl(strings[i]));
    return list;
}

/* Puts a new list in the result at once, so that an error later on frees it. */
static Tcl_Obj *result_list(const Call *call)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    Tcl_SetObjResult(call->interp, list);
    return list;
}

static int search(const Call *call)
{
    const Run *run = run_of(call);
    g_autoptr(GError) error = NULL;
    g_autofree char *query = text_from_tcl(call->words[0]);
    if (!query_check(query, &error))
        return fail_with(call->interp, error);
    g_autoptr(GString) payload = g_string_new(NULL);
    Tcl_Obj *found = result_list(call);
    RecordConverter converter = {0};
    Record record;
    for (DeliveryId id = 1;
         id <= run->deliveries.count && delivery_record(run, id, payload, &record, &error); id++)
        list_add(found, record_converter_next(&converter, &record));
    return error ? fail_with(call->interp, error) : TCL_OK;
}

static Tcl_Obj *module_to_tcl(const Run *run, const Row *row)
{
    const Record record = module_record(run, row);
    return record_to_tcl(&record);
}

static int summary(const Call *call)
{
    const Timeline *timeline = workspace_of(call)->timeline;
    Tcl_Obj *modules = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < timeline_row_count(timeline); i++) {
        if (timeline_row(timeline, i)->module != SYMBOL_NONE)
            list_add(modules, module_to_tcl(run_of(call), timeline_row(timeline, i)));
    }
    const Record record = run_record(run_of(call));
    Tcl_Obj *dict = record_to_tcl(&record);
    dict_put(dict, "modules", modules);
    return succeed(call->interp, dict);
}

static int digest(const Call *call)
{
    uint32_t limit = 0;
    if (!optional_limit(call, 0, &limit))
        return TCL_ERROR;
    const Run *run = run_of(call);
    const Timeline *timeline = workspace_of(call)->timeline;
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
    const Run *run = run_of(call);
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
    record_add(&record, "queued", value_nanos(run_queued(run, id)));
    record_add(&record, "took", value_nanos(run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED)));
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
    dict_put(dict, "stage_lines", stages);
    dict_put(dict, "lines", ranges_to_tcl(run, id));
    return succeed(call->interp, dict);
}

static int children(const Call *call)
{
    const Deliveries *all = &run_of(call)->deliveries;
    DeliveryId id = DELIVERY_NONE;
    uint32_t limit = 0;
    if (!delivery_from_tcl(call->interp, run_of(call), call->words[0], &id) ||
        !optional_limit(call, 1, &limit))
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
        line == LINE_NONE ? DELIVERY_NONE : delivery_text_owner(run_of(call), line);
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

static Record place_record(const Run *run, LineNumber line)
{
    const FilePlace place = log_text_place(run->text, line);
    Record record = {0};
    record_add(&record, "file", value_text(text_of(log_text_source_name(run->text, place.source))));
    record_add(&record, "line", value_count(place.line));
    return record;
}

static int lines(const Call *call)
{
    const Run *run = run_of(call);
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
        if (!log_text_line(run->text, line, &text, &error))
            return fail_with(call->interp, error);
        const DeliveryId owner = delivery_text_owner(run, line);
        Record record = place_record(run, line);
        record_add(&record, "text", value_text((Text){text.bytes, MIN(text.length, width)}));
        record_add(&record, "cut", value_count(text.length > width));
        record_add(&record, "delivery", value_ordinal(owner));
        record_add(&record, "event", value_count(is_stage_line(run, owner, line)));
        list_add(list, record_to_tcl(&record));
    }
    return TCL_OK;
}

static int place(const Call *call)
{
    const Run *run = run_of(call);
    LineNumber line = LINE_NONE;
    if (!count_from_tcl(call->interp, call->words[0], &line))
        return TCL_ERROR;
    if (line == LINE_NONE || line > log_text_line_count(run->text))
        return fail(call->interp, "There is no line %s.", Tcl_GetString(call->words[0]));
    const Record record = place_record(run, line);
    return succeed(call->interp, record_to_tcl(&record));
}

static bool interval_from_tcl(Tcl_Interp *interp, Tcl_Obj *pair, Interval *interval)
{
    Tcl_Size count = 0;
    Tcl_Obj **ends = NULL;
    if (Tcl_ListObjGetElements(interp, pair, &count, &ends) != TCL_OK)
        return false;
    if (count != 2) {
        fail(interp, "A view is a list of two times.");
        return false;
    }
    return nanos_from_tcl(interp, ends[0], &interval->start) &&
           nanos_from_tcl(interp, ends[1], &interval->end);
}

static int render(const Call *call)
{
    enum {
        OPTION_OUTPUT,
        OPTION_THEME,
        OPTION_SELECT,
        OPTION_VIEW,
        OPTION_WIDTH,
        OPTION_HEIGHT,
        OPTION_FONT
    };
    static const char *const names[] = {"-o",     "-theme",  "-select",   "-view",
                                        "-width", "-height", "-fontsize", NULL};
    Tcl_Interp *interp = call->interp;
    PictureOptions picture = PICTURE_DEFAULTS;
    int *const sizes[] = {&picture.width, &picture.height, &picture.font_size};
    Tcl_Obj *output = NULL;
    for (int i = 0; i + 1 < call->count; i += 2) {
        Tcl_Obj *value = call->words[i + 1];
        int option = 0;
        if (Tcl_GetIndexFromObj(interp, call->words[i], names, "option", TCL_EXACT, &option) !=
                TCL_OK ||
            (option == OPTION_SELECT &&
             !delivery_from_tcl(interp, run_of(call), value, &picture.selected)) ||
            (option == OPTION_VIEW && !interval_from_tcl(interp, value, &picture.view)) ||
            (option >= OPTION_WIDTH &&
             Tcl_GetIntFromObj(interp, value, sizes[option - OPTION_WIDTH]) != TCL_OK))
            return TCL_ERROR;
        if (option == OPTION_OUTPUT)
            output = value;
        else if (option == OPTION_THEME)
            picture.theme = Tcl_GetString(value);
    }
    if (!output || call->count % 2 != 0)
        return fail(interp, "Give -o and a file, and a value for every option.");
    g_autofree char *path = path_from_tcl(output);
    g_autoptr(GError) error = NULL;
    picture.path = path;
    return picture_write(run_of(call), workspace_of(call)->timeline, &picture, &error)
               ? TCL_OK
               : fail_with(interp, error);
}

static int status(const Call *call)
{
    static const char *const states[] = {
        [HANDLE_LOADING] = "loading", [HANDLE_LOADED] = "loaded", [HANDLE_FAILED] = "failed"};
    const Handle *handle = call->self;
    const Run *run = run_of(call);
    const bool cancelled = handle->state == HANDLE_LOADED && handle->workspace->cancelled;
    LineNumber first_unread = LINE_NONE;
    for (SourceId source = 0; source < run->sources->len && first_unread == LINE_NONE; source++)
        first_unread = run_source(run, source)->first_unread_line;
    Record record = run_record(run);
    record_add(&record, "state",
               value_text(text_of(cancelled ? "cancelled" : states[handle->state])));
    record_add(&record, "progress", value_share(workspace_progress(handle->workspace)));
    record_add(&record, "error", value_text(text_of(handle->error ? handle->error->message : "")));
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
                   string_to_tcl(run_position_caption(run_of(call), position, 0).text));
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
    {"children", "id ?limit?", 1, 2, children},
    {"close", NULL, 0, 0, close_handle},
    {"delivery", "id", 1, 1, delivery},
    {"digest", "?limit?", 0, 1, digest},
    {"lines", "first count ?width?", 2, 3, lines},
    {"place", "line", 1, 1, place},
    {"render", "-o file ?option value ...?", 2, -1, render},
    {"search", "query", 1, 1, search},
    {"status", NULL, 0, 0, status},
    {"summary", NULL, 0, 0, summary},
    {0},
};
