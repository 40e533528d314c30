#include "analysis/rules/monitor.h"

#include "analysis/ordering.h"
#include "analysis/rules/docket.h"
#include "base/progress.h"
#include "query/route_index.h"

enum { STEP_MICROSECONDS = 3000 };

/* Trying every delivery for every query takes their product. So among many queries, one that names
 * only a small part of the run is looked up by its routes. */
enum { MANY_QUERIES = 8, SMALL_PART = 4 };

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
    Docket *docket;
    Symbols *keys;
    bool grows;
    Nanos now;

    Phase phase;
    guint item;
    DeliveryId next_to_read;
    RouteIndex *index; /* NULL until a query needs it */
    Worksheet worksheet;
    bool keeps_events; /* for the next round */
    Coverage coverage;
    uint64_t growth_seen;
    GPtrArray *tallies, *next_tallies;
    GError *error;
};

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

static void clear_round(Monitor *monitor)
{
    g_clear_pointer(&monitor->index, route_index_free);
    worksheet_clear(&monitor->worksheet);
}

static void begin_round(Monitor *monitor, Phase phase)
{
    clear_round(monitor);
    monitor->phase = phase;
    monitor->item = 0;
    g_ptr_array_set_size(monitor->next_tallies, 0);
    monitor->next_to_read = DELIVERY_NONE;
    monitor->coverage = find_coverage(monitor);
    monitor->growth_seen = monitor->run->growth;
    if (phase == PHASE_MATCH) {
        g_clear_pointer(&monitor->keys, symbols_free);
        monitor->keys = symbols_new(NULL);
        for (guint i = 0; i < monitor->docket->selections->len; i++)
            ((Selection *)monitor->docket->selections->pdata[i])->is_collected = false;
    }
    if (phase != PHASE_IDLE)
        monitor->keeps_events = monitor->grows;
}

Monitor *monitor_new(const Run *run, Text rules)
{
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){
        .run = run,
        .docket = docket_new(run, rules),
        .now = NANOS_UNKNOWN,
        .phase = PHASE_IDLE,
        .growth_seen = UINT64_MAX,
        .tallies = tallies_new(),
        .next_tallies = tallies_new(),
    };
    return monitor;
}

void monitor_free(Monitor *monitor)
{
    g_ptr_array_unref(monitor->tallies);
    g_ptr_array_unref(monitor->next_tallies);
    clear_round(monitor);
    docket_free(monitor->docket);
    g_clear_pointer(&monitor->keys, symbols_free);
    g_clear_error(&monitor->error);
    g_free(monitor);
}

const Run *monitor_run(const Monitor *monitor)
{
    return monitor->run;
}

const RuleSet *monitor_rule_set(const Monitor *monitor)
{
    return monitor->docket->set;
}

void monitor_expect(Monitor *monitor, bool grows, Nanos now)
{
    monitor->grows = grows;
    monitor->now = now;
}

static const RouteIndex *index_of(Monitor *monitor)
{
    if (!monitor->index)
        monitor->index = route_index_new(monitor->run);
    return monitor->index;
}

/* Returns whether there is more to do. */
static bool match(Monitor *monitor, Picker *picker)
{
    if (!picker->needs_set && !picker->selects)
        return false;
    picker->is_looked_up =
        !picker->needs_set && monitor->docket->pickers->len > MANY_QUERIES &&
        route_index_candidates(index_of(monitor), matches_prepared_query(picker->matches)) <=
            deliveries_kept(&monitor->run->deliveries) / SMALL_PART;
    return !picker->is_looked_up && matches_update(picker->matches);
}

static void collect(Monitor *monitor, Selection *selection)
{
    Events *events = &selection->events;
    const Picker *picker = selection->picker;
    const Query *query = matches_prepared_query(picker->matches);
    events_collect(events, monitor->run, query,
                   picker->is_looked_up ? route_index_find(index_of(monitor), query)
                                        : deliveries_listed(matches_set(picker->matches)),
                   monitor->coverage.position);
    selection->is_collected = true;
    for (guint i = 0; selection->keys && i < events->list->len; i++)
        key_table_want(selection->keys, monitor->run, events_at(events, i)->id);
}

static const Events *events_of(Monitor *monitor, Selection *selection)
{
    if (selection && !selection->is_collected)
        collect(monitor, selection);
    return selection ? &selection->events : NULL;
}

/* The events of a run that is whole are made when a rule first needs them, and freed after the
 * last. */
static void judge(Monitor *monitor, guint index)
{
    const BoundRule *bound = &g_array_index(monitor->docket->rules, BoundRule, index);
    const Picker *condition = bound->condition;
    Trial trial = {
        .run = monitor->run,
        .rule = bound->rule,
        .coverage = monitor->coverage,
        .openers = events_of(monitor, bound->selections[SELECTION_OPENER]),
        .closers = events_of(monitor, bound->selections[SELECTION_CLOSER]),
        .queries = {matches_prepared_query(bound->selections[0]->picker->matches),
                    condition ? matches_prepared_query(condition->matches) : NULL},
        .satisfying = condition && condition->needs_set ? matches_set(condition->matches) : NULL,
        .worksheet = &monitor->worksheet,
        .tally = tally_new(bound->rule),
    };
    for (guint i = 0; i < bound->rule->selectors->len; i++)
        trial.events[i] = events_of(monitor, bound->selections[i]);
    trial_run(&trial);
    g_ptr_array_add(monitor->next_tallies, trial.tally);
    for (guint i = 0; !monitor->keeps_events && i < SELECTION_COUNT; i++) {
        Selection *selection = bound->selections[i];
        if (selection && selection->last_rule == index) {
            events_clear(&selection->events);
            selection->events = events_new(selection->events.stage, selection->events.by_delivery);
        }
    }
}

/* Returns false if the phase has no such item. */
static bool work_on_item(Monitor *monitor)
{
    const Docket *docket = monitor->docket;
    const guint item = monitor->item;
    Selection *selection = item < docket->selections->len ? docket->selections->pdata[item] : NULL;
    switch (monitor->phase) {
    case PHASE_MATCH:
        if (item < docket->pickers->len && !match(monitor, docket->pickers->pdata[item]))
            monitor->item++;
        return item < docket->pickers->len;
    case PHASE_READ:
        return key_tables_sweep(docket->key_tables, monitor->run, &monitor->next_to_read,
                                &monitor->error);
    case PHASE_JUDGE:
        if (item < docket->rules->len)
            judge(monitor, monitor->item++);
        return item < docket->rules->len;
    case PHASE_COLLECT:
        if (selection && (selection->keys || monitor->keeps_events))
            collect(monitor, selection);
        break;
    default:
        if (selection && selection->keys)
            events_group(&selection->events, monitor->run, selection->keys, monitor->keys);
    }
    monitor->item++;
    return selection != NULL;
}

/* If only the wall clock has moved, the events of the last round still serve. */
static Phase first_phase_needed(const Monitor *monitor)
{
    const Coverage coverage = find_coverage(monitor);
    const Coverage *seen = &monitor->coverage;
    if (monitor->growth_seen != monitor->run->growth || coverage.start != seen->start ||
        coverage.position != seen->position)
        return PHASE_MATCH;
    if (coverage.now == seen->now && coverage.is_whole == seen->is_whole)
        return PHASE_IDLE;
    return monitor->keeps_events ? PHASE_JUDGE : PHASE_MATCH;
}

/* Matching and judging take most of a round. */
static void report_progress(const Monitor *monitor)
{
    const guint pickers = monitor->docket->pickers->len;
    const guint rules = monitor->docket->rules->len;
    if (monitor->phase == PHASE_MATCH || monitor->phase == PHASE_JUDGE)
        progress_report(monitor->item + (monitor->phase == PHASE_JUDGE ? pickers : 0),
                        pickers + rules);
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
    report_progress(monitor);
    if (monitor->phase != PHASE_IDLE)
        return true;
    clear_round(monitor);
    g_ptr_array_unref(monitor->tallies);
    monitor->tallies = monitor->next_tallies;
    monitor->next_tallies = tallies_new();
    return false;
}

const GError *monitor_trouble(const Monitor *monitor)
{
    const GError *trouble = monitor->error;
    const GPtrArray *pickers = monitor->docket->pickers;
    for (guint i = 0; !trouble && i < pickers->len; i++)
        trouble = matches_trouble(((const Picker *)pickers->pdata[i])->matches);
    return trouble;
}

bool monitor_is_current(const Monitor *monitor)
{
    return monitor->phase == PHASE_IDLE && first_phase_needed(monitor) == PHASE_IDLE;
}

bool monitor_finish(Monitor *monitor, GError **error)
{
    progress_stage(0.8);
    while (!monitor_is_current(monitor)) {
        if (!progress_check(error))
            return false;
        monitor_update(monitor);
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
    return docket_picker(monitor->docket, selector)->matches;
}

void monitor_report(const Monitor *monitor, GPtrArray *findings)
{
    for (guint i = 0; i < monitor->tallies->len; i++)
        tally_report(monitor->tallies->pdata[i], monitor->run, monitor->grows, findings);
}
