#include "draw/strip.h"

Strip strip_new(int count)
{
    const gsize size = (gsize)count;
    return (Strip){count, g_new0(int, size), g_new0(uint32_t, size), g_new0(uint32_t, size)};
}

void strip_clear(Strip *strip)
{
    g_free(strip->levels);
    g_free(strip->upper);
    g_free(strip->lower);
}

static void paint_boxes(const Strip *strip, const Painter *painter, Box band)
{
    for (int x = 0; x < strip->count; x++) {
        const int left = band.left + x;
        if (strip->lower[x] == 0)
            continue;
        painter_box(painter, (Box){left, band.top, left + 1, strip->levels[x]}, strip->upper[x]);
        painter_box(painter, (Box){left, strip->levels[x], left + 1, band.bottom}, strip->lower[x]);
    }
}

static void paint_row(const Strip *strip, int first, int end, int y, uint32_t *restrict pixels)
{
    const int *levels = strip->levels;
    const uint32_t *uppers = strip->upper;
    const uint32_t *lowers = strip->lower;
    for (int x = first; x < end; x++) {
        const uint32_t upper = uppers[x];
        const uint32_t lower = lowers[x];
        const uint32_t old = pixels[x];
        const uint32_t painted = y < levels[x] ? upper : lower;
        pixels[x] = lower != 0 ? painted : old;
    }
}

void strip_paint(const Strip *strip, const Painter *painter, Box band)
{
    if (!painter->pixels) {
        paint_boxes(strip, painter, band);
        return;
    }
    band.right = band.left + strip->count;
    const Box shown = box_intersection(band, painter->clip);
    for (int y = shown.top; y < shown.bottom; y++)
        paint_row(strip, shown.left - band.left, shown.right - band.left, y,
                  painter->pixels + y * painter->stride + band.left);
}
