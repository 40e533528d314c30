/* What the parser uses to put one rule together. Those that return false have noted a mistake. */
#pragma once

#include "analysis/rules/contract.h"

typedef struct {
    RuleSet *set;
    Rule *rule;
    QuerySpan extent; /* of the rule's text */
    QuerySpan token;  /* the last that was scanned */
    size_t query_start;
    unsigned query_depth;
    QuerySpan fields_span, limit_span; /* empty until the rule has such a clause */

    bool is_contract; /* or one of the definitions that contracts use */
    Contract *contract;
    Automaton *automaton;
    Bitset mentioned; /* the events of the transition that is being read */
} RuleBuilder;

/* The generated scanner and parser. */
bool rule_builder_parse(RuleBuilder *builder);
bool rule_builder_is_keyword(const char *word);

/* The text of a span, on one line and without comments. */
const char *rule_builder_text(const RuleBuilder *builder, QuerySpan span);

/* A name, without its quotes. */
const char *rule_builder_word(const RuleBuilder *builder, QuerySpan span);

Selector *rule_builder_selector(const RuleBuilder *builder);
Selector *rule_builder_term(const RuleBuilder *builder, Selector *selector, const char *field,
                            QuerySpan value);
Selector *rule_builder_condition(const RuleBuilder *builder, Selector *selector, QuerySpan query);
Selector *rule_builder_caption(const RuleBuilder *builder, Selector *selector, QuerySpan span);
bool rule_builder_add(const RuleBuilder *builder, Selector *selector);

bool rule_builder_title(const RuleBuilder *builder, QuerySpan span);
void rule_builder_fields(RuleBuilder *builder, QuerySpan first, QuerySpan other);
bool rule_builder_limit(RuleBuilder *builder, Nanos limit, QuerySpan span);
bool rule_builder_duration(const RuleBuilder *builder, QuerySpan span, Nanos *duration);
bool rule_builder_count(const RuleBuilder *builder, QuerySpan span, uint32_t *count);
bool rule_builder_rate(const RuleBuilder *builder, QuerySpan span, Nanos *period);
/* A bare number takes the unit of `model`, as in "100 +- 20 ms". */
bool rule_builder_duration_like(const RuleBuilder *builder, QuerySpan span, QuerySpan model,
                                Nanos *duration);
bool rule_builder_period(const RuleBuilder *builder, Nanos period, QuerySpan percent,
                         QuerySpan span);
bool rule_builder_window(const RuleBuilder *builder, CountRange count, Nanos window,
                         Nanos tolerance, QuerySpan span);

/* Checks that the clauses suit the claim. */
bool rule_builder_finish(const RuleBuilder *builder, QuerySpan span);
