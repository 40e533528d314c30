#include "draw/plot.h"

#include "draw/axis.h"

#include <math.h>

typedef struct {
    double low, high, step;
} Range;

/* Where things go; drawing and hitting work it out alike. */
typedef struct {
    const Plot *plot;
    Box box;
    Range values; /* up the side: the series' values, or a histogram's counts */
    Interval times;
    GArray *bins;
} Frame;

static Caption plot_caption(const Series *series, double value)
{
    Caption caption = {"0"};
    if (value != 0 && series->is_duration)
        return nanos_as_duration((Nanos)value);
    if (value != 0)
        g_ascii_formatd(caption.text, sizeof caption.text, "%.12g", value);
    return caption;
}

static Range round_range(double low, double high, int steps, double finest)
{
    const double step = round_number_above(MAX((high - low) / MAX(steps, 1), finest));
    const double first = floor(low / step);
    return (Range){first * step, MAX(ceil(high / step), first + 1) * step, step};
}

static Caption value_caption(const Frame *frame, int index)
{
    const double value =
        (round(frame->values.low / frame->values.step) + index) * frame->values.step;
    return frame->bins ? count_as_caption((uint64_t)value)
                       : plot_caption(frame->plot->series, value);
}

static int step_count(Range range)
{
    return (int)lround((range.high - range.low) / range.step);
}

static int width_of(const Plot *plot, Caption caption)
{
    return fonts_label(plot->fonts, FONT_SMALL, text_of(caption.text), 0)->width;
}

static Range value_range(const Series *series, const GArray *bins, int steps)
{
    uint32_t tallest = 0;
    for (guint i = 0; bins && i < bins->len; i++)
        tallest = MAX(tallest, g_array_index(bins, Bin, i).count);
    if (bins)
        return round_range(0, tallest, steps, 1);
    if (series->is_duration)
        return round_range(MIN(series->least, 0), series->most, steps,
                           (double)run_tick(series->run));
    return round_range(series->least, series->most, steps,
                       MAX(fabs(series->most) * 1e-9, series->most > series->least ? 1e-100 : 1));
}

static Frame frame_of(const Plot *plot)
{
    const Series *series = plot->series;
    const int em = plot->em;
    Frame frame = {plot,
                   {0, em, plot->width - em, MAX(plot->height - 2 * em, em + 1)},
                   .times = {NANOS_FOREVER, NANOS_UNKNOWN}};
    if (plot->histogram)
        frame.bins = series_histogram(series, (guint)MAX(plot->width / em, 4));
    frame.values = value_range(series, frame.bins, box_height(frame.box) / (3 * em));
    for (int i = 0; i <= step_count(frame.values); i++)
        frame.box.left = MAX(frame.box.left, width_of(plot, value_caption(&frame, i)) + em * 3 / 2);
    frame.box.right = MAX(frame.box.right, frame.box.left + 1);
    const GArray *points = series_points_to_draw(series);
    for (guint i = 0; !plot->histogram && i < points->len; i++) {
        frame.times.start = MIN(frame.times.start, g_array_index(points, Point, i).position);
        frame.times.end = MAX(frame.times.end, g_array_index(points, Point, i).position);
    }
    if (!plot->histogram) {
        const Nanos margin = MAX((frame.times.end - frame.times.start) / 50, run_tick(series->run));
        frame.times = (Interval){frame.times.start - margin, frame.times.end + margin};
    }
    return frame;
}

static void frame_clear(Frame *frame)
{
    g_clear_pointer(&frame->bins, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)

static int y_of(const Frame *frame, double value)
{
    return frame->box.bottom - (int)((value - frame->values.low) * box_height(frame->box) /
                                         (frame->values.high - frame->values.low) +
                                     0.5);
}

static int x_of(const Frame *frame, Nanos position)
{
    return frame->box.left + (int)((double)(position - frame->times.start) * box_width(frame->box) /
                                   (double)(frame->times.end - frame->times.start));
}

static int bin_edge(const Frame *frame, guint index)
{
    return frame->box.left + (int)index * box_width(frame->box) / (int)frame->bins->len;
}

static TextStyle axis_style(const Plot *plot, Anchor anchor)
{
    return (TextStyle){FONT_SMALL, plot->palette->roles[ROLE_MUTED], anchor, 0};
}

static void draw_value_axis(const Frame *frame, const Painter *painter)
{
    const Plot *plot = frame->plot;
    for (int i = 0; i <= step_count(frame->values); i++) {
        const int y = y_of(frame, frame->values.low + i * frame->values.step);
        painter_box(painter, (Box){frame->box.left, y, frame->box.right, y + MAX(plot->em / 12, 1)},
                    plot->palette->roles[i == 0 ? ROLE_BORDER : ROLE_GRID]);
        painter_text(painter, text_of(value_caption(frame, i).text), frame->box.left - plot->em / 2,
                     y, axis_style(plot, ANCHOR_RIGHT));
    }
}

/* Returns where the label ends. One that would overlap its neighbour or the edge is left out. */
static int label_foot(const Frame *frame, const Painter *painter, Caption caption, int x, int taken)
{
    const Plot *plot = frame->plot;
    const int half = width_of(plot, caption) / 2;
    if (x - half < taken || x + half > plot->width)
        return taken;
    painter_box(
        painter,
        (Box){x, frame->box.bottom, x + MAX(plot->em / 12, 1), frame->box.bottom + plot->em / 3},
        plot->palette->roles[ROLE_BORDER]);
    painter_text(painter, text_of(caption.text), x, frame->box.bottom + plot->em,
                 axis_style(plot, ANCHOR_CENTRE));
    return x + half + plot->em;
}

static void draw_time_axis(const Frame *frame, const Painter *painter)
{
    const Run *run = frame->plot->series->run;
    const double label =
        width_of(frame->plot, run_position_caption(run, run->extent.end, 0)) + frame->plot->em;
    const Nanos step = axis_step(run, (Nanos)((double)(frame->times.end - frame->times.start) *
                                              MIN(label / box_width(frame->box), 0.5)));
    int taken = 0;
    for (Nanos position = nanos_floor(frame->times.start, step) + step;
         position <= frame->times.end; position += step)
        taken = label_foot(frame, painter, run_position_caption(run, position, step),
                           x_of(frame, position), taken);
}

static Colour point_colour(const Plot *plot)
{
    return plot->palette
        ->roles[g_ascii_strcasecmp(plot->series->measure, "queued") == 0 ? ROLE_QUEUE
                                                                         : ROLE_ACCENT];
}

/* Each pixel is drawn at most once in each pass, so a million points cost little more than a loop.
 */
static void draw_points(const Frame *frame, const Painter *painter, bool outstanding)
{
    const Plot *plot = frame->plot;
    const GArray *points = series_points_to_draw(plot->series);
    const guint count = plot->series->points->len;
    const int radius = MAX(plot->em * (count > 2000 ? 1 : 2) / 11, 1);
    const int cell = outstanding ? plot->em / 3 : 1;
    g_auto(Bitset) drawn = {0};
    for (guint i = 0; i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        if (point->stands_out != outstanding)
            continue;
        const int x = x_of(frame, point->position);
        const int y = y_of(frame, point->value);
        const uint32_t pixel = (uint32_t)(y / cell * plot->width + x / cell);
        if (bitset_has(&drawn, pixel))
            continue;
        bitset_put(&drawn, pixel, true);
        if (outstanding)
            painter_mark(painter, MARK_DIAMOND, x, y, plot->em * 0.36,
                         plot->palette->roles[ROLE_ALARM]);
        else
            painter_rounded_box(painter, (Box){x - radius, y - radius, x + radius, y + radius},
                                radius > 1 ? radius : 0, point_colour(plot));
    }
}

static void draw_bars(const Frame *frame, const Painter *painter)
{
    const Plot *plot = frame->plot;
    const Point *selected = series_point_of(plot->series, plot->selected);
    int taken = 0;
    for (guint i = 0; i < frame->bins->len; i++) {
        const Bin *bin = &g_array_index(frame->bins, Bin, i);
        const bool holds_selected =
            selected && selected->value >= bin->from && selected->value < bin->to;
        const int top = MIN(y_of(frame, bin->count), frame->box.bottom - (bin->count > 0 ? 2 : 0));
        painter_box(painter,
                    (Box){bin_edge(frame, i), top, bin_edge(frame, i + 1) - 1, frame->box.bottom},
                    holds_selected ? plot->palette->roles[ROLE_TEXT] : point_colour(plot));
        taken = label_foot(frame, painter, plot_caption(plot->series, bin->from),
                           bin_edge(frame, i), taken);
    }
}

void plot_draw(const Plot *plot, cairo_t *cr)
{
    const Box bounds = {0, 0, plot->width, plot->height};
    const Painter painter = painter_begin(cr, plot->fonts, bounds);
    painter_box(&painter, bounds, plot->palette->roles[ROLE_BACKGROUND]);
    if (plot->series->points->len == 0) {
        painter_text(&painter, text_of("No values to plot"), plot->width / 2, plot->height / 2,
                     axis_style(plot, ANCHOR_CENTRE));
        painter_end(&painter);
        return;
    }
    g_auto(Frame) frame = frame_of(plot);
    draw_value_axis(&frame, &painter);
    if (plot->histogram) {
        draw_bars(&frame, &painter);
    } else {
        draw_time_axis(&frame, &painter);
        draw_points(&frame, &painter, false);
        draw_points(&frame, &painter, true);
        const Point *selected = series_point_of(plot->series, plot->selected);
        if (selected)
            painter_mark(&painter, MARK_RING, x_of(&frame, selected->position),
                         y_of(&frame, selected->value), plot->em * 0.5,
                         plot->palette->roles[ROLE_TEXT]);
    }
    painter_end(&painter);
}

DeliveryId plot_hit(const Plot *plot, int x, int y)
{
    if (plot->series->points->len == 0)
        return DELIVERY_NONE;
    g_auto(Frame) frame = frame_of(plot);
    for (guint i = 0; frame.bins && i < frame.bins->len; i++) {
        if (x >= bin_edge(&frame, i) && x < bin_edge(&frame, i + 1))
            return g_array_index(frame.bins, Bin, i).greatest;
    }
    DeliveryId nearest = DELIVERY_NONE;
    double least = 2.25 * plot->em * plot->em;
    const GArray *points = series_points_to_draw(plot->series);
    for (guint i = 0; !frame.bins && i < points->len; i++) {
        const Point *point = &g_array_index(points, Point, i);
        const double across = x_of(&frame, point->position) - x;
        const double down = y_of(&frame, point->value) - y;
        /* A marked point is drawn larger, and on top. */
        const double distance =
            across * across + down * down - (point->stands_out ? plot->em * plot->em / 6.0 : 0);
        if (distance < least) {
            least = distance;
            nearest = point->id;
        }
    }
    return nearest;
}
