/* The strip that shows the whole run: how busy it is, how much is queued, and where the view is. */
#include "draw/chart_parts.h"

/* A queue or two of a healthy run should not fill the strip. */
enum { SHALLOWEST_FULL_SCALE = 10 };

static int bin_width(const Chart *chart)
{
    return 4 * chart->metrics.line;
}

static OverviewBin *bin_at(const Chart *chart, int x)
{
    return &g_array_index(chart->overview_bins, OverviewBin, x / bin_width(chart));
}

static void add_tokens(const Chart *chart, const Row *row, Interval whole)
{
    const Scale scale = scale_of(chart, whole);
    const TokenPlace *end = NULL;
    for (const TokenPlace *place = plan_layer_row(chart->plan, row, &end); place != end; place++) {
        const int x = scale_pixel(&scale, place->span.start) - chart->plot.left;
        if (x < 0 || x >= box_width(chart->plot))
            continue;
        OverviewBin *bin = bin_at(chart, x);
        bin->busy += 1;
        bin->fault |= place->status >= TOKEN_AT_RISK;
        bin->hit |= bitset_has(&chart->plan->marked, place->token);
    }
}

static void add_row(const Chart *chart, const Row *row, Interval whole)
{
    if (row->plan_timeline > 0) {
        add_tokens(chart, row, whole);
        return;
    }
    for (guint lane = 0; lane < row->lane_count; lane++) {
        g_auto(Columns) busy =
            columns_gather(chart, row->lanes[lane].handling, whole, TRACK_HANDLING, false);
        for (int x = 0; x < busy.count; x++)
            bin_at(chart, x)->busy += MIN(busy.columns[x].filled, 1);
    }
    g_auto(Columns) queue = columns_gather(chart, row->queue, whole, TRACK_QUEUE, false);
    for (int first = 0; first < queue.count; first += bin_width(chart)) {
        uint32_t deepest = 0;
        for (int x = first; x < MIN(first + bin_width(chart), queue.count); x++)
            deepest = MAX(deepest, queue.columns[x].value);
        bin_at(chart, first)->queued += deepest;
    }
    g_auto(Columns) faults = columns_gather(chart, row->faults, whole, TRACK_FAULTS, false);
    for (int x = 0; x < faults.count; x++)
        bin_at(chart, x)->fault |= faults.columns[x].present;
    g_auto(Columns) flags =
        columns_gather(chart, flags_track(chart, row), whole, TRACK_FLAGS, false);
    for (int x = 0; x < flags.count; x++)
        bin_at(chart, x)->fault |= flags.columns[x].present;
    g_auto(Columns) hits = columns_gather(chart, hits_track(chart, row), whole, TRACK_HITS, false);
    for (int x = 0; x < hits.count; x++)
        bin_at(chart, x)->hit |= hits.columns[x].present;
}

static void fill_bins(const Chart *chart, Interval whole)
{
    g_array_set_size(chart->overview_bins, (guint)(box_width(chart->plot) / bin_width(chart)) + 1);
    for (guint i = 0; i < chart->shown->len; i++)
        add_row(chart, chart->shown->pdata[i], whole);
}

static int share_of(int height, double value, double most)
{
    return value <= 0 ? 0 : MAX((int)(height * value / most), 1);
}

static void draw_bins(const Chart *chart, const Painter *painter, Box box)
{
    float busiest = 0;
    uint32_t deepest = SHALLOWEST_FULL_SCALE;
    for (int x = 0; x < box_width(box); x += bin_width(chart)) {
        busiest = MAX(busiest, bin_at(chart, x)->busy);
        deepest = MAX(deepest, bin_at(chart, x)->queued);
    }
    const int fault_height = 3 * chart->metrics.line;
    const int busy_room = box_height(box) * 2 / 5;
    const int queue_room = box_height(box) - busy_room - fault_height;
    for (int x = 0; x < box_width(box); x += bin_width(chart)) {
        const OverviewBin *bin = bin_at(chart, x);
        const int left = box.left + x;
        const int right = left + bin_width(chart);
        const int busy_top = box.bottom - share_of(busy_room, bin->busy, busiest);
        const int queue_top = busy_top - share_of(queue_room, bin->queued, deepest);
        painter_box(painter, (Box){left, busy_top, right, box.bottom},
                    chart_colour(chart, ROLE_ACTIVITY));
        painter_box(painter, (Box){left, queue_top, right, busy_top},
                    chart_colour(chart, ROLE_QUEUE));
        if (bin->hit)
            painter_box(painter,
                        (Box){left, box.bottom + chart->metrics.line, right,
                              box.bottom + chart->metrics.line + fault_height},
                        chart_colour(chart, ROLE_HIT));
        if (bin->fault)
            painter_box(painter,
                        (Box){left, box.top, right - chart->metrics.line, box.top + fault_height},
                        chart_colour(chart, ROLE_ALARM));
    }
}

void draw_overview(Chart *chart, Painter *painter)
{
    const Metrics *metrics = &chart->metrics;
    const Interval whole = whole_view(chart);
    if (chart->overview_bins->len == 0)
        fill_bins(chart, whole);
    painter_text(painter, text_of(run_is_partial(chart->run) ? "Loaded range" : "Whole run"),
                 metrics->em, box_middle(chart->overview),
                 (TextStyle){FONT_REGULAR, chart_colour(chart, ROLE_MUTED), ANCHOR_LEFT,
                             MAX(chart->plot.left - metrics->em, 1)});
    Box box = chart->overview;
    box.top += metrics->padding;
    box.bottom -= metrics->padding;
    painter_clip(painter, chart->overview);
    draw_bins(chart, painter, box);
    if (chart->shows_all)
        return;
    const Scale scale = scale_of(chart, whole);
    const int left = scale_pixel(&scale, chart->view.start);
    const Box frame = {left, box.top - metrics->line,
                       MAX(scale_pixel(&scale, chart->view.end), left + 3 * metrics->line),
                       box.bottom + metrics->line};
    painter_tint(painter, frame, chart_colour(chart, ROLE_ACCENT), 0.16);
    painter_outline(painter, frame, metrics->line, chart_colour(chart, ROLE_ACCENT));
}
