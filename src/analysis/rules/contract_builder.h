/* What the parser uses to put contracts together. Those that return false have noted a mistake. */
#pragma once

#include "analysis/rules/builder.h"

bool contract_begin_component(RuleBuilder *builder, QuerySpan name);

/* The title may be an empty span. */
bool contract_begin_system(RuleBuilder *builder, QuerySpan title);
bool contract_end_system(const RuleBuilder *builder, QuerySpan span);

bool contract_promise(const RuleBuilder *builder, Promise promise);
bool contract_define(const RuleBuilder *builder, QuerySpan name, const Selector *selector);

/* It may be defined later. */
Automaton *automaton_named(const RuleBuilder *builder, QuerySpan name);
bool automaton_begin_named(RuleBuilder *builder, QuerySpan name);

/* Adds an event to the alphabet, and to those that the next transition is for. */
void automaton_mention(RuleBuilder *builder, QuerySpan event);
bool automaton_connect(RuleBuilder *builder, QuerySpan source, QuerySpan target);
bool automaton_rest(const RuleBuilder *builder, QuerySpan state);

/* The automaton that was being written. */
Automaton *automaton_end(RuleBuilder *builder);
