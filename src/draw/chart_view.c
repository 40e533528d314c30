/* Which stretch of the run is on screen. */
#include "draw/chart_parts.h"

/* Far enough in to tell apart the events of one tick. */
enum { NARROWEST_VIEW_PER_TICK = 2000, NARROWEST_VIEW_IN_LINES = 4 };

static Nanos length_of(Interval interval)
{
    return interval.end - interval.start;
}

static Nanos narrowest_view(const Chart *chart)
{
    if (chart->run && (chart->run->axis == AXIS_TIME || run_is_only_plan(chart->run)))
        return MAX(run_tick(chart->run) / NARROWEST_VIEW_PER_TICK, 100);
    return (chart->run && chart->run->counts_steps ? 1 : NARROWEST_VIEW_IN_LINES) * ORDER_STEP;
}

static Interval with_margin(Interval interval, Nanos margin)
{
    return (Interval){interval.start - margin, interval.end + margin};
}

static Interval with_plan(const Chart *chart, Interval period)
{
    const PlanLayer *plan = chart->plan;
    const Interval asked = chart->run->asked;
    const Interval own = {bounded_sum(plan->extent.start, plan->origin),
                          bounded_sum(MAX(plan->extent.end, plan->extent.start + 1), plan->origin)};
    if (period.start > period.end)
        period = own;
    return (Interval){MAX(MIN(period.start, own.start), asked.start),
                      MIN(MAX(period.end, own.end), asked.end)};
}

Interval whole_view(const Chart *chart)
{
    if (length_of(chart->reach) > 0)
        return chart->reach;
    Interval period = chart->run ? run_period(chart->run) : (Interval){1, 0};
    if (chart->run && chart->plan)
        period = with_plan(chart, period);
    if (period.start > period.end)
        return (Interval){0, NANOS_SECOND};
    return with_margin(period,
                       MAX(chart->run->asked.start > period.start - 1 || run_is_partial(chart->run)
                               ? 0
                               : length_of(period) / 80,
                           narrowest_view(chart) / 2));
}

Nanos live_edge(const Chart *chart, Nanos length)
{
    const Interval whole = whole_view(chart);
    if (!chart->plan)
        return whole.end;
    const Nanos now =
        bounded_sum(MAX(chart->plan->playhead->now, -NANOS_LIMIT), chart->plan->origin);
    return MIN(MAX(MAX(now, chart->run->extent.end) + length / 3, whole.start + length), whole.end);
}

static Interval selected_interval(const Chart *chart)
{
    const Deliveries *all = &chart->run->deliveries;
    const Interval whole = span_whole(all, chart->selected);
    const Interval handling = span_handling(all, chart->selected);
    const Nanos end = handling.end == NANOS_FOREVER ? chart->run->extent.end : handling.end;
    return (Interval){MIN(whole.start, handling.start), MAX(whole.start, end)};
}

/* A delivery with a wild time lies outside the run, and can still be looked at when selected. */
static Interval view_limits(const Chart *chart)
{
    const Interval whole = whole_view(chart);
    if (chart->selected == DELIVERY_NONE)
        return whole;
    const Interval selected = with_margin(selected_interval(chart), length_of(whole) / 100);
    return (Interval){MIN(whole.start, selected.start), MAX(whole.end, selected.end)};
}

Scale scale_of(const Chart *chart, Interval view)
{
    return (Scale){view.start, chart->run ? chart->run->extent.end : 0, chart->plot.left,
                   box_width(chart->plot) / (double)length_of(view)};
}

Interval chart_view(Chart *chart)
{
    chart_lay_out(chart);
    return chart->view;
}

static void place_view(Chart *chart, double start_offset, double length)
{
    const Interval limits = view_limits(chart);
    const double widest = (double)length_of(limits);
    const Nanos width = (Nanos)MIN(MAX(length, (double)narrowest_view(chart)), widest);
    const double offset = (double)(chart->view.start - limits.start) + start_offset;
    const Nanos start = offset <= 0 || offset >= widest - (double)width
                            ? (offset <= 0 ? limits.start : limits.end - width)
                            : chart->view.start + (Nanos)start_offset;
    chart->view = (Interval){start, start + width};
    const Interval whole = whole_view(chart);
    chart->shows_all = chart->view.start == whole.start && chart->view.end == whole.end;
    /* Zooming around the right edge may round to just short of it. */
    const Nanos pixel = width / MAX(box_width(chart->plot), 1);
    chart->follows_end = chart->follows_end && chart->view.end + pixel >= live_edge(chart, width);
}

void chart_set_view(Chart *chart, Interval view)
{
    chart_lay_out(chart);
    const Interval limits = view_limits(chart);
    chart->view.start = CLAMP(view.start, limits.start, limits.end);
    place_view(chart, 0, (double)view.end - (double)view.start);
}

void chart_show_all(Chart *chart)
{
    chart->shows_all = true;
}

bool chart_follows(const Chart *chart)
{
    return chart->follows_end;
}

/* A view of the whole run would go on growing, so it is fixed where it is. */
void chart_follow(Chart *chart, bool follow)
{
    chart_lay_out(chart);
    chart->shows_all = chart->shows_all && (follow || !chart->follows_end);
    chart->follows_end = follow;
}

void chart_centre_on(Chart *chart, Nanos position)
{
    const Nanos length = length_of(chart_view(chart));
    chart_set_view(chart, (Interval){position - length / 2, position - length / 2 + length});
}

void chart_zoom(Chart *chart, double factor, int x)
{
    chart_lay_out(chart);
    const double old_length = (double)length_of(chart->view);
    const double length = MAX(old_length / factor, (double)narrowest_view(chart));
    const double share = (double)(x - chart->plot.left) / box_width(chart->plot);
    place_view(chart, (old_length - length) * CLAMP(share, 0, 1), length);
}

void chart_pan(Chart *chart, double pixels)
{
    chart_lay_out(chart);
    const double length = (double)length_of(chart->view);
    place_view(chart, pixels * length / box_width(chart->plot), length);
}

static Nanos position_in(const Chart *chart, Interval view, int x)
{
    const Scale scale = scale_of(chart, view);
    const int inside = CLAMP(x, chart->plot.left, chart->plot.right);
    return view.start + scale_duration(&scale, inside - chart->plot.left + 0.5);
}

Nanos chart_position_at(Chart *chart, int x)
{
    return position_in(chart, chart_view(chart), x);
}

Nanos chart_overview_position(Chart *chart, int x)
{
    chart_lay_out(chart);
    return position_in(chart, whole_view(chart), x);
}

void chart_reveal_selection(Chart *chart)
{
    const Interval view = chart_view(chart);
    const TokenPlace *place = selected_place(chart);
    if (place)
        reveal_row(chart, plan_layer_row_of(chart->plan, place->token));
    if (place && (place->span.end < view.start || place->span.start > view.end))
        chart_centre_on(chart,
                        place->span.start + MIN(length_of(place->span), length_of(view) / 2) / 2);
    if (chart->selected == DELIVERY_NONE)
        return;
    chart_reveal_module(chart, chart->cursor.module);
    const Interval inner = with_margin(view, -length_of(view) / 100);
    const Interval whole = selected_interval(chart);
    if (chart->cursor.start >= inner.start && chart->cursor.start <= inner.end)
        return;
    const Nanos centre = length_of(whole) < length_of(inner) ? whole.start + length_of(whole) / 2
                                                             : chart->cursor.start;
    chart_centre_on(chart, centre);
}

void chart_frame_selection(Chart *chart)
{
    chart_lay_out(chart);
    const Interval tokens = plan_selection_span(chart);
    if (length_of(chart->range) > 0) {
        chart_set_view(chart, with_margin(chart->range, length_of(chart->range) / 20));
    } else if (chart->selected != DELIVERY_NONE) {
        const Interval selected = selected_interval(chart);
        chart_set_view(chart,
                       with_margin(selected, MAX(length_of(selected), narrowest_view(chart))));
        chart_reveal_selection(chart);
    } else if (tokens.start <= tokens.end) {
        chart_set_view(chart,
                       with_margin(tokens, MAX(length_of(tokens) / 4, run_tick(chart->run))));
        chart_reveal_selection(chart);
    }
}

Interval chart_range(const Chart *chart)
{
    return chart->range;
}

void chart_set_range(Chart *chart, Interval range)
{
    const Interval limits = view_limits(chart);
    const Nanos start = CLAMP(range.start, limits.start, limits.end);
    const Nanos end = CLAMP(range.end, limits.start, limits.end);
    chart->range = (Interval){MIN(start, end), MAX(start, end)};
}

Caption chart_range_caption(const Chart *chart)
{
    Caption caption = {{0}};
    if (!chart->run || length_of(chart->range) == 0)
        return caption;
    const Nanos tick = run_tick(chart->run);
    const Nanos ticks = (length_of(chart->range) + tick / 2) / tick;
    if (run_is_only_plan(chart->run))
        caption = plan_time_caption(ticks * tick);
    else if (chart->run->axis != AXIS_TIME)
        g_snprintf(caption.text, sizeof caption.text, "%s %s%s",
                   count_as_caption((uint64_t)ticks).text, run_order_unit(chart->run),
                   ticks == 1 ? "" : "s");
    else
        g_snprintf(caption.text, sizeof caption.text, "%s%s", ticks == 0 ? "under " : "",
                   nanos_as_duration(MAX(ticks, 1) * tick).text);
    return caption;
}
