/* What is drawn over a plan's rows: the time now, the selection, and the constraints of an
 * explanation. */
#include "draw/chart_parts.h"

#include "analysis/plan/plan_words.h"

#include <math.h>

/* More constraints than this are only labelled where they are broken. */
enum { LABELLED_CONSTRAINTS = 3, DRAWN_CONSTRAINTS = 500 };

const TokenPlace *shown_place(const Chart *chart, TokenId token)
{
    const TokenPlace *place = chart->plan ? plan_layer_place(chart->plan, token) : NULL;
    return place && row_layout(chart, plan_layer_row_of(chart->plan, token))->shown ? place : NULL;
}

static void draw_marker(const Chart *chart, Painter *painter, Nanos time, const char *label,
                        Role role, int level)
{
    const Metrics *metrics = &chart->metrics;
    const Scale scale = scale_of(chart, chart->view);
    const int x = scale_pixel(&scale, bounded_sum(time, chart->plan->origin));
    if (x < chart->plot.left || x > chart->plot.right)
        return;
    for (int y = chart->plot.top; y < chart->plot.bottom; y += 5 * metrics->line)
        painter_box(painter, (Box){x - metrics->line, y, x + metrics->line, y + 3 * metrics->line},
                    chart_colour(chart, role));
    painter_badge(
        painter, text_of(label), x,
        level == 0 ? box_middle(chart->plan_times) : chart->plot.bottom - metrics->em,
        (TextStyle){FONT_SMALL_BOLD, chart_colour(chart, ROLE_ON_ACCENT), ANCHOR_CENTRE, 0},
        chart_colour(chart, role));
}

void draw_now(const Chart *chart, Painter *painter)
{
    const Playhead *playhead = chart->plan->playhead;
    painter_clip(painter,
                 (Box){chart->plot.left, chart->ruler.top, chart->width, chart->plot.bottom});
    if (playhead->what_if.point != POINT_ORIGIN)
        draw_marker(chart, painter, playhead->what_if.time, "what if", ROLE_HIT, 1);
    if (playhead->now != NANOS_UNKNOWN)
        draw_marker(chart, painter, playhead->now, "now", ROLE_ACCENT, 0);
}

static void draw_stressed_token(const Chart *chart, const Painter *painter, TokenId token, int edge)
{
    const TokenPlace *place = shown_place(chart, token);
    const Box box = place ? token_box(chart, place) : (Box){0};
    if (box_width(box_intersection(box, painter->clip)) == 0)
        return;
    painter_rounded_box(painter,
                        (Box){box.left - edge, box.top - edge, box.right + edge, box.bottom + edge},
                        chart->metrics.radius + edge, chart_colour(chart, ROLE_TEXT));
    draw_token(chart, painter, place, box);
}

typedef struct {
    const Chart *chart;
    const Painter *painter;
    const Constraint *constraint;
    Colour colour;
    const char *label; /* or NULL */
} Sketch;

static void draw_caption(const Sketch *sketch, int x, int y, Anchor anchor)
{
    if (sketch->label)
        painter_badge(sketch->painter, text_of(sketch->label), x, y,
                      (TextStyle){FONT_SMALL_BOLD, sketch->colour, anchor, 0},
                      chart_colour(sketch->chart, ROLE_BACKGROUND));
}

/* A bracket under the token, over the times that the constraint allows its point. */
static void draw_allowed(const Sketch *sketch, const TokenPlace *place, Nanos base)
{
    const Chart *chart = sketch->chart;
    const Metrics *metrics = &chart->metrics;
    const Scale scale = scale_of(chart, chart->view);
    const Range range = sketch->constraint->range;
    const int y = token_box(chart, place).bottom + metrics->em * 3 / 4;
    const int low = scale_pixel(&scale, bounded_sum(base, MAX(range.low, -NANOS_LIMIT)));
    const int high = scale_pixel(&scale, bounded_sum(base, MIN(range.high, NANOS_LIMIT)));
    const int left = range.low == NANOS_UNKNOWN ? high - 3 * metrics->em : low;
    const int right = range.high == NANOS_FOREVER ? low + 3 * metrics->em : MAX(high, low + 2);
    if (right < chart->plot.left || left > chart->plot.right)
        return;
    painter_box(sketch->painter, (Box){left, y - metrics->line, right, y + metrics->line},
                sketch->colour);
    const int ends[] = {left, right};
    const bool open[] = {range.low == NANOS_UNKNOWN, range.high == NANOS_FOREVER};
    for (size_t i = 0; i < 2; i++) {
        if (open[i])
            painter_mark(sketch->painter, i == 0 ? MARK_TRIANGLE_LEFT : MARK_TRIANGLE_RIGHT,
                         ends[i], y, metrics->mark * 0.8, sketch->colour);
        else
            painter_box(sketch->painter,
                        (Box){ends[i] - metrics->line, y - metrics->mark, ends[i] + metrics->line,
                              y + metrics->mark},
                        sketch->colour);
    }
    if (left - chart->plot.left > 14 * metrics->em)
        draw_caption(sketch, left - metrics->padding, y, ANCHOR_RIGHT);
    else
        draw_caption(sketch, right + metrics->padding, y, ANCHOR_LEFT);
}

static void stroke_arrow(const Sketch *sketch, double x0, double y0, double x1, double y1,
                         double sag)
{
    cairo_t *cr = sketch->painter->cr;
    const Metrics *metrics = &sketch->chart->metrics;
    const double angle = sag > 0 ? G_PI / 2 : atan2(y1 - y0, x1 - x0);
    const double head = 1.7 * metrics->mark;
    painter_use_colour(cr, sketch->colour, 1);
    cairo_set_line_width(cr, 1.6 * metrics->line);
    cairo_set_dash(cr, NULL, 0, 0);
    cairo_move_to(cr, x0, y0);
    if (sag > 0) {
        cairo_line_to(cr, x0, y0 - sag);
        cairo_line_to(cr, x1, y0 - sag);
    }
    cairo_line_to(cr, x1 - cos(angle) * head / 2, y1 - sin(angle) * head / 2);
    cairo_stroke(cr);
    cairo_move_to(cr, x1, y1);
    cairo_line_to(cr, x1 - head * cos(angle - 0.42), y1 - head * sin(angle - 0.42));
    cairo_line_to(cr, x1 - head * cos(angle + 0.42), y1 - head * sin(angle + 0.42));
    cairo_fill(cr);
}

static void draw_relation(const Sketch *sketch, const TokenPlace *from, const TokenPlace *to)
{
    const Chart *chart = sketch->chart;
    const Scale scale = scale_of(chart, chart->view);
    const Box source = token_box(chart, from);
    const Box target = token_box(chart, to);
    const double x0 = scale_x(&scale, place_position(from, point_edge(sketch->constraint->from)));
    const double x1 = scale_x(&scale, place_position(to, point_edge(sketch->constraint->to)));
    if (MAX(x0, x1) < chart->plot.left || MIN(x0, x1) > chart->plot.right)
        return;
    const int y0 = target.top > source.top ? source.bottom : source.top;
    const int y1 = target.top < source.top ? target.bottom : target.top;
    const int sag = target.top == source.top ? chart->metrics.em * 3 / 4 : 0;
    stroke_arrow(sketch, x0, y0, x1, y1, sag);
    /* The label sits by the head, in the space between two rows. */
    const int y = y1 + (y1 < y0 ? 1 : -1) * chart->metrics.em;
    draw_caption(sketch, (int)CLAMP(x1, chart->plot.left, chart->plot.right) + chart->metrics.em, y,
                 ANCHOR_LEFT);
}

static const char *label_of(const Words *words, const Constraint *constraint)
{
    const char *range = say_range(words, constraint->range);
    if (constraint->from == POINT_ORIGIN)
        return say(words, "%s window", say_verb(constraint->to, TENSE_PLAIN));
    if (constraint->kind == CONSTRAINT_DURATION)
        return say(words, "takes %s", range);
    return constraint->range.low == 0 && constraint->range.high == NANOS_FOREVER ? "not before"
                                                                                 : range;
}

static void draw_constraint(const Chart *chart, const Painter *painter, ConstraintId id, bool few)
{
    const Playhead *playhead = chart->plan->playhead;
    const Constraint *constraint = plan_constraint(playhead->plan, id);
    const bool broken = bitset_has(&playhead->broken, id);
    const TokenPlace *to = shown_place(chart, point_token(constraint->to));
    const TokenPlace *from = shown_place(chart, point_token(constraint->from));
    /* Along a timeline, the outlines of the tokens show a long chain well enough. */
    const bool is_plain =
        constraint->kind == CONSTRAINT_DURATION || constraint->kind == CONSTRAINT_GAP;
    const bool only_joins = constraint->kind == CONSTRAINT_GAP && constraint->range.high == 0 &&
                            chart->plan->stressed_constraints->len > 1;
    if (!to || (!broken && (only_joins || (is_plain && !few))))
        return;
    g_auto(Words) words = words_new(playhead);
    const Sketch sketch = {chart, painter, constraint,
                           chart_colour(chart, broken ? ROLE_ALARM : ROLE_TEXT),
                           few || broken ? label_of(&words, constraint) : NULL};
    if (constraint->from == POINT_ORIGIN)
        draw_allowed(&sketch, to, chart->plan->origin);
    else if (constraint->kind == CONSTRAINT_DURATION)
        draw_allowed(&sketch, to, to->span.start);
    else if (from)
        draw_relation(&sketch, from, to);
}

void draw_plan_selection(const Chart *chart, const Painter *painter)
{
    const PlanLayer *layer = chart->plan;
    for (guint i = 0; i < layer->stressed_tokens->len; i++)
        draw_stressed_token(chart, painter, g_array_index(layer->stressed_tokens, TokenId, i),
                            chart->metrics.line);
    draw_stressed_token(chart, painter, layer->selected, 2 * chart->metrics.line);
    const GArray *constraints = layer->stressed_constraints;
    for (guint i = 0; i < MIN(constraints->len, DRAWN_CONSTRAINTS); i++) {
        const ConstraintId id = g_array_index(constraints, ConstraintId, i);
        if (id != CONSTRAINT_NONE && id <= layer->playhead->constraint_count)
            draw_constraint(chart, painter, id, constraints->len <= LABELLED_CONSTRAINTS);
    }
}
