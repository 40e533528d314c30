/* The deliveries of each route, so that a query for a few messages need not try all the others. */
#pragma once

#include "query/query.h"

typedef struct RouteIndex RouteIndex;

/* Of the run as it is now, which it borrows. */
RouteIndex *route_index_new(const Run *run);
void route_index_free(RouteIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RouteIndex, route_index_free)

/* How many deliveries the query's names and modules leave to be tried. It must be prepared. */
uint32_t route_index_candidates(const RouteIndex *index, const Query *query);

/* An array of the ids that match a prepared query which reads no payloads, rising. */
GArray *route_index_find(const RouteIndex *index, const Query *query);
