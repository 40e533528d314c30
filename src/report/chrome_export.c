#include "report/chrome_export.h"

#include "analysis/plan/plan_clock.h"
#include "analysis/plan/playhead.h"
#include "analysis/spans.h"
#include "base/files.h"
#include "base/progress.h"
#include "model/delivery_text.h"
#include "model/export_categories.h"
#include "model/traits.h"
#include "report/chrome_events.h"
#include "report/records.h"

typedef struct {
    const Run *run;
    EventFile *file;
    TrackId *tracks;         /* by delivery */
    DeliveryId *first_child; /* likewise, and the next */
    DeliveryId *next_sibling;
    GString *payload, *words;
} Export;

static uint32_t index_of(const Export *export, DeliveryId id)
{
    return id - export->run->deliveries.forgotten;
}

/* The time as logged, or else the place on the chart. */
static Nanos time_of(const Run *run, DeliveryId id, Stage stage)
{
    const Nanos logged = run_time(run, id, stage);
    const Nanos position = delivery_position(&run->deliveries, id, stage);
    if (logged != NANOS_UNKNOWN || position == NANOS_UNKNOWN || run->axis != AXIS_TIME)
        return logged != NANOS_UNKNOWN ? logged : position;
    return source_time(run_source(run, run_route(run, id)->source), position);
}

/* A handler that is still open lasts to the end of the run. A message that none took is an instant
 * where it was given up, or sent. */
static Interval slice_of(const Run *run, DeliveryId id)
{
    const Nanos started = time_of(run, id, STAGE_STARTED);
    const Nanos ended = time_of(run, id, STAGE_ENDED);
    if (started != NANOS_UNKNOWN)
        return (Interval){
            started, MAX(started, ended != NANOS_UNKNOWN
                                      ? ended
                                      : nanos_floor(MAX(run->extent.end, started), run_tick(run)))};
    const Nanos instant = MAX(ended, time_of(run, id, STAGE_SENT));
    return (Interval){instant, instant};
}

static bool is_message(const Run *run, DeliveryId id)
{
    const DeliveryId parent = delivery_parent(&run->deliveries, id);
    return run_route(run, id)->from != SYMBOL_NONE ||
           (parent != DELIVERY_NONE && parent != delivery_enclosing(&run->deliveries, id));
}

static bool has_exported_parent(const Run *run, DeliveryId id)
{
    const DeliveryId parent = delivery_parent(&run->deliveries, id);
    return parent != DELIVERY_NONE && run_lists(run, parent);
}

static void assign_tracks(Export *export)
{
    const Run *run = export->run;
    g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(TrackRequest));
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const DeliveryId enclosing = delivery_enclosing(&run->deliveries, id);
        const TrackRequest request = {slice_of(run, id), run_route(run, id)->to,
                                      index_of(export, id),
                                      enclosing == DELIVERY_NONE ? 0 : index_of(export, enclosing)};
        if (run_lists(run, id))
            g_array_append_val(slices, request);
    }
    event_file_assign_tracks(export->file, GROUP_OF_MODULE, slices, export->tracks);
}

static void list_children(Export *export)
{
    const Deliveries *all = &export->run->deliveries;
    for (DeliveryId id = all->count; id > all->forgotten; id--) {
        if (!run_lists(export->run, id) || !has_exported_parent(export->run, id) ||
            !is_message(export->run, id))
            continue;
        DeliveryId *first = &export->first_child[index_of(export, delivery_parent(all, id))];
        export->next_sibling[index_of(export, id)] = *first;
        *first = id;
    }
}

static void write_flow_point(const Export *export, DeliveryId id, const char *phase, TrackId track,
                             Nanos time)
{
    Record point = {0};
    record_add(&point, "id", value_count(id));
    if (g_str_equal(phase, "f"))
        record_add(&point, "bp", value_text(text_of("e")));
    event_file_add(export->file,
                   (Event){phase,
                           EXPORT_CATEGORY,
                           run_text(export->run, run_route(export->run, id)->name),
                           track,
                           {time, time}},
                   &point);
}

/* A viewer drops a flow that ends before it starts, or that starts outside every slice. */
static Nanos flow_start_of(const Run *run, DeliveryId id)
{
    const Nanos sent = MIN(time_of(run, id, STAGE_SENT), slice_of(run, id).start);
    if (!has_exported_parent(run, id))
        return sent;
    const Interval sender = slice_of(run, delivery_parent(&run->deliveries, id));
    return CLAMP(sent, sender.start, sender.end);
}

static void write_anchor(const Export *export, DeliveryId id)
{
    const Route *route = run_route(export->run, id);
    const TrackId track = event_file_first_track(export->file, GROUP_OF_MODULE, route->from);
    const Nanos sent = flow_start_of(export->run, id);
    event_file_add(
        export->file,
        (Event){
            "X", EXPORT_ANCHOR_CATEGORY, run_text(export->run, route->name), track, {sent, sent}},
        NULL);
    write_flow_point(export, id, "s", track, sent);
}

/* A slice needs times, so those that the log does not give are written as inferred. */
static Value inferred_fields(const Export *export, DeliveryId id)
{
    static const Inferred fields[STAGE_COUNT] = {INFERRED_SENT, INFERRED_STARTED, INFERRED_ENDED};
    const Deliveries *all = &export->run->deliveries;
    unsigned inferred = delivery_inferred(all, id);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (delivery_position(all, id, stage) != NANOS_UNKNOWN &&
            !delivery_is_timed(all, id, stage))
            inferred |= fields[stage];
    }
    return inferred_fields_value((Inferred)inferred);
}

static void add_known(Record *record, const char *name, Value value)
{
    if (value.type != VALUE_UNKNOWN && (!value_is_text(value) || value.text.length > 0))
        record_add(record, name, value);
}

static bool write_slice(const Export *export, DeliveryId id, GError **error)
{
    const Run *run = export->run;
    const Deliveries *all = &run->deliveries;
    const Route *route = run_route(run, id);
    if (!delivery_text_read(run, id, delivery_text_data(run, id), export->payload, error))
        return false;
    GString *traits = export->words;
    route_traits_write(route, traits);
    if (!span_was_started(all, id))
        g_string_append(traits, traits->len > 0 ? " unstarted" : "unstarted");
    const Caption sent = nanos_as_seconds(time_of(run, id, STAGE_SENT));
    Record args = {0};
    record_add(&args, "id", value_count(id));
    add_known(&args, "parent", value_ordinal(delivery_parent(all, id)));
    add_known(&args, "enclosing", value_ordinal(delivery_enclosing(all, id)));
    record_add(&args, "line",
               value_count(log_text_place(run->text, delivery_line(all, id, STAGE_SENT)).line));
    add_known(&args, "kind", value_text(run_text(run, route->kind)));
    add_known(&args, "from", value_text(run_text(run, route->from)));
    record_add(&args, "sent", value_text(text_of(sent.text)));
    record_add(&args, "outcome", value_text(text_of(outcome_name(delivery_outcome(all, id)))));
    add_known(&args, "reason", value_text(run_text(run, delivery_text_failure_reason(run, id))));
    add_known(&args, "inferred", inferred_fields(export, id));
    add_known(&args, "traits", (Value){VALUE_WORDS, .text = text_of_string(traits)});
    add_known(&args, "data", value_text(text_of_string(export->payload)));
    event_file_add_slice(export->file,
                         (Event){"X", EXPORT_CATEGORY, run_text(run, route->name),
                                 export->tracks[index_of(export, id)], slice_of(run, id)},
                         &args);
    return true;
}

/* The points of flows follow their slice, which settles where they belong if times are equal. */
static bool write_delivery(const Export *export, DeliveryId id, GError **error)
{
    const Run *run = export->run;
    const TrackId track = export->tracks[index_of(export, id)];
    const bool anchored = run_route(run, id)->from != SYMBOL_NONE && !has_exported_parent(run, id);
    if (anchored)
        write_anchor(export, id);
    if (!write_slice(export, id, error))
        return false;
    if (anchored || (is_message(run, id) && has_exported_parent(run, id)))
        write_flow_point(export, id, "f", track, slice_of(run, id).start);
    for (DeliveryId child = export->first_child[index_of(export, id)]; child != DELIVERY_NONE;
         child = export->next_sibling[index_of(export, child)])
        write_flow_point(export, child, "s", track, flow_start_of(run, child));
    return true;
}

static void write_change(const Export *export, guint index)
{
    const Run *run = export->run;
    const ModuleEvent *event = &g_array_index(run->module_events, ModuleEvent, index);
    if (!module_event_is_listed(run, event) || run->extent.start > run->extent.end)
        return;
    const Nanos time = nanos_floor(MAX(event->position, run->extent.start), run_tick(run));
    Record args = {0};
    record_add(&args, "module", value_text(run_text(run, event->module)));
    event_file_add_slice(
        export->file,
        (Event){"i",
                EXPORT_CHANGE_CATEGORY,
                text_of(module_change_name(event->change)),
                event_file_first_track(export->file, GROUP_OF_MODULE, event->module),
                {time, time}},
        &args);
}

static void write_log_end(const Export *export, const char *name, Nanos time)
{
    const Deliveries *all = &export->run->deliveries;
    if (time != NANOS_UNKNOWN && deliveries_kept(all) > 0)
        event_file_add(
            export->file,
            (Event){"i", EXPORT_CHANGE_CATEGORY, text_of(name), export->tracks[1], {time, time}},
            NULL);
}

static bool write_deliveries(const Run *run, EventFile *file, GError **error)
{
    const size_t count = deliveries_kept(&run->deliveries) + 1;
    g_autofree TrackId *tracks = g_new0(TrackId, count);
    g_autofree DeliveryId *first_child = g_new0(DeliveryId, count);
    g_autofree DeliveryId *next_sibling = g_new0(DeliveryId, count);
    g_autoptr(GString) payload = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new(NULL);
    Export export = {run, file, tracks, first_child, next_sibling, payload, words};
    progress_stage(0.05);
    assign_tracks(&export);
    list_children(&export);
    g_autofree DeliveryId *successors = module_events_successors(run);
    const Interval ends = run_unmarked_ends(run);
    guint change = 0;
    write_log_end(&export, "start", ends.start);
    progress_stage(1);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!progress_report_or_fail(id - run->deliveries.forgotten, count, error))
            return false;
        while (successors[change] == id)
            write_change(&export, change++);
        if (run_lists(run, id) && !write_delivery(&export, id, error))
            return false;
    }
    while (change < run->module_events->len)
        write_change(&export, change++);
    write_log_end(&export, "end", ends.end);
    return true;
}

/* Each token is where it ran, or else where it is expected to. */
static void write_tokens(const Run *run, EventFile *file)
{
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_update(playhead);
    g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(TrackRequest));
    for (TokenId id = 1; id <= playhead->token_count; id++) {
        const Interval expected = playhead_expected(playhead, id);
        const Nanos start =
            expected.start == NANOS_UNKNOWN || expected.start == NANOS_FOREVER ? 0 : expected.start;
        const Nanos end =
            expected.end == NANOS_FOREVER ? MAX(start, playhead->now) : MAX(start, expected.end);
        const TrackRequest request = {
            {plan_position(run) + start, plan_position(run) + end},
            plan_timeline(run->plan, plan_token(run->plan, id)->timeline)->name,
            id,
            0};
        g_array_append_val(slices, request);
    }
    g_autofree TrackId *tracks = g_new0(TrackId, slices->len + 1);
    event_file_assign_tracks(file, GROUP_OF_TIMELINE, slices, tracks);
    for (guint i = 0; i < slices->len; i++) {
        const TrackRequest *slice = &g_array_index(slices, TrackRequest, i);
        const Token *token = plan_token(run->plan, slice->index);
        Record args = {0};
        record_add(&args, "token", value_text(run_text(run, token->id)));
        record_add(&args, "state",
                   value_text(text_of(token_status_name(playhead_status(playhead, slice->index)))));
        const Text name = run_text(run, token->value != SYMBOL_NONE ? token->value : token->id);
        event_file_add_slice(file, (Event){"X", "plan", name, tracks[slice->index], slice->times},
                             &args);
    }
}

bool chrome_export(const Run *run, const char *path, GError **error)
{
    const bool piped = g_str_equal(path, "-");
    g_autoptr(Draft) draft = piped ? NULL : draft_new(path, error);
    if (!piped && !draft)
        return false;
    EventFile *file = event_file_new(piped ? stdout : draft_file(draft), run);
    const bool written = write_deliveries(run, file, error);
    if (written && run->plan)
        write_tokens(run, file);
    event_file_finish(file);
    return written && (piped || draft_commit(draft, error));
}
