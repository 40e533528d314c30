/* The table of the chart widget's subcommands, and those that say what it shows. */
#include "bindings/chart_commands.h"

#include "bindings/handle.h"
#include "bindings/results.h"
#include "report/summary.h"

Workspace *needed_workspace(const Call *call)
{
    if (!widget_of(call)->workspace)
        fail(call->interp, "The chart has no run.");
    return widget_of(call)->workspace;
}

Tcl_Obj *box_to_tcl(Box box)
{
    return integers_to_tcl((int64_t[]){box.left, box.top, box.right, box.bottom}, 4);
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

static int flag_cases(const Call *call)
{
    const Cases *cases =
        object_named(call->interp, call->words[0], &cases_kind, widget_of(call)->workspace);
    if (!cases)
        return TCL_ERROR;
    chart_set_flags(chart_of(call), cases->deliveries);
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
        g_autofree char *name = chart_row_name(chart_of(call), row);
        list_add(list, string_to_tcl(name));
        list_add(list, integers_to_tcl((int64_t[]){box.top, box.bottom}, 2));
    }
    return TCL_OK;
}

static int row_names(const Call *call)
{
    Tcl_Obj *list = result_list(call);
    g_auto(GStrv) names = chart_row_names(chart_of(call));
    for (char **name = names; *name; name++)
        list_add(list, string_to_tcl(*name));
    return TCL_OK;
}

const Subcommand chart_subcommands[] = {
    {"align", "chart", 1, 1, chart_widget_align},
    {"arrange", "view", 1, 1, arrange},
    {"arrows", NULL, 0, 0, chart_widget_arrows},
    {"bbox", "id", 1, 1, chart_widget_bbox},
    {"centre", "time", 1, 1, chart_widget_centre},
    {"cget", "option", 1, 1, chart_widget_cget},
    {"configure", "?option value ...?", 0, -1, chart_widget_configure},
    {"filter", "text names", 2, 2, filter},
    {"flag", "ids", 1, 1, flag},
    {"flagcases", "cases", 1, 1, flag_cases},
    {"follow", "?boolean?", 0, 1, chart_widget_follow},
    {"frame", NULL, 0, 0, chart_widget_frame},
    {"hidden", NULL, 0, 0, hidden},
    {"hits", "hits", 1, 1, hits},
    {"identify", "x y", 2, 2, chart_widget_identify},
    {"marktokens", "query", 1, 1, chart_widget_mark_tokens},
    {"pan", "pixels", 1, 1, chart_widget_pan},
    {"pick", "x y", 2, 2, chart_widget_pick},
    {"playhead", "playhead", 1, 1, chart_widget_playhead},
    {"plot", NULL, 0, 0, chart_widget_plot},
    {"position", "plot|overview x", 2, 2, chart_widget_position},
    {"range", "?start end?", 0, 2, chart_widget_range},
    {"rangecaption", NULL, 0, 0, chart_widget_range_caption},
    {"reach", "start end", 2, 2, chart_widget_reach},
    {"refresh", NULL, 0, 0, refresh},
    {"relate", "ids", 1, 1, chart_widget_relate},
    {"rownames", NULL, 0, 0, row_names},
    {"rows", NULL, 0, 0, rows},
    {"see", NULL, 0, 0, chart_widget_see},
    {"seemodule", "name", 1, 1, chart_widget_see_module},
    {"select", "?id?", 0, 1, chart_widget_select},
    {"shade", "cones", 1, 1, chart_widget_shade},
    {"step", "previous|next|up|down", 1, 1, chart_widget_step},
    {"stress", "tokens constraints", 2, 2, chart_widget_stress},
    {"token", "?number?", 0, 1, chart_widget_token},
    {"tokenbox", "number", 1, 1, chart_widget_token_box},
    {"tracing", "none|causes|order", 1, 1, chart_widget_tracing},
    {"view", "?start end?", 0, 2, chart_widget_view},
    {"whole", NULL, 0, 0, chart_widget_whole},
    {"yview", "?moveto fraction? ?scroll count units|pages?", 0, 3, chart_widget_yview},
    {"zoom", "factor ?x?", 1, 2, chart_widget_zoom},
    {0},
};
