/* The chart as a PNG, SVG or PDF file. */
#pragma once

#include "analysis/series.h"
#include "draw/chart.h"

enum { PICTURE_SIDE_LIMIT = 32000, PICTURE_PIXEL_LIMIT = 200000000 };

typedef struct {
    const char *path; /* its ending chooses the format */
    const char *theme;
    int width;
    int height; /* 0 to fit all rows */
    int font_size;
    DeliveryId selected;
    Tracing tracing;
    Matches *hits;                /* may be NULL */
    Playhead *playhead;           /* may be NULL */
    TokenId token;                /* selected */
    char *marked;                 /* a query for tokens, or NULL */
    GArray *tokens, *constraints; /* to stress; either may be NULL */
    Interval view;                /* empty for the whole run */
} PictureOptions;

#define PICTURE_DEFAULTS                                                                           \
    ((PictureOptions){.theme = "light", .width = 1500, .font_size = CHART_DEFAULT_FONT_SIZE})

/* Frees the query and the two arrays. */
void picture_options_clear(PictureOptions *options);

/* Lets a mistake be found before a long log is loaded. */
bool picture_check(const PictureOptions *options, GError **error);

/* The height that was asked for, or one that suits the width. */
int picture_plot_height(const PictureOptions *options);

/* These replace the file only once the whole picture is ready. The first takes over the view. */
bool picture_write(const Run *run, const Timeline *timeline, View *view,
                   const PictureOptions *options, GError **error);
bool picture_write_plot(const Series *series, bool histogram, const PictureOptions *options,
                        GError **error);
