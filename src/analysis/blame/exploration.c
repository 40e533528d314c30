#include "analysis/blame/exploration.h"

#include "base/progress.h"

/* A global state is a word for the target, one for the glue, and one for each component. Below the
 * role's `replayed`, a component's word is its place in its log; above, the rest is its state. */
enum { WORD_TARGET, WORD_GLUE, WORD_ROLES };

typedef struct {
    uint32_t words[WORD_ROLES + COMPONENT_LIMIT];
} GlobalState;

typedef struct {
    Symbol from;
    EventId event;
} Arrival;

typedef struct {
    const Scenario *scenario;
    size_t state_size;
    Symbols *states;  /* numbered as they are found, so this is the queue too */
    GArray *arrivals; /* by state */
} Search;

static uint32_t word_at(const Role *role, uint32_t place)
{
    return place < role->replayed ? place : role->replayed + role->resumes;
}

static ComponentSet owners_of(const Scenario *scenario, EventId event)
{
    return scenario->ensemble->owners[event] & scenario->cast;
}

static bool is_replaying(const Scenario *scenario, const GlobalState *state, uint32_t component)
{
    return state->words[WORD_ROLES + component] < scenario->roles[component].replayed;
}

static LogEntry next_entry(const Scenario *scenario, const GlobalState *state, uint32_t component)
{
    return log_entry(scenario->ensemble->components[component].log,
                     state->words[WORD_ROLES + component]);
}

/* Returns false, leaving `next` spoilt, if the event cannot happen. */
static bool take_event(const Search *search, const GlobalState *state, EventId event,
                       GlobalState *next)
{
    const Scenario *scenario = search->scenario;
    memcpy(next, state, search->state_size);
    FOR_EACH_COMPONENT (c, owners_of(scenario, event)) {
        const Role *role = &scenario->roles[c];
        uint32_t *word = &next->words[WORD_ROLES + c];
        if (is_replaying(scenario, state, c)) {
            if (next_entry(scenario, state, c).event != event)
                return false;
            *word = word_at(role, *word + 1);
            continue;
        }
        const AcceptorState after = acceptor_step(role->acceptor, *word - role->replayed, event);
        if (after == STATE_VIOLATED)
            return false;
        *word = role->replayed + after;
    }
    next->words[WORD_GLUE] = acceptor_step(scenario->glue, state->words[WORD_GLUE], event);
    next->words[WORD_TARGET] = acceptor_step(scenario->target, state->words[WORD_TARGET], event);
    return next->words[WORD_GLUE] != STATE_VIOLATED;
}

static bool violates_too_early(const Scenario *scenario, const GlobalState *state)
{
    FOR_EACH_COMPONENT (c, scenario->faults_first) {
        if (state->words[WORD_ROLES + c] <= scenario->ensemble->components[c].fault)
            return state->words[WORD_TARGET] == STATE_VIOLATED;
    }
    return false;
}

static void reach(Search *search, const GlobalState *state, Arrival arrival)
{
    if (!violates_too_early(search->scenario, state) &&
        symbols_intern(search->states, (Text){(const char *)state, search->state_size}) ==
            search->arrivals->len)
        g_array_append_val(search->arrivals, arrival);
}

static void load(const Search *search, Symbol symbol, GlobalState *state)
{
    memcpy(state, symbols_text(search->states, symbol).bytes, search->state_size);
}

/* An event that only replaying components take part in, unheard by the target and the glue, must
 * happen and changes nothing by happening first. Taking it alone spares its interleavings. */
static bool take_unheard_event(Search *search, Symbol symbol, const GlobalState *state,
                               ComponentSet replaying)
{
    const Scenario *scenario = search->scenario;
    FOR_EACH_COMPONENT (c, replaying) {
        const EventId event = next_entry(scenario, state, c).event;
        GlobalState next;
        if ((owners_of(scenario, event) & ~replaying) == 0 &&
            !acceptor_hears(scenario->target, event) && !acceptor_hears(scenario->glue, event) &&
            take_event(search, state, event, &next)) {
            reach(search, &next, (Arrival){symbol, event});
            return true;
        }
    }
    return false;
}

/* Queues the next states, and returns whether a trace that ends here is complete. */
static bool expand(Search *search, Symbol symbol, const GlobalState *state)
{
    const Scenario *scenario = search->scenario;
    ComponentSet replaying = 0;
    ComponentSet owing = 0;
    FOR_EACH_COMPONENT (c, scenario->cast) {
        const Role *role = &scenario->roles[c];
        if (is_replaying(scenario, state, c))
            replaying |= component_bit(c);
        else if (!acceptor_is_content(role->acceptor,
                                      state->words[WORD_ROLES + c] - role->replayed))
            owing |= component_bit(c);
    }
    if (take_unheard_event(search, symbol, state, replaying))
        return false;
    ComponentSet able = 0;
    for (EventId event = 0; event < scenario->ensemble->event_count; event++) {
        GlobalState next;
        if (take_event(search, state, event, &next)) {
            able |= owners_of(scenario, event);
            reach(search, &next, (Arrival){symbol, event});
        }
    }
    return replaying == 0 && ((owing & able) == 0 || scenario->goal == GOAL_BOTH_UNFINISHED);
}

static WitnessStep step_into(const Search *search, Symbol symbol)
{
    const Scenario *scenario = search->scenario;
    const Arrival arrival = g_array_index(search->arrivals, Arrival, symbol);
    GlobalState before;
    GlobalState after;
    load(search, arrival.from, &before);
    load(search, symbol, &after);
    WitnessStep step = {.event =
                            contracts_event(scenario->ensemble->contracts, arrival.event)->name,
                        .owners = owners_of(scenario, arrival.event),
                        .after = NANOS_UNKNOWN,
                        .violates = after.words[WORD_TARGET] == STATE_VIOLATED &&
                                    before.words[WORD_TARGET] != STATE_VIOLATED};
    FOR_EACH_COMPONENT (c, step.owners) {
        if (!is_replaying(scenario, &before, c))
            continue;
        const bool is_fault =
            before.words[WORD_ROLES + c] == scenario->ensemble->components[c].fault;
        step.faults |= is_fault ? component_bit(c) : 0;
        if (step.delivery == DELIVERY_NONE || is_fault)
            step.delivery = next_entry(scenario, &before, c).delivery;
    }
    return step;
}

static Symbol predecessor(const Search *search, Symbol symbol)
{
    return g_array_index(search->arrivals, Arrival, symbol).from;
}

static GArray *trace_to(const Search *search, Symbol end)
{
    guint length = 0;
    for (Symbol at = end; predecessor(search, at) != SYMBOL_NONE; at = predecessor(search, at))
        length++;
    GArray *steps = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(WitnessStep)), length);
    for (Symbol at = end; length > 0; at = predecessor(search, at))
        g_array_index(steps, WitnessStep, --length) = step_into(search, at);
    return steps;
}

Exploration explore(const Scenario *scenario)
{
    Search search = {scenario, (WORD_ROLES + scenario->ensemble->count) * sizeof(uint32_t),
                     symbols_new(NULL), g_array_new(FALSE, TRUE, sizeof(Arrival))};
    g_array_set_size(search.arrivals, 1);
    GlobalState state = {{[WORD_TARGET] = STATE_INITIAL, [WORD_GLUE] = STATE_INITIAL}};
    FOR_EACH_COMPONENT (c, scenario->cast)
        state.words[WORD_ROLES + c] = word_at(&scenario->roles[c], 0);
    reach(&search, &state, (Arrival){0});
    Exploration found = {0};
    progress_stage(0.15);
    for (Symbol symbol = 1; symbol < search.arrivals->len; symbol++) {
        found.hit_limit = symbols_count(search.states) > scenario->state_limit ||
                          !progress_report(symbol, scenario->state_limit);
        if (found.hit_limit)
            break;
        load(&search, symbol, &state);
        const bool is_violated = state.words[WORD_TARGET] == STATE_VIOLATED;
        GArray **trace = is_violated ? &found.violating : &found.keeping;
        const bool counts = expand(&search, symbol, &state) || scenario->goal == GOAL_ANY_VIOLATION;
        if (counts && !*trace)
            *trace = trace_to(&search, symbol);
        if (found.violating && (found.keeping || scenario->goal >= GOAL_VIOLATION))
            break;
    }
    symbols_free(search.states);
    g_array_unref(search.arrivals);
    return found;
}

void exploration_clear(Exploration *exploration)
{
    g_clear_pointer(&exploration->violating, g_array_unref);
    g_clear_pointer(&exploration->keeping, g_array_unref);
}
