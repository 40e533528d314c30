/* The traced system as it stands at an event. topics.c, intra_process.c and services.c find what a
 * thread takes; callbacks.c follows what it then runs. */
#pragma once

#include "readers/ros2/ledger.h"

/* A message that a thread has taken, and whose callback may be next. */
typedef struct {
    SendId send; /* 0 if there is none */
    const Endpoint *endpoint;
    Instant at;
    LineNumber buffered_line;
    Inferred inferred;
    bool is_intra_process;
} Take;

typedef struct {
    uint64_t callback;
    HandlingId handling;
    Node *node;
    uint32_t losses; /* the system's, when it began */
} Frame;

typedef struct {
    Process *process;
    GArray *frames; /* the callbacks under way; one that spins an executor has others above it */
    Take take;
    HandlingId just_ended;
    SendId unstamped;       /* the publish that the next stamp belongs to */
    SendId intra_published; /* the publish that the next enqueuing belongs to */
    uint64_t intra_publisher, intra_message;
} Thread;

typedef struct {
    Names *names;
    Ledger ledger;
    Symbols *threads;
    Symbols *stamps;   /* to the last SendId with that stamp */
    Symbols *messages; /* the address of one that was published within a process, to its SendId */
    Symbols *slots;    /* a place in a ring buffer to its Slot */
    uint32_t losses;   /* how often the tracer has discarded events */
    bool warned_of_clocks, warned_of_names;

    /* The event in hand */
    Instant now;
    Thread *thread;
} System;

void system_init(System *system, Run *run, SourceId source, const LoadOptions *options);

/* Settles what the end of the trace decides, and frees the rest. */
void system_finish(System *system);

/* Takes in an event that is neither unreadable nor a notice. */
void system_apply(System *system, const RosEvent *event, LineNumber line);

/* For the files named above */

/* The endpoint of that role at an address in the thread's process, or NULL. */
Endpoint *system_endpoint(const System *system, RosRole role, AddressKind kind, uint64_t address);

/* A send by the thread, now. Without an endpoint, it is named after `what` and the address. */
SendId system_send(System *system, SendKind kind, const Endpoint *endpoint, const char *what,
                   uint64_t address);

/* The source of something that arrives now, and whose sending is not in the trace. */
SendId system_unseen_send(System *system, SendKind kind, const Endpoint *receiver);

/* Gives a send the stamp by which its receivers know it. */
void system_stamp(System *system, SendId id, uint64_t stamp);

/* The send on the endpoint's topic that has this stamp, or 0. The endpoint may be NULL. */
SendId system_stamped(System *system, const Endpoint *endpoint, uint64_t stamp);

/* Warns, once, that the trace began too late to hold the names. */
void system_miss_names(System *system);
