#include "query/route_index.h"

#include "base/ids.h"

struct RouteIndex {
    const Run *run;
    guint route_count;
    uint32_t *starts; /* where each route's ids begin, and the last end */
    DeliveryId *ids;
};

RouteIndex *route_index_new(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    const RouteIndex index = {run, run->routes->len, g_new0(uint32_t, run->routes->len + 1),
                              g_new(DeliveryId, deliveries_kept(all) + 1)};
    FOR_EACH_DELIVERY (id, all)
        index.starts[delivery_route(all, id)]++;
    for (RouteId route = 1; route <= index.route_count; route++)
        index.starts[route] += index.starts[route - 1];
    for (DeliveryId id = all->count; id > all->forgotten; id--)
        index.ids[--index.starts[delivery_route(all, id)]] = id;
    return g_memdup2(&index, sizeof index);
}

void route_index_free(RouteIndex *index)
{
    g_free(index->starts);
    g_free(index->ids);
    g_free(index);
}

uint32_t route_index_candidates(const RouteIndex *index, const Query *query)
{
    uint32_t count = 0;
    for (RouteId route = 0; route < index->route_count; route++) {
        if (query_admits_route(query, route))
            count += index->starts[route + 1] - index->starts[route];
    }
    return count;
}

GArray *route_index_find(const RouteIndex *index, const Query *query)
{
    const Run *run = index->run;
    GArray *found = ids_new();
    QueryContext context = query_context_new(run);
    guint routes = 0;
    for (RouteId route = 0; route < index->route_count; route++) {
        if (!query_admits_route(query, route))
            continue;
        routes++;
        for (uint32_t i = index->starts[route]; i < index->starts[route + 1]; i++) {
            const DeliveryId id = index->ids[i];
            if (delivery_exists(&run->deliveries, id) && run_lists(run, id) &&
                query_matches(query, id, &context))
                g_array_append_val(found, id);
        }
    }
    query_context_clear(&context);
    if (routes > 1)
        ids_tidy(found);
    return found;
}
