#include "readers/central/traffic.h"

#include "readers/central/connections.h"
#include "readers/central/drops.h"
#include "readers/central/endings.h"
#include "readers/central/sends.h"

struct Traffic {
    Server server;
    Connections connections;
    Sends sends;
    Topic *just_ended; /* its last ending was the line before, and is in doubt */
    bool saw_header;
    Drop drop;
};

Traffic *traffic_new(Run *run, SourceId source, const LoadOptions *options)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic = (Traffic){.sends = sends_new(&traffic->server, source, options)};
    server_init(&traffic->server, run, 1);
    return traffic;
}

void traffic_set_source(Traffic *traffic, SourceId source)
{
    traffic->sends.source = source;
}

static void note_moved(const Traffic *traffic, const Flight *flight, LineNumber line)
{
    if (flight->delivery != DELIVERY_NONE)
        run_add_remark(traffic->server.run,
                       (Remark){flight->delivery, REMARK_MOVED, line, 1, SYMBOL_NONE});
}

/* Settles what the line before left open, given what this one does. */
static void settle_previous(Traffic *traffic, Party *taker, Channel *queue, Moment now)
{
    if (traffic->just_ended)
        endings_followed_by(&traffic->server, g_steal_pointer(&traffic->just_ended), taker);
    drop_settle(&traffic->drop, &traffic->server, queue, now);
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
        sends_end_broadcast(&traffic->sends);
    } else if (channel->waiting.head && ((Flight *)channel->waiting.head->data)->put_back) {
        flight = waiting_flight(traffic, line, module, channel->topic);
        flight = flight && flight->sender == origin ? flight : NULL;
    }
    module->seen_empty |= !resource;
    if (!flight)
        flight = sends_launch(&traffic->sends, event, resource ? NULL : origin, channel);
    /* A query to oneself needs no room, and the server's own handlers nest. */
    if (line->id == CENTRAL_ID_ABSENT && !module->is_server &&
        !(flight->is_query && origin == module))
        endings_module_has_room(server, module, event->moment,
                                run_source(server->run, traffic->sends.source)->last_unread_line);
    server_start(server, flight, channel, event->moment);
    flight->believed_start = event->believed;
    return event_witness(&traffic->server, flight, event);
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
        flight = sends_launch(&traffic->sends, event, origin->is_hold ? NULL : origin, channel);
    flight->put_back = !resource;
    server_queue(server, flight, channel);
    if (line->id == CENTRAL_ID_ABSENT && resource && resource->module == resource)
        endings_module_is_full(server, resource, event->moment.line);
    event_witness(&traffic->server, flight, event);
}

static void end_handler(Traffic *traffic, const Event *event)
{
    Server *server = &traffic->server;
    const CentralLine *line = event->line;
    const Ending ending = {
        .moment = event->moment,
        .believed = event->believed,
        .failed = line->type == CENTRAL_FAILURE,
        .reason =
            line->to.length > 0 ? symbols_intern(server->run->symbols, line->to) : SYMBOL_NONE,
    };
    if (line->id == CENTRAL_ID_ABSENT) {
        Topic *topic = server_topic_of(server, line);
        if (topic->handling.head)
            event_witness(&traffic->server, topic->handling.head->data, event);
        if (endings_add(server, topic, ending))
            traffic->just_ended = topic;
        return;
    }
    Flight *flight = server_flight_of(server, line);
    if (flight) {
        event_witness(&traffic->server, flight, event);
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
    const DeliveryId delivery = event_witness(&traffic->server, flight, event);
    server_end(server, flight, OUTCOME_REPLIED, event->moment, INFERRED_NOTHING);
    endings_settle(server, topic, false);
    return delivery;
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
    event_witness(&traffic->server, flight, event);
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
            server_end(server, flights->pdata[j], OUTCOME_OPEN, moment_unlogged(moment),
                       INFERRED_NOTHING);
    }
    server_clear(server);
    server_init(server, server->run, server->number + 1);
    sends_end_broadcast(&traffic->sends);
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
        drop_note(&traffic->drop, &traffic->server, event);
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
        sends_end_broadcast(&traffic->sends);
    if (type == CENTRAL_REPLY)
        return reply(traffic, event);
    apply_other(traffic, event);
    return DELIVERY_NONE;
}

void traffic_finish(Traffic *traffic)
{
    settle_all(traffic);
    server_clear(&traffic->server);
    sends_clear(&traffic->sends);
    g_free(traffic);
}
