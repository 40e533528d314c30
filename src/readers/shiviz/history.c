#include "readers/shiviz/history.h"

#include <stdlib.h>

typedef struct {
    uint64_t count;
    HostEvent logged;
    DeliveryId delivery;
    Nanos position; /* at which what it sends leaves */
    guint known;    /* so many of its entries are known to have been delivered */
    guint length;
    ClockEntry clock[]; /* by host */
} Event;

typedef struct {
    Symbol module;
    GTree *events;      /* by count */
    Event *latest;      /* the last that was delivered */
    GPtrArray *waiters; /* the hosts whose next event has heard of one that is still to come */
    uint64_t awaited;   /* the count that this host waits for, on another */
} Host;

struct History {
    Run *run;
    guint users;
    Symbols *hosts; /* each with its Host */
    GPtrArray *ready;
    GArray *senders;  /* of Sender; scratch */
    bool is_complete; /* no more events will come */
    bool warned_of_gap, warned_of_time;
};

typedef struct {
    HostId host;
    uint64_t count;
    const Event *event; /* NULL if the host has no log */
    bool inferred;
} Sender;

static void free_host(void *data)
{
    Host *host = data;
    g_tree_unref(host->events);
    g_ptr_array_unref(host->waiters);
    g_free(host);
}

History *history_join(Run *run)
{
    History *history = g_dataset_get_data(run, "history");
    if (!history) {
        history = g_new(History, 1);
        *history = (History){.run = run,
                             .hosts = symbols_new(free_host),
                             .ready = g_ptr_array_new(),
                             .senders = g_array_new(FALSE, FALSE, sizeof(Sender))};
        g_dataset_set_data(run, "history", history);
    }
    history->users++;
    return history;
}

static int compare_counts(const void *a, const void *b, void *unused)
{
    (void)unused;
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int compare_hosts(const void *a, const void *b)
{
    const HostId first = ((const ClockEntry *)a)->host;
    const HostId second = ((const ClockEntry *)b)->host;
    return (first > second) - (first < second);
}

HostId history_host(History *history, Text name, guint execution)
{
    g_autoptr(GString) later_name = NULL;
    if (execution > 1) {
        later_name = g_string_new_len(name.bytes, (gssize)name.length);
        g_string_append_printf(later_name, " #%u", execution);
        name = text_of_string(later_name);
    }
    const HostId id = symbols_intern(history->hosts, name);
    void **slot = symbols_value(history->hosts, id);
    if (!*slot) {
        const Host host = {.module = symbols_intern(history->run->symbols, name),
                           .events = g_tree_new_full(compare_counts, NULL, NULL, g_free),
                           .waiters = g_ptr_array_new()};
        *slot = g_memdup2(&host, sizeof host);
    }
    return id;
}

static Host *host_at(const History *history, HostId id)
{
    return *symbols_value(history->hosts, id);
}

bool history_has_event(const History *history, HostId host, uint64_t count)
{
    return g_tree_lookup(host_at(history, host)->events, &count) != NULL;
}

static uint64_t delivered_count(const Host *host)
{
    return host->latest ? host->latest->count : 0;
}

static Event *next_event(const Host *host)
{
    const uint64_t count = delivered_count(host);
    GTreeNode *node = g_tree_upper_bound(host->events, &count);
    return node ? g_tree_node_value(node) : NULL;
}

/* The last event up to this count that was delivered, or NULL. */
static const Event *event_up_to(const Host *host, uint64_t count)
{
    if (count >= delivered_count(host))
        return host->latest;
    GTreeNode *node = g_tree_node_previous(g_tree_upper_bound(host->events, &count));
    return node ? g_tree_node_value(node) : NULL;
}

/* How many of another host's events this one has heard of. */
static uint64_t heard_of(const Event *event, HostId host)
{
    const ClockEntry *entry = event ? bsearch(&(ClockEntry){.host = host}, event->clock,
                                              event->length, sizeof *entry, compare_hosts)
                                    : NULL;
    return entry ? entry->count : 0;
}

static void warn_of_gap(History *history, const Event *event)
{
    if (!history->warned_of_gap)
        run_warn(history->run, event->logged.moment.line,
                 "This clock counts events that are not in the logs. Here and elsewhere, a message "
                 "is taken to come from the sender's last event before them.");
    history->warned_of_gap = true;
}

/* The transitive reduction: of the hosts about which there is news, those whose news no other
 * one brought. */
static void find_senders(History *history, const Event *event, const Event *previous)
{
    GArray *senders = g_array_set_size(history->senders, 0);
    for (const ClockEntry *entry = event->clock; entry < event->clock + event->length; entry++) {
        const uint64_t before = heard_of(previous, entry->host);
        if (entry->count <= before)
            continue;
        const Host *host = host_at(history, entry->host);
        const Event *source = event_up_to(host, entry->count);
        const Sender sender = {entry->host, source ? source->count : entry->count, source,
                               !source || source->count != entry->count};
        if (sender.inferred)
            warn_of_gap(history, event);
        if (source ? source->count > before : g_tree_nnodes(host->events) == 0)
            g_array_append_val(senders, sender);
    }
    for (guint i = senders->len; i-- > 0;) {
        const Sender sender = g_array_index(senders, Sender, i);
        guint other = 0;
        while (other < senders->len &&
               heard_of(g_array_index(senders, Sender, other).event, sender.host) < sender.count)
            other++;
        if (other < senders->len)
            g_array_remove_index(senders, i);
    }
}

/* One step after all that it has heard of. */
static Nanos logical_position(const History *history, const Event *previous)
{
    Nanos latest = previous ? previous->position : 0;
    for (guint i = 0; i < history->senders->len; i++) {
        const Event *sender = g_array_index(history->senders, Sender, i).event;
        latest = MAX(latest, sender ? sender->position : 0);
    }
    return nanos_floor(latest, ORDER_STEP) + ORDER_STEP;
}

/* Nanoseconds keep the order within a tick. */
static Moment timed_moment(History *history, const Event *event, const Event *previous)
{
    Moment moment = event->logged.moment;
    Source *source = run_source(history->run, event->logged.source);
    const Nanos tick_end = moment.position + source->tick;
    bool disagrees = false;
    for (guint i = 0; i < history->senders->len; i++) {
        const Event *sender = g_array_index(history->senders, Sender, i).event;
        disagrees |= sender && sender->position >= tick_end;
        if (sender && sender->position + 1 < tick_end)
            moment.position = MAX(moment.position, sender->position + 1);
    }
    if (previous && previous->position + 1 < tick_end)
        moment.position = MAX(moment.position, previous->position + 1);
    if (previous && previous->position >= moment.position) {
        source->orders_by_id = true;
        run_source(history->run, previous->logged.source)->orders_by_id = true;
        disagrees |= previous->position >= tick_end;
    }
    if (disagrees && moment.timed && !history->warned_of_time) {
        run_warn(
            history->run, moment.line,
            "This event's time is before that of one that it has heard of. Such times are kept "
            "as written.");
        history->warned_of_time = true;
    }
    return moment;
}

static DeliveryId add_delivery(const History *history, const Event *event, const Sender *sender,
                               Moment started)
{
    Run *run = history->run;
    const HostEvent *logged = &event->logged;
    const Event *source = sender ? sender->event : NULL;
    const Route route = {.kind =
                             symbols_intern(run->symbols, text_of(sender ? "message" : "event")),
                         .name = logged->name,
                         .from = sender ? host_at(history, sender->host)->module : SYMBOL_NONE,
                         .to = host_at(history, logged->host)->module,
                         .source = logged->source,
                         .is_incomplete = sender != NULL};
    const Moment sent = source
                            ? (Moment){source->position, started.line, source->logged.moment.timed}
                            : (Moment){started.position, started.line, started.timed && !sender};
    const DeliveryId id = run_add_delivery(
        run, &route, sent, source ? source->delivery : DELIVERY_NONE, DELIVERY_NONE);
    run_set_stage(run, id, STAGE_STARTED, started);
    run_set_stage(run, id, STAGE_ENDED, (Moment){event->position, started.line, false});
    deliveries_set_outcome(&run->deliveries, id, OUTCOME_DONE);
    deliveries_set_payload(&run->deliveries, id, logged->data, logged->last_data_line);
    if (sender && sender->inferred)
        deliveries_mark_inferred(&run->deliveries, id, source ? INFERRED_PARENT : INFERRED_FROM);
    return id;
}

static void wake_waiters(const History *history, const Host *host)
{
    const Event *next = history->is_complete ? next_event(host) : NULL;
    const uint64_t reached = !history->is_complete ? delivered_count(host)
                             : next                ? next->count - 1
                                                   : UINT64_MAX;
    for (guint i = host->waiters->len; i-- > 0;) {
        Host *waiter = host->waiters->pdata[i];
        if (waiter->awaited > reached)
            continue;
        waiter->awaited = 0;
        g_ptr_array_add(history->ready, g_ptr_array_steal_index_fast(host->waiters, i));
    }
}

static void deliver(History *history, Host *host, Event *event)
{
    Run *run = history->run;
    find_senders(history, event, host->latest);
    if (event->count != delivered_count(host) + 1)
        warn_of_gap(history, event);
    const bool timed = run->axis == AXIS_TIME;
    const Moment started =
        timed ? timed_moment(history, event, host->latest)
              : (Moment){logical_position(history, host->latest), event->logged.moment.line, false};
    event->position = started.position + (timed ? 0 : ORDER_STEP / 2);
    const Nanos logged = event->logged.moment.position;
    if (!timed || (logged >= run->extent.start && logged <= run->extent.end)) {
        run_extend(run, started.position);
        run_extend(run, event->position);
    }
    const GArray *senders = history->senders;
    /* The last is the one that the event's line leads to, so it is the parent of what it sends. */
    for (guint i = 0; event->logged.is_wanted && i < MAX(senders->len, 1); i++)
        event->delivery = add_delivery(
            history, event, senders->len ? &g_array_index(senders, Sender, i) : NULL, started);
    host->latest = event;
    wake_waiters(history, host);
}

static bool is_still_to_come(const History *history, const Host *host, uint64_t count)
{
    if (count <= delivered_count(host))
        return false;
    const Event *next = next_event(host);
    return !history->is_complete || (next && next->count <= count);
}

/* If it cannot be delivered for want of another host's event, its host waits on that one. */
static bool is_ready(const History *history, Host *host, Event *event)
{
    if (host->awaited != 0 || is_still_to_come(history, host, event->count - 1))
        return false;
    for (; event->known < event->length; event->known++) {
        const ClockEntry entry = event->clock[event->known];
        Host *other = host_at(history, entry.host);
        if (is_still_to_come(history, other, entry.count)) {
            host->awaited = entry.count;
            g_ptr_array_add(other->waiters, host);
            return false;
        }
    }
    return true;
}

static void deliver_what_is_ready(History *history, Host *first)
{
    g_ptr_array_add(history->ready, first);
    while (history->ready->len > 0) {
        Host *host = g_ptr_array_steal_index(history->ready, history->ready->len - 1);
        for (Event *event; (event = next_event(host)) && is_ready(history, host, event);)
            deliver(history, host, event);
    }
}

void history_add(History *history, const HostEvent *event, uint64_t count, const GArray *clock)
{
    Event *added = g_malloc(sizeof(Event) + clock->len * sizeof(ClockEntry));
    *added = (Event){.count = count, .logged = *event, .length = clock->len};
    for (guint i = 0; i < clock->len; i++)
        added->clock[i] = g_array_index(clock, ClockEntry, i);
    qsort(added->clock, added->length, sizeof(ClockEntry), compare_hosts);
    Host *host = host_at(history, event->host);
    g_tree_insert(host->events, &added->count, added);
    deliver_what_is_ready(history, host);
}

/* What still waits then has heard of its own future. */
static void break_cycles(History *history, Host *host)
{
    for (Event *event; (event = next_event(host));) {
        run_warn_of_mistake(history->run, event->logged.moment.line,
                            "This clock waits on events whose clocks contradict each other.");
        g_ptr_array_remove_fast(host_at(history, event->clock[event->known++].host)->waiters, host);
        host->awaited = 0;
        deliver_what_is_ready(history, host);
    }
}

void history_leave(History *history)
{
    if (--history->users > 0)
        return;
    history->is_complete = true;
    const HostId last = symbols_count(history->hosts);
    for (HostId id = 1; id <= last; id++)
        wake_waiters(history, host_at(history, id));
    for (HostId id = 1; id <= last; id++)
        deliver_what_is_ready(history, host_at(history, id));
    for (HostId id = 1; id <= last; id++)
        break_cycles(history, host_at(history, id));
    g_dataset_destroy(history->run);
    symbols_free(history->hosts);
    g_ptr_array_unref(history->ready);
    g_array_unref(history->senders);
    g_free(history);
}
