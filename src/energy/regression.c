#include "energy/regression.h"

#include "energy/comparison.h"
#include "energy/lars.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define WANTED_FIT 0.95

enum { LEAST_TESTS = 6, TESTS_PER_TERM = 3, TERM_LIMIT = 20, TRUSTED_TESTS = 20 };

const char *growth_name(Growth growth)
{
    return (const char *[]){"c", "log c", "c log c", "c²"}[growth];
}

const char *regression_term_caption(const RegressionTerm *term)
{
    static const char *const units[] = {"pJ", "nJ", "µJ", "mJ", "J"};
    double size = term->coefficient * 1e12;
    size_t unit = 0;
    for (; fabs(size) >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        size /= 1000;
    return intern_printf("%.3g %s × %s of %s", size, units[unit], growth_name(term->growth),
                         term->function);
}

static double grown(Growth growth, double calls)
{
    const double logarithm = log(MAX(calls, 1));
    return (double[]){calls, logarithm, calls * logarithm, calls * calls}[growth];
}

/* Of Share. Functions with equal counts cannot be told apart, so the costliest comes first. */
static GArray *functions_of(const GPtrArray *measurements, const CostModel *model)
{
    g_autoptr(GHashTable) costs = shares_new();
    for (guint i = 0; i < measurements->len; i++) {
        const GPtrArray *functions = ((const Measurement *)measurements->pdata[i])->mean->functions;
        for (guint k = 0; k < functions->len; k++) {
            const Function *function = functions->pdata[k];
            shares_add(costs, function->name, "", cost_model_estimate(model, &function->costs));
        }
    }
    return shares_ranked(costs);
}

static gsl_matrix *tabulate(const GPtrArray *measurements, const GArray *functions)
{
    gsl_matrix *terms = gsl_matrix_alloc(functions->len * GROWTH_COUNT, measurements->len);
    for (size_t row = 0; row < terms->size1; row++) {
        const char *name = g_array_index(functions, Share, row / GROWTH_COUNT).name;
        for (guint i = 0; i < measurements->len; i++) {
            const Function *function =
                profile_find(((const Measurement *)measurements->pdata[i])->mean, name);
            gsl_matrix_set(terms, row, i,
                           grown((Growth)(row % GROWTH_COUNT), function ? function->calls : 0));
        }
    }
    return terms;
}

static void choose_terms(Regression *regression, const gsl_matrix *terms, const GArray *functions,
                         const gsl_vector *estimates)
{
    const double tests = regression->test_count;
    g_autoptr(Lars) lars = lars_new(terms, estimates, LARS_PLAIN);
    const GArray *active = lars_active(lars);
    g_autofree double *coefficients = g_new(double, terms->size1);
    gsl_vector_view fitted = gsl_vector_view_array(coefficients, terms->size1);
    while (!(regression->adjusted_fit >= WANTED_FIT) &&
           active->len < MIN(regression->test_count / TESTS_PER_TERM, TERM_LIMIT) &&
           lars_step(lars))
        regression->adjusted_fit =
            1 - (1 - lars_refit(lars, &fitted.vector)) * (tests - 1) / (tests - active->len - 1);
    /* The terms of a model that does not fit are arbitrary. */
    for (guint i = 0; i < active->len && regression->adjusted_fit >= WANTED_FIT; i++) {
        const size_t row = g_array_index(active, size_t, i);
        const double mean = gsl_stats_mean(gsl_matrix_const_ptr(terms, row, 0), 1, terms->size2);
        const RegressionTerm term = {g_array_index(functions, Share, row / GROWTH_COUNT).name,
                                     (Growth)(row % GROWTH_COUNT), coefficients[row],
                                     coefficients[row] * mean};
        g_array_append_val(regression->terms, term);
    }
}

static const char *caution_for(const Regression *regression)
{
    if (regression->test_count < LEAST_TESTS)
        return intern_printf("a model needs %d comparable tests, and this has %u", LEAST_TESTS,
                             regression->test_count);
    if (regression->adjusted_fit < WANTED_FIT)
        return intern_printf("no model fits (adjusted R² %.3f < %.2f): no evidence",
                             regression->adjusted_fit, WANTED_FIT);
    if (regression->terms->len == 0)
        return "no call count follows the estimates";
    if (regression->test_count < TRUSTED_TESTS)
        return intern_printf("with only %u tests the fit may be chance; %d would rule that out",
                             regression->test_count, TRUSTED_TESTS);
    return NULL;
}

Regression *regression_new(const GPtrArray *tests, const char *version, const CostModel *model)
{
    g_autoptr(GPtrArray) measurements = g_ptr_array_new();
    g_autofree double *estimates = g_new(double, tests->len);
    for (guint i = 0; i < tests->len; i++) {
        const Measurement *measurement = test_measurement(tests->pdata[i], version);
        if (!measurement)
            continue;
        estimates[measurements->len] = measurement_median(measurement, model);
        g_ptr_array_add(measurements, (void *)measurement);
    }
    Regression *regression = g_new(Regression, 1);
    *regression = (Regression){version,
                               measurements->len,
                               NAN,
                               gsl_stats_mean(estimates, 1, measurements->len),
                               g_array_new(FALSE, FALSE, sizeof(RegressionTerm)),
                               NULL};
    g_autoptr(GArray) functions = functions_of(measurements, model);
    if (measurements->len >= LEAST_TESTS && functions->len > 0) {
        gsl_matrix *terms = tabulate(measurements, functions);
        const gsl_vector_view response = gsl_vector_view_array(estimates, measurements->len);
        choose_terms(regression, terms, functions, &response.vector);
        gsl_matrix_free(terms);
    }
    regression->caution = caution_for(regression);
    return regression;
}

void regression_free(Regression *regression)
{
    g_array_unref(regression->terms);
    g_free(regression);
}

double regression_contribution(const Regression *regression, const char *function)
{
    double sum = 0;
    for (guint i = 0; i < regression->terms->len; i++) {
        const RegressionTerm *term = &g_array_index(regression->terms, RegressionTerm, i);
        sum += term->function == function ? term->contribution : 0;
    }
    return sum;
}

const RegressionTerm *regression_find(const Regression *regression, const RegressionTerm *like)
{
    for (guint i = 0; i < regression->terms->len; i++) {
        const RegressionTerm *term = &g_array_index(regression->terms, RegressionTerm, i);
        if (term->function == like->function && term->growth == like->growth)
            return term;
    }
    return NULL;
}
