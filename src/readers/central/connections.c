#include "readers/central/connections.h"

#include "readers/central/endings.h"

static void note(Server *server, const Party *module, ModuleChange change, Moment moment)
{
    const ModuleEvent event = {module->symbol, change, moment.position, moment.line};
    g_array_append_val(server->run->module_events, event);
}

static void lose_all_at(Server *server, const Party *party, Moment moment)
{
    /* A handler that no line cleared may have ended in one of the lines still in doubt. */
    while (party->handling.head) {
        Flight *flight = party->handling.head->data;
        Topic *topic = flight->channel->topic;
        if (!endings_claim(server, flight)) {
            server_end(server, flight, OUTCOME_LOST, moment, INFERRED_OUTCOME);
            endings_settle(server, topic, false);
        }
    }
    g_autoptr(GPtrArray) waiting = server_flights_at(party);
    for (guint i = 0; i < waiting->len; i++)
        server_end(server, waiting->pdata[i], OUTCOME_LOST, moment, INFERRED_OUTCOME);
}

void connections_settle(Connections *connections, Server *server)
{
    Party *module = g_steal_pointer(&connections->closing);
    /* Another process may still be connected under the same name. */
    if (!module || module->connections > 0)
        return;
    const Moment moment = {connections->closed_at.position, LINE_NONE, false};
    lose_all_at(server, module, moment);
    for (guint i = 0; i < module->other_resources->len; i++)
        lose_all_at(server, module->other_resources->pdata[i], moment);
    module->capacity = module->declared_capacity = 1;
}

static Flight *oldest_waiting(Server *server, Party *resource, Topic *topic)
{
    return g_queue_peek_head(&server_channel(server, resource, topic)->waiting);
}

/* The server clears what the module was handling first, then its queue. */
static Flight *cleared_flight(Server *server, Party *module, Topic *topic)
{
    for (const GList *link = module->handling.head; link; link = link->next) {
        if (((Flight *)link->data)->channel->topic == topic)
            return link->data;
    }
    Flight *flight = oldest_waiting(server, module, topic);
    for (guint i = 0; !flight && i < module->other_resources->len; i++)
        flight = oldest_waiting(server, module->other_resources->pdata[i], topic);
    return flight;
}

static void clear(const Connections *connections, Server *server, const Event *event)
{
    const CentralLine *line = event->line;
    Topic *topic = server_topic_of(server, line);
    Flight *flight = server_flight_of(server, line);
    if (line->id == CENTRAL_ID_ABSENT && connections->closing)
        flight = cleared_flight(server, connections->closing, topic);
    if (!flight)
        return;
    server_end(server, flight, OUTCOME_LOST,
               (Moment){event->moment.position, event->moment.line, false}, INFERRED_NOTHING);
    endings_settle(server, topic, false);
}

static Text before_last(Text text, const char *separator)
{
    const char *found = g_strrstr_len(text.bytes, (gssize)text.length, separator);
    return found ? (Text){text.bytes, (size_t)(found - text.bytes)} : text;
}

/* "9:archive changed to 2" */
static void declare_capacity(Server *server, Text text)
{
    const char *separator = " changed to ";
    const Text owner = before_last(text, separator);
    const char *colon = memchr(owner.bytes, ':', owner.length);
    if (!colon || owner.length == text.length)
        return;
    const Text number = text_skip(text, owner.length + strlen(separator));
    g_autofree char *digits = g_strndup(number.bytes, number.length);
    guint64 capacity = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, INT32_MAX, &capacity, NULL))
        return;
    Party *party = server_party(server, text_skip(owner, (size_t)(colon - owner.bytes) + 1));
    party->capacity = party->declared_capacity = (uint32_t)capacity;
}

static void close_module(Connections *connections, Server *server, const Event *event)
{
    const CentralLine *line = event->line;
    const bool names_host = line->type != CENTRAL_CLOSE;
    Party *module = server_party(server, names_host ? before_last(line->name, " on ") : line->name);
    if (!names_host && module == connections->closing)
        return;
    connections_settle(connections, server);
    module->connections -= module->connections > 0;
    *connections = (Connections){module, event->moment};
    note(server, module, line->type == CENTRAL_CRASH ? MODULE_CRASHED : MODULE_LEFT, event->moment);
}

void connections_apply(Connections *connections, Server *server, const Event *event)
{
    const CentralLine *line = event->line;
    if (line->type == CENTRAL_CLEAR) {
        clear(connections, server, event);
    } else if (line->type == CENTRAL_CAPACITY) {
        declare_capacity(server, line->name);
    } else if (line->type == CENTRAL_CONNECT) {
        connections_settle(connections, server);
        Party *module = server_party(server, line->name);
        module->connections++;
        module->seen_empty = true;
        note(server, module, MODULE_CONNECTED, event->moment);
    } else {
        close_module(connections, server, event);
    }
}
