#include "energy/lars.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* What must be left of a unit vector, squared, beside the active terms. */
#define LEAST_INDEPENDENCE 1e-10
#define LEAST_CORRELATION 1e-10
#define NO_TERM SIZE_MAX

typedef enum { TERM_FREE, TERM_ACTIVE, TERM_UNUSABLE } TermState;

struct Lars {
    LarsVariant variant;
    gsl_matrix *terms;
    gsl_matrix *factor; /* the lower Cholesky factor of the active terms' Gram matrix */
    gsl_vector *lengths, *residual, *coefficients, *correlations;
    gsl_vector *direction; /* by term: leads to the least squares fit of the active ones */
    gsl_vector *movement;  /* the same, by observation */
    TermState *states;
    GArray *active;
    size_t entering, leaving;
    double total; /* the length of the centred response */
    double fit;   /* R² at the end of `direction` */
    double taken; /* the share of `direction` that has been gone */
};

/* Returns the length after centring, or 0 for a constant. */
static double centre(gsl_vector *vector)
{
    const double before = gsl_blas_dnrm2(vector);
    gsl_vector_add_constant(vector, -gsl_stats_mean(vector->data, vector->stride, vector->size));
    const double length = gsl_blas_dnrm2(vector);
    return length > before * LEAST_CORRELATION ? length : 0;
}

static void correlate(Lars *lars)
{
    gsl_blas_dgemv(CblasNoTrans, 1, lars->terms, lars->residual, 0, lars->correlations);
}

Lars *lars_new(const gsl_matrix *terms, const gsl_vector *response, LarsVariant variant)
{
    const size_t count = terms->size1;
    const size_t most = MIN(count, response->size) + 1;
    Lars *lars = g_new(Lars, 1);
    *lars = (Lars){.variant = variant,
                   .terms = gsl_matrix_alloc(count, response->size),
                   .factor = gsl_matrix_calloc(most, most),
                   .lengths = gsl_vector_alloc(count),
                   .residual = gsl_vector_alloc(response->size),
                   .coefficients = gsl_vector_calloc(count),
                   .correlations = gsl_vector_alloc(count),
                   .direction = gsl_vector_calloc(count),
                   .movement = gsl_vector_alloc(response->size),
                   .states = g_new(TermState, count),
                   .active = g_array_new(FALSE, FALSE, sizeof(size_t)),
                   .entering = NO_TERM,
                   .leaving = NO_TERM};
    gsl_matrix_memcpy(lars->terms, terms);
    gsl_vector_memcpy(lars->residual, response);
    lars->total = centre(lars->residual);
    for (size_t term = 0; term < count; term++) {
        gsl_vector_view row = gsl_matrix_row(lars->terms, term);
        const double length = centre(&row.vector);
        gsl_vector_set(lars->lengths, term, length);
        gsl_vector_scale(&row.vector, length > 0 ? 1 / length : 0);
        lars->states[term] = length > 0 ? TERM_FREE : TERM_UNUSABLE;
    }
    correlate(lars);
    const size_t best = gsl_blas_idamax(lars->correlations);
    if (lars->total > 0 &&
        fabs(gsl_vector_get(lars->correlations, best)) > LEAST_CORRELATION * lars->total)
        lars->entering = best;
    return lars;
}

void lars_free(Lars *lars)
{
    gsl_matrix_free(lars->terms);
    gsl_matrix_free(lars->factor);
    gsl_vector *vectors[] = {lars->lengths,      lars->residual,  lars->coefficients,
                             lars->correlations, lars->direction, lars->movement};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        gsl_vector_free(vectors[i]);
    g_free(lars->states);
    g_array_unref(lars->active);
    g_free(lars);
}

static size_t active_term(const Lars *lars, size_t index)
{
    return g_array_index(lars->active, size_t, index);
}

static double product(const Lars *lars, size_t term, const gsl_vector *vector)
{
    const gsl_vector_const_view row = gsl_matrix_const_row(lars->terms, term);
    double result = 0;
    gsl_blas_ddot(&row.vector, vector, &result);
    return result;
}

/* Writes the factor's row for a term that follows `count` active ones. False if it depends on
 * them. */
static bool extend_factor(Lars *lars, size_t count, size_t term)
{
    const gsl_vector_view own = gsl_matrix_row(lars->terms, term);
    double left = 1;
    if (count > 0) {
        gsl_vector_view row = gsl_matrix_subrow(lars->factor, count, 0, count);
        const gsl_matrix_view known = gsl_matrix_submatrix(lars->factor, 0, 0, count, count);
        for (size_t i = 0; i < count; i++)
            gsl_vector_set(&row.vector, i, product(lars, active_term(lars, i), &own.vector));
        gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &known.matrix, &row.vector);
        left -= pow(gsl_blas_dnrm2(&row.vector), 2);
    }
    gsl_matrix_set(lars->factor, count, count, sqrt(MAX(left, 0)));
    return left > LEAST_INDEPENDENCE && count + 1 < lars->residual->size;
}

static void change_active(Lars *lars)
{
    if (lars->entering != NO_TERM) {
        extend_factor(lars, lars->active->len, lars->entering);
        lars->states[lars->entering] = TERM_ACTIVE;
        g_array_append_val(lars->active, lars->entering);
        return;
    }
    guint kept = 0;
    for (guint i = 0; i < lars->active->len; i++) {
        const size_t term = active_term(lars, i);
        if (term == lars->leaving)
            continue;
        extend_factor(lars, kept, term);
        g_array_index(lars->active, size_t, kept++) = term;
    }
    g_array_set_size(lars->active, kept);
    for (size_t term = 0; term < lars->lengths->size; term++) {
        const bool may_return = term == lars->leaving || lars->states[term] == TERM_UNUSABLE;
        if (may_return && gsl_vector_get(lars->lengths, term) > 0)
            lars->states[term] = TERM_FREE;
    }
}

/* Toward the least squares fit, all active correlations shrink alike: the equiangular way. */
static void aim(Lars *lars)
{
    const size_t count = lars->active->len;
    g_autofree double *weights = g_new(double, count);
    gsl_vector_view solution = gsl_vector_view_array(weights, count);
    const gsl_matrix_view factor = gsl_matrix_submatrix(lars->factor, 0, 0, count, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = gsl_vector_get(lars->correlations, active_term(lars, i));
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &factor.matrix, &solution.vector);
    gsl_blas_dtrsv(CblasLower, CblasTrans, CblasNonUnit, &factor.matrix, &solution.vector);
    gsl_vector_set_zero(lars->direction);
    for (size_t i = 0; i < count; i++)
        gsl_vector_set(lars->direction, active_term(lars, i), weights[i]);
    gsl_blas_dgemv(CblasTrans, 1, lars->terms, lars->direction, 0, lars->movement);
    const double left =
        pow(gsl_blas_dnrm2(lars->residual), 2) - pow(gsl_blas_dnrm2(lars->movement), 2);
    lars->fit = 1 - MAX(left, 0) / pow(lars->total, 2);
}

/* The share of the way at which a free term is as correlated as the active ones. */
static double share_until_tie(const Lars *lars, size_t term, double greatest)
{
    const double correlation = gsl_vector_get(lars->correlations, term);
    const double loss = product(lars, term, lars->movement);
    double share = INFINITY;
    for (int sign = -1; sign <= 1; sign += 2) {
        const double closing = greatest - sign * loss;
        if (closing > LEAST_CORRELATION * greatest)
            share = MIN(share, MAX(greatest - sign * correlation, 0) / closing);
    }
    return share;
}

static double find_next_knot(Lars *lars)
{
    const double greatest = fabs(gsl_vector_get(lars->correlations, active_term(lars, 0)));
    double nearest = 1 - LEAST_CORRELATION;
    lars->entering = lars->leaving = NO_TERM;
    for (size_t term = 0; term < lars->lengths->size; term++) {
        double share = INFINITY;
        if (lars->states[term] == TERM_FREE)
            share = share_until_tie(lars, term, greatest);
        const double coefficient = gsl_vector_get(lars->coefficients, term);
        const double slope = gsl_vector_get(lars->direction, term);
        if (lars->variant == LARS_LASSO && coefficient * slope < 0)
            share = -coefficient / slope;
        if (share >= nearest)
            continue;
        const bool leaves = lars->states[term] == TERM_ACTIVE;
        if (!leaves && !extend_factor(lars, lars->active->len, term)) {
            lars->states[term] = TERM_UNUSABLE;
            continue;
        }
        nearest = share;
        lars->entering = leaves ? NO_TERM : term;
        lars->leaving = leaves ? term : NO_TERM;
    }
    return lars->entering == NO_TERM && lars->leaving == NO_TERM ? 1 : nearest;
}

bool lars_step(Lars *lars)
{
    if (lars->entering == NO_TERM && lars->leaving == NO_TERM)
        return false;
    change_active(lars);
    aim(lars);
    lars->taken = find_next_knot(lars);
    gsl_blas_daxpy(lars->taken, lars->direction, lars->coefficients);
    gsl_blas_daxpy(-lars->taken, lars->movement, lars->residual);
    if (lars->leaving != NO_TERM)
        gsl_vector_set(lars->coefficients, lars->leaving, 0);
    correlate(lars);
    return true;
}

const gsl_vector *lars_coefficients(const Lars *lars)
{
    return lars->coefficients;
}

const GArray *lars_active(const Lars *lars)
{
    return lars->active;
}

double lars_refit(const Lars *lars, gsl_vector *coefficients)
{
    gsl_vector_memcpy(coefficients, lars->coefficients);
    gsl_blas_daxpy(1 - lars->taken, lars->direction, coefficients);
    for (guint i = 0; i < lars->active->len; i++) {
        const size_t term = active_term(lars, i);
        *gsl_vector_ptr(coefficients, term) /= gsl_vector_get(lars->lengths, term);
    }
    return lars->fit;
}
