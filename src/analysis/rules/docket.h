/* A set of rules bound to a run: its queries, payload fields and events, each made only once. */
#pragma once

#include "analysis/rules/events.h"
#include "analysis/rules/rule.h"

/* A selector's query. */
typedef struct {
    Matches *matches;
    bool needs_set;    /* its matches must be kept up */
    bool selects;      /* it is more than the condition of CLAIM_HAS */
    bool is_looked_up; /* in this round, by its routes instead */
} Picker;

/* The events of a selector, shared by all the rules that use it alike. */
typedef struct {
    Picker *picker;
    KeyTable *keys; /* NULL if no fields are compared */
    Events events;
    bool is_collected;
    guint last_rule; /* the index of the last that uses it */
} Selection;

enum { SELECTION_OPENER = SELECTOR_LIMIT, SELECTION_CLOSER, SELECTION_COUNT };

typedef struct {
    const Rule *rule;
    Selection *selections[SELECTION_COUNT]; /* the selectors' and the scope's; each may be NULL */
    const Picker *condition;                /* of CLAIM_HAS, in place of a second selection */
} BoundRule;

typedef struct {
    const Run *run;
    RuleSet *set;  /* its mistakes include those in queries and fields */
    GArray *rules; /* of BoundRule: those without mistakes */
    GPtrArray *pickers, *key_tables, *selections;
    GHashTable *shared; /* those three, by what they were made from */
} Docket;

/* Borrows the run. */
Docket *docket_new(const Run *run, Text rules);
void docket_free(Docket *docket);

const Picker *docket_picker(const Docket *docket, const Selector *selector);
