/* What the files that make up the chart share. */
#pragma once

#include "draw/chart.h"

typedef struct {
    int em, line, padding, radius, mark;
    int lane_height, lane_gap;
    int bar_height, bar_pitch; /* of the queue's bars */
} Metrics;

/* Offsets are from the top of the first row. */
typedef struct {
    int top, lanes_top, bottom;
    int bars;               /* how many queue bars there is room for */
    uint32_t visible_depth; /* the deepest that the queue was in the last frame */
} RowLayout;

/* What falls in one column of pixels. */
typedef struct {
    float filled;
    uint32_t value;
    bool present;
} Column;

typedef struct {
    float busy;
    uint32_t queued;
    bool fault;
} OverviewBin;

/* The spot from which stepping goes on. */
typedef struct {
    Symbol module;
    Nanos start;
} Cursor;

struct Chart {
    const Run *run;
    const Timeline *timeline;
    const Palette *palette;
    Fonts *fonts;
    Metrics metrics;
    int width, height;

    uint64_t laid_out_version; /* of the timeline; 0 when the layout is outdated */
    Box overview, ruler, plot, legend;
    GArray *rows; /* of RowLayout */
    int rows_height, scroll;

    Interval view;
    bool shows_all;
    Interval range;
    DeliveryId selected;
    Cursor cursor;

    GArray *overview_bins; /* empty when outdated */
    GArray *columns;       /* scratch, one for each pixel of the plot */
    GArray *wide_spans;    /* scratch */
};

static inline Colour chart_colour(const Chart *chart, Role role)
{
    return chart->palette->roles[role];
}

static inline bool chart_has_rows(const Chart *chart)
{
    return chart->rows->len > 0;
}

/* chart_layout.c */

/* Brings the layout and the view up to date. Every entry point calls it first. */
void chart_lay_out(Chart *chart);

static inline RowLayout *row_layout(const Chart *chart, const Row *row)
{
    return &g_array_index(chart->rows, RowLayout, row->index);
}

/* In the chart's coordinates, across the whole plot. */
Box row_box(const Chart *chart, const Row *row);
Box lane_box(const Chart *chart, const Row *row, guint lane);
Box queue_box(const Chart *chart, const Row *row);
/* The first row whose bottom is below `y`, which may be one past the last. */
guint row_index_at(const Chart *chart, int y);

/* chart_view.c */

/* The run with a margin on each side. */
Interval whole_view(const Chart *chart);

/* Maps positions to pixels. An open end maps to the end of the run. */
typedef struct {
    Nanos origin, now;
    double left, pixels_per_nano;
} Scale;

Scale scale_of(const Chart *chart, Interval view);

static inline double scale_x(const Scale *scale, Nanos position)
{
    const double far = 100000;
    const Nanos offset = (position == NANOS_FOREVER ? scale->now : position) - scale->origin;
    return scale->left + CLAMP((double)offset * scale->pixels_per_nano, -far, far);
}

static inline int scale_pixel(const Scale *scale, Nanos position)
{
    const int bias = 200000; /* makes truncation round down */
    return (int)(scale_x(scale, position) + bias) - bias;
}

static inline Nanos scale_duration(const Scale *scale, double pixels)
{
    return (Nanos)(pixels / scale->pixels_per_nano);
}

/* Connections and losses can lie outside the traffic; they are shown at its edge. */
static inline Nanos within_run(const Chart *chart, Nanos position)
{
    return CLAMP(position, chart->run->extent.start, chart->run->extent.end);
}

/* chart_columns.c */

typedef struct {
    Column *columns;
    int count;
    Scale scale;
    uint64_t spans;
    GArray *wide; /* of Span, for those at least `wide_pixels` wide; NULL keeps all in columns */
    double wide_pixels;
    bool keep_greatest; /* a column's value is the greatest, rather than the one that fills most */
} Columns;

/* Sorts the part of a track that is in `view` into the chart's scratch columns. */
Columns columns_gather(const Chart *chart, const Track *track, Interval view, TrackKind kind,
                       bool set_wide_apart);

/* chart_rows.c */

void draw_row(Chart *chart, const Painter *painter, const Row *row);
/* The label and the waits of a handler whose rectangle has been drawn over. */
void draw_handler_contents(const Chart *chart, Painter *painter, DeliveryId id, Box box,
                           Colour fill);

/* How many bars stand for this depth. */
int queue_bars(const RowLayout *layout, uint32_t depth);

Mark fault_mark(Status status);
Mark module_mark(ModuleChange change);
Colour module_mark_colour(const Chart *chart, ModuleChange change);
/* The height at which a row's fault marks sit. */
int fault_marks_y(const Chart *chart, const Row *row);

/* chart_overview.c, chart_ruler.c, chart_legend.c, chart_arrows.c */

void draw_overview(Chart *chart, Painter *painter);
/* Also draws the grid behind the rows. */
void draw_ruler(const Chart *chart, Painter *painter);
void draw_range(const Chart *chart, Painter *painter);
/* Returns the legend's height. Only measures if `painter` is NULL. */
int draw_legend(const Chart *chart, const Painter *painter);
void draw_selection(Chart *chart, Painter *painter);
