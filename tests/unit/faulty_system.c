#include "analysis/agenda.h"
#include "recorder.h"

#include <math.h>

enum { QUEUE_LIMIT = 3, LAST_BREATH = 300000 };

/* An event is its type times EVENT_STRIDE, plus a topic or a module. */
typedef enum {
    EVENT_TIMER = 1,
    EVENT_STEP,
    EVENT_WORKED,
    EVENT_JOIN,
    EVENT_LEAVE,
    EVENT_CRASH
} Event;
enum { EVENT_STRIDE = 256 };

typedef struct {
    bool up;
    Message *current;
    double works_until;
    int next_topic; /* the first that the current handler has yet to consider sending */
    GQueue queue;
} Module;

typedef struct {
    const Blueprint *plan;
    Recorder recorder;
    GArray *agenda;
    Module modules[MODULE_LIMIT];
    double due[TOPIC_LIMIT];
    int calls[TOPIC_LIMIT], handled[TOPIC_LIMIT];
    int strikes;
} System;

static double uniform(const System *system, double least, double most)
{
    return g_rand_double_range(system->plan->random, least, most);
}

static double normal(const System *system)
{
    return sqrt(-2 * log(uniform(system, 1e-12, 1))) * cos(uniform(system, 0, 2 * G_PI));
}

static void schedule(System *system, double time, Event event, int index)
{
    agenda_add(system->agenda, (AgendaEntry){(Nanos)MAX(time, system->recorder.now),
                                             event * EVENT_STRIDE + (DeliveryId)index});
}

/* Whether that fault is at work on the topic by now. */
static bool suffers(const System *system, int topic, Fault fault)
{
    const Blueprint *plan = system->plan;
    return plan->fault == fault && plan->victim == topic &&
           system->recorder.now >= plan->fault_time;
}

/* The same, but only the first time. */
static bool strikes(System *system, int topic, Fault fault)
{
    return suffers(system, topic, fault) && system->strikes++ == 0;
}

static double work_for(System *system, const Message *message)
{
    const Topic *topic = &system->plan->topics[message->topic];
    const bool first = message->to == topic->receivers[0];
    const int victim = first ? message->topic : NOBODY - 1;
    const double size = system->plan->fault_size;
    if (suffers(system, victim, FAULT_OVERLOAD) || suffers(system, victim, FAULT_HANDLING_GROWS) ||
        suffers(system, victim, FAULT_DROPS) || suffers(system, victim, FAULT_SLOW_FOR_GOOD))
        return size * uniform(system, 0.9, 1.1);
    if (strikes(system, victim, FAULT_STALL) || strikes(system, victim, FAULT_SLOW_ONCE))
        return size;
    if (strikes(system, victim, FAULT_HANG))
        return 2 * system->plan->duration;
    /* The first call finds its caches cold. */
    const double usual = topic->work[!first] * (system->handled[message->topic]++ == 0 ? 6 : 1);
    if (topic->spread == SPREAD_LOG_NORMAL)
        return usual * exp(0.4 * normal(system) - 0.08);
    if (topic->spread == SPREAD_TWO_WAYS)
        return usual * (uniform(system, 0, 1) < 0.2 ? 2.6 : 0.6);
    return usual * uniform(system, 0.7, 1.3);
}

static void work(System *system, int index, double duration)
{
    system->modules[index].works_until = floor(system->recorder.now + duration);
    schedule(system, system->modules[index].works_until, EVENT_WORKED, index);
}

static void begin(System *system, Message *message)
{
    system->modules[message->to].current = message;
    system->modules[message->to].next_topic = 0;
    work(system, message->to, work_for(system, message));
}

/* Returns whether anybody got it. */
static bool send(System *system, int index, DeliveryId parent)
{
    const Blueprint *plan = system->plan;
    const Topic *topic = &plan->topics[index];
    bool received = false;
    for (int i = 0; i < topic->receiver_count && system->modules[topic->from].up; i++) {
        Module *module = &system->modules[topic->receivers[i]];
        if (!module->up)
            continue;
        if (plan->fault == FAULT_DROPS &&
            topic->receivers[i] == plan->topics[plan->victim].receivers[0] &&
            system->recorder.now >= plan->fault_time && module->queue.length >= QUEUE_LIMIT) {
            g_autofree Message *oldest = g_queue_pop_head(&module->queue);
            record_end(&system->recorder, oldest, OUTCOME_DROPPED);
        }
        const Message sent = {0, parent, index, topic->from, topic->receivers[i], topic->is_query};
        Message *message = g_memdup2(&sent, sizeof sent);
        record_sending(&system->recorder, message, module->current != NULL);
        if (module->current)
            g_queue_push_tail(&module->queue, message);
        else
            begin(system, message);
        received = true;
    }
    return received;
}

/* Sends what the handler has left to send. Returns false if it must wait for a reply. */
static bool send_effects(System *system, Module *module)
{
    const Blueprint *plan = system->plan;
    const Message *message = module->current;
    if (strikes(system, message->topic, FAULT_DEADLOCK))
        return !send(system, plan->back_query, message->id);
    while (module->next_topic < plan->topic_count) {
        const int index = module->next_topic++;
        const Topic *topic = &plan->topics[index];
        if (topic->trigger != message->topic || topic->from != message->to ||
            ++system->calls[index] % topic->every != 0 || uniform(system, 0, 1) > topic->chance ||
            strikes(system, index, FAULT_SHAPE_ONCE) || suffers(system, index, FAULT_SHAPE_CHANGE))
            continue;
        if (send(system, index, message->id) && topic->is_query)
            return false;
    }
    return true;
}

static void go_on(System *system, int index)
{
    Module *module = &system->modules[index];
    if (!module->current || module->works_until != system->recorder.now)
        return;
    module->works_until = -1;
    if (!send_effects(system, module))
        return;
    g_autofree Message *message = g_steal_pointer(&module->current);
    const bool forgets = strikes(system, message->topic, FAULT_UNANSWERED);
    const Outcome query_outcome = forgets ? OUTCOME_UNANSWERED : OUTCOME_REPLIED;
    record_end(&system->recorder, message, message->is_query ? query_outcome : OUTCOME_DONE);
    /* Without a reply, the sender waits for its time-out. */
    if (message->is_query)
        work(system, message->from, forgets ? system->plan->fault_size : 100);
    if (module->queue.length > 0) {
        Message *next = g_queue_pop_head(&module->queue);
        record_start(&system->recorder, next);
        begin(system, next);
    }
}

static void begin_sequence(System *system)
{
    const Blueprint *plan = system->plan;
    const int victim = plan->victim;
    const int neighbour = victim > plan->first_step ? victim - 1 : victim + 1;
    const bool swaps = strikes(system, victim, FAULT_ORDER_SWAP);
    for (int step = 0; step < plan->step_count; step++) {
        const double time = system->recorder.now + step * plan->step_gap;
        int topic = plan->first_step + step;
        if (swaps && (topic == victim || topic == neighbour))
            topic = victim + neighbour - topic;
        else if (suffers(system, topic, FAULT_ORDER_CHANGE))
            topic = neighbour;
        if (strikes(system, topic, FAULT_ORDER_EXTRA))
            schedule(system, time + plan->step_gap / 2, EVENT_STEP, topic);
        if (!strikes(system, topic, FAULT_ORDER_OMISSION))
            schedule(system, time, EVENT_STEP, topic);
    }
}

static void fire_timer(System *system, int index)
{
    const Blueprint *plan = system->plan;
    const Topic *topic = &plan->topics[index];
    const bool skips = suffers(system, index, FAULT_SKIP) && system->strikes++ < plan->fault_size;
    int count = strikes(system, index, FAULT_BURST) ? (int)plan->fault_size : topic->batch;
    if (topic->pacing == PACE_STEP)
        begin_sequence(system);
    else if (!skips && !suffers(system, index, FAULT_STOP))
        while (count-- > 0)
            send(system, index, DELIVERY_NONE);
    const bool changed =
        suffers(system, index, FAULT_RATE) || suffers(system, index, FAULT_ARRIVALS_GROW);
    const double period = changed ? plan->fault_size : topic->period;
    const double jitter = topic->jitter * period / topic->period;
    /* A loop that sleeps is never early, and never makes up for being late. */
    if (topic->pacing == PACE_SLEEP)
        system->due[index] += period - jitter * log(uniform(system, 1e-9, 1)) / 2;
    else if (topic->pacing == PACE_RANDOM)
        system->due[index] -= period * log(uniform(system, 1e-9, 1));
    else
        system->due[index] += period;
    const bool keeps_time = topic->pacing == PACE_TIMER || topic->pacing == PACE_STEP;
    if (system->due[index] < plan->duration - uniform(system, 0, LAST_BREATH))
        schedule(system, system->due[index] + (keeps_time ? jitter * normal(system) : 0),
                 EVENT_TIMER, index);
}

static void depart(System *system, int index, ModuleChange change)
{
    Module *module = &system->modules[index];
    if (!module->up)
        return;
    record_module(&system->recorder, index, change);
    module->up = false;
    for (Message *lost = g_steal_pointer(&module->current); lost;
         lost = g_queue_pop_head(&module->queue)) {
        record_end(&system->recorder, lost, OUTCOME_LOST);
        g_free(lost);
    }
}

static void happen(System *system, Event event, int index)
{
    if (event == EVENT_TIMER) {
        fire_timer(system, index);
    } else if (event == EVENT_STEP) {
        send(system, index, DELIVERY_NONE);
    } else if (event == EVENT_WORKED) {
        go_on(system, index);
    } else if (event == EVENT_JOIN) {
        record_module(&system->recorder, index, MODULE_CONNECTED);
        system->modules[index].up = true;
    } else {
        depart(system, index, event == EVENT_CRASH ? MODULE_CRASHED : MODULE_LEFT);
    }
}

/* Modules come and go one by one. */
static void schedule_life(System *system)
{
    const Blueprint *plan = system->plan;
    for (int module = 0; module < plan->module_count; module++) {
        schedule(system, uniform(system, 0, 2 * LAST_BREATH), EVENT_JOIN, module);
        schedule(system, plan->duration + uniform(system, 0, LAST_BREATH), EVENT_LEAVE, module);
    }
    for (int index = 0; index < plan->topic_count; index++) {
        const Topic *topic = &plan->topics[index];
        system->due[index] = uniform(system, 0, topic->period + LAST_BREATH);
        if (topic->pacing != PACE_CAUSED &&
            (topic->pacing != PACE_STEP || index == plan->first_step))
            schedule(system, system->due[index], EVENT_TIMER, index);
    }
    const int victim = plan->topics[plan->victim].receivers[0];
    if (plan->fault == FAULT_CRASH)
        schedule(system, plan->fault_time, EVENT_CRASH, victim);
    if (plan->fault == FAULT_CRASH && uniform(system, 0, 1) < 0.6)
        schedule(system, plan->fault_time + plan->fault_size, EVENT_JOIN, victim);
}

Recording record_system(const Blueprint *plan)
{
    g_autoptr(GArray) agenda = agenda_new();
    System system = {.plan = plan, .recorder = recorder_new(), .agenda = agenda};
    schedule_life(&system);
    const double end = plan->duration + (plan->ends_abruptly ? -LAST_BREATH : LAST_BREATH);
    while (agenda->len > 0 && (double)g_array_index(agenda, AgendaEntry, 0).position < end) {
        system.recorder.now = (double)g_array_index(agenda, AgendaEntry, 0).position;
        const DeliveryId event = agenda_take(agenda, NANOS_FOREVER);
        happen(&system, (Event)(event / EVENT_STRIDE), (int)(event % EVENT_STRIDE));
    }
    for (int module = 0; module < plan->module_count; module++) {
        g_free(system.modules[module].current);
        g_queue_clear_full(&system.modules[module].queue, g_free);
    }
    return system.recorder.out;
}
