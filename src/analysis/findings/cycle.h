/* Learns the regular order in which a module's messages come. A cycle runs from one message of an
 * anchor stream to the next; streams that keep step with it are members, and all other traffic is
 * ignored. */
#pragma once

#include "analysis/findings/survey.h"

enum { CYCLE_LIMIT = 48, LEARNING_CYCLES = 10 };

typedef struct {
    const Stream *steps[CYCLE_LIMIT]; /* the first is the anchor */
    uint32_t length;
    uint32_t example; /* the index in the inbox at which such a cycle begins */
    uint32_t example_end;
} Cycle;

typedef enum { MEMBERS_OF_ONE_ORIGIN, MEMBERS_OF_OTHER_ORIGINS } Membership;

/* Learns from the cycles that begin with the anchor's message number `first`. `taken` marks, by
 * index, the streams that may not become members. Returns whether any other stream keeps step. */
bool cycle_learn(const Survey *survey, const Stream *anchor, uint32_t first, const bool *taken,
                 Membership membership, Cycle *cycle);

uint32_t cycle_count(const Cycle *cycle, const Stream *stream);

/* Whether one thread of one module sends both, so that their order is the program's. */
static inline bool streams_share_origin(const Stream *a, const Stream *b)
{
    g_assert(a && b);
    return a->from == b->from && a->from != SYMBOL_NONE && a->parent == b->parent;
}
