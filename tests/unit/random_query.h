/* Random queries, with their answers worked out the plain way and without the query language. */
#pragma once

#include "model/run.h"

typedef struct {
    GString *text;
    bool *matches; /* by id */
} RandomQuery;

/* Its values come from the run. Names the fields of the first delivery's message. */
RandomQuery random_query(Run *run, GRand *random);
void random_query_clear(RandomQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RandomQuery, random_query_clear)
