/* The compiled form of a query, shared by its compiler and its evaluator. */
#pragma once

#include "query/pattern.h"
#include "query/payload.h"
#include "query/query.h"
#include "readers/time_range.h"

/* Roughly from the cheapest to the dearest, which is the order in which they are tried. */
typedef enum {
    TEST_ROUTE,
    TEST_OUTCOME,
    TEST_INFERRED,
    TEST_ID,
    TEST_TIME,
    TEST_QUEUED,
    TEST_TOOK,
    TEST_LINE,
    TEST_DATA,
    TEST_DATA_FIELD,
    TEST_ALL,
    TEST_ANY,
    TEST_NOT,
} TestKind;

/* Bits for the parts of a route that a pattern is tried on. */
enum { PART_NAME = 1, PART_FROM = 2, PART_TO = 4, PART_KIND = 8, PART_FILE = 16 };

typedef struct {
    TestKind kind;
    bool reads_payloads;
    GPtrArray *children;
    Pattern *pattern;
    GHashTable *names; /* TEST_ROUTE: instead of a pattern */
    unsigned selector; /* route parts, a Stage, or the bits of the outcomes or inferred fields */
    GArray *by_route; /* TEST_ROUTE: a bool for each. TEST_DATA_FIELD: a FieldPath, empty if none */
    Relation relation;
    int64_t integer;
    TimeBound time;
    long double number;
    FieldName field;
} Test;

struct Query {
    const Run *run;
    Test *root;
};

void test_free(void *data);
