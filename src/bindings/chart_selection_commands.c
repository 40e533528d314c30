/* The chart widget's subcommands for what is at a spot, and what is selected. */
#include "bindings/chart_commands.h"

#include "bindings/handle.h"
#include "bindings/results.h"
#include "report/records.h"

static bool delivery_word(const Call *call, DeliveryId *id)
{
    const Workspace *workspace = needed_workspace(call);
    return workspace && delivery_from_tcl(call->interp, workspace->run, call->words[0], id);
}

static int selection_result(const Call *call)
{
    return succeed(call->interp, value_to_tcl(value_ordinal(chart_selection(chart_of(call)))));
}

static bool hit_words(const Call *call, ChartHit *hit)
{
    int x = 0;
    int y = 0;
    if (!int_word(call, 0, &x) || !int_word(call, 1, &y))
        return false;
    *hit = chart_hit(chart_of(call), x, y);
    return true;
}

int chart_widget_select(const Call *call)
{
    DeliveryId id = DELIVERY_NONE;
    if (call->count == 0)
        return selection_result(call);
    if (*Tcl_GetString(call->words[0]) && !delivery_word(call, &id))
        return TCL_ERROR;
    chart_select(chart_of(call), id);
    return changed(call);
}

int chart_widget_pick(const Call *call)
{
    ChartHit hit;
    if (!hit_words(call, &hit))
        return TCL_ERROR;
    chart_select_hit(chart_of(call), &hit);
    changed(call);
    return selection_result(call);
}

int chart_widget_identify(const Call *call)
{
    static const char *const parts[] = {[PART_NOTHING] = "nothing", [PART_OVERVIEW] = "overview",
                                        [PART_RULER] = "ruler",     [PART_MODULE] = "module",
                                        [PART_ROW] = "row",         [PART_DELIVERY] = "delivery",
                                        [PART_QUEUE] = "queue",     [PART_MODULE_EVENT] = "event",
                                        [PART_TOKEN] = "token",     [PART_NOW] = "now",
                                        [PART_GROUP] = "group",     [PART_BOOKMARK] = "mark"};
    static const char *const changes[] = {
        [MODULE_CONNECTED] = "connected", [MODULE_LEFT] = "left", [MODULE_CRASHED] = "crashed"};
    ChartHit hit;
    if (!hit_words(call, &hit))
        return TCL_ERROR;
    Record record = {0};
    record_add(&record, "part", value_text(text_of(parts[hit.part])));
    record_add(&record, "position", value_nanos(hit.event ? hit.event->position : hit.position));
    record_add(&record, "delivery", value_ordinal(hit.delivery));
    record_add(&record, "token", value_ordinal(hit.token));
    record_add(&record, "timeline", value_ordinal(hit.row ? hit.row->plan_timeline : 0));
    record_add(&record, "index",
               hit.part >= PART_GROUP ? value_count((uint64_t)hit.index) : value_unknown());
    record_add(&record, "place", value_ordinal(hit.place));
    record_add(&record, "depth", value_ordinal(hit.depth));
    record_add(&record, "change", value_text(text_of(hit.event ? changes[hit.event->change] : "")));
    record_add(&record, "line", value_ordinal(hit.event ? hit.event->line : LINE_NONE));
    Tcl_Obj *dict = record_to_tcl(&record);
    record = hit.row ? module_record(widget_of(call)->workspace->run, hit.row) : (Record){0};
    dict_put(dict, "module", record_to_tcl(&record));
    g_autofree char *name = hit.row ? chart_row_name(chart_of(call), hit.row) : NULL;
    dict_put(dict, "row", string_to_tcl(name ? name : ""));
    return succeed(call->interp, dict);
}

int chart_widget_step(const Call *call)
{
    enum { STEP_PREVIOUS, STEP_NEXT, STEP_UP, STEP_DOWN };
    static const char *const ways[] = {"previous", "next", "up", "down", NULL};
    int way = 0;
    if (Tcl_GetIndexFromObj(call->interp, call->words[0], ways, "direction", TCL_EXACT, &way) !=
        TCL_OK)
        return TCL_ERROR;
    const Direction direction =
        way == STEP_PREVIOUS || way == STEP_UP ? DIRECTION_BACK : DIRECTION_FORWARD;
    if (way >= STEP_UP ? chart_step_across(chart_of(call), direction)
                       : chart_step_along(chart_of(call), direction))
        chart_reveal_selection(chart_of(call));
    changed(call);
    return selection_result(call);
}

int chart_widget_see(const Call *call)
{
    chart_reveal_selection(chart_of(call));
    return changed(call);
}

int chart_widget_frame(const Call *call)
{
    chart_frame_selection(chart_of(call));
    return changed(call);
}

int chart_widget_bbox(const Call *call)
{
    DeliveryId id = DELIVERY_NONE;
    Box box;
    if (!delivery_word(call, &id))
        return TCL_ERROR;
    return chart_delivery_box(chart_of(call), id, &box) ? succeed(call->interp, box_to_tcl(box))
                                                        : TCL_OK;
}

int chart_widget_arrows(const Call *call)
{
    static const char *const kinds[] = {[ARROW_SEND] = "send",
                                        [ARROW_WAIT] = "wait",
                                        [ARROW_TAKE] = "take",
                                        [ARROW_REPLY] = "reply"};
    Arrow found[ARROW_LIMIT];
    const size_t count = chart_arrows(chart_of(call), found);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (const Arrow *arrow = found; arrow < found + count; arrow++) {
        list_add(list, string_to_tcl(kinds[arrow->kind]));
        list_add(list, box_to_tcl((Box){arrow->from_x, arrow->from_y, arrow->to_x, arrow->to_y}));
    }
    return succeed(call->interp, list);
}

int chart_widget_tracing(const Call *call)
{
    Tracing mode = TRACING_NONE;
    if (!tracing_from_tcl(call->interp, call->words[0], &mode))
        return TCL_ERROR;
    chart_set_tracing(chart_of(call), mode);
    return changed(call);
}

int chart_widget_shade(const Call *call)
{
    const Cones *cones = &(Cones){0};
    if (*Tcl_GetString(call->words[0]))
        cones = object_named(call->interp, call->words[0], &cones_kind, widget_of(call)->workspace);
    if (!cones)
        return TCL_ERROR;
    chart_shade(chart_of(call), cones->past, cones->future);
    return changed(call);
}

int chart_widget_relate(const Call *call)
{
    g_autoptr(GArray) ids = ids_from_tcl(call->interp, call->words[0]);
    if (!ids)
        return TCL_ERROR;
    chart_show_deliveries(chart_of(call), (const DeliveryId *)(void *)ids->data, ids->len);
    return changed(call);
}
