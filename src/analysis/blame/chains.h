/* The chains of messages that a system's timing contract follows, and the hops of the late ones. */
#pragma once

#include "analysis/blame/duties.h"

#define NO_HOP UINT32_MAX

/* From the sending of a request to that of one message that its handler sent, or should have. */
typedef struct {
    DeliveryId request, answer; /* the latter may be DELIVERY_NONE */
    uint32_t before;            /* the chain's hop that sent the request, or NO_HOP */
    uint32_t component;         /* NO_COMPONENT for a module without a contract */
    const Promise *promise;     /* the tightest that covers it, or NULL */
    Interval kept;              /* the delays that it may take unless it is repaired */
    Nanos onward; /* if the chain can end here, the most that contracts allow for the rest */
    bool is_last, is_late;
    bool is_excused; /* it would be late but for a broken assumption */
} Hop;

/* A chain is a tree where several ways lead to an answer. The first answer counts. */
typedef struct {
    DeliveryId request;
    uint32_t first_hop, hop_count; /* each comes after the one before it */
    ComponentSet faulty, weak, excused;
    bool is_too_long; /* so its hops are left out */
} LateChain;

typedef struct {
    GArray *late; /* of LateChain */
    GArray *hops;
    Nanos promised;   /* by the quickest sequence of contracts, or NANOS_FOREVER if there is none */
    Nanos assured;    /* likewise, without the components whose assumptions may be broken */
    uint32_t doubted; /* how many chains cannot be followed */
} Chains;

/* Also notes how the system's promise fared. */
Chains chains_follow(const Duties *duties, const Promise *promise, ComponentSet unassured,
                     Standing *standing);
void chains_clear(Chains *chains);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chains, chains_clear)

static inline Nanos delay_sum(Nanos a, Nanos b)
{
    Nanos sum = 0;
    return a == NANOS_FOREVER || b == NANOS_FOREVER || __builtin_add_overflow(a, b, &sum)
               ? NANOS_FOREVER
               : sum;
}
