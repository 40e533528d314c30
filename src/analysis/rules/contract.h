/* Contracts as they were written. docs/blame.md has the language. */
#pragma once

#include "analysis/rules/rule.h"
#include "base/bitset.h"

enum { COMPONENT_LIMIT = 64 };

/* Counts the events of all the automata from 0. */
typedef uint32_t EventId;

typedef struct {
    const char *name;
    const Selector *selector;
    bool is_defined; /* otherwise it is the messages of its name */
} NamedEvent;

typedef struct {
    uint32_t source;
    EventId event;
    uint32_t target;
} Transition;

/* Deterministic. It begins in state 0. */
typedef struct {
    const char *name; /* NULL if it is written where it is used */
    QuerySpan first_mention;
    GPtrArray *states; /* their names */
    GArray *transitions;
    Bitset alphabet, resting;
} Automaton;

/* "answers REQUEST with ANSWER within BOUND" */
typedef struct {
    const Selector *request, *answer;
    Nanos bound;
} Promise;

typedef struct {
    const char *name;
    GPtrArray *assumptions, *guarantees; /* of Automaton; all of each must accept */
    GArray *promises;
} Contract;

struct Contracts {
    GPtrArray *components;
    GPtrArray *systems;  /* each has either guarantees or one promise */
    GPtrArray *automata; /* owns them */
    GPtrArray *glue;
    GArray *events; /* of NamedEvent */
    bool has_mistakes;
};

Contracts *contracts_new(void);
void contracts_free(Contracts *contracts);

/* Notes the mistakes that only show at the end of the text. */
void contracts_finish(RuleSet *set);

Contract *contracts_add(GPtrArray *list, const char *name);

/* Letter case is ignored. NULL if there is none. */
Contract *contracts_find(const GPtrArray *list, const char *name);

Automaton *contracts_add_automaton(Contracts *contracts, const char *name, QuerySpan span);

static inline bool contracts_exist(const Contracts *contracts)
{
    return contracts->components->len + contracts->systems->len > 0;
}

static inline const NamedEvent *contracts_event(const Contracts *contracts, EventId event)
{
    return &g_array_index(contracts->events, NamedEvent, event);
}

/* Whether both are of messages of one name, or else the same query. */
bool selectors_are_namesakes(const Selector *a, const Selector *b);

/* Whether the event is in the alphabet of any of the automata. */
bool automata_hear(const GPtrArray *automata, EventId event);
