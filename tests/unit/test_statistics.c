/* Statistics, histograms and sorted lists against sorting and counting. */
#include "analysis/ordering.h"
#include "analysis/series.h"
#include "analysis/statistics.h"
#include "random_query.h"
#include "support.h"

enum { ROUNDS = 12 };

static Matches *random_matches(Run *run, GRand *random)
{
    g_auto(RandomQuery) query = random_query(run, random);
    Matches *matches = matches_new(run, query.text->str, NULL, NULL);
    g_assert_true(matches_finish(matches, NULL));
    return matches;
}

static bool is_in_group(const Route *route, const GroupStatistics *group, Grouping grouping)
{
    const bool name = route->name == group->name;
    const bool from = route->from == group->from;
    const bool to = route->to == group->to;
    const bool answers[] = {[GROUP_BY_MESSAGE] = name && from && to,
                            [GROUP_BY_NAME] = name,
                            [GROUP_BY_LINK] = from && to,
                            [GROUP_BY_MODULE] = to};
    return answers[grouping];
}

/* The least value that at least this share of the values do not exceed. */
static Nanos nearest_rank(const Run *run, const Bitset *members, Stage from, uint32_t percent)
{
    Nanos least = NANOS_UNKNOWN;
    BITSET_FOR_EACH (id, members) {
        const Nanos value = run_elapsed(run, id, from, from + 1);
        if (value == NANOS_UNKNOWN || (least != NANOS_UNKNOWN && value >= least))
            continue;
        uint32_t known = 0;
        uint32_t within = 0;
        BITSET_FOR_EACH (other, members) {
            const Nanos others = run_elapsed(run, other, from, from + 1);
            known += others != NANOS_UNKNOWN;
            within += others != NANOS_UNKNOWN && others <= value;
        }
        least = 100 * within >= percent * known ? value : least;
    }
    return least;
}

static void check_percentiles(const Run *run, const Bitset *members, Stage from, Percentiles given)
{
    g_assert_cmpint(given.p50, ==, nearest_rank(run, members, from, 50));
    g_assert_cmpint(given.p90, ==, nearest_rank(run, members, from, 90));
    g_assert_cmpint(given.p99, ==, nearest_rank(run, members, from, 99));
    g_assert_cmpint(given.max, ==, nearest_rank(run, members, from, 100));
}

static void check_groups(Run *run, GRand *random)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        g_autoptr(Matches) matches = random_matches(run, random);
        const Grouping grouping = round % 4;
        g_autoptr(GArray) groups = statistics_compute(run, matches, grouping);
        uint32_t total = 0;
        for (guint i = 0; i < groups->len; i++) {
            const GroupStatistics *group = &g_array_index(groups, GroupStatistics, i);
            g_auto(Bitset) members = {0};
            uint32_t faults = 0;
            BITSET_FOR_EACH (id, matches_set(matches)) {
                const bool member = is_in_group(run_route(run, id), group, grouping);
                bitset_put(&members, id, member);
                faults += member && outcome_is_fault(delivery_outcome(&run->deliveries, id));
            }
            g_assert_cmpuint(group->count, ==, bitset_count_below(&members, BITSET_END));
            g_assert_cmpuint(group->faults, ==, faults);
            g_assert_cmpfloat(group->busy, <=, 1);
            check_percentiles(run, &members, STAGE_SENT, group->queued);
            check_percentiles(run, &members, STAGE_STARTED, group->took);
            total += group->count;
        }
        g_assert_cmpuint(total, ==, matches_count(matches));
    }
}

static void check_histograms(Run *run, GRand *random)
{
    static const char *const measures[] = {"queued",  "took",    "period",
                                           "data[0]", "data[1]", "data[2][1]"};
    for (unsigned round = 0; round < ROUNDS; round++) {
        g_autoptr(Matches) matches = random_matches(run, random);
        g_autoptr(Series) series =
            series_of_matches(run, matches, measures[round % G_N_ELEMENTS(measures)], NULL);
        const guint most = 1 + random_below(random, 50);
        g_autoptr(GArray) bins = series_histogram(series, most);
        g_assert_cmpuint(bins->len, <=, most + 1);
        uint32_t total = 0;
        for (guint i = 0; i < bins->len; i++) {
            const Bin *bin = &g_array_index(bins, Bin, i);
            const double rounding = (bin->to - bin->from) * 1e-6;
            uint32_t count = 0;
            for (guint j = 0; j < series->points->len; j++) {
                const double value = series_point(series, j)->value + rounding;
                count += value >= bin->from && value < bin->to;
            }
            g_assert_cmpuint(bin->count, ==, count);
            total += count;
        }
        g_assert_cmpuint(total, ==, series->points->len);
    }
}

static void check_sorting(Run *run, GRand *random)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        g_autoptr(Matches) matches = random_matches(run, random);
        const bool decreasing = round % 2;
        g_autoptr(GArray) ids =
            deliveries_in_order(run, matches_set(matches), KEY_QUEUED, decreasing);
        g_assert_cmpuint(ids->len, ==, matches_count(matches));
        for (guint i = 1; i < ids->len; i++) {
            const DeliveryId *pair = &g_array_index(ids, DeliveryId, i - 1);
            const Nanos first = run_queued(run, pair[0]);
            const Nanos second = run_queued(run, pair[1]);
            if (first == second)
                g_assert_cmpuint(pair[0], <, pair[1]);
            else if (second != NANOS_UNKNOWN)
                g_assert_true(first != NANOS_UNKNOWN && (first > second) == decreasing);
        }
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        RunCheck *check;
    } checks[] = {{"/statistics/groups", check_groups},
                  {"/statistics/histograms", check_histograms},
                  {"/statistics/sorting", check_sorting}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        g_test_add_data_func(checks[i].path, &checks[i].check, check_varied_runs);
    return g_test_run();
}
