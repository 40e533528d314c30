/* The marks on a row: faults, and modules that join, leave or crash. */
#include "draw/chart_parts.h"

Mark fault_mark(Status status)
{
    static const Mark marks[STATUS_COUNT] = {[STATUS_UNANSWERED] = MARK_RING,
                                             [STATUS_DROPPED] = MARK_CROSS,
                                             [STATUS_LOST] = MARK_DIAMOND,
                                             [STATUS_FAILED] = MARK_TRIANGLE_UP};
    return marks[status];
}

Mark module_mark(ModuleChange change)
{
    static const Mark marks[] = {[MODULE_CONNECTED] = MARK_TRIANGLE_RIGHT,
                                 [MODULE_LEFT] = MARK_TRIANGLE_LEFT,
                                 [MODULE_CRASHED] = MARK_BOLT};
    return marks[change];
}

Colour module_mark_colour(const Chart *chart, ModuleChange change)
{
    return chart_colour(chart, change == MODULE_CRASHED ? ROLE_ALARM : ROLE_MUTED);
}

int fault_marks_y(const Chart *chart, const Row *row)
{
    return lane_box(chart, row, MAX(row->lane_count, 1) - 1).bottom + chart->metrics.line;
}

/* Marks that would overlap are drawn as one, the worst of them. */
typedef struct {
    const Chart *chart;
    const Painter *painter;
    const Row *row;
    TrackKind kind;
    Scale scale;
    bool waiting;
    double x;
    uint32_t value;
} MarkRun;

static void draw_waiting_mark(const MarkRun *marks)
{
    if (!marks->waiting)
        return;
    const Chart *chart = marks->chart;
    const Metrics *metrics = &chart->metrics;
    if (marks->kind == TRACK_FAULTS) {
        painter_mark(marks->painter, fault_mark(marks->value), marks->x,
                     fault_marks_y(chart, marks->row), metrics->mark * 0.9,
                     chart->palette.statuses[marks->value]);
        return;
    }
    const ModuleChange change = marks->value;
    const Box lane = lane_box(chart, marks->row, 0);
    const Colour colour = module_mark_colour(chart, change);
    const int side = change == MODULE_CONNECTED ? -1 : 1;
    if (change == MODULE_CRASHED) {
        const Box row = row_box(chart, marks->row);
        const int x = (int)marks->x;
        painter_box(marks->painter, (Box){x, row.top, x + 2 * metrics->line, row.bottom}, colour);
    }
    const double offset = metrics->mark * (change == MODULE_CRASHED ? 2 : 1.2);
    painter_mark(marks->painter, module_mark(change), marks->x + side * offset, box_middle(lane),
                 metrics->mark * (change == MODULE_CRASHED ? 1.2 : 0.8), colour);
}

static void add_mark(const Span *span, void *data)
{
    MarkRun *marks = data;
    const double x = scale_x(&marks->scale, within_run(marks->chart, span->start));
    if (!marks->waiting || ABS(x - marks->x) >= 2 * marks->chart->metrics.mark) {
        draw_waiting_mark(marks);
    } else if (span->value <= marks->value) {
        return;
    }
    marks->waiting = true;
    marks->x = x;
    marks->value = span->value;
}

void draw_marks(const Chart *chart, const Painter *painter, const Row *row, TrackKind kind)
{
    MarkRun marks = {chart, painter, row, kind, scale_of(chart, chart->view), false, 0, 0};
    const Interval extent = chart->run->extent;
    const Interval window = {chart->view.start <= extent.start ? NANOS_UNKNOWN : chart->view.start,
                             chart->view.end >= extent.end ? NANOS_FOREVER : chart->view.end};
    track_visit(kind == TRACK_FAULTS ? row->faults : row->events, chart->run, window,
                (Grain){.any = scale_duration(&marks.scale, 2)}, add_mark, &marks);
    draw_waiting_mark(&marks);
}
