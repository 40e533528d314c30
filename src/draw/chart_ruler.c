/* The time ruler, its grid, and the selected range. */
#include "draw/chart_parts.h"

#include "draw/axis.h"

static int label_width(const Chart *chart, const Caption *caption)
{
    return fonts_label(chart->fonts, FONT_SMALL, text_of(caption->text), 0)->width;
}

/* Within one tick, distances come from the order of the log's lines and not from its clock. */
static void draw_tick_note(const Chart *chart, const Painter *painter, int room, TextStyle style)
{
    const Nanos tick = run_tick(chart->run);
    g_autofree char *note =
        g_strdup_printf("%s, in log order within the tick",
                        run_position_caption(chart->run, chart->view.start, tick).text);
    if (fonts_label(chart->fonts, FONT_SMALL, text_of(note), 0)->width + chart->metrics.em < room)
        painter_text(painter, text_of(note), chart->ruler.left + chart->metrics.padding,
                     box_middle(chart->times), style);
}

static void draw_clock(const Chart *chart, Painter *painter)
{
    const Run *run = chart->run;
    const Metrics *metrics = &chart->metrics;
    const Scale scale = scale_of(chart, chart->view);
    const Caption longest = run_position_caption(run, within_run(chart, chart->view.end), 0);
    const Nanos step =
        axis_step(run, scale_duration(&scale, label_width(chart, &longest) + 2.5 * metrics->em));
    const TextStyle style = {FONT_SMALL, chart_colour(chart, ROLE_MUTED), ANCHOR_LEFT, 0};
    const Box ruler = chart->times;
    painter_clip(painter, (Box){ruler.left, ruler.top, chart->width, chart->plot.bottom});

    const Nanos first =
        run->midnight + nanos_floor(chart->view.start - run->midnight - 1, step) + step;
    for (Nanos position = first; position <= chart->view.end; position += step) {
        const int x = scale_pixel(&scale, position);
        const Caption caption = run_position_caption(run, position, step);
        painter_box(painter,
                    (Box){x, ruler.top + metrics->padding, x + metrics->line, chart->plot.bottom},
                    chart_colour(chart, ROLE_GRID));
        if (x + metrics->em / 3 + label_width(chart, &caption) <= chart->width)
            painter_text(painter, text_of(caption.text), x + metrics->em / 3, box_middle(ruler),
                         style);
    }
    if (run->axis == AXIS_TIME && step == run_tick(run))
        draw_tick_note(chart, painter, MIN(scale_pixel(&scale, first), ruler.right) - ruler.left,
                       style);
}

/* Seconds from the plan's origin, in which its constraints and explanations are given. */
static void draw_plan_times(const Chart *chart, Painter *painter)
{
    const Metrics *metrics = &chart->metrics;
    const Box strip = chart->plan_times;
    const Nanos origin = chart->plan->origin;
    const Scale scale = scale_of(chart, chart->view);
    const Nanos rough = decimal_step(MAX(scale_duration(&scale, 4 * metrics->em), 1));
    const Caption longest =
        plan_time_caption(nanos_floor(chart->view.end - origin, 10 * rough) + rough);
    const Nanos step = decimal_step(
        MAX(scale_duration(&scale, label_width(chart, &longest) + 2.5 * metrics->em), 1));
    const TextStyle style = {FONT_SMALL, chart_colour(chart, ROLE_MUTED), ANCHOR_LEFT, 0};
    const bool alone = box_height(chart->times) == 0;
    painter_clip(painter, (Box){0, strip.top, chart->width, chart->plot.bottom});
    if (!alone)
        painter_text(painter, text_of("Plan time"), metrics->em, box_middle(strip), style);
    for (Nanos time = nanos_floor(chart->view.start - origin - 1, step) + step;
         time <= chart->view.end - origin; time += step) {
        const int x = scale_pixel(&scale, time + origin);
        const Caption caption = plan_time_caption(time);
        painter_box(painter,
                    (Box){x, strip.top + metrics->padding, x + metrics->line,
                          alone ? chart->plot.bottom : strip.bottom},
                    chart_colour(chart, alone ? ROLE_GRID : ROLE_ACTIVITY));
        const int right = x + metrics->em / 3 + label_width(chart, &caption);
        const bool covered = is_at_now(chart, x + metrics->em / 3, strip.top) ||
                             is_at_now(chart, (x + right) / 2, strip.top) ||
                             is_at_now(chart, right, strip.top);
        if (right <= chart->width && !covered)
            painter_text(painter, text_of(caption.text), x + metrics->em / 3, box_middle(strip),
                         style);
    }
}

void draw_ruler(const Chart *chart, Painter *painter)
{
    if (box_height(chart->times) > 0)
        draw_clock(chart, painter);
    if (chart->plan)
        draw_plan_times(chart, painter);
}

void draw_range(const Chart *chart, Painter *painter)
{
    const Interval range = chart->range;
    if (range.end <= range.start || range.end < chart->view.start || range.start > chart->view.end)
        return;
    const Scale scale = scale_of(chart, chart->view);
    const int line = chart->metrics.line;
    const Colour accent = chart_colour(chart, ROLE_ACCENT);
    const Box box = {scale_pixel(&scale, range.start), chart->ruler.top,
                     scale_pixel(&scale, range.end) + line, chart->plot.bottom};
    painter_clip(painter, (Box){chart->plot.left, box.top, chart->plot.right, box.bottom});
    painter_tint(painter, box, accent, 0.1);
    painter_box(painter, (Box){box.left, box.top, box.left + line, box.bottom}, accent);
    painter_box(painter, (Box){box.right - line, box.top, box.right, box.bottom}, accent);
    const int middle = (MAX(box.left, chart->plot.left) + MIN(box.right, chart->plot.right)) / 2;
    painter_badge(
        painter, text_of(chart_range_caption(chart).text), middle,
        chart->plot.top + chart->metrics.em / 3,
        (TextStyle){FONT_SMALL_BOLD, chart_colour(chart, ROLE_ON_ACCENT), ANCHOR_CENTRE, 0},
        accent);
}
