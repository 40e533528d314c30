/* Blame on random systems, against the enumeration of their traces. */
#include "analysis/blame/blame.h"
#include "naive_blame.h"
#include "support.h"

/* How often each kind of case came up, so that the agreement is known to mean something. */
typedef struct {
    uint32_t violated, groups, on_prefixes, complete, undecided;
} Variety;

static bool is_minimal(const Truth *truths, unsigned set)
{
    for (unsigned subset = 1; subset < set; subset++) {
        if ((subset & ~set) == 0 && truths[subset] == TRUTH_YES)
            return false;
    }
    return truths[set] == TRUTH_YES;
}

static bool any_is(const Truth *truths, Truth truth)
{
    bool found = false;
    for (unsigned set = 1; set < TOY_SETS; set++)
        found = found || truths[set] == truth;
    return found;
}

static void compare_culprits(const Inquiry *inquiry, const ToyVerdicts *expected, Variety *variety)
{
    unsigned due = 0;
    for (unsigned set = 1; set < TOY_SETS; set++) {
        const bool is_cause =
            is_minimal(expected->necessary, set) || is_minimal(expected->sufficient, set);
        /* Soundness: the enumeration also tries sets with innocent members. */
        g_assert_true(!is_cause || (set & ~expected->faulty) == 0);
        if (is_cause || ((set & (set - 1)) == 0 && (set & expected->faulty)))
            due |= 1U << set;
    }
    unsigned listed = 0;
    for (guint i = 0; i < inquiry->culprits->len; i++) {
        const Culprit *culprit = &g_array_index(inquiry->culprits, Culprit, i);
        const ComponentSet set = culprit->components;
        listed |= 1U << set;
        variety->groups += (set & (set - 1)) != 0;
        g_assert_cmpint(culprit->is_weak == TRUTH_YES, ==, (set & expected->weak) != 0);
        g_assert_cmpint(culprit->judgements[QUESTION_NECESSARY].holds, ==,
                        expected->necessary[set]);
        g_assert_cmpint(culprit->judgements[QUESTION_SUFFICIENT].holds, ==,
                        expected->sufficient[set]);
    }
    g_assert_cmphex(listed, ==, due);
    variety->violated += expected->can_violate;
    variety->on_prefixes += expected->needed_prefixes;
}

/* Only glue can leave a repair without any trace, and so necessity undecided. */
static void check_completeness(const ToyVerdicts *verdicts, bool has_glue, Variety *variety)
{
    g_assert_true(any_is(verdicts->sufficient, TRUTH_YES));
    if (any_is(verdicts->necessary, TRUTH_YES)) {
        variety->complete++;
        return;
    }
    g_assert_true(has_glue);
    g_assert_cmpint(verdicts->necessary[verdicts->faulty], ==, TRUTH_UNKNOWN);
    variety->undecided++;
}

static void check_inquiry(const ToySystem *system, const Inquiry *inquiry, Variety *variety)
{
    const int subject = inquiry->is_horizontal ? inquiry->standing.name[1] - '0' : -1;
    const ToyVerdicts expected = naive_blame(system, subject);
    if (!expected.can_violate && !expected.can_keep) {
        g_assert_cmpint(inquiry->standing.conduct, >=, CONDUCT_UNMATCHED);
        return;
    }
    compare_culprits(inquiry, &expected, variety);
    g_assert_cmpint(inquiry->standing.conduct, ==,
                    !expected.can_violate ? CONDUCT_KEPT
                    : expected.can_keep   ? CONDUCT_POSSIBLY_VIOLATED
                                          : CONDUCT_VIOLATED);
    if (inquiry->is_horizontal)
        return;
    g_assert_cmpint(inquiry->design_holds, ==, expected.design_holds ? TRUTH_YES : TRUTH_NO);
    if (expected.design_holds && !expected.can_keep && system->logged == TOY_SETS - 1 &&
        !system->is_suffix)
        check_completeness(&expected, system->glue.guarantee.alphabet != 0, variety);
}

static void test_automata(void)
{
    Variety variety = {0};
    for (guint32 seed = 0; seed < (g_test_thorough() ? 100000 : 4000); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const ToySystem system = toy_system_random(random);
        if (!*system.logs[0] && !*system.logs[1] && !*system.logs[2])
            continue;
        g_autoptr(GString) rules = toy_rules(&system);
        g_autoptr(GString) log = toy_log(&system);
        if (g_test_verbose())
            g_test_message("seed %u\n%s%s", seed, rules->str, log->str);
        g_autoptr(Workspace) workspace = load_text(text_of_string(log));
        g_autoptr(Monitor) monitor = monitor_new(workspace->run, text_of_string(rules));
        const BlameOptions options = {NULL, USUAL_STATE_LIMIT, system.is_suffix,
                                      system.uses_prefixes, false};
        g_autoptr(Blame) blame = blame_new(monitor, &options, NULL);
        for (guint i = 0; i < blame->inquiries->len; i++)
            check_inquiry(&system, blame->inquiries->pdata[i], &variety);
    }
    g_test_message("%u violations, %u groups, %u on prefixes; %u complete, %u undecided",
                   variety.violated, variety.groups, variety.on_prefixes, variety.complete,
                   variety.undecided);
    g_assert_cmpuint(variety.groups, >, 50);
    g_assert_cmpuint(variety.on_prefixes, >, 50);
    g_assert_cmpuint(variety.complete, >, 50);
}

enum { MOST_CHAINS = 3 };

/* Messages pass through all the components in turn. Times are in milliseconds. */
typedef struct {
    uint32_t bounds[TOY_COMPONENTS], system_bound;
    uint32_t chains, delays[MOST_CHAINS][TOY_COMPONENTS];
} Pipeline;

static Pipeline random_pipeline(GRand *random, GString *rules, GString *log)
{
    Pipeline pipeline = {.system_bound = 4 + random_below(random, 10),
                         .chains = 1 + random_below(random, MOST_CHAINS)};
    for (int c = 0; c < TOY_COMPONENTS; c++) {
        pipeline.bounds[c] = 1 + random_below(random, 4);
        g_string_append_printf(rules, "component c%d answers m%d with m%d within %u ms\n", c, c,
                               c + 1, pipeline.bounds[c]);
    }
    g_string_append_printf(rules, "system answers m0 with m%d within %u ms\n", TOY_COMPONENTS,
                           pipeline.system_bound);
    for (uint32_t chain = 0; chain < pipeline.chains; chain++) {
        g_string_append_printf(log, "%u.0,,m0,source,c0,%u.000\n", chain, chain);
        for (uint32_t c = 0, time = 0; c < TOY_COMPONENTS; c++) {
            time += pipeline.delays[chain][c] = random_below(random, 10);
            g_string_append_printf(log, "%u.%u,%u.%u,m%u,c%u,c%u,%u.%03u\n", chain, c + 1, chain, c,
                                   c + 1, c, c + 1, chain, time);
        }
    }
    return pipeline;
}

/* Whether some choice of delays from a component on ends late, or in time. */
static bool can_end(const Pipeline *pipeline, const uint32_t *delays, unsigned repaired, int c,
                    uint32_t time, bool late)
{
    if (c == TOY_COMPONENTS)
        return (time > pipeline->system_bound) == late;
    const bool is_free = repaired >> c & 1U;
    for (uint32_t delay = is_free ? 0 : delays[c];
         delay <= (is_free ? pipeline->bounds[c] : delays[c]); delay++) {
        if (can_end(pipeline, delays, repaired, c + 1, time + delay, late))
            return true;
    }
    return false;
}

static void judge_chain(const Pipeline *pipeline, const uint32_t *delays, ToyVerdicts *verdicts)
{
    unsigned faulty = 0;
    unsigned weak = 0;
    for (uint32_t c = 0, time = 0; c < TOY_COMPONENTS; time += delays[c++]) {
        faulty |= (unsigned)(delays[c] > pipeline->bounds[c]) << c;
        weak |= faulty & (unsigned)(time + pipeline->bounds[c] <= pipeline->system_bound) << c;
    }
    verdicts->faulty |= faulty;
    if (!can_end(pipeline, delays, 0, 0, 0, true))
        return;
    for (unsigned set = 1; set < TOY_SETS; set++) {
        const bool is_necessary = set & weak &&
                                  !can_end(pipeline, delays, faulty & set, 0, 0, true) &&
                                  (!verdicts->can_violate || verdicts->necessary[set] == TRUTH_YES);
        verdicts->necessary[set] = is_necessary ? TRUTH_YES : TRUTH_NO;
        if (set & weak && !can_end(pipeline, delays, faulty & ~set, 0, 0, false))
            verdicts->sufficient[set] = TRUTH_YES;
    }
    verdicts->weak |= weak;
    verdicts->can_violate = true;
}

static void test_timing(void)
{
    Variety variety = {0};
    for (guint32 seed = 0; seed < (g_test_thorough() ? 20000 : 1000); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) rules = g_string_new(NULL);
        g_autoptr(GString) log = g_string_new("id,parent,name,from,to,sent\n");
        const Pipeline pipeline = random_pipeline(random, rules, log);
        ToyVerdicts expected = {.design_holds =
                                    !can_end(&pipeline, pipeline.bounds, TOY_SETS - 1, 0, 0, true)};
        for (uint32_t chain = 0; chain < pipeline.chains; chain++)
            judge_chain(&pipeline, pipeline.delays[chain], &expected);
        g_autoptr(Workspace) workspace = load_text(text_of_string(log));
        g_autoptr(Monitor) monitor = monitor_new(workspace->run, text_of_string(rules));
        g_autoptr(Blame) blame = blame_new(monitor, &(BlameOptions){0}, NULL);
        const Inquiry *inquiry = blame_main_inquiry(blame);
        compare_culprits(inquiry, &expected, &variety);
        g_assert_cmpint(inquiry->design_holds, ==, expected.design_holds ? TRUTH_YES : TRUTH_NO);
        if (expected.design_holds && expected.can_violate)
            check_completeness(&expected, false, &variety);
    }
    g_assert_cmpuint(variety.groups, >, 100);
    g_assert_cmpuint(variety.complete, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/blame/automata", test_automata);
    g_test_add_func("/blame/timing", test_timing);
    return g_test_run();
}
