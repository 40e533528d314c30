#include "readers/central/traffic.h"

#include "readers/central/connections.h"
#include "readers/central/endings.h"
#include "readers/central/parents.h"

/* How far a search for a flight without an id looks, to keep the work linear. */
enum { SEARCH_LIMIT = 512 };

typedef struct {
    Symbol kind;
    bool is_broadcast, is_query, is_task;
} MessageClass;

/* A drop whose victim or time only the next line tells. */
typedef struct {
    bool waiting;
    Topic *topic;   /* NULL if the line named none */
    Flight *victim; /* NULL without an id */
    Moment moment;
} Drop;

/* The broadcast whose deliveries are being listed. */
typedef struct {
    DeliveryId first;
    const Party *sender;
    const Topic *topic;
} Send;

struct Traffic {
    Server server;
    Connections connections;
    SourceId source;
    const LoadOptions *options;
    Symbols *classes;
    Topic *just_ended; /* its last ending was the line before, and is in doubt */
    bool saw_header;
    Drop drop;
    Send send;
};

Traffic *traffic_new(Run *run, SourceId source, const LoadOptions *options)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic = (Traffic){.source = source, .options = options, .classes = symbols_new(g_free)};
    server_init(&traffic->server, run, 1);
    return traffic;
}

void traffic_set_source(Traffic *traffic, SourceId source)
{
    traffic->source = source;
}

static const MessageClass *class_named(Traffic *traffic, Text name)
{
    void **slot = symbols_value(traffic->classes, symbols_intern(traffic->classes, name));
    if (*slot)
        return *slot;
    g_autofree char *kind = g_ascii_strdown(name.bytes, (gssize)name.length);
    MessageClass *class = g_new(MessageClass, 1);
    class->kind = symbols_intern(traffic->server.run->symbols, text_of(kind));
    class->is_broadcast = g_str_equal(kind, "broadcast") || g_str_equal(kind, "multiquery");
    class->is_query = g_str_has_suffix(kind, "query");
    class->is_task = !class->is_broadcast && !class->is_query && !g_str_equal(kind, "inform");
    *slot = class;
    return class;
}

static const MessageClass *class_of(Traffic *traffic, const CentralLine *line)
{
    CentralNote *note = line->name_note;
    if (note && !note->class)
        note->class = class_named(traffic, line->class_name);
    return note ? note->class : class_named(traffic, line->class_name);
}

/* Stretches the run over an event of a delivery that it keeps. */
static DeliveryId witness(const Traffic *traffic, const Flight *flight, const Event *event)
{
    if (flight->delivery != DELIVERY_NONE && !event->wild)
        run_extend(traffic->server.run, event->moment.position);
    return flight->delivery;
}

static void note_moved(const Traffic *traffic, const Flight *flight, LineNumber line)
{
    if (flight->delivery != DELIVERY_NONE)
        run_add_remark(traffic->server.run,
                       (Remark){flight->delivery, REMARK_MOVED, line, 1, SYMBOL_NONE});
}

static Moment unlogged(Moment moment)
{
    return (Moment){moment.position, LINE_NONE, false};
}

static Flight *oldest_waiting_anywhere(const Topic *topic)
{
    Flight *oldest = NULL;
    for (guint i = 0; i < topic->channels->len && i < SEARCH_LIMIT; i++) {
        Flight *flight = g_queue_peek_head(&((Channel *)topic->channels->pdata[i])->waiting);
        if (flight && (!oldest || flight->delivery < oldest->delivery))
            oldest = flight;
    }
    return oldest;
}

/* `queue` is the channel that the next line adds to, if it does. */
static void settle_drop(Traffic *traffic, Channel *queue, Moment next)
{
    const Drop drop = traffic->drop;
    if (!drop.waiting)
        return;
    traffic->drop.waiting = false;
    Flight *victim = drop.victim;
    if (!victim && queue) {
        Channel *channel =
            drop.topic ? server_channel(&traffic->server, queue->party, drop.topic) : queue;
        victim = g_queue_peek_head(&channel->waiting);
    } else if (!victim && drop.topic) {
        victim = oldest_waiting_anywhere(drop.topic);
    }
    if (!victim)
        return;
    Inferred inferred = drop.victim ? INFERRED_NOTHING : INFERRED_OUTCOME | INFERRED_ENDED;
    Moment moment = drop.moment;
    if (!moment.timed && next.timed) {
        moment = (Moment){next.position, moment.line, true};
        inferred |= INFERRED_ENDED;
    }
    server_end(&traffic->server, victim, OUTCOME_DROPPED, moment, inferred);
}

/* Settles what the line before left open, given what this one does. */
static void settle_previous(Traffic *traffic, Party *taker, Channel *queue, Moment now)
{
    if (traffic->just_ended)
        endings_followed_by(&traffic->server, g_steal_pointer(&traffic->just_ended), taker);
    settle_drop(traffic, queue, now);
}

/* An id that comes again shows that its last holder is gone, though no line said so. */
static void retire_id(Traffic *traffic, const Event *event)
{
    const IdUse *use = server_id_use(&traffic->server, event->line->id);
    if (use && use->flight)
        server_end(&traffic->server, use->flight,
                   use->flight->handling ? OUTCOME_DONE : OUTCOME_DROPPED, unlogged(event->moment),
                   INFERRED_OUTCOME);
}

static DeliveryId earlier_delivery_of_send(const Traffic *traffic, const Party *sender,
                                           const Channel *channel, DeliveryId parent)
{
    const Send *send = &traffic->send;
    const bool continues = send->first != DELIVERY_NONE && send->sender == sender &&
                           send->topic == channel->topic && channel->last_send != send->first &&
                           delivery_parent(&traffic->server.run->deliveries, send->first) == parent;
    return continues ? send->first : DELIVERY_NONE;
}

static bool is_wanted(const Traffic *traffic, const Event *event, bool housekeeping)
{
    const Run *run = traffic->server.run;
    const TimeRange *range = &traffic->options->range;
    return (!housekeeping || traffic->options->housekeeping) &&
           (range->to.kind == BOUND_NONE ||
            event->moment.position <= time_range_resolve(range, run).end);
}

static RouteId route_id(Run *run, Channel *channel, const Route *route)
{
    if (memcmp(&channel->last_route, route, sizeof *route) != 0) {
        channel->last_route = *route;
        channel->last_route_id = run_route_id(run, route);
    }
    return channel->last_route_id;
}

/* `sender` is NULL if the log begins after the message was sent. */
static Flight *launch(Traffic *traffic, const Event *event, Party *sender, Channel *channel)
{
    Server *server = &traffic->server;
    const MessageClass *class = class_of(traffic, event->line);
    const bool direct = event->line->type == CENTRAL_SENT;
    const Party *receiver = direct ? channel->party : channel->party->module;
    const Parent parent = sender
                              ? parents_find(server, event, sender, channel->topic, class->is_task)
                              : (Parent){DELIVERY_NONE, false};
    retire_id(traffic, event);

    DeliveryId id = DELIVERY_NONE;
    if (is_wanted(traffic, event, receiver->is_server || (sender && sender->is_server))) {
        const Route route = {
            .kind = class->kind,
            .name = channel->topic->symbol,
            .from = sender ? sender->symbol : SYMBOL_NONE,
            .to = receiver->is_hold ? SYMBOL_NONE : receiver->symbol,
            .source = traffic->source,
            .expects_reply = class->is_query,
        };
        const Moment sent = {event->moment.position, event->moment.line,
                             event->moment.timed && sender};
        const DeliveryId send = earlier_delivery_of_send(traffic, sender, channel, parent.delivery);
        id = run_add_routed_delivery(server->run, route_id(server->run, channel, &route), sent,
                                     parent.delivery, send);
        deliveries_mark_inferred(&server->run->deliveries, id,
                                 (parent.inferred ? INFERRED_PARENT : INFERRED_NOTHING) |
                                     (receiver != channel->party ? INFERRED_TO : INFERRED_NOTHING));
        channel->last_send = send == DELIVERY_NONE ? id : send;
        traffic->send = (Send){class->is_broadcast && sender ? channel->last_send : DELIVERY_NONE,
                               sender, channel->topic};
    }
    Flight *flight = server_launch(server, id, event->line->id, sender, class->is_query);
    flight->sure_receiver = receiver == channel->party ? receiver : NULL;
    return flight;
}

/* The resource that "Resource r" stands for, unless that is simply some module's name. */
static Party *resource_named_by(Party *party, const CentralLine *line, bool is_origin)
{
    if (party->is_hold)
        return party;
    if (party->connections > 0 || (is_origin && line->parent != CENTRAL_ID_ABSENT))
        return NULL;
    return party->named_resource;
}

static Flight *waiting_flight(Traffic *traffic, const CentralLine *line, Party *resource,
                              Topic *topic)
{
    if (line->id == CENTRAL_ID_ABSENT)
        return g_queue_peek_head(&server_channel(&traffic->server, resource, topic)->waiting);
    Flight *flight = server_flight_of(&traffic->server, line);
    return flight && !flight->handling ? flight : NULL;
}

static Flight *handling_flight(Traffic *traffic, const CentralLine *line, const Party *module,
                               const Party *sender)
{
    if (line->id != CENTRAL_ID_ABSENT) {
        Flight *flight = server_flight_of(&traffic->server, line);
        return flight && flight->handling ? flight : NULL;
    }
    const Topic *topic = server_topic_of(&traffic->server, line);
    Flight *from_unknown = NULL;
    const GList *link = module->handling.head;
    for (guint seen = 0; link && seen < SEARCH_LIMIT; link = link->next, seen++) {
        Flight *flight = link->data;
        if (flight->channel->topic == topic && flight->sender == sender)
            return flight;
        if (flight->channel->topic == topic && !flight->sender && !from_unknown)
            from_unknown = flight;
    }
    return from_unknown;
}

static void serve(Party *module, Party *resource)
{
    if (resource->module == module || resource->is_hold)
        return;
    g_ptr_array_remove(resource->module->other_resources, resource);
    resource->module = module;
    if (module != resource)
        g_ptr_array_add(module->other_resources, resource);
}

/* Messages that were queued before the log began go first, and without ids nothing tells them from
 * the others. That only shows when more leave the queue than were seen to enter it. */
static void doubt_pairing(Server *server, Party *resource, const Flight *flight, LineNumber line)
{
    if (flight && flight->delivery != DELIVERY_NONE) {
        deliveries_mark_inferred(&server->run->deliveries, flight->delivery,
                                 INFERRED_STARTED | INFERRED_ENDED);
    } else if (!flight && !resource->warned) {
        resource->warned = true;
        run_warn(server->run, line,
                 "The log begins with messages already queued for %s. It has no ids, so the waits "
                 "there are "
                 "too short, and the payloads those of earlier messages, until that queue is first "
                 "empty.",
                 run_text(server->run, resource->symbol).bytes);
    }
}

static DeliveryId hand_over(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    Party *origin = server_origin_of(server, line);
    Party *module = server_target_of(server, line);
    Party *resource = resource_named_by(origin, line, true);
    Channel *channel = server_channel(server, module, server_topic_of(server, line));
    settle_previous(traffic, resource && !resource->is_hold ? module : NULL, NULL, event->moment);

    Flight *flight = NULL;
    if (resource) {
        serve(module, resource);
        flight = waiting_flight(traffic, line, resource, channel->topic);
        if (line->id == CENTRAL_ID_ABSENT && !traffic->saw_header && !resource->seen_empty &&
            !resource->is_hold)
            doubt_pairing(server, resource, flight, event->moment.line);
        traffic->send.first = DELIVERY_NONE;
    } else if (channel->waiting.head && ((Flight *)channel->waiting.head->data)->put_back) {
        flight = waiting_flight(traffic, line, module, channel->topic);
        flight = flight && flight->sender == origin ? flight : NULL;
    }
    module->seen_empty |= !resource;
    if (!flight)
        flight = launch(traffic, event, resource ? NULL : origin, channel);
    /* A query to oneself needs no room, and the server's own handlers nest. */
    if (line->id == CENTRAL_ID_ABSENT && !module->is_server &&
        !(flight->is_query && origin == module))
        endings_module_has_room(server, module, event->moment,
                                run_source(server->run, traffic->source)->last_unread_line);
    server_start(server, flight, channel, event->moment);
    return witness(traffic, flight, event);
}

static void hold_back(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    Party *origin = server_origin_of(server, line);
    Party *target = server_target_of(server, line);
    Party *resource = resource_named_by(target, line, false);
    Channel *channel =
        server_channel(server, resource ? resource : target, server_topic_of(server, line));
    settle_previous(traffic, NULL, channel, event->moment);

    Flight *flight = NULL;
    if (origin->is_hold)
        flight = waiting_flight(traffic, line, origin, channel->topic);
    else if (!resource)
        flight = handling_flight(traffic, line, target, origin);
    if (flight && flight->handling)
        note_moved(traffic, flight, flight->started.line);
    if (flight)
        note_moved(traffic, flight, event->moment.line);
    else
        flight = launch(traffic, event, origin->is_hold ? NULL : origin, channel);
    flight->put_back = !resource;
    server_queue(server, flight, channel);
    if (line->id == CENTRAL_ID_ABSENT && resource && resource->module == resource)
        endings_module_is_full(server, resource, event->moment.line);
    witness(traffic, flight, event);
}

static void end_handler(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    const Ending ending = {
        .moment = event->moment,
        .failed = line->type == CENTRAL_FAILURE,
        .reason =
            line->to.length > 0 ? symbols_intern(server->run->symbols, line->to) : SYMBOL_NONE,
    };
    if (line->id == CENTRAL_ID_ABSENT) {
        Topic *topic = server_topic_of(server, line);
        if (topic->handling.head)
            witness(traffic, topic->handling.head->data, event);
        if (endings_add(server, topic, ending))
            traffic->just_ended = topic;
        return;
    }
    Flight *flight = server_flight_of(server, line);
    if (flight) {
        witness(traffic, flight, event);
        server_end_handler(server, flight, ending, INFERRED_NOTHING);
    }
}

static DeliveryId reply(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    Party *responder = server_origin_of(server, line);
    Flight *flight = handling_flight(traffic, line, responder, server_target_of(server, line));
    /* Older servers give their own name for the responder, and a new module is renamed midway. */
    if (!flight && line->id == CENTRAL_ID_ABSENT && responder->is_server)
        flight = g_queue_peek_head(&server_topic_of(server, line)->handling);
    if (!flight)
        return DELIVERY_NONE;
    Topic *topic = flight->channel->topic;
    const DeliveryId delivery = witness(traffic, flight, event);
    server_end(server, flight, OUTCOME_REPLIED, event->moment, INFERRED_NOTHING);
    endings_settle(server, topic, false);
    return delivery;
}

static void drop(Traffic *traffic, const Event *event)
{
    const CentralLine *line = event->line;
    Flight *victim = server_flight_of(&traffic->server, line);
    if (line->id != CENTRAL_ID_ABSENT && !victim)
        return;
    traffic->drop = (Drop){
        .waiting = true,
        .topic = line->name.length > 0 ? server_topic_of(&traffic->server, line) : NULL,
        .victim = victim,
        .moment = event->moment,
    };
    if (victim)
        witness(traffic, victim, event);
    if (victim && event->moment.timed)
        settle_drop(traffic, NULL, event->moment);
}

static void transfer(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    Party *old_resource = server_origin_of(server, line);
    Party *new_resource = server_target_of(server, line);
    Topic *topic = server_topic_of(server, line);
    /* Only the module that owns a handler can move it to another of its resources. */
    serve(old_resource->module, new_resource);
    Flight *flight = waiting_flight(traffic, line, old_resource, topic);
    if (flight) {
        note_moved(traffic, flight, event->moment.line);
        server_queue(server, flight, server_channel(server, new_resource, topic));
    }
}

/* TCM logs no other end for a task that it kills. It also terminates tasks that have long ended,
 * so without an id this line tells nothing. */
static void terminate(Traffic *traffic, const Event *event)
{
    Flight *flight = server_flight_of(&traffic->server, event->line);
    if (!flight)
        return;
    witness(traffic, flight, event);
    server_end(&traffic->server, flight, flight->handling ? OUTCOME_DONE : OUTCOME_DROPPED,
               event->moment, INFERRED_OUTCOME);
}

static void settle_all(Traffic *traffic)
{
    Server *server = &traffic->server;
    settle_previous(traffic, NULL, NULL, (Moment){0});
    connections_settle(&traffic->connections, server);
    for (Symbol i = 1; i <= symbols_count(server->topics); i++)
        endings_settle(server, *symbols_value(server->topics, i), true);
}

/* A second header is another run of the server. What the first left open stays open, up to here. */
static void restart(Traffic *traffic, Moment moment)
{
    Server *server = &traffic->server;
    settle_all(traffic);
    for (Symbol i = 1; i <= symbols_count(server->parties); i++) {
        g_autoptr(GPtrArray) flights = server_flights_at(server_party_at(server, i));
        for (guint j = 0; j < flights->len; j++)
            server_end(server, flights->pdata[j], OUTCOME_OPEN, unlogged(moment), INFERRED_NOTHING);
    }
    server_clear(server);
    server_init(server, server->run, server->number + 1);
    traffic->send.first = DELIVERY_NONE;
    traffic->saw_header = true;
}

static void apply_other(Traffic *traffic, const Event *event)
{
    switch (event->line->type) {
    case CENTRAL_DONE:
    case CENTRAL_FAILURE:
        end_handler(traffic, event);
        break;
    case CENTRAL_DROP:
        drop(traffic, event);
        break;
    case CENTRAL_TRANSFER:
        transfer(traffic, event);
        break;
    case CENTRAL_TERMINATE:
        terminate(traffic, event);
        break;
    case CENTRAL_HEADER:
        restart(traffic, event->moment);
        break;
    default:
        connections_apply(&traffic->connections, &traffic->server, event);
        break;
    }
}

static const Topic *noted_topic(const Traffic *traffic, const CentralLine *line)
{
    const CentralNote *note = line->name_note;
    return note && note->server == traffic->server.number ? note->meaning : NULL;
}

void traffic_prefetch(const Traffic *traffic, const CentralLine *far, const CentralLine *near)
{
    const Topic *topic = noted_topic(traffic, far);
    if (topic) {
        __builtin_prefetch(topic);
        __builtin_prefetch(&topic->near_channels[NEAR_CHANNELS - 1]);
    }
    topic = noted_topic(traffic, near);
    for (size_t i = 0; topic && i < NEAR_CHANNELS; i++) {
        __builtin_prefetch(topic->near_channels[i]);
        __builtin_prefetch((const char *)topic->near_channels[i] + 64);
    }
}

DeliveryId traffic_apply(Traffic *traffic, const Event *event)
{
    const CentralLineType type = event->line->type;
    if (traffic->connections.closing && central_line_is_traffic(event->line) &&
        type != CENTRAL_CLEAR)
        connections_settle(&traffic->connections, &traffic->server);
    if (type == CENTRAL_SENT)
        return hand_over(traffic, event);
    if (type == CENTRAL_PENDING) {
        hold_back(traffic, event);
        return DELIVERY_NONE;
    }
    settle_previous(traffic, NULL, NULL, event->moment);
    if (type != CENTRAL_DROP)
        traffic->send.first = DELIVERY_NONE;
    if (type == CENTRAL_REPLY)
        return reply(traffic, event);
    apply_other(traffic, event);
    return DELIVERY_NONE;
}

void traffic_finish(Traffic *traffic)
{
    settle_all(traffic);
    server_clear(&traffic->server);
    symbols_free(traffic->classes);
    g_free(traffic);
}
