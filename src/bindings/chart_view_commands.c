/* The chart widget's subcommands for which times and rows are in view. */
#include "bindings/chart_commands.h"

#include <math.h>

static bool finite_word(const Call *call, int index, double *value)
{
    if (Tcl_GetDoubleFromObj(call->interp, call->words[index], value) != TCL_OK)
        return false;
    *value = CLAMP(*value, -1e9, 1e9);
    return true;
}

static int get_or_set_interval(const Call *call, Interval now, void (*set)(Chart *, Interval))
{
    if (call->count == 0)
        return succeed(call->interp, integers_to_tcl((int64_t[]){now.start, now.end},
                                                     now.end > now.start ? 2 : 0));
    if (call->count != 2)
        return fail(call->interp, "Give two times, or none.");
    Interval wanted;
    if (!nanos_from_tcl(call->interp, call->words[0], &wanted.start) ||
        !nanos_from_tcl(call->interp, call->words[1], &wanted.end))
        return TCL_ERROR;
    set(chart_of(call), wanted);
    return changed(call);
}

int chart_widget_view(const Call *call)
{
    return get_or_set_interval(call, chart_view(chart_of(call)), chart_set_view);
}

int chart_widget_range(const Call *call)
{
    return get_or_set_interval(call, chart_range(chart_of(call)), chart_set_range);
}

int chart_widget_range_caption(const Call *call)
{
    return succeed(call->interp, string_to_tcl(chart_range_caption(chart_of(call)).text));
}

int chart_widget_whole(const Call *call)
{
    chart_show_all(chart_of(call));
    return changed(call);
}

int chart_widget_zoom(const Call *call)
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

int chart_widget_pan(const Call *call)
{
    double pixels = 0;
    if (!finite_word(call, 0, &pixels))
        return TCL_ERROR;
    chart_pan(chart_of(call), pixels);
    return changed(call);
}

int chart_widget_plot(const Call *call)
{
    return succeed(call->interp, box_to_tcl(chart_plot(chart_of(call))));
}

int chart_widget_position(const Call *call)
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

int chart_widget_yview(const Call *call)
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

int chart_widget_follow(const Call *call)
{
    int wanted = 0;
    if (call->count == 0)
        return succeed(call->interp, Tcl_NewBooleanObj(chart_follows(chart_of(call))));
    if (Tcl_GetBooleanFromObj(call->interp, call->words[0], &wanted) != TCL_OK)
        return TCL_ERROR;
    chart_follow(chart_of(call), wanted);
    return changed(call);
}

int chart_widget_centre(const Call *call)
{
    Nanos time = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &time))
        return TCL_ERROR;
    chart_centre_on(chart_of(call), time);
    return changed(call);
}

int chart_widget_see_module(const Call *call)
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
