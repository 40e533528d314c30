/* Least angle regression (Efron, Hastie, Johnstone and Tibshirani, 2004), a knot at a time. */
#pragma once

#include "base/text.h"

#include <gsl/gsl_matrix.h>

typedef enum { LARS_PLAIN, LARS_LASSO } LarsVariant;

typedef struct Lars Lars;

/* A row of `terms` is one predictor, and a column one observation. Both are copied. */
Lars *lars_new(const gsl_matrix *terms, const gsl_vector *response, LarsVariant variant);
void lars_free(Lars *lars);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lars, lars_free)

/* Moves to the next knot; false at the end of the path. Never takes a term that is constant or a
 * combination of those that it has. */
bool lars_step(Lars *lars);

/* At the knot, for predictors that are centred and scaled to unit length. */
const gsl_vector *lars_coefficients(const Lars *lars);

/* Of size_t: the terms in use, in the order in which they came. */
const GArray *lars_active(const Lars *lars);

/* Fits the terms in use by least squares, in the predictors' own units. Returns R². */
double lars_refit(const Lars *lars, gsl_vector *coefficients);
