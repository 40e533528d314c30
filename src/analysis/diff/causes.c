/* Tells which changes follow from others, and ranks them. */
#include "analysis/diff/change.h"

#include <math.h>

enum { FARTHEST_ANCESTOR = 16, DEEPEST_EFFECT = 64 };

/* Weights are shares of a module's time. A message matters even if it takes none. */
#define WEIGHT_OF_TRAFFIC 0.1
#define WEIGHT_OF_FAULTS 0.5
#define WEIGHT_OF_WAITING 0.1

/* Waits for others that no change explains may be timers falling into step, unless this great. */
#define LEAST_UNEXPLAINED_FACTOR 3.0

/* The arrays of two are for changes that fall and that rise. */
typedef struct {
    Change *traffic, *queue, *faults, *handling;
    Change *awaited[2]; /* the weightiest in a handler that this one waits for */
} HandlerChanges;

typedef struct {
    Change *load[2]; /* the greatest */
} ModuleChanges;

typedef struct {
    const Pairing *pairing;
    HandlerChanges *by_handler;
    ModuleChanges *by_module;
} Index;

/* The new value over the old, for runs of one length. */
static double factor_of(const Pairing *pairing, const Change *change)
{
    const double factor = change->values[SIDE_NEW] / change->values[SIDE_OLD];
    return change->kind == CHANGE_COUNT ? factor / pairing->growth : factor;
}

static bool rises(const Pairing *pairing, const Change *change)
{
    return factor_of(pairing, change) > 1;
}

static double own_weight(const Pairing *pairing, const Change *change)
{
    const double factor = factor_of(pairing, change);
    const double difference = fabs(change->values[SIDE_NEW] - change->values[SIDE_OLD]);
    const double count = change->handler->sent[SIDE_NEW]->len;
    if (change_is_of_traffic(change))
        return fabs(change->load) +
               WEIGHT_OF_TRAFFIC * (1 - fmin(factor, 1 / factor)) * (1 - sqrt(change->chance) / 2);
    if (change->kind == CHANGE_QUEUE)
        return WEIGHT_OF_WAITING * log1p(difference * count / pairing_length(pairing, SIDE_NEW));
    return change->kind == CHANGE_FAULTS ? WEIGHT_OF_FAULTS * difference : fabs(change->load);
}

static void index_change(const Index *index, Change *change)
{
    const Handler *handler = change->handler;
    HandlerChanges *own = &index->by_handler[handler->index];
    const bool up = rises(index->pairing, change);
    Change **slot = change_is_of_traffic(change)    ? &own->traffic
                    : change->kind == CHANGE_QUEUE  ? &own->queue
                    : change->kind == CHANGE_FAULTS ? &own->faults
                                                    : &own->handling;
    if (!*slot || change->detail != DETAIL_LINK)
        *slot = change;
    Change **load = &index->by_module[handler->to].load[up];
    if (fabs(change->load) > (*load ? fabs((*load)->load) : 0))
        *load = change;
    if (!handler->waiter.leader || handler->waiter.leader == handler || slot == &own->faults)
        return;
    Change **awaited = &index->by_handler[handler->waiter.leader->index].awaited[up];
    const bool is_delay = !change_is_of_traffic(change);
    const bool was_delay = *awaited && !change_is_of_traffic(*awaited);
    if (!*awaited || is_delay > was_delay ||
        (is_delay == was_delay && change->weight > (*awaited)->weight))
        *awaited = change;
}

/* Refuses a cause that would close a circle, or is less sure than its effect. */
static bool blame(Change *change, Change *cause)
{
    if (!cause || (cause->tentative && !change->tentative))
        return false;
    unsigned depth = 0;
    for (const Change *above = cause; above; above = above->cause) {
        if (above == change || ++depth > DEEPEST_EFFECT)
            return false;
    }
    change->cause = cause;
    return true;
}

/* Messages come more or less often because those that cause them do, or are stuck or dropped. */
static void explain_traffic(const Index *index, Change *change)
{
    const bool up = rises(index->pairing, change);
    const bool is_whole = change->kind < CHANGE_COUNT;
    const Handler *ancestor = change->handler->parent.leader;
    for (int i = 0; ancestor && i < FARTHEST_ANCESTOR; i++, ancestor = ancestor->parent.leader) {
        const HandlerChanges *above = &index->by_handler[ancestor->index];
        if (above->traffic && rises(index->pairing, above->traffic) == up &&
            (!is_whole || above->traffic->kind == change->kind) && blame(change, above->traffic))
            return;
        Change *const hindrances[] = {above->faults, above->queue};
        for (size_t j = 0; !is_whole && j < G_N_ELEMENTS(hindrances); j++) {
            if (hindrances[j] && change_rises(hindrances[j]) != up && blame(change, hindrances[j]))
                return;
        }
    }
}

/* A queue changes with its module's load, or else with the spacing of what comes from upstream. */
static void explain_queue(const Index *index, Change *change)
{
    const bool up = change_rises(change);
    if (blame(change, index->by_module[change->handler->to].load[up]))
        return;
    const Handler *ancestor = change->handler->parent.leader;
    for (int i = 0; ancestor && i < FARTHEST_ANCESTOR; i++, ancestor = ancestor->parent.leader) {
        const HandlerChanges *above = &index->by_handler[ancestor->index];
        if (blame(change, above->handling) || blame(change, above->queue))
            return;
    }
}

static void explain_handling(const Index *index, Change *change)
{
    const uint32_t *waits = change->handler->waits;
    Change *awaited = index->by_handler[change->handler->index].awaited[change_rises(change)];
    if (!awaited ||
        (change->detail != DETAIL_WAITS && (waits[SIDE_OLD] == 0) == (waits[SIDE_NEW] == 0)))
        return;
    /* What has such an effect is no accident. */
    awaited->tentative = false;
    blame(change, awaited);
}

static void find_causes(const Pairing *pairing, GPtrArray *changes)
{
    g_autofree HandlerChanges *by_handler = g_new0(HandlerChanges, pairing->handlers->len);
    g_autofree ModuleChanges *by_module = g_new0(ModuleChanges, symbols_count(pairing->names) + 1);
    const Index index = {pairing, by_handler, by_module};
    for (guint i = 0; i < changes->len; i++) {
        Change *change = changes->pdata[i];
        change->weight = own_weight(pairing, change);
        index_change(&index, change);
    }
    for (guint i = 0; i < changes->len; i++) {
        Change *change = changes->pdata[i];
        if (change_is_of_traffic(change))
            explain_traffic(&index, change);
        else if (change->kind == CHANGE_HANDLING)
            explain_handling(&index, change);
        else if (change->kind == CHANGE_QUEUE)
            explain_queue(&index, change);
        else
            blame(change, by_module[change->handler->to].load[change_rises(change)]);
    }
}

static bool is_idle_wait(const Pairing *pairing, const Change *change)
{
    const double factor = factor_of(pairing, change);
    return change->detail == DETAIL_WAITS && !change->cause &&
           fmax(factor, 1 / factor) < LEAST_UNEXPLAINED_FACTOR;
}

static int weightier_first(const void *a, const void *b)
{
    const Change *first = *(Change *const *)a;
    const Change *second = *(Change *const *)b;
    if (first->tentative != second->tentative)
        return first->tentative - second->tentative;
    return (first->weight < second->weight) - (first->weight > second->weight);
}

static void add_up_weights(GPtrArray *changes)
{
    g_autofree double *own = g_new(double, changes->len + 1);
    for (guint i = 0; i < changes->len; i++)
        own[i] = ((const Change *)changes->pdata[i])->weight;
    for (guint i = 0; i < changes->len; i++) {
        for (Change *above = ((Change *)changes->pdata[i])->cause; above; above = above->cause)
            above->weight += own[i];
    }
}

/* Numbers the changes as an outline; those left out keep the number 0. */
static void number_in_outline(const Pairing *pairing, GPtrArray *changes)
{
    g_autoptr(GHashTable) effects =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    GSList *pending = NULL;
    for (guint i = changes->len; i-- > 0;) {
        Change *change = changes->pdata[i];
        GSList *siblings = g_hash_table_lookup(effects, change->cause);
        g_hash_table_steal(effects, change->cause);
        if (change->cause)
            g_hash_table_insert(effects, change->cause, g_slist_prepend(siblings, change));
        else if (!is_idle_wait(pairing, change) || g_hash_table_contains(effects, change))
            pending = g_slist_prepend(pending, change);
    }
    for (uint32_t number = 1; pending; number++) {
        Change *change = pending->data;
        change->number = number;
        change->depth = change->cause ? change->cause->depth + 1 : 0;
        pending = g_slist_concat(g_slist_copy(g_hash_table_lookup(effects, change)),
                                 g_slist_delete_link(pending, pending));
    }
}

static int by_number(const void *a, const void *b)
{
    const uint32_t first = (*(Change *const *)a)->number - 1;
    const uint32_t second = (*(Change *const *)b)->number - 1;
    return (first > second) - (first < second);
}

void order_changes(const Pairing *pairing, GPtrArray *changes)
{
    find_causes(pairing, changes);
    add_up_weights(changes);
    g_ptr_array_sort(changes, weightier_first);
    number_in_outline(pairing, changes);
    g_ptr_array_sort(changes, by_number);
    while (changes->len > 0 && ((Change *)changes->pdata[changes->len - 1])->number == 0)
        g_ptr_array_remove_index(changes, changes->len - 1);
}
