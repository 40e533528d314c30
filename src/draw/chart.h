/* The Gantt chart of a run: what it shows, where everything is, and its drawing. It knows no window
 * system, and serves the screen and exported pictures alike. One thread. */
#pragma once

#include "analysis/causality.h"
#include "analysis/plan/playhead.h"
#include "draw/painter.h"
#include "draw/scene.h"

#define CHART_DEFAULT_FONT "sans-serif"
enum { CHART_DEFAULT_FONT_SIZE = 13 };

typedef struct Chart Chart;

/* Every size in the chart follows from the font's, in pixels. */
Chart *chart_new(const Palette *palette, const char *font_family, int font_size);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

void chart_set_style(Chart *chart, const Palette *palette, const char *font_family, int font_size);
void chart_set_size(Chart *chart, int width, int height);

/* Borrows both, which may be NULL, and shows the whole run. */
void chart_set_run(Chart *chart, const Run *run, const Timeline *timeline);

/* Takes over the view; see scene_set_view. The chart must have a run. */
bool chart_arrange(Chart *chart, View *view, GError **error);

/* Applies the view to what is new in the run. Returns whether there is more to do. */
bool chart_update(Chart *chart, Freshness freshness);

/* Marks these deliveries, or none. They must be of the chart's run. */
void chart_set_hits(Chart *chart, Matches *matches);

/* Underlines these deliveries as faulty. Keeps a reference to the rising ids. */
void chart_set_flags(Chart *chart, GArray *ids);

typedef enum {
    TRACING_NONE,
    TRACING_CAUSES, /* arrows for the selection's nearest causes and effects */
    TRACING_ORDER,  /* shading for what happened before and after it */
    TRACING_GIVEN,  /* arrows for the deliveries of chart_show_deliveries */
} Tracing;

enum { FLOW_ARROW_LIMIT = 100 };

void chart_set_tracing(Chart *chart, Tracing tracing);

/* TRACING_ORDER with cones that were made elsewhere, or with none while they are NULL. */
void chart_shade(Chart *chart, const Cone *past, const Cone *future);
void chart_show_deliveries(Chart *chart, const DeliveryId *ids, guint count);

typedef struct {
    uint32_t deliveries, tokens, rows;
} HiddenCounts;

HiddenCounts chart_hidden(Chart *chart);

/* What a chart that has a run says while it has no rows. */
const char *chart_why_empty(const Chart *chart);

/* The rows that are shown, from the top; NULL after the last. `box` gets its place. */
const Row *chart_shown_row(Chart *chart, guint index, Box *box);

/* What a view calls a row, in valid UTF-8. A plan's timeline that has the name of a
 * module is told from it by " (timeline)". */
char *chart_row_name(const Chart *chart, const Row *row);
/* Also of those that are hidden. */
GStrv chart_row_names(Chart *chart);

/* Gives both the rows that either shows, at the same places, until they get another run. */
void chart_align(Chart *first, Chart *second);

/* Makes these positions the whole that can be viewed. An empty interval goes back to the run's. */
void chart_set_reach(Chart *chart, Interval reach);

/* The height at which no row needs scrolling to. */
int chart_natural_height(Chart *chart);

void chart_draw(Chart *chart, cairo_t *cr);

/* The view: the positions that are on screen */

Interval chart_view(Chart *chart);
void chart_set_view(Chart *chart, Interval view);
void chart_show_all(Chart *chart);
/* Whether the view keeps up with the end of a growing run. Moving it off the end stops that. */
bool chart_follows(const Chart *chart);
void chart_follow(Chart *chart, bool follow);
/* Moves the view so that the position is in its middle. */
void chart_centre_on(Chart *chart, Nanos position);
/* A factor above 1 zooms in. The position at `x` stays where it is. */
void chart_zoom(Chart *chart, double factor, int x);
void chart_pan(Chart *chart, double pixels);
Nanos chart_position_at(Chart *chart, int x);

/* Where the rows are drawn, without their names. */
Box chart_plot(Chart *chart);

typedef struct {
    int offset, visible, total;
} ScrollState;

ScrollState chart_scroll_state(Chart *chart);
void chart_scroll_to(Chart *chart, int offset);

/* Selection */

DeliveryId chart_selection(const Chart *chart);
void chart_select(Chart *chart, DeliveryId id);

/* An empty interval is no range. */
Interval chart_range(const Chart *chart);
void chart_set_range(Chart *chart, Interval range);
/* Its duration, to the clock's resolution, or its number of lines. */
Caption chart_range_caption(const Chart *chart);

/* Scrolls the selection into view, if it is not. */
void chart_reveal_selection(Chart *chart);
void chart_reveal_module(Chart *chart, Symbol module);
/* Zooms to the range if there is one, else to the selected delivery. */
void chart_frame_selection(Chart *chart);

/* Selects the neighbour on the same row, or the nearest on the next row that has any. Both return
 * false if there is none. */
bool chart_step_along(Chart *chart, Direction direction);
bool chart_step_across(Chart *chart, Direction direction);

/* Plans. A run that has one is shown at its last event, until it is given a playhead. */

void chart_set_playhead(Chart *chart, Playhead *playhead);

/* Either a token or a delivery is selected. */
TokenId chart_selected_token(Chart *chart);
void chart_select_token(Chart *chart, TokenId token);

/* Outlines these tokens and draws these constraints. Either may be NULL. */
void chart_stress(Chart *chart, const GArray *tokens, const GArray *constraints);

/* Marks the tokens that match, as the playhead moves. NULL or nothing marks none. */
void chart_mark_tokens(Chart *chart, const char *query);

/* False if it is not shown. */
bool chart_token_box(Chart *chart, TokenId token, Box *box);

/* What is where */

typedef enum {
    PART_NOTHING,
    PART_OVERVIEW,
    PART_RULER,
    PART_MODULE,
    PART_ROW,
    PART_DELIVERY,
    PART_QUEUE,
    PART_MODULE_EVENT,
    PART_TOKEN,
    PART_NOW,
    PART_GROUP,
    PART_BOOKMARK,
} ChartPart;

typedef struct {
    ChartPart part;
    Nanos position; /* in the overview, within the whole run */
    const Row *row;
    Nanos start; /* of the thing that was hit */
    DeliveryId delivery;
    TokenId token;
    uint32_t depth, place;    /* PART_QUEUE */
    int index;                /* of the view's group or mark */
    const ModuleEvent *event; /* PART_MODULE_EVENT */
} ChartHit;

ChartHit chart_hit(Chart *chart, int x, int y);

/* Selects what was hit; stepping then goes on from that spot. */
void chart_select_hit(Chart *chart, const ChartHit *hit);

/* The position in the whole run that is at `x` in the overview. */
Nanos chart_overview_position(Chart *chart, int x);

/* The delivery's rectangle, or its mark if it never started. False if it has no row yet. */
bool chart_delivery_box(Chart *chart, DeliveryId id, Box *box);

typedef enum { ARROW_SEND, ARROW_WAIT, ARROW_TAKE, ARROW_REPLY } ArrowKind;

/* A straight piece of the selected delivery's way. */
typedef struct {
    ArrowKind kind;
    int from_x, from_y, to_x, to_y;
    bool has_head;
} Arrow;

enum { ARROW_LIMIT = 4 };

size_t chart_arrows(Chart *chart, Arrow arrows[ARROW_LIMIT]);
