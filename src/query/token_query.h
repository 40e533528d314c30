/* The query language, applied to a plan's tokens. */
#pragma once

#include "analysis/plan/playhead.h"
#include "query/syntax.h"

typedef enum {
    SUBJECT_ANY, /* it has only bare words */
    SUBJECT_DELIVERIES,
    SUBJECT_TOKENS,
} QuerySubject;

/* Goes by the fields that it names. One with a mistake in its syntax is about deliveries. */
QuerySubject query_subject(const char *text);

/* Whether a search of this run for the query gives tokens rather than deliveries. */
bool query_lists_tokens(const Run *run, const char *text);

/* Notes any mistake in a query about tokens in the syntax. Returns whether it is such a query. */
bool token_query_check(QuerySyntax *syntax);

/* The tokens that match at the playhead; none for a query about deliveries, or with a mistake. The
 * caller clears the set. */
Bitset token_query_run(const Playhead *playhead, const char *text);

/* The name of each field in turn, then NULL. */
const char *token_query_field_name(size_t index);
