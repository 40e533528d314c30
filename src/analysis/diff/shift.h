/* Whether a quantity lies at another level in one run than in the other, when successive values
 * depend on each other. */
#pragma once

#include "analysis/diff/pairing.h"

typedef struct {
    double value;   /* not negative */
    float progress; /* through its run; never goes back within a series */
    DeliveryId id;
} Observation;

typedef struct {
    double means[BOTH_SIDES];
    double chance; /* of such a shift between runs of one system; 1 if values are too few */
    DeliveryId
        examples[BOTH_SIDES]; /* typical of the runs, or of the only part where it is clear */
} Shift;

/* Takes arrays of Observation, neither empty. `grain` is the resolution of the values. */
Shift shift_between(GArray *const series[BOTH_SIDES], double grain);
