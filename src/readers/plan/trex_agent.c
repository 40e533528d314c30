#include "readers/plan/trex_agent.h"

#include "readers/plan/importing.h"

typedef struct {
    Fact fact;
    Symbol id;
} Posted;

/* A T-REX timeline, which makes one row of observations and one of goals. */
typedef struct {
    Posted observed; /* holds until the next; it has no predicate if nothing does */
    bool ever_observed;
    GPtrArray *goals; /* of Posted: those that have not ended, oldest first */
} StateVariable;

typedef struct {
    Run *run;
    GArray *facts;                 /* that wait to be settled */
    GPtrArray *variables;          /* in order of appearance */
    GHashTable *variables_by_name; /* by symbol */
    GHashTable *occurrences;       /* see import_next_occurrence */
} Agent;

static void fact_clear(void *data)
{
    g_clear_pointer(&((Fact *)data)->predicate, predicate_free);
}

static void posted_free(void *data)
{
    fact_clear(&((Posted *)data)->fact);
    g_free(data);
}

static void variable_free(void *data)
{
    StateVariable *variable = data;
    fact_clear(&variable->observed.fact);
    g_ptr_array_unref(variable->goals);
    g_free(variable);
}

static StateVariable *variable_named(const Agent *agent, Symbol name)
{
    StateVariable *variable = g_hash_table_lookup(agent->variables_by_name, GUINT_TO_POINTER(name));
    if (!variable) {
        variable = g_new0(StateVariable, 1);
        variable->goals = g_ptr_array_new_with_free_func(posted_free);
        g_ptr_array_add(agent->variables, variable);
        g_hash_table_insert(agent->variables_by_name, GUINT_TO_POINTER(name), variable);
    }
    return variable;
}

static Symbol intern_and_free(const Agent *agent, char *text)
{
    const Symbol symbol = symbols_intern(agent->run->symbols, text_of(text));
    g_free(text);
    return symbol;
}

/* Takes the fact's predicate. A goal that has no address is named like an observation. */
static Posted post(const Agent *agent, Fact *fact)
{
    Run *run = agent->run;
    const char *timeline = run_text(run, fact->timeline).bytes;
    const bool observed = fact->type == FACT_OBSERVATION;
    const Symbol row =
        observed ? fact->timeline : intern_and_free(agent, g_strconcat(timeline, " goals", NULL));
    const Symbol name =
        fact->address != SYMBOL_NONE
            ? fact->address
            : intern_and_free(agent,
                              g_strconcat(timeline, "@", nanos_as_number(fact->time).text, NULL));
    const Posted posted = {*fact, import_next_occurrence(run, name, agent->occurrences, NULL)};
    plan_add_token(run->plan, import_timeline(run, row, observed, fact->line), posted.id,
                   intern_and_free(agent, predicate_describe(fact->predicate)), fact->line);
    fact->predicate = NULL;
    return posted;
}

static bool has_started(const Agent *agent, const Posted *goal)
{
    return import_find_token(agent->run, goal->id)->happened[EDGE_START] != NANOS_UNKNOWN;
}

/* A log that lags behind another may tell of a time before the token's own. */
static void record(const Agent *agent, const Posted *posted, Verb verb, const Fact *cause,
                   const char *reason)
{
    Run *run = agent->run;
    const Token *token = import_find_token(run, posted->id);
    const Nanos time = MAX(cause->time, MAX(posted->fact.time, token->happened[EDGE_START]));
    const Symbol why = reason ? symbols_intern(run->symbols, text_of(reason)) : SYMBOL_NONE;
    plan_events_apply(run, (LoggedEvent){verb, time, posted->id, why, cause->line});
}

static void start_goal(const Agent *agent, const Posted *goal, const Fact *observation)
{
    import_find_token(agent->run, goal->id)->inferred = true;
    record(agent, goal, VERB_START, observation, NULL);
}

/* The index of the goal of this kind that is running, or -1. */
static int running_goal(const Agent *agent, const StateVariable *variable, GoalKind kind)
{
    for (guint i = 0; i < variable->goals->len; i++) {
        const Posted *goal = variable->goals->pdata[i];
        if (goal->fact.kind == kind && has_started(agent, goal))
            return (int)i;
    }
    return -1;
}

/* The oldest goal that the observation meets in time, or else the oldest that it meets late. */
static const Posted *goal_met_by(const Agent *agent, const StateVariable *variable, GoalKind kind,
                                 const Fact *observation)
{
    const Posted *late = NULL;
    for (guint i = 0; i < variable->goals->len; i++) {
        const Posted *goal = variable->goals->pdata[i];
        const Range start = goal->fact.windows[CONSTRAINT_START];
        if (goal->fact.kind != kind || has_started(agent, goal) ||
            observation->time < MAX(start.low, goal->fact.time) ||
            !predicate_agrees(goal->fact.predicate, observation->predicate))
            continue;
        if (observation->time <= start.high)
            return goal;
        late = late ? late : goal;
    }
    return late;
}

/* A goal that is observed again goes on, until it may end and another is due. */
static bool goes_on(const Agent *agent, const Posted *goal, const Fact *observation,
                    bool next_is_due)
{
    const Range *windows = goal->fact.windows;
    const Nanos started = import_find_token(agent->run, goal->id)->happened[EDGE_START];
    const bool may_end = observation->time >= windows[CONSTRAINT_END].low &&
                         observation->time - started >= windows[CONSTRAINT_DURATION].low;
    return predicate_agrees(goal->fact.predicate, observation->predicate) &&
           !(may_end && next_is_due);
}

static void observe(const Agent *agent, Fact *fact)
{
    StateVariable *variable = variable_named(agent, fact->timeline);
    if (variable->observed.fact.predicate)
        record(agent, &variable->observed, VERB_END, fact, NULL);
    fact_clear(&variable->observed.fact);
    variable->observed = post(agent, fact);
    variable->ever_observed = true;
    const Fact *observation = &variable->observed.fact;
    record(agent, &variable->observed, VERB_START, observation, NULL);
    for (GoalKind kind = 0; kind < GOAL_KINDS; kind++) {
        const Posted *next = goal_met_by(agent, variable, kind, observation);
        const int running = running_goal(agent, variable, kind);
        if (running >= 0) {
            if (goes_on(agent, variable->goals->pdata[running], observation, next != NULL))
                continue;
            record(agent, variable->goals->pdata[running], VERB_END, observation, NULL);
            g_ptr_array_remove_index(variable->goals, (guint)running);
        }
        if (next)
            start_goal(agent, next, observation);
    }
}

static Posted *goal_at_address(const StateVariable *variable, const Fact *fact)
{
    for (guint i = variable->goals->len; fact->address != SYMBOL_NONE && i-- > 0;) {
        Posted *goal = variable->goals->pdata[i];
        if (goal->fact.kind == fact->kind && goal->fact.address == fact->address)
            return goal;
    }
    return NULL;
}

/* A planner publishes a token again as its windows narrow. */
static void narrow_goal(const Agent *agent, Posted *goal, const Fact *fact)
{
    for (ConstraintKind kind = CONSTRAINT_START; kind <= CONSTRAINT_DURATION; kind++) {
        Range *known = &goal->fact.windows[kind];
        const Range stated = fact->windows[kind];
        if ((stated.low > known->low || stated.high < known->high) &&
            (kind == CONSTRAINT_END || !has_started(agent, goal))) {
            import_window(agent->run, goal->id, kind, stated, fact->line);
            *known = (Range){MAX(known->low, stated.low), MIN(known->high, stated.high)};
        }
    }
}

static bool holds_already(const Agent *agent, const StateVariable *variable, const Fact *goal)
{
    const Fact *observation = &variable->observed.fact;
    const Range start = goal->windows[CONSTRAINT_START];
    return observation->predicate && running_goal(agent, variable, goal->kind) < 0 &&
           observation->time >= start.low && observation->time <= start.high &&
           predicate_agrees(goal->predicate, observation->predicate);
}

static void add_goal(const Agent *agent, Fact *fact)
{
    StateVariable *variable = variable_named(agent, fact->timeline);
    Posted *goal = goal_at_address(variable, fact);
    if (goal && predicate_agrees(goal->fact.predicate, fact->predicate)) {
        narrow_goal(agent, goal, fact);
        return;
    }
    const bool holds = holds_already(agent, variable, fact);
    goal = g_new(Posted, 1);
    *goal = post(agent, fact);
    g_ptr_array_add(variable->goals, goal);
    /* A token cannot start before it is declared, so only its end compares with the log then. */
    const bool began_earlier = holds && variable->observed.fact.time < fact->time;
    for (ConstraintKind kind = CONSTRAINT_START; kind <= CONSTRAINT_DURATION; kind++) {
        if (kind == CONSTRAINT_END || !began_earlier)
            import_window(agent->run, goal->id, kind, fact->windows[kind], fact->line);
    }
    if (fact->windows[CONSTRAINT_DURATION].low == NANOS_UNKNOWN)
        plan_constrain_token(agent->run->plan, plan_find_token(agent->run->plan, goal->id),
                             CONSTRAINT_DURATION, RANGE_ONWARD, false);
    if (holds)
        start_goal(agent, goal, &variable->observed.fact);
}

/* Reactors also withdraw goals that are over, and do so twice; neither is a mistake. */
static void withdraw_goal(const Agent *agent, StateVariable *variable, const Fact *fact)
{
    Posted *goal = goal_at_address(variable, fact);
    if (!goal)
        return;
    if (!has_started(agent, goal))
        record(agent, goal, VERB_START, fact, NULL);
    record(agent, goal, VERB_END, fact, fact->kind == GOAL_REQUESTED ? "recalled" : "cancelled");
    import_find_token(agent->run, goal->id)->ending = ENDING_WITHDRAWN;
    g_ptr_array_remove(variable->goals, goal);
}

static void stop_observing(const Agent *agent, StateVariable *variable, const Fact *fact)
{
    const bool failed = fact->type == FACT_FAILURE;
    const Verb verb = failed ? VERB_FAIL : VERB_END;
    const char *reason = failed ? "the reactor failed" : NULL;
    if (!variable->observed.fact.predicate)
        return;
    record(agent, &variable->observed, verb, fact, reason);
    fact_clear(&variable->observed.fact);
    for (GoalKind kind = 0; kind < GOAL_KINDS; kind++) {
        const int running = running_goal(agent, variable, kind);
        if (running >= 0) {
            record(agent, variable->goals->pdata[running], verb, fact, reason);
            g_ptr_array_remove_index(variable->goals, (guint)running);
        }
    }
}

static bool is_observed_in_log_of(const Agent *agent, const StateVariable *variable,
                                  LineNumber line)
{
    LogText *text = agent->run->text;
    return variable->ever_observed && log_text_place(text, variable->observed.fact.line).source ==
                                          log_text_place(text, line).source;
}

static void settle_fact(const Agent *agent, Fact *fact)
{
    plan_declare_back_from(agent->run->plan, fact->time);
    switch (fact->type) {
    case FACT_TICK:
        plan_events_apply(agent->run, (LoggedEvent){VERB_TICK, fact->time, .line = fact->line});
        break;
    case FACT_OBSERVATION:
        observe(agent, fact);
        break;
    case FACT_GOAL:
        add_goal(agent, fact);
        break;
    case FACT_UNPROVIDE:
        stop_observing(agent, variable_named(agent, fact->timeline), fact);
        break;
    case FACT_WITHDRAWAL:
        for (guint i = 0; i < agent->variables->len; i++)
            withdraw_goal(agent, agent->variables->pdata[i], fact);
        break;
    case FACT_FAILURE:
        for (guint i = 0; i < agent->variables->len; i++) {
            if (is_observed_in_log_of(agent, agent->variables->pdata[i], fact->line))
                stop_observing(agent, agent->variables->pdata[i], fact);
        }
        break;
    }
}

static void warn_if_unobserved(const Agent *agent, const StateVariable *variable)
{
    if (variable->ever_observed || variable->goals->len == 0)
        return;
    const Fact *goal = &((const Posted *)variable->goals->pdata[0])->fact;
    run_warn(agent->run, goal->line,
             "Nothing is observed on %s. To see what became of its goals, add the log of the "
             "reactor that provides it.",
             run_text(agent->run, goal->timeline).bytes);
}

static int compare_facts(const void *a, const void *b)
{
    const Fact *first = a;
    const Fact *second = b;
    return (first->time > second->time) - (first->time < second->time);
}

static void settle(void *state, bool finally)
{
    const Agent *agent = state;
    g_array_sort(agent->facts, compare_facts);
    for (guint i = 0; i < agent->facts->len; i++)
        settle_fact(agent, &g_array_index(agent->facts, Fact, i));
    g_array_set_size(agent->facts, 0);
    for (guint i = 0; finally && i < agent->variables->len; i++)
        warn_if_unobserved(agent, agent->variables->pdata[i]);
}

static void *agent_new(Run *run)
{
    const Agent agent = {
        .run = run,
        .facts = g_array_new(FALSE, FALSE, sizeof(Fact)),
        .variables = g_ptr_array_new_with_free_func(variable_free),
        .variables_by_name = g_hash_table_new(NULL, NULL),
        .occurrences = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(agent.facts, fact_clear);
    return g_memdup2(&agent, sizeof agent);
}

static void agent_free(void *state)
{
    Agent *agent = state;
    g_array_unref(agent->facts);
    g_ptr_array_unref(agent->variables);
    g_hash_table_unref(agent->variables_by_name);
    g_hash_table_unref(agent->occurrences);
    g_free(agent);
}

void trex_agent_tell(Run *run, Fact fact)
{
    static const Pairing pairing = {agent_new, settle, agent_free};
    const Agent *agent = plan_pairing_state(run, &pairing);
    g_array_append_val(agent->facts, fact);
}
