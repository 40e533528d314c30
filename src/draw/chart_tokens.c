/* A plan's row: its tokens, how uncertain each is, and where it was planned. */
#include "draw/chart_parts.h"

static bool is_trouble(TokenStatus status)
{
    return status >= TOKEN_AT_RISK;
}

Colour token_colour(const Chart *chart, TokenStatus status)
{
    switch (status) {
    case TOKEN_PENDING:
        return chart_colour(chart, ROLE_PENDING);
    case TOKEN_COMPLETED:
        return chart_colour(chart, ROLE_COMPLETED);
    case TOKEN_ACTIVE:
        return chart->theme->statuses[STATUS_BROADCAST];
    case TOKEN_AT_RISK:
        return chart_colour(chart, ROLE_ALARM_BACKGROUND);
    case TOKEN_VIOLATED:
        return colour_mix(chart_colour(chart, ROLE_BACKGROUND), chart_colour(chart, ROLE_ALARM),
                          0.35);
    default:
        return chart_colour(chart, ROLE_ALARM);
    }
}

static void draw_dashed_outline(const Chart *chart, const Painter *painter, Box box, int thickness,
                                Colour colour)
{
    const int dash = 4 * chart->metrics.line;
    const int pitch = dash * 7 / 4;
    const int skipped = MAX(painter->clip.left - box.left, 0) / pitch * pitch;
    for (int x = box.left + skipped; x < MIN(box.right, painter->clip.right); x += pitch) {
        const int end = MIN(x + dash, box.right);
        painter_box(painter, (Box){x, box.top, end, box.top + thickness}, colour);
        painter_box(painter, (Box){x, box.bottom - thickness, end, box.bottom}, colour);
    }
    for (int y = box.top; y < box.bottom; y += pitch) {
        const int end = MIN(y + dash, box.bottom);
        painter_box(painter, (Box){box.left, y, box.left + thickness, end}, colour);
        painter_box(painter, (Box){box.right - thickness, y, box.right, end}, colour);
    }
}

/* Trouble has an outline or a mark of its own, so that colour is not its only sign. */
void draw_token_box(const Chart *chart, const Painter *painter, Box box, TokenStatus status,
                    Colour fill)
{
    const Metrics *metrics = &chart->metrics;
    const Colour alarm = chart_colour(chart, ROLE_ALARM);
    const int edge = box_height(box) > metrics->em ? 2 * metrics->line : metrics->line;
    painter_rounded_box(painter, box, metrics->radius, status == TOKEN_VIOLATED ? alarm : fill);
    if (status == TOKEN_VIOLATED && box_width(box) > 2 * edge)
        painter_rounded_box(
            painter, (Box){box.left + edge, box.top + edge, box.right - edge, box.bottom - edge},
            metrics->line, fill);
    if (status == TOKEN_AT_RISK)
        draw_dashed_outline(chart, painter, box, edge, alarm);
    if (status == TOKEN_FAILED && box_width(box) >= 2 * metrics->mark)
        painter_mark(painter, MARK_CROSS, box.right - MIN(box_width(box), box_height(box)) / 2.0,
                     box_middle(box), metrics->mark * 0.6, colour_for_text_on(fill));
}

Box token_box(const Chart *chart, const TokenPlace *place)
{
    const Scale scale = scale_of(chart, chart->view);
    Box box = lane_box(chart, plan_layer_row_of(chart->plan, place->token), place->lane);
    box.left = scale_pixel(&scale, place->span.start);
    box.right = MAX(scale_pixel(&scale, place->span.end) - chart->metrics.line,
                    box.left + 4 * chart->metrics.line);
    return box;
}

static Colour fill_of(const Chart *chart, const TokenPlace *place)
{
    const Token *token = plan_token(chart->plan->playhead->plan, place->token);
    if (place->status == TOKEN_FAILED && token->ending == ENDING_WITHDRAWN)
        return chart_colour(chart, ROLE_ACTIVITY);
    return place->colour == COLOUR_UNSET || is_trouble(place->status)
               ? token_colour(chart, place->status)
               : place->colour;
}

void draw_whisker(const Chart *chart, const Painter *painter, int left, int right, int y,
                  Colour colour)
{
    const int line = chart->metrics.line;
    painter_box(painter, (Box){left, y, right, y + line}, colour);
    painter_box(painter, (Box){left, y - 2 * line, left + line, y + 3 * line}, colour);
    painter_box(painter, (Box){right - line, y - 2 * line, right, y + 3 * line}, colour);
}

/* From the earliest to the latest time; without a latest, it ends in an arrow. */
static void draw_leeway(const Chart *chart, const Painter *painter, PointId point, int x, int y)
{
    const Range window = playhead_window(chart->plan->playhead, point);
    const Colour colour = chart_colour(chart, ROLE_MUTED);
    const Scale scale = scale_of(chart, chart->view);
    if (window.high == NANOS_FOREVER) {
        painter_box(painter, (Box){x, y, x + chart->metrics.em, y + chart->metrics.line}, colour);
        painter_mark(painter, MARK_TRIANGLE_RIGHT, x + chart->metrics.em,
                     y + 0.5 * chart->metrics.line, chart->metrics.mark * 0.5, colour);
        return;
    }
    const int right = scale_pixel(&scale, bounded_sum(window.high, chart->plan->origin));
    if (right > x + 2 * chart->metrics.line)
        draw_whisker(chart, painter, x, right, y, colour);
}

static void draw_expectations(const Chart *chart, const Painter *painter, TokenId id, Box box)
{
    const Playhead *playhead = chart->plan->playhead;
    const Token *token = plan_token(playhead->plan, id);
    const PlanTimeline *timeline = plan_timeline(playhead->plan, token->timeline);
    const int line = chart->metrics.line;
    if (token->planned.start != NANOS_UNKNOWN) {
        const Scale scale = scale_of(chart, chart->view);
        const int left =
            scale_pixel(&scale, bounded_sum(token->planned.start, chart->plan->origin));
        const int right = scale_pixel(&scale, bounded_sum(token->planned.end, chart->plan->origin));
        painter_box(painter,
                    (Box){left, box.bottom + line, MAX(right - line, left + 4 * line),
                          box.bottom + 4 * line},
                    chart_colour(chart, ROLE_MUTED));
        return;
    }
    /* A start that meets the end before it has that one's whisker. */
    const bool meets = timeline->ordered && token->previous != TOKEN_NONE &&
                       timeline->gap.low == timeline->gap.high;
    if (!meets && !playhead_is_fixed(playhead, point_of(id, EDGE_START)))
        draw_leeway(chart, painter, point_of(id, EDGE_START), box.left, box.top - 4 * line);
    const int level = timeline->ordered ? (int)(token->place % 2) : 0;
    if (!playhead_is_fixed(playhead, point_of(id, EDGE_END)))
        draw_leeway(chart, painter, point_of(id, EDGE_END), box.right,
                    box.bottom + (3 + 5 * level) * line);
}

void draw_token(const Chart *chart, const Painter *painter, const TokenPlace *place, Box box)
{
    const Colour fill = fill_of(chart, place);
    draw_token_box(chart, painter, box, place->status, fill);
    if (place->status == TOKEN_FAILED)
        box.right -= chart->metrics.em;
    Text value = run_text(chart->run, plan_token(chart->plan->playhead->plan, place->token)->value);
    /* Where next to nothing of the parameters would show, the bare name says more. */
    const char *parameters =
        value.length > 1 ? memchr(value.bytes + 1, '(', value.length - 1) : NULL;
    if (parameters) {
        const Text name = {.bytes = value.bytes, .length = (size_t)(parameters - value.bytes)};
        if (fonts_label(chart->fonts, FONT_SMALL, name, 0)->width + 3 * chart->metrics.em >
            box_width(box))
            value = name;
    }
    draw_label(chart, painter, value, box, fill);
}

static void draw_hit_mark(const Chart *chart, const Painter *painter, Box box)
{
    const int line = chart->metrics.line;
    painter_box(painter, (Box){box.left, box.bottom + line, box.right, box.bottom + 4 * line},
                chart_colour(chart, ROLE_HIT));
}

/* In a column, `item` is the colour, and `filled` tells of a hit. */
static void draw_slivers(const Chart *chart, const Painter *painter, const Column *columns,
                         Box band)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int x = 0; x < box_width(chart->plot); x++) {
            if (!columns[x].present || is_trouble(columns[x].value) != (pass == 1))
                continue;
            const Box box = {band.left + x, band.top,
                             band.left + x + (pass == 1 ? 2 * chart->metrics.line : 1),
                             band.bottom};
            painter_box(painter, box, columns[x].item);
            if (columns[x].filled > 0)
                draw_hit_mark(chart, painter, (Box){box.left, box.top, box.left + 3, box.bottom});
        }
    }
}

static void add_sliver(const Chart *chart, Column *columns, const TokenPlace *place, int left,
                       int right)
{
    for (int x = MAX(left, 0); x <= MIN(right, box_width(chart->plot) - 1); x++) {
        Column *column = &columns[x];
        column->filled += (float)bitset_has(&chart->plan->marked, place->token);
        if (column->present && place->status <= column->value)
            continue;
        column->present = true;
        column->value = place->status;
        column->item = is_trouble(place->status)
                           ? colour_mix(fill_of(chart, place), chart_colour(chart, ROLE_ALARM),
                                        place->status == TOKEN_AT_RISK ? 0.5 : 0.99)
                           : fill_of(chart, place);
    }
}

static void draw_token_lane(const Chart *chart, const Painter *painter, const Row *row, guint lane)
{
    const Scale scale = scale_of(chart, chart->view);
    const Box band = lane_box(chart, row, lane);
    const TokenPlace *end = NULL;
    const TokenPlace *first = plan_layer_row(chart->plan, row, &end);
    /* In a sparse row there is room to show even an instant as a rectangle. */
    const double wide = end - first <= box_width(band) / 16 ? 0 : 4.0 * chart->metrics.line;
    const bool has_room = !row_layout(chart, row)->squeezed;
    g_autoptr(GPtrArray) instants = g_ptr_array_new();
    g_autofree Column *columns = g_new0(Column, (gsize)box_width(chart->plot));
    for (const TokenPlace *place = first; place != end; place++) {
        if (place->lane != lane || place->span.start > chart->view.end ||
            (place->span.end < chart->view.start && wide > 0))
            continue;
        const double left = scale_x(&scale, place->span.start) - scale.left;
        const double right = scale_x(&scale, place->span.end) - scale.left;
        if (right - left < wide) {
            add_sliver(chart, columns, place, (int)left, (int)right);
            continue;
        }
        const Box box = token_box(chart, place);
        if (right - left < 4 * chart->metrics.line)
            g_ptr_array_add(instants, (void *)place);
        else
            draw_token(chart, painter, place, box);
        if (has_room && (wide == 0 || box_width(box) > chart->metrics.em))
            draw_expectations(chart, painter, place->token, box);
        if (bitset_has(&chart->plan->marked, place->token))
            draw_hit_mark(chart, painter, box);
    }
    draw_slivers(chart, painter, columns, band);
    for (guint i = 0; i < instants->len; i++) {
        const TokenPlace *place = instants->pdata[i];
        painter_box(painter, token_box(chart, place),
                    is_trouble(place->status)
                        ? chart_colour(chart, ROLE_ALARM)
                        : colour_mix(fill_of(chart, place), chart_colour(chart, ROLE_TEXT), 0.3));
    }
}

void draw_plan_row(const Chart *chart, const Painter *painter, const Row *row)
{
    for (guint lane = 0; lane < row->lane_count; lane++)
        draw_token_lane(chart, painter, row, lane);
}
