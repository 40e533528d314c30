#include "analysis/rules/contract.h"

#include "base/likeness.h"

static void contract_free(void *data)
{
    Contract *contract = data;
    g_ptr_array_unref(contract->assumptions);
    g_ptr_array_unref(contract->guarantees);
    g_array_unref(contract->promises);
    g_free(contract);
}

static void automaton_free(void *data)
{
    Automaton *automaton = data;
    g_ptr_array_unref(automaton->states);
    g_array_unref(automaton->transitions);
    bitset_clear(&automaton->alphabet);
    bitset_clear(&automaton->resting);
    g_free(automaton);
}

Contracts *contracts_new(void)
{
    const Contracts contracts = {.components = g_ptr_array_new_with_free_func(contract_free),
                                 .systems = g_ptr_array_new_with_free_func(contract_free),
                                 .automata = g_ptr_array_new_with_free_func(automaton_free),
                                 .glue = g_ptr_array_new(),
                                 .events = g_array_new(FALSE, FALSE, sizeof(NamedEvent))};
    return g_memdup2(&contracts, sizeof contracts);
}

void contracts_free(Contracts *contracts)
{
    g_ptr_array_unref(contracts->components);
    g_ptr_array_unref(contracts->systems);
    g_ptr_array_unref(contracts->automata);
    g_ptr_array_unref(contracts->glue);
    g_array_unref(contracts->events);
    g_free(contracts);
}

/* A dead end may be meant, but hardly beside a state of nearly its name that nothing leads to, or
 * beside one whose name it merely stutters. */
static bool check_dead_ends(RuleSet *set, const Automaton *automaton)
{
    g_auto(Bitset) left = {0};
    g_auto(Bitset) entered = {0};
    for (guint i = 0; i < automaton->transitions->len; i++) {
        const Transition *transition = &g_array_index(automaton->transitions, Transition, i);
        bitset_put(&left, transition->source, true);
        if (transition->target != transition->source)
            bitset_put(&entered, transition->target, true);
    }
    for (uint32_t end = 0; end < automaton->states->len; end++) {
        if (bitset_has(&left, end) || bitset_has(&automaton->resting, end))
            continue;
        const char *name = automaton->states->pdata[end];
        BITSET_FOR_EACH (state, &left) {
            const char *other = automaton->states->pdata[state];
            const bool is_cut_off = state != 0 && !bitset_has(&entered, state);
            /* From ten states on, s11 beside s1 is plain counting. */
            const bool stutters = automaton->states->len < 10 && strlen(name) > strlen(other) &&
                                  g_str_has_prefix(name, other) &&
                                  g_str_has_suffix(other, name + strlen(other));
            if ((is_cut_off || stutters) && names_differ_by_slip(name, other))
                return rule_set_fail(set, automaton->first_mention,
                                     "Expected a transition from %s. Is it %s? If it is meant as "
                                     "an end, add \"rests in %s\".",
                                     name, other, name);
        }
    }
    return true;
}

void contracts_finish(RuleSet *set)
{
    Contracts *contracts = set->contracts;
    /* The definition that seems to be missing may be the one with the mistake. */
    if (contracts->has_mistakes)
        return;
    for (guint i = 0; i < contracts->automata->len; i++) {
        const Automaton *automaton = contracts->automata->pdata[i];
        contracts->has_mistakes |= !check_dead_ends(set, automaton);
        if (automaton->states->len > 0)
            continue;
        contracts->has_mistakes = true;
        rule_set_fail(set, automaton->first_mention,
                      "Expected the name of an automaton, or a state, an event and a state.");
    }
}

Contract *contracts_add(GPtrArray *list, const char *name)
{
    Contract *contract = g_new(Contract, 1);
    *contract = (Contract){name, g_ptr_array_new(), g_ptr_array_new(),
                           g_array_new(FALSE, FALSE, sizeof(Promise))};
    g_ptr_array_add(list, contract);
    return contract;
}

Contract *contracts_find(const GPtrArray *list, const char *name)
{
    for (guint i = 0; i < list->len; i++) {
        Contract *contract = list->pdata[i];
        if (g_ascii_strcasecmp(contract->name, name) == 0)
            return contract;
    }
    return NULL;
}

Automaton *contracts_add_automaton(Contracts *contracts, const char *name, QuerySpan span)
{
    Automaton *automaton = g_new(Automaton, 1);
    *automaton = (Automaton){name, span, .states = g_ptr_array_new(),
                             .transitions = g_array_new(FALSE, FALSE, sizeof(Transition))};
    bitset_put(&automaton->resting, 0, true);
    g_ptr_array_add(contracts->automata, automaton);
    return automaton;
}

bool selectors_are_namesakes(const Selector *a, const Selector *b)
{
    return g_ascii_strcasecmp(a->name ? a->name : a->query->str,
                              b->name ? b->name : b->query->str) == 0;
}

bool automata_hear(const GPtrArray *automata, EventId event)
{
    for (guint i = 0; automata && i < automata->len; i++) {
        if (bitset_has(&((const Automaton *)automata->pdata[i])->alphabet, event))
            return true;
    }
    return false;
}
