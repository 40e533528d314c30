/* Queries, and the sets that they fill, against plain scans. */
#include "query/matches.h"
#include "query/pattern.h"
#include "random_query.h"
#include "simulator.h"
#include "support.h"

static Matches *start_query(const Run *run, const char *text)
{
    g_autoptr(GError) error = NULL;
    Matches *matches = matches_new(run, text, NULL, &error);
    if (!matches)
        g_error("%s: %s", text, error->message);
    return matches;
}

static void check_answer(Matches *matches, const RandomQuery *query, uint32_t count)
{
    g_assert_true(matches_finish(matches, NULL));
    uint32_t expected = 0;
    for (DeliveryId id = 1; id <= count; id++) {
        if (bitset_has(matches_set(matches), id) != query->matches[id])
            g_error("%s should %s delivery %u", query->text->str,
                    query->matches[id] ? "match" : "not match", id);
        expected += query->matches[id];
    }
    g_assert_cmpuint(matches_count(matches), ==, expected);
}

static void check_queries(Run *run, GRand *random, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        g_auto(RandomQuery) query = random_query(run, random);
        g_autoptr(Matches) matches = start_query(run, query.text->str);
        check_answer(matches, &query, run->deliveries.count);
        const Interval bounds = query_time_bounds(matches_query(matches));
        BITSET_FOR_EACH (id, matches_set(matches)) {
            g_assert_cmpint(run_time(run, id, STAGE_SENT), >=, bounds.start);
            g_assert_cmpint(run_time(run, id, STAGE_SENT), <=, bounds.end);
        }
    }
}

static void check_many_queries(Run *run, GRand *random)
{
    check_queries(run, random, 200);
}

static void test_shared_among_threads(void)
{
    g_auto(Simulation) simulation = simulate(3, "mstdrp", 600000);
    g_autoptr(Workspace) workspace = load_text(text_of_string(simulation.log));
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_assert_cmpuint(workspace->run->deliveries.count, >, 2 * CHUNK_SIZE);
    check_queries(workspace->run, random, 15);
}

enum { LIVE_QUERIES = 60 };

typedef struct {
    const Run *whole;
    RandomQuery queries[LIVE_QUERIES];
    Matches *matches[LIVE_QUERIES];
} Live;

static void keep_current(const Run *run, void *data)
{
    Live *live = data;
    if (!live->matches[0])
        run_name_fields((Run *)run, run_text(live->whole, run_route(live->whole, 1)->name).bytes,
                        (const char *[]){"seq", "stamp", "position", NULL});
    for (int i = 0; i < LIVE_QUERIES; i++) {
        if (!live->matches[i])
            live->matches[i] = start_query(run, live->queries[i].text->str);
        matches_update(live->matches[i]);
    }
}

static void check_while_growing(Text log, guint32 seed)
{
    g_autoptr(Workspace) whole = load_text(log);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Live live = {.whole = whole->run};
    for (int i = 0; i < LIVE_QUERIES; i++)
        live.queries[i] = random_query(whole->run, random);
    g_autoptr(Workspace) grown = load_watched(log, seed, 200, keep_current, &live);
    g_test_message("seed %u", seed);
    for (int i = 0; i < LIVE_QUERIES; i++) {
        check_answer(live.matches[i], &live.queries[i], grown->run->deliveries.count);
        matches_unref(live.matches[i]);
        random_query_clear(&live.queries[i]);
    }
}

static void test_kept_current(void)
{
    static const char *const flags[] = {"mstdrp", "mstd", "mtdr", "md"};
    static const char *const samples[] = {"faults-no-ids.log", "default-flags.log", "midnight.log"};
    for (guint32 seed = 0; seed < 8; seed++) {
        g_auto(Simulation) simulation = simulate(seed, flags[seed % 4], 1500);
        check_while_growing(text_of_string(simulation.log), seed);
    }
    for (guint32 i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(GString) sample = sample_text(samples[i]);
        check_while_growing(text_of_string(sample), 100 + i);
    }
}

static void append_scraps(GString *text, GRand *random, uint32_t count)
{
    static const char *const scraps[] = {
        "name", "data", "took", "time", "or", "not", "a", "1", "ms", "é",  "\xff", " ", "\n", ":",
        "=",    "<",    "!",    "(",    ")",  "[",   "]", ".", "\"", "\\", "/",    "*", "?",  "|"};
    while (count-- > 0)
        g_string_append(text, scraps[random_below(random, G_N_ELEMENTS(scraps))]);
}

static void test_any_text(void)
{
    g_autoptr(Workspace) workspace = load_text(text_of("Inform m: a --> b (Sent)\n    {1, [2]}\n"));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        QuerySpan where = {0};
        append_scraps(text, random, random_below(random, 8));
        g_autoptr(Matches) matches = matches_new(workspace->run, text->str, &where, &error);
        g_assert_true(matches ? matches_finish(matches, NULL) : error != NULL);
        g_assert_cmpuint(where.start, <=, where.end);
        g_assert_cmpuint(where.end, <=, text->len);
    }
}

/* What a right click writes must find the name that was clicked, and no longer one. */
static void test_quoting(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        append_scraps(name, random, 1 + random_below(random, 4));
        g_autofree char *quoted = pattern_quote(text_of_string(name));
        g_autofree char *text = g_strdup_printf("(name:%s) ms", quoted);
        g_auto(QuerySyntax) syntax = query_syntax_new();
        g_assert_true(query_syntax_parse(&syntax, text));
        g_assert_cmpuint(syntax.root->children->len, ==, 2);
        const QueryNode *term = syntax.root->children->pdata[0];
        g_autoptr(Pattern) pattern = pattern_new(term->value, MATCH_WHOLE, NULL);
        g_assert_true(pattern_matches(pattern, text_of_string(name), scratch));
        g_assert_false(
            pattern_matches(pattern, text_of_string(g_string_append_c(name, 'x')), scratch));
    }
}

/* The signs are pairs that differ only in the bit that tells a letter's case. */
static void test_substrings(void)
{
    static const char alphabet[] = "abAB[{@`";
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 20000; round++) {
        const size_t length = random_below(random, 70);
        g_autofree char *text = g_malloc0(length + 1);
        char word[6] = {0};
        for (size_t i = 0; i < length; i++)
            text[i] = alphabet[random_below(random, strlen(alphabet))];
        for (size_t i = random_below(random, sizeof word); i-- > 0;)
            word[i] = alphabet[random_below(random, strlen(alphabet))];
        g_autoptr(Pattern) pattern = pattern_from_search_text(word, NULL);
        g_assert_cmpint(pattern_matches(pattern, text_of(text), NULL), ==,
                        strcasestr(text, word) != NULL);
    }
}

static void test_bitset(void)
{
    enum { SIZE = 400 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 200; round++) {
        g_auto(Bitset) set = {0};
        g_auto(Bitset) except = {0};
        bool members[SIZE] = {0};
        for (int i = 0; i < round; i++) {
            const uint32_t number = random_below(random, 1 + random_below(random, SIZE));
            bitset_put(&set, number, members[number] = random_below(random, 4) > 0);
            bitset_put(&except, random_below(random, SIZE / 2), true);
        }
        uint32_t count = 0;
        uint32_t previous = BITSET_END;
        for (uint32_t number = 0; number < SIZE; number++) {
            uint32_t next = number;
            while (next < SIZE && (!members[next] || bitset_has(&except, next)))
                next++;
            g_assert_cmpint(bitset_has(&set, number), ==, members[number]);
            g_assert_cmpuint(bitset_next(&set, &except, number), ==,
                             next < SIZE ? next : BITSET_END);
            g_assert_cmpuint(bitset_previous(&set, number), ==, previous);
            g_assert_cmpuint(bitset_count_below(&set, number), ==, count);
            count += members[number];
            previous = members[number] ? number : previous;
        }
        g_assert_cmpuint(bitset_count_below(&set, BITSET_END), ==, count);
        g_assert_cmpuint(bitset_previous(&set, BITSET_END), ==, previous);
    }
}

int main(int argc, char **argv)
{
    static RunCheck *const queries = check_many_queries;
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/query/bitset", test_bitset);
    g_test_add_data_func("/query/random", &queries, check_varied_runs);
    g_test_add_func("/query/threads", test_shared_among_threads);
    g_test_add_func("/query/kept-current", test_kept_current);
    g_test_add_func("/query/any-text", test_any_text);
    g_test_add_func("/query/substrings", test_substrings);
    g_test_add_func("/query/quoting", test_quoting);
    return g_test_run();
}
