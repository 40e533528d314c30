/* Whether each test's estimate changed between two versions. */
#pragma once

#include "energy/history.h"

typedef enum { ENERGY_SAME, ENERGY_MORE, ENERGY_LESS, ENERGY_INCOMPARABLE } EnergyVerdict;
typedef enum { GROUP_GOOD, GROUP_BAD, GROUP_BETWEEN, GROUP_INCOMPARABLE } TestGroup;

typedef struct {
    const TestHistory *test;
    const Measurement *old, *new; /* NULL if not recorded */
    EnergyVerdict verdict;
    TestGroup group;
    double change;     /* 0.2 is 20% more; NAN if unknown */
    double chance;     /* that it is noise, corrected for the number of tests */
    const char *basis; /* how it was judged, or why it cannot be */
    CostModel model;   /* without a price for waiting where the waits differ only by noise */
    const char *note;  /* sentences on what else bears on the verdict; may be empty */
} TestComparison;

const char *energy_verdict_name(EnergyVerdict verdict);
const char *test_group_name(TestGroup group);

/* Of double: each run's estimate in joules. */
GArray *measurement_estimates(const Measurement *measurement, const CostModel *model);
double measurement_median(const Measurement *measurement, const CostModel *model);

/* Of TestComparison, in the order of the history's tests. With no `old`, each test is compared with
 * the last version before `new` that has it. */
GArray *compare_versions(const History *history, const char *old, const char *new);
