/* What the server must have held in memory at the current line: which messages wait in which queue,
 * and which module is handling what. Changes to it are written through to the run. */
#pragma once

#include "model/run.h"
#include "readers/central/central_line.h"

/* How far a search for a flight without an id looks, to keep the work linear. */
enum { SEARCH_LIMIT = 512 };

typedef struct Party Party;

/* A name on either side of an arrow: a module, a resource (the owner of a queue), or both. */
struct Party {
    Symbol symbol;
    Party *named_resource; /* for the name "Resource r", the party r */
    bool is_hold, is_server;
    GPtrArray *channels;
    uint32_t connections;

    /* As a resource */
    Party *module; /* who takes from the queue; itself until the log says otherwise */
    uint32_t waiting;
    bool seen_empty; /* until then, a log that begins in mid-run may not show all of the queue */
    bool warned;

    /* As a module */
    GPtrArray *other_resources; /* those that it serves under another name */
    GQueue handling;            /* of Flight, oldest first */
    uint32_t capacity, declared_capacity;
    DeliveryId last_started;
    int32_t last_started_id;
};

/* A line that ends a handler but does not say whose. */
typedef struct {
    Moment moment;
    Nanos believed; /* as in an Event */
    bool failed;
    Symbol reason;
} Ending;

typedef struct Channel Channel;

enum { NEAR_CHANNELS = 4 };

/* A message name. */
typedef struct {
    Symbol symbol;
    GQueue handling; /* of Flight, oldest first */
    GArray *endings; /* of Ending, that no flight has been given yet; NULL until there are any */
    GPtrArray *channels;
    /* The first few of those, which saves most names a hash table's cache misses. */
    const Party *near_parties[NEAR_CHANNELS];
    Channel *near_channels[NEAR_CHANNELS];
} Topic;

/* One message name at one party. */
struct Channel {
    Party *party;
    Topic *topic;
    GQueue waiting; /* of Flight, oldest first */
    DeliveryId last_send;
    Nanos usual_handling;            /* NANOS_UNKNOWN until one has been seen for certain */
    uint32_t idle_sends, busy_sends; /* how often the party sent it outside and inside a handler */
    Route last_route;
    RouteId last_route_id;
};

typedef struct IdUse IdUse;

/* A delivery that has not ended. */
typedef struct {
    DeliveryId delivery; /* DELIVERY_NONE if the run leaves it out */
    int32_t id;
    IdUse *id_use; /* NULL without an id */
    Party *sender;
    const Party *sure_receiver; /* NULL unless the run has it, and not as inferred */
    Channel *channel;
    bool is_query, handling, put_back;
    bool contested; /* an ending came while others of its name were being handled too */
    Moment started;
    Nanos believed_start;
    LineNumber alive_at; /* the last line that shows it being handled */
    GList place_link, topic_link;
} Flight;

/* What an id last stood for. Ids are reused as soon as they are free. */
struct IdUse {
    int32_t id;
    Flight *flight; /* NULL once it has ended */
    DeliveryId delivery;
    Party *receiver;
};

enum { RECENT_IDS = 1024 };

typedef struct {
    Run *run;
    uint32_t number; /* counts the server's runs in this log from 1 */
    Symbols *parties, *topics, *channels;
    GHashTable *ids;
    IdUse *recent_ids[RECENT_IDS]; /* by their remainder */
} Server;

void server_init(Server *server, Run *run, uint32_t number);
void server_clear(Server *server);

Party *server_party(Server *server, Text name);
Channel *server_channel(Server *server, Party *party, Topic *topic);

/* The same for the names on a line, by its notes. */
Party *server_origin_of(Server *server, const CentralLine *line);
Party *server_target_of(Server *server, const CentralLine *line);
Topic *server_topic_of(Server *server, const CentralLine *line);

/* NULL if the id has not been seen. */
IdUse *server_id_use(const Server *server, int32_t id);

/* The flight that has the line's id now, if it is of the line's name. */
Flight *server_flight_of(Server *server, const CentralLine *line);

/* The flight is nowhere until it is queued or started. */
Flight *server_launch(Server *server, DeliveryId delivery, int32_t id, Party *sender,
                      bool is_query);
void server_queue(Server *server, Flight *flight, Channel *channel);
void server_start(Server *server, Flight *flight, Channel *channel, Moment moment);

/* Frees the flight. */
void server_end(Server *server, Flight *flight, Outcome outcome, Moment moment, Inferred inferred);
void server_end_handler(Server *server, Flight *flight, Ending ending, Inferred inferred);

/* Every flight that the party is handling or that waits at it. The caller frees the array. */
GPtrArray *server_flights_at(const Party *party);

static inline Party *server_party_at(const Server *server, Symbol index)
{
    return *symbols_value(server->parties, index);
}
