#include "analysis/rules/monitor.h"

#include "analysis/rules/contract.h"
#include "base/progress.h"

enum { STEP_MICROSECONDS = 3000 };

/* The events of a selector, shared by all the rules that use it alike. */
typedef struct {
    Matches *matches;
    KeyTable *keys; /* NULL if no fields are compared */
    Events events;
} Selection;

typedef struct {
    const Rule *rule;
    Selection *selections[SELECTOR_LIMIT];
    Selection *opener, *closer;
    const Matches *condition; /* of CLAIM_HAS, in place of a second selection */
} BoundRule;

/* The parts of a round, each of which takes a step or more for each of its items. */
typedef enum {
    PHASE_MATCH,
    PHASE_COLLECT,
    PHASE_READ,
    PHASE_GROUP,
    PHASE_JUDGE,
    PHASE_IDLE,
} Phase;

struct Monitor {
    const Run *run;
    RuleSet *set;
    GArray *rules; /* of BoundRule */
    GPtrArray *matches, *key_tables, *selections;
    GHashTable *shared; /* those three, by what they were made from */
    Symbols *keys;
    bool grows;
    Nanos now;

    Phase phase;
    guint item;
    DeliveryId next_to_read;
    Coverage coverage;
    uint64_t growth_seen;
    GPtrArray *tallies, *next_tallies;
    GError *error;
};

static void selection_free(void *data)
{
    events_clear(&((Selection *)data)->events);
    g_free(data);
}

static bool check_query(Monitor *monitor, Phrase query)
{
    g_autoptr(GError) error = NULL;
    QuerySpan where = {0};
    g_autoptr(Query) checked = query_new(monitor->run, query.text, &where, &error);
    const size_t start = query.span.start;
    return checked ||
           rule_set_fail(monitor->set, (QuerySpan){start + where.start, start + where.end}, "%s",
                         error->message);
}

static char *name_of_matches(const Selector *selector)
{
    return g_strconcat("query ", selector->query->str, NULL);
}

static Matches *matches_for(Monitor *monitor, const Selector *selector)
{
    g_autofree char *name = name_of_matches(selector);
    Matches *matches = g_hash_table_lookup(monitor->shared, name);
    bool sound = true;
    for (guint i = 0; i < selector->conditions->len; i++)
        sound &= check_query(monitor, g_array_index(selector->conditions, Phrase, i));
    if (matches || !sound)
        return matches;
    g_autoptr(GError) error = NULL;
    matches = matches_new(monitor->run, selector->query->str, NULL, &error);
    if (!matches) {
        rule_set_fail(monitor->set, selector->span, "%s", error->message);
        return NULL;
    }
    g_ptr_array_add(monitor->matches, matches);
    g_hash_table_insert(monitor->shared, g_steal_pointer(&name), matches);
    return matches;
}

/* NULL if there are no fields, or a mistake among them. */
static KeyTable *key_table_for(Monitor *monitor, const GArray *phrases)
{
    g_autoptr(GString) name = g_string_new("fields");
    g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(FieldName));
    g_array_set_clear_func(g_array_set_size(fields, phrases->len),
                           (GDestroyNotify)field_name_clear);
    bool sound = phrases->len > 0;
    for (guint i = 0; i < phrases->len; i++) {
        const Phrase *phrase = &g_array_index(phrases, Phrase, i);
        FieldName *field = &g_array_index(fields, FieldName, i);
        g_autoptr(GError) error = NULL;
        if (!field_name_parse(field, phrase->text, &error) ||
            !field_name_check(field, monitor->run, &error))
            sound = rule_set_fail(monitor->set, phrase->span, "%s", error->message);
        g_string_append_printf(name, " %s", phrase->text);
    }
    KeyTable *table = g_hash_table_lookup(monitor->shared, name->str);
    if (table || !sound)
        return table;
    table = key_table_new(g_steal_pointer(&fields));
    g_ptr_array_add(monitor->key_tables, table);
    g_hash_table_insert(monitor->shared, g_strdup(name->str), table);
    return table;
}

static Selection *selection_for(Monitor *monitor, const Selector *selector, KeyTable *keys,
                                bool by_delivery)
{
    Matches *matches = selector ? matches_for(monitor, selector) : NULL;
    if (!matches)
        return NULL;
    g_autofree char *name =
        g_strdup_printf("%p %p %d %d", (void *)matches, (void *)keys, selector->stage, by_delivery);
    Selection *selection = g_hash_table_lookup(monitor->shared, name);
    if (selection)
        return selection;
    selection = g_new(Selection, 1);
    *selection = (Selection){matches, keys, events_new(selector->stage, by_delivery)};
    g_ptr_array_add(monitor->selections, selection);
    g_hash_table_insert(monitor->shared, g_steal_pointer(&name), selection);
    return selection;
}

static void bind_rule(Monitor *monitor, const Rule *rule)
{
    const guint earlier_mistakes = monitor->set->mistakes->len;
    KeyTable *first_keys = key_table_for(monitor, rule->first_fields);
    KeyTable *other_keys = first_keys ? key_table_for(monitor, rule->other_fields) : NULL;
    BoundRule bound = {rule, .opener = selection_for(monitor, rule->opener, NULL, false),
                       .closer = selection_for(monitor, rule->closer, NULL, false)};
    for (guint i = 0; i < rule->selectors->len; i++) {
        const Selector *selector = rule_selector(rule, i);
        if (rule->claim != CLAIM_HAS || i == 0)
            bound.selections[i] = selection_for(monitor, selector, i == 0 ? first_keys : other_keys,
                                                rule->claim == CLAIM_HAS);
        else
            bound.condition = matches_for(monitor, selector);
    }
    if (monitor->set->mistakes->len == earlier_mistakes)
        g_array_append_val(monitor->rules, bound);
}

static void bind_promises(Monitor *monitor, const GPtrArray *contracts)
{
    for (guint i = 0; i < contracts->len; i++) {
        const GArray *promises = ((const Contract *)contracts->pdata[i])->promises;
        for (guint j = 0; j < promises->len; j++) {
            matches_for(monitor, g_array_index(promises, Promise, j).request);
            matches_for(monitor, g_array_index(promises, Promise, j).answer);
        }
    }
}

static void bind_contracts(Monitor *monitor, Contracts *contracts)
{
    const guint earlier_mistakes = monitor->set->mistakes->len;
    for (EventId event = 0; event < contracts->events->len; event++)
        matches_for(monitor, contracts_event(contracts, event)->selector);
    bind_promises(monitor, contracts->components);
    bind_promises(monitor, contracts->systems);
    contracts->has_mistakes |= monitor->set->mistakes->len > earlier_mistakes;
}

static GPtrArray *tallies_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tally_free);
}

static Coverage find_coverage(const Monitor *monitor)
{
    const Run *run = monitor->run;
    const Interval period = run_period(run);
    Coverage coverage = {period.end, NANOS_UNKNOWN, NANOS_UNKNOWN, NANOS_UNKNOWN, 1, false};
    for (SourceId source = 0; source < run->sources->len; source++)
        coverage.tick = MAX(coverage.tick, run_source(run, source)->tick);
    if (run->axis == AXIS_TIME && period.end != NANOS_UNKNOWN) {
        coverage.start = run->asked.start > run->first_time ? run->asked.start : NANOS_UNKNOWN;
        coverage.end = nanos_floor(period.end, run_tick(run));
        coverage.now = MIN(monitor->now, run->asked.end);
    }
    coverage.is_whole =
        !monitor->grows && coverage.start == NANOS_UNKNOWN && run->asked.end == NANOS_FOREVER;
    return coverage;
}

static void begin_round(Monitor *monitor, Phase phase)
{
    monitor->phase = phase;
    monitor->item = 0;
    g_ptr_array_set_size(monitor->next_tallies, 0);
    monitor->next_to_read = DELIVERY_NONE;
    monitor->coverage = find_coverage(monitor);
    monitor->growth_seen = monitor->run->growth;
    if (phase == PHASE_MATCH) {
        g_clear_pointer(&monitor->keys, symbols_free);
        monitor->keys = symbols_new(NULL);
    }
}

Monitor *monitor_new(const Run *run, Text rules)
{
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){
        .run = run,
        .set = rule_set_parse(rules),
        .rules = g_array_new(FALSE, FALSE, sizeof(BoundRule)),
        .matches = g_ptr_array_new_with_free_func((GDestroyNotify)matches_unref),
        .key_tables = g_ptr_array_new_with_free_func((GDestroyNotify)key_table_free),
        .selections = g_ptr_array_new_with_free_func(selection_free),
        .shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .now = NANOS_UNKNOWN,
        .phase = PHASE_IDLE,
        .growth_seen = UINT64_MAX,
        .tallies = tallies_new(),
        .next_tallies = tallies_new(),
    };
    for (guint i = 0; i < monitor->set->rules->len; i++)
        bind_rule(monitor, monitor->set->rules->pdata[i]);
    bind_contracts(monitor, monitor->set->contracts);
    return monitor;
}

void monitor_free(Monitor *monitor)
{
    g_ptr_array_unref(monitor->tallies);
    g_ptr_array_unref(monitor->next_tallies);
    g_ptr_array_unref(monitor->selections);
    g_ptr_array_unref(monitor->key_tables);
    g_ptr_array_unref(monitor->matches);
    g_hash_table_unref(monitor->shared);
    g_array_unref(monitor->rules);
    g_clear_pointer(&monitor->keys, symbols_free);
    g_clear_error(&monitor->error);
    rule_set_free(monitor->set);
    g_free(monitor);
}

const Run *monitor_run(const Monitor *monitor)
{
    return monitor->run;
}

const RuleSet *monitor_rule_set(const Monitor *monitor)
{
    return monitor->set;
}

void monitor_expect(Monitor *monitor, bool grows, Nanos now)
{
    monitor->grows = grows;
    monitor->now = now;
}

static void collect(const Monitor *monitor, Selection *selection)
{
    Events *events = &selection->events;
    events_collect(events, monitor->run, selection->matches, monitor->coverage.position);
    for (guint i = 0; selection->keys && i < events->list->len; i++)
        key_table_want(selection->keys, monitor->run, events_at(events, i)->id);
}

static const Events *events_of(const Selection *selection)
{
    return selection ? &selection->events : NULL;
}

static void judge(Monitor *monitor, const BoundRule *bound)
{
    Trial trial = {
        .run = monitor->run,
        .rule = bound->rule,
        .coverage = monitor->coverage,
        .openers = events_of(bound->opener),
        .closers = events_of(bound->closer),
        .matches = {bound->selections[0]->matches, bound->condition},
        .tally = tally_new(bound->rule),
    };
    for (guint i = 0; i < bound->rule->selectors->len; i++)
        trial.events[i] = events_of(bound->selections[i]);
    trial_run(&trial);
    g_ptr_array_add(monitor->next_tallies, trial.tally);
}

/* Returns false if the phase has no such item. */
static bool work_on_item(Monitor *monitor)
{
    const guint item = monitor->item;
    Selection *selection =
        item < monitor->selections->len ? monitor->selections->pdata[item] : NULL;
    switch (monitor->phase) {
    case PHASE_MATCH:
        if (item < monitor->matches->len && !matches_update(monitor->matches->pdata[item]))
            monitor->item++;
        return item < monitor->matches->len;
    case PHASE_READ:
        return key_tables_sweep(monitor->key_tables, monitor->run, &monitor->next_to_read,
                                &monitor->error);
    case PHASE_JUDGE:
        if (item < monitor->rules->len)
            judge(monitor, &g_array_index(monitor->rules, BoundRule, monitor->item++));
        return item < monitor->rules->len;
    default:
        if (selection && monitor->phase == PHASE_COLLECT)
            collect(monitor, selection);
        else if (selection && selection->keys)
            events_group(&selection->events, monitor->run, selection->keys, monitor->keys);
        monitor->item++;
        return selection != NULL;
    }
}

/* If only the wall clock has moved, the events of the last round still serve. */
static Phase first_phase_needed(const Monitor *monitor)
{
    const Coverage coverage = find_coverage(monitor);
    const Coverage *seen = &monitor->coverage;
    if (monitor->growth_seen != monitor->run->growth || coverage.start != seen->start ||
        coverage.position != seen->position)
        return PHASE_MATCH;
    return coverage.now != seen->now || coverage.is_whole != seen->is_whole ? PHASE_JUDGE
                                                                            : PHASE_IDLE;
}

bool monitor_update(Monitor *monitor)
{
    /* Events from before and after a move of the sliding window must not be mixed. */
    if (find_coverage(monitor).start != monitor->coverage.start)
        begin_round(monitor, PHASE_MATCH);
    else if (monitor->phase == PHASE_IDLE)
        begin_round(monitor, first_phase_needed(monitor));
    if (monitor->phase == PHASE_IDLE)
        return false;
    const gint64 deadline = g_get_monotonic_time() + STEP_MICROSECONDS;
    do {
        if (!work_on_item(monitor)) {
            monitor->phase++;
            monitor->item = 0;
        }
    } while (monitor->phase != PHASE_IDLE && g_get_monotonic_time() < deadline);
    if (monitor->phase != PHASE_IDLE)
        return true;
    g_ptr_array_unref(monitor->tallies);
    monitor->tallies = monitor->next_tallies;
    monitor->next_tallies = tallies_new();
    return false;
}

const GError *monitor_trouble(const Monitor *monitor)
{
    const GError *trouble = monitor->error;
    for (guint i = 0; !trouble && i < monitor->matches->len; i++)
        trouble = matches_trouble(monitor->matches->pdata[i]);
    return trouble;
}

bool monitor_is_current(const Monitor *monitor)
{
    return monitor->phase == PHASE_IDLE && first_phase_needed(monitor) == PHASE_IDLE;
}

bool monitor_finish(Monitor *monitor, GError **error)
{
    progress_stage(0.7);
    while (!monitor_is_current(monitor)) {
        monitor_update(monitor);
        if (!progress_report_or_fail(0, 1, error))
            return false;
    }
    const GError *trouble = monitor_trouble(monitor);
    if (trouble)
        g_propagate_error(error, g_error_copy(trouble));
    return !trouble;
}

const GPtrArray *monitor_tallies(const Monitor *monitor)
{
    return monitor->tallies;
}

Coverage monitor_coverage(const Monitor *monitor)
{
    return monitor->coverage;
}

const Matches *monitor_matches(const Monitor *monitor, const Selector *selector)
{
    g_autofree char *name = name_of_matches(selector);
    return g_hash_table_lookup(monitor->shared, name);
}

void monitor_report(const Monitor *monitor, GPtrArray *findings)
{
    for (guint i = 0; i < monitor->tallies->len; i++)
        tally_report(monitor->tallies->pdata[i], monitor->run, monitor->grows, findings);
}
