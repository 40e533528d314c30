#include "draw/fonts.h"

#include "base/symbols.h"

#include <pango/pangocairo.h>

enum { CACHE_LIMIT = 8192, TEXT_LIMIT = 400 };

struct Fonts {
    PangoContext *context;
    PangoFontDescription *styles[FONT_COUNT];
    int pixel_size;
    Symbols *labels; /* keyed by style, width and text */
    GString *scratch;
};

static void free_label(void *label)
{
    g_object_unref(((Label *)label)->layout);
    g_free(label);
}

Fonts *fonts_new(const char *family, int pixel_size)
{
    Fonts *fonts = g_new(Fonts, 1);
    *fonts = (Fonts){
        .context = pango_font_map_create_context(pango_cairo_font_map_get_default()),
        .pixel_size = pixel_size,
        .labels = symbols_new(free_label),
        .scratch = g_string_new(NULL),
    };
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(fonts->context, options);
    cairo_font_options_destroy(options);

    for (FontStyle style = 0; style < FONT_COUNT; style++) {
        const bool small = style == FONT_SMALL || style == FONT_SMALL_BOLD;
        const bool bold = style == FONT_BOLD || style == FONT_SMALL_BOLD;
        const int size = small ? (pixel_size * 11 + 6) / 13 : pixel_size;
        PangoFontDescription *font = pango_font_description_new();
        pango_font_description_set_family(font, family);
        pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
        pango_font_description_set_weight(font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
        fonts->styles[style] = font;
    }
    return fonts;
}

void fonts_free(Fonts *fonts)
{
    symbols_free(fonts->labels);
    for (FontStyle style = 0; style < FONT_COUNT; style++)
        pango_font_description_free(fonts->styles[style]);
    g_object_unref(fonts->context);
    g_string_free(fonts->scratch, TRUE);
    g_free(fonts);
}

static const Label *cached_label(Fonts *fonts, FontStyle style, Text text, int max_width)
{
    if (symbols_count(fonts->labels) > CACHE_LIMIT) {
        symbols_free(fonts->labels);
        fonts->labels = symbols_new(free_label);
    }
    const int variant[] = {(int)style, max_width};
    GString *scratch = g_string_truncate(fonts->scratch, 0);
    text_append(scratch, (Text){(const char *)variant, sizeof variant});
    text_append(scratch, text);
    void **slot =
        symbols_value(fonts->labels, symbols_intern(fonts->labels, text_of_string(scratch)));
    if (*slot)
        return *slot;

    text_append_printable(g_string_truncate(scratch, 0), text);
    Label *label = g_new(Label, 1);
    label->layout = pango_layout_new(fonts->context);
    pango_layout_set_font_description(label->layout, fonts->styles[style]);
    pango_layout_set_single_paragraph_mode(label->layout, TRUE);
    pango_layout_set_auto_dir(label->layout, FALSE);
    pango_layout_set_text(label->layout, scratch->str, (int)scratch->len);
    if (max_width > 0) {
        pango_layout_set_width(label->layout, max_width * PANGO_SCALE);
        /* The large styles are for the names of rows, which often differ only at their ends. */
        const bool keeps_end =
            (style == FONT_REGULAR || style == FONT_BOLD) && text.length < TEXT_LIMIT;
        pango_layout_set_ellipsize(label->layout,
                                   keeps_end ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
    }
    pango_layout_get_pixel_size(label->layout, &label->width, &label->height);
    *slot = label;
    return label;
}

const Label *fonts_label(Fonts *fonts, FontStyle style, Text text, int max_width)
{
    text.length = MIN(text.length, TEXT_LIMIT);
    const Label *whole = cached_label(fonts, style, text, 0);
    if (max_width <= 0 || whole->width <= max_width)
        return whole;
    /* Widths go in steps of about a letter, so that zooming finds most labels in the cache. */
    const int step = MAX(fonts->pixel_size / 2, 1);
    return cached_label(fonts, style, text, MAX(max_width - max_width % step, 1));
}
