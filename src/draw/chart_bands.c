/* The bands that are in view: their rows, and the headers beside them. */
#include "draw/chart_parts.h"

#include "base/parallel.h"
#include "report/summary.h"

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

typedef struct {
    const Band *band;
    GArray *labels; /* of HandlerLabel; NULL unless the band's boxes are painted ahead */
} BandInView;

typedef struct {
    const Chart *chart;
    const Painter *painter;
    GArray *bands; /* of BandInView */
} Frame;

static Box room_of(const Chart *chart, const Band *band)
{
    return box_intersection(band_window(chart, band->pinned), band_box(chart, band));
}

/* The boxes of a large run are most of a frame's work, so all processors paint them. Text and marks
 * need cairo, and follow on one. The rows of a closed group cover each other, and go in turn. */
static void paint_ahead(void *data, guint index)
{
    const Frame *frame = data;
    BandInView *in_view = &g_array_index(frame->bands, BandInView, index);
    const Band *band = in_view->band;
    const Row *row = band->count == 1 ? frame->chart->shown->pdata[band->first] : NULL;
    if (!row || band->group || row->plan_timeline > 0)
        return;
    const Painter painter = painter_of_boxes(frame->painter, room_of(frame->chart, band));
    in_view->labels = g_array_new(FALSE, FALSE, sizeof(HandlerLabel));
    draw_row(frame->chart, &painter, row, in_view->labels);
}

static void finish_row(const Chart *chart, const Painter *painter, const Row *row,
                       const GArray *labels)
{
    if (row->plan_timeline > 0) {
        draw_plan_row(chart, painter, row);
        return;
    }
    if (!labels)
        draw_row(chart, painter, row, NULL);
    for (guint i = 0; labels && i < labels->len; i++)
        draw_handler_label(chart, painter, &g_array_index(labels, HandlerLabel, i));
    draw_marks(chart, painter, row, TRACK_MODULE);
    draw_marks(chart, painter, row, TRACK_FAULTS);
}

static void finish_band(const Chart *chart, Painter *painter, const Band *band,
                        const GArray *labels)
{
    const Box box = band_box(chart, band);
    const Box window = band_window(chart, band->pinned);
    const Box full_width = {0, window.top, chart->width, window.bottom};
    painter_clip(painter, full_width);
    painter_box(
        painter, (Box){0, box.bottom - chart->metrics.line, chart->width, box.bottom},
        chart_colour(chart, band->bottom == chart->pinned_height ? ROLE_ACTIVITY : ROLE_GRID));
    painter_clip(painter, window);
    for (guint i = 0; i < band->count; i++)
        finish_row(chart, painter, chart->shown->pdata[band->first + i], labels);
    painter_clip(painter, full_width);
    if (band->group)
        draw_group_header(chart, painter, band, box);
    else if (band->count == 0)
        draw_absent_row(chart, painter, band->slot, box);
    else
        draw_row_header(chart, painter, chart->shown->pdata[band->first]);
}

static GArray *bands_in_view(const Chart *chart)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(BandInView));
    for (guint i = 0; i < chart->bands->len && band_at(chart, i)->bottom <= chart->pinned_height;
         i++)
        g_array_append_vals(bands, &(BandInView){.band = band_at(chart, i)}, 1);
    for (guint i = MAX(band_index_at(chart, chart->plot.top + chart->pinned_height), bands->len);
         i < chart->bands->len && band_box(chart, band_at(chart, i)).top < chart->plot.bottom; i++)
        g_array_append_vals(bands, &(BandInView){.band = band_at(chart, i)}, 1);
    return bands;
}

void draw_bands(const Chart *chart, Painter *painter)
{
    g_autoptr(GArray) bands = bands_in_view(chart);
    if (painter->pixels)
        parallel_for(bands->len, paint_ahead, &(Frame){chart, painter, bands});
    for (guint i = 0; i < bands->len; i++) {
        const BandInView *in_view = &g_array_index(bands, BandInView, i);
        g_autoptr(GArray) labels = in_view->labels;
        finish_band(chart, painter, in_view->band, labels);
    }
}
