/* The chart's life, and the order in which a frame is drawn. */
#include "draw/chart_parts.h"

Chart *chart_new(const Palette *palette, const char *font_family, int font_size)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){
        .rows = g_array_new(FALSE, TRUE, sizeof(RowLayout)),
        .shown = g_ptr_array_new(),
        .bands = g_array_new(FALSE, FALSE, sizeof(Band)),
        .overview_bins = g_array_new(FALSE, TRUE, sizeof(OverviewBin)),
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
        draw_bands(chart, &painter);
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
