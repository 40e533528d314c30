#include "analysis/sending_order.h"

#include "analysis/agenda.h"
#include "base/bitset.h"

/* Stretches join the merge this many ids at a time, and only when their time has come. */
enum { BATCH_SIZE = 64 };

struct SendingOrder {
    const Deliveries *all;
    DeliveryId first, last;
    Bitset begins_stretch; /* counted from `first` */
    guint batch_count, next_batch;
    Nanos *earliest; /* of the stretches that begin in each batch or after it */
    GArray *merging; /* an agenda with the next delivery of each stretch */
};

static Nanos sent_at(const SendingOrder *order, DeliveryId id)
{
    return delivery_position(order->all, id, STAGE_SENT);
}

SendingOrder *sending_order_new(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    const guint batch_count = (deliveries_kept(all) + BATCH_SIZE - 1) / BATCH_SIZE;
    SendingOrder *order = g_new(SendingOrder, 1);
    *order = (SendingOrder){
        .all = all,
        .first = all->forgotten + 1,
        .last = all->count,
        .batch_count = batch_count,
        .earliest = g_new0(Nanos, batch_count),
        .merging = agenda_new(),
    };
    Nanos earliest = NANOS_FOREVER;
    for (DeliveryId id = order->last; id >= order->first; id--) {
        const Nanos sent = sent_at(order, id);
        if (id == order->first || sent < sent_at(order, id - 1)) {
            bitset_put(&order->begins_stretch, id - order->first, true);
            earliest = MIN(earliest, sent);
        }
        order->earliest[(id - order->first) / BATCH_SIZE] = earliest;
    }
    return order;
}

void sending_order_free(SendingOrder *order)
{
    bitset_clear(&order->begins_stretch);
    g_free(order->earliest);
    g_array_unref(order->merging);
    g_free(order);
}

static void merge_in(SendingOrder *order, DeliveryId id, bool begins_stretch)
{
    if (id <= order->last &&
        bitset_has(&order->begins_stretch, id - order->first) == begins_stretch)
        agenda_add(order->merging, (AgendaEntry){sent_at(order, id), id});
}

DeliveryId sending_order_next(SendingOrder *order)
{
    for (;; order->next_batch++) {
        const Nanos waiting = order->next_batch < order->batch_count
                                  ? order->earliest[order->next_batch]
                                  : NANOS_FOREVER;
        const DeliveryId id =
            agenda_take(order->merging, waiting == NANOS_UNKNOWN ? waiting : waiting - 1);
        if (id != DELIVERY_NONE)
            merge_in(order, id + 1, false);
        if (id != DELIVERY_NONE || order->next_batch == order->batch_count)
            return id;
        for (guint i = 0; i < BATCH_SIZE; i++)
            merge_in(order, order->first + order->next_batch * BATCH_SIZE + i, true);
    }
}

GArray *run_sending_order(const Run *run)
{
    if (run->in_time_order)
        return NULL;
    g_autoptr(SendingOrder) order = sending_order_new(run);
    GArray *ids = g_array_sized_new(FALSE, FALSE, sizeof(DeliveryId), deliveries_kept(order->all));
    for (DeliveryId id; (id = sending_order_next(order)) != DELIVERY_NONE;)
        g_array_append_val(ids, id);
    return ids;
}
