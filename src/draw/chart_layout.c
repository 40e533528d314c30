/* Where the parts of the chart and its rows go. */
#include "base/bisect.h"
#include "draw/chart_parts.h"

enum {
    FEWEST_BARS = 6, /* the room that a deep queue gets even when rows must scroll */
    SQUEEZED_BARS = 2,
    MOST_BARS = 26,
    MEASURED_NAMES = 500,
};

/* Tokens have whiskers and bars around them. */
static int lane_gap(const Metrics *metrics, const Row *row)
{
    return row->plan_timeline > 0 ? 5 * metrics->lane_gap : metrics->lane_gap;
}

static int lanes_height(const Metrics *metrics, const Row *row)
{
    const int lanes = (int)MAX(row->lane_count, 1);
    return lanes * metrics->lane_height + (lanes - 1) * lane_gap(metrics, row);
}

static int bars_of(const Row *row, int most)
{
    return (int)MIN(row->deepest_queue, (uint32_t)most);
}

static int place_row(const Metrics *metrics, RowLayout *layout, const Row *row, int top,
                     int most_bars, int padding)
{
    layout->top = top;
    padding += row->plan_timeline > 0 ? metrics->padding : 0;
    layout->bars = layout->squeezed ? SQUEEZED_BARS : bars_of(row, most_bars);
    /* The first bars use the padding, so that a shallow queue does not make the row taller. */
    layout->lanes_top =
        top + MAX(padding, layout->bars * metrics->bar_pitch + metrics->padding * 2 / 3);
    layout->bottom = layout->lanes_top +
                     (layout->squeezed ? metrics->lane_height : lanes_height(metrics, row)) +
                     padding;
    return layout->bottom;
}

/* Returns the height of all rows. */
static int place_rows(Chart *chart, int most_bars, int extra_padding)
{
    int top = 0;
    chart->pinned_height = 0;
    for (guint i = 0; i < chart->bands->len; i++) {
        Band *band = &g_array_index(chart->bands, Band, i);
        band->top = top;
        band->bottom = top + chart->metrics.lane_height;
        const int padding = chart->metrics.padding + extra_padding;
        if (band->slot && band->count == 0)
            band->bottom = place_row(&chart->metrics, &(RowLayout){0}, &band->slot->shape, top,
                                     most_bars, padding);
        for (guint j = 0; j < band->count; j++) {
            const Row *row = chart->shown->pdata[band->first + j];
            band->bottom =
                place_row(&chart->metrics, row_layout(chart, row),
                          band->slot ? &band->slot->shape : row, top, most_bars, padding);
        }
        top = MIN(band->bottom, INT_MAX / 2);
        if (band->pinned)
            chart->pinned_height = top;
    }
    /* Pinned rows that would leave little room for the rest only come first, and scroll too. */
    if (chart->pinned_height > box_height(chart->plot) * 2 / 3)
        chart->pinned_height = 0;
    return top;
}

static void set_lane_height(Chart *chart, int height)
{
    chart->metrics.lane_height = chart->metrics.em * height / 13;
}

/* Spare height goes to the lanes first, then to the deep queues, then between all rows. */
static void fit_rows(Chart *chart)
{
    const int room = box_height(chart->plot);
    int lane = LEAST_LANE_HEIGHT;
    for (; lane < LANE_HEIGHT; lane++) {
        set_lane_height(chart, lane + 1);
        if (place_rows(chart, FEWEST_BARS, 0) > room)
            break;
    }
    set_lane_height(chart, lane);
    int bars = lane < LANE_HEIGHT ? FEWEST_BARS : MOST_BARS;
    int extra = 0;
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
    const guint count = chart->slots ? chart->bands->len : chart->rows->len;
    for (guint i = 0; i < MIN(count, MEASURED_NAMES); i++) {
        const Text title = chart->slots ? band_at(chart, i)->slot->title
                                        : row_title(chart_row(chart, i), chart->run);
        widest = MAX(widest, fonts_label(chart->fonts, FONT_BOLD, title, 0)->width);
    }
    return MIN(MAX(widest + 5 * em, (chart->plan && !chart->slots ? 13 : 11) * em),
               MIN(22 * em, chart->width / 3));
}

static Box strip_below(Box box, int height)
{
    return (Box){box.left, box.bottom, box.right, box.bottom + height};
}

static void place_parts(Chart *chart)
{
    const int em = chart->metrics.em;
    const int left = names_width(chart);
    const int right = MAX(chart->width - chart->metrics.padding, left + 1);
    chart->overview = (Box){left, 0, right, em * 48 / 13};
    const bool has_marks = chart->scene && chart->scene->view->marks->len > 0;
    const int strip = em * 24 / 13;
    chart->times =
        strip_below(chart->overview, chart->run && run_is_only_plan(chart->run) ? 0 : strip);
    chart->plan_times = strip_below(chart->times, chart->plan ? strip : 0);
    chart->notes = strip_below(chart->plan_times, has_marks ? em * 18 / 13 : 0);
    chart->ruler = (Box){left, chart->times.top, right, chart->notes.bottom};
    /* In a small chart the rows matter more than their key. */
    const int wanted = chart->scene && !chart->slots ? draw_legend(chart, NULL) : 0;
    const int legend_height =
        chart->height - chart->ruler.bottom - wanted >= MIN(2 * (int)chart->bands->len, 6) * em
            ? wanted
            : 0;
    const int bottom = MAX(chart->height - legend_height, chart->ruler.bottom);
    chart->plot = (Box){left, chart->ruler.bottom, right, bottom};
    chart->legend = (Box){0, bottom, chart->width, bottom + legend_height};
}

void chart_lay_out(Chart *chart)
{
    chart->timeline = chart->scene ? scene_timeline(chart->scene) : NULL;
    if (chart->run && !delivery_exists(&chart->run->deliveries, chart->selected))
        chart->selected = DELIVERY_NONE;
    const uint64_t version = chart->timeline ? timeline_version(chart->timeline) : UINT64_MAX;
    if (update_plan(chart) || version != chart->laid_out_version) {
        chart->laid_out_version = version;
        g_array_set_size(chart->rows, (chart->timeline ? timeline_row_count(chart->timeline) : 0) +
                                          (chart->plan ? chart->plan->rows->len : 0));
        g_array_set_size(chart->overview_bins, 0);
        arrange_rows(chart);
        place_parts(chart);
        fit_rows(chart);
    }
    chart->scroll = MAX(MIN(chart->scroll, chart->rows_height - box_height(chart->plot)), 0);
    const Interval whole = whole_view(chart);
    const Nanos length = chart->view.end - chart->view.start;
    if (chart->shows_all)
        chart->view = whole;
    else if (chart->follows_end)
        chart->view = (Interval){live_edge(chart, length) - length, live_edge(chart, length)};
}

int chart_natural_height(Chart *chart)
{
    chart_lay_out(chart);
    set_lane_height(chart, LANE_HEIGHT);
    const int rows = place_rows(chart, MOST_BARS, chart->metrics.padding);
    chart->laid_out_version = 0;
    return chart->plot.top + rows + box_height(chart->legend);
}

Box chart_plot(Chart *chart)
{
    chart_lay_out(chart);
    return chart->plot;
}

static Box across_plot(const Chart *chart, int top, int bottom, bool pinned)
{
    const int shift = chart->plot.top - (pinned && chart->pinned_height > 0 ? 0 : chart->scroll);
    return (Box){chart->plot.left, top + shift, chart->plot.right, bottom + shift};
}

Box band_box(const Chart *chart, const Band *band)
{
    return across_plot(chart, band->top, band->bottom, band->pinned);
}

Box band_window(const Chart *chart, bool pinned)
{
    Box window = chart->plot;
    if (pinned && chart->pinned_height > 0)
        window.bottom = window.top + chart->pinned_height;
    else
        window.top += chart->pinned_height;
    return window;
}

Box row_box(const Chart *chart, const Row *row)
{
    const RowLayout *layout = row_layout(chart, row);
    return across_plot(chart, layout->top, layout->bottom, layout->pinned);
}

Box lane_box(const Chart *chart, const Row *row, guint lane)
{
    const Metrics *metrics = &chart->metrics;
    const RowLayout *layout = row_layout(chart, row);
    const int top =
        layout->lanes_top +
        (layout->squeezed ? 0 : (int)lane * (metrics->lane_height + lane_gap(metrics, row)));
    return across_plot(chart, top, top + metrics->lane_height, layout->pinned);
}

Box queue_box(const Chart *chart, const Row *row)
{
    const RowLayout *layout = row_layout(chart, row);
    return across_plot(chart, layout->lanes_top - layout->bars * chart->metrics.bar_pitch,
                       layout->lanes_top, layout->pinned);
}

guint band_index_at(const Chart *chart, int y)
{
    const int offset =
        y - chart->plot.top + (y - chart->plot.top < chart->pinned_height ? 0 : chart->scroll);
    guint low = 0;
    BISECT(low, chart->bands->len, middle, band_at(chart, middle)->bottom <= offset);
    return low;
}

const Row *shown_row_of(const Chart *chart, Symbol module)
{
    const Row *row = timeline_row_of(chart->timeline, module);
    return row && row_layout(chart, row)->shown ? row : NULL;
}

const Row *chart_shown_row(Chart *chart, guint index, Box *box)
{
    chart_lay_out(chart);
    if (index >= chart->shown->len)
        return NULL;
    *box = row_box(chart, chart->shown->pdata[index]);
    return chart->shown->pdata[index];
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

void chart_reveal_module(Chart *chart, Symbol module)
{
    chart_lay_out(chart);
    reveal_row(chart, shown_row_of(chart, module));
}

void reveal_row(Chart *chart, const Row *row)
{
    const RowLayout *layout = row ? row_layout(chart, row) : NULL;
    if (layout && layout->top >= chart->pinned_height)
        chart->scroll = MIN(MAX(chart->scroll, layout->bottom - box_height(chart->plot)),
                            MAX(layout->top, layout->lanes_top + chart->metrics.lane_height -
                                                 box_height(chart->plot) + chart->pinned_height) -
                                chart->pinned_height);
}
