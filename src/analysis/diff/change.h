/* One way in which two runs differ. */
#pragma once

#include "analysis/diff/pairing.h"

typedef enum {
    CHANGE_APPEARED, /* the values of these three are counts */
    CHANGE_VANISHED,
    CHANGE_COUNT,    /* stands in for the rate where a run has no times */
    CHANGE_RATE,     /* a second */
    CHANGE_HANDLING, /* these two are means, in nanoseconds */
    CHANGE_QUEUE,
    CHANGE_FAULTS, /* the share that failed, went unanswered, or were dropped or lost */
} ChangeKind;

typedef enum {
    DETAIL_NONE,
    DETAIL_LINK,     /* only one of the senders appeared or vanished */
    DETAIL_STOPS,    /* the rate is lower in one run because the messages stop early */
    DETAIL_OWN_WORK, /* the values leave out waits for replies and nested handlers */
    DETAIL_WAITS,    /* only those waits changed */
} ChangeDetail;

typedef struct Change Change;

struct Change {
    const Handler *handler;
    Symbol from;
    ChangeKind kind;
    ChangeDetail detail;
    double values[BOTH_SIDES];
    DeliveryId examples[BOTH_SIDES]; /* DELIVERY_NONE where there is none */
    double chance;                   /* of seeing it between runs of one system */
    bool tentative;                  /* too rare a message to tell its absence from chance */
    double load;   /* the share of its receiver's time that it takes or, if negative, frees */
    double weight; /* its importance, with that of its effects */
    Change *cause;
    uint32_t number, depth; /* its place in the list, from 1, and how many causes lie above it */
};

static inline bool change_rises(const Change *change)
{
    return change->values[SIDE_NEW] > change->values[SIDE_OLD];
}

/* Whether it is a change in how many messages come. */
static inline bool change_is_of_traffic(const Change *change)
{
    return change->kind <= CHANGE_RATE;
}

/* Each adds its changes, which the array then owns. presence.c and measures.c */
void find_presence_changes(const Pairing *pairing, GPtrArray *changes);
void find_measured_changes(const Pairing *pairing, GPtrArray *changes);

/* Finds the causes, and puts the weightiest first, each followed by its effects. causes.c */
void order_changes(const Pairing *pairing, GPtrArray *changes);

/* The mean time of those that were handled, in nanoseconds; 0 if none was. measures.c */
double mean_handling(const Pairing *pairing, RunSide side, const GArray *ids);

/* In nanoseconds, up to a tick, for a handler that both runs have. ticks.c */
double rounding_error(const Pairing *pairing, const Handler *handler);
