/* Where the parts of the chart and its rows go. */
#include "draw/chart_parts.h"

enum {
    FEWEST_BARS = 6, /* the room that a deep queue gets even when rows must scroll */
    MOST_BARS = 26,
    MEASURED_NAMES = 500,
};

static int lanes_height(const Metrics *metrics, const Row *row)
{
    const int lanes = (int)MAX(row->lane_count, 1);
    return lanes * metrics->lane_height + (lanes - 1) * metrics->lane_gap;
}

static int bars_of(const Row *row, int most)
{
    return (int)MIN(row->deepest_queue, (uint32_t)most);
}

/* Returns the height of all rows. */
static int place_rows(Chart *chart, int most_bars, int extra_padding)
{
    const Metrics *metrics = &chart->metrics;
    const int padding = metrics->padding + extra_padding;
    int top = 0;
    for (guint i = 0; i < chart->rows->len; i++) {
        const Row *row = timeline_row(chart->timeline, i);
        RowLayout *layout = row_layout(chart, row);
        layout->top = top;
        layout->bars = bars_of(row, most_bars);
        /* The first bars use the padding, so that a shallow queue does not make the row taller. */
        layout->lanes_top =
            top + MAX(padding, layout->bars * metrics->bar_pitch + metrics->padding * 2 / 3);
        layout->bottom = layout->lanes_top + lanes_height(metrics, row) + padding;
        top = MIN(layout->bottom, INT_MAX / 2);
    }
    return top;
}

/* Spare height goes to the deep queues first, then to all rows. */
static void fit_rows(Chart *chart)
{
    const int room = box_height(chart->plot);
    int bars = MOST_BARS;
    int extra = 0;
    if (place_rows(chart, FEWEST_BARS, 0) > room)
        bars = FEWEST_BARS;
    while (bars > FEWEST_BARS && place_rows(chart, bars, 0) > room)
        bars--;
    while (extra < chart->metrics.em && place_rows(chart, bars, extra + 1) <= room)
        extra++;
    chart->rows_height = place_rows(chart, bars, extra);
}

static int names_width(const Chart *chart)
{
    const int em = chart->metrics.em;
    int widest = 0;
    for (guint i = 0; i < MIN(chart->rows->len, MEASURED_NAMES); i++) {
        const Text title = row_title(timeline_row(chart->timeline, i), chart->run);
        widest = MAX(widest, fonts_label(chart->fonts, FONT_BOLD, title, 0)->width);
    }
    return MIN(MAX(widest + 5 * em, 11 * em), MIN(22 * em, chart->width / 3));
}

static void place_parts(Chart *chart)
{
    const int em = chart->metrics.em;
    const int left = names_width(chart);
    const int right = MAX(chart->width - chart->metrics.padding, left + 1);
    chart->overview = (Box){left, 0, right, em * 48 / 13};
    chart->ruler =
        (Box){left, chart->overview.bottom, right, chart->overview.bottom + em * 24 / 13};
    const int legend_height = draw_legend(chart, NULL);
    const int bottom = MAX(chart->height - legend_height, chart->ruler.bottom);
    chart->plot = (Box){left, chart->ruler.bottom, right, bottom};
    chart->legend = (Box){0, bottom, chart->width, bottom + legend_height};
}

void chart_lay_out(Chart *chart)
{
    const uint64_t version = chart->timeline ? timeline_version(chart->timeline) : UINT64_MAX;
    if (version != chart->laid_out_version) {
        chart->laid_out_version = version;
        g_array_set_size(chart->rows, chart->timeline ? timeline_row_count(chart->timeline) : 0);
        g_array_set_size(chart->overview_bins, 0);
        place_parts(chart);
        fit_rows(chart);
        g_array_set_size(chart->columns, (guint)box_width(chart->plot));
    }
    chart->scroll = MAX(MIN(chart->scroll, chart->rows_height - box_height(chart->plot)), 0);
    if (chart->shows_all)
        chart->view = whole_view(chart);
}

int chart_natural_height(Chart *chart)
{
    chart_lay_out(chart);
    const int rows = place_rows(chart, MOST_BARS, chart->metrics.padding);
    chart->laid_out_version = 0;
    return chart->plot.top + rows + box_height(chart->legend);
}

Box chart_plot(Chart *chart)
{
    chart_lay_out(chart);
    return chart->plot;
}

static Box band(const Chart *chart, int top, int bottom)
{
    const int shift = chart->plot.top - chart->scroll;
    return (Box){chart->plot.left, top + shift, chart->plot.right, bottom + shift};
}

Box row_box(const Chart *chart, const Row *row)
{
    return band(chart, row_layout(chart, row)->top, row_layout(chart, row)->bottom);
}

Box lane_box(const Chart *chart, const Row *row, guint lane)
{
    const Metrics *metrics = &chart->metrics;
    const int top =
        row_layout(chart, row)->lanes_top + (int)lane * (metrics->lane_height + metrics->lane_gap);
    return band(chart, top, top + metrics->lane_height);
}

Box queue_box(const Chart *chart, const Row *row)
{
    const RowLayout *layout = row_layout(chart, row);
    return band(chart, layout->lanes_top - layout->bars * chart->metrics.bar_pitch,
                layout->lanes_top);
}

guint row_index_at(const Chart *chart, int y)
{
    const int offset = y - chart->plot.top + chart->scroll;
    guint low = 0;
    for (guint high = chart->rows->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(chart->rows, RowLayout, middle).bottom <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ScrollState chart_scroll_state(Chart *chart)
{
    chart_lay_out(chart);
    return (ScrollState){chart->scroll, box_height(chart->plot), chart->rows_height};
}

void chart_scroll_to(Chart *chart, int offset)
{
    chart->scroll = offset;
}

void chart_reveal_row(Chart *chart, const Row *row)
{
    chart_lay_out(chart);
    const RowLayout *layout = row_layout(chart, row);
    chart->scroll = MIN(MAX(chart->scroll, layout->bottom - box_height(chart->plot)), layout->top);
}
