/* Whether two samples differ, and which of many such results to believe. */
#pragma once

#include <stddef.h>

typedef struct {
    /* The share of pairs in which the new value is the greater, with ties as halves. */
    double superiority;
    /* Two-sided: of a difference this great between samples of one distribution. */
    double chance;
} RankTest;

/* The Mann-Whitney test, with ties. The chance is exact for up to 40 values in all, and 1 if a
 * sample is empty or all values are equal. The samples need not be sorted, and are left alone. */
RankTest significance_rank_test(const double *old, size_t old_count, const double *new,
                                size_t new_count);

/* Holm's correction, in place: believing the chances that end up below p is wrong even once with
 * a chance of at most p, however the tests depend on each other. */
void significance_correct(double *chances, size_t count);
