#include "analysis/rules/events.h"

#include "base/bisect.h"
#include "base/ids.h"

DeliveryId event_origin(const Run *run, DeliveryId id, Stage stage)
{
    const DeliveryId send = delivery_send(&run->deliveries, id);
    return stage == STAGE_SENT && delivery_exists(&run->deliveries, send) ? send : id;
}

Event event_of(const Run *run, DeliveryId id, Stage stage)
{
    const DeliveryId origin = event_origin(run, id, stage);
    return (Event){delivery_position(&run->deliveries, origin, stage),
                   run_time(run, origin, stage),
                   delivery_line(&run->deliveries, origin, stage),
                   id,
                   KEY_IGNORED,
                   stage};
}

Events events_new(Stage stage, bool by_delivery)
{
    return (Events){stage, by_delivery, ids_new(),
                    .list = g_array_new(FALSE, FALSE, sizeof(Event))};
}

void events_clear(Events *events)
{
    g_array_unref(events->chosen);
    g_array_unref(events->list);
    g_clear_pointer(&events->by_key, g_array_unref);
    g_clear_pointer(&events->key_starts, g_array_unref);
}

/* A dropped or lost delivery ends, but its handling does not. */
static bool reaches(const Deliveries *all, DeliveryId id, Stage stage)
{
    const Outcome outcome = delivery_outcome(all, id);
    return delivery_position(all, id, stage) != NANOS_UNKNOWN &&
           (stage != STAGE_ENDED || (outcome != OUTCOME_DROPPED && outcome != OUTCOME_LOST));
}

/* What was sent before the range is not among the matches, but may be handled within it. */
static void choose_earlier_sendings(Events *events, const Run *run, const Query *query)
{
    QueryContext context = query_context_new(run);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!run_lists(run, id) &&
            delivery_position(&run->deliveries, id, events->stage) >= run->asked.start &&
            query_matches(query, id, &context))
            g_array_append_val(events->chosen, id);
    }
    ids_tidy(events->chosen);
    query_context_clear(&context);
}

static int compare_events(const void *a, const void *b)
{
    return event_compare(a, b);
}

void events_collect(Events *events, const Run *run, const Query *query, GArray *ids, Nanos end)
{
    const Deliveries *all = &run->deliveries;
    g_array_unref(events->chosen);
    events->chosen = ids;
    if (events->stage != STAGE_SENT && run->asked.start != NANOS_UNKNOWN)
        choose_earlier_sendings(events, run, query);
    g_array_set_size(events->list, ids->len);
    events->inferred = INFERRED_NOTHING;
    g_auto(Bitset) origins = {0};
    Event *list = &g_array_index(events->list, Event, 0);
    guint count = 0;
    bool in_order = true;
    for (guint i = 0; i < ids->len; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        if (!delivery_exists(all, id) || !reaches(all, id, events->stage))
            continue;
        const DeliveryId origin = events->by_delivery ? id : event_origin(run, id, events->stage);
        list[count] = event_of(run, id, events->stage);
        if (list[count].position > end || bitset_has(&origins, origin))
            continue;
        bitset_put(&origins, origin, true);
        events->inferred |= delivery_inferred(all, id);
        in_order = in_order && (count == 0 || event_compare(&list[count - 1], &list[count]) <= 0);
        count++;
    }
    g_array_set_size(events->list, count);
    if (!in_order)
        g_array_sort(events->list, compare_events);
}

static uint32_t *reset_numbers(GArray **numbers, guint count)
{
    g_clear_pointer(numbers, g_array_unref);
    *numbers = g_array_set_size(g_array_sized_new(TRUE, TRUE, sizeof(uint32_t), count), count);
    return &g_array_index(*numbers, uint32_t, 0);
}

void events_group(Events *events, const Run *run, const KeyTable *table, Symbols *keys)
{
    const guint count = events->list->len;
    for (guint i = 0; i < count; i++) {
        Event *event = &g_array_index(events->list, Event, i);
        const uint64_t hash = key_table_get(table, run, event->id);
        event->key = hash == 0 ? KEY_UNKNOWN
                               : symbols_intern(keys, (Text){(const char *)&hash, sizeof hash});
    }
    uint32_t *by_key = reset_numbers(&events->by_key, count);
    uint32_t *starts = reset_numbers(&events->key_starts, symbols_count(keys) + 2);
    for (guint i = 0; i < count; i++)
        starts[events_at(events, i)->key]++;
    for (guint key = 1; key < events->key_starts->len; key++)
        starts[key] += starts[key - 1];
    for (guint i = count; i > 0; i--)
        by_key[--starts[events_at(events, i - 1)->key]] = i - 1;
}

/* Some of the events, in order. */
typedef struct {
    const Events *events;
    const uint32_t *indexes; /* NULL for all */
    uint32_t count;
} Group;

static Group all_of(const Events *events)
{
    return (Group){events, NULL, events->list->len};
}

static Group group_of(const Events *events, Key key)
{
    if (!events->by_key)
        return all_of(events);
    if (key + 1 >= events->key_starts->len)
        return (Group){events, NULL, 0};
    const uint32_t *starts = &g_array_index(events->key_starts, uint32_t, key);
    return (Group){events, &g_array_index(events->by_key, uint32_t, starts[0]),
                   starts[1] - starts[0]};
}

static const Event *member(Group group, uint32_t index)
{
    return index < group.count
               ? events_at(group.events, group.indexes ? group.indexes[index] : index)
               : NULL;
}

static uint32_t rank_in(Group group, const Event *other, bool inclusive)
{
    uint32_t low = 0;
    BISECT(low, group.count, middle, event_compare(member(group, middle), other) < (int)inclusive);
    return low;
}

uint32_t events_rank(const Events *events, const Event *other, bool inclusive)
{
    return rank_in(all_of(events), other, inclusive);
}

static const Event *neighbour_in(Group group, const Event *other, bool after)
{
    return member(group, rank_in(group, other, after) - !after);
}

static const Event *neighbour(const Events *events, const Event *other, Key key, bool leniently,
                              bool after)
{
    if (key == KEY_UNKNOWN)
        return leniently ? neighbour_in(all_of(events), other, after) : NULL;
    const Event *sure = neighbour_in(group_of(events, key), other, after);
    const Event *unsure =
        leniently ? neighbour_in(group_of(events, KEY_UNKNOWN), other, after) : NULL;
    return unsure && (!sure || (unsure < sure) == after) ? unsure : sure;
}

const Event *events_next(const Events *events, const Event *other, Key key, bool leniently)
{
    return neighbour(events, other, key, leniently, true);
}

const Event *events_previous(const Events *events, const Event *other, Key key, bool leniently)
{
    return neighbour(events, other, key, leniently, false);
}
