#include "naive_blame.h"

#include "support.h"

static ToyAutomaton random_automaton(GRand *random, double breadth, double density)
{
    ToyAutomaton automaton = {0};
    const uint32_t states = 1 + random_below(random, TOY_STATES);
    const uint32_t sure = random_below(random, TOY_EVENTS);
    for (uint32_t event = 0; event < TOY_EVENTS; event++) {
        const bool heard = event == sure || g_rand_double(random) < breadth;
        automaton.alphabet |= (unsigned)heard << event;
        for (uint32_t state = 0; state < TOY_STATES; state++) {
            const bool allowed = g_rand_double(random) < density || (event == sure && state == 0);
            automaton.next[state][event] = heard && allowed && state < states
                                               ? (int)random_below(random, states)
                                               : TOY_REJECTS;
        }
    }
    return automaton;
}

static ToyAutomaton seldom(GRand *random)
{
    return random_below(random, 4) == 0 ? random_automaton(random, 0.3, 0.85) : (ToyAutomaton){0};
}

/* The logs are projections of one word, so only the glue can keep them from fitting together. */
ToySystem toy_system_random(GRand *random)
{
    ToySystem system = {.system = {seldom(random), random_automaton(random, 0.5, 0.75)},
                        .glue = {.guarantee = seldom(random)},
                        .logged = random_below(random, 8) == 0 ? TOY_SETS - 2 : TOY_SETS - 1,
                        .is_suffix = random_below(random, 5) == 0,
                        .uses_prefixes = random_below(random, 5) == 0};
    for (int c = 0; c < TOY_COMPONENTS; c++)
        system.components[c] = (ToyContract){seldom(random), random_automaton(random, 0.3, 0.6)};
    for (uint32_t left = 3 + random_below(random, 6); left > 0; left--) {
        const uint32_t event = random_below(random, TOY_EVENTS);
        for (int c = 0; c < TOY_COMPONENTS; c++) {
            const ToyContract *contract = &system.components[c];
            if ((contract->assumption.alphabet | contract->guarantee.alphabet) >> event & 1U &&
                system.logged >> c & 1U)
                system.logs[c][strlen(system.logs[c])] = (char)('a' + event);
        }
    }
    return system;
}

static void write_automaton(GString *text, const char *role, const ToyAutomaton *automaton)
{
    if (automaton->alphabet == 0)
        return;
    g_string_append_printf(text, "    %s", role);
    for (int state = 0; state < TOY_STATES; state++) {
        for (int event = 0; event < TOY_EVENTS; event++) {
            if (automaton->next[state][event] != TOY_REJECTS)
                g_string_append_printf(text, " s%d %c s%d;", state, 'a' + event,
                                       automaton->next[state][event]);
        }
    }
    for (int event = 0; event < TOY_EVENTS; event++) {
        if (automaton->alphabet >> event & 1U)
            g_string_append_printf(text, " forbids %c", 'a' + event);
    }
    g_string_append_c(text, '\n');
}

static void write_contract(GString *text, const ToyContract *contract)
{
    write_automaton(text, "assume", &contract->assumption);
    write_automaton(text, "guarantee", &contract->guarantee);
}

GString *toy_rules(const ToySystem *system)
{
    GString *text = g_string_new(NULL);
    for (int c = 0; c < TOY_COMPONENTS; c++) {
        g_string_append_printf(text, "component c%d:\n", c);
        write_contract(text, &system->components[c]);
    }
    write_contract(g_string_append(text, "system:\n"), &system->system);
    write_automaton(text, "glue", &system->glue.guarantee);
    return text;
}

GString *toy_log(const ToySystem *system)
{
    GString *text = g_string_new("to,name\n");
    for (int c = 0; c < TOY_COMPONENTS; c++) {
        if (system->logged >> c & 1U)
            g_string_append_printf(text, "c%d,boot\n", c);
        for (const char *event = system->logs[c]; *event; event++)
            g_string_append_printf(text, "c%d,%c\n", c, *event);
    }
    return text;
}
