/* The selected delivery: its rectangle, and the way that it took from sender to receiver. */
#include "analysis/lineage.h"
#include "draw/chart_parts.h"

bool chart_delivery_box(Chart *chart, DeliveryId id, Box *box)
{
    chart_lay_out(chart);
    const Deliveries *all = &chart->run->deliveries;
    const Row *row = shown_row_of(chart, run_route(chart->run, id)->to);
    if (!row)
        return false;
    const Scale scale = scale_of(chart, chart->view);
    const Metrics *metrics = &chart->metrics;
    if (!span_was_started(all, id)) {
        const int x = scale_pixel(&scale, within_run(chart, span_queued(all, id).end));
        const int y = fault_marks_y(chart, row);
        const int reach = metrics->mark + metrics->line;
        *box = (Box){x - reach, y - reach, x + reach, y + reach};
        return true;
    }
    const Interval handling = span_handling(all, id);
    *box = lane_box(chart, row, timeline_lane(chart->timeline, id));
    box->left = scale_pixel(&scale, handling.start);
    box->right =
        MAX(scale_pixel(&scale, handling.end) - metrics->line, box->left + 2 * metrics->line);
    return true;
}

/* The lane of the handler that sent it, else the sender's first. */
static bool sender_lane(const Chart *chart, DeliveryId id, Box *lane)
{
    const Run *run = chart->run;
    const Symbol sender = run_route(run, id)->from;
    const Row *row = sender == SYMBOL_NONE ? NULL : shown_row_of(chart, sender);
    if (!row)
        return false;
    const DeliveryId parent = delivery_parent(&run->deliveries, id);
    const bool from_handler = parent != DELIVERY_NONE && run_route(run, parent)->to == sender;
    *lane = lane_box(chart, row, from_handler ? timeline_lane(chart->timeline, parent) : 0);
    return true;
}

static int edge_facing(Box box, int y)
{
    return y < box_middle(box) ? box.top : box.bottom;
}

/* The height at which a message is shown waiting: just above the queue's bars. */
static int waiting_y(const Chart *chart, const Row *row)
{
    const Box queue = queue_box(chart, row);
    const RowLayout *layout = row_layout(chart, row);
    const int bars = queue_bars(layout, layout->visible_depth) * chart->metrics.bar_pitch;
    return MAX(queue.bottom - MAX(bars + 3 * chart->metrics.line, chart->metrics.em),
               MIN(chart->plot.top + chart->metrics.line, queue.bottom));
}

static size_t arrows_of(Chart *chart, DeliveryId id, Arrow arrows[ARROW_LIMIT])
{
    Box target;
    Box source;
    if (id == DELIVERY_NONE || !chart_delivery_box(chart, id, &target) ||
        !sender_lane(chart, id, &source))
        return 0;
    const Deliveries *all = &chart->run->deliveries;
    const Scale scale = scale_of(chart, chart->view);
    const Route *route = run_route(chart->run, id);
    const int sent_x = scale_pixel(&scale, delivery_position(all, id, STAGE_SENT));
    const int taken_x = span_was_started(all, id) ? target.left : (target.left + target.right) / 2;
    const bool same_lane = source.top == target.top;
    size_t count = 0;

    if (span_was_queued(all, id) || same_lane) {
        const int y = waiting_y(chart, shown_row_of(chart, route->to));
        /* A message to oneself that is taken at once still makes a visible loop. */
        const int from_x =
            route->from == route->to ? MIN(sent_x, taken_x - chart->metrics.padding) : sent_x;
        arrows[count++] = (Arrow){ARROW_SEND, from_x, edge_facing(source, y), from_x, y, false};
        arrows[count++] = (Arrow){
            span_was_queued(all, id) ? ARROW_WAIT : ARROW_SEND, from_x, y, taken_x, y, false};
        arrows[count++] = (Arrow){ARROW_TAKE, taken_x, y, taken_x, target.top, true};
    } else {
        arrows[count++] = (Arrow){ARROW_SEND,
                                  sent_x,
                                  edge_facing(source, target.top),
                                  sent_x,
                                  edge_facing(target, source.top),
                                  true};
    }
    if (delivery_outcome(all, id) == OUTCOME_REPLIED && !same_lane)
        arrows[count++] = (Arrow){ARROW_REPLY,
                                  target.right,
                                  edge_facing(target, source.top),
                                  target.right,
                                  edge_facing(source, target.top),
                                  true};
    return count;
}

size_t chart_arrows(Chart *chart, Arrow arrows[ARROW_LIMIT])
{
    chart_lay_out(chart);
    return arrows_of(chart, chart->selected, arrows);
}

/* There may be hundreds of these, so their lines, which are all straight, are drawn as boxes. */
static void draw_thin_arrow(const Chart *chart, const Painter *painter, const Arrow *arrow)
{
    const Metrics *metrics = &chart->metrics;
    const Colour colour = chart_colour(chart, ROLE_MUTED);
    const Box box = box_intersection(
        painter->clip, (Box){MIN(arrow->from_x, arrow->to_x), MIN(arrow->from_y, arrow->to_y),
                             MAX(arrow->from_x, arrow->to_x) + metrics->line,
                             MAX(arrow->from_y, arrow->to_y) + metrics->line});
    if (box_width(box) == 0 || box_height(box) == 0)
        return;
    const int dash = arrow->kind == ARROW_WAIT ? 3 * metrics->line : box_width(box);
    for (int x = box.left; x < box.right; x += 2 * dash)
        painter_box(painter, (Box){x, box.top, MIN(x + dash, box.right), box.bottom}, colour);
    const bool down = arrow->to_y >= arrow->from_y;
    const double head = metrics->mark * 0.65;
    if (arrow->has_head)
        painter_mark(painter, down ? MARK_TRIANGLE_DOWN : MARK_TRIANGLE_UP,
                     arrow->to_x + 0.5 * metrics->line, arrow->to_y + (down ? -head : head), head,
                     colour);
}

static Colour emphasised_colour(const Chart *chart, DeliveryId id)
{
    const Status status = span_status(chart->run, id);
    const Colour own = handler_colour(chart, status, id);
    return own == chart->theme->statuses[STATUS_BROADCAST] ? chart_colour(chart, ROLE_ACCENT) : own;
}

static void draw_related(Chart *chart, Painter *painter)
{
    const GArray *related = chart->trace.related;
    for (guint i = 0; related && i < related->len; i++) {
        const DeliveryId id = g_array_index(related, DeliveryId, i);
        Box box;
        if (!delivery_exists(&chart->run->deliveries, id) || scene_hides(chart->scene, id) ||
            !chart_delivery_box(chart, id, &box))
            continue;
        if (span_was_started(&chart->run->deliveries, id) &&
            box_width(box_intersection(box, painter->clip)) > 0) {
            painter_rounded_box(painter, box, chart->metrics.radius, emphasised_colour(chart, id));
            draw_handler_contents(chart, painter, id, box, emphasised_colour(chart, id));
        }
        Arrow arrows[ARROW_LIMIT];
        for (size_t count = arrows_of(chart, id, arrows); count-- > 0;)
            draw_thin_arrow(chart, painter, &arrows[count]);
    }
}

static void draw_arrow(const Chart *chart, const Painter *painter, const Arrow *arrow)
{
    cairo_t *cr = painter->cr;
    const Metrics *metrics = &chart->metrics;
    const Colour colour = arrow->kind == ARROW_REPLY ? chart->palette.statuses[STATUS_QUERY]
                                                     : chart_colour(chart, ROLE_TEXT);
    const double centre = 0.5 * metrics->line;
    const double head = metrics->mark * 0.85;
    const double toward = arrow->to_y >= arrow->from_y ? 1 : -1;
    const double dash = 3.0 * metrics->line;
    /* Dashes far outside the plot would still be worked out one by one. */
    const int left = chart->plot.left - metrics->em;
    const int right = chart->plot.right + metrics->em;
    const double to_x = CLAMP(arrow->to_x, left, right) + centre;
    painter_use_colour(cr, colour, 1);
    cairo_set_line_width(cr, 1.5 * metrics->line);
    cairo_set_dash(cr, &dash, arrow->kind == ARROW_WAIT, 0);
    cairo_move_to(cr, CLAMP(arrow->from_x, left, right) + centre, arrow->from_y);
    cairo_line_to(cr, to_x, arrow->to_y - (arrow->has_head ? toward * head : 0));
    cairo_stroke(cr);
    if (arrow->has_head)
        painter_mark(painter, toward > 0 ? MARK_TRIANGLE_DOWN : MARK_TRIANGLE_UP, to_x,
                     arrow->to_y - toward * head * 1.2, head, colour);
}

static void label_arrow(const Chart *chart, const Painter *painter, const Arrow *arrow)
{
    const Metrics *metrics = &chart->metrics;
    const int left = MAX(arrow->from_x, chart->plot.left);
    const int right = MIN(arrow->to_x, chart->plot.right);
    const Colour patch = chart_colour(chart, ROLE_BACKGROUND);
    TextStyle style = {FONT_SMALL_BOLD, chart_colour(chart, ROLE_TEXT), ANCHOR_LEFT, 0};
    if (left > right)
        return;
    if (arrow->kind == ARROW_REPLY) {
        style.colour = chart->palette.statuses[STATUS_QUERY];
        painter_badge(painter, text_of("reply"), right + metrics->padding,
                      (arrow->from_y + arrow->to_y) / 2, style, patch);
    } else if (arrow->kind == ARROW_WAIT) {
        const Interval waited = span_waited(chart->run, chart->selected);
        const bool ended = run_queued(chart->run, chart->selected) != NANOS_UNKNOWN;
        g_autofree char *text =
            chart->run->axis != AXIS_TIME || waited.end == waited.start
                ? g_strdup("queued")
                : g_strdup_printf("queued %s%s", ended ? "" : "at least ",
                                  nanos_as_duration(waited.end - waited.start).text);
        const bool fits =
            fonts_label(chart->fonts, style.style, text_of(text), 0)->width + 2 * metrics->em <
            right - left;
        style.anchor = fits ? ANCHOR_CENTRE : ANCHOR_LEFT;
        painter_badge(painter, text_of(text), fits ? (left + right) / 2 : right + metrics->padding,
                      MAX(arrow->from_y, chart->plot.top + metrics->em * 2 / 3), style, patch);
    }
}

/* Between two carriers of a payload field, the time for which a module kept it. */
static void draw_holding(Chart *chart, Painter *painter, DeliveryId taken, DeliveryId passed_on)
{
    const Deliveries *all = &chart->run->deliveries;
    const Metrics *metrics = &chart->metrics;
    Box box;
    if (!delivery_exists(all, taken) || !delivery_exists(all, passed_on) ||
        !chart_delivery_box(chart, taken, &box))
        return;
    const Scale scale = scale_of(chart, chart->view);
    const int left = MAX(box.right, chart->plot.left);
    const int right =
        MIN(scale_pixel(&scale, delivery_position(all, passed_on, STAGE_SENT)), chart->plot.right);
    if (right - left < metrics->em)
        return;
    const int y = box.bottom + metrics->padding;
    draw_arrow(chart, painter, &(Arrow){ARROW_WAIT, left, y, right, y, false});
    const TextStyle style = {FONT_SMALL_BOLD, chart_colour(chart, ROLE_TEXT), ANCHOR_RIGHT, 0};
    const Nanos held = lineage_held_between(chart->run, taken, passed_on);
    g_autofree char *text =
        held > 0 ? g_strconcat("held ", nanos_as_duration(held).text, NULL) : g_strdup("held");
    const int width = fonts_label(chart->fonts, style.style, text_of(text), 0)->width;
    const bool fits = right - left > width + 2 * metrics->em;
    painter_badge(painter, text_of(text),
                  fits ? (left + right + width) / 2 : left - metrics->padding, y, style,
                  chart_colour(chart, ROLE_BACKGROUND));
}

static void draw_selected_box(const Chart *chart, Painter *painter, Box box)
{
    const Metrics *metrics = &chart->metrics;
    const Status status = span_status(chart->run, chart->selected);
    const bool started = span_was_started(&chart->run->deliveries, chart->selected);
    Colour fill = emphasised_colour(chart, chart->selected);
    if (!started)
        fill = chart_colour(chart, ROLE_SELECTION);
    const int line = metrics->line;
    painter_rounded_box(painter,
                        (Box){box.left - line, box.top - line, box.right + line, box.bottom + line},
                        metrics->radius + line, chart_colour(chart, ROLE_TEXT));
    painter_rounded_box(painter, box, metrics->radius, fill);
    if (started)
        draw_handler_contents(chart, painter, chart->selected, box, fill);
    else if (status_is_fault(status))
        painter_mark(painter, fault_mark(status), (box.left + box.right) / 2.0, box_middle(box),
                     metrics->mark * 0.8, chart->palette.statuses[status]);
}

void draw_selection(Chart *chart, Painter *painter)
{
    draw_related(chart, painter);
    const GArray *carriers = chart->trace.mode == TRACING_GIVEN ? chart->trace.related : NULL;
    for (guint i = 1; carriers && i < carriers->len; i++)
        draw_holding(chart, painter, g_array_index(carriers, DeliveryId, i - 1),
                     g_array_index(carriers, DeliveryId, i));
    Box box;
    if (chart->selected == DELIVERY_NONE || !chart_delivery_box(chart, chart->selected, &box))
        return;
    draw_selected_box(chart, painter, box);
    Arrow arrows[ARROW_LIMIT];
    const size_t count = chart_arrows(chart, arrows);
    for (size_t i = 0; i < count; i++)
        draw_arrow(chart, painter, &arrows[i]);
    for (size_t i = 0; i < count; i++)
        label_arrow(chart, painter, &arrows[i]);
}
