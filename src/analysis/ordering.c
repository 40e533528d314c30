#include "analysis/ordering.h"

const char *const sort_key_names[] = {
    [KEY_LINE] = "line", [KEY_SENT] = "sent",       [KEY_NAME] = "name",
    [KEY_FROM] = "from", [KEY_TO] = "to",           [KEY_QUEUED] = "queued",
    [KEY_TOOK] = "took", [KEY_OUTCOME] = "outcome", NULL};

typedef struct {
    int64_t value;
    DeliveryId id;
} Keyed;

static int compare_keyed(const void *a, const void *b)
{
    return (((const Keyed *)a)->value > ((const Keyed *)b)->value) -
           (((const Keyed *)a)->value < ((const Keyed *)b)->value);
}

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

GArray *deliveries_in_order(const Run *run, const Bitset *chosen, SortKey key, bool decreasing)
{
    GArray *ids =
        g_array_sized_new(FALSE, FALSE, sizeof(DeliveryId), bitset_count_below(chosen, BITSET_END));
    g_array_set_size(ids, bitset_count_below(chosen, BITSET_END));
    guint count = 0;
    BITSET_FOR_EACH (id, chosen)
        g_array_index(ids, DeliveryId, count++) = id;
    if (key == KEY_LINE && !decreasing && !run->deliveries.out_of_line_order)
        return ids;
    g_autofree int64_t *ranks = alphabetical_ranks(run);
    g_autoptr(GArray) keyed =
        g_array_set_size(g_array_sized_new(FALSE, FALSE, sizeof(Keyed), count), count);
    for (guint i = 0; i < count; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        const int64_t value = value_of(run, id, key, ranks);
        g_array_index(keyed, Keyed, i) =
            (Keyed){value == NANOS_UNKNOWN ? INT64_MAX : value * (decreasing ? -1 : 1), id};
    }
    g_array_sort(keyed, compare_keyed);
    for (guint i = 0; i < count; i++)
        g_array_index(ids, DeliveryId, i) = g_array_index(keyed, Keyed, i).id;
    return ids;
}
