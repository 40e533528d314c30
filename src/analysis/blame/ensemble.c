#include "analysis/blame/ensemble.h"

#include "analysis/ordering.h"

#define NO_SOURCE UINT32_MAX

/* A delivery, at the instant that makes it an event. */
typedef struct {
    Event instant;
    EventId event;
} Occurrence;

AcceptorState log_replay(const GArray *log, uint32_t length, Acceptor *acceptor, uint32_t *decisive)
{
    AcceptorState state = STATE_INITIAL;
    uint32_t done = 0;
    while (done < length && state >= STATE_INITIAL)
        state = acceptor_step(acceptor, state, log_entry(log, done++).event);
    if (decisive)
        *decisive = state < STATE_INITIAL ? done - 1 : NO_ENTRY;
    return state;
}

uint32_t *log_count(const GArray *log, uint32_t length, uint32_t event_count)
{
    uint32_t *counts = g_new0(uint32_t, event_count + 1);
    for (uint32_t i = 0; i < length; i++)
        counts[log_entry(log, i).event]++;
    return counts;
}

static uint32_t add_component(Ensemble *ensemble, const char *name, const Contract *contract)
{
    ensemble->components[ensemble->count] =
        (Component){.name = name,
                    .contract = contract,
                    .log = g_array_new(FALSE, FALSE, sizeof(LogEntry)),
                    .acceptor = acceptor_new(contract ? contract->assumptions : NULL,
                                             contract ? contract->guarantees : NULL,
                                             ensemble->event_count, ensemble->is_suffix)};
    return ensemble->count++;
}

static void assign_module(Ensemble *ensemble, Symbol module, uint32_t component)
{
    g_array_index(ensemble->by_module, uint32_t, module) = component;
    ensemble->logged |= component_bit(component);
}

static void find_modules(Ensemble *ensemble)
{
    const Run *run = ensemble->run;
    const uint32_t none = NO_COMPONENT;
    while (ensemble->by_module->len <= symbols_count(run->symbols))
        g_array_append_val(ensemble->by_module, none);
    for (guint i = 0; i < 2 * run->routes->len; i++) {
        const Route *route = &g_array_index(run->routes, Route, i / 2);
        const Symbol module = i % 2 ? route->to : route->from;
        for (uint32_t c = 0; module != SYMBOL_NONE && c < ensemble->count; c++) {
            if (g_ascii_strcasecmp(ensemble->components[c].name, run_text(run, module).bytes) == 0)
                assign_module(ensemble, module, c);
        }
    }
}

/* The first piece of the log that is named after the component, as in "OR.csv". */
static SourceId own_source(const Run *run, const char *component)
{
    const size_t length = strlen(component);
    for (SourceId source = 0; source < run->sources->len; source++) {
        g_autofree char *name = g_path_get_basename(log_text_source_name(run->text, source));
        if (g_ascii_strncasecmp(name, component, length) == 0 && name[length] == '.')
            return run_source(run, source)->first_piece;
    }
    return NO_SOURCE;
}

static int compare_occurrences(const void *left, const void *right)
{
    const Occurrence *a = left;
    const Occurrence *b = right;
    const int order = event_compare(&a->instant, &b->instant);
    if (order != 0)
        return order;
    if (a->event != b->event)
        return a->event < b->event ? -1 : 1;
    return (a->instant.id > b->instant.id) - (a->instant.id < b->instant.id);
}

/* Definitions come before plain names, and each kind in the order of the text. */
static int compare_precedence(const void *left, const void *right, void *contracts)
{
    const NamedEvent *a = contracts_event(contracts, *(const EventId *)left);
    const NamedEvent *b = contracts_event(contracts, *(const EventId *)right);
    if (a->is_defined != b->is_defined)
        return a->is_defined ? -1 : 1;
    return a->selector->span.start < b->selector->span.start ? -1 : 1;
}

static GArray *find_occurrences(const Ensemble *ensemble)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(EventId));
    for (EventId event = 0; event < ensemble->event_count; event++) {
        if (automata_hear(ensemble->contracts->automata, event))
            g_array_append_val(order, event);
    }
    g_array_sort_with_data(order, compare_precedence, (void *)ensemble->contracts);
    GArray *occurrences = g_array_new(FALSE, FALSE, sizeof(Occurrence));
    Bitset taken[STAGE_COUNT] = {{0}};
    for (guint i = 0; i < order->len; i++) {
        const EventId event = g_array_index(order, EventId, i);
        const Selector *selector = contracts_event(ensemble->contracts, event)->selector;
        Events events = events_new(selector->stage, true);
        const Matches *matches = monitor_matches(ensemble->monitor, selector);
        events_collect(&events, ensemble->run, matches_query(matches),
                       deliveries_listed(matches_set(matches)),
                       monitor_coverage(ensemble->monitor).position);
        for (uint32_t j = 0; j < events.list->len; j++) {
            const Occurrence occurrence = {*events_at(&events, j), event};
            if (!bitset_has(&taken[selector->stage], occurrence.instant.id))
                g_array_append_val(occurrences, occurrence);
            bitset_put(&taken[selector->stage], occurrence.instant.id, true);
        }
        events_clear(&events);
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        bitset_clear(&taken[stage]);
    g_array_sort(occurrences, compare_occurrences);
    return occurrences;
}

/* Adds to a log, unless the entry is another delivery of the broadcast that it ends with. */
static void record_once(const Run *run, GArray *log, const Occurrence *occurrence)
{
    g_assert(log);
    const LogEntry entry = {occurrence->event, occurrence->instant.id};
    const LogEntry last = log->len > 0 ? log_entry(log, log->len - 1) : (LogEntry){0};
    const Stage stage = occurrence->instant.stage;
    if (log->len == 0 || last.event != entry.event ||
        event_origin(run, last.delivery, stage) != event_origin(run, entry.delivery, stage))
        g_array_append_val(log, entry);
}

/* A message is in the logs of its sender and its receivers. Returns whether all name both. */
static bool share_out(Ensemble *ensemble, const GArray *occurrences)
{
    const Run *run = ensemble->run;
    SourceId own[COMPONENT_LIMIT];
    for (uint32_t c = 0; c < ensemble->count; c++) {
        own[c] = own_source(run, ensemble->components[c].name);
        ensemble->logged |= own[c] != NO_SOURCE ? component_bit(c) : 0;
    }
    bool are_messages = occurrences->len > 0;
    for (guint i = 0; i < occurrences->len; i++) {
        const Occurrence *occurrence = &g_array_index(occurrences, Occurrence, i);
        const Route *route = run_route(run, occurrence->instant.id);
        const Symbol modules[] = {route->from, route->to};
        are_messages = are_messages && route->from != SYMBOL_NONE && route->to != SYMBOL_NONE;
        record_once(run, ensemble->merged, occurrence);
        for (size_t j = 0; j < G_N_ELEMENTS(modules); j++) {
            uint32_t c = ensemble_component(ensemble, modules[j]);
            if (c == NO_COMPONENT && modules[j] != SYMBOL_NONE &&
                ensemble->count < COMPONENT_LIMIT) {
                c = add_component(ensemble, run_text(run, modules[j]).bytes, NULL);
                own[c] = own_source(run, ensemble->components[c].name);
                assign_module(ensemble, modules[j], c);
            }
            if (c < ensemble->count &&
                (own[c] == NO_SOURCE || own[c] == run_source(run, route->source)->first_piece))
                record_once(run, ensemble->components[c].log, occurrence);
        }
    }
    return are_messages;
}

static void drop_unowned(const Ensemble *ensemble, uint32_t component)
{
    GArray *log = ensemble->components[component].log;
    guint kept = 0;
    for (guint i = 0; i < log->len; i++) {
        if (component_in(ensemble->owners[log_entry(log, i).event], component))
            g_array_index(log, LogEntry, kept++) = log_entry(log, i);
    }
    g_array_set_size(log, kept);
}

/* Among messages, a module without a contract may be a bystander that saw only some occurrences of
 * an event; it then has no say in that event. Returns whether every owner saw every occurrence. */
static bool find_owners(Ensemble *ensemble, bool are_messages)
{
    const uint32_t events = ensemble->event_count;
    g_autofree uint32_t *totals = log_count(ensemble->merged, ensemble->merged->len, events);
    g_autofree uint32_t *expected = g_memdup2(totals, (events + 1) * sizeof *totals);
    bool agree = true;
    for (uint32_t c = 0; c < ensemble->count; c++) {
        const Component *component = &ensemble->components[c];
        g_autofree uint32_t *counts = log_count(component->log, component->log->len, events);
        for (EventId event = 0; event < events; event++) {
            const bool has = counts[event] > 0 || acceptor_hears(component->acceptor, event);
            if (!has || (are_messages && !component->contract && counts[event] != expected[event]))
                continue;
            ensemble->owners[event] |= component_bit(c);
            if (component_in(ensemble->logged, c)) {
                expected[event] = counts[event];
                agree = agree && counts[event] == totals[event];
            }
        }
        drop_unowned(ensemble, c);
    }
    return agree;
}

static void find_faults(Ensemble *ensemble)
{
    for (uint32_t c = 0; c < ensemble->count; c++) {
        Component *component = &ensemble->components[c];
        uint32_t decisive = NO_ENTRY;
        const AcceptorState state =
            log_replay(component->log, component->log->len, component->acceptor, &decisive);
        component->fault = state == STATE_VIOLATED ? decisive : NO_ENTRY;
        component->excuse = state == STATE_EXCUSED ? decisive : NO_ENTRY;
        ensemble->faulty |= state == STATE_VIOLATED ? component_bit(c) : 0;
    }
}

static bool is_one_log(const Run *run)
{
    for (SourceId source = 1; source < run->sources->len; source++) {
        if (run_source(run, source)->first_piece != run_source(run, 0)->first_piece)
            return false;
    }
    return true;
}

Ensemble *ensemble_new(const Monitor *monitor, bool is_suffix)
{
    const Contracts *contracts = monitor_rule_set(monitor)->contracts;
    Ensemble *ensemble = g_new(Ensemble, 1);
    *ensemble = (Ensemble){.monitor = monitor,
                           .run = monitor_run(monitor),
                           .contracts = contracts,
                           .is_suffix = is_suffix,
                           .event_count = contracts->events->len,
                           .owners = g_new0(ComponentSet, contracts->events->len + 1),
                           .by_module = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                           .merged = g_array_new(FALSE, FALSE, sizeof(LogEntry))};
    for (guint i = 0; i < contracts->components->len; i++) {
        const Contract *contract = contracts->components->pdata[i];
        add_component(ensemble, contract->name, contract);
    }
    find_modules(ensemble);
    g_autoptr(GArray) occurrences = find_occurrences(ensemble);
    const bool are_messages = share_out(ensemble, occurrences);
    if (!find_owners(ensemble, are_messages) || !are_messages || !is_one_log(ensemble->run))
        g_clear_pointer(&ensemble->merged, g_array_unref);
    find_faults(ensemble);
    return ensemble;
}

void ensemble_free(Ensemble *ensemble)
{
    for (uint32_t c = 0; c < ensemble->count; c++) {
        g_array_unref(ensemble->components[c].log);
        acceptor_free(ensemble->components[c].acceptor);
    }
    g_free(ensemble->owners);
    g_array_unref(ensemble->by_module);
    g_clear_pointer(&ensemble->merged, g_array_unref);
    g_free(ensemble);
}
