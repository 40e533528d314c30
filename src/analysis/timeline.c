/* Sweeps over the deliveries in order of sending, and takes each out of its queue at its time. */
#include "analysis/timeline.h"

#include "analysis/agenda.h"
#include "analysis/row_tree.h"
#include "analysis/sending_order.h"
#include "base/parallel.h"

typedef struct {
    DeliveryId id;
    bool queued;
} OpenDelivery;

struct Timeline {
    const Run *run;
    const Bitset *hidden;
    uint64_t version;
    uint32_t forgotten; /* the run's, when the sweep began */
    Nanos asked_start;  /* likewise */
    gint64 began_at;
    Nanos swept_to;
    RowTree rows;
    GArray *lanes; /* a byte for each delivery, up to the last that is not in lane 0 */
    SendingOrder *sending_order; /* NULL while that is the order of the ids */
    uint32_t admitted;
    guint module_events;
    GArray *departures; /* an agenda of deliveries that leave a queue */
    GArray *open;       /* of OpenDelivery */
    LineNumber lines_seen;
    uint64_t growth_seen;
    uint32_t revision;
    bool is_drawn, complete, behind;
    bool provisional; /* the run changed behind the sweep, which must be done again at the end */
};

static void begin_sweep(Timeline *timeline, const Run *run, const Bitset *hidden, uint64_t version)
{
    *timeline = (Timeline){
        .run = run,
        .hidden = hidden,
        .version = version,
        .is_drawn = timeline->is_drawn,
        .forgotten = run->deliveries.forgotten,
        .asked_start = run->asked.start,
        .began_at = g_get_monotonic_time(),
        .swept_to = NANOS_UNKNOWN,
        .sending_order = run->in_time_order ? NULL : sending_order_new(run),
        .rows = row_tree_new(),
        .lanes = g_array_new(FALSE, TRUE, sizeof(uint8_t)),
        .departures = agenda_new(),
        .open = g_array_new(FALSE, FALSE, sizeof(OpenDelivery)),
        .revision = run->revision,
    };
}

static void end_sweep(Timeline *timeline)
{
    row_tree_clear(&timeline->rows);
    g_array_unref(timeline->lanes);
    g_clear_pointer(&timeline->sending_order, sending_order_free);
    g_array_unref(timeline->departures);
    g_array_unref(timeline->open);
}

Timeline *timeline_new(const Run *run, const Bitset *hidden)
{
    Timeline *timeline = g_new(Timeline, 1);
    timeline->is_drawn = true;
    begin_sweep(timeline, run, hidden, 1);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    end_sweep(timeline);
    g_free(timeline);
}

void timeline_set_drawn(Timeline *timeline, bool is_drawn)
{
    timeline->is_drawn = is_drawn;
}

static Row *receiver_row(Timeline *timeline, DeliveryId id)
{
    return row_tree_show(&timeline->rows, run_route(timeline->run, id)->to, timeline->rows.root);
}

/* Returns false if the delivery has not ended. */
static bool note_end(Timeline *timeline, Row *row, DeliveryId id)
{
    const Deliveries *all = &timeline->run->deliveries;
    if (outcome_is_fault(delivery_outcome(all, id))) {
        track_append(&row->faults, TRACK_FAULTS, id);
        row->fault_count++;
        row->faults_by_outcome[delivery_outcome(all, id)]++;
    }
    return delivery_is_over(all, id);
}

static void keep_open(Timeline *timeline, DeliveryId id, bool queued)
{
    const OpenDelivery open = {id, queued};
    g_array_append_val(timeline->open, open);
}

/* What is enclosed lies below what encloses it, which may have no lane yet if it starts no sooner.
 */
static guint least_lane(const Timeline *timeline, DeliveryId id)
{
    const Deliveries *all = &timeline->run->deliveries;
    guint lane = 0;
    DeliveryId outer = delivery_enclosing(all, id);
    for (guint depth = 1; outer != DELIVERY_NONE && depth < LANE_LIMIT; depth++) {
        lane = MAX(lane, timeline_lane(timeline, outer) + depth);
        if (delivery_position(all, outer, STAGE_STARTED) <
            delivery_position(all, id, STAGE_STARTED))
            break;
        outer = delivery_enclosing(all, outer);
    }
    return lane;
}

static void note_lane(Timeline *timeline, DeliveryId id, guint lane)
{
    const uint32_t index = id - timeline->forgotten;
    if (lane == 0)
        return;
    if (index >= timeline->lanes->len)
        g_array_set_size(timeline->lanes, index + 1);
    g_array_index(timeline->lanes, uint8_t, index) = (uint8_t)lane;
}

static void take_from_queue_or_sender(Timeline *timeline, Row *row, DeliveryId id)
{
    if (span_was_started(&timeline->run->deliveries, id))
        note_lane(timeline, id,
                  row_begin_handling(row, timeline->run, id, least_lane(timeline, id)));
    if (!note_end(timeline, row, id))
        keep_open(timeline, id, false);
}

/* Returns false if the delivery is still queued. */
static bool plan_departure(Timeline *timeline, DeliveryId id)
{
    const Nanos leaves = span_queued(&timeline->run->deliveries, id).end;
    if (leaves != NANOS_FOREVER)
        agenda_add(timeline->departures, (AgendaEntry){leaves, id});
    return leaves != NANOS_FOREVER;
}

static void depart_until(Timeline *timeline, Nanos position)
{
    for (DeliveryId id; (id = agenda_take(timeline->departures, position)) != DELIVERY_NONE;) {
        Row *row = receiver_row(timeline, id);
        /* A log may tell a start before it tells of earlier sends. */
        timeline->swept_to =
            MAX(timeline->swept_to, span_queued(&timeline->run->deliveries, id).end);
        row_leave_queue(row, timeline->run, id);
        take_from_queue_or_sender(timeline, row, id);
    }
}

static bool is_hidden(const Timeline *timeline, DeliveryId id)
{
    return timeline->hidden && bitset_has(timeline->hidden, id);
}

/* A broadcast is one send, which goes by the first of its deliveries that is shown. */
static bool stands_for_send(const Timeline *timeline, DeliveryId id)
{
    const Deliveries *all = &timeline->run->deliveries;
    const DeliveryId send = delivery_send(all, id);
    if (send != id && !is_hidden(timeline, send))
        return false;
    for (DeliveryId other = id - 1; other > MAX(send, all->forgotten); other--) {
        if (!is_hidden(timeline, other) && delivery_send(all, other) == send)
            return false;
    }
    return true;
}

static void note_send(Timeline *timeline, Row *sender, DeliveryId id)
{
    const Run *run = timeline->run;
    const Deliveries *all = &run->deliveries;
    const DeliveryId parent = delivery_parent(all, id);
    const bool from_handler =
        parent != DELIVERY_NONE && run_route(run, parent)->to == sender->module &&
        span_handling(all, parent).end >= delivery_position(all, id, STAGE_SENT);
    if (stands_for_send(timeline, id)) {
        sender->sent += run_lists(run, id);
        if (!from_handler)
            track_append(&sender->sends, TRACK_SENDS, id);
    }
    if (!run_route(run, id)->expects_reply)
        return;
    track_append(&sender->awaiting, TRACK_AWAITING, id);
    if (from_handler && !is_hidden(timeline, parent) &&
        timeline_lane(timeline, parent) < sender->lane_count)
        track_append(&sender->lanes[timeline_lane(timeline, parent)].blocked, TRACK_BLOCKED, id);
}

static void admit(Timeline *timeline, DeliveryId id)
{
    const Deliveries *all = &timeline->run->deliveries;
    const Route *route = run_route(timeline->run, id);
    const Nanos sent = delivery_position(all, id, STAGE_SENT);
    if (is_hidden(timeline, id) || span_whole(all, id).end < timeline->run->asked.start)
        return;
    timeline->provisional |= sent < timeline->swept_to;
    timeline->swept_to = sent;
    depart_until(timeline, sent);
    Row *sender = timeline->rows.root;
    if (route->from != SYMBOL_NONE) {
        sender = row_tree_show(&timeline->rows, route->from, timeline->rows.root);
        note_send(timeline, sender, id);
    }
    Row *receiver = row_tree_show(&timeline->rows, route->to, sender);
    receiver->received += run_lists(timeline->run, id);
    if (!span_was_queued(all, id)) {
        take_from_queue_or_sender(timeline, receiver, id);
        return;
    }
    row_enter_queue(receiver, timeline->run, id);
    if (!plan_departure(timeline, id))
        keep_open(timeline, id, true);
}

static void revisit_open(Timeline *timeline)
{
    guint kept = 0;
    for (guint i = 0; i < timeline->open->len; i++) {
        const OpenDelivery open = g_array_index(timeline->open, OpenDelivery, i);
        const bool moved_on = open.queued
                                  ? plan_departure(timeline, open.id)
                                  : note_end(timeline, receiver_row(timeline, open.id), open.id);
        if (!moved_on)
            g_array_index(timeline->open, OpenDelivery, kept++) = open;
    }
    g_array_set_size(timeline->open, kept);
}

static void admit_module_events(Timeline *timeline)
{
    const GArray *events = timeline->run->module_events;
    for (; timeline->module_events < events->len; timeline->module_events++) {
        const ModuleEvent *event = &g_array_index(events, ModuleEvent, timeline->module_events);
        if (event->position < timeline->run->asked.start ||
            event->position > timeline->run->asked.end)
            continue;
        Row *row = row_tree_row(&timeline->rows, event->module);
        track_append(&row->events, TRACK_MODULE, timeline->module_events);
        if (event->change == MODULE_CRASHED)
            row_tree_show(&timeline->rows, event->module, timeline->rows.root)->crash_count++;
    }
}

static void count_open_waits(Timeline *timeline)
{
    for (guint i = 0; i < timeline->rows.ordered->len; i++)
        ((Row *)timeline->rows.ordered->pdata[i])->open_wait = 0;
    for (guint i = 0; i < timeline->open->len; i++) {
        const OpenDelivery *open = &g_array_index(timeline->open, OpenDelivery, i);
        if (open->queued)
            row_count_open_wait(receiver_row(timeline, open->id), timeline->run, open->id);
    }
}

/* While the run grows, a sweep is only done again after several times as long as it takes. */
static bool should_sweep_again(const Timeline *timeline, Freshness freshness)
{
    const Deliveries *all = &timeline->run->deliveries;
    const gint64 pause = G_USEC_PER_SEC / 4 + deliveries_kept(all);
    return all->forgotten != timeline->forgotten ||
           timeline->run->asked.start != timeline->asked_start ||
           (timeline->admitted == 0 && !timeline->sending_order && !timeline->run->in_time_order) ||
           (timeline->provisional &&
            (freshness == FRESH_FINAL || (freshness == FRESH_NOW && !timeline->behind &&
                                          g_get_monotonic_time() - timeline->began_at > pause)));
}

static DeliveryId next_to_admit(const Timeline *timeline)
{
    const DeliveryId id =
        timeline->sending_order ? sending_order_next(timeline->sending_order) : DELIVERY_NONE;
    return id != DELIVERY_NONE ? id : timeline->forgotten + 1 + timeline->admitted;
}

static void refresh_row(void *data, guint index)
{
    const Timeline *timeline = data;
    Row *row = timeline->rows.ordered->pdata[index];
    row_count_ended(row, timeline->run);
    if (timeline->is_drawn)
        row_refresh_tracks(row, timeline->run);
}

static void refresh_rows(Timeline *timeline, uint32_t newly_admitted)
{
    enum { WORTH_THREADS = 10000 };
    if (timeline->is_drawn && newly_admitted >= WORTH_THREADS) {
        parallel_for(timeline->rows.ordered->len, refresh_row, timeline);
        return;
    }
    for (guint i = 0; i < timeline->rows.ordered->len; i++)
        refresh_row(timeline, i);
}

bool timeline_update(Timeline *timeline, Freshness freshness, uint32_t limit)
{
    const Run *run = timeline->run;
    const uint32_t count = deliveries_kept(&run->deliveries);
    const LineNumber lines = log_text_line_count(run->text);
    const bool complete = freshness == FRESH_FINAL;
    timeline->provisional |= run->revision != timeline->revision && timeline->admitted > 0;
    timeline->revision = run->revision;
    if (should_sweep_again(timeline, freshness)) {
        end_sweep(timeline);
        begin_sweep(timeline, run, timeline->hidden, timeline->version + 1);
    }
    const bool grew = lines != timeline->lines_seen || run->growth != timeline->growth_seen ||
                      complete != timeline->complete;
    /* Every update goes over what is still open, so it waits until there is enough that is new. */
    const bool worthwhile =
        freshness != FRESH_ENOUGH || lines - timeline->lines_seen >= timeline->open->len;
    if (!timeline->behind && (!grew || !worthwhile || (count == 0 && !complete)))
        return false;

    if (grew)
        revisit_open(timeline);
    timeline->lines_seen = lines;
    timeline->growth_seen = run->growth;
    timeline->complete = complete;
    const uint32_t admitted_before = timeline->admitted;
    for (; timeline->admitted < count && limit > 0; timeline->admitted++, limit--)
        admit(timeline, next_to_admit(timeline));
    timeline->behind = timeline->admitted < count;
    if (!timeline->behind) {
        depart_until(timeline, NANOS_FOREVER);
        admit_module_events(timeline);
        count_open_waits(timeline);
    }
    row_tree_put_in_order(&timeline->rows);
    refresh_rows(timeline, timeline->admitted - admitted_before);
    timeline->version++;
    return timeline->behind || (complete && timeline->provisional);
}

bool timeline_is_provisional(const Timeline *timeline)
{
    return timeline->provisional;
}

void timeline_mark_provisional(Timeline *timeline)
{
    timeline->provisional = true;
}

uint64_t timeline_version(const Timeline *timeline)
{
    return timeline->version;
}

guint timeline_row_count(const Timeline *timeline)
{
    return timeline->rows.ordered->len;
}

const Row *timeline_row(const Timeline *timeline, guint index)
{
    return timeline->rows.ordered->pdata[index];
}

const Row *timeline_row_of(const Timeline *timeline, Symbol module)
{
    const Row *row =
        module < timeline->rows.by_module->len ? timeline->rows.by_module->pdata[module] : NULL;
    return row && row->shown ? row : NULL;
}

guint timeline_lane(const Timeline *timeline, DeliveryId id)
{
    const uint32_t index = id - timeline->forgotten;
    return index < timeline->lanes->len ? g_array_index(timeline->lanes, uint8_t, index) : 0;
}
