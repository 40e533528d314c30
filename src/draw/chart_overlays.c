/* What is drawn over the rows: search hits, flags, the selection's past and future, and marks. */
#include "draw/chart_parts.h"

enum { MARKS_PER_UPDATE = 200000 };

static uint32_t room_for_marks(bool is_paced)
{
    return is_paced ? MARKS_PER_UPDATE : UINT32_MAX;
}

void hits_clear(Hits *hits)
{
    g_clear_pointer(&hits->matches, matches_unref);
    g_clear_pointer(&hits->tracks, g_hash_table_unref);
    bitset_clear(&hits->tracked);
    *hits = (Hits){0};
}

void chart_set_hits(Chart *chart, Matches *matches)
{
    Matches *kept = matches ? matches_ref(matches) : NULL;
    hits_clear(&chart->hits);
    chart->hits.matches = kept;
    chart->hits.tracks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)track_free);
    chart->hits.stamp = chart->run
                            ? (Stamp){chart->run->asked.start, chart->run->deliveries.forgotten}
                            : (Stamp){0};
    g_array_set_size(chart->overview_bins, 0);
}

static void refresh_track(void *module, void *track, void *run)
{
    (void)module;
    track_refresh(track, run);
}

static void append_at_receiver(GHashTable *tracks, const Run *run, TrackKind kind, DeliveryId id)
{
    void *module = GUINT_TO_POINTER(run_route(run, id)->to);
    Track *known = g_hash_table_lookup(tracks, module);
    Track *track = known;
    track_append(&track, kind, id);
    if (!known)
        g_hash_table_insert(tracks, module, track);
}

void flags_clear(Flags *flags)
{
    g_clear_pointer(&flags->ids, g_array_unref);
    g_clear_pointer(&flags->tracks, g_hash_table_unref);
    flags->is_paced = false;
}

void chart_set_flags(Chart *chart, GArray *ids)
{
    flags_clear(&chart->flags);
    chart->flags.ids = ids->len > 0 ? g_array_ref(ids) : NULL;
    g_array_set_size(chart->overview_bins, 0);
}

bool update_flags(Chart *chart)
{
    Flags *flags = &chart->flags;
    const Run *run = chart->run;
    if (flags->forgotten != run->deliveries.forgotten)
        g_clear_pointer(&flags->tracks, g_hash_table_unref);
    if (!flags->ids ||
        (flags->tracks && flags->growth == run->growth && flags->tracked == flags->ids->len))
        return false;
    if (!flags->tracks) {
        flags->tracks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)track_free);
        flags->tracked = 0;
    }
    for (uint32_t room = room_for_marks(flags->is_paced);
         room > 0 && flags->tracked < flags->ids->len; room--) {
        const DeliveryId id = g_array_index(flags->ids, DeliveryId, flags->tracked++);
        if (delivery_exists(&run->deliveries, id))
            append_at_receiver(flags->tracks, run, TRACK_FLAGS, id);
    }
    flags->forgotten = run->deliveries.forgotten;
    flags->growth = run->growth;
    g_hash_table_foreach(flags->tracks, refresh_track, (void *)run);
    g_array_set_size(chart->overview_bins, 0);
    return flags->tracked < flags->ids->len;
}

bool update_hits(Chart *chart)
{
    Hits *hits = &chart->hits;
    const Run *run = chart->run;
    if (!hits->matches)
        return false;
    if (hits->stamp.asked_start != run->asked.start ||
        hits->stamp.forgotten != run->deliveries.forgotten)
        chart_set_hits(chart, hits->matches);
    if (hits->version == matches_version(hits->matches))
        return false;
    uint32_t room = room_for_marks(hits->is_paced);
    const Bitset *set = matches_set(hits->matches);
    for (DeliveryId id = run->deliveries.forgotten;
         room > 0 && (id = bitset_next(set, &hits->tracked, id + 1)) != BITSET_END; room--) {
        append_at_receiver(hits->tracks, run, TRACK_HITS, id);
        bitset_put(&hits->tracked, id, true);
    }
    g_hash_table_foreach(hits->tracks, refresh_track, (void *)run);
    g_array_set_size(chart->overview_bins, 0);
    if (room > 0)
        hits->version = matches_version(hits->matches);
    return room == 0;
}

static const Track *track_of_row(GHashTable *tracks, const Row *row)
{
    return tracks ? g_hash_table_lookup(tracks, GUINT_TO_POINTER(row->module)) : NULL;
}

const Track *hits_track(const Chart *chart, const Row *row)
{
    return track_of_row(chart->hits.tracks, row);
}

const Track *flags_track(const Chart *chart, const Row *row)
{
    return track_of_row(chart->flags.tracks, row);
}

static void tracer_clear(Tracer *trace)
{
    g_clear_pointer(&trace->related, g_array_unref);
    g_clear_pointer(&trace->past, cone_free);
    g_clear_pointer(&trace->future, cone_free);
    trace->of = DELIVERY_NONE;
    trace->cones_are_given = false;
}

void chart_set_tracing(Chart *chart, Tracing tracing)
{
    tracer_clear(&chart->trace);
    if ((tracing == TRACING_ORDER) != (chart->trace.mode == TRACING_ORDER))
        chart->laid_out_version = 0;
    chart->trace.mode = tracing;
}

void chart_shade(Chart *chart, const Cone *past, const Cone *future)
{
    chart_set_tracing(chart, TRACING_ORDER);
    chart->trace.cones_are_given = true;
    chart->trace.past = past ? cone_copy(past) : NULL;
    chart->trace.future = past ? cone_copy(future) : NULL;
}

void chart_show_deliveries(Chart *chart, const DeliveryId *ids, guint count)
{
    chart_set_tracing(chart, TRACING_GIVEN);
    chart->trace.related =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(DeliveryId)), ids, count);
}

static GArray *nearest_causes_and_effects(const Run *run, DeliveryId id)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    for (DeliveryId cause = id;
         ids->len < FLOW_ARROW_LIMIT &&
         (cause = delivery_parent(&run->deliveries, cause)) != DELIVERY_NONE;)
        g_array_append_val(ids, cause);
    g_autoptr(GArray) effects = flow_effects(run, id, FLOW_ARROW_LIMIT + 1);
    for (guint i = 1; i < effects->len; i++)
        g_array_append_val(ids, hop_at(effects, i)->id);
    return ids;
}

void update_trace(Chart *chart)
{
    Tracer *trace = &chart->trace;
    /* Cones take a pass over the whole run, so a growing run redoes them only now and then. */
    const bool outdated =
        trace->growth != chart->run->growth &&
        (trace->mode == TRACING_CAUSES || g_get_monotonic_time() - trace->made_at > G_USEC_PER_SEC);
    if (trace->mode == TRACING_GIVEN || trace->cones_are_given ||
        (trace->of == chart->selected && !outdated))
        return;
    tracer_clear(trace);
    trace->of = chart->selected;
    trace->growth = chart->run->growth;
    trace->made_at = g_get_monotonic_time();
    if (trace->of != DELIVERY_NONE && trace->mode == TRACING_CAUSES)
        trace->related = nearest_causes_and_effects(chart->run, trace->of);
    if (trace->of != DELIVERY_NONE && trace->mode == TRACING_ORDER) {
        trace->past = cone_new(chart->run, trace->of, DIRECTION_BACK);
        trace->future = cone_new(chart->run, trace->of, DIRECTION_FORWARD);
    }
}

void draw_cones(const Chart *chart, const Painter *painter, const Row *row)
{
    if (!chart->trace.past || row_layout(chart, row)->squeezed)
        return;
    const Scale scale = scale_of(chart, chart->view);
    const Box box = row_box(chart, row);
    const Nanos past = cone_edge(chart->trace.past, row->module);
    const Nanos future = cone_edge(chart->trace.future, row->module);
    if (past != NANOS_UNKNOWN)
        painter_box(painter,
                    (Box){box.left, box.top, scale_pixel(&scale, past) + 1,
                          box.bottom - chart->metrics.line},
                    chart_colour(chart, ROLE_PAST));
    if (future != NANOS_UNKNOWN)
        painter_box(painter,
                    (Box){scale_pixel(&scale, future), box.top, box.right,
                          box.bottom - chart->metrics.line},
                    chart_colour(chart, ROLE_FUTURE));
}

static const Bookmark *mark_at(const Chart *chart, guint index)
{
    return &g_array_index(chart->scene->view->marks, Bookmark, index);
}

static Text mark_label(const Bookmark *mark)
{
    return text_of(*mark->note ? mark->note : "mark");
}

static int mark_label_limit(const Chart *chart)
{
    return 16 * chart->metrics.em;
}

void draw_bookmarks(const Chart *chart, Painter *painter)
{
    const Scale scale = scale_of(chart, chart->view);
    const Colour ink = chart_colour(chart, ROLE_TEXT);
    painter_clip(painter,
                 (Box){chart->plot.left, chart->ruler.top, chart->width, chart->plot.bottom});
    for (guint i = 0; i < chart->scene->view->marks->len; i++) {
        const Bookmark *mark = mark_at(chart, i);
        if (mark->position < chart->view.start || mark->position > chart->view.end)
            continue;
        const int x = scale_pixel(&scale, mark->position);
        painter_tint(
            painter,
            (Box){x, box_middle(chart->notes), x + chart->metrics.line, chart->plot.bottom}, ink,
            0.55);
        painter_badge(painter, mark_label(mark), x, box_middle(chart->notes),
                      (TextStyle){FONT_SMALL, chart_colour(chart, ROLE_BACKGROUND), ANCHOR_LEFT,
                                  mark_label_limit(chart)},
                      ink);
    }
}

int bookmark_at(const Chart *chart, int x)
{
    const Scale scale = scale_of(chart, chart->view);
    for (guint i = chart->scene->view->marks->len; i-- > 0;) {
        const int offset = x - scale_pixel(&scale, mark_at(chart, i)->position);
        const int width = fonts_label(chart->fonts, FONT_SMALL, mark_label(mark_at(chart, i)),
                                      mark_label_limit(chart))
                              ->width;
        if (offset >= -chart->metrics.padding && offset < width + chart->metrics.em)
            return (int)i;
    }
    return -1;
}
