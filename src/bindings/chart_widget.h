/* runview::chart, the Tk widget that shows a Chart. */
#pragma once

#include "analysis/workspace.h"
#include "bindings/convert.h"
#include "draw/chart.h"

#include <tk.h>

typedef struct {
    /* Options */
    Tcl_Obj *run, *theme, *font_family, *scroll_command, *take_focus;
    int font_size, width, height;
    Tk_Cursor cursor;

    Tcl_Interp *interp;
    Tk_Window window; /* NULL once it is destroyed */
    Tcl_Command command;
    Tk_OptionTable option_table;
    Workspace *workspace; /* may be NULL */
    Chart *chart;
    cairo_surface_t *frame;
    ScrollState reported_scroll;
    bool redraw_pending;
} ChartWidget;

Tcl_ObjCmdProc chart_widget_create;

/* NULL, with an error in the interpreter, if the name is not a chart's. */
ChartWidget *chart_widget_named(Tcl_Interp *interp, Tcl_Obj *name);

/* Changes are drawn together, when Tk is next idle. */
void chart_widget_redraw(ChartWidget *widget);

int chart_widget_cget(const Call *call);
int chart_widget_configure(const Call *call);

/* The visible part of the rows, as a scrollbar wants it. */
Tcl_Obj *scroll_to_tcl(ScrollState scroll);

/* chart_commands.c */
extern const Subcommand chart_subcommands[];
