/* The chart widget's subcommands for plans. */
#include "bindings/chart_commands.h"

#include "bindings/plan_commands.h"

int chart_widget_playhead(const Call *call)
{
    Playhead *playhead =
        playhead_object_named(call->interp, call->words[0], widget_of(call)->workspace);
    if (!playhead)
        return TCL_ERROR;
    chart_set_playhead(chart_of(call), playhead);
    return changed(call);
}

int chart_widget_token(const Call *call)
{
    Chart *chart = chart_of(call);
    TokenId token = TOKEN_NONE;
    if (call->count == 0)
        return succeed(call->interp, value_to_tcl(value_ordinal(chart_selected_token(chart))));
    if (*Tcl_GetString(call->words[0]) && !count_from_tcl(call->interp, call->words[0], &token))
        return TCL_ERROR;
    chart_select_token(chart, token);
    return changed(call);
}

int chart_widget_token_box(const Call *call)
{
    TokenId token = TOKEN_NONE;
    Box box;
    if (!count_from_tcl(call->interp, call->words[0], &token))
        return TCL_ERROR;
    return chart_token_box(chart_of(call), token, &box) ? succeed(call->interp, box_to_tcl(box))
                                                        : TCL_OK;
}

int chart_widget_stress(const Call *call)
{
    g_autoptr(GArray) tokens = ids_from_tcl(call->interp, call->words[0]);
    g_autoptr(GArray) constraints = tokens ? ids_from_tcl(call->interp, call->words[1]) : NULL;
    if (!constraints)
        return TCL_ERROR;
    chart_stress(chart_of(call), tokens, constraints);
    return changed(call);
}

int chart_widget_mark_tokens(const Call *call)
{
    g_autofree char *query = text_from_tcl(call->words[0]);
    chart_mark_tokens(chart_of(call), query);
    return changed(call);
}
