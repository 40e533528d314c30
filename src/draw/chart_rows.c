/* One row: its handlers, its queue and its sends. */
#include "draw/chart_parts.h"

#include "draw/strip.h"

Colour handler_colour(const Chart *chart, Status status, DeliveryId id)
{
    const Colour chosen = status_is_fault(status) ? COLOUR_UNSET : scene_colour(chart->scene, id);
    return chosen == COLOUR_UNSET ? chart->palette.statuses[status] : chosen;
}

static Colour colour_on_track(const Chart *chart, TrackKind kind, uint32_t value, uint32_t item)
{
    if (kind == TRACK_HITS || kind == TRACK_FLAGS)
        return chart_colour(chart, kind == TRACK_HITS ? ROLE_HIT : ROLE_ALARM);
    return kind == TRACK_HANDLING ? handler_colour(chart, value, item)
                                  : chart->palette.statuses[value];
}

/* An unfinished handler is hollow, so that it is not mistaken for a pale crowd of short ones. */
void draw_handler_box(const Chart *chart, const Painter *painter, Box box, Status status,
                      Colour colour)
{
    const int line = chart->metrics.line;
    painter_rounded_box(painter, box, chart->metrics.radius, colour);
    if (status == STATUS_UNFINISHED)
        painter_rounded_box(
            painter,
            (Box){box.left + 2 * line, box.top + 2 * line, box.right, box.bottom - 2 * line}, line,
            chart_colour(chart, ROLE_BACKGROUND));
}

static Colour crowded_backdrop(const Chart *chart, Colour colour)
{
    return colour_mix(chart_colour(chart, ROLE_BACKGROUND), colour, 0.35);
}

void draw_crowded_sample(const Chart *chart, const Painter *painter, Box box)
{
    const Colour colour = chart->palette.statuses[STATUS_BROADCAST];
    painter_box(painter, box, crowded_backdrop(chart, colour));
    painter_box(painter, (Box){box.left, box_middle(box), box.right, box.bottom}, colour);
}

/* Columns in which handlers crowd show how full they are, since none can be told apart. */
static bool is_crowded(const Columns *columns)
{
    uint64_t present = 0;
    for (int x = 0; x < columns->count; x++)
        present += columns->columns[x].present;
    return present > (uint64_t)columns->count / 2 && columns->spans > 2 * present;
}

/* Each column's level is smoothed with those of its neighbours. */
static void find_levels(const Columns *columns, Box band, int *levels)
{
    enum { REACH = 2 };
    float sum = 0;
    for (int x = -REACH; x < columns->count; x++) {
        if (x + REACH < columns->count)
            sum += MIN(columns->columns[x + REACH].filled, 1);
        if (x > REACH)
            sum -= MIN(columns->columns[x - REACH - 1].filled, 1);
        if (x < 0)
            continue;
        const int counted = MIN(x + REACH, columns->count - 1) - MAX(x - REACH, 0) + 1;
        const int height = (int)(sum * (float)box_height(band) / (float)counted + 0.5F);
        levels[x] =
            status_is_fault(columns->columns[x].value) ? band.top : band.bottom - MAX(height, 1);
    }
}

static void draw_crowded(const Chart *chart, const Painter *painter, const Columns *columns,
                         Box band)
{
    g_auto(Strip) strip = strip_new(columns->count);
    find_levels(columns, band, strip.levels);
    Colour colour = COLOUR_UNSET;
    Colour pale = COLOUR_UNSET;
    for (int x = 0; x < columns->count; x++) {
        const Column *column = &columns->columns[x];
        if (!column->present)
            continue;
        const Colour next = handler_colour(chart, column->value, column->item);
        if (next != colour)
            pale = crowded_backdrop(chart, next);
        colour = next;
        strip_set(&strip, x, pale, colour);
    }
    strip_paint(&strip, painter, band);
}

static bool is_clear(const Columns *columns, int from, int to)
{
    for (int x = from; x < MIN(to, columns->count); x++) {
        if (columns->columns[x].present)
            return false;
    }
    return true;
}

static bool must_look_alike(const Column *a, const Column *b, bool is_coloured)
{
    return a->value == b->value && (!is_coloured || a->item == b->item);
}

static void draw_narrow(const Chart *chart, const Painter *painter, const Columns *columns,
                        TrackKind kind, Box band)
{
    const int thinnest = (kind == TRACK_HITS || kind == TRACK_FLAGS ? 4 : 2) * chart->metrics.line;
    for (int x = 0; x < columns->count;) {
        const Column *column = &columns->columns[x];
        int end = x + 1;
        if (column->present) {
            const Colour colour = colour_on_track(chart, kind, column->value, column->item);
            while (end < columns->count && columns->columns[end].present &&
                   (must_look_alike(column, &columns->columns[end], columns->is_coloured) ||
                    colour_on_track(chart, kind, columns->columns[end].value,
                                    columns->columns[end].item) == colour))
                end++;
            /* A lone sliver is widened, where that leaves a gap before the next. */
            if (end - x < thinnest && is_clear(columns, end, x + 3 * thinnest))
                end = x + thinnest;
            painter_box(painter, (Box){band.left + x, band.top, band.left + end, band.bottom},
                        colour);
        }
        x = end;
    }
}

static Box wide_box(const Chart *chart, const Scale *scale, const Span *span, Box band)
{
    return (Box){scale_pixel(scale, span->start), band.top,
                 scale_pixel(scale, span->end) - chart->metrics.line, band.bottom};
}

/* Returns the spans that were drawn as rectangles. */
static GArray *draw_spans(const Chart *chart, const Painter *painter, const Track *track,
                          TrackKind kind, Box band)
{
    g_auto(Columns) columns = columns_gather(chart, track, chart->view, kind, true);
    for (guint i = 0; i < columns.wide->len; i++) {
        const Span *span = &g_array_index(columns.wide, Span, i);
        const Box box = wide_box(chart, &columns.scale, span, band);
        const Colour colour = colour_on_track(chart, kind, span->value, span->item);
        if (kind == TRACK_HANDLING)
            draw_handler_box(chart, painter, box, span->value, colour);
        else
            painter_box(painter, box, colour);
    }
    if (kind == TRACK_HANDLING && is_crowded(&columns))
        draw_crowded(chart, painter, &columns, band);
    else
        draw_narrow(chart, painter, &columns, kind, band);
    return g_steal_pointer(&columns.wide);
}

static void draw_track(const Chart *chart, const Painter *painter, const Track *track,
                       TrackKind kind, Box band)
{
    g_array_unref(draw_spans(chart, painter, track, kind, band));
}

void draw_label(const Chart *chart, const Painter *painter, Text name, Box box, Colour fill)
{
    const int inset = chart->metrics.em / 3;
    const int left = MAX(box.left, chart->plot.left) + inset;
    const int room = MIN(box.right, chart->plot.right) - inset - left;
    const int em = chart->metrics.em;
    /* A name is shortened only while enough of it is left to read. */
    if (room >= em * 5 / 2 || (room >= (int)MIN(name.length, 99) * em / 4 &&
                               fonts_label(chart->fonts, FONT_SMALL, name, 0)->width <= room))
        painter_text(painter, name, left, box_middle(box),
                     (TextStyle){FONT_SMALL, colour_for_text_on(fill), ANCHOR_LEFT, room});
}

static void draw_delivery_label(const Chart *chart, const Painter *painter, DeliveryId id, Box box,
                                Colour fill)
{
    draw_label(chart, painter, run_text(chart->run, run_route(chart->run, id)->name), box, fill);
}

/* The handler's colour stays visible along the edges, so that it still reads as one. */
static Box blocked_band(const Chart *chart, Box band)
{
    const int edge = 2 * chart->metrics.line;
    return (Box){band.left, band.top + edge, band.right, band.bottom - edge};
}

void draw_handler_contents(const Chart *chart, Painter *painter, DeliveryId id, Box box,
                           Colour fill)
{
    const Row *row = timeline_row_of(chart->timeline, run_route(chart->run, id)->to);
    const guint lane = timeline_lane(chart->timeline, id);
    const Box clip = painter->clip;
    g_auto(Columns) blocked =
        columns_gather(chart, row->lanes[lane].blocked, chart->view, TRACK_BLOCKED, false);
    /* A dark fill and a light one would share the label, so the wait is only shown as a band. */
    painter_clip(painter, box_intersection(clip, (Box){box.left, box.bottom - box_height(box) / 4,
                                                       box.right, box.bottom}));
    draw_narrow(chart, painter, &blocked, TRACK_BLOCKED, lane_box(chart, row, lane));
    painter_clip(painter, clip);
    draw_delivery_label(chart, painter, id, box, fill);
}

static void add_filled(const Span *span, void *total)
{
    *(double *)total += span->end == NANOS_FOREVER ? 0 : span->filled;
}

static bool is_mostly_blocked(const Chart *chart, const Lane *lane, const Span *handler)
{
    const Nanos length = MIN(handler->end, chart->run->extent.end) - handler->start;
    double blocked = 0;
    track_visit(lane->blocked, chart->run,
                (Interval){handler->start + 1, handler->start + length - 1},
                (Grain){.any = length / 8}, add_filled, &blocked);
    return blocked > 0.8 * (double)length;
}

void draw_handler_label(const Chart *chart, const Painter *painter, const HandlerLabel *label)
{
    if (label->left == label->handler.left && label->right == label->handler.right) {
        draw_delivery_label(chart, painter, label->id, label->handler, label->fill);
        return;
    }
    Painter within = *painter;
    painter_clip(&within,
                 box_intersection(painter->clip, (Box){label->left, label->handler.top,
                                                       label->right, label->handler.bottom}));
    draw_delivery_label(chart, &within, label->id, label->handler, label->fill);
    painter_clip(&within, painter->clip);
}

/* The next part of a label, up to `right`. */
static void add_label_part(const Chart *chart, const Painter *painter, HandlerLabel *part,
                           int right, Colour fill, GArray *labels)
{
    if (right <= part->left)
        return;
    part->right = right;
    part->fill = fill;
    if (labels)
        g_array_append_vals(labels, part, 1);
    else
        draw_handler_label(chart, painter, part);
    part->left = right;
}

static void draw_lane(const Chart *chart, const Painter *painter, const Lane *lane, Box band,
                      GArray *labels)
{
    g_autoptr(GArray) handlers = draw_spans(chart, painter, lane->handling, TRACK_HANDLING, band);
    g_autoptr(GArray) waits =
        draw_spans(chart, painter, lane->blocked, TRACK_BLOCKED, blocked_band(chart, band));
    const Scale scale = scale_of(chart, chart->view);
    for (guint i = 0, next_wait = 0; i < handlers->len; i++) {
        const Span *span = &g_array_index(handlers, Span, i);
        const Box box = wide_box(chart, &scale, span, band);
        const bool pale = span->value == STATUS_UNFINISHED ||
                          (lane->blocked && is_mostly_blocked(chart, lane, span));
        const Colour fill = pale ? chart_colour(chart, ROLE_BACKGROUND)
                                 : handler_colour(chart, span->value, span->item);
        HandlerLabel part = {.id = span->item, .handler = box, .left = box.left};
        /* Where a label crosses a wait, it takes the colour that can be read there. */
        for (; next_wait < waits->len && g_array_index(waits, Span, next_wait).start < span->end;
             next_wait++) {
            const Box wait = wide_box(chart, &scale, &g_array_index(waits, Span, next_wait), band);
            add_label_part(chart, painter, &part, wait.left, fill, labels);
            add_label_part(chart, painter, &part, wait.right,
                           chart->palette.statuses[STATUS_WAITING], labels);
        }
        add_label_part(chart, painter, &part, box.right, fill, labels);
    }
}

int queue_bars(const RowLayout *layout, uint32_t depth)
{
    const uint64_t bars = (uint64_t)layout->bars;
    const uint64_t deepest = MAX(layout->visible_depth, bars);
    return deepest == 0 ? 0 : (int)MIN((depth * bars + deepest - 1) / deepest, bars);
}

/* The inverse of queue_bars. */
static uint32_t least_depth_for(const RowLayout *layout, uint32_t bar)
{
    const uint64_t bars = (uint64_t)layout->bars;
    return (uint32_t)((bar - 1) * MAX(layout->visible_depth, bars) / bars + 1);
}

/* One bar for each waiting message, or for several if the queue is deeper than there is room. */
static void draw_queue(const Chart *chart, const Painter *painter, const Row *row)
{
    g_auto(Columns) columns = columns_gather(chart, row->queue, chart->view, TRACK_QUEUE, false);
    RowLayout *layout = row_layout(chart, row);
    layout->visible_depth = 0;
    for (int x = 0; x < columns.count; x++)
        layout->visible_depth = MAX(layout->visible_depth, columns.columns[x].value);

    const Box box = queue_box(chart, row);
    const uint32_t bars = (uint32_t)queue_bars(layout, layout->visible_depth);
    for (uint32_t bar = 1; bar <= bars; bar++) {
        const int top = box.bottom - (int)bar * chart->metrics.bar_pitch;
        const uint32_t least = least_depth_for(layout, bar);
        for (int x = 0; x < columns.count; x++) {
            const int start = x;
            while (x < columns.count && columns.columns[x].value >= least)
                x++;
            if (x > start)
                painter_box(painter,
                            (Box){box.left + start, top,
                                  box.left + MAX(x, start + chart->metrics.line),
                                  top + chart->metrics.bar_height},
                            chart_colour(chart, ROLE_QUEUE));
        }
    }
}

static Box middle_of(Box band, int height)
{
    const int top = box_middle(band) - height / 2;
    return (Box){band.left, top, band.right, top + height};
}

void draw_row(const Chart *chart, const Painter *painter, const Row *row, GArray *labels)
{
    const Box first_lane = lane_box(chart, row, 0);
    const int lane_height = chart->metrics.lane_height;
    draw_cones(chart, painter, row);
    draw_queue(chart, painter, row);
    draw_track(chart, painter, row->awaiting, TRACK_AWAITING,
               middle_of(first_lane, lane_height / 3));
    for (guint lane = 0; lane < row->lane_count; lane++)
        draw_lane(chart, painter, &row->lanes[lane], lane_box(chart, row, lane), labels);
    draw_track(chart, painter, row->sends, TRACK_SENDS,
               middle_of(first_lane, row->lane_count > 0 ? lane_height / 3 : lane_height * 2 / 3));
    const int underline = fault_marks_y(chart, row);
    Box under = {first_lane.left, underline, first_lane.right, underline + 3 * chart->metrics.line};
    draw_track(chart, painter, hits_track(chart, row), TRACK_HITS, under);
    /* Flags reach lower than hits, so that both show. */
    under.top += chart->hits.matches ? 3 * chart->metrics.line : 0;
    under.bottom += 2 * chart->metrics.line;
    draw_track(chart, painter, flags_track(chart, row), TRACK_FLAGS, under);
}
