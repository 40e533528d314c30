#include "blueprint.h"

#include <math.h>

#define MILLISECOND 1e3
#define SECOND 1e6
#define MOST_LOAD 0.55

static int between(const Blueprint *plan, int least, int most)
{
    return g_rand_int_range(plan->random, least, most + 1);
}

static double range(const Blueprint *plan, double least, double most)
{
    return g_rand_double_range(plan->random, least, most);
}

static bool one_in(const Blueprint *plan, int count)
{
    return between(plan, 1, count) == 1;
}

/* Services answer queries, and send none to the workers, so a healthy system cannot deadlock. */
enum { SERVICES = 2, FIRST_WORKER = SERVICES };

static void subscribe(Blueprint *plan, Topic *topic, int module)
{
    const double interval = topic->period / topic->batch;
    const double spare = MAX(MOST_LOAD - plan->loads[module], 0.004);
    const double work = fmin(range(plan, 1, one_in(plan, 3) ? 40 : 12) * MILLISECOND,
                             interval * spare * range(plan, 0.2, 0.6));
    plan->loads[module] += work / interval;
    topic->receivers[topic->receiver_count] = module;
    topic->work[topic->receiver_count++] = work;
}

static Topic *add_topic(Blueprint *plan, int from, Pacing pacing, double period)
{
    static const double jitters[] = {0.002, 0.01, 0.03, 0.06};
    Topic *topic = &plan->topics[plan->topic_count++];
    *topic = (Topic){.from = from,
                     .spread = (Spread)between(plan, 0, SPREAD_COUNT - 1),
                     .pacing = pacing,
                     .period = period,
                     .jitter = jitters[between(plan, 0, 3)] * period,
                     .batch = 1,
                     .trigger = NOBODY,
                     .chance = 1,
                     .every = 1};
    return topic;
}

static void add_receivers(Blueprint *plan, Topic *topic, int workers)
{
    for (int wanted = one_in(plan, 3) ? 2 : 1; topic->receiver_count < wanted;) {
        const int module = between(plan, FIRST_WORKER, FIRST_WORKER + workers - 1);
        if (module != topic->from && (topic->receiver_count == 0 || module != topic->receivers[0]))
            subscribe(plan, topic, module);
    }
}

static Topic *add_caused(Blueprint *plan, int trigger)
{
    const Topic *cause = &plan->topics[trigger];
    Topic *topic = add_topic(plan, cause->receivers[0], PACE_CAUSED, cause->period / cause->batch);
    topic->trigger = trigger;
    return topic;
}

static void add_query(Blueprint *plan, int trigger, int service)
{
    Topic *query = add_caused(plan, trigger);
    query->is_query = true;
    subscribe(plan, query, service);
    query->work[0] = MIN(query->work[0], 4 * MILLISECOND);
    /* Its sender waits for this service and the next, either of which may be busy. */
    plan->loads[query->from] += 2 * query->work[0] / query->period;
}

/* A chain of handlers, of which all but the first may send only now and then. */
static void add_chain(Blueprint *plan, int trigger, int workers, bool asks)
{
    if (asks) {
        const int service = between(plan, 0, SERVICES - 1);
        add_query(plan, trigger, service);
        if (service + 1 < SERVICES && one_in(plan, 2))
            add_query(plan, plan->topic_count - 1, service + 1);
    }
    for (int depth = 0, length = between(plan, 1, 3); depth < length; depth++) {
        Topic *topic = add_caused(plan, trigger);
        add_receivers(plan, topic, workers);
        if (depth > 0 && one_in(plan, 5))
            topic->chance = range(plan, 0.2, 0.8);
        else if (depth > 0 && one_in(plan, 5))
            topic->every = between(plan, 2, 10);
        trigger = plan->topic_count - 1;
    }
}

/* A module of its own, or now and then one that also handles messages. */
static int choose_source(Blueprint *plan, int workers)
{
    return one_in(plan, 4) ? between(plan, FIRST_WORKER, FIRST_WORKER + workers - 1)
                           : plan->module_count++;
}

static void add_sequence(Blueprint *plan, int workers)
{
    const int from = plan->module_count++;
    const int to = between(plan, FIRST_WORKER, FIRST_WORKER + workers - 1);
    const double period = range(plan, 150, 400) * MILLISECOND;
    plan->first_step = plan->topic_count;
    plan->step_count = between(plan, 2, 4);
    plan->step_gap = one_in(plan, 3) ? 50 : period / (plan->step_count + 1);
    for (int step = 0; step < plan->step_count; step++)
        subscribe(plan, add_topic(plan, from, PACE_STEP, period), to);
}

static void add_traffic(Blueprint *plan)
{
    static const double periods[] = {40, 50, 50, 100, 100, 125, 200, 250, 330};
    const int workers = between(plan, 3, 9);
    plan->module_count = FIRST_WORKER + workers;
    for (int i = 0, timers = between(plan, 2, 4); i < timers; i++) {
        const double period = periods[between(plan, 0, G_N_ELEMENTS(periods) - 1)] * MILLISECOND;
        const Pacing pacing = one_in(plan, 3) ? PACE_SLEEP : PACE_TIMER;
        add_receivers(plan, add_topic(plan, choose_source(plan, workers), pacing, period), workers);
        add_chain(plan, plan->topic_count - 1, workers, i == 0 || one_in(plan, 4));
    }
    add_sequence(plan, workers);
    for (int count = between(plan, 0, 3); count > 0; count--) {
        const bool batched = one_in(plan, 3);
        Topic *topic =
            add_topic(plan, choose_source(plan, workers), batched ? PACE_TIMER : PACE_RANDOM,
                      range(plan, 0.1, 1.5) * SECOND);
        topic->batch = batched ? between(plan, 2, 8) : 1;
        add_receivers(plan, topic, workers);
        if (one_in(plan, 2))
            add_chain(plan, plan->topic_count - 1, workers, false);
    }
}

static bool is_timer(const Topic *topic)
{
    return (topic->pacing == PACE_TIMER || topic->pacing == PACE_SLEEP) && topic->batch == 1;
}

/* Whether it comes regularly: from a timer, by way of handlers that always send. */
static bool is_regular(const Blueprint *plan, const Topic *topic)
{
    return is_timer(topic) ||
           (topic->pacing == PACE_CAUSED && topic->chance == 1 && topic->every == 1 &&
            is_regular(plan, &plan->topics[topic->trigger]));
}

static bool can_suffer(const Blueprint *plan, const Topic *topic)
{
    switch (plan->fault) {
    case FAULT_ORDER_SWAP:
    case FAULT_ORDER_OMISSION:
    case FAULT_ORDER_EXTRA:
    case FAULT_ORDER_CHANGE:
        return topic->pacing == PACE_STEP;
    case FAULT_ARRIVALS_GROW:
    case FAULT_BURST:
    case FAULT_SKIP:
    case FAULT_STOP:
    case FAULT_RATE:
        return is_timer(topic);
    case FAULT_UNANSWERED:
    case FAULT_DEADLOCK:
        return topic->is_query && is_regular(plan, topic);
    case FAULT_SHAPE_ONCE:
    case FAULT_SHAPE_CHANGE:
        return topic->pacing == PACE_CAUSED && is_regular(plan, topic);
    default:
        return is_regular(plan, topic) && !topic->is_query;
    }
}

/* The new work or period, or a count of messages. */
static double fault_size(Blueprint *plan, Topic *victim)
{
    switch (plan->fault) {
    case FAULT_OVERLOAD:
    case FAULT_HANDLING_GROWS:
    case FAULT_DROPS:
        return victim->period * range(plan, 1.15, 2);
    case FAULT_ARRIVALS_GROW:
        victim->work[0] = MAX(victim->work[0], victim->period / 4);
        return victim->work[0] / range(plan, 1.2, 2);
    case FAULT_STALL:
        return fmax(victim->period * range(plan, 8, 15), SECOND);
    case FAULT_BURST:
        victim->work[0] = MAX(victim->work[0], 8 * MILLISECOND);
        return range(plan, 0.8, 2) * SECOND / victim->work[0];
    case FAULT_SKIP:
        return between(plan, 1, 4);
    case FAULT_RATE:
        return victim->period * (one_in(plan, 2) ? range(plan, 1.3, 3) : range(plan, 0.6, 0.75));
    case FAULT_SLOW_ONCE:
        return fmax(victim->work[0] * range(plan, 15, 40), 250 * MILLISECOND);
    case FAULT_SLOW_FOR_GOOD:
        victim->work[0] = MIN(victim->work[0], 8 * MILLISECOND);
        return range(plan, 50, 80) * MILLISECOND;
    default:
        return range(plan, 0.2, 3) * SECOND;
    }
}

Blueprint blueprint_invent(GRand *random, Fault fault)
{
    Blueprint plan = {.random = random, .fault = fault};
    plan.duration = range(&plan, 12, 40) * SECOND;
    plan.ends_abruptly = one_in(&plan, 3);
    add_traffic(&plan);
    do
        plan.victim = between(&plan, 0, plan.topic_count - 1);
    while (!can_suffer(&plan, &plan.topics[plan.victim]));
    Topic *victim = &plan.topics[plan.victim];
    plan.fault_time = fault == FAULT_OVERLOAD ? 0 : range(&plan, 0.35, 0.7) * plan.duration;
    plan.fault_size = fault_size(&plan, victim);
    plan.back_query = plan.topic_count;
    Topic *back = add_topic(&plan, victim->receivers[0], PACE_CAUSED, victim->period);
    back->is_query = true;
    subscribe(&plan, back, victim->from);
    return plan;
}
