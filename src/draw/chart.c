/* The chart's life, and the order in which a frame is drawn. */
#include "draw/chart_parts.h"

#include "report/summary.h"

Chart *chart_new(const Palette *palette, const char *font_family, int font_size)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){
        .rows = g_array_new(FALSE, TRUE, sizeof(RowLayout)),
        .overview_bins = g_array_new(FALSE, TRUE, sizeof(OverviewBin)),
        .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
        .wide_spans = g_array_new(FALSE, FALSE, sizeof(Span)),
        .shows_all = true,
    };
    chart_set_style(chart, palette, font_family, font_size);
    return chart;
}

void chart_free(Chart *chart)
{
    fonts_free(chart->fonts);
    g_array_unref(chart->rows);
    g_array_unref(chart->overview_bins);
    g_array_unref(chart->columns);
    g_array_unref(chart->wide_spans);
    g_free(chart);
}

void chart_set_style(Chart *chart, const Palette *palette, const char *font_family, int font_size)
{
    g_clear_pointer(&chart->fonts, fonts_free);
    const int em = CLAMP(font_size, 6, 96);
    const int line = MAX(em / 12, 1);
    chart->palette = palette;
    chart->fonts = fonts_new(font_family, em);
    chart->metrics = (Metrics){
        .em = em,
        .line = line,
        .padding = em * 6 / 13,
        .radius = MAX(em * 3 / 13, 1),
        .mark = em * 5 / 13,
        .lane_height = em * 22 / 13,
        .lane_gap = 2 * line,
        .bar_height = em * 3 / 13,
        .bar_pitch = em * 3 / 13 + line,
    };
    chart->laid_out_version = 0;
}

void chart_set_size(Chart *chart, int width, int height)
{
    if (width != chart->width || height != chart->height)
        chart->laid_out_version = 0;
    chart->width = width;
    chart->height = height;
}

void chart_set_run(Chart *chart, const Run *run, const Timeline *timeline)
{
    chart->run = run;
    chart->timeline = timeline;
    chart->laid_out_version = 0;
    chart->shows_all = true;
    chart->scroll = 0;
    chart->selected = DELIVERY_NONE;
    chart->range = (Interval){0, 0};
}

static void draw_row_header(const Chart *chart, const Painter *painter, const Row *row)
{
    const Metrics *metrics = &chart->metrics;
    const double load = row_load(row, chart->run);
    const bool saturated = load >= SATURATED_LOAD;
    const int y = box_middle(lane_box(chart, row, 0));
    const int right = chart->plot.left - metrics->padding;
    const int load_width = painter_text(
        painter, text_of(summary_load_caption(load).text), right, y,
        (TextStyle){saturated ? FONT_SMALL_BOLD : FONT_SMALL,
                    chart_colour(chart, saturated ? ROLE_ALARM : ROLE_MUTED), ANCHOR_RIGHT, 0});
    const int room = right - load_width - metrics->padding - metrics->em;
    painter_text(painter, row_title(row, chart->run), metrics->em, y,
                 (TextStyle){saturated ? FONT_BOLD : FONT_REGULAR, chart_colour(chart, ROLE_TEXT),
                             ANCHOR_LEFT, MAX(room, 1)});

    const Box queue = queue_box(chart, row);
    const uint32_t depth = row_layout(chart, row)->visible_depth;
    if (depth > 1 && box_height(queue) >= metrics->em) {
        const int top =
            queue.bottom - queue_bars(row_layout(chart, row), depth) * metrics->bar_pitch;
        g_autofree char *caption = g_strdup_printf("up to %s queued", count_as_caption(depth).text);
        painter_text(painter, text_of(caption), right,
                     MIN(top + metrics->em / 2, queue.bottom - metrics->em / 2),
                     (TextStyle){FONT_SMALL, chart_colour(chart, ROLE_QUEUE_TEXT), ANCHOR_RIGHT,
                                 right - metrics->padding});
    }
}

static void draw_rows(Chart *chart, Painter *painter)
{
    const Box plot = chart->plot;
    for (guint i = row_index_at(chart, plot.top); i < chart->rows->len; i++) {
        const Row *row = timeline_row(chart->timeline, i);
        const Box box = row_box(chart, row);
        if (box.top >= plot.bottom)
            break;
        painter_clip(painter, (Box){0, plot.top, chart->width, plot.bottom});
        painter_box(painter, (Box){0, box.bottom - chart->metrics.line, chart->width, box.bottom},
                    chart_colour(chart, ROLE_GRID));
        painter_clip(painter, plot);
        draw_row(chart, painter, row);
        painter_clip(painter, (Box){0, plot.top, plot.left, plot.bottom});
        draw_row_header(chart, painter, row);
    }
}

static void draw_borders(const Chart *chart, const Painter *painter)
{
    const int line = chart->metrics.line;
    const Colour colour = chart_colour(chart, ROLE_BORDER);
    const Box plot = chart->plot;
    painter_box(painter, (Box){0, chart->ruler.top - line, chart->width, chart->ruler.top}, colour);
    painter_box(painter, (Box){plot.left - line, chart->ruler.top, plot.left, plot.bottom}, colour);
    painter_box(painter, (Box){0, plot.bottom, chart->width, plot.bottom + line}, colour);
}

void chart_draw(Chart *chart, cairo_t *cr)
{
    chart_lay_out(chart);
    const Box bounds = {0, 0, chart->width, chart->height};
    Painter painter = painter_begin(cr, chart->fonts, bounds);
    painter_box(&painter, bounds, chart_colour(chart, ROLE_BACKGROUND));
    if (chart_has_rows(chart)) {
        draw_overview(chart, &painter);
        draw_ruler(chart, &painter);
        draw_rows(chart, &painter);
        draw_range(chart, &painter);
        painter_clip(&painter, chart->plot);
        draw_selection(chart, &painter);
        painter_clip(&painter, bounds);
        draw_legend(chart, &painter);
        draw_borders(chart, &painter);
    } else if (chart->run) {
        painter_text(&painter, text_of("No messages to show"), chart->width / 2, chart->height / 2,
                     (TextStyle){FONT_REGULAR, chart_colour(chart, ROLE_MUTED), ANCHOR_CENTRE, 0});
    }
    painter_end(&painter);
}
