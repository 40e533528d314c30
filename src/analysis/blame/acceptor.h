/* A contract's automata as one deterministic machine, whose states are made as they are reached. */
#pragma once

#include "analysis/rules/contract.h"

/* The first two are never left. */
typedef uint32_t AcceptorState;
#define STATE_VIOLATED ((AcceptorState)0)
#define STATE_EXCUSED ((AcceptorState)1)
#define STATE_INITIAL ((AcceptorState)2)

typedef struct Acceptor Acceptor;

/* Either list may be NULL. With `starts_anywhere`, each automaton starts in all its reachable
 * states, and a trace violates the contract only if it does from every one. */
Acceptor *acceptor_new(const GPtrArray *assumptions, const GPtrArray *guarantees,
                       uint32_t event_count, bool starts_anywhere);
void acceptor_free(Acceptor *acceptor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acceptor, acceptor_free)

bool acceptor_hears(const Acceptor *acceptor, EventId event);
AcceptorState acceptor_step(Acceptor *acceptor, AcceptorState state, EventId event);

/* Whether nothing is owed: it is excused, or its guarantees are at rest. */
bool acceptor_is_content(const Acceptor *acceptor, AcceptorState state);
