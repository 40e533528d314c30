#include "analysis/ordering.h"

#include "analysis/agenda.h"
#include "base/bisect.h"
#include "base/ids.h"
#include "base/progress.h"
#include "base/time_sort.h"

const char *const sort_key_names[] = {
    [KEY_LINE] = "line", [KEY_SENT] = "sent",       [KEY_NAME] = "name",
    [KEY_FROM] = "from", [KEY_TO] = "to",           [KEY_QUEUED] = "queued",
    [KEY_TOOK] = "took", [KEY_OUTCOME] = "outcome", NULL};

/* Sorting a block at a time and then merging takes a quarter of the memory. */
enum { BLOCK_BITS = 16 };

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
    GArray *ids = ids_new();
    for (DeliveryId id = bitset_next(chosen, NULL, (uint32_t)word * 64);
         id != BITSET_END && ids->len < count; id = bitset_next(chosen, NULL, id + 1)) {
        if (first > 0)
            first--;
        else
            g_array_append_val(ids, id);
    }
    return ids;
}

typedef struct {
    const Run *run;
    SortKey key;
    bool decreasing;
    const int64_t *ranks;
} Sorter;

/* Lower ones come first. */
static int64_t rank_of(const Sorter *sorter, DeliveryId id)
{
    const int64_t value = delivery_exists(&sorter->run->deliveries, id)
                              ? value_of(sorter->run, id, sorter->key, sorter->ranks)
                              : NANOS_UNKNOWN;
    return value == NANOS_UNKNOWN ? NANOS_FOREVER : sorter->decreasing ? -value : value;
}

/* Sorts the ids of one block among themselves, and returns where the next block's begin. */
static guint sort_block(const Sorter *sorter, GArray *ids, guint first)
{
    DeliveryId *members = &g_array_index(ids, DeliveryId, first);
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(Dated));
    for (guint i = 0; first + i < ids->len && members[i] >> BLOCK_BITS == members[0] >> BLOCK_BITS;
         i++)
        g_array_append_vals(ranked, &(Dated){rank_of(sorter, members[i]), members[i]}, 1);
    time_sort(ranked);
    for (guint i = 0; i < ranked->len; i++)
        members[i] = g_array_index(ranked, Dated, i).item;
    return first + ranked->len;
}

GArray *deliveries_in_order(const Run *run, const Bitset *chosen, SortKey key, bool decreasing)
{
    g_autoptr(GArray) ids = deliveries_listed(chosen);
    if (order_is_by_id(run, key, decreasing))
        return g_steal_pointer(&ids);
    g_autofree int64_t *ranks = alphabetical_ranks(run);
    const Sorter sorter = {run, key, decreasing, ranks};
    g_autofree guint *heads = g_new(guint, (run->deliveries.count >> BLOCK_BITS) + 1);
    g_autoptr(GArray) lowest = agenda_new();
    progress_stage(0.5);
    for (guint first = 0, end; first < ids->len && progress_report(first, ids->len); first = end) {
        end = sort_block(&sorter, ids, first);
        const DeliveryId id = g_array_index(ids, DeliveryId, first);
        heads[id >> BLOCK_BITS] = first;
        agenda_add(lowest, (AgendaEntry){rank_of(&sorter, id), id});
    }
    GArray *merged = g_array_sized_new(FALSE, FALSE, sizeof(DeliveryId), ids->len);
    progress_stage(1);
    for (DeliveryId id; progress_report(merged->len, ids->len) &&
                        (id = agenda_take(lowest, NANOS_FOREVER)) != DELIVERY_NONE;) {
        g_array_append_val(merged, id);
        const guint head = ++heads[id >> BLOCK_BITS];
        const DeliveryId next =
            head < ids->len ? g_array_index(ids, DeliveryId, head) : DELIVERY_NONE;
        if (next != DELIVERY_NONE && next >> BLOCK_BITS == id >> BLOCK_BITS)
            agenda_add(lowest, (AgendaEntry){rank_of(&sorter, next), next});
    }
    return merged;
}

/* The first that was sent at or after a position, in a run that is in time order. */
static DeliveryId first_sent_from(const Deliveries *all, Nanos position)
{
    DeliveryId low = all->forgotten + 1;
    BISECT(low, all->count + 1, middle, delivery_position(all, middle, STAGE_SENT) < position);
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
