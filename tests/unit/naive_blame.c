#include "naive_blame.h"

enum { NEVER = INT32_MAX };

/* Which global traces are meant. */
typedef struct {
    const ToySystem *system;
    const ToyContract *target;
    bool is_suffix;
    unsigned cast, goes_on;
    size_t replayed[TOY_COMPONENTS];
} Universe;

/* What was seen among them. */
typedef struct {
    bool violating, keeping;                 /* complete traces */
    bool used_up_violating, used_up_keeping; /* also those that only use up the logs */
    bool any_violation;
    unsigned weak;
} Census;

/* How a word fares under a contract. */
typedef struct {
    int violated_at;
    bool is_content;
} Fate;

static unsigned starts_of(const ToyAutomaton *automaton, bool is_suffix)
{
    unsigned starts = 1;
    for (int i = 0; is_suffix && automaton->alphabet && i < TOY_STATES * TOY_STATES; i++) {
        for (int event = 0; event < TOY_EVENTS; event++) {
            const int next = automaton->next[i % TOY_STATES][event];
            if (starts >> i % TOY_STATES & 1U && next != TOY_REJECTS)
                starts |= 1U << next;
        }
    }
    return starts;
}

/* Returns where it rejects, and moves the state. */
static int run_automaton(const ToyAutomaton *automaton, const char *word, int *state)
{
    for (int i = 0; word[i]; i++) {
        if (automaton->alphabet >> (word[i] - 'a') & 1U)
            *state = automaton->next[*state][word[i] - 'a'];
        if (*state == TOY_REJECTS)
            return i;
    }
    return NEVER;
}

/* `signature` (may be NULL) gets all that the future depends on. */
static Fate fate_of(const ToyContract *contract, const char *word, bool is_suffix,
                    GString *signature)
{
    Fate fate = {-1, false};
    const unsigned assumed = starts_of(&contract->assumption, is_suffix);
    const unsigned guaranteed = starts_of(&contract->guarantee, is_suffix);
    for (int pair = 0; pair < TOY_STATES * TOY_STATES; pair++) {
        int assumption = pair / TOY_STATES;
        int guarantee = pair % TOY_STATES;
        if (!(assumed >> assumption & 1U) || !(guaranteed >> guarantee & 1U))
            continue;
        const int excuse = run_automaton(&contract->assumption, word, &assumption);
        const int breach = run_automaton(&contract->guarantee, word, &guarantee);
        fate.violated_at = MAX(fate.violated_at, breach < excuse ? breach : NEVER);
        fate.is_content |= (excuse != NEVER && excuse <= breach) || guarantee == 0;
        if (signature)
            g_string_append_c(signature,
                              (char)(breach < excuse   ? '!'
                                     : excuse != NEVER ? '?'
                                                       : 'A' + assumption * 4 + guarantee));
    }
    return fate;
}

static bool has_event(const ToySystem *system, int c, char event)
{
    const ToyContract *contract = &system->components[c];
    return (contract->assumption.alphabet | contract->guarantee.alphabet) >> (event - 'a') & 1U;
}

static size_t share_of(const ToySystem *system, int c, const char *word)
{
    size_t count = 0;
    for (; *word; word++)
        count += has_event(system, c, *word);
    return count;
}

/* Given that the word without its last event is a trace. */
static bool is_trace(const Universe *universe, const char *word)
{
    const ToySystem *system = universe->system;
    const char event = word[strlen(word) - 1];
    for (int c = 0; c < TOY_COMPONENTS; c++) {
        if (!(universe->cast >> c & 1U) || !has_event(system, c, event))
            continue;
        const size_t share = share_of(system, c, word);
        const Fate fate = fate_of(&system->components[c], word, universe->is_suffix, NULL);
        if (share <= universe->replayed[c]
                ? system->logs[c][share - 1] != event
                : !(universe->goes_on >> c & 1U) || fate.violated_at != NEVER)
            return false;
    }
    return fate_of(&system->glue, word, universe->is_suffix, NULL).violated_at == NEVER;
}

/* A word is not extended if another has led to the same states, which makes the list finite. */
static void list_traces(const Universe *universe, const char *word, GHashTable *seen,
                        Census *census)
{
    const ToySystem *system = universe->system;
    GString *signature = g_string_new(NULL);
    const int violation =
        fate_of(universe->target, word, universe->is_suffix, signature).violated_at;
    fate_of(&system->glue, word, universe->is_suffix, signature);
    unsigned early = 0;
    unsigned owing = 0;
    bool is_complete = true;
    for (int c = 0; c < TOY_COMPONENTS; c++) {
        if (!(universe->cast >> c & 1U))
            continue;
        const Fate fate = fate_of(&system->components[c], word, universe->is_suffix, signature);
        const size_t share = MIN(share_of(system, c, word), universe->replayed[c]);
        early |= (unsigned)(fate.violated_at != NEVER && fate.violated_at <= violation) << c;
        owing |= (unsigned)!fate.is_content << c;
        is_complete &= share == universe->replayed[c];
        g_string_append_printf(signature, "%zu,%u", share, early);
    }
    if (!g_hash_table_add(seen, g_string_free(signature, FALSE)))
        return;
    census->used_up_violating |= is_complete && violation != NEVER;
    census->used_up_keeping |= is_complete && violation == NEVER;
    for (int letter = 0; letter < TOY_EVENTS; letter++) {
        const char event = (char)('a' + letter);
        g_autofree char *longer = g_strdup_printf("%s%c", word, event);
        if (!is_trace(universe, longer))
            continue;
        for (int c = 0; c < TOY_COMPONENTS; c++)
            is_complete &= !(owing >> c & 1U && has_event(system, c, event));
        list_traces(universe, longer, seen, census);
    }
    census->any_violation |= violation != NEVER;
    census->violating |= is_complete && violation != NEVER;
    census->keeping |= is_complete && violation == NEVER;
    census->weak |= is_complete && violation != NEVER ? early : 0;
}

static Census take_census(const Universe *universe)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Census census = {0};
    list_traces(universe, "", seen, &census);
    return census;
}

static Census with_whole_logs(Universe universe, unsigned repaired)
{
    universe.goes_on = repaired;
    for (int c = 0; c < TOY_COMPONENTS; c++)
        universe.replayed[c] = repaired >> c & 1U ? 0 : strlen(universe.system->logs[c]);
    return take_census(&universe);
}

static bool cut_one_log(Universe *universe)
{
    const ToySystem *system = universe->system;
    for (int pair = 0; pair < TOY_COMPONENTS * TOY_COMPONENTS; pair++) {
        const int c = pair / TOY_COMPONENTS;
        const int partner = pair % TOY_COMPONENTS;
        for (size_t i = 0; universe->cast >> partner & 1U && i < universe->replayed[c]; i++) {
            const char event = system->logs[c][i];
            if (has_event(system, partner, event) &&
                text_count((Text){system->logs[c], i + 1}, event) >
                    text_count((Text){system->logs[partner], universe->replayed[partner]}, event)) {
                universe->replayed[c] = i;
                universe->goes_on |= 1U << c;
                return true;
            }
        }
    }
    return false;
}

static int fault_of(const ToySystem *system, int c)
{
    return fate_of(&system->components[c], system->logs[c], system->is_suffix, NULL).violated_at;
}

static Census with_prefixes(Universe universe, unsigned repaired)
{
    universe.goes_on = repaired;
    for (int c = 0; c < TOY_COMPONENTS; c++)
        universe.replayed[c] =
            MIN(strlen(universe.system->logs[c]),
                (size_t)(repaired >> c & 1U ? fault_of(universe.system, c) : NEVER));
    while (cut_one_log(&universe))
        continue;
    return take_census(&universe);
}

static Truth never_happens(const Universe *universe, unsigned repaired, bool violating,
                           ToyVerdicts *verdicts)
{
    Census census = universe->system->uses_prefixes ? with_prefixes(*universe, repaired)
                                                    : with_whole_logs(*universe, repaired);
    if (!census.violating && !census.keeping) {
        census = with_prefixes(*universe, repaired);
        verdicts->needed_prefixes = true;
    }
    if (!census.violating && !census.keeping) {
        if (census.used_up_violating && violating)
            return TRUTH_NO;
        return (violating ? census.used_up_keeping
                          : census.used_up_violating && !census.used_up_keeping)
                   ? TRUTH_YES
                   : TRUTH_UNKNOWN;
    }
    return (violating ? census.violating : census.keeping) ? TRUTH_NO : TRUTH_YES;
}

ToyVerdicts naive_blame(const ToySystem *system, int subject)
{
    const ToyContract target =
        subject < 0 ? system->system
                    : (ToyContract){.guarantee = system->components[subject].guarantee};
    const Universe design = {system, &target, .cast = TOY_SETS - 1, .goes_on = TOY_SETS - 1};
    const Universe universe = {system, &target, system->is_suffix, .cast = system->logged};
    const Census logs = with_whole_logs(universe, 0);
    ToyVerdicts verdicts = {.weak = logs.weak,
                            .design_holds = !take_census(&design).any_violation,
                            .can_violate = logs.violating,
                            .can_keep = logs.keeping};
    for (int c = 0; c < TOY_COMPONENTS; c++)
        verdicts.faulty |= (unsigned)(fault_of(system, c) != NEVER) << c;
    for (unsigned set = 1; set < TOY_SETS; set++) {
        if ((set & verdicts.weak) == 0)
            continue;
        const unsigned also = subject < 0 ? 0 : 1U << subject;
        verdicts.necessary[set] =
            never_happens(&universe, (set & verdicts.faulty) | also, true, &verdicts);
        verdicts.sufficient[set] =
            never_happens(&universe, verdicts.faulty & ~set, false, &verdicts);
    }
    return verdicts;
}
