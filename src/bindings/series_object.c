/* What `$run plot` returns: a series, as numbers and as a picture. */
#include "bindings/results.h"

#include "draw/plot.h"
#include "report/figures.h"

enum { DEFAULT_BINS = 40, LARGEST_IMAGE = 8000 };

typedef struct {
    Series *series;
    Plot plot; /* as it was last drawn, so that a click can be looked up */
} Drawn;

static void drawn_free(void *data)
{
    Drawn *drawn = data;
    g_clear_pointer(&drawn->plot.fonts, fonts_free);
    series_free(drawn->series);
    g_free(drawn);
}

static const Series *series_of(const Call *call)
{
    return ((Drawn *)object_thing(call))->series;
}

static int count(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj(series_of(call)->points->len));
}

static int points(const Call *call)
{
    const Series *series = series_of(call);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    RecordConverter converter = {0};
    for (guint i = 0; i < series->points->len; i++) {
        const Record record = point_record(series, series_point(series, i));
        list_add(list, record_converter_next(&converter, &record));
    }
    return succeed(call->interp, list);
}

static int histogram(const Call *call)
{
    uint32_t most = DEFAULT_BINS;
    if (call->count > 0 && !count_from_tcl(call->interp, call->words[0], &most))
        return TCL_ERROR;
    g_autoptr(GArray) bins = series_histogram(series_of(call), MIN(most, 100000));
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < bins->len; i++) {
        const Record record = bin_record(series_of(call), &g_array_index(bins, Bin, i));
        list_add(list, record_to_tcl(&record));
    }
    return succeed(call->interp, list);
}

static int render(const Call *call)
{
    g_auto(PictureRequest) request = {0};
    g_autoptr(GError) error = NULL;
    if (!picture_request_parse(&request, call, 0, ((Object *)call->self)->workspace))
        return TCL_ERROR;
    return picture_write_plot(series_of(call), request.histogram, &request.options, &error)
               ? TCL_OK
               : fail_with(call->interp, error);
}

/* Tk's photo images read this format without any decoding. */
static Tcl_Obj *as_ppm(cairo_surface_t *surface)
{
    const int width = cairo_image_surface_get_width(surface);
    const int height = cairo_image_surface_get_height(surface);
    g_autofree char *header = g_strdup_printf("P6\n%d %d\n255\n", width, height);
    const int header_length = (int)strlen(header);
    Tcl_Obj *bytes = Tcl_NewByteArrayObj((const unsigned char *)header, header_length);
    unsigned char *out =
        Tcl_SetByteArrayLength(bytes, header_length + 3 * width * height) + header_length;
    for (ptrdiff_t y = 0; y < height; y++) {
        const uint32_t *row =
            (const uint32_t *)(void *)(cairo_image_surface_get_data(surface) +
                                       y * cairo_image_surface_get_stride(surface));
        for (int x = 0; x < width; x++) {
            *out++ = (unsigned char)(row[x] >> 16);
            *out++ = (unsigned char)(row[x] >> 8);
            *out++ = (unsigned char)row[x];
        }
    }
    return bytes;
}

static int image(const Call *call)
{
    Drawn *drawn = object_thing(call);
    g_auto(PictureRequest) request = {0};
    g_autoptr(GError) error = NULL;
    if (!picture_request_parse(&request, call, 0, ((Object *)call->self)->workspace))
        return TCL_ERROR;
    const PictureOptions *options = &request.options;
    const Palette *palette = palette_named(options->theme, &error);
    if (!palette)
        return fail_with(call->interp, error);
    const int em = CLAMP(options->font_size, 6, 96);
    g_clear_pointer(&drawn->plot.fonts, fonts_free);
    drawn->plot =
        (Plot){drawn->series,
               request.histogram,
               options->selected,
               palette,
               fonts_new(request.font_family ? request.font_family : CHART_DEFAULT_FONT, em),
               em,
               CLAMP(options->width, 1, LARGEST_IMAGE),
               CLAMP(picture_plot_height(options), 1, LARGEST_IMAGE)};
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, drawn->plot.width, drawn->plot.height);
    cairo_t *cr = cairo_create(surface);
    plot_draw(&drawn->plot, cr);
    cairo_destroy(cr);
    Tcl_Obj *bytes = as_ppm(surface);
    cairo_surface_destroy(surface);
    return succeed(call->interp, bytes);
}

static int succeed_with_delivery(const Call *call, DeliveryId id)
{
    const bool is_kept = delivery_exists(&object_run(call)->deliveries, id);
    return succeed(call->interp, value_to_tcl(value_ordinal(is_kept ? id : DELIVERY_NONE)));
}

static int step(const Call *call)
{
    uint32_t from = DELIVERY_NONE;
    int offset = 0;
    if (!count_from_tcl(call->interp, call->words[0], &from) ||
        Tcl_GetIntFromObj(call->interp, call->words[1], &offset) != TCL_OK)
        return TCL_ERROR;
    return succeed_with_delivery(call, series_step(series_of(call), from, offset));
}

static int peak(const Call *call)
{
    return succeed_with_delivery(call, series_peak(series_of(call)));
}

static int at(const Call *call)
{
    const Drawn *drawn = object_thing(call);
    int x = 0;
    int y = 0;
    if (Tcl_GetIntFromObj(call->interp, call->words[0], &x) != TCL_OK ||
        Tcl_GetIntFromObj(call->interp, call->words[1], &y) != TCL_OK)
        return TCL_ERROR;
    return succeed_with_delivery(call,
                                 drawn->plot.fonts ? plot_hit(&drawn->plot, x, y) : DELIVERY_NONE);
}

static const Subcommand subcommands[] = {
    {"at", "x y", 2, 2, at},
    {"close", NULL, 0, 0, object_close},
    {"count", NULL, 0, 0, count},
    {"histogram", "?bins?", 0, 1, histogram},
    {"image", "?option value ...?", 0, -1, image},
    {"peak", NULL, 0, 0, peak},
    {"points", NULL, 0, 0, points},
    {"render", "-o file ?option value ...?", 2, -1, render},
    {"step", "id offset", 2, 2, step},
    {0},
};

Tcl_Obj *answer_series(const Task *task, void *series)
{
    static const ObjectKind kind = {"series", subcommands, drawn_free};
    Workspace *workspace = task->loan->lender;
    ((Series *)series)->run = workspace->run;
    return object_new(task->interp, &kind, workspace,
                      g_memdup2(&(Drawn){.series = series}, sizeof(Drawn)));
}
