#include "analysis/ordering.h"

#include "base/progress.h"
#include "base/time_sort.h"

const char *const sort_key_names[] = {
    [KEY_LINE] = "line", [KEY_SENT] = "sent",       [KEY_NAME] = "name",
    [KEY_FROM] = "from", [KEY_TO] = "to",           [KEY_QUEUED] = "queued",
    [KEY_TOOK] = "took", [KEY_OUTCOME] = "outcome", NULL};

static int compare_symbols(const void *a, const void *b, void *run)
{
    return g_ascii_strcasecmp(run_text(run, *(const Symbol *)a).bytes,
                              run_text(run, *(const Symbol *)b).bytes);
}

static int64_t *alphabetical_ranks(const Run *run)
{
    const uint32_t count = symbols_count(run->symbols);
    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
    for (Symbol symbol = 1; symbol <= count; symbol++)
        g_array_append_val(symbols, symbol);
    g_array_sort_with_data(symbols, compare_symbols, (void *)run);
    int64_t *ranks = g_new(int64_t, count + 1);
    ranks[SYMBOL_NONE] = NANOS_UNKNOWN;
    for (uint32_t i = 0; i < count; i++)
        ranks[g_array_index(symbols, Symbol, i)] = i;
    return ranks;
}

static int64_t value_of(const Run *run, DeliveryId id, SortKey key, const int64_t *ranks)
{
    switch (key) {
    case KEY_SENT:
        return delivery_position(&run->deliveries, id, STAGE_SENT);
    case KEY_NAME:
        return ranks[run_route(run, id)->name];
    case KEY_FROM:
        return ranks[run_route(run, id)->from];
    case KEY_TO:
        return ranks[run_route(run, id)->to];
    case KEY_QUEUED:
        return run_queued(run, id);
    case KEY_TOOK:
        return run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED);
    case KEY_OUTCOME:
        return delivery_outcome(&run->deliveries, id);
    default:
        return run->deliveries.out_of_line_order ? delivery_line(&run->deliveries, id, STAGE_SENT)
                                                 : id;
    }
}

bool order_is_by_id(const Run *run, SortKey key, bool decreasing)
{
    return key == KEY_LINE && !decreasing && !run->deliveries.out_of_line_order;
}

GArray *deliveries_page(const Bitset *chosen, uint32_t first, uint32_t count)
{
    size_t word = 0;
    for (uint32_t members; word < chosen->word_count &&
                           (members = (uint32_t)__builtin_popcountll(chosen->words[word])) <= first;
         word++)
        first -= members;
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    for (DeliveryId id = bitset_next(chosen, NULL, (uint32_t)word * 64);
         id != BITSET_END && ids->len < count; id = bitset_next(chosen, NULL, id + 1)) {
        if (first > 0)
            first--;
        else
            g_array_append_val(ids, id);
    }
    return ids;
}

GArray *deliveries_in_order(const Run *run, const Bitset *chosen, SortKey key, bool decreasing)
{
    if (order_is_by_id(run, key, decreasing))
        return deliveries_listed(chosen);
    g_autofree int64_t *ranks = alphabetical_ranks(run);
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Dated));
    g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    progress_stage(0.5);
    BITSET_FOR_EACH (id, chosen) {
        if (!progress_report(id, run->deliveries.count))
            return g_steal_pointer(&unknown);
        const int64_t value =
            delivery_exists(&run->deliveries, id) ? value_of(run, id, key, ranks) : NANOS_UNKNOWN;
        if (value == NANOS_UNKNOWN)
            g_array_append_val(unknown, id);
        else
            g_array_append_vals(known, &(Dated){decreasing ? -value : value, id}, 1);
    }
    time_sort(known);
    GArray *ids = g_array_sized_new(FALSE, FALSE, sizeof(DeliveryId), known->len + unknown->len);
    g_array_set_size(ids, known->len);
    for (guint i = 0; i < known->len; i++)
        g_array_index(ids, DeliveryId, i) = g_array_index(known, Dated, i).item;
    return g_array_append_vals(ids, unknown->data, unknown->len);
}

/* The first that was sent at or after a position, in a run that is in time order. */
static DeliveryId first_sent_from(const Deliveries *all, Nanos position)
{
    DeliveryId low = all->forgotten + 1;
    for (DeliveryId high = all->count + 1; low < high;) {
        const DeliveryId middle = low + (high - low) / 2;
        if (delivery_position(all, middle, STAGE_SENT) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

DeliveryId delivery_sent_nearest(const Run *run, Nanos position)
{
    const Deliveries *all = &run->deliveries;
    DeliveryId first = all->forgotten + 1;
    DeliveryId last = all->count;
    if (run->in_time_order && first < last) {
        const DeliveryId after = first_sent_from(all, position);
        if (after > first)
            first = first_sent_from(all, delivery_position(all, after - 1, STAGE_SENT));
        last = MIN(after, last);
    }
    DeliveryId best = DELIVERY_NONE;
    Nanos least = NANOS_FOREVER;
    for (DeliveryId id = first; id <= last; id++) {
        const Nanos distance = ABS(delivery_position(all, id, STAGE_SENT) - position);
        best = distance < least ? id : best;
        least = MIN(least, distance);
    }
    return best;
}
