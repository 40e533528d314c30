#include "analysis/passages.h"

#include "analysis/sending_order.h"
#include "base/time_sort.h"

static bool is_ordered_by_id(const Run *run, DeliveryId id)
{
    return run_source(run, run_route(run, id)->source)->orders_by_id;
}

bool passages_meet(const Run *run, DeliveryId first, DeliveryId second)
{
    const Deliveries *all = &run->deliveries;
    const Nanos arrived = delivery_position(all, first, STAGE_STARTED);
    return run_route(run, first)->to == run_route(run, second)->to && arrived != NANOS_UNKNOWN &&
           arrived == delivery_position(all, second, STAGE_STARTED) &&
           delivery_line(all, first, STAGE_STARTED) == delivery_line(all, second, STAGE_STARTED);
}

static GArray *ordered_arrivals(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    GArray *arrivals = g_array_sized_new(FALSE, FALSE, sizeof(Nanos), deliveries_kept(all));
    g_autofree DeliveryId *latest = g_new0(DeliveryId, symbols_count(run->symbols) + 1);
    FOR_EACH_DELIVERY (id, all) {
        Nanos arrived = delivery_position(all, id, STAGE_STARTED);
        DeliveryId *previous = &latest[run_route(run, id)->to];
        if (*previous != DELIVERY_NONE && is_ordered_by_id(run, id)) {
            const Nanos before = g_array_index(arrivals, Nanos, *previous - all->forgotten - 1);
            arrived = passages_meet(run, *previous, id) ? before : MAX(arrived, before + 1);
        }
        *previous = id;
        g_array_append_val(arrivals, arrived);
    }
    return arrivals;
}

Passages *passages_new(const Run *run)
{
    Passages *passages = g_atomic_rc_box_new(Passages);
    *passages = (Passages){.run = run, .first = run->deliveries.forgotten + 1};
    for (SourceId source = 0; source < run->sources->len && !passages->arrivals; source++) {
        if (run_source(run, source)->orders_by_id)
            passages->arrivals = ordered_arrivals(run);
    }
    return passages;
}

void passages_ref(Passages *passages)
{
    (void)g_atomic_rc_box_acquire(passages);
}

static void clear(void *data)
{
    Passages *passages = data;
    g_clear_pointer(&passages->arrivals, g_array_unref);
}

void passages_unref(Passages *passages)
{
    g_atomic_rc_box_release_full(passages, clear);
}

/* A live run may have grown since. */
static bool is_moved(const Passages *passages, DeliveryId id)
{
    return id >= passages->first && id - passages->first < passages->arrivals->len &&
           is_ordered_by_id(passages->run, id);
}

Passage passage_of_message(const Passages *passages, DeliveryId id)
{
    const Deliveries *all = &passages->run->deliveries;
    const Route *route = run_route(passages->run, id);
    Passage passage = {route->from, route->to, delivery_position(all, id, STAGE_SENT),
                       delivery_position(all, id, STAGE_STARTED)};
    if (!passages->arrivals)
        return passage;
    const DeliveryId sending = route->from == SYMBOL_NONE ? id : delivery_parent(all, id);
    if (is_moved(passages, sending))
        passage.left = g_array_index(passages->arrivals, Nanos, sending - passages->first);
    if (is_moved(passages, id))
        passage.arrived = g_array_index(passages->arrivals, Nanos, id - passages->first);
    return passage;
}

Passage passage_of_reply(const Run *run, DeliveryId id)
{
    const Route *route = run_route(run, id);
    const Nanos ended = delivery_position(&run->deliveries, id, STAGE_ENDED);
    return (Passage){route->to, route->from, ended, ended};
}

GArray *passages_leaving_order(const Passages *passages)
{
    if (!passages->arrivals)
        return run_sending_order(passages->run);
    g_autoptr(GArray) leavings = g_array_new(FALSE, FALSE, sizeof(Dated));
    FOR_EACH_DELIVERY (id, &passages->run->deliveries)
        g_array_append_vals(leavings, &(Dated){passage_of_message(passages, id).left, id}, 1);
    return time_sorted_items(leavings);
}
