/* The key to the chart's colours and marks. It wraps when the chart is narrow. */
#include "draw/chart_parts.h"

typedef enum { SAMPLE_BOX, SAMPLE_TICK, SAMPLE_BARS, SAMPLE_FAULT, SAMPLE_MODULE } SampleKind;

typedef struct {
    const char *label;
    SampleKind kind;
    unsigned value; /* a Status or a ModuleChange */
} Entry;

static const Entry entries[] = {
    {"sending", SAMPLE_TICK, STATUS_SENDING},
    {"handling", SAMPLE_BOX, STATUS_BROADCAST},
    {"handling a query", SAMPLE_BOX, STATUS_QUERY},
    {"waiting for a reply", SAMPLE_BOX, STATUS_WAITING},
    {"queued", SAMPLE_BARS, 0},
    {"unfinished", SAMPLE_BOX, STATUS_UNFINISHED},
    {"failed", SAMPLE_FAULT, STATUS_FAILED},
    {"unanswered", SAMPLE_FAULT, STATUS_UNANSWERED},
    {"dropped", SAMPLE_FAULT, STATUS_DROPPED},
    {"lost", SAMPLE_FAULT, STATUS_LOST},
    {"joined", SAMPLE_MODULE, MODULE_CONNECTED},
    {"left", SAMPLE_MODULE, MODULE_LEFT},
    {"crashed", SAMPLE_MODULE, MODULE_CRASHED},
};

static void draw_sample(const Chart *chart, const Painter *painter, const Entry *entry, Box box)
{
    const Metrics *metrics = &chart->metrics;
    const int x = (box.left + box.right) / 2;
    switch (entry->kind) {
    case SAMPLE_BOX:
        painter_rounded_box(painter, box, metrics->radius, chart->palette->statuses[entry->value]);
        break;
    case SAMPLE_TICK:
        painter_box(painter, (Box){x, box.top, x + 2 * metrics->line, box.bottom},
                    chart->palette->statuses[entry->value]);
        break;
    case SAMPLE_BARS:
        for (int bar = 0; bar < 3; bar++) {
            const int bottom = box.bottom - bar * metrics->bar_pitch;
            painter_box(painter,
                        (Box){box.left + bar * metrics->bar_pitch, bottom - metrics->bar_height,
                              box.right, bottom},
                        chart_colour(chart, ROLE_QUEUE));
        }
        break;
    case SAMPLE_FAULT:
        painter_mark(painter, fault_mark(entry->value), x, box_middle(box), metrics->mark * 0.9,
                     chart->palette->statuses[entry->value]);
        break;
    case SAMPLE_MODULE:
        painter_mark(painter, module_mark(entry->value), x, box_middle(box), metrics->mark * 0.9,
                     module_mark_colour(chart, entry->value));
        break;
    }
}

int draw_legend(const Chart *chart, const Painter *painter)
{
    const int em = chart->metrics.em;
    const int size = em * 10 / 13;
    const int margin = em / 4;
    const int line_height = em * 3 / 2;
    int x = em;
    int top = margin;
    for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS(entries); entry++) {
        const int text_offset = size + em / 3;
        const int width =
            text_offset + fonts_label(chart->fonts, FONT_SMALL, text_of(entry->label), 0)->width;
        if (x > em && x + width > chart->width - margin) {
            x = em;
            top += line_height;
        }
        if (painter) {
            const int y = chart->legend.top + top + line_height / 2;
            draw_sample(chart, painter, entry,
                        (Box){x, y - size / 2, x + size, y - size / 2 + size});
            painter_text(painter, text_of(entry->label), x + text_offset, y,
                         (TextStyle){FONT_SMALL, chart_colour(chart, ROLE_MUTED), ANCHOR_LEFT, 0});
        }
        x += width + em * 10 / 13;
    }
    return top + line_height + margin;
}
