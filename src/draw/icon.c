#include "draw/icon.h"

#include "draw/painter.h"

/* Strokes on a grid of 16 by 16: "M x y" moves, "L x y" draws a line, "O x y r" a circle. */
static const struct {
    const char *name;
    const char *strokes;
} icons[] = {
    {"blank", ""},
    {"check", "M 3.5 8.5 L 6.5 11.5 L 12.5 4.5"},
    {"close", "M 4 4 L 12 12 M 12 4 L 4 12"},
    {"left", "M 10 3.5 L 5.5 8 L 10 12.5"},
    {"right", "M 6 3.5 L 10.5 8 L 6 12.5"},
    {"down", "M 3.5 6 L 8 10.5 L 12.5 6"},
    {"above", "M 3.5 10 L 8 5.5 L 12.5 10"},
    {"play", "M 5 3.5 L 12 8 L 5 12.5 L 5 3.5 M 6 5.3 L 10 8 L 6 10.7 L 6 5.3 M 7 7 L 8 8 L 7 9"},
    {"rewind",
     "M 11 3.5 L 4 8 L 11 12.5 L 11 3.5 M 10 5.3 L 6 8 L 10 10.7 L 10 5.3 M 9 7 L 8 8 L 9 9"},
    {"pause", "M 5 4 L 5 12 M 6 4 L 6 12 M 10 4 L 10 12 M 11 4 L 11 12"},
    {"first", "M 4 3.5 L 4 12.5 M 12 3.5 L 7.5 8 L 12 12.5"},
    {"last", "M 12 3.5 L 12 12.5 M 4 3.5 L 8.5 8 L 4 12.5"},
    {"disc", "O 8 8 0.5 O 8 8 1.5 O 8 8 2.5 O 8 8 3.5 O 8 8 4.5 O 8 8 5.5 O 8 8 6.3"},
    {"dot", "O 8 8 0.6 O 8 8 1.7 O 8 8 2.8"},
    {"box", "M 2.5 2.5 L 13.5 2.5 L 13.5 13.5 L 2.5 13.5 L 2.5 2.5"},
    {"ticked", "M 2.5 2.5 L 13.5 2.5 L 13.5 13.5 L 2.5 13.5 L 2.5 2.5 M 5 8.3 L 7.2 10.5 L 11 5.5"},
    {"up", "M 8 13 L 8 3 M 3.5 7.5 L 8 3 L 12.5 7.5"},
    {"zoom-in", "O 7 7 4.8 M 10.6 10.6 L 14 14 M 5 7 L 9 7 M 7 5 L 7 9"},
    {"zoom-out", "O 7 7 4.8 M 10.6 10.6 L 14 14 M 5 7 L 9 7"},
    {"whole", "M 1.5 3.5 L 1.5 12.5 M 14.5 3.5 L 14.5 12.5 M 4 8 L 12 8 M 6 6 L 4 8 L 6 10 M 10 6 "
              "L 12 8 L 10 10"},
    {"frame",
     "M 2.5 6 L 2.5 2.5 L 6 2.5 M 10 2.5 L 13.5 2.5 L 13.5 6 M 13.5 10 L 13.5 13.5 L 10 13.5 "
     "M 6 13.5 L 2.5 13.5 L 2.5 10 O 8 8 1.2"},
    {"folder", "M 1.5 3.5 L 6 3.5 L 7.5 5.5 L 14.5 5.5 L 14.5 13.5 L 1.5 13.5 L 1.5 3.5"},
    {"file", "M 3.5 1.5 L 9.5 1.5 L 12.5 4.5 L 12.5 14.5 L 3.5 14.5 L 3.5 1.5 M 6 8.5 L 10 8.5 M 6 "
             "11.5 L 10 11.5"},
    {"logo",
     "M 2 3 L 7 3 M 2 4 L 7 4 M 5 7.5 L 11 7.5 M 5 8.5 L 11 8.5 M 8 12 L 14 12 M 8 13 L 14 13"},
};

static double next_number(const char **strokes)
{
    char *end = NULL;
    const double number = g_ascii_strtod(*strokes, &end);
    *strokes = end;
    return number;
}

static void trace(cairo_t *cr, const char *strokes)
{
    while (*strokes) {
        const char command = *strokes++;
        if (command == ' ')
            continue;
        const double x = next_number(&strokes);
        const double y = next_number(&strokes);
        if (command != 'L')
            cairo_new_sub_path(cr);
        if (command == 'O')
            cairo_arc(cr, x, y, next_number(&strokes), 0, 2 * G_PI);
        else
            cairo_line_to(cr, x, y);
    }
}

static GBytes *draw(const char *strokes, int size, Colour colour)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size, size);
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, size / 16.0, size / 16.0);
    cairo_set_line_width(cr, 1.3);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    painter_use_colour(cr, colour, 1);
    trace(cr, strokes);
    cairo_stroke(cr);
    cairo_destroy(cr);
    GString *png = g_string_new(NULL);
    cairo_surface_write_to_png_stream(surface, painter_collect_bytes, png);
    cairo_surface_destroy(surface);
    return g_string_free_to_bytes(png);
}

GBytes *icon_as_png(const char *name, int size, Colour colour)
{
    for (size_t i = 0; i < G_N_ELEMENTS(icons); i++) {
        if (g_str_equal(icons[i].name, name))
            return draw(icons[i].strokes, size, colour);
    }
    return NULL;
}
