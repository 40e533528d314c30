/* The chart as a PNG, SVG or PDF file. */
#pragma once

#include "draw/chart.h"

enum { PICTURE_SIDE_LIMIT = 32000, PICTURE_PIXEL_LIMIT = 200000000 };

typedef struct {
    const char *path; /* its ending chooses the format */
    const char *theme;
    int width;
    int height; /* 0 to fit all rows */
    int font_size;
    DeliveryId selected;
    Interval view; /* empty for the whole run */
} PictureOptions;

#define PICTURE_DEFAULTS                                                                           \
    ((PictureOptions){.theme = "light", .width = 1500, .font_size = CHART_DEFAULT_FONT_SIZE})

/* Lets a mistake be found before a long log is loaded. */
bool picture_check(const PictureOptions *options, GError **error);

/* Replaces the file only once the whole picture is ready. */
bool picture_write(const Run *run, const Timeline *timeline, const PictureOptions *options,
                   GError **error);
