/* How one rule fared on a run. */
#pragma once

#include "analysis/rules/rule.h"
#include "model/run.h"

/* Of one occasion on which a rule applied, from the best to the worst. */
typedef enum {
    RULING_KEPT,
    RULING_UNDECIDED, /* the log ends first, or lacks what would tell */
    RULING_OVERDUE,   /* broken, unless a line that is late by the wall clock still comes */
    RULING_BROKEN,
    RULING_COUNT,
} Ruling;

typedef enum {
    RULE_PASSED,
    RULE_UNDECIDED,
    RULE_MATCHES_NOTHING,
    RULE_OVERDUE,
    RULE_FAILED,
} RuleVerdict;

typedef struct {
    const Rule *rule;
    uint32_t counts[RULING_COUNT];
    GArray *deliveries[RULING_COUNT]; /* of DeliveryId; empty for those kept */
    char *first_reasons[RULING_COUNT];
    Interval first_evidence[RULING_COUNT];
    char *absence;      /* a sentence about a selector that picks nothing, or NULL */
    bool lacks_message; /* the whole log has none of one that it names, which explains any breaks */
    bool inferred;
} Tally;

Tally *tally_new(const Rule *rule);
void tally_free(Tally *tally);

RuleVerdict tally_verdict(const Tally *tally);
const char *rule_verdict_name(RuleVerdict verdict);
const char *ruling_name(Ruling ruling);

/* A few sentences on the verdict, with the numbers. The caller frees them. */
char *tally_describe(const Tally *tally);

/* Adds a finding, unless the rule passed. While the run `grows`, a missing message may still come.
 */
void tally_report(const Tally *tally, const Run *run, bool grows, GPtrArray *findings);
