/* The subcommands of the chart widget. docs/tcl.md describes them. */
#include "bindings/chart_widget.h"

#include "bindings/handle.h"
#include "bindings/results.h"
#include "report/records.h"
#include "report/summary.h"

#include <math.h>

static ChartWidget *widget_of(const Call *call)
{
    return call->self;
}

static Chart *chart_of(const Call *call)
{
    return widget_of(call)->chart;
}

static int changed(const Call *call)
{
    chart_widget_redraw(widget_of(call));
    return TCL_OK;
}

static bool int_word(const Call *call, int index, int *value)
{
    return Tcl_GetIntFromObj(call->interp, call->words[index], value) == TCL_OK;
}

static bool finite_word(const Call *call, int index, double *value)
{
    if (Tcl_GetDoubleFromObj(call->interp, call->words[index], value) != TCL_OK)
        return false;
    *value = CLAMP(*value, -1e9, 1e9);
    return true;
}

static Workspace *needed_workspace(const Call *call)
{
    if (!widget_of(call)->workspace)
        fail(call->interp, "The chart has no run.");
    return widget_of(call)->workspace;
}

static bool delivery_word(const Call *call, DeliveryId *id)
{
    const Workspace *workspace = needed_workspace(call);
    return workspace && delivery_from_tcl(call->interp, workspace->run, call->words[0], id);
}

static bool interval_words(const Call *call, Interval *interval)
{
    if (call->count != 2)
        fail(call->interp, "Give two times, or none.");
    return call->count == 2 && nanos_from_tcl(call->interp, call->words[0], &interval->start) &&
           nanos_from_tcl(call->interp, call->words[1], &interval->end);
}

static Tcl_Obj *interval_to_tcl(Interval interval)
{
    return integers_to_tcl((int64_t[]){interval.start, interval.end},
                           interval.end > interval.start ? 2 : 0);
}

Tcl_Obj *box_to_tcl(Box box)
{
    return integers_to_tcl((int64_t[]){box.left, box.top, box.right, box.bottom}, 4);
}

static int view(const Call *call)
{
    Interval interval;
    if (call->count == 0)
        return succeed(call->interp, interval_to_tcl(chart_view(chart_of(call))));
    if (!interval_words(call, &interval))
        return TCL_ERROR;
    chart_set_view(chart_of(call), interval);
    return changed(call);
}

static int range(const Call *call)
{
    Interval interval;
    if (call->count == 0)
        return succeed(call->interp, interval_to_tcl(chart_range(chart_of(call))));
    if (!interval_words(call, &interval))
        return TCL_ERROR;
    chart_set_range(chart_of(call), interval);
    return changed(call);
}

static int range_caption(const Call *call)
{
    return succeed(call->interp, string_to_tcl(chart_range_caption(chart_of(call)).text));
}

static int whole(const Call *call)
{
    chart_show_all(chart_of(call));
    return changed(call);
}

static int zoom(const Call *call)
{
    const Box plot = chart_plot(chart_of(call));
    double factor = 1;
    int x = (plot.left + plot.right) / 2;
    if (!finite_word(call, 0, &factor) || (call->count > 1 && !int_word(call, 1, &x)))
        return TCL_ERROR;
    if (factor < 1e-9)
        return fail(call->interp, "The factor must be above 0.");
    chart_zoom(chart_of(call), factor, x);
    return changed(call);
}

static int pan(const Call *call)
{
    double pixels = 0;
    if (!finite_word(call, 0, &pixels))
        return TCL_ERROR;
    chart_pan(chart_of(call), pixels);
    return changed(call);
}

static int plot(const Call *call)
{
    return succeed(call->interp, box_to_tcl(chart_plot(chart_of(call))));
}

static int position(const Call *call)
{
    static const char *const scales[] = {"plot", "overview", NULL};
    int scale = 0;
    int x = 0;
    if (Tcl_GetIndexFromObj(call->interp, call->words[0], scales, "scale", TCL_EXACT, &scale) !=
            TCL_OK ||
        !int_word(call, 1, &x))
        return TCL_ERROR;
    Chart *chart = chart_of(call);
    return succeed(call->interp, Tcl_NewWideIntObj(scale == 0 ? chart_position_at(chart, x)
                                                              : chart_overview_position(chart, x)));
}

static int yview(const Call *call)
{
    const ScrollState scroll = chart_scroll_state(chart_of(call));
    if (call->count == 0)
        return succeed(call->interp, scroll_to_tcl(scroll));
    double fraction = 0;
    int count = 0;
    const int kind =
        Tk_GetScrollInfoObj(call->interp, call->count + 2, call->words - 2, &fraction, &count);
    if (kind == TK_SCROLL_ERROR)
        return TCL_ERROR;
    const double unit = kind == TK_SCROLL_PAGES ? scroll.visible * 0.9 : widget_of(call)->font_size;
    const double offset =
        kind == TK_SCROLL_MOVETO ? fraction * scroll.total : scroll.offset + count * unit;
    chart_scroll_to(chart_of(call), (int)lround(CLAMP(offset, 0, scroll.total)));
    return changed(call);
}

static int selection_result(const Call *call)
{
    return succeed(call->interp, value_to_tcl(value_ordinal(chart_selection(chart_of(call)))));
}

static int select_delivery(const Call *call)
{
    DeliveryId id = DELIVERY_NONE;
    if (call->count == 0)
        return selection_result(call);
    if (*Tcl_GetString(call->words[0]) && !delivery_word(call, &id))
        return TCL_ERROR;
    chart_select(chart_of(call), id);
    return changed(call);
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

static int pick(const Call *call)
{
    ChartHit hit;
    if (!hit_words(call, &hit))
        return TCL_ERROR;
    chart_select_hit(chart_of(call), &hit);
    changed(call);
    return selection_result(call);
}

static int identify(const Call *call)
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
    return succeed(call->interp, dict);
}

static int step(const Call *call)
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

static int see(const Call *call)
{
    chart_reveal_selection(chart_of(call));
    return changed(call);
}

static int see_module(const Call *call)
{
    const Workspace *workspace = widget_of(call)->workspace;
    g_autofree char *name = text_from_tcl(call->words[0]);
    for (guint i = 0; workspace && i < timeline_row_count(workspace->timeline); i++) {
        const Row *row = timeline_row(workspace->timeline, i);
        if (text_equal(run_text(workspace->run, row->module), text_of(name)))
            chart_reveal_module(chart_of(call), row->module);
    }
    return changed(call);
}

static int frame(const Call *call)
{
    chart_frame_selection(chart_of(call));
    return changed(call);
}

static int bbox(const Call *call)
{
    DeliveryId id = DELIVERY_NONE;
    Box box;
    if (!delivery_word(call, &id))
        return TCL_ERROR;
    return chart_delivery_box(chart_of(call), id, &box) ? succeed(call->interp, box_to_tcl(box))
                                                        : TCL_OK;
}

static int arrows(const Call *call)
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

static int arrange(const Call *call)
{
    Workspace *workspace = needed_workspace(call);
    View *arrangement =
        workspace ? view_from_tcl(call->interp, call->words[0], workspace->run) : NULL;
    g_autoptr(GError) error = NULL;
    if (!arrangement)
        return TCL_ERROR;
    return chart_arrange(chart_of(call), arrangement, &error) ? TCL_OK
                                                              : fail_with(call->interp, error);
}

/* Draws only once the view has been applied to all of the run, so that nothing flickers. */
static int refresh(const Call *call)
{
    const Workspace *workspace = widget_of(call)->workspace;
    const bool more = workspace && chart_update(chart_of(call), workspace_freshness(workspace));
    if (!more)
        changed(call);
    return succeed(call->interp, Tcl_NewBooleanObj(more));
}

static int hits(const Call *call)
{
    const bool named = *Tcl_GetString(call->words[0]) != '\0';
    Matches *matches =
        named ? hits_object_named(call->interp, call->words[0], widget_of(call)->workspace) : NULL;
    if (named && !matches)
        return TCL_ERROR;
    chart_set_hits(chart_of(call), matches);
    return changed(call);
}

static int flag(const Call *call)
{
    g_autoptr(GArray) ids = ids_from_tcl(call->interp, call->words[0]);
    if (!ids)
        return TCL_ERROR;
    chart_set_flags(chart_of(call), ids);
    return changed(call);
}

static int tracing(const Call *call)
{
    Tracing mode = TRACING_NONE;
    if (!tracing_from_tcl(call->interp, call->words[0], &mode))
        return TCL_ERROR;
    chart_set_tracing(chart_of(call), mode);
    return changed(call);
}

static int relate(const Call *call)
{
    g_autoptr(GArray) ids = ids_from_tcl(call->interp, call->words[0]);
    if (!ids)
        return TCL_ERROR;
    chart_show_deliveries(chart_of(call), (const DeliveryId *)(void *)ids->data, ids->len);
    return changed(call);
}

/* Tries names as the view's filter of rows does, and returns the indexes of those that pass. */
static int filter(const Call *call)
{
    Tcl_Size count = 0;
    Tcl_Obj **names = NULL;
    if (Tcl_ListObjGetElements(call->interp, call->words[1], &count, &names) != TCL_OK)
        return TCL_ERROR;
    g_autoptr(GError) error = NULL;
    g_autofree char *wanted = text_from_tcl(call->words[0]);
    g_autoptr(Pattern) pattern = pattern_from_search_text(wanted, &error);
    if (!pattern)
        return fail_with(call->interp, error);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Tcl_Obj *passed = Tcl_NewListObj(0, NULL);
    for (Tcl_Size i = 0; i < count; i++) {
        g_autofree char *name = text_from_tcl(names[i]);
        if (pattern_matches(pattern, text_of(name), scratch))
            list_add(passed, Tcl_NewWideIntObj(i));
    }
    return succeed(call->interp, passed);
}

static int follow(const Call *call)
{
    int wanted = 0;
    if (call->count == 0)
        return succeed(call->interp, Tcl_NewBooleanObj(chart_follows(chart_of(call))));
    if (Tcl_GetBooleanFromObj(call->interp, call->words[0], &wanted) != TCL_OK)
        return TCL_ERROR;
    chart_follow(chart_of(call), wanted);
    return changed(call);
}

static int centre(const Call *call)
{
    Nanos time = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &time))
        return TCL_ERROR;
    chart_centre_on(chart_of(call), time);
    return changed(call);
}

static int hidden(const Call *call)
{
    const HiddenCounts counts = chart_hidden(chart_of(call));
    g_autofree char *caption =
        summary_hidden_caption(counts.deliveries, counts.tokens, counts.rows,
                               widget_of(call)->workspace && widget_of(call)->workspace->run->plan);
    return succeed(call->interp, string_to_tcl(caption ? caption : ""));
}

static int rows(const Call *call)
{
    Tcl_Obj *list = result_list(call);
    Box box;
    const Row *row = NULL;
    for (guint i = 0; (row = chart_shown_row(chart_of(call), i, &box)); i++) {
        list_add(list, text_to_tcl(row_title(row, widget_of(call)->workspace->run)));
        list_add(list, integers_to_tcl((int64_t[]){box.top, box.bottom}, 2));
    }
    return TCL_OK;
}

const Subcommand chart_subcommands[] = {
    {"align", "chart", 1, 1, chart_widget_align},
    {"arrange", "view", 1, 1, arrange},
    {"arrows", NULL, 0, 0, arrows},
    {"bbox", "id", 1, 1, bbox},
    {"centre", "time", 1, 1, centre},
    {"cget", "option", 1, 1, chart_widget_cget},
    {"configure", "?option value ...?", 0, -1, chart_widget_configure},
    {"filter", "text names", 2, 2, filter},
    {"flag", "ids", 1, 1, flag},
    {"follow", "?boolean?", 0, 1, follow},
    {"frame", NULL, 0, 0, frame},
    {"hidden", NULL, 0, 0, hidden},
    {"hits", "hits", 1, 1, hits},
    {"identify", "x y", 2, 2, identify},
    {"marktokens", "query", 1, 1, chart_widget_mark_tokens},
    {"pan", "pixels", 1, 1, pan},
    {"pick", "x y", 2, 2, pick},
    {"playhead", "playhead", 1, 1, chart_widget_playhead},
    {"plot", NULL, 0, 0, plot},
    {"position", "plot|overview x", 2, 2, position},
    {"range", "?start end?", 0, 2, range},
    {"rangecaption", NULL, 0, 0, range_caption},
    {"reach", "start end", 2, 2, chart_widget_reach},
    {"refresh", NULL, 0, 0, refresh},
    {"relate", "ids", 1, 1, relate},
    {"rows", NULL, 0, 0, rows},
    {"see", NULL, 0, 0, see},
    {"seemodule", "name", 1, 1, see_module},
    {"select", "?id?", 0, 1, select_delivery},
    {"step", "previous|next|up|down", 1, 1, step},
    {"stress", "tokens constraints", 2, 2, chart_widget_stress},
    {"token", "?number?", 0, 1, chart_widget_token},
    {"tokenbox", "number", 1, 1, chart_widget_token_box},
    {"tracing", "none|causes|order", 1, 1, tracing},
    {"view", "?start end?", 0, 2, view},
    {"whole", NULL, 0, 0, whole},
    {"yview", "?moveto fraction? ?scroll count units|pages?", 0, 3, yview},
    {"zoom", "factor ?x?", 1, 2, zoom},
    {0},
};
