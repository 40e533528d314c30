/* A query, checked and ready to be tried on the deliveries of one run. docs/queries.md has the
 * language. */
#pragma once

#include "model/run.h"
#include "query/sieve.h"
#include "query/syntax.h"

typedef struct Query Query;

/* Borrows the run. On a mistake, `where` (which may be NULL) gets its place in the text. */
Query *query_new(const Run *run, const char *text, QuerySpan *where, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Also match the messages with exactly these names, however many they are. */
void query_add_names(Query *query, const char *const *names);

/* Call after the run has grown and before trying deliveries, on the thread that owns it. */
void query_prepare(Query *query);

/* What one thread needs to try deliveries against one query. */
typedef struct {
    LineReader *lines;
    Sieve *sieve;
    GString *payload, *scratch;
    GString *plain; /* text whose escapes are undone */
    DeliveryId payload_of;
    GError *error; /* why a payload could not be read */
} QueryContext;

QueryContext query_context_new(const Run *run);
void query_context_clear(QueryContext *context);

bool query_matches(const Query *query, DeliveryId id, QueryContext *context);

/* Tells a delivery that does not match from one that lacks what the query asks about: a time, a
 * payload, or its end. */
typedef enum { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;
Truth query_truth(const Query *query, DeliveryId id, QueryContext *context);

/* Like query_matches, but ignoring the terms that give the query its time bounds. */
bool query_matches_at_any_time(const Query *query, DeliveryId id, QueryContext *context);

/* False if its terms on names and modules rule out all deliveries of the route. */
bool query_admits_route(const Query *query, RouteId route);

/* Whether trying a delivery may read the log's text, which is far slower than the rest. */
bool query_reads_payloads(const Query *query);

/* The times of sending outside which nothing can match. */
Interval query_time_bounds(const Query *query);

/* The name of each field in turn, then NULL. */
const char *query_field_name(size_t index);
