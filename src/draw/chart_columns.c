/* Spans too narrow to draw one by one are added up per column of pixels. */
#include "draw/chart_parts.h"

/* A summary this wide is spread evenly. Wider would blur; narrower would cost time. */
#define GRAIN_PIXELS 2.0

static void add_to_column(const Columns *columns, Column *column, const Span *span, float filled)
{
    const bool by_rank =
        columns->keep_greatest || status_is_fault(span->value) || status_is_fault(column->value);
    if (by_rank ? span->value >= column->value : filled >= column->filled) {
        column->value = span->value;
        column->item = span->item;
    }
    column->filled += filled;
    column->present = true;
}

/* Spans only overlap where there is no lane left for them; one inside another cannot be seen. */
static void add_wide(const Columns *columns, const Span *span)
{
    const GArray *wide = columns->wide;
    if (wide->len == 0 || span->end > g_array_index(wide, Span, wide->len - 1).end ||
        span->start < g_array_index(wide, Span, wide->len - 1).start)
        g_array_append_vals(columns->wide, span, 1);
}

static void add_span(const Span *span, void *data)
{
    Columns *columns = data;
    const Scale *scale = &columns->scale;
    /* A delivery can leave or join a set when it ends, after it has been put on a track. */
    if (span->count == 1 && ((columns->left_out && bitset_has(columns->left_out, span->item)) ||
                             (columns->only && !bitset_has(columns->only, span->item))))
        return;
    double left = scale_x(scale, span->start) - scale->left;
    double right = scale_x(scale, span->end) - scale->left;
    if (columns->wide && span->count == 1 && right - left >= columns->wide_pixels) {
        add_wide(columns, span);
        return;
    }
    const double density = span->count == 1 || span->end == span->start
                               ? 1
                               : (double)span->filled / (double)(span->end - span->start);
    left = MAX(left, 0);
    right = MIN(MAX(right, left), columns->count);
    columns->spans += span->count;
    for (int x = (int)left; x <= (int)right && x < columns->count; x++) {
        const double overlap = MIN(right, x + 1) - MAX(left, x);
        add_to_column(columns, &columns->columns[x], span, (float)(overlap * density));
    }
}

Columns columns_gather(const Chart *chart, const Track *track, Interval view, TrackKind kind,
                       bool set_wide_apart)
{
    Columns columns = {
        .columns = &g_array_index(chart->columns, Column, 0),
        .count = track ? (int)chart->columns->len : 0,
        .scale = scale_of(chart, view),
        .wide = set_wide_apart ? chart->wide_spans : NULL,
        .wide_pixels = 4.0 * chart->metrics.line,
        .left_out =
            kind != TRACK_QUEUE && chart->scene->hidden ? matches_set(chart->scene->hidden) : NULL,
        .only = kind == TRACK_HITS && track ? matches_set(chart->hits.matches) : NULL,
        .keep_greatest = kind != TRACK_HANDLING,
    };
    memset(columns.columns, 0, (size_t)columns.count * sizeof(Column));
    if (columns.wide)
        g_array_set_size(columns.wide, 0);
    track_visit(track, chart->run, view, scale_duration(&columns.scale, GRAIN_PIXELS), add_span,
                &columns);
    return columns;
}
