/* Random logs have no wild times, and one that is put among them is found wherever it is. */
#include "readers/stretch.h"
#include "support.h"

enum { ROUNDS = 2000, MOST_LINES = 300 };

#define START (INT64_C(1798884000) * NANOS_SECOND)

/* Steps from a millisecond to hours, in a quarter of the logs with long silences too. */
static uint32_t invent_times(GRand *random, Nanos *times)
{
    const uint32_t count = 20 + random_below(random, MOST_LINES - 20);
    const Nanos step = NANOS_MILLISECOND << random_below(random, 24);
    const bool has_silences = random_below(random, 4) == 0;
    times[0] = START;
    for (uint32_t i = 1; i < count; i++) {
        const bool is_silent = has_silences && random_below(random, 30) == 0;
        times[i] = times[i - 1] + step / 100 * random_below(random, 200) +
                   (is_silent ? random_below(random, 10) * NANOS_HOUR / 10 : 0);
    }
    return count;
}

static StretchVerdict judge(const Nanos *times, uint32_t count)
{
    Stretch stretch = stretch_new();
    for (uint32_t i = 0; i < count; i++)
        stretch_note(&stretch, times[i], i + 1);
    return stretch_verdict(&stretch);
}

static void assert_verdict(StretchVerdict verdict, Nanos start, Nanos end, uint32_t wild_lines)
{
    g_assert_cmpint(verdict.covered.start, ==, start);
    g_assert_cmpint(verdict.covered.end, ==, end);
    g_assert_cmpuint(verdict.wild_lines, ==, wild_lines);
}

static void test_sound(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        Nanos times[MOST_LINES];
        const uint32_t count = invent_times(random, times);
        assert_verdict(judge(times, count), START, times[count - 1], 0);
    }
}

static void test_shuffled(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        Nanos times[MOST_LINES];
        const uint32_t count = 2 + random_below(random, MOST_LINES - 2);
        const Nanos step = NANOS_MILLISECOND << random_below(random, 24);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t other = random_below(random, i + 1);
            times[i] = other < i ? times[other] : 0;
            times[other] = START + i * step;
        }
        assert_verdict(judge(times, count), START, START + (count - 1) * step, 0);
    }
}

static void test_one_wild(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < ROUNDS; round++) {
        Nanos times[MOST_LINES];
        const uint32_t count = invent_times(random, times);
        const Nanos end = times[count - 1];
        const uint32_t place = 1 + random_below(random, count - 2);
        times[place] = g_rand_boolean(random) ? 0 : 2 * START;
        if (end - START > 10 * NANOS_DAY)
            continue;
        const StretchVerdict verdict = judge(times, count);
        assert_verdict(verdict, START, end, 1);
        g_assert_cmpuint(verdict.first_wild_line, ==, place + 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sound", test_sound);
    g_test_add_func("/shuffled", test_shuffled);
    g_test_add_func("/one-wild", test_one_wild);
    return g_test_run();
}
