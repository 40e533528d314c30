#include "analysis/significance.h"

#include <glib.h>

static void test_exact(void)
{
    const double low[] = {3, 1, 2, 5, 4};
    const double high[] = {10, 9, 8, 7, 6};
    const RankTest apart = significance_rank_test(low, 5, high, 5);
    g_assert_cmpfloat(apart.superiority, ==, 1);
    g_assert_cmpfloat_with_epsilon(apart.chance, 2.0 / 252, 1e-12);
    g_assert_cmpfloat(significance_rank_test(high, 5, low, 5).superiority, ==, 0);
    g_assert_cmpfloat_with_epsilon(significance_rank_test(low, 5, low, 5).chance, 1, 1e-12);
    g_assert_cmpfloat(significance_rank_test(low, 5, NULL, 0).chance, ==, 1);
}

static void test_ties(void)
{
    const double old[] = {1, 1, 2};
    const double new[] = {2, 2, 2};
    const RankTest few = significance_rank_test(old, 3, new, 3);
    g_assert_cmpfloat_with_epsilon(few.superiority, 7.5 / 9, 1e-12);
    g_assert_cmpfloat_with_epsilon(few.chance, 0.4, 1e-12);

    double zeros[50] = {0};
    double some_ones[50] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    g_assert_cmpfloat(significance_rank_test(zeros, 50, zeros, 50).chance, ==, 1);
    const RankTest many = significance_rank_test(zeros, 50, some_ones, 50);
    g_assert_cmpfloat_with_epsilon(many.superiority, 0.6, 1e-12);
    g_assert_cmpfloat_with_epsilon(many.chance, 0.000933, 1e-6);
}

static void test_correction(void)
{
    double chances[] = {0.04, 0.01, 0.6, 0.03};
    const double expected[] = {0.09, 0.04, 0.6, 0.09};
    significance_correct(chances, 4);
    for (size_t i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon(chances[i], expected[i], 1e-12);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/significance/exact", test_exact);
    g_test_add_func("/significance/ties", test_ties);
    g_test_add_func("/significance/correction", test_correction);
    return g_test_run();
}
