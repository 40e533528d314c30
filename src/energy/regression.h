/* A version's estimates, explained by how often each function is called. */
#pragma once

#include "energy/history.h"

typedef enum { GROWTH_LINEAR, GROWTH_LOG, GROWTH_LINEAR_LOG, GROWTH_SQUARE, GROWTH_COUNT } Growth;

typedef struct {
    const char *function;
    Growth growth;
    double coefficient;  /* joules */
    double contribution; /* joules in the average test */
} RegressionTerm;

typedef struct {
    const char *version;
    guint test_count;
    double adjusted_fit; /* R²; NAN without terms */
    double mean;         /* joules in the average test */
    GArray *terms;       /* of RegressionTerm */
    const char *caution; /* why not to trust it; or NULL */
} Regression;

const char *growth_name(Growth growth);

/* "43.6 nJ × c of same_name", interned. */
const char *regression_term_caption(const RegressionTerm *term);

/* `tests` are of TestHistory; those that the version lacks are passed over. */
Regression *regression_new(const GPtrArray *tests, const char *version, const CostModel *model);
void regression_free(Regression *regression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

/* The sum of a function's terms, which is stable where the choice among them is not. */
double regression_contribution(const Regression *regression, const char *function);

/* NULL if the term was not chosen. */
const RegressionTerm *regression_find(const Regression *regression, const RegressionTerm *like);
