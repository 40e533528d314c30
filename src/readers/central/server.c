#include "readers/central/server.h"

static void free_party(void *data)
{
    Party *party = data;
    g_ptr_array_unref(party->channels);
    g_ptr_array_unref(party->other_resources);
    g_free(party);
}

static void free_topic(void *data)
{
    Topic *topic = data;
    g_ptr_array_unref(topic->channels);
    g_clear_pointer(&topic->endings, g_array_unref);
    g_free(topic);
}

void server_init(Server *server, Run *run, uint32_t number)
{
    *server = (Server){
        .run = run,
        .number = number,
        .parties = symbols_new(free_party),
        .topics = symbols_new(free_topic),
        .channels = symbols_new(g_free),
        .ids = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
}

void server_clear(Server *server)
{
    for (Symbol i = 1; i <= symbols_count(server->parties); i++) {
        g_autoptr(GPtrArray) flights = server_flights_at(server_party_at(server, i));
        g_ptr_array_set_free_func(flights, g_free);
    }
    symbols_free(server->parties);
    symbols_free(server->topics);
    symbols_free(server->channels);
    g_hash_table_unref(server->ids);
}

static Party *plain_party(Server *server, Text name)
{
    void **slot = symbols_value(server->parties, symbols_intern(server->parties, name));
    if (*slot)
        return *slot;
    Party *party = g_new(Party, 1);
    *party = (Party){
        .symbol = symbols_intern(server->run->symbols, name),
        .is_hold = text_equal(name, text_of("ON HOLD")),
        .is_server =
            text_equal(name, text_of("X_IPC Server")) || text_equal(name, text_of("TCA Server")),
        .channels = g_ptr_array_new(),
        .module = party,
        .other_resources = g_ptr_array_new(),
        .capacity = 1,
        .declared_capacity = 1,
        .last_started_id = CENTRAL_ID_ABSENT,
    };
    *slot = party;
    return party;
}

Party *server_party(Server *server, Text name)
{
    Party *party = plain_party(server, name);
    const Text prefix = text_of("Resource ");
    if (!party->named_resource && text_starts_with(name, prefix))
        party->named_resource = plain_party(server, text_skip(name, prefix.length));
    return party;
}

static Topic *server_topic(Server *server, Text name)
{
    void **slot = symbols_value(server->topics, symbols_intern(server->topics, name));
    if (*slot)
        return *slot;
    Topic *topic = g_new(Topic, 1);
    *topic = (Topic){
        .symbol = symbols_intern(server->run->symbols, name),
        .channels = g_ptr_array_new(),
    };
    *slot = topic;
    return topic;
}

static void *noted_meaning(const Server *server, const CentralNote *note)
{
    return note && note->server == server->number ? note->meaning : NULL;
}

static void *note_down(const Server *server, CentralNote *note, void *meaning)
{
    if (note)
        *note = (CentralNote){.server = server->number, .meaning = meaning};
    return meaning;
}

static Party *noted_party(Server *server, Text name, CentralNote *note)
{
    Party *party = noted_meaning(server, note);
    return party ? party : note_down(server, note, server_party(server, name));
}

Party *server_origin_of(Server *server, const CentralLine *line)
{
    return noted_party(server, line->from, line->from_note);
}

Party *server_target_of(Server *server, const CentralLine *line)
{
    return noted_party(server, line->to, line->to_note);
}

Topic *server_topic_of(Server *server, const CentralLine *line)
{
    Topic *topic = noted_meaning(server, line->name_note);
    return topic ? topic : note_down(server, line->name_note, server_topic(server, line->name));
}

Channel *server_channel(Server *server, Party *party, Topic *topic)
{
    for (size_t i = 0; i < NEAR_CHANNELS; i++) {
        if (topic->near_parties[i] == party)
            return topic->near_channels[i];
    }
    const uint64_t key = (uint64_t)party->symbol << 32 | topic->symbol;
    void **slot = symbols_value(
        server->channels, symbols_intern(server->channels, (Text){(const char *)&key, sizeof key}));
    if (*slot)
        return *slot;
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){.party = party, .topic = topic, .usual_handling = NANOS_UNKNOWN};
    g_ptr_array_add(party->channels, channel);
    if (topic->channels->len < NEAR_CHANNELS) {
        topic->near_parties[topic->channels->len] = party;
        topic->near_channels[topic->channels->len] = channel;
    }
    g_ptr_array_add(topic->channels, channel);
    *slot = channel;
    return channel;
}

IdUse *server_id_use(const Server *server, int32_t id)
{
    if (id < 0)
        return NULL;
    IdUse *recent = server->recent_ids[id % RECENT_IDS];
    return recent && recent->id == id ? recent
                                      : g_hash_table_lookup(server->ids, GINT_TO_POINTER(id));
}

Flight *server_flight_of(Server *server, const CentralLine *line)
{
    const IdUse *use = server_id_use(server, line->id);
    return use && use->flight && use->flight->channel->topic == server_topic_of(server, line)
               ? use->flight
               : NULL;
}

Flight *server_launch(Server *server, DeliveryId delivery, int32_t id, Party *sender, bool is_query)
{
    Flight *flight = g_new(Flight, 1);
    *flight = (Flight){
        .delivery = delivery,
        .id = id,
        .sender = sender,
        .is_query = is_query,
        .place_link = {.data = flight},
        .topic_link = {.data = flight},
    };
    if (id < 0)
        return flight;
    flight->id_use = server_id_use(server, id);
    if (!flight->id_use) {
        flight->id_use = g_new(IdUse, 1);
        g_hash_table_insert(server->ids, GINT_TO_POINTER(id), flight->id_use);
    }
    *flight->id_use = (IdUse){.id = id, .flight = flight, .delivery = delivery};
    server->recent_ids[id % RECENT_IDS] = flight->id_use;
    return flight;
}

static void take_out(Flight *flight)
{
    Channel *channel = flight->channel;
    if (!channel)
        return;
    if (flight->handling) {
        g_queue_unlink(&channel->party->handling, &flight->place_link);
        g_queue_unlink(&channel->topic->handling, &flight->topic_link);
    } else {
        g_queue_unlink(&channel->waiting, &flight->place_link);
        channel->party->waiting--;
    }
    flight->handling = false;
}

void server_queue(Server *server, Flight *flight, Channel *channel)
{
    if (flight->channel && flight->delivery != DELIVERY_NONE) {
        const Party *module = channel->party->module;
        flight->sure_receiver = NULL;
        run_set_receiver(server->run, flight->delivery,
                         module->is_hold ? SYMBOL_NONE : module->symbol, module != channel->party);
        if (flight->handling)
            run_set_stage(server->run, flight->delivery, STAGE_STARTED,
                          (Moment){NANOS_UNKNOWN, LINE_NONE, false});
    }
    take_out(flight);
    flight->channel = channel;
    g_queue_push_tail_link(&channel->waiting, &flight->place_link);
    channel->party->waiting++;
}

void server_start(Server *server, Flight *flight, Channel *channel, Moment moment)
{
    Party *module = channel->party;
    if (flight->delivery != DELIVERY_NONE) {
        if (flight->sure_receiver != module)
            run_set_receiver(server->run, flight->delivery, module->symbol, false);
        flight->sure_receiver = module;
        run_set_stage(server->run, flight->delivery, STAGE_STARTED, moment);
    }
    take_out(flight);
    flight->channel = channel;
    flight->handling = true;
    flight->started = moment;
    flight->alive_at = moment.line;
    g_queue_push_tail_link(&module->handling, &flight->place_link);
    g_queue_push_tail_link(&channel->topic->handling, &flight->topic_link);
    module->last_started = flight->delivery;
    module->last_started_id = flight->id;
    if (flight->id_use)
        flight->id_use->receiver = module;
}

void server_end(Server *server, Flight *flight, Outcome outcome, Moment moment, Inferred inferred)
{
    if (flight->delivery != DELIVERY_NONE) {
        run_set_stage(server->run, flight->delivery, STAGE_ENDED, moment);
        deliveries_set_outcome(&server->run->deliveries, flight->delivery, outcome);
        deliveries_mark_inferred(&server->run->deliveries, flight->delivery, inferred);
    }
    if (flight->id_use)
        flight->id_use->flight = NULL;
    take_out(flight);
    g_free(flight);
}

void server_end_handler(Server *server, Flight *flight, Ending ending, Inferred inferred)
{
    if (ending.reason != SYMBOL_NONE && flight->delivery != DELIVERY_NONE)
        run_add_remark(server->run, (Remark){flight->delivery, REMARK_FAILURE_REASON,
                                             ending.moment.line, 1, ending.reason});
    Outcome outcome = flight->is_query ? OUTCOME_UNANSWERED : OUTCOME_DONE;
    if (ending.failed)
        outcome = OUTCOME_FAILED;
    if (inferred != INFERRED_NOTHING && outcome != OUTCOME_DONE)
        inferred |= INFERRED_OUTCOME;
    server_end(server, flight, outcome, ending.moment, inferred);
}

GPtrArray *server_flights_at(const Party *party)
{
    GPtrArray *flights = g_ptr_array_new();
    for (const GList *link = party->handling.head; link; link = link->next)
        g_ptr_array_add(flights, link->data);
    for (guint i = 0; party->waiting > 0 && i < party->channels->len; i++) {
        const Channel *channel = party->channels->pdata[i];
        for (const GList *link = channel->waiting.head; link; link = link->next)
            g_ptr_array_add(flights, link->data);
    }
    return flights;
}
