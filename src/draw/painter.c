#include "draw/painter.h"

#include <math.h>
#include <pango/pangocairo.h>

Painter painter_begin(cairo_t *cr, Fonts *fonts, Box bounds)
{
    Painter painter = {.cr = cr, .fonts = fonts};
    cairo_surface_t *target = cairo_get_target(cr);
    if (cairo_surface_get_type(target) == CAIRO_SURFACE_TYPE_IMAGE) {
        cairo_surface_flush(target);
        painter.pixels = (uint32_t *)(void *)cairo_image_surface_get_data(target);
        painter.stride = cairo_image_surface_get_stride(target) / (int)sizeof(uint32_t);
    }
    cairo_save(cr);
    painter.bounds = bounds;
    painter_clip(&painter, bounds);
    return painter;
}

void painter_end(const Painter *painter)
{
    cairo_restore(painter->cr);
    if (painter->pixels)
        cairo_surface_mark_dirty(cairo_get_target(painter->cr));
}

static void add_rectangle(cairo_t *cr, Box box)
{
    cairo_rectangle(cr, box.left, box.top, box_width(box), box_height(box));
}

void painter_clip(Painter *painter, Box clip)
{
    painter->clip = box_intersection(clip, painter->bounds);
    cairo_reset_clip(painter->cr);
    add_rectangle(painter->cr, painter->clip);
    cairo_clip(painter->cr);
}

Painter painter_of_boxes(const Painter *painter, Box clip)
{
    clip = box_intersection(clip, painter->bounds);
    return (Painter){
        .bounds = clip, .clip = clip, .pixels = painter->pixels, .stride = painter->stride};
}

void painter_use_colour(cairo_t *cr, Colour colour, double opacity)
{
    cairo_set_source_rgba(cr, (colour >> 16 & 0xffU) / 255.0, (colour >> 8 & 0xffU) / 255.0,
                          (colour & 0xffU) / 255.0, opacity);
}

void painter_tint(const Painter *painter, Box box, Colour colour, double opacity)
{
    painter_use_colour(painter->cr, colour, opacity);
    add_rectangle(painter->cr, box_intersection(box, painter->clip));
    cairo_fill(painter->cr);
}

void painter_box(const Painter *painter, Box box, Colour colour)
{
    box = box_intersection(box, painter->clip);
    if (box.left == box.right || box.top == box.bottom)
        return;
    if (!painter->pixels) {
        painter_tint(painter, box, colour, 1);
        return;
    }
    const uint32_t opaque = colour | 0xff000000U;
    const int width = box_width(box);
    const ptrdiff_t stride = painter->stride;
    uint32_t *corner = painter->pixels + box.top * stride + box.left;
    for (int y = 0; y < box_height(box); y++) {
        uint32_t *row = corner + y * stride;
        /* Most boxes of a busy chart are slivers, which three writes cover sooner than a loop. */
        if (width <= 3) {
            row[0] = row[width / 2] = row[width - 1] = opaque;
            continue;
        }
        for (int x = 0; x < width; x++)
            row[x] = opaque;
    }
}

static void blend_pixel(const Painter *painter, int x, int y, Colour colour, double share)
{
    if (share > 0 && box_holds(painter->clip, x, y)) {
        uint32_t *pixel = &painter->pixels[y * painter->stride + x];
        *pixel = colour_mix(*pixel, colour, MIN(share, 1)) | 0xff000000U;
    }
}

static void fill_rounded_path(cairo_t *cr, Box box, int radius, Colour colour)
{
    painter_use_colour(cr, colour, 1);
    cairo_new_sub_path(cr);
    cairo_arc(cr, box.right - radius, box.top + radius, radius, -G_PI_2, 0);
    cairo_arc(cr, box.right - radius, box.bottom - radius, radius, 0, G_PI_2);
    cairo_arc(cr, box.left + radius, box.bottom - radius, radius, G_PI_2, G_PI);
    cairo_arc(cr, box.left + radius, box.top + radius, radius, G_PI, 3 * G_PI_2);
    cairo_fill(cr);
}

void painter_rounded_box(const Painter *painter, Box box, int radius, Colour colour)
{
    radius = MAX(MIN(radius, MIN(box_width(box), box_height(box)) / 2), 0);
    if (!painter->pixels) {
        fill_rounded_path(painter->cr, box, radius, colour);
        return;
    }
    const Box inner = {box.left + radius, box.top + radius, box.right - radius,
                       box.bottom - radius};
    painter_box(painter, (Box){inner.left, box.top, inner.right, inner.top}, colour);
    painter_box(painter, (Box){box.left, inner.top, box.right, inner.bottom}, colour);
    painter_box(painter, (Box){inner.left, inner.bottom, inner.right, box.bottom}, colour);
    for (int down = 0; down < radius; down++) {
        for (int across = 0; across < radius; across++) {
            const double share =
                radius + 0.5 - sqrt((across + 0.5) * (across + 0.5) + (down + 0.5) * (down + 0.5));
            blend_pixel(painter, inner.left - 1 - across, inner.top - 1 - down, colour, share);
            blend_pixel(painter, inner.right + across, inner.top - 1 - down, colour, share);
            blend_pixel(painter, inner.left - 1 - across, inner.bottom + down, colour, share);
            blend_pixel(painter, inner.right + across, inner.bottom + down, colour, share);
        }
    }
}

void painter_outline(const Painter *painter, Box box, int thickness, Colour colour)
{
    painter_box(painter, (Box){box.left, box.top, box.right, box.top + thickness}, colour);
    painter_box(painter, (Box){box.left, box.bottom - thickness, box.right, box.bottom}, colour);
    painter_box(painter, (Box){box.left, box.top, box.left + thickness, box.bottom}, colour);
    painter_box(painter, (Box){box.right - thickness, box.top, box.right, box.bottom}, colour);
}

static int left_edge(int x, int width, Anchor anchor)
{
    return x - width * (int)anchor / 2;
}

static void show(const Painter *painter, const Label *label, int left, int middle, Colour colour)
{
    const int top = middle - label->height / 2;
    painter_use_colour(painter->cr, colour, 1);
    cairo_move_to(painter->cr, left, top);
    pango_cairo_show_layout(painter->cr, label->layout);
    cairo_new_path(painter->cr);
}

int painter_text(const Painter *painter, Text text, int x, int y, TextStyle style)
{
    const Label *label = fonts_label(painter->fonts, style.style, text, style.max_width);
    show(painter, label, left_edge(x, label->width, style.anchor), y, style.colour);
    return label->width;
}

void painter_badge(const Painter *painter, Text text, int x, int y, TextStyle style, Colour patch)
{
    const Label *label = fonts_label(painter->fonts, style.style, text, style.max_width);
    const int padding = label->height / 3;
    const int width = label->width + 2 * padding;
    const int left = MAX(MIN(left_edge(x, width, style.anchor), painter->clip.right - width),
                         painter->clip.left);
    const int top = y - label->height / 2 - 1;
    painter_rounded_box(painter, (Box){left, top, left + width, top + label->height + 2}, padding,
                        patch);
    show(painter, label, left + padding, y, style.colour);
}

void painter_mark(const Painter *painter, Mark mark, double x, double y, double radius,
                  Colour colour)
{
    static const struct {
        size_t count;
        double corners[12][2];
    } outlines[] = {
        [MARK_TRIANGLE_UP] = {3, {{0, -1.1}, {1.1, 0.9}, {-1.1, 0.9}}},
        [MARK_TRIANGLE_DOWN] = {3, {{0, 1.1}, {1.1, -0.9}, {-1.1, -0.9}}},
        [MARK_TRIANGLE_RIGHT] = {3, {{0.9, 0}, {-0.6, 0.9}, {-0.6, -0.9}}},
        [MARK_TRIANGLE_LEFT] = {3, {{-0.9, 0}, {0.6, 0.9}, {0.6, -0.9}}},
        [MARK_DIAMOND] = {4, {{0, -1.1}, {1.1, 0}, {0, 1.1}, {-1.1, 0}}},
        [MARK_CROSS] = {12,
                        {{0, -0.3},
                         {0.7, -1},
                         {1, -0.7},
                         {0.3, 0},
                         {1, 0.7},
                         {0.7, 1},
                         {0, 0.3},
                         {-0.7, 1},
                         {-1, 0.7},
                         {-0.3, 0},
                         {-1, -0.7},
                         {-0.7, -1}}},
        [MARK_BOLT] =
            {6, {{0.5, -1.5}, {0.15, -0.3}, {0.9, -0.3}, {-0.5, 1.5}, {-0.15, 0.3}, {-0.9, 0.3}}},
    };
    cairo_t *cr = painter->cr;
    painter_use_colour(cr, colour, 1);
    if (mark == MARK_RING) {
        cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
        cairo_new_sub_path(cr);
        cairo_arc_negative(cr, x, y, radius * 0.55, 2 * G_PI, 0);
    }
    for (size_t i = 0; i < outlines[mark].count; i++)
        cairo_line_to(cr, x + outlines[mark].corners[i][0] * radius,
                      y + outlines[mark].corners[i][1] * radius);
    cairo_fill(cr);
}

cairo_status_t painter_collect_bytes(void *string, const unsigned char *data, unsigned int length)
{
    g_string_append_len(string, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}
