/* Boxes, text and marks on a cairo_t, in whole pixels. Boxes are the bulk of a chart; on an image
 * they are written straight to its pixels, which is some twenty times faster than filling paths. */
#pragma once

#include "draw/fonts.h"
#include "draw/palette.h"

#include <cairo.h>

/* Holds its left and top edges, but not its right and bottom. */
typedef struct {
    int left, top, right, bottom;
} Box;

static inline int box_width(Box box)
{
    return box.right - box.left;
}

static inline int box_height(Box box)
{
    return box.bottom - box.top;
}

static inline int box_middle(Box box)
{
    return (box.top + box.bottom) / 2;
}

static inline bool box_holds(Box box, int x, int y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

static inline Box box_intersection(Box a, Box b)
{
    const int left = MAX(a.left, b.left);
    const int top = MAX(a.top, b.top);
    return (Box){left, top, MAX(MIN(a.right, b.right), left), MAX(MIN(a.bottom, b.bottom), top)};
}

typedef struct {
    cairo_t *cr;
    Fonts *fonts;
    Box bounds, clip;
    uint32_t *pixels; /* NULL unless the target is an image */
    ptrdiff_t stride; /* in pixels */
} Painter;

/* `cr` must have no transformation. */
Painter painter_begin(cairo_t *cr, Fonts *fonts, Box bounds);
void painter_end(const Painter *painter);
void painter_clip(Painter *painter, Box clip);

/* For an image: one that only paints boxes within `clip`, and may do so on another thread. */
Painter painter_of_boxes(const Painter *painter, Box clip);

void painter_box(const Painter *painter, Box box, Colour colour);
void painter_rounded_box(const Painter *painter, Box box, int radius, Colour colour);
void painter_tint(const Painter *painter, Box box, Colour colour, double opacity);
void painter_outline(const Painter *painter, Box box, int thickness, Colour colour);

typedef enum { ANCHOR_LEFT, ANCHOR_CENTRE, ANCHOR_RIGHT } Anchor;

typedef struct {
    FontStyle style;
    Colour colour;
    Anchor anchor;
    int max_width; /* 0 for any */
} TextStyle;

/* `y` is the middle of the line. Returns the width. */
int painter_text(const Painter *painter, Text text, int x, int y, TextStyle style);

/* Text on a rounded patch that is moved, if need be, to stay within the clip. */
void painter_badge(const Painter *painter, Text text, int x, int y, TextStyle style, Colour patch);

typedef enum {
    MARK_TRIANGLE_UP,
    MARK_TRIANGLE_DOWN,
    MARK_TRIANGLE_RIGHT,
    MARK_TRIANGLE_LEFT,
    MARK_DIAMOND,
    MARK_CROSS,
    MARK_RING,
    MARK_BOLT,
} Mark;

void painter_mark(const Painter *painter, Mark mark, double x, double y, double radius,
                  Colour colour);

/* For drawing on the cairo_t directly. */
void painter_use_colour(cairo_t *cr, Colour colour, double opacity);

/* A cairo_write_func_t that appends to a GString. */
cairo_status_t painter_collect_bytes(void *string, const unsigned char *data, unsigned int length);
