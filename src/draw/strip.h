/* A band of columns one pixel wide, each in two colours. Painted a row of pixels at a time, it
 * takes a fraction of the time of as many boxes. */
#pragma once

#include "draw/painter.h"

typedef struct {
    int count;
    int *levels;             /* where each column's lower colour begins */
    uint32_t *upper, *lower; /* opaque pixels, or 0 for a column that is not painted */
} Strip;

Strip strip_new(int count);
void strip_clear(Strip *strip);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Strip, strip_clear)

static inline void strip_set(const Strip *strip, int x, Colour upper, Colour lower)
{
    strip->upper[x] = upper | 0xff000000U;
    strip->lower[x] = lower | 0xff000000U;
}

/* The first column is at the band's left. */
void strip_paint(const Strip *strip, const Painter *painter, Box band);
