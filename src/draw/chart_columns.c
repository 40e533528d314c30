/* Spans too narrow to draw one by one are added up per column of pixels. */
#include "draw/chart_parts.h"

#include <math.h>

/* A summary this wide is spread evenly. Wider would blur; narrower would cost time. One with a
 * pixel or less for each cell of its profile goes by that. */
#define GRAIN_PIXELS 2.0

/* It goes by masks, since no branch here could be foreseen. Nothing changes unless it `happened`.
 */
static inline void add_to_column(const Columns *columns, Column *column, uint32_t value,
                                 uint32_t item, float filled, bool happened)
{
    const bool by_rank = columns->summaries != SUMMARY_OF_HANDLERS || status_is_fault(value) ||
                         status_is_fault(column->value);
    const bool leads = by_rank ? value >= column->value : filled >= column->filled;
    const uint32_t taken = -(uint32_t)(leads & happened);
    column->value ^= (column->value ^ value) & taken;
    column->item ^= (column->item ^ item) & taken;
    column->filled += filled;
    column->present |= happened;
}

/* Spans only overlap where there is no lane left for them; one inside another cannot be seen. */
static void add_wide(const Columns *columns, const Span *span)
{
    const GArray *wide = columns->wide;
    if (wide->len == 0 || span->end > g_array_index(wide, Span, wide->len - 1).end ||
        span->start < g_array_index(wide, Span, wide->len - 1).start)
        g_array_append_vals(columns->wide, span, 1);
}

static void add_profile(const Columns *columns, const Span *span, double left, double width)
{
    const int first = (int)floor(left);
    float bins[PROFILE_CELLS + 1];
    const guint count =
        span_spread(span, columns->summaries, (float)(left - first), (float)width, bins);
    /* Copies, or each write to a column would have these read again. */
    const Columns own = *columns;
    const uint32_t value = span->value;
    const uint32_t item = span->item;
    for (int x = MAX(first, 0); x < MIN(first + (int)count, own.count); x++) {
        const float amount = bins[x - first];
        const bool happened = amount > 0;
        if (own.summaries == SUMMARY_OF_DEPTHS)
            add_to_column(&own, &own.columns[x], MAX((uint32_t)(amount + 0.5F), 1), item, happened,
                          happened);
        else
            add_to_column(&own, &own.columns[x], value, item, amount, happened);
    }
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
    columns->spans += span->count;
    if (span->count > 1 && right - left > GRAIN_PIXELS) {
        add_profile(columns, span, left, right - left);
        return;
    }
    const double density = span->count == 1 || span->end == span->start
                               ? 1
                               : (double)span->filled / (double)(span->end - span->start);
    left = MAX(left, 0);
    right = MIN(MAX(right, left), columns->count);
    for (int x = (int)left; x <= (int)right && x < columns->count; x++) {
        const double overlap = MIN(right, x + 1) - MAX(left, x);
        add_to_column(columns, &columns->columns[x], span->value, span->item,
                      (float)(overlap * density), true);
    }
}

Columns columns_gather(const Chart *chart, const Track *track, Interval view, TrackKind kind,
                       bool set_wide_apart)
{
    GArray *wide = set_wide_apart ? g_array_new(FALSE, FALSE, sizeof(Span)) : NULL;
    if (!track)
        return (Columns){.wide = wide};
    Columns columns = {
        .columns = g_new0(Column, (gsize)box_width(chart->plot)),
        .count = box_width(chart->plot),
        .scale = scale_of(chart, view),
        .wide = wide,
        .wide_pixels = 4.0 * chart->metrics.line,
        .left_out =
            kind != TRACK_QUEUE && chart->scene->hidden ? matches_set(chart->scene->hidden) : NULL,
        .only = kind == TRACK_HITS ? matches_set(chart->hits.matches) : NULL,
        .summaries = track_summary_kind(kind),
    };
    /* A profile does not tell which handler is where, and so not their colours. */
    const View *arranged = chart->scene->view;
    columns.is_coloured =
        kind == TRACK_HANDLING && (arranged->colour_by_name || arranged->rules->len > 0);
    const Grain grain = {
        .any = scale_duration(&columns.scale, GRAIN_PIXELS),
        .profiled = columns.is_coloured ? 0 : scale_duration(&columns.scale, PROFILE_CELLS),
        .item =
            set_wide_apart ? scale_duration(&columns.scale, columns.wide_pixels) : NANOS_FOREVER,
    };
    track_visit(track, chart->run, view, grain, add_span, &columns);
    return columns;
}

void columns_clear(Columns *columns)
{
    g_free(columns->columns);
    g_clear_pointer(&columns->wide, g_array_unref);
}
