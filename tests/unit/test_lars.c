#include "energy/lars.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define REFERENCE SAMPLE_LOGS "/../../shared/public/lars/"

enum { PREDICTORS = 10, COLUMNS_BEFORE_COEFFICIENTS = 6, TERMS = 8, OBSERVATIONS = 40 };

/* A row for each of the file's columns. */
static gsl_matrix *read_columns(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    gsl_matrix *table =
        gsl_matrix_alloc(text_count(text_of(lines[0]), ',') + 1, g_strv_length(lines) - 1);
    for (size_t line = 0; line < table->size2; line++) {
        g_auto(GStrv) cells = g_strsplit(lines[line + 1], ",", -1);
        for (size_t column = 0; column < table->size1; column++)
            gsl_matrix_set(table, column, line, g_ascii_strtod(cells[column], NULL));
    }
    return table;
}

static void test_reference_path(const void *variant)
{
    if (!g_file_test(REFERENCE, G_FILE_TEST_IS_DIR)) {
        g_test_skip("The reference paths are absent.");
        return;
    }
    gsl_matrix *data = read_columns(REFERENCE "diabetes.csv");
    gsl_matrix *path =
        read_columns(variant ? REFERENCE "lasso_path.csv" : REFERENCE "lar_path.csv");
    const gsl_matrix_view terms = gsl_matrix_submatrix(data, 0, 0, PREDICTORS, data->size2);
    const gsl_vector_view response = gsl_matrix_row(data, PREDICTORS);
    g_autoptr(Lars) lars = lars_new(&terms.matrix, &response.vector, GPOINTER_TO_UINT(variant));
    for (size_t knot = 1; knot < path->size2; knot++) {
        g_assert_true(lars_step(lars));
        for (size_t term = 0; term < PREDICTORS; term++)
            g_assert_cmpfloat_with_epsilon(
                gsl_vector_get(lars_coefficients(lars), term),
                gsl_matrix_get(path, COLUMNS_BEFORE_COEFFICIENTS + term, knot), 1e-6);
    }
    g_assert_false(lars_step(lars));
    gsl_matrix_free(data);
    gsl_matrix_free(path);
}

static void standardise(double *values)
{
    gsl_vector_view view = gsl_vector_view_array(values, OBSERVATIONS);
    gsl_vector_add_constant(&view.vector, -gsl_stats_mean(values, 1, OBSERVATIONS));
    gsl_vector_scale(&view.vector, 1 / gsl_blas_dnrm2(&view.vector));
}

static void check_equal_correlations(const Lars *lars, const gsl_matrix *terms, const double *y)
{
    double left[OBSERVATIONS];
    double correlations[TERMS];
    memcpy(left, y, sizeof left);
    gsl_vector_view residual = gsl_vector_view_array(left, OBSERVATIONS);
    gsl_vector_view all = gsl_vector_view_array(correlations, TERMS);
    gsl_blas_dgemv(CblasTrans, -1, terms, lars_coefficients(lars), 1, &residual.vector);
    gsl_blas_dgemv(CblasNoTrans, 1, terms, &residual.vector, 0, &all.vector);
    const double greatest = fabs(correlations[gsl_blas_idamax(&all.vector)]);
    for (guint i = 0; i < lars_active(lars)->len; i++)
        g_assert_cmpfloat_with_epsilon(
            fabs(correlations[g_array_index(lars_active(lars), size_t, i)]), greatest, 1e-8);
}

/* Growth terms are nearly collinear, so coefficients cross zero. The last term is a copy. */
static void test_collinear_terms(const void *variant)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        double x[TERMS][OBSERVATIONS];
        double y[OBSERVATIONS];
        for (size_t i = 0; i < OBSERVATIONS; i++) {
            const double c = g_rand_int_range(random, 1, 1000);
            const double d = c + g_rand_int_range(random, 0, 100);
            const double terms[TERMS] = {c, log(c), c * log(c), c * c, d, d * log(d), d * d, 2 * c};
            for (size_t term = 0; term < TERMS; term++)
                x[term][i] = terms[term];
            y[i] = 3 * c * log(c) - 5 * d + g_rand_double_range(random, 0, 2000);
        }
        for (size_t term = 0; term < TERMS; term++)
            standardise(x[term]);
        standardise(y);
        const gsl_matrix_view terms = gsl_matrix_view_array(x[0], TERMS, OBSERVATIONS);
        const gsl_vector_view response = gsl_vector_view_array(y, OBSERVATIONS);
        g_autoptr(Lars) lars = lars_new(&terms.matrix, &response.vector, GPOINTER_TO_UINT(variant));
        while (lars_step(lars))
            check_equal_correlations(lars, &terms.matrix, y);
        g_assert_cmpuint(lars_active(lars)->len, ==, TERMS - 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/lars/reference", GUINT_TO_POINTER(LARS_PLAIN), test_reference_path);
    g_test_add_data_func("/lasso/reference", GUINT_TO_POINTER(LARS_LASSO), test_reference_path);
    g_test_add_data_func("/lars/collinear", GUINT_TO_POINTER(LARS_PLAIN), test_collinear_terms);
    g_test_add_data_func("/lasso/collinear", GUINT_TO_POINTER(LARS_LASSO), test_collinear_terms);
    return g_test_run();
}
