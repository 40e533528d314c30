#include "bindings/chart_widget.h"

#include "bindings/handle.h"

#include <cairo-xlib.h>
#include <stddef.h>

enum { CHANGES_RUN = 1 << 0, CHANGES_STYLE = 1 << 1, CHANGES_SIZE = 1 << 2 };

#define OBJECT_OPTION(name, default_value, member, mask)                                           \
    {                                                                                              \
        TK_OPTION_STRING, name, NULL, NULL, default_value, offsetof(ChartWidget, member), -1, 0,   \
            NULL, mask                                                                             \
    }
#define TYPED_OPTION(type, name, default_value, member, flags, mask)                               \
    {                                                                                              \
        type, name, NULL, NULL, default_value, -1, offsetof(ChartWidget, member), flags, NULL,     \
            mask                                                                                   \
    }

static const Tk_OptionSpec option_specs[] = {
    OBJECT_OPTION("-run", "", run, CHANGES_RUN),
    OBJECT_OPTION("-theme", "light", theme, CHANGES_STYLE),
    OBJECT_OPTION("-fontfamily", CHART_DEFAULT_FONT, font_family, CHANGES_STYLE),
    OBJECT_OPTION("-yscrollcommand", "", scroll_command, 0),
    OBJECT_OPTION("-takefocus", "1", take_focus, 0),
    TYPED_OPTION(TK_OPTION_INT, "-fontsize", "13", font_size, 0, CHANGES_STYLE),
    TYPED_OPTION(TK_OPTION_INT, "-width", "800", width, 0, CHANGES_SIZE),
    TYPED_OPTION(TK_OPTION_INT, "-height", "400", height, 0, CHANGES_SIZE),
    TYPED_OPTION(TK_OPTION_CURSOR, "-cursor", "", cursor, TK_OPTION_NULL_OK, 0),
    {.type = TK_OPTION_END},
};

Tcl_Obj *scroll_to_tcl(ScrollState scroll)
{
    const double total = MAX(MAX(scroll.total, scroll.visible), 1);
    Tcl_Obj *ends[] = {Tcl_NewDoubleObj(scroll.offset / total),
                       Tcl_NewDoubleObj(MIN((scroll.offset + scroll.visible) / total, 1))};
    return Tcl_NewListObj(2, ends);
}

static void report_scroll(ChartWidget *widget)
{
    const ScrollState scroll = chart_scroll_state(widget->chart);
    if (memcmp(&scroll, &widget->reported_scroll, sizeof scroll) == 0 ||
        !*Tcl_GetString(widget->scroll_command))
        return;
    widget->reported_scroll = scroll;
    Tcl_Interp *interp = widget->interp;
    Tcl_Obj *parts[] = {widget->scroll_command, scroll_to_tcl(scroll)};
    Tcl_IncrRefCount(parts[1]);
    Tcl_Obj *script = Tcl_ConcatObj(2, parts);
    Tcl_IncrRefCount(script);
    const int code = Tcl_EvalObjEx(interp, script, TCL_EVAL_GLOBAL);
    if (code != TCL_OK)
        Tcl_BackgroundException(interp, code);
    Tcl_DecrRefCount(script);
    Tcl_DecrRefCount(parts[1]);
}

/* A frame made for the window can be in memory that is shared with the X server. */
static void prepare_frame(ChartWidget *widget, cairo_surface_t *screen, int width, int height)
{
    if (widget->frame && cairo_image_surface_get_width(widget->frame) == width &&
        cairo_image_surface_get_height(widget->frame) == height)
        return;
    g_clear_pointer(&widget->frame, cairo_surface_destroy);
    widget->frame = cairo_surface_create_similar_image(screen, CAIRO_FORMAT_RGB24, width, height);
}

static void display(void *data)
{
    ChartWidget *widget = data;
    Tk_Window window = widget->window;
    widget->redraw_pending = false;
    if (!Tk_IsMapped(window))
        return;
    const int width = Tk_Width(window);
    const int height = Tk_Height(window);
    cairo_surface_t *screen = cairo_xlib_surface_create(Tk_Display(window), Tk_WindowId(window),
                                                        Tk_Visual(window), width, height);
    prepare_frame(widget, screen, width, height);
    cairo_t *cr = cairo_create(widget->frame);
    chart_set_size(widget->chart, width, height);
    chart_draw(widget->chart, cr);
    cairo_destroy(cr);

    cr = cairo_create(screen);
    cairo_set_source_surface(cr, widget->frame, 0, 0);
    cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE);
    cairo_paint(cr);
    cairo_destroy(cr);
    cairo_surface_destroy(screen);
    report_scroll(widget);
}

void chart_widget_redraw(ChartWidget *widget)
{
    if (widget->window && !widget->redraw_pending) {
        widget->redraw_pending = true;
        Tcl_DoWhenIdle(display, widget);
    }
}

static int apply_options(ChartWidget *widget, int changes)
{
    g_autoptr(GError) error = NULL;
    const Palette *palette = palette_named(Tcl_GetString(widget->theme), &error);
    if (!palette)
        return fail_with(widget->interp, error);
    if (changes & CHANGES_RUN) {
        const bool named = *Tcl_GetString(widget->run) != '\0';
        Workspace *workspace = named ? handle_workspace_named(widget->interp, widget->run) : NULL;
        if (named && !workspace)
            return TCL_ERROR;
        Workspace *old = widget->workspace;
        widget->workspace = workspace ? workspace_ref(workspace) : NULL;
        chart_set_run(widget->chart, workspace ? workspace->run : NULL,
                      workspace ? workspace->timeline : NULL);
        g_clear_pointer(&old, workspace_unref);
    }
    if (changes & CHANGES_STYLE) {
        g_autofree char *family = text_from_tcl(widget->font_family);
        chart_set_style(widget->chart, palette, family, widget->font_size);
    }
    if (changes & CHANGES_SIZE)
        Tk_GeometryRequest(widget->window, widget->width, widget->height);
    chart_widget_redraw(widget);
    return TCL_OK;
}

static int set_options(ChartWidget *widget, int count, Tcl_Obj *const words[], int changes)
{
    Tk_SavedOptions saved;
    int changed = 0;
    if (Tk_SetOptions(widget->interp, (char *)widget, widget->option_table, count, words,
                      widget->window, &saved, &changed) != TCL_OK)
        return TCL_ERROR;
    if (apply_options(widget, changed | changes) != TCL_OK) {
        Tk_RestoreSavedOptions(&saved);
        return TCL_ERROR;
    }
    Tk_FreeSavedOptions(&saved);
    return TCL_OK;
}

int chart_widget_cget(const Call *call)
{
    ChartWidget *widget = call->self;
    Tcl_Obj *value = Tk_GetOptionValue(call->interp, (char *)widget, widget->option_table,
                                       call->words[0], widget->window);
    return value ? succeed(call->interp, value) : TCL_ERROR;
}

int chart_widget_configure(const Call *call)
{
    ChartWidget *widget = call->self;
    if (call->count > 1)
        return set_options(widget, call->count, call->words, 0);
    Tcl_Obj *info = Tk_GetOptionInfo(call->interp, (char *)widget, widget->option_table,
                                     call->count == 1 ? call->words[0] : NULL, widget->window);
    return info ? succeed(call->interp, info) : TCL_ERROR;
}

static void destroy(ChartWidget *widget)
{
    Tk_Window window = g_steal_pointer(&widget->window);
    Tcl_CancelIdleCall(display, widget);
    Tcl_DeleteCommandFromToken(widget->interp, widget->command);
    Tk_FreeConfigOptions((char *)widget, widget->option_table, window);
    g_clear_pointer(&widget->frame, cairo_surface_destroy);
    chart_free(widget->chart);
    g_clear_pointer(&widget->workspace, workspace_unref);
    Tcl_EventuallyFree(widget, (Tcl_FreeProc *)g_free);
}

static void on_event(void *data, XEvent *event)
{
    ChartWidget *widget = data;
    if (event->type == DestroyNotify) {
        destroy(widget);
        return;
    }
    chart_set_size(widget->chart, Tk_Width(widget->window), Tk_Height(widget->window));
    chart_widget_redraw(widget);
}

static void on_command_deleted(void *data)
{
    const ChartWidget *widget = data;
    if (widget->window)
        Tk_DestroyWindow(widget->window);
}

static int widget_command(void *widget, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return dispatch(chart_subcommands, widget, interp, objc, objv);
}

int chart_widget_create(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    if (objc < 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "pathName ?option value ...?");
        return TCL_ERROR;
    }
    /* Loads Tk, which the rest of the package does without. */
    if (!Tk_InitStubs(interp, TK_VERSION, 0))
        return TCL_ERROR;
    Tk_Window window =
        Tk_CreateWindowFromPath(interp, Tk_MainWindow(interp), Tcl_GetString(objv[1]), NULL);
    if (!window)
        return TCL_ERROR;
    Tk_SetClass(window, "RunviewChart");
    ChartWidget *widget = g_new(ChartWidget, 1);
    *widget = (ChartWidget){
        .interp = interp,
        .window = window,
        .option_table = Tk_CreateOptionTable(interp, option_specs),
        .chart =
            chart_new(palette_named("light", NULL), CHART_DEFAULT_FONT, CHART_DEFAULT_FONT_SIZE),
    };
    widget->command = Tcl_CreateObjCommand(interp, Tk_PathName(window), widget_command, widget,
                                           on_command_deleted);
    Tk_CreateEventHandler(window, ExposureMask | StructureNotifyMask, on_event, widget);
    if (Tk_InitOptions(interp, (char *)widget, widget->option_table, window) != TCL_OK ||
        set_options(widget, objc - 2, objv + 2, CHANGES_SIZE) != TCL_OK) {
        Tk_DestroyWindow(window);
        return TCL_ERROR;
    }
    chart_set_size(widget->chart, widget->width, widget->height);
    return succeed(interp, objv[1]);
}

ChartWidget *chart_widget_named(Tcl_Interp *interp, Tcl_Obj *name)
{
    Tcl_CmdInfo info;
    if (Tcl_GetCommandInfo(interp, Tcl_GetString(name), &info) && info.objProc == widget_command)
        return info.objClientData;
    fail(interp, "\"%s\" is not a chart.", Tcl_GetString(name));
    return NULL;
}
