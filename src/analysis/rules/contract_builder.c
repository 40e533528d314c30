#include "analysis/rules/contract_builder.h"

static Contracts *contracts_of(const RuleBuilder *builder)
{
    return builder->set->contracts;
}

bool contract_begin_component(RuleBuilder *builder, QuerySpan name)
{
    GPtrArray *components = contracts_of(builder)->components;
    const char *word = rule_builder_word(builder, name);
    builder->contract = contracts_find(components, word);
    if (!builder->contract && components->len == COMPONENT_LIMIT)
        return rule_set_fail(builder->set, name, "Expected at most %d components.",
                             COMPONENT_LIMIT);
    if (!builder->contract)
        builder->contract = contracts_add(components, word);
    return true;
}

bool contract_begin_system(RuleBuilder *builder, QuerySpan title)
{
    GPtrArray *systems = contracts_of(builder)->systems;
    g_autofree char *name = title.end > title.start ? g_strdup(rule_builder_word(builder, title))
                            : contracts_find(systems, "system")
                                ? g_strdup_printf("system %u", systems->len + 1)
                                : g_strdup("system");
    if (contracts_find(systems, name))
        return rule_set_fail(builder->set, title,
                             "Expected a new title; another system contract has this one.");
    builder->contract = contracts_add(systems, g_string_chunk_insert(builder->set->words, name));
    return true;
}

bool contract_end_system(const RuleBuilder *builder, QuerySpan span)
{
    const Contract *contract = builder->contract;
    const guint automata = contract->assumptions->len + contract->guarantees->len;
    if (contract->promises->len > (automata > 0 ? 0 : 1))
        return rule_set_fail(builder->set, span,
                             "Expected one \"answers\" alone; begin another \"system\" for the "
                             "rest.");
    if (automata > 0 && contract->guarantees->len == 0)
        return rule_set_fail(builder->set, span, "Expected a guarantee with this assumption.");
    /* It only gave the glue. */
    if (automata + contract->promises->len == 0)
        g_ptr_array_remove(contracts_of(builder)->systems, builder->contract);
    return true;
}

bool contract_promise(const RuleBuilder *builder, Promise promise)
{
    const Selector *staged =
        promise.request->stage != STAGE_SENT ? promise.request : promise.answer;
    if (staged->stage != STAGE_SENT)
        return rule_set_fail(builder->set, staged->span,
                             "Expected a message; a contract times from sending to sending.");
    g_array_append_val(builder->contract->promises, promise);
    return true;
}

static EventId event_named(const RuleBuilder *builder, QuerySpan span)
{
    GArray *events = contracts_of(builder)->events;
    const char *name = rule_builder_word(builder, span);
    for (EventId id = 0; id < events->len; id++) {
        if (g_ascii_strcasecmp(g_array_index(events, NamedEvent, id).name, name) == 0)
            return id;
    }
    Selector *selector = rule_builder_term(builder, rule_builder_selector(builder), "name", span);
    const NamedEvent event = {name, rule_builder_caption(builder, selector, span), false};
    g_array_append_val(events, event);
    return events->len - 1;
}

bool contract_define(const RuleBuilder *builder, QuerySpan name, const Selector *selector)
{
    const EventId id = event_named(builder, name);
    NamedEvent *event = &g_array_index(contracts_of(builder)->events, NamedEvent, id);
    if (event->is_defined)
        return rule_set_fail(builder->set, name, "Expected a new name; this event is defined.");
    event->selector = selector;
    event->is_defined = true;
    return true;
}

Automaton *automaton_named(const RuleBuilder *builder, QuerySpan name)
{
    const GPtrArray *automata = contracts_of(builder)->automata;
    const char *word = rule_builder_word(builder, name);
    for (guint i = 0; i < automata->len; i++) {
        Automaton *automaton = automata->pdata[i];
        if (automaton->name && g_ascii_strcasecmp(automaton->name, word) == 0)
            return automaton;
    }
    return contracts_add_automaton(contracts_of(builder), word, name);
}

bool automaton_begin_named(RuleBuilder *builder, QuerySpan name)
{
    builder->automaton = automaton_named(builder, name);
    return builder->automaton->states->len == 0 ||
           rule_set_fail(builder->set, name, "Expected a new name; this automaton is defined.");
}

void automaton_mention(RuleBuilder *builder, QuerySpan event)
{
    if (!builder->automaton)
        builder->automaton = contracts_add_automaton(contracts_of(builder), NULL, event);
    const EventId id = event_named(builder, event);
    bitset_put(&builder->automaton->alphabet, id, true);
    bitset_put(&builder->mentioned, id, true);
}

/* One past the last if there is none. */
static uint32_t find_state(const Automaton *automaton, const char *name)
{
    uint32_t state = 0;
    while (state < automaton->states->len &&
           g_ascii_strcasecmp(automaton->states->pdata[state], name) != 0)
        state++;
    return state;
}

static uint32_t state_named(const RuleBuilder *builder, QuerySpan span)
{
    const char *name = rule_builder_word(builder, span);
    const uint32_t state = find_state(builder->automaton, name);
    if (state == builder->automaton->states->len)
        g_ptr_array_add(builder->automaton->states, (char *)name);
    return state;
}

bool automaton_connect(RuleBuilder *builder, QuerySpan source, QuerySpan target)
{
    GArray *transitions = builder->automaton->transitions;
    const uint32_t from = state_named(builder, source);
    const uint32_t to = state_named(builder, target);
    for (guint i = 0; i < transitions->len; i++) {
        const Transition *other = &g_array_index(transitions, Transition, i);
        if (other->source == from && other->target != to &&
            bitset_has(&builder->mentioned, other->event))
            return rule_set_fail(builder->set, (QuerySpan){source.start, target.end},
                                 "Expected one transition for %s from this state, not two.",
                                 contracts_event(contracts_of(builder), other->event)->name);
    }
    BITSET_FOR_EACH (event, &builder->mentioned)
        g_array_append_vals(transitions, &(Transition){from, event, to}, 1);
    bitset_clear(&builder->mentioned);
    return true;
}

bool automaton_rest(const RuleBuilder *builder, QuerySpan state)
{
    const uint32_t found = find_state(builder->automaton, rule_builder_word(builder, state));
    if (found == builder->automaton->states->len)
        return rule_set_fail(builder->set, state, "Expected a state of the transitions above.");
    bitset_put(&builder->automaton->resting, found, true);
    return true;
}

Automaton *automaton_end(RuleBuilder *builder)
{
    return g_steal_pointer(&builder->automaton);
}
