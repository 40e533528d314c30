/* What is under the pointer, and moving the selection from one event to the next. */
#include "draw/chart_parts.h"

/* The nearest span so far, and how far it is from a position. */
typedef struct {
    Span span;
    Nanos distance;
} Nearest;

static void consider(const Chart *chart, const Track *track, Nanos position, Nearest *nearest)
{
    static const Direction directions[] = {DIRECTION_BACK, DIRECTION_FORWARD};
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
        Span span = {0};
        track_find(track, chart->run, position, UINT32_MAX, directions[i], &span);
        if (span.count == 0)
            continue;
        const Nanos distance =
            span.start > position ? span.start - position : position - MIN(span.end, position);
        if (distance < nearest->distance)
            *nearest = (Nearest){span, distance};
    }
}

/* Marks beyond the run's ends are drawn at those ends. */
static void consider_marks(const Chart *chart, const Track *track, Nanos position, Nearest *nearest)
{
    consider(chart, track, position, nearest);
    const Nanos ends[] = {chart->run->extent.start, chart->run->extent.end};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        Span span = {0};
        track_find(track, chart->run, ends[i], UINT32_MAX,
                   i == 0 ? DIRECTION_BACK : DIRECTION_FORWARD, &span);
        if (span.count > 0 && ABS(position - ends[i]) < nearest->distance)
            *nearest = (Nearest){span, ABS(position - ends[i])};
    }
}

static Nearest within_pixels(const Chart *chart, int pixels)
{
    const Scale scale = scale_of(chart, chart->view);
    return (Nearest){.distance = scale_duration(&scale, pixels) + 1};
}

static bool hit_delivery(const Nearest *nearest, ChartHit *hit)
{
    if (nearest->span.count == 0)
        return false;
    hit->part = PART_DELIVERY;
    hit->delivery = nearest->span.item;
    hit->start = nearest->span.start;
    return true;
}

static bool hit_queue(const Chart *chart, int y, ChartHit *hit)
{
    const Row *row = hit->row;
    const RowLayout *layout = row_layout(chart, row);
    const int bar = (queue_box(chart, row).bottom - 1 - y) / chart->metrics.bar_pitch + 1;
    Nearest nearest = within_pixels(chart, 2 * chart->metrics.line);
    consider(chart, row->queue, hit->position, &nearest);
    const uint32_t depth = nearest.span.value;
    /* Bars are thin, so the space just above the top one counts as that one. */
    if (nearest.span.count == 0 || bar > queue_bars(layout, depth) + 1)
        return false;
    const uint64_t place =
        (uint64_t)bar * MAX(layout->visible_depth, (uint32_t)layout->bars) / (uint64_t)layout->bars;
    hit->depth = depth;
    hit->place = (uint32_t)MIN(place, depth);
    hit->delivery = track_queue_member(row->queue, chart->run, nearest.span.start, hit->place);
    if (hit->delivery == DELIVERY_NONE)
        return false;
    hit->part = PART_QUEUE;
    hit->start = span_queued(&chart->run->deliveries, hit->delivery).end;
    return true;
}

static bool hit_fault(const Chart *chart, int y, ChartHit *hit)
{
    Nearest nearest = within_pixels(chart, chart->metrics.mark);
    if (ABS(y - fault_marks_y(chart, hit->row)) <= chart->metrics.mark)
        consider_marks(chart, hit->row->faults, hit->position, &nearest);
    return hit_delivery(&nearest, hit);
}

static bool hit_lanes(const Chart *chart, int y, ChartHit *hit)
{
    const Metrics *metrics = &chart->metrics;
    const Row *row = hit->row;
    const int below_top = MAX(y - lane_box(chart, row, 0).top, 0);
    const guint lane = MIN((guint)(below_top / (metrics->lane_height + metrics->lane_gap)),
                           MAX(row->lane_count, 1) - 1);
    Nearest nearest = within_pixels(chart, 6 * metrics->line);
    if (hit->position > chart->run->extent.end + nearest.distance)
        return false;
    consider(chart, row->lanes[lane].handling, hit->position, &nearest);
    if (lane == 0) {
        consider(chart, row->sends, hit->position, &nearest);
        if (nearest.span.count == 0)
            consider(chart, row->awaiting, hit->position, &nearest);
    }
    return hit_delivery(&nearest, hit);
}

static void hit_module_event(const Chart *chart, ChartHit *hit)
{
    Nearest nearest = within_pixels(chart, 3 * chart->metrics.mark);
    consider_marks(chart, hit->row->events, hit->position, &nearest);
    if (nearest.span.count > 0) {
        hit->part = PART_MODULE_EVENT;
        hit->event = &g_array_index(chart->run->module_events, ModuleEvent, nearest.span.item);
    }
}

static void hit_row(const Chart *chart, int y, ChartHit *hit)
{
    const int lanes_top = lane_box(chart, hit->row, 0).top;
    if (y < lanes_top && hit_queue(chart, y, hit))
        return;
    if (y >= lanes_top - chart->metrics.padding && !hit_fault(chart, y, hit) &&
        !hit_lanes(chart, y, hit))
        hit_module_event(chart, hit);
}

ChartHit chart_hit(Chart *chart, int x, int y)
{
    ChartHit hit = {.position = chart_position_at(chart, x)};
    if (!chart_has_rows(chart))
        return hit;
    if (box_holds(chart->overview, x, y))
        return (ChartHit){.part = PART_OVERVIEW, .position = chart_overview_position(chart, x)};
    if (box_holds(chart->ruler, x, y)) {
        hit.index = bookmark_at(chart, x);
        hit.part = hit.index >= 0 ? PART_BOOKMARK : PART_RULER;
        hit.part = is_at_now(chart, x, y) ? PART_NOW : hit.part;
    }
    if (y < chart->plot.top || y >= chart->plot.bottom)
        return hit;
    const guint index = band_index_at(chart, y);
    const Band *band = index < chart->bands->len ? band_at(chart, index) : &(Band){0};
    if (band->group && (x < chart->plot.left || band->count == 0)) {
        hit.part = PART_GROUP;
        hit.index = (int)(band->group - &g_array_index(chart->scene->view->groups, RowGroup, 0));
        return hit;
    }
    hit.part = x >= chart->plot.left ? PART_ROW : PART_NOTHING;
    for (guint i = 0; i < band->count && hit.delivery == DELIVERY_NONE && hit.token == TOKEN_NONE;
         i++) {
        hit.row = chart->shown->pdata[band->first + i];
        if (x < chart->plot.left)
            hit.part = PART_MODULE;
        else if (hit.row->plan_timeline > 0)
            hit_token(chart, y, &hit);
        else
            hit_row(chart, y, &hit);
    }
    return hit;
}

DeliveryId chart_selection(const Chart *chart)
{
    return chart->run && delivery_exists(&chart->run->deliveries, chart->selected) ? chart->selected
                                                                                   : DELIVERY_NONE;
}

void chart_select(Chart *chart, DeliveryId id)
{
    chart->selected = id;
    if (chart->plan)
        chart->plan->selected = TOKEN_NONE;
    if (id == DELIVERY_NONE)
        return;
    const Deliveries *all = &chart->run->deliveries;
    const Nanos start =
        span_was_started(all, id) ? span_handling(all, id).start : span_queued(all, id).end;
    chart->cursor = (Cursor){run_route(chart->run, id)->to,
                             start == NANOS_FOREVER ? chart->run->extent.end : start};
}

void chart_select_hit(Chart *chart, const ChartHit *hit)
{
    chart_select(chart, hit->delivery);
    chart_select_token(chart, hit->token);
    if (hit->part == PART_DELIVERY)
        chart->cursor = (Cursor){hit->row->module, hit->start};
}

/* A row's events are its handlers, its sends, and its deliveries that went wrong unhandled. */
static Span neighbour(const Chart *chart, const Row *row, Nanos start, uint32_t item,
                      Direction direction)
{
    Span found = {0};
    for (guint lane = 0; lane < row->lane_count; lane++)
        track_find(row->lanes[lane].handling, chart->run, start, item, direction, &found);
    track_find(row->sends, chart->run, start, item, direction, &found);
    for (;;) {
        Span fault = found;
        track_find(row->faults, chart->run, start, item, direction, &fault);
        const bool is_nearer = fault.count > 0 && (found.count == 0 || fault.start != found.start ||
                                                   fault.item != found.item);
        if (!is_nearer)
            return found;
        if (!span_was_started(&chart->run->deliveries, fault.item))
            return fault;
        start = fault.start;
        item = fault.item;
    }
}

static bool step_to(Chart *chart, const Row *row, Span span)
{
    if (span.count == 0)
        return false;
    chart_select(chart, span.item);
    chart->cursor = (Cursor){row->module, span.start};
    return true;
}

static bool step_near(Chart *chart, const Row *row, Nanos position)
{
    if (row->plan_timeline > 0)
        return step_to_token_near(chart, row, position);
    const Span before = neighbour(chart, row, position, UINT32_MAX, DIRECTION_BACK);
    const Span after = neighbour(chart, row, position, UINT32_MAX, DIRECTION_FORWARD);
    const bool before_is_nearer =
        after.count == 0 ||
        (before.count > 0 && position - MIN(before.end, position) <= after.start - position);
    return step_to(chart, row, before_is_nearer ? before : after);
}

static const Row *cursor_row(const Chart *chart)
{
    return chart->selected == DELIVERY_NONE ? NULL : shown_row_of(chart, chart->cursor.module);
}

bool chart_step_across(Chart *chart, Direction direction)
{
    chart_lay_out(chart);
    const Row *row = cursor_row(chart);
    Nanos position = row ? chart->cursor.start : chart->view.start;
    const TokenPlace *place = selected_place(chart);
    if (place) {
        row = plan_layer_row_of(chart->plan, place->token);
        position = MAX(place->span.start + 1, MIN(chart->view.start, place->span.end));
    }
    /* With nothing selected, any step begins at the top left of the view. */
    const int step = row ? (int)direction : 1;
    const guint top = band_index_at(chart, chart->plot.top);
    int index = top < chart->bands->len ? (int)band_at(chart, top)->first : 0;
    if (row)
        index = (int)row_layout(chart, row)->place + step;
    for (; index >= 0 && index < (int)chart->shown->len; index += step) {
        if (step_near(chart, chart->shown->pdata[index], position))
            return true;
    }
    return false;
}

bool chart_step_along(Chart *chart, Direction direction)
{
    chart_lay_out(chart);
    if (selected_place(chart))
        return step_to_next_token(chart, selected_place(chart), direction);
    const Row *row = cursor_row(chart);
    if (!row)
        return chart_step_across(chart, direction);
    return step_to(chart, row,
                   neighbour(chart, row, chart->cursor.start, chart->selected, direction));
}
