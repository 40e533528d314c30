/* What an analysis of contracts finds. docs/blame.md has the definitions. */
#pragma once

#include "analysis/rules/contract.h"
#include "query/query.h"

/* A bit for each component: those with a contract in their order, then other modules. */
typedef uint64_t ComponentSet;

static inline ComponentSet component_bit(uint32_t component)
{
    return component < COMPONENT_LIMIT ? (ComponentSet)1 << component : 0;
}

static inline bool component_in(ComponentSet set, uint32_t component)
{
    return (set & component_bit(component)) != 0;
}

/* The least member from `from` on, or COMPONENT_LIMIT. */
static inline uint32_t component_next(ComponentSet set, uint32_t from)
{
    return from < COMPONENT_LIMIT && set >> from ? from + (uint32_t)__builtin_ctzll(set >> from)
                                                 : COMPONENT_LIMIT;
}

#define FOR_EACH_COMPONENT(component, set)                                                         \
    for (uint32_t component = component_next(set, 0); (component) < COMPONENT_LIMIT;               \
         (component) = component_next(set, (component) + 1))

/* How a contract fared, from the best to the worst. */
typedef enum {
    CONDUCT_KEPT,
    CONDUCT_UNLOGGED,
    CONDUCT_UNDECIDED,
    CONDUCT_EXCUSED,           /* its assumption was broken first */
    CONDUCT_UNMATCHED,         /* the logs lack its messages */
    CONDUCT_UNDECIDABLE,       /* they lack times, or do not fit together */
    CONDUCT_POSSIBLY_VIOLATED, /* in some interleavings of the logs */
    CONDUCT_VIOLATED,
} Conduct;

typedef struct {
    const char *name;
    Conduct conduct;
    GString *text;
    GArray *deliveries; /* of DeliveryId: the violations */
    bool inferred;
} Standing;

/* One event of a trace, real or supposed. */
typedef struct {
    const char *event;
    const char *module;  /* who sends it, in a timed chain; otherwise NULL */
    ComponentSet owners; /* who takes part, in a trace of automata */
    ComponentSet faults; /* who breaks its contract here */
    Nanos after;         /* since the chain began; NANOS_FOREVER for never, or NANOS_UNKNOWN */
    DeliveryId delivery; /* if it is logged */
    bool is_later;       /* than `after`, which is only where the log ends */
    bool violates;       /* the contract in question */
} WitnessStep;

/* Some of a trace. `steps` is NULL if there is none. */
typedef struct {
    GArray *steps;
    uint32_t earlier, later; /* how many are left out */
} Witness;

typedef enum { QUESTION_NECESSARY, QUESTION_SUFFICIENT, QUESTION_COUNT } Question;

/* What an answer rests on. */
typedef enum {
    BASIS_LOGS,
    BASIS_PREFIXES,   /* the unaffected ones */
    BASIS_UNFINISHED, /* traces that use those up, since none of them can be completed */
    BASIS_NO_WEAK_CAUSE,
    BASIS_NO_TRACE, /* undecided, as are the rest */
    BASIS_LIMIT,
    BASIS_OTHER_KIND,  /* of contract: automata beside timing */
    BASIS_OPEN_CHAINS, /* which may or may not be late */
} Basis;

typedef struct {
    Truth holds;
    Basis basis;
    ComponentSet repaired;
    ComponentSet stopped; /* their prefixes hold their own faults, so they cannot go on */
    Witness witness, actual;
    uint32_t chains;  /* of a timing contract: for how many of the late ones it holds */
    DeliveryId chain; /* where that of the witness begins */
} Judgement;

typedef struct {
    ComponentSet components;
    Truth is_weak; /* or holds one that is */
    Judgement judgements[QUESTION_COUNT];
} Culprit;

/* The search for the causes of one violation. */
typedef struct {
    Standing standing;
    bool is_horizontal;     /* about a component's guarantee, and not a system contract */
    const Promise *promise; /* NULL for automata */
    uint32_t late_chains;
    ComponentSet late_in_chains; /* those with a late hop in any of them */
    Truth design_holds;
    GString *design_text; /* empty if it is horizontal */
    GArray *culprits;
    bool groups_undecided; /* there may be minimal groups besides those listed */
} Inquiry;

Standing standing_new(const char *name);
void standing_clear(Standing *standing);

/* Adds a sentence, and makes the conduct at least this bad. */
void standing_note(Standing *standing, Conduct conduct, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* "The contract of OR", "The system contract". The caller frees it. */
char *standing_title(const Standing *standing, bool is_system);

/* "tck at line 4 of OR.csv". The caller frees it. */
char *describe_delivery(const Run *run, DeliveryId id);

Inquiry *inquiry_new(const char *name);
void inquiry_free(Inquiry *inquiry);

/* Copies the steps around one of them. `steps` may be NULL. */
Witness witness_around(const GArray *steps, uint32_t focus);

/* "ori tck obj", or "request, reply after 20 ms". */
void witness_describe(GString *out, const Witness *witness);

const char *conduct_name(Conduct conduct);

static inline bool conduct_is_problem(Conduct conduct)
{
    return conduct >= CONDUCT_UNMATCHED;
}
