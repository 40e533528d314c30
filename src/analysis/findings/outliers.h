/* Tells values that stand apart from the mere tail of a distribution. */
#pragma once

#include <stddef.h>

typedef struct {
    double least;  /* smaller values are never outliers */
    double grain;  /* the resolution of the values */
    size_t most;   /* more than this many are routine; at most OUTLIER_LIMIT counts */
    double chance; /* of finding any among values that belong together */
} OutlierTest;

enum { OUTLIER_LIMIT = 40 };

/* The least value that is an outlier, or INFINITY. */
double outlier_threshold(const double *values, size_t count, OutlierTest test);

/* Leaves the values as they are, and looks at an even sample if there are many. */
double median_of(const double *values, size_t count);
