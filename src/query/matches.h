/* The deliveries that match a query, kept up to date as the run grows. One thread, which uses all
 * processors for the work. */
#pragma once

#include "base/bitset.h"
#include "query/query.h"

typedef struct Matches Matches;

/* Borrows the run. Nothing matches until the first update. */
Matches *matches_new(const Run *run, const char *query, QuerySpan *where, GError **error);
Matches *matches_ref(Matches *matches);
void matches_unref(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_unref)

/* A copy of the matches so far, which updates leave as it is. Another thread may read its set. */
Matches *matches_freeze(Matches *matches);

/* Before the first update: also match the messages with exactly these names. */
void matches_add_names(Matches *matches, const char *const *names);

/* Rises whenever the set may have changed. */
uint64_t matches_version(const Matches *matches);

/* Works for some milliseconds, and returns whether there is more to do. */
bool matches_update(Matches *matches);

/* Updates until there is no more to do. Fails if a payload could not be read. */
bool matches_finish(Matches *matches, GError **error);

/* Likewise, but only until the set holds the first `count` in the order of the log. */
bool matches_find_first(Matches *matches, uint32_t count, GError **error);

/* The share of the run that has been tried. */
double matches_progress(const Matches *matches);

/* Why some payloads could not be tried, or NULL. */
const GError *matches_trouble(const Matches *matches);

const Bitset *matches_set(const Matches *matches);
uint32_t matches_count(const Matches *matches);
const Query *matches_query(const Matches *matches);

/* The same, ready to be tried on the run as it is now, whether or not the set is up to date. */
const Query *matches_prepared_query(Matches *matches);

/* The matches, and those that were sent too early to be but were still under way. The caller clears
 * the set. */
Bitset matches_sent_at_any_time(const Matches *matches);

/* Counts how often a delivery that had been tried turned out otherwise once it had ended. */
uint32_t matches_changes_of_mind(const Matches *matches);
