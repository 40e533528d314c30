#include "base/nanos.h"
#include "base/parallel.h"
#include "base/symbols.h"

static void test_times_in_words(void)
{
    g_assert_cmpstr(nanos_as_seconds(INT64_C(1700000000123456789)).text, ==,
                    "1700000000.123456789");
    g_assert_cmpstr(nanos_as_seconds(59998 * NANOS_SECOND).text, ==, "59998.0");
    g_assert_cmpstr(nanos_as_seconds(-NANOS_SECOND / 4).text, ==, "-0.25");
    g_assert_cmpstr(nanos_as_clock(59997400 * NANOS_MILLISECOND, 10 * NANOS_MILLISECOND).text, ==,
                    "16:39:57.40");
    g_assert_cmpstr(nanos_as_clock(NANOS_DAY + 5 * NANOS_SECOND, NANOS_SECOND).text, ==,
                    "+1d 00:00:05");
    g_assert_cmpstr(nanos_as_clock(-NANOS_SECOND / 2, NANOS_SECOND / 5).text, ==, "-1d 23:59:59.5");
    g_assert_cmpstr(nanos_as_duration(0).text, ==, "0 ms");
    g_assert_cmpstr(nanos_as_duration(3240 * NANOS_MILLISECOND).text, ==, "3.24 s");
    g_assert_cmpstr(nanos_as_duration(999600).text, ==, "1 ms");
    g_assert_cmpstr(nanos_as_duration(-154 * NANOS_MICROSECOND).text, ==, "-154 µs");
    g_assert_cmpstr(nanos_as_duration(125 * NANOS_SECOND).text, ==, "2 min 5 s");
    g_assert_cmpstr(count_as_caption(1053016).text, ==, "1,053,016");
    g_assert_cmpstr(count_as_caption(0).text, ==, "0");
}

static void test_printable_text(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char raw[] = "a\033[2J\n\xff\0é";
    text_append_printable(out, (Text){raw, sizeof raw - 1});
    g_assert_cmpstr(out->str, ==, "a\\x1b[2J\\n��é");
}

static void test_counting_agrees_with_a_loop(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t expected = 0; text->len < 2000;) {
        g_assert_cmpuint(text_count(text_of_string(text), '\n'), ==, expected);
        const bool newline = text->len < 700 || g_rand_boolean(random);
        g_string_append_c(text, newline ? '\n' : 'x');
        expected += newline;
    }
}

static void test_symbols_agree_with_a_hash_table(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Symbols *symbols = symbols_new(NULL);
    for (int i = 0; i < 20000; i++) {
        g_autofree char *name = g_strdup_printf("%0*d", g_rand_int_range(random, 1, 30),
                                                g_rand_int_range(random, 0, 300));
        if (!g_hash_table_contains(known, name))
            g_hash_table_insert(known, g_strdup(name),
                                GUINT_TO_POINTER(g_hash_table_size(known) + 1));
        const Symbol symbol = symbols_intern(symbols, text_of(name));
        g_assert_cmpuint(symbol, ==, GPOINTER_TO_UINT(g_hash_table_lookup(known, name)));
        g_assert_cmpstr(symbols_text(symbols, symbol).bytes, ==, name);
    }
    symbols_free(symbols);
}

static void count_piece(void *counts, guint index)
{
    if (index % 7 == 0)
        g_thread_yield();
    ((guint *)counts)[index]++;
}

static void test_each_piece_is_done_once_before_returning(void)
{
    for (guint count = 0; count < 300; count++) {
        g_autofree guint *counts = g_new0(guint, count + 1);
        parallel_for(count, count_piece, counts);
        for (guint i = 0; i <= count; i++)
            g_assert_cmpuint(counts[i], ==, i < count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/base/times", test_times_in_words);
    g_test_add_func("/base/printable", test_printable_text);
    g_test_add_func("/base/count", test_counting_agrees_with_a_loop);
    g_test_add_func("/base/symbols", test_symbols_agree_with_a_hash_table);
    g_test_add_func("/base/parallel", test_each_piece_is_done_once_before_returning);
    return g_test_run();
}
