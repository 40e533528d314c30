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

void draw_ruler(const Chart *chart, Painter *painter)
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
