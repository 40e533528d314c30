/* One line of a plan log, as the grammar leaves it. Texts point into the scanned lines. */
#pragma once

#include "model/plan_events.h"

typedef enum {
    STATEMENT_NONE, /* only a mistake */
    STATEMENT_PLAN,
    STATEMENT_TIMELINE,
    STATEMENT_TOKEN,
    STATEMENT_RELATION,
    STATEMENT_DISTANCE,
    STATEMENT_EVENT,
} StatementType;

typedef struct {
    const char *name;
    bool swaps;         /* "B after A" is "A before B" */
    bool exact;         /* its default is [0, 0] rather than [0, inf] */
    bool encloses;      /* it has a second range, between the ends */
    Edge first, second; /* the range bounds the second token's point minus the first's */
} PlanRelation;

enum { STATEMENT_RANGES = 3, STATEMENT_WORDS = 3 };

typedef struct {
    StatementType type;
    uint32_t index; /* of the line in its block */
    /* plan: name, origin. timeline: name. token: id, timeline, value. constraint: two ids.
     * event: id, reason. Quotes are still on. */
    Text words[STATEMENT_WORDS];
    /* timeline: gap. token: by ConstraintKind. constraint: in order. */
    Range ranges[STATEMENT_RANGES];
    bool stated[STATEMENT_RANGES];
    const PlanRelation *relation;
    Edge edges[2];
    Verb verb;
    Nanos time;
    const char *mistake; /* static, or NULL; what was read before it still holds */
    Text found;          /* where the mistake is */
} PlanStatement;

/* NULL if there is none of that name. */
const PlanRelation *plan_relation_named(Text name);

/* Replaces `records` by PlanStatements. Any thread. */
void plan_scan(GString *lines, GByteArray *records);
