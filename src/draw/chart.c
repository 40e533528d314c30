/* The chart's life, and the order in which a frame is drawn. */
#include "draw/chart_parts.h"

#include "report/summary.h"

Chart *chart_new(const Palette *palette, const char *font_family, int font_size)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){
        .rows = g_array_new(FALSE, TRUE, sizeof(RowLayout)),
        .shown = g_ptr_array_new(),
        .bands = g_array_new(FALSE, FALSE, sizeof(Band)),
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
    chart_set_run(chart, NULL, NULL);
    fonts_free(chart->fonts);
    g_ptr_array_unref(chart->shown);
    g_array_unref(chart->bands);
    g_array_unref(chart->rows);
    g_array_unref(chart->overview_bins);
    g_array_unref(chart->columns);
    g_array_unref(chart->wide_spans);
    g_free(chart);
}

static void mix_palette(Chart *chart)
{
    chart->palette = *chart->theme;
    for (unsigned status = 0; chart->scene && status <= STATUS_COUNT; status++) {
        const Colour chosen = chart->scene->view->status_colours[status];
        if (chosen != COLOUR_UNSET)
            *(status == STATUS_COUNT ? &chart->palette.roles[ROLE_QUEUE]
                                     : &chart->palette.statuses[status]) = chosen;
    }
}

void chart_set_style(Chart *chart, const Palette *palette, const char *font_family, int font_size)
{
    g_clear_pointer(&chart->fonts, fonts_free);
    const int em = CLAMP(font_size, 6, 96);
    const int line = MAX(em / 12, 1);
    chart->theme = palette;
    mix_palette(chart);
    chart->fonts = fonts_new(font_family, em);
    chart->metrics = (Metrics){
        .em = em,
        .line = line,
        .padding = em * 6 / 13,
        .radius = MAX(em * 3 / 13, 1),
        .mark = em * 5 / 13,
        .lane_height = em * LANE_HEIGHT / 13,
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
    hits_clear(&chart->hits);
    flags_clear(&chart->flags);
    chart_set_tracing(chart, chart->trace.mode == TRACING_GIVEN ? TRACING_NONE : chart->trace.mode);
    g_clear_pointer(&chart->scene, scene_free);
    g_clear_pointer(&chart->plan, plan_layer_free);
    g_clear_pointer(&chart->slots, symbols_free);
    chart->reach = (Interval){0, 0};
    chart->run = run;
    chart->scene = run ? scene_new(run, timeline) : NULL;
    mix_palette(chart);
    chart->follows_end = false;
    chart->laid_out_version = 0;
    chart->shows_all = true;
    chart->scroll = 0;
    chart->selected = DELIVERY_NONE;
    chart->range = (Interval){0, 0};
}

bool chart_arrange(Chart *chart, View *view, GError **error)
{
    const bool arranged = scene_set_view(chart->scene, view, error);
    chart->laid_out_version = 0;
    if (chart->plan)
        chart->plan->version = 0;
    mix_palette(chart);
    return arranged;
}

bool chart_update(Chart *chart, Freshness freshness)
{
    chart->hits.is_paced = chart->flags.is_paced = true;
    return chart->scene &&
           (scene_update(chart->scene, freshness) || update_hits(chart) || update_flags(chart));
}

HiddenCounts chart_hidden(Chart *chart)
{
    chart_lay_out(chart);
    return hidden_counts(chart);
}

HiddenCounts hidden_counts(const Chart *chart)
{
    return (HiddenCounts){chart->scene ? chart->scene->hidden_count : 0,
                          chart->plan ? chart->plan->hidden_count : 0,
                          chart->rows->len - chart->shown->len};
}

static void draw_group_header(const Chart *chart, const Painter *painter, const Band *band, Box box)
{
    const Metrics *metrics = &chart->metrics;
    painter_box(painter,
                (Box){0, box.top, band->count > 0 ? chart->plot.left : chart->width,
                      box.bottom - metrics->line},
                chart_colour(chart, ROLE_PANEL));
    painter_mark(painter, band->count > 0 ? MARK_TRIANGLE_RIGHT : MARK_TRIANGLE_DOWN,
                 metrics->em * 0.8, box_middle(box), metrics->mark * 0.7,
                 chart_colour(chart, ROLE_MUTED));
    const int count_width =
        band->count == 0 ? 0
                         : painter_text(painter, text_of(count_as_caption(band->count).text),
                                        chart->plot.left - metrics->padding, box_middle(box),
                                        (TextStyle){FONT_SMALL, chart_colour(chart, ROLE_MUTED),
                                                    ANCHOR_RIGHT, 0});
    painter_text(painter, text_of(band->group->title), metrics->em * 3 / 2, box_middle(box),
                 (TextStyle){FONT_SMALL_BOLD, chart_colour(chart, ROLE_TEXT), ANCHOR_LEFT,
                             MAX(chart->plot.left - count_width - 5 * metrics->em / 2, 1)});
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
    const int left = row_layout(chart, row)->grouped ? metrics->em * 3 / 2 : metrics->em;
    const int room = right - load_width - metrics->padding - left;
    if (row_layout(chart, row)->pinned)
        painter_box(
            painter,
            (Box){0, row_box(chart, row).top, 3 * metrics->line, row_box(chart, row).bottom},
            chart_colour(chart, ROLE_ACCENT));
    painter_text(painter, row_title(row, chart->run), left, y,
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

static void draw_absent_row(const Chart *chart, const Painter *painter, const Slot *slot, Box box)
{
    const int em = chart->metrics.em;
    const Colour muted = chart_colour(chart, ROLE_MUTED);
    painter_text(painter, slot->title, em, box_middle(box),
                 (TextStyle){FONT_REGULAR, muted, ANCHOR_LEFT, MAX(chart->plot.left - 2 * em, 1)});
    painter_text(painter, text_of("not in this run"), chart->plot.left + em, box_middle(box),
                 (TextStyle){FONT_SMALL, muted, ANCHOR_LEFT, 0});
}

static void draw_band(Chart *chart, Painter *painter, const Band *band)
{
    const Box box = band_box(chart, band);
    const Box window = band_window(chart, band->pinned);
    const Box full_width = {0, window.top, chart->width, window.bottom};
    painter_clip(painter, full_width);
    painter_box(
        painter, (Box){0, box.bottom - chart->metrics.line, chart->width, box.bottom},
        chart_colour(chart, band->bottom == chart->pinned_height ? ROLE_ACTIVITY : ROLE_GRID));
    painter_clip(painter, window);
    for (guint i = 0; i < band->count; i++) {
        const Row *row = chart->shown->pdata[band->first + i];
        if (row->plan_timeline > 0)
            draw_plan_row(chart, painter, row);
        else
            draw_row(chart, painter, row);
    }
    painter_clip(painter, full_width);
    if (band->group)
        draw_group_header(chart, painter, band, box);
    else if (band->count == 0)
        draw_absent_row(chart, painter, band->slot, box);
    else
        draw_row_header(chart, painter, chart->shown->pdata[band->first]);
}

static void draw_rows(Chart *chart, Painter *painter)
{
    for (guint i = 0; i < chart->bands->len && band_at(chart, i)->bottom <= chart->pinned_height;
         i++)
        draw_band(chart, painter, band_at(chart, i));
    for (guint i = band_index_at(chart, chart->plot.top + chart->pinned_height);
         i < chart->bands->len && band_box(chart, band_at(chart, i)).top < chart->plot.bottom; i++)
        draw_band(chart, painter, band_at(chart, i));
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

const char *chart_why_empty(const Chart *chart)
{
    if (chart->scene->is_behind)
        return "Arranging the chart…";
    if (hidden_counts(chart).deliveries > 0)
        return "Every message is hidden";
    return chart->plan ? "The plan has no tokens" : "No messages to show";
}

void chart_draw(Chart *chart, cairo_t *cr)
{
    chart_lay_out(chart);
    const Box bounds = {0, 0, chart->width, chart->height};
    Painter painter = painter_begin(cr, chart->fonts, bounds);
    painter_box(&painter, bounds, chart_colour(chart, ROLE_BACKGROUND));
    if (chart_has_rows(chart)) {
        update_hits(chart);
        update_flags(chart);
        update_trace(chart);
        draw_overview(chart, &painter);
        draw_ruler(chart, &painter);
        draw_rows(chart, &painter);
        if (chart->plan)
            draw_now(chart, &painter);
        draw_bookmarks(chart, &painter);
        draw_range(chart, &painter);
        painter_clip(&painter, chart->plot);
        draw_selection(chart, &painter);
        if (chart->plan)
            draw_plan_selection(chart, &painter);
        painter_clip(&painter, bounds);
        if (box_height(chart->legend) > 0)
            draw_legend(chart, &painter);
        draw_borders(chart, &painter);
    } else if (chart->run) {
        painter_text(&painter, text_of(chart_why_empty(chart)), chart->width / 2, chart->height / 2,
                     (TextStyle){FONT_REGULAR, chart_colour(chart, ROLE_MUTED), ANCHOR_CENTRE, 0});
    }
    painter_end(&painter);
}
