/* Sends and their handlings, held until they can enter the run. A trace tells who received a
 * message only when it is taken, while the run lists a send's deliveries together. */
#pragma once

#include "readers/ros2/names.h"
#include "readers/source_clock.h"

/* Both count from 1, and 0 is none. */
typedef uint32_t SendId;
typedef uint32_t HandlingId;

/* An event. Its line is LINE_NONE if there was none. */
typedef struct {
    Nanos time;
    LineNumber line;
} Instant;

typedef enum { SEND_TOPIC, SEND_REQUEST, SEND_TIMER, SEND_CALLBACK, SEND_KIND_COUNT } SendKind;

/* A publish, a request or a timer's firing, or the unseen source of what was taken. */
typedef struct {
    Instant at;
    const Process *process; /* the sender's; for an unseen source, the receiver's */
    const Node *from;       /* NULL if there is none, or it is not known */
    const Endpoint *publisher;
    Topic *topic; /* NULL if it is not known */
    uint64_t stamp;
    Symbol name;
    HandlingId parent, first_handling, last_handling;
    SendId same_stamp;          /* the one before it with this stamp */
    uint32_t place;             /* among the topic's publishes, from 1; or 0 */
    LineNumber further_line[2]; /* where it entered the middleware, and got its stamp */
    uint32_t claims;            /* takes, buffers and replies that are yet to be settled */
    SendKind kind : 8;
    bool is_timed : 1;
    bool is_unseen : 1;
    bool is_housekeeping : 1;
    bool is_stamp_inferred : 1;
    bool is_replaced : 1; /* an unseen source has taken over what is known of it */
    bool is_answered : 1;
} Send;

typedef struct {
    Instant started, ended;
    const Node *to; /* NULL if it is not known */
    SendId send;
    HandlingId next;            /* of the same send */
    DeliveryId delivery;        /* none until it is in the run */
    LineNumber further_line[2]; /* where it was taken, and buffered or answered */
    Outcome outcome : 8;
    Inferred inferred : 8;
    bool is_end_timed : 1;
    bool is_in_callback : 1;
} Handling;

typedef struct {
    SourceClock clock;
    const LoadOptions *options;
    Symbol kinds[SEND_KIND_COUNT];
    GArray *sends, *handlings;
    SendId released; /* the sends up to this are in the run */
    Nanos next_release;
    uint64_t unlinked; /* deliveries on topics whose publish is missing */
    LineNumber first_unlinked_line;
} Ledger;

void ledger_init(Ledger *ledger, Run *run, SourceId source, const LoadOptions *options);

/* Puts all that is left in the run, and frees the rest. */
void ledger_finish(Ledger *ledger);

/* The addresses hold until the next send or handling is added. */
static inline Send *ledger_send(const Ledger *ledger, SendId id)
{
    return &g_array_index(ledger->sends, Send, id);
}

static inline Handling *ledger_handling(const Ledger *ledger, HandlingId id)
{
    return &g_array_index(ledger->handlings, Handling, id);
}

SendId ledger_add_send(Ledger *ledger, const Send *send);
HandlingId ledger_add_handling(Ledger *ledger, SendId send, Handling handling);

/* To be called after a handling's end or outcome has been set. */
void ledger_note_end(Ledger *ledger, HandlingId id);

/* Puts the oldest sends in the run, as far as nothing more is expected of them. */
void ledger_release(Ledger *ledger, Nanos now);

/* For a live trace that has been silent so long, which ages the sends as its own clock would.
 * Returns whether some are still held. */
bool ledger_release_in_silence(Ledger *ledger, Nanos now, Nanos silence);

/* Whether it gets this publisher's messages without the middleware, and ignores their copies. */
static inline bool subscription_is_local(const Endpoint *subscription, const Send *send)
{
    return subscription->objects > 1 && subscription->process == send->process &&
           send->further_line[0] != LINE_NONE;
}
