#include "readers/central/sends.h"

#include "readers/central/parents.h"

typedef struct {
    Symbol kind;
    bool is_broadcast, is_query, is_task;
} MessageClass;

Sends sends_new(Server *server, SourceId source, const LoadOptions *options)
{
    return (Sends){
        .server = server, .source = source, .options = options, .classes = symbols_new(g_free)};
}

void sends_clear(Sends *sends)
{
    symbols_free(sends->classes);
}

static const MessageClass *class_named(Sends *sends, Text name)
{
    void **slot = symbols_value(sends->classes, symbols_intern(sends->classes, name));
    if (*slot)
        return *slot;
    g_autofree char *kind = g_ascii_strdown(name.bytes, (gssize)name.length);
    MessageClass *class = g_new(MessageClass, 1);
    class->kind = symbols_intern(sends->server->run->symbols, text_of(kind));
    class->is_broadcast = g_str_equal(kind, "broadcast") || g_str_equal(kind, "multiquery");
    class->is_query = g_str_has_suffix(kind, "query");
    class->is_task = !class->is_broadcast && !class->is_query && !g_str_equal(kind, "inform");
    *slot = class;
    return class;
}

static const MessageClass *class_of(Sends *sends, const CentralLine *line)
{
    CentralNote *note = line->name_note;
    if (note && !note->class)
        note->class = class_named(sends, line->class_name);
    return note ? note->class : class_named(sends, line->class_name);
}

/* An id that comes again shows that its last holder is gone, though no line said so. */
static void retire_id(Sends *sends, const Event *event)
{
    const IdUse *use = server_id_use(sends->server, event->line->id);
    if (use && use->flight)
        server_end(sends->server, use->flight,
                   use->flight->handling ? OUTCOME_DONE : OUTCOME_DROPPED,
                   moment_unlogged(event->moment), INFERRED_OUTCOME);
}

static DeliveryId earlier_delivery_of_send(const Sends *sends, const Party *sender,
                                           const Channel *channel, DeliveryId parent)
{
    const Send *send = &sends->send;
    const bool continues = send->first != DELIVERY_NONE && send->sender == sender &&
                           send->topic == channel->topic && channel->last_send != send->first &&
                           delivery_parent(&sends->server->run->deliveries, send->first) == parent;
    return continues ? send->first : DELIVERY_NONE;
}

static bool is_wanted(const Sends *sends, const Event *event, bool housekeeping)
{
    const Run *run = sends->server->run;
    const TimeRange *range = &sends->options->range;
    return (!housekeeping || sends->options->housekeeping) &&
           (range->to.kind == BOUND_NONE ||
            event->moment.position <= time_range_resolve(range, run).end);
}

static RouteId route_id(Run *run, Channel *channel, const Route *route)
{
    const Route *last = &channel->last_route;
    /* The name is the channel's, and the rest follows from the kind. */
    if (last->kind != route->kind || last->from != route->from || last->to != route->to ||
        last->source != route->source) {
        channel->last_route = *route;
        channel->last_route_id = run_route_id(run, route);
    }
    return channel->last_route_id;
}

Flight *sends_launch(Sends *sends, const Event *event, Party *sender, Channel *channel)
{
    Server *server = sends->server;
    const MessageClass *class = class_of(sends, event->line);
    const bool direct = event->line->type == CENTRAL_SENT;
    const Party *receiver = direct ? channel->party : channel->party->module;
    const Parent parent = sender
                              ? parents_find(server, event, sender, channel->topic, class->is_task)
                              : (Parent){DELIVERY_NONE, false};
    retire_id(sends, event);

    DeliveryId id = DELIVERY_NONE;
    if (is_wanted(sends, event, receiver->is_server || (sender && sender->is_server))) {
        const Route route = {
            .kind = class->kind,
            .name = channel->topic->symbol,
            .from = sender ? sender->symbol : SYMBOL_NONE,
            .to = receiver->is_hold ? SYMBOL_NONE : receiver->symbol,
            .source = sends->source,
            .expects_reply = class->is_query,
        };
        const Moment sent = {event->moment.position, event->moment.line,
                             event->moment.timed && sender};
        const DeliveryId send = earlier_delivery_of_send(sends, sender, channel, parent.delivery);
        id = run_add_routed_delivery(server->run, route_id(server->run, channel, &route), sent,
                                     parent.delivery, send);
        deliveries_mark_inferred(&server->run->deliveries, id,
                                 (parent.inferred ? INFERRED_PARENT : INFERRED_NOTHING) |
                                     (receiver != channel->party ? INFERRED_TO : INFERRED_NOTHING));
        channel->last_send = send == DELIVERY_NONE ? id : send;
        sends->send = (Send){class->is_broadcast && sender ? channel->last_send : DELIVERY_NONE,
                             sender, channel->topic};
    }
    Flight *flight = server_launch(server, id, event->line->id, sender, class->is_query);
    flight->sure_receiver = receiver == channel->party ? receiver : NULL;
    return flight;
}
