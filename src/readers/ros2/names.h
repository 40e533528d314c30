/* What the addresses in a trace stand for. An address means something only in its process, is used
 * again for other things, and may be announced before what it refers to. */
#pragma once

#include "model/run.h"
#include "readers/ros2/events.h"

typedef struct {
    Symbol name;
    uint32_t running; /* callbacks under way */
} Node;

/* Also a service. */
typedef struct {
    Symbol name;
    bool is_housekeeping;
    GArray *publishes; /* of SendId, those that went through the middleware */
    GPtrArray *subscriptions;
} Topic;

typedef struct {
    uint32_t id, host;
    Node stand_in; /* "talker[4279]", for what belongs to no known node */
    Topic *log_topic;
    bool has_callbacks;
} Process;

typedef enum { ROLE_PUBLISHER, ROLE_SUBSCRIPTION, ROLE_SERVICE, ROLE_CLIENT, ROLE_TIMER } RosRole;

typedef struct {
    RosRole role;
    const Process *process;
    Node *node;
    Topic *topic; /* NULL for a timer */
    Nanos period;
    Symbol timer_name;
    uint64_t depth;   /* of the queue; 0 if it has no known limit */
    uint32_t objects; /* rclcpp makes a second for delivery within the process */

    /* A subscription's way through its topic's publishes */
    uint32_t passed;
    Nanos last_take;
    uint32_t losses_at_take;
    GHashTable *heard; /* the publishers that it has taken from; NULL before the first */
} Endpoint;

typedef enum {
    ADDRESS_NODE,
    ADDRESS_RCL,
    ADDRESS_RMW,
    ADDRESS_OBJECT,
    ADDRESS_CALLBACK,
    ADDRESS_BUFFER,
    ADDRESS_RING,
} AddressKind;

typedef struct Names Names;

/* Names are interned in `symbols`, which is borrowed. */
Names *names_new(Symbols *symbols);
void names_free(Names *names);

/* What these return lives as long as the table. */
Process *names_process(Names *names, const RosEvent *event);

/* Takes in an event that announces something. Returns the node if that is what it announces. */
const Node *names_learn(Names *names, Process *process, const RosEvent *event);

/* NULL if the address was never announced. */
Endpoint *names_endpoint(Names *names, const Process *process, AddressKind kind, uint64_t address);

/* The hash of a client's GID, or 0. */
uint64_t names_client_gid(Names *names, const Process *process, uint64_t rmw_handle);

/* "timer 100 ms", and "timer 100 ms #2" for the next of its node with that period. */
Symbol names_timer(Names *names, Endpoint *timer);

/* "publisher 0x55f5", for what was never announced. */
Symbol names_stand_in(Names *names, const char *what, uint64_t address);

/* Of Endpoint. */
const GPtrArray *names_endpoints(const Names *names);
