#include "analysis/flow.h"

#include "analysis/spans.h"
#include "base/bisect.h"
#include "base/time_sort.h"

GArray *flow_causes(const Run *run, DeliveryId id)
{
    guint count = 0;
    for (DeliveryId cause = id; cause != DELIVERY_NONE;
         cause = delivery_parent(&run->deliveries, cause))
        count++;
    GArray *hops = g_array_set_size(g_array_sized_new(FALSE, FALSE, sizeof(Hop), count), count);
    for (; count-- > 0; id = delivery_parent(&run->deliveries, id))
        *hop_at(hops, count) = (Hop){id, count};
    return hops;
}

DeliveryId flow_origin(const Run *run, DeliveryId id)
{
    while (delivery_parent(&run->deliveries, id) != DELIVERY_NONE)
        id = delivery_parent(&run->deliveries, id);
    return id;
}

/* Effects are in the order of their ids, and a parent is mostly among the last few. */
static guint index_of(const GArray *effects, DeliveryId id)
{
    guint high = effects->len - 1;
    guint low = high;
    for (guint step = 1; hop_at(effects, low)->id > id; step *= 2) {
        high = low;
        low -= MIN(step, low);
    }
    while (hop_at(effects, low)->id != id) {
        const guint middle = high - (high - low) / 2;
        if (hop_at(effects, middle)->id <= id)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

GArray *flow_effects(const Run *run, DeliveryId id, guint limit)
{
    const Deliveries *all = &run->deliveries;
    const DeliveryId root = id;
    g_auto(Bitset) members = {0};
    GArray *hops = g_array_new(FALSE, FALSE, sizeof(Hop));
    g_array_append_vals(hops, &(Hop){root, 0}, 1);
    bitset_put(&members, 0, true);
    for (DeliveryId latest = root;
         hops->len < limit && (id = deliveries_skip_younger(all, id + 1, latest)) <= all->count;) {
        const DeliveryId parent = delivery_parent(all, id);
        if (parent < root || !bitset_has(&members, parent - root))
            continue;
        const Hop hop = {id, hop_at(hops, index_of(hops, parent))->depth + 1};
        g_array_append_val(hops, hop);
        bitset_put(&members, id - root, true);
        latest = id;
    }
    return hops;
}

GArray *flow_as_outline(const Run *run, const GArray *effects)
{
    const guint count = effects->len;
    g_autofree guint *parents = g_new0(guint, count);
    g_autofree guint *sizes = g_new0(guint, count);
    g_autofree guint *next_free = g_new0(guint, count);
    GArray earlier = *effects;
    for (guint i = count; i-- > 1;) {
        earlier.len = i;
        parents[i] = index_of(&earlier, delivery_parent(&run->deliveries, hop_at(effects, i)->id));
        sizes[parents[i]] += ++sizes[i];
    }
    GArray *outline = g_array_set_size(g_array_sized_new(FALSE, FALSE, sizeof(Hop), count), count);
    for (guint i = 0; i < count; i++) {
        const guint place = i == 0 ? 0 : next_free[parents[i]];
        if (i > 0)
            next_free[parents[i]] += sizes[i];
        next_free[i] = place + 1;
        *hop_at(outline, place) = *hop_at(effects, i);
    }
    return outline;
}

/* The deliveries that may have been sent while a handler ran, as far as the order of the run tells.
 */
typedef struct {
    DeliveryId first, end;
} Candidates;

static Candidates sent_during(const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    const LineNumber started = delivery_line(all, id, STAGE_STARTED);
    const LineNumber ended = delivery_line(all, id, STAGE_ENDED);
    if (all->out_of_line_order || ended <= started)
        return (Candidates){id + 1, all->count + 1};
    return (Candidates){MAX(id + 1, deliveries_first_sent_after(all, started)),
                        deliveries_first_sent_after(all, ended - 1)};
}

static bool is_awaited(const Run *run, DeliveryId id)
{
    return run_route(run, id)->expects_reply && span_blocks_sender(&run->deliveries, id);
}

/* How much of a handler's time the deliveries cover, from their times in `starts` to their ends. */
static Nanos time_covered(const Run *run, DeliveryId id, GArray *starts)
{
    const Nanos ended = run_time(run, id, STAGE_ENDED);
    Nanos until = run_time(run, id, STAGE_STARTED);
    Nanos covered = 0;
    time_sort(starts);
    for (guint i = 0; i < starts->len; i++) {
        const Dated part = g_array_index(starts, Dated, i);
        if (part.time == NANOS_UNKNOWN)
            continue;
        const Nanos start = MAX(part.time, until);
        until = MAX(MIN(run_time(run, part.item, STAGE_ENDED), ended), start);
        covered += until - start;
    }
    return covered;
}

static void add_sending(GArray *sends, const Run *run, DeliveryId query)
{
    g_array_append_vals(sends, &(Dated){run_time(run, query, STAGE_SENT), query}, 1);
}

static bool has_queries(const Run *run)
{
    for (RouteId id = 0; id < run->routes->len; id++) {
        if (g_array_index(run->routes, Route, id).expects_reply)
            return true;
    }
    return false;
}

static GArray *list_queries(const Run *run, DeliveryId id)
{
    const Deliveries *all = &run->deliveries;
    const Candidates sent = sent_during(run, id);
    GArray *sends = g_array_new(FALSE, FALSE, sizeof(Dated));
    if (sent.end > sent.first + run->routes->len && !has_queries(run))
        return sends;
    for (DeliveryId child = sent.first;
         (child = deliveries_skip_younger(all, child, id)) < sent.end; child++) {
        if (delivery_parent(all, child) == id && is_awaited(run, child))
            add_sending(sends, run, child);
    }
    return sends;
}

static bool has_duration(const Run *run, DeliveryId id)
{
    return run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED) != NANOS_UNKNOWN;
}

Nanos flow_blocked(const Run *run, DeliveryId id)
{
    if (!has_duration(run, id))
        return NANOS_UNKNOWN;
    g_autoptr(GArray) queries = list_queries(run, id);
    return time_covered(run, id, queries);
}

GArray *flow_awaited_queries(const Run *run)
{
    GArray *by_sender = g_array_new(FALSE, FALSE, sizeof(Dated));
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (is_awaited(run, id))
            g_array_append_vals(by_sender, &(Dated){delivery_parent(&run->deliveries, id), id}, 1);
    }
    time_sort(by_sender);
    return by_sender;
}

Nanos flow_blocked_among(const Run *run, const GArray *awaited, DeliveryId id)
{
    if (!has_duration(run, id))
        return NANOS_UNKNOWN;
    guint low = 0;
    BISECT(low, awaited->len, middle, g_array_index(awaited, Dated, middle).time < id);
    if (low == awaited->len || g_array_index(awaited, Dated, low).time != id)
        return 0;
    const Candidates sent = sent_during(run, id);
    g_autoptr(GArray) sends = g_array_new(FALSE, FALSE, sizeof(Dated));
    for (; low < awaited->len && g_array_index(awaited, Dated, low).time == id; low++) {
        const DeliveryId query = g_array_index(awaited, Dated, low).item;
        if (query >= sent.first && query < sent.end)
            add_sending(sends, run, query);
    }
    return time_covered(run, id, sends);
}

Nanos flow_own_time(const Run *run, DeliveryId id)
{
    const Nanos took = run_elapsed(run, id, STAGE_STARTED, STAGE_ENDED);
    if (took == NANOS_UNKNOWN)
        return NANOS_UNKNOWN;
    g_autoptr(GArray) parts = list_queries(run, id);
    for (DeliveryId inner = DELIVERY_NONE;
         (inner = deliveries_next_enclosed(&run->deliveries, id, inner)) != DELIVERY_NONE;)
        g_array_append_vals(parts, &(Dated){run_time(run, inner, STAGE_STARTED), inner}, 1);
    return took - time_covered(run, id, parts);
}
