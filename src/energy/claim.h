/* Statements about a row of observations: constants, sets, ranges and relations. */
#pragma once

#include "energy/observations.h"

typedef enum {
    CLAIM_ONE_OF,    /* x is one of `values` */
    CLAIM_RANGE,     /* low ≤ x ≤ high; either may be infinite */
    CLAIM_NOT_ABOVE, /* x ≤ y */
    CLAIM_BELOW,     /* x < y */
    CLAIM_LINEAR,    /* x = slope y + offset */
} ClaimKind;

enum { CLAIM_SET_LIMIT = 12 };

typedef struct {
    ClaimKind kind;
    const Variable *x, *y;
    double low, high, slope, offset;
    guint value_count;
    Symbol values[CLAIM_SET_LIMIT];
} Claim;

/* Whether the row has the variables at all. */
bool claim_applies(const Claim *claim, guint row);
bool claim_holds(const Claim *claim, guint row);
void claim_describe(const Claim *claim, const Observations *seen, GString *out);
