#include "readers/dbus/traffic.h"

#include "readers/dbus/peers.h"

typedef struct {
    uint64_t key; /* the caller and its serial */
    DeliveryId delivery;
    Moment sent;
    Peer *callee;
    Peer *subject; /* the name that GetNameOwner asks about */
    bool started, in_queue;
    GList link;
} Call;

/* What the last message's strings mean. */
typedef enum { TELLS_NOTHING, TELLS_SUBJECT, TELLS_OWNER, TELLS_ACQUIRED, TELLS_CHANGE } Telling;

struct BusTraffic {
    Run *run;
    SourceClock *clock;
    const LoadOptions *options;
    Peers peers;
    GHashTable *calls; /* those without a reply, by key */

    Moment now, before;
    Peer *stirred; /* the callee of the last message, if that was a call or its reply */
    Telling telling;
    guint string_count;
    Call *asking;
    Peer *told;
};

static void free_call(void *data)
{
    Call *call = data;
    if (call->in_queue)
        g_queue_unlink(&call->callee->calls, &call->link);
    g_free(call);
}

BusTraffic *bus_traffic_new(SourceClock *clock, const LoadOptions *options)
{
    const BusTraffic traffic = {
        .run = clock->run,
        .clock = clock,
        .options = options,
        .peers = peers_new(clock->run),
        .calls = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_call)};
    return g_memdup2(&traffic, sizeof traffic);
}

static bool is_kept(const BusTraffic *traffic, DeliveryId id)
{
    return delivery_exists(&traffic->run->deliveries, id);
}

/* The text does not show which calls want no reply. */
static void note_silence(void *key, void *value, void *data)
{
    (void)key;
    const Call *call = value;
    const BusTraffic *traffic = data;
    if (is_kept(traffic, call->delivery))
        deliveries_mark_inferred(&traffic->run->deliveries, call->delivery, INFERRED_OUTCOME);
}

void bus_traffic_finish(BusTraffic *traffic)
{
    g_hash_table_foreach(traffic->calls, note_silence, traffic);
    g_hash_table_unref(traffic->calls);
    peers_clear(&traffic->peers);
    g_free(traffic);
}

static uint64_t key_of(const Peer *caller, uint32_t serial)
{
    /* Both halves count in GLib's hash of it. */
    const uint32_t address = caller ? caller->address : SYMBOL_NONE;
    return (uint64_t)address << 32 | (uint32_t)(serial + address * UINT32_C(2654435761));
}

static Call *oldest_call(const Peer *peer)
{
    return peer && peer->calls.head ? peer->calls.head->data : NULL;
}

static DeliveryId add_delivery(BusTraffic *traffic, const char *kind, Text name, Peer *from,
                               Peer *to)
{
    Run *run = traffic->run;
    const bool is_housekeeping = (from && from->is_bus) || (to && to->is_bus);
    if ((is_housekeeping && !traffic->options->housekeeping) ||
        !source_clock_admits(traffic->clock, traffic->options, traffic->now))
        return DELIVERY_NONE;
    const Route route = {.kind = symbols_intern(run->symbols, text_of(kind)),
                         .name = symbols_intern(run->symbols, name),
                         .from = peers_module(&traffic->peers, from),
                         .to = peers_module(&traffic->peers, to),
                         .source = traffic->clock->source,
                         .expects_reply = g_str_equal(kind, "query")};
    const Call *handling = from && !from->is_bus ? oldest_call(from) : NULL;
    const DeliveryId parent = handling ? handling->delivery : DELIVERY_NONE;
    const DeliveryId id = run_add_delivery(run, &route, traffic->now, parent, DELIVERY_NONE);
    if (parent != DELIVERY_NONE)
        deliveries_mark_inferred(&run->deliveries, id, INFERRED_PARENT);
    return id;
}

/* The bus does not see what becomes of it. */
static DeliveryId add_one_way(BusTraffic *traffic, const char *kind, Text name, Peer *from,
                              Peer *to)
{
    const DeliveryId id = add_delivery(traffic, kind, name, from, to);
    if (id == DELIVERY_NONE)
        return id;
    const Moment unknown = moment_beside(traffic->now, traffic->now.line);
    run_set_stage(traffic->run, id, STAGE_STARTED, unknown);
    run_set_stage(traffic->run, id, STAGE_ENDED, unknown);
    deliveries_set_outcome(&traffic->run->deliveries, id, OUTCOME_DONE);
    deliveries_mark_inferred(&traffic->run->deliveries, id, INFERRED_OUTCOME);
    return id;
}

/* A service with one thread begins a call when it has sent its previous reply. */
static void start(const BusTraffic *traffic, Call *call)
{
    if (!call || call->started)
        return;
    call->started = true;
    if (!is_kept(traffic, call->delivery))
        return;
    Moment moment = call->sent;
    if (call->callee->last_reply.line > moment.line)
        moment.position = MAX(moment.position, call->callee->last_reply.position);
    run_set_stage(traffic->run, call->delivery, STAGE_STARTED, moment);
    deliveries_mark_inferred(&traffic->run->deliveries, call->delivery, INFERRED_STARTED);
}

static void dequeue(Call *call)
{
    g_queue_unlink(&call->callee->calls, &call->link);
    call->in_queue = false;
}

static void enqueue(const BusTraffic *traffic, Call *call, Peer *callee)
{
    call->callee = callee;
    call->link.data = call;
    call->in_queue = true;
    g_queue_push_tail_link(&callee->calls, &call->link);
    /* A name without a known owner may have none, and then nothing ever starts. */
    if (callee->is_unique || callee->is_bus)
        start(traffic, oldest_call(callee));
}

static DeliveryId add_call(BusTraffic *traffic, const DbusLine *line, Peer *from, Peer *to)
{
    Call *call = g_new0(Call, 1);
    call->key = key_of(from, line->serial);
    call->sent = traffic->now;
    call->delivery = add_delivery(traffic, "query", line->name, from, to);
    g_hash_table_replace(traffic->calls, &call->key, call);
    /* A call without a destination is for the bus. */
    enqueue(traffic, call, to ? to : peers_entry(&traffic->peers, text_of("org.freedesktop.DBus")));
    traffic->stirred = call->callee;
    if (call->callee->is_bus && text_equal(line->name, text_of("GetNameOwner"))) {
        traffic->telling = TELLS_SUBJECT;
        traffic->asking = call;
    }
    return call->delivery;
}

static void hand_over(BusTraffic *traffic, Call *call, Peer *owner)
{
    if (call->in_queue)
        dequeue(call);
    if (is_kept(traffic, call->delivery))
        run_set_receiver(traffic->run, call->delivery, peers_module(&traffic->peers, owner), false);
    enqueue(traffic, call, owner);
}

/* The calls that waited under a name pass to the connection that turns out to own it. */
static void pass_on_calls(BusTraffic *traffic, Peer *name)
{
    for (Call *call; name->owner && (call = oldest_call(name));)
        hand_over(traffic, call, name->owner);
}

static void note_owner(BusTraffic *traffic, Peer *name, Peer *owner)
{
    peers_note_owner(&traffic->peers, name, owner, traffic->clock->source);
    pass_on_calls(traffic, name);
}

/* Older calls that it passes want no reply, or are handled side by side with it. */
static void answer_by_callee(BusTraffic *traffic, Call *call, Peer *callee)
{
    if (callee != call->callee)
        note_owner(traffic, call->callee, callee);
    while (call->in_queue) {
        Call *oldest = oldest_call(call->callee);
        start(traffic, oldest);
        dequeue(oldest);
    }
    call->callee->last_reply = traffic->now;
    traffic->stirred = call->callee;
    start(traffic, oldest_call(call->callee));
}

static Outcome answer_by_bus(BusTraffic *traffic, Call *call, Text error_name)
{
    if (call->in_queue)
        dequeue(call);
    if (call->callee->has_left &&
        text_equal(error_name, text_of("org.freedesktop.DBus.Error.NoReply"))) {
        peers_note_crash(&traffic->peers, call->callee);
        return OUTCOME_LOST;
    }
    if (call->callee->is_unique && !call->callee->has_left)
        start(traffic, oldest_call(call->callee));
    return OUTCOME_FAILED;
}

static DeliveryId end_call(BusTraffic *traffic, Call *call, const DbusLine *line, Peer *replier)
{
    Run *run = traffic->run;
    const DeliveryId id = is_kept(traffic, call->delivery) ? call->delivery : DELIVERY_NONE;
    Outcome outcome = line->type == DBUS_ERROR ? OUTCOME_FAILED : OUTCOME_REPLIED;
    if (outcome == OUTCOME_FAILED && replier && replier->is_bus && !call->callee->is_bus)
        outcome = answer_by_bus(traffic, call, line->name);
    else
        answer_by_callee(traffic, call, replier ? replier : call->callee);
    if (outcome == OUTCOME_REPLIED && call->subject) {
        traffic->telling = TELLS_OWNER;
        traffic->told = call->subject;
    }
    g_hash_table_remove(traffic->calls, &call->key);
    if (id == DELIVERY_NONE)
        return id;
    const LineNumber number = traffic->now.line;
    run_set_stage(run, id, STAGE_ENDED,
                  outcome == OUTCOME_LOST ? moment_beside(traffic->now, number) : traffic->now);
    deliveries_set_outcome(&run->deliveries, id, outcome);
    if (line->type == DBUS_ERROR)
        run_add_remark(run, (Remark){id, REMARK_FAILURE_REASON, number, 0,
                                     symbols_intern(run->symbols, line->name)});
    return id;
}

static DeliveryId add_signal(BusTraffic *traffic, const DbusLine *line, Peer *from, Peer *to)
{
    if (from && from->is_bus && text_equal(line->name, text_of("NameOwnerChanged")))
        traffic->telling = TELLS_CHANGE;
    if (from && from->is_bus && to && text_equal(line->name, text_of("NameAcquired"))) {
        traffic->telling = TELLS_ACQUIRED;
        traffic->told = to;
    }
    return add_one_way(traffic, to ? "inform" : "broadcast", line->name, from, to);
}

/* The bus logs in order, so a time that is not between its neighbours is wrong. */
static bool is_refuted(Moment before, Moment moment, Moment next)
{
    return before.timed && next.timed && before.position <= next.position &&
           (moment.position < before.position - NANOS_SECOND ||
            moment.position > next.position + NANOS_SECOND);
}

/* What was inferred from the last message's time goes by the time before it instead. */
static void infer_again(const BusTraffic *traffic, Peer *callee)
{
    const LineNumber line = traffic->now.line;
    Call *newest = g_queue_peek_tail(&callee->calls);
    if (callee->last_reply.line == line)
        callee->last_reply.position = traffic->before.position;
    if (newest && newest->sent.line == line)
        newest->sent.position = traffic->before.position;
    Call *oldest = oldest_call(callee);
    if (oldest && oldest->started) {
        oldest->started = false;
        start(traffic, oldest);
    }
}

static void advance(BusTraffic *traffic, Moment next)
{
    if (!is_refuted(traffic->before, traffic->now, next))
        traffic->before = traffic->now;
    else if (traffic->stirred)
        infer_again(traffic, traffic->stirred);
    traffic->now = next;
    traffic->stirred = NULL;
}

BusMessage bus_traffic_add_message(BusTraffic *traffic, const DbusLine *line, LineNumber number)
{
    Peer *from = peers_find(&traffic->peers, line->sender);
    Peer *to = peers_find(&traffic->peers, line->destination);
    advance(traffic, source_clock_read(traffic->clock, timestamp_of(line->time), number));
    traffic->telling = TELLS_NOTHING;
    traffic->string_count = 0;
    if (line->type == DBUS_CALL)
        return (BusMessage){add_call(traffic, line, from, to), false};
    if (line->type == DBUS_SIGNAL)
        return (BusMessage){add_signal(traffic, line, from, to), false};
    const uint64_t key = key_of(to, line->reply_serial);
    Call *call = g_hash_table_lookup(traffic->calls, &key);
    if (call)
        return (BusMessage){end_call(traffic, call, line, from), true};
    const Text name = line->type == DBUS_ERROR ? line->name : text_of("(reply)");
    return (BusMessage){add_one_way(traffic, "reply", name, from, to), false};
}

/* NameOwnerChanged gives the name, the old owner and the new one. */
static void read_change(BusTraffic *traffic, Text string, guint index)
{
    if (index == 0)
        traffic->told = peers_entry(&traffic->peers, string);
    if (index != 2)
        return;
    peers_change_owner(&traffic->peers, traffic->told, string, traffic->clock->source,
                       traffic->now);
    pass_on_calls(traffic, traffic->told);
}

void bus_traffic_add_string(BusTraffic *traffic, Text string)
{
    const guint index = traffic->string_count++;
    if (traffic->telling == TELLS_CHANGE)
        read_change(traffic, string, index);
    if (traffic->telling == TELLS_NOTHING || index > 0 || string.length == 0)
        return;
    Peer *named = peers_entry(&traffic->peers, string);
    if (traffic->telling == TELLS_SUBJECT)
        traffic->asking->subject = named;
    else if (traffic->telling == TELLS_OWNER)
        note_owner(traffic, traffic->told, named);
    else if (traffic->telling == TELLS_ACQUIRED)
        note_owner(traffic, named, traffic->told);
}

bool bus_traffic_tells_owner(const BusTraffic *traffic)
{
    return traffic->telling != TELLS_NOTHING;
}
