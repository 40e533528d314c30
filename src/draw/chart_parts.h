/* What the files that make up the chart share. */
#pragma once

#include "analysis/causality.h"
#include "analysis/flow.h"
#include "draw/chart.h"
#include "draw/plan_layer.h"

/* In pixels, with a font of 13. Lanes get lower when the rows do not fit. */
enum { LANE_HEIGHT = 22, LEAST_LANE_HEIGHT = 16 };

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
    bool shown, pinned, grouped;
    bool squeezed; /* it shares one lane with the rest of its collapsed group */
    guint place;   /* among the rows that are shown */
} RowLayout;

/* The place of a row that one of two aligned charts has, or both. */
typedef struct {
    Text title;
    Row shape; /* only what sets its height */
} Slot;

/* A strip across the chart: one row, a group's title, or a collapsed group with all its rows. */
typedef struct {
    int top, bottom;
    guint first, count; /* of the rows that are shown */
    const RowGroup *group;
    bool pinned;
    const Slot *slot; /* NULL unless the chart is aligned */
} Band;

/* Tells when a run has dropped what was built on it. */
typedef struct {
    Nanos asked_start;
    uint32_t forgotten;
} Stamp;

typedef struct {
    Matches *matches;
    uint64_t version;
    Stamp stamp;
    GHashTable *tracks; /* by module */
    Bitset tracked;
    bool is_paced; /* chart_update takes them in, so a frame need not take in all */
} Hits;

typedef struct {
    GArray *ids;        /* NULL while nothing is flagged */
    GHashTable *tracks; /* by module; NULL until they are drawn */
    uint32_t forgotten; /* as of when those were made */
    uint64_t growth;
    guint tracked; /* how many of the ids */
    bool is_paced; /* as for Hits */
} Flags;

typedef struct {
    Tracing mode;
    DeliveryId of;
    uint64_t growth;
    gint64 made_at;
    GArray *related; /* of DeliveryId */
    Cone *past, *future;
    bool cones_are_given;
} Tracer;

/* What falls in one column of pixels. */
typedef struct {
    float filled;
    uint32_t value, item;
    bool present;
} Column;

typedef struct {
    float busy;
    uint32_t queued;
    bool fault, hit;
} OverviewBin;

/* The spot from which stepping goes on. */
typedef struct {
    Symbol module;
    Nanos start;
} Cursor;

struct Chart {
    const Run *run;
    Scene *scene;
    const Timeline *timeline; /* the scene's */
    PlanLayer *plan;          /* NULL without a plan */
    const Palette *theme;
    Palette palette; /* the theme's, with the view's colours */
    Fonts *fonts;
    Metrics metrics;
    int width, height;

    uint64_t laid_out_version; /* of the timeline; 0 when the layout is outdated */
    Box overview, ruler, plot, legend;
    Box times, plan_times, notes; /* the ruler's strips; each is empty unless needed */
    GArray *rows;                 /* of RowLayout, by the timeline's index */
    GPtrArray *shown;             /* of Row, from the top */
    GArray *bands;
    Symbols *slots; /* titles to their Slot, from the top; NULL unless aligned */
    Interval reach; /* stands in for the whole run, unless empty */
    int rows_height, pinned_height, scroll;

    Interval view;
    bool shows_all, follows_end;
    Interval range;
    DeliveryId selected;
    Cursor cursor;
    Hits hits;
    Flags flags;
    Tracer trace;

    GArray *overview_bins; /* empty when outdated */
};

static inline Colour chart_colour(const Chart *chart, Role role)
{
    return chart->palette.roles[role];
}

static inline bool chart_has_rows(const Chart *chart)
{
    return chart->rows->len > 0;
}

/* A plan's rows are numbered after the modules'. */
static inline const Row *chart_row(const Chart *chart, guint index)
{
    const guint modules = timeline_row_count(chart->timeline);
    return index < modules ? timeline_row(chart->timeline, index)
                           : chart->plan->rows->pdata[index - modules];
}

/* chart.c */

HiddenCounts hidden_counts(const Chart *chart);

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
Box band_box(const Chart *chart, const Band *band);
/* The part of the plot in which a pinned band, or another, can be seen. */
Box band_window(const Chart *chart, bool pinned);
/* The first band whose bottom is below `y`, which may be one past the last. */
guint band_index_at(const Chart *chart, int y);

static inline const Band *band_at(const Chart *chart, guint index)
{
    return &g_array_index(chart->bands, Band, index);
}

/* NULL if the module has no row, or a hidden one. */
const Row *shown_row_of(const Chart *chart, Symbol module);

void reveal_row(Chart *chart, const Row *row);

/* chart_arrange.c */

void arrange_rows(Chart *chart);
void arrange_in_slots(Chart *chart);

/* chart_overlays.c */

void flags_clear(Flags *flags);
bool update_flags(Chart *chart); /* returns whether there are more */
const Track *flags_track(const Chart *chart, const Row *row);
void hits_clear(Hits *hits);
bool update_hits(Chart *chart); /* returns whether there are more */
const Track *hits_track(const Chart *chart, const Row *row);
void update_trace(Chart *chart);
void draw_cones(const Chart *chart, const Painter *painter, const Row *row);
void draw_bookmarks(const Chart *chart, Painter *painter);
/* The index of the mark whose label is at `x`, or -1. */
int bookmark_at(const Chart *chart, int x);

/* chart_view.c */

/* The run with a margin on each side. */
Interval whole_view(const Chart *chart);

/* Where a view of this length ends while it follows. A plan goes on past now. */
Nanos live_edge(const Chart *chart, Nanos length);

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
    const Interval extent = chart->run->extent;
    return extent.start <= extent.end ? CLAMP(position, extent.start, extent.end) : position;
}

/* chart_columns.c */

typedef struct {
    Column *columns;
    int count;
    Scale scale;
    uint64_t spans;
    GArray *wide; /* of Span, for those at least `wide_pixels` wide; NULL keeps all in columns */
    double wide_pixels;
    const Bitset *left_out, *only; /* either may be NULL */
    SummaryKind summaries;
    bool is_coloured; /* by item, and not only by value */
} Columns;

/* Sorts the part of a track that is in `view` into a column for each pixel of the plot. */
Columns columns_gather(const Chart *chart, const Track *track, Interval view, TrackKind kind,
                       bool set_wide_apart);
void columns_clear(Columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

/* chart_bands.c */

void draw_bands(const Chart *chart, Painter *painter);

/* chart_rows.c */

/* A handler's name, or the part of it between two edges, in a colour that can be read on `fill`. */
typedef struct {
    DeliveryId id;
    Box handler;
    int left, right;
    Colour fill;
} HandlerLabel;

/* Given an array of HandlerLabel, it paints only boxes, and leaves the labels there. */
void draw_row(const Chart *chart, const Painter *painter, const Row *row, GArray *labels);
void draw_handler_label(const Chart *chart, const Painter *painter, const HandlerLabel *label);
/* Text inside a rectangle, if there is room. */
void draw_label(const Chart *chart, const Painter *painter, Text name, Box box, Colour fill);
/* The label and the waits of a handler whose rectangle has been drawn over. */
void draw_handler_contents(const Chart *chart, Painter *painter, DeliveryId id, Box box,
                           Colour fill);

/* The colour of a handler's rectangle. */
Colour handler_colour(const Chart *chart, Status status, DeliveryId id);
void draw_crowded_sample(const Chart *chart, const Painter *painter, Box box);
void draw_handler_box(const Chart *chart, const Painter *painter, Box box, Status status,
                      Colour colour);

/* How many bars stand for this depth. */
int queue_bars(const RowLayout *layout, uint32_t depth);

/* chart_marks.c */

/* `kind` is TRACK_FAULTS or TRACK_MODULE. */
void draw_marks(const Chart *chart, const Painter *painter, const Row *row, TrackKind kind);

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

/* chart_plan.c */

/* Returns whether the plan's rows or tokens have changed. */
bool update_plan(Chart *chart);
/* Of the selected and the stressed tokens; start > end if there are none. */
Interval plan_selection_span(const Chart *chart);
void hit_token(const Chart *chart, int y, ChartHit *hit);
bool is_at_now(const Chart *chart, int x, int y);
bool step_to_token_near(Chart *chart, const Row *row, Nanos position);
bool step_to_next_token(Chart *chart, const TokenPlace *place, Direction direction);

/* chart_tokens.c */

void draw_plan_row(const Chart *chart, const Painter *painter, const Row *row);
Colour token_colour(const Chart *chart, TokenStatus status);
Box token_box(const Chart *chart, const TokenPlace *place);
void draw_token(const Chart *chart, const Painter *painter, const TokenPlace *place, Box box);
void draw_token_box(const Chart *chart, const Painter *painter, Box box, TokenStatus status,
                    Colour fill);
void draw_whisker(const Chart *chart, const Painter *painter, int left, int right, int y,
                  Colour colour);

/* chart_constraints.c */

/* NULL if the token or its row is hidden. */
const TokenPlace *shown_place(const Chart *chart, TokenId token);
void draw_now(const Chart *chart, Painter *painter);
void draw_plan_selection(const Chart *chart, const Painter *painter);

static inline const TokenPlace *selected_place(const Chart *chart)
{
    return chart->plan ? shown_place(chart, chart->plan->selected) : NULL;
}
