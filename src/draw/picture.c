#include "draw/picture.h"

#include "base/error.h"
#include "base/files.h"
#include "draw/plot.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

enum { SMALLEST_SIDE = 100, SMALLEST_FONT = 6, LARGEST_FONT = 96 };

typedef enum { PICTURE_PNG, PICTURE_SVG, PICTURE_PDF, PICTURE_UNKNOWN } PictureFormat;

static PictureFormat format_of(const char *path)
{
    static const char *const endings[] = {
        [PICTURE_PNG] = ".png", [PICTURE_SVG] = ".svg", [PICTURE_PDF] = ".pdf"};
    const char *ending = strrchr(path, '.');
    PictureFormat format = PICTURE_PNG;
    while (format < PICTURE_UNKNOWN &&
           !(ending && g_ascii_strcasecmp(ending, endings[format]) == 0))
        format++;
    return format;
}

static bool check_size(int width, int height, GError **error)
{
    if (MIN(width, height) >= SMALLEST_SIDE && MAX(width, height) <= PICTURE_SIDE_LIMIT &&
        (int64_t)width * height <= PICTURE_PIXEL_LIMIT)
        return true;
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_LIMIT,
                "A picture of %d by %d pixels is outside the limits: %d to %d a side, and %d "
                "million in all.",
                width, height, SMALLEST_SIDE, PICTURE_SIDE_LIMIT, PICTURE_PIXEL_LIMIT / 1000000);
    return false;
}

void picture_options_clear(PictureOptions *options)
{
    g_clear_pointer(&options->marked, g_free);
    g_clear_pointer(&options->tokens, g_array_unref);
    g_clear_pointer(&options->constraints, g_array_unref);
}

bool picture_check(const PictureOptions *options, GError **error)
{
    if (!options->path) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "Say where the picture goes, as in \"-o chart.png\".");
        return false;
    }
    if (format_of(options->path) == PICTURE_UNKNOWN) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "The picture's name must end in .png, .svg or .pdf; \"%s\" does not.",
                    options->path);
        return false;
    }
    if (options->font_size < SMALLEST_FONT || options->font_size > LARGEST_FONT) {
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "The font size must be from %d to %d pixels.", SMALLEST_FONT, LARGEST_FONT);
        return false;
    }
    return palette_named(options->theme, error) &&
           check_size(options->width, options->height == 0 ? SMALLEST_SIDE : options->height,
                      error);
}

typedef void Artist(void *subject, cairo_t *cr);

static bool save(Artist *artist, void *subject, const char *path, int width, int height,
                 GError **error)
{
    const PictureFormat format = format_of(path);
    g_autoptr(GString) bytes = g_string_new(NULL);
    cairo_surface_t *surface = NULL;
    if (format == PICTURE_PNG)
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    else if (format == PICTURE_SVG)
        surface = cairo_svg_surface_create_for_stream(painter_collect_bytes, bytes, width, height);
    else
        surface = cairo_pdf_surface_create_for_stream(painter_collect_bytes, bytes, width, height);
    cairo_t *cr = cairo_create(surface);
    artist(subject, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (status == CAIRO_STATUS_SUCCESS && format == PICTURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, painter_collect_bytes, bytes);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        return file_replace(path, text_of_string(bytes), error);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_FILE, "Cannot draw %s: %s.", path,
                cairo_status_to_string(status));
    return false;
}

static void draw_chart(void *chart, cairo_t *cr)
{
    chart_draw(chart, cr);
}

bool picture_write(const Run *run, const Timeline *timeline, View *view,
                   const PictureOptions *options, GError **error)
{
    g_autoptr(View) unused = view;
    if (!picture_check(options, error))
        return false;
    g_autoptr(Chart) chart =
        chart_new(palette_named(options->theme, NULL), CHART_DEFAULT_FONT, options->font_size);
    chart_set_run(chart, run, timeline);
    if (!chart_arrange(chart, g_steal_pointer(&unused), error))
        return false;
    while (chart_update(chart, FRESH_FINAL))
        continue;
    chart_set_size(chart, options->width, PICTURE_SIDE_LIMIT);
    chart_select(chart, options->selected);
    if (options->playhead)
        chart_set_playhead(chart, options->playhead);
    chart_select_token(chart, options->token);
    chart_mark_tokens(chart, options->marked);
    chart_stress(chart, options->tokens, options->constraints);
    chart_set_tracing(chart, options->tracing);
    chart_set_hits(chart, options->hits);
    const int natural_height = chart_natural_height(chart);
    const int height = options->height > 0 ? options->height : MAX(natural_height, SMALLEST_SIDE);
    if (!check_size(options->width, height, error))
        return false;
    chart_set_size(chart, options->width, height);
    chart_reveal_selection(chart);
    if (options->view.end > options->view.start)
        chart_set_view(chart, options->view);
    return save(draw_chart, chart, options->path, options->width, height, error);
}

static void draw_plot(void *plot, cairo_t *cr)
{
    plot_draw(plot, cr);
}

int picture_plot_height(const PictureOptions *options)
{
    return options->height > 0 ? options->height : MAX(options->width / 3, SMALLEST_SIDE);
}

bool picture_write_plot(const Series *series, bool histogram, const PictureOptions *options,
                        GError **error)
{
    if (!picture_check(options, error))
        return false;
    const int height = picture_plot_height(options);
    Plot plot = {series,
                 histogram,
                 options->selected,
                 palette_named(options->theme, NULL),
                 fonts_new(CHART_DEFAULT_FONT, options->font_size),
                 options->font_size,
                 options->width,
                 height};
    const bool saved = save(draw_plot, &plot, options->path, options->width, height, error);
    fonts_free(plot.fonts);
    return saved;
}
