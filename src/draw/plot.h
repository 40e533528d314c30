/* A series as points over time, or as a histogram. */
#pragma once

#include "analysis/series.h"
#include "draw/painter.h"

typedef struct {
    const Series *series;
    bool histogram;
    DeliveryId selected;
    const Palette *palette;
    Fonts *fonts;
    int em, width, height;
} Plot;

void plot_draw(const Plot *plot, cairo_t *cr);

/* The delivery of the nearest point, or the greatest of a histogram's bar. */
DeliveryId plot_hit(const Plot *plot, int x, int y);
