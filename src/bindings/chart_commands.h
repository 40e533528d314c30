/* What the subcommands of the chart widget share. docs/tcl.md describes them. */
#pragma once

#include "bindings/chart_widget.h"

static inline ChartWidget *widget_of(const Call *call)
{
    return call->self;
}

static inline Chart *chart_of(const Call *call)
{
    return widget_of(call)->chart;
}

/* Ends a subcommand that has changed what is drawn. */
static inline int changed(const Call *call)
{
    chart_widget_redraw(widget_of(call));
    return TCL_OK;
}

static inline bool int_word(const Call *call, int index, int *value)
{
    return Tcl_GetIntFromObj(call->interp, call->words[index], value) == TCL_OK;
}

/* NULL, with an error in the interpreter, if the chart has no run. */
Workspace *needed_workspace(const Call *call);

Tcl_Obj *box_to_tcl(Box box);

/* chart_view_commands.c */
SubcommandRunner chart_widget_view, chart_widget_range, chart_widget_range_caption,
    chart_widget_whole, chart_widget_zoom, chart_widget_pan, chart_widget_plot,
    chart_widget_position, chart_widget_yview, chart_widget_follow, chart_widget_centre,
    chart_widget_see_module;

/* chart_selection_commands.c */
SubcommandRunner chart_widget_select, chart_widget_pick, chart_widget_identify, chart_widget_step,
    chart_widget_see, chart_widget_frame, chart_widget_bbox, chart_widget_arrows,
    chart_widget_tracing, chart_widget_shade, chart_widget_relate;

/* chart_plan_commands.c */
SubcommandRunner chart_widget_playhead, chart_widget_token, chart_widget_token_box,
    chart_widget_stress, chart_widget_mark_tokens;

/* diff_commands.c */
SubcommandRunner chart_widget_align, chart_widget_reach;
