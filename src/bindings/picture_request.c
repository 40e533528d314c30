/* Views and the options of pictures, from Tcl. */
#include "bindings/results.h"

#include "bindings/handle.h"
#include "bindings/key_file.h"
#include "bindings/plan_commands.h"

View *view_from_tcl(Tcl_Interp *interp, Tcl_Obj *groups, Run *run)
{
    g_autoptr(GKeyFile) file = groups ? key_file_from_tcl(interp, groups) : g_key_file_new();
    g_autoptr(GError) error = NULL;
    View *view = file ? view_new(file, &error) : NULL;
    if (view)
        view_name_fields(view, run);
    if (error)
        fail_with(interp, error);
    return view;
}

bool tracing_from_tcl(Tcl_Interp *interp, Tcl_Obj *word, Tracing *tracing)
{
    static const char *const names[] = {
        [TRACING_NONE] = "none", [TRACING_CAUSES] = "causes", [TRACING_ORDER] = "order", NULL};
    int index = 0;
    const bool known =
        Tcl_GetIndexFromObj(interp, word, names, "tracing", TCL_EXACT, &index) == TCL_OK;
    *tracing = (Tracing)index;
    return known;
}

static bool interval_from_tcl(Tcl_Interp *interp, Tcl_Obj *pair, Interval *interval)
{
    Tcl_Size count = 0;
    Tcl_Obj **ends = NULL;
    if (Tcl_ListObjGetElements(interp, pair, &count, &ends) != TCL_OK)
        return false;
    if (count != 2)
        fail(interp, "A view is a list of two times.");
    return count == 2 && nanos_from_tcl(interp, ends[0], &interval->start) &&
           nanos_from_tcl(interp, ends[1], &interval->end);
}

typedef enum {
    OPTION_OUTPUT,
    OPTION_THEME,
    OPTION_SELECT,
    OPTION_VIEW,
    OPTION_WIDTH,
    OPTION_HEIGHT,
    OPTION_FONT_SIZE,
    OPTION_FONT_FAMILY,
    OPTION_HISTOGRAM,
    OPTION_ARRANGE,
    OPTION_HITS,
    OPTION_TRACING,
    OPTION_PLAYHEAD,
    OPTION_TOKEN,
    OPTION_STRESSED_TOKENS,
    OPTION_STRESSED_CONSTRAINTS,
    OPTION_MARK_TOKENS,
} PictureOption;

static bool set_option(PictureRequest *request, Tcl_Interp *interp, const Workspace *workspace,
                       PictureOption option, Tcl_Obj *value)
{
    PictureOptions *options = &request->options;
    const bool is_empty = option != OPTION_ARRANGE && !*Tcl_GetString(value);
    switch (option) {
    case OPTION_OUTPUT:
        g_free(request->path);
        options->path = request->path = path_from_tcl(value);
        return true;
    case OPTION_THEME:
        g_free(request->theme);
        options->theme = request->theme = text_from_tcl(value);
        return true;
    case OPTION_SELECT:
        return is_empty || delivery_from_tcl(interp, workspace->run, value, &options->selected);
    case OPTION_VIEW:
        return interval_from_tcl(interp, value, &options->view);
    case OPTION_FONT_FAMILY:
        g_free(request->font_family);
        request->font_family = text_from_tcl(value);
        return true;
    case OPTION_HISTOGRAM:
        return Tcl_GetBooleanFromObj(interp, value, &request->histogram) == TCL_OK;
    case OPTION_ARRANGE:
        request->arrangement = value;
        return true;
    case OPTION_HITS:
        options->hits = is_empty ? NULL : hits_object_named(interp, value, workspace);
        return is_empty || options->hits;
    case OPTION_TRACING:
        return tracing_from_tcl(interp, value, &options->tracing);
    case OPTION_PLAYHEAD:
        options->playhead = is_empty ? NULL : playhead_object_named(interp, value, workspace);
        return is_empty || options->playhead;
    case OPTION_TOKEN:
        return is_empty || count_from_tcl(interp, value, &options->token);
    case OPTION_STRESSED_TOKENS:
    case OPTION_STRESSED_CONSTRAINTS: {
        GArray **ids = option == OPTION_STRESSED_TOKENS ? &options->tokens : &options->constraints;
        g_clear_pointer(ids, g_array_unref);
        return (*ids = ids_from_tcl(interp, value)) != NULL;
    }
    case OPTION_MARK_TOKENS:
        g_free(options->marked);
        options->marked = text_from_tcl(value);
        return true;
    default: {
        int *const sizes[] = {&options->width, &options->height, &options->font_size};
        return Tcl_GetIntFromObj(interp, value, sizes[option - OPTION_WIDTH]) == TCL_OK;
    }
    }
}

bool picture_request_parse(PictureRequest *request, const Call *call, int first,
                           const Workspace *workspace)
{
    static const char *const names[] = {[OPTION_OUTPUT] = "-o",
                                        [OPTION_THEME] = "-theme",
                                        [OPTION_SELECT] = "-select",
                                        [OPTION_VIEW] = "-view",
                                        [OPTION_WIDTH] = "-width",
                                        [OPTION_HEIGHT] = "-height",
                                        [OPTION_FONT_SIZE] = "-fontsize",
                                        [OPTION_FONT_FAMILY] = "-fontfamily",
                                        [OPTION_HISTOGRAM] = "-histogram",
                                        [OPTION_ARRANGE] = "-arrange",
                                        [OPTION_HITS] = "-hits",
                                        [OPTION_TRACING] = "-tracing",
                                        [OPTION_PLAYHEAD] = "-playhead",
                                        [OPTION_TOKEN] = "-token",
                                        [OPTION_STRESSED_TOKENS] = "-tokens",
                                        [OPTION_STRESSED_CONSTRAINTS] = "-constraints",
                                        [OPTION_MARK_TOKENS] = "-marktokens",
                                        NULL};
    *request = (PictureRequest){.options = PICTURE_DEFAULTS};
    if ((call->count - first) % 2 != 0) {
        fail(call->interp, "Give a value for every option.");
        return false;
    }
    for (int i = first; i < call->count; i += 2) {
        int option = 0;
        if (Tcl_GetIndexFromObj(call->interp, call->words[i], names, "option", TCL_EXACT,
                                &option) != TCL_OK ||
            !set_option(request, call->interp, workspace, (PictureOption)option,
                        call->words[i + 1]))
            return false;
    }
    return true;
}

void picture_request_clear(PictureRequest *request)
{
    g_free(request->path);
    g_free(request->theme);
    g_free(request->font_family);
    picture_options_clear(&request->options);
}
