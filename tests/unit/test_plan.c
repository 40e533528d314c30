/* Bounds, violations and explanations of random plans, against the rules worked out from scratch.
 */
#include "random_plan.h"
#include "support.h"

#include "analysis/plan/explanation.h"

static Nanos nanos_of(int64_t seconds)
{
    return seconds == NEVER || seconds == OUTSET ? seconds : seconds * NANOS_SECOND;
}

static int64_t plain_since(const RandomPlan *plan, const PlainState *states,
                           const PlainLimit *limit, int64_t now)
{
    int64_t since = now;
    for (guint i = plan->instants->len + 1; i-- > 0;) {
        const int64_t instant = i == 0 ? OUTSET : g_array_index(plan->instants, int64_t, i - 1);
        if (instant >= now)
            continue;
        if (plain_excess(&states[i], limit, instant) == 0)
            break;
        since = instant;
    }
    return since;
}

static void check_explanations(Diagnosis *diagnosis)
{
    g_auto(Words) words = words_new(diagnosis->playhead);
    guint grouped = 0;
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        grouped += diagnosis_problem(diagnosis, i)->violations->len;
        g_assert_true(*problem_title(&words, diagnosis, i) && *problem_note(&words, diagnosis, i));
    }
    g_assert_cmpuint(grouped, ==, diagnosis->violations->len);
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        g_autoptr(GArray) steps = explain_violation(&words, diagnosis, i);
        Nanos sum = 0;
        for (guint j = 0; j < steps->len; j++) {
            sum += g_array_index(steps, Step, j).adds;
            g_assert_null(strstr(g_array_index(steps, Step, j).text, "inf"));
        }
        g_assert_cmpint(sum, ==, diagnosis_violation(diagnosis, i)->by);
        g_assert_cmpint(g_array_index(steps, Step, steps->len - 1).role, ==, STEP_CAUSE);
    }
}

/* Each bound is what its recorded limit makes of the bound at that limit's other point. */
static void check_bounds(const Playhead *playhead, const PlainState *state)
{
    Bounds *bounds = playhead->standpoint.bounds;
    for (PointId point = 0; point <= 2 * playhead->token_count; point++) {
        g_assert_cmpint(bounds_earliest(bounds, point), ==, nanos_of(state->earliest[point]));
        g_assert_cmpint(bounds_latest(bounds, point), ==, nanos_of(state->latest[point]));
        const LimitId lower = bounds_reason(bounds, point, SIDE_EARLIEST);
        const LimitId upper = bounds_reason(bounds, point, SIDE_LATEST);
        if (lower != LIMIT_NONE)
            g_assert_cmpint(bounds_earliest(bounds, point), ==,
                            bounds_earliest(bounds, limit_q(playhead_limit(playhead, lower))) -
                                playhead_limit(playhead, lower)->most);
        else if (!state->fixed[point])
            g_assert_cmpint(bounds_earliest(bounds, point), ==, playhead->now);
        if (upper != LIMIT_NONE)
            g_assert_cmpint(bounds_latest(bounds, point), ==,
                            bounds_latest(bounds, limit_p(playhead_limit(playhead, upper))) +
                                playhead_limit(playhead, upper)->most);
        else
            g_assert_true(state->fixed[point] || state->latest[point] == NEVER);
    }
}

static bool is_broken_at(const Run *run, LimitId limit, Nanos time)
{
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_move(playhead, time, (WhatIf){0});
    for (guint i = 0; i < playhead->breaches->len; i++) {
        if (g_array_index(playhead->breaches, Breach, i).limit == limit)
            return true;
    }
    return false;
}

static void check_last_chance(Diagnosis *diagnosis, guint index, Nanos since)
{
    const Nanos chance = diagnosis_last_chance(diagnosis, index);
    const LimitId limit = diagnosis_violation(diagnosis, index)->limit;
    const Run *run = diagnosis->playhead->run;
    g_assert_cmpint(chance, <=, since);
    if (since != diagnosis->playhead->now || since == NANOS_UNKNOWN)
        return;
    g_assert_false(is_broken_at(run, limit, MIN(chance, since - 1)));
    g_assert_true(is_broken_at(run, limit, MIN(chance + 1, since)));
}

static void check_instant(const RandomPlan *plan, const PlainState *states, Diagnosis *diagnosis,
                          int64_t now, bool at_once)
{
    Playhead *playhead = diagnosis->playhead;
    playhead_move(playhead, nanos_of(now), (WhatIf){0});
    diagnosis_update(diagnosis);
    const PlainState state = plain_state(plan, now);
    check_bounds(playhead, &state);
    if (at_once)
        diagnosis_find_every_since(diagnosis);
    guint found = 0;
    for (guint i = 0; i < plan->limits->len; i++) {
        const PlainLimit *limit = &g_array_index(plan->limits, PlainLimit, i);
        const int64_t by = plain_excess(&state, limit, now);
        if (by == 0)
            continue;
        g_assert_cmpuint(found, <, diagnosis->violations->len);
        const Violation *violation = diagnosis_violation(diagnosis, found);
        const bool violated =
            state.fixed[limit->q] || state.earliest[limit->p] + limit->most <= now;
        g_assert_cmpuint(playhead_constraint_of(playhead, violation->limit)->line, ==, limit->line);
        g_assert_cmpint(violation->by, ==, nanos_of(by));
        g_assert_cmpint(violation->kind, ==, violated ? VIOLATION_VIOLATED : VIOLATION_PROJECTED);
        const int64_t since = plain_since(plan, states, limit, now);
        g_assert_cmpint(diagnosis_since(diagnosis, found), ==, nanos_of(since));
        check_last_chance(diagnosis, found++, nanos_of(since));
    }
    g_assert_cmpuint(found, ==, diagnosis->violations->len);
    check_explanations(diagnosis);
}

static void check_what_if(const RandomPlan *plan, Diagnosis *diagnosis, GRand *random)
{
    Playhead *playhead = diagnosis->playhead;
    const int64_t time = g_rand_int_range(random, 0, 120);
    const PointId point =
        1 + random_below(random, 2 * plan_tokens_declared(playhead->plan, NANOS_UNKNOWN));
    playhead_move(playhead, NANOS_FOREVER, (WhatIf){point, nanos_of(time)});
    diagnosis_update(diagnosis);
    g_assert_cmpint(playhead->now, <=, nanos_of(time));
    g_assert_cmpint(playhead_window(playhead, point).low, ==, nanos_of(time));
    g_assert_cmpint(playhead->now, <, nanos_of(plan->happened[point]));
    check_explanations(diagnosis);
}

static guint32 seed_count(guint32 quick)
{
    return g_test_thorough() ? 20 * quick : quick;
}

static void test_every_instant(void)
{
    for (guint32 seed = 1; seed <= seed_count(150); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(RandomPlan) plan = random_plan_new(random, false);
        g_test_message("seed %u", seed);
        g_autoptr(Workspace) workspace = load_text(text_of_string(plan.text));
        g_assert_cmpuint(workspace->run->warnings->len, ==, 0);
        const guint count = plan.instants->len;
        g_autofree PlainState *states = g_new(PlainState, count + 1);
        for (guint i = 0; i <= count; i++)
            states[i] =
                plain_state(&plan, i == 0 ? OUTSET : g_array_index(plan.instants, int64_t, i - 1));
        g_autoptr(Diagnosis) diagnosis = diagnosis_at(workspace->run, NANOS_UNKNOWN, (WhatIf){0});
        check_instant(&plan, states, diagnosis, OUTSET, true);
        for (guint i = 0; i < count; i++)
            check_instant(&plan, states, diagnosis, g_array_index(plan.instants, int64_t, i),
                          i % 2);
        for (int jump = 0; jump < 12; jump++) {
            check_what_if(&plan, diagnosis, random);
            check_instant(&plan, states, diagnosis, g_rand_int_range(random, -3, 150), true);
        }
    }
}

static void check_cycle(const Playhead *playhead, const Violation *violation)
{
    g_auto(Bitset) visited = {0};
    Nanos sum = 0;
    for (guint i = 0; i < violation->cycle->len; i++) {
        const Limit *limit = playhead_limit(playhead, g_array_index(violation->cycle, LimitId, i));
        const LimitId next =
            g_array_index(violation->cycle, LimitId, (i + 1) % violation->cycle->len);
        g_assert_cmpuint(limit_q(limit), ==, limit_p(playhead_limit(playhead, next)));
        g_assert_false(limit_p(limit) == POINT_ORIGIN || bitset_has(&visited, limit_p(limit)));
        bitset_put(&visited, limit_p(limit), true);
        sum += limit->most;
    }
    g_assert_cmpint(sum, <, 0);
    g_assert_cmpint(-sum, ==, violation->by);
}

static void test_contradictions(void)
{
    guint inconsistent = 0;
    for (guint32 seed = 1; seed <= seed_count(200); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(RandomPlan) plan = random_plan_new(random, true);
        g_autoptr(Workspace) workspace = load_text(text_of_string(plan.text));
        g_autoptr(Diagnosis) diagnosis = diagnosis_at(workspace->run, NANOS_FOREVER, (WhatIf){0});
        guint cycles = 0;
        for (; cycles < diagnosis->violations->len && diagnosis_violation(diagnosis, cycles)->cycle;
             cycles++)
            check_cycle(diagnosis->playhead, diagnosis_violation(diagnosis, cycles));
        g_assert_cmpint(cycles == 0, ==, plain_is_consistent(&plan));
        check_explanations(diagnosis);
        inconsistent += cycles > 0;

        /* Without the limits that gave way, the bounds are as exact as ever. */
        for (guint i = plan.limits->len; i > 0; i--) {
            if (playhead_limit(diagnosis->playhead, i)->disabled)
                g_array_remove_index(plan.limits, i - 1);
        }
        g_assert_true(plain_is_consistent(&plan));
        const Nanos now = diagnosis->playhead->now;
        const PlainState state =
            plain_state(&plan, now == NANOS_UNKNOWN ? OUTSET : now / NANOS_SECOND);
        check_bounds(diagnosis->playhead, &state);
    }
    g_assert_cmpuint(inconsistent, >, 50);
}

static void follow(const Run *run, void *data)
{
    Diagnosis **diagnosis = data;
    if (run->plan && !*diagnosis)
        *diagnosis = diagnosis_at(run, NANOS_FOREVER, (WhatIf){0});
    if (!*diagnosis)
        return;
    diagnosis_update(*diagnosis);
    bounds_latest((*diagnosis)->playhead->standpoint.bounds, POINT_ORIGIN);
    diagnosis_find_every_since(*diagnosis);
}

static void test_growing_plan(void)
{
    for (guint32 seed = 1; seed <= seed_count(25); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(RandomPlan) plan = random_plan_new(random, false);
        Diagnosis *diagnosis = NULL;
        g_autoptr(Workspace) workspace =
            load_watched(text_of_string(plan.text), seed, 150, follow, &diagnosis);
        const guint count = plan.instants->len;
        const PlainState state = plain_state(
            &plan, count == 0 ? OUTSET : g_array_index(plan.instants, int64_t, count - 1));
        g_assert_cmpuint(workspace->run->warnings->len, ==, 0);
        g_assert_cmpuint(diagnosis->playhead->token_count, ==, plan.token_count);
        check_bounds(diagnosis->playhead, &state);
        diagnosis_free(diagnosis);
    }
}

static void test_exact_seconds(void)
{
    static const struct {
        const char *text;
        Nanos time;
    } sound[] = {{"0.1", 100000000},
                 {"-.5", -500000000},
                 {"+7.", 7000000000},
                 {"1e+06", 1000000 * NANOS_SECOND},
                 {"25E-10", 3},
                 {"0.0000000004", 0},
                 {"1767225600.123456789", 1767225600123456789},
                 {"4e9", NANOS_LIMIT}};
    static const char *const wrong[] = {"",     ".", "-", "1e", "1,5", "1 ", "4000000000.000000001",
                                        "1e999"};
    Nanos time = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++) {
        g_assert_true(nanos_parse_seconds(text_of(sound[i].text), &time));
        g_assert_cmpint(time, ==, sound[i].time);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_false(nanos_parse_seconds(text_of(wrong[i]), &time));
}

/* Bounds stop at the limit instead of wrapping around. */
static void test_huge_times(void)
{
    g_autoptr(GString) text = g_string_new("timeline a\n");
    for (int i = 0; i < 9; i++)
        g_string_append_printf(text, "token T%d on a v start [-4e9, 4e9] duration [4e9, 4e9]\n", i);
    g_string_append(text, "constraint T8 before T0 [-4e9, 4e9]\n-4e9 start T0\n4e9 start T1\n");
    g_autoptr(Workspace) workspace = load_text(text_of_string(text));
    g_autoptr(Diagnosis) diagnosis = diagnosis_at(workspace->run, NANOS_FOREVER, (WhatIf){0});
    diagnosis_find_every_since(diagnosis);
    g_auto(Words) words = words_new(diagnosis->playhead);
    g_assert_cmpuint(diagnosis->violations->len, >, 7);
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        g_assert_cmpint(diagnosis_violation(diagnosis, i)->by, >, 0);
        g_array_unref(explain_violation(&words, diagnosis, i));
    }
    g_assert_cmpint(playhead_earliest(diagnosis->playhead, point_of(9, EDGE_END)), >=, NANOS_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/every-instant", test_every_instant);
    g_test_add_func("/plan/contradictions", test_contradictions);
    g_test_add_func("/plan/growing", test_growing_plan);
    g_test_add_func("/plan/exact-seconds", test_exact_seconds);
    g_test_add_func("/plan/huge-times", test_huge_times);
    return g_test_run();
}
