/* Statements about a row of observations: constants, sets, ranges and relations. */
#pragma once

#include "energy/observations.h"

typedef enum {
    PREDICATE_ONE_OF,    /* x is one of `values` */
    PREDICATE_RANGE,     /* low ≤ x ≤ high; either may be infinite */
    PREDICATE_NOT_ABOVE, /* x ≤ y */
    PREDICATE_BELOW,     /* x < y */
    PREDICATE_LINEAR,    /* x = slope y + offset */
} PredicateKind;

enum { PREDICATE_SET_LIMIT = 12 };

typedef struct {
    PredicateKind kind;
    const Variable *x, *y;
    double low, high, slope, offset;
    guint value_count;
    Symbol values[PREDICATE_SET_LIMIT];
} Predicate;

/* Whether the row has the variables at all. */
bool predicate_applies(const Predicate *predicate, guint row);
bool predicate_holds(const Predicate *predicate, guint row);
void predicate_describe(const Predicate *predicate, const Observations *seen, GString *out);
