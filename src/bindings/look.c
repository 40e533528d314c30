#include "bindings/look.h"

#include "draw/icon.h"
#include "draw/view.h"
#include "query/pattern.h"
#include "report/summary.h"

#include <tk.h>

enum { LARGEST_ICON = 1024 };

static int palette(const Call *call)
{
    g_autoptr(GError) error = NULL;
    const Palette *found = palette_named(Tcl_GetString(call->words[0]), &error);
    if (!found)
        return fail_with(call->interp, error);
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (Role role = 0; role < ROLE_COUNT; role++)
        dict_put(dict, role_name(role), Tcl_ObjPrintf("#%06x", found->roles[role]));
    for (unsigned status = 0; status < STATUS_COUNT; status++)
        dict_put(dict, status_name(status), Tcl_ObjPrintf("#%06x", found->statuses[status]));
    return succeed(call->interp, dict);
}

static int icon(const Call *call)
{
    const char *name = Tcl_GetString(call->words[0]);
    const char *colour = Tcl_GetString(call->words[2]);
    int size = 0;
    Colour rgb = 0;
    if (Tcl_GetIntFromObj(call->interp, call->words[1], &size) != TCL_OK)
        return TCL_ERROR;
    if (!colour_parse(colour, &rgb))
        return fail(call->interp, "\"%s\" is not a colour like #1f2633.", colour);
    g_autoptr(GBytes) png = icon_as_png(name, CLAMP(size, 1, LARGEST_ICON), rgb);
    if (!png)
        return fail(call->interp, "There is no icon \"%s\".", name);
    return succeed(call->interp, Tcl_NewByteArrayObj(g_bytes_get_data(png, NULL),
                                                     (Tcl_Size)g_bytes_get_size(png)));
}

/* Desktops announce their scale as Xft.dpi, which Tk does not read. */
static int dpi(const Call *call)
{
    if (!Tk_InitStubs(call->interp, TK_VERSION, 0) || !Tk_MainWindow(call->interp))
        return TCL_ERROR;
    Tk_Window window = Tk_MainWindow(call->interp);
    const char *announced = XGetDefault(Tk_Display(window), "Xft", "dpi");
    const double measured =
        WidthOfScreen(Tk_Screen(window)) * 25.4 / MAX(WidthMMOfScreen(Tk_Screen(window)), 1);
    return succeed(call->interp,
                   Tcl_NewDoubleObj(announced ? g_ascii_strtod(announced, NULL) : measured));
}

static int duration(const Call *call)
{
    Nanos nanos = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &nanos))
        return TCL_ERROR;
    return succeed(call->interp, string_to_tcl(nanos_as_duration(nanos).text));
}

static int count(const Call *call)
{
    Tcl_WideInt number = 0;
    if (Tcl_GetWideIntFromObj(call->interp, call->words[0], &number) != TCL_OK)
        return TCL_ERROR;
    return succeed(call->interp, string_to_tcl(count_as_caption((uint64_t)MAX(number, 0)).text));
}

static int load(const Call *call)
{
    double share = 0;
    if (Tcl_GetDoubleFromObj(call->interp, call->words[0], &share) != TCL_OK)
        return TCL_ERROR;
    return succeed(call->interp, string_to_tcl(summary_load_caption(MIN(share, 1)).text));
}

static int quote(const Call *call)
{
    g_autofree char *text = text_from_tcl(call->words[0]);
    g_autofree char *quoted = pattern_quote(text_of(text));
    return succeed(call->interp, string_to_tcl(quoted));
}

static int seconds(const Call *call)
{
    Nanos nanos = 0;
    if (!nanos_from_tcl(call->interp, call->words[0], &nanos))
        return TCL_ERROR;
    return succeed(call->interp, string_to_tcl(nanos_as_seconds(nanos).text));
}

const Subcommand look_subcommands[] = {
    {"count", "number", 1, 1, count},
    {"dpi", NULL, 0, 0, dpi},
    {"duration", "nanoseconds", 1, 1, duration},
    {"icon", "name size colour", 3, 3, icon},
    {"load", "share", 1, 1, load},
    {"palette", "theme", 1, 1, palette},
    {"quote", "text", 1, 1, quote},
    {"seconds", "nanoseconds", 1, 1, seconds},
    {0},
};
