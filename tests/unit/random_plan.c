#include "random_plan.h"

#include <inttypes.h>

enum { TIMELINE_LIMIT = 4 };

typedef struct {
    RandomPlan plan;
    GRand *random;
    bool contradictory;
    int leeway; /* 0 makes a rigid plan, in which every delay reaches the end */
    int64_t clock;
    int64_t nominal[RANDOM_POINT_LIMIT]; /* one way to meet all durations and relations */
    TokenId next[RANDOM_TOKEN_LIMIT + 1];
    struct {
        Range gap;
        TokenId last, current;
        int64_t due; /* of its next event */
    } timelines[TIMELINE_LIMIT];
    int timeline_count;
} Maker;

static int between(const Maker *maker, int least, int most)
{
    return g_rand_int_range(maker->random, least, most + 1);
}

static bool one_in(const Maker *maker, int count)
{
    return between(maker, 1, count) == 1;
}

G_GNUC_PRINTF(2, 3) static void begin_line(Maker *maker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(maker->plan.text, maker->plan.line_count++ > 0 ? "\n" : "");
    g_string_append_vprintf(maker->plan.text, format, arguments);
    va_end(arguments);
}

static void write_range(const Maker *maker, const char *word, Range range)
{
    g_string_append_printf(maker->plan.text,
                           range.low == OUTSET ? " %s [-inf, " : " %s [%" PRId64 ", ", word,
                           range.low);
    g_string_append_printf(maker->plan.text, range.high == NEVER ? "inf]" : "%" PRId64 "]",
                           range.high);
}

static void add_limits(const Maker *maker, PointId from, PointId to, Range range)
{
    const PlainLimit lower = {to, from, range.low == OUTSET ? 0 : -range.low, maker->clock,
                              maker->plan.line_count};
    const PlainLimit upper = {from, to, range.high, maker->clock, maker->plan.line_count};
    if (range.low != OUTSET)
        g_array_append_val(maker->plan.limits, lower);
    if (range.high != NEVER)
        g_array_append_val(maker->plan.limits, upper);
}

static Range range_around(const Maker *maker, int64_t value)
{
    const Range range = {value - between(maker, 0, maker->leeway),
                         value + between(maker, 0, 2 * maker->leeway)};
    return (Range){one_in(maker, 12) ? OUTSET : range.low, one_in(maker, 5) ? NEVER : range.high};
}

static void add_clause(const Maker *maker, const char *word, PointId from, PointId to, bool stated)
{
    const int error = from == POINT_ORIGIN && one_in(maker, 8) ? between(maker, -9, 9) : 0;
    const Range range = stated
                            ? range_around(maker, maker->nominal[to] - maker->nominal[from] + error)
                            : RANGE_ONWARD;
    if (stated)
        write_range(maker, word, range);
    add_limits(maker, from, to, range);
}

static void declare_token(Maker *maker)
{
    const int index = between(maker, 0, maker->timeline_count - 1);
    const TokenId previous = maker->timelines[index].last;
    const TokenId id = ++maker->plan.token_count;
    const PointId start = point_of(id, EDGE_START);
    const PointId end = point_of(id, EDGE_END);
    const Range gap = maker->timelines[index].gap;
    maker->nominal[start] = previous == TOKEN_NONE
                                ? between(maker, 0, 5)
                                : maker->nominal[point_of(previous, EDGE_END)] + gap.low;
    maker->nominal[end] = maker->nominal[start] + between(maker, 0, 12);
    begin_line(maker, "token T%u on L%d step(%u)", id, index, id);
    add_clause(maker, "start", POINT_ORIGIN, start, one_in(maker, 4));
    add_clause(maker, "end", POINT_ORIGIN, end, one_in(maker, 10));
    add_clause(maker, "duration", start, end, !one_in(maker, 8));
    if (previous != TOKEN_NONE)
        add_limits(maker, point_of(previous, EDGE_END), start, gap);
    maker->next[previous] = id;
    maker->timelines[index].last = id;
    if (previous == TOKEN_NONE)
        maker->timelines[index].current = id;
}

static void add_relation(const Maker *maker, PointId from, PointId to)
{
    const int error = maker->contradictory && one_in(maker, 3) ? between(maker, -30, 30) : 0;
    const Range range = range_around(maker, maker->nominal[to] - maker->nominal[from] + error);
    write_range(maker, "", range);
    add_limits(maker, from, to, range);
}

static void declare_constraint(Maker *maker)
{
    static const struct {
        const char *name, *converse;
        Edge first, second;
    } relations[] = {{"before", "after", EDGE_END, EDGE_START},
                     {"meets", "met_by", EDGE_END, EDGE_START},
                     {"starts_with", NULL, EDGE_START, EDGE_START},
                     {"ends_with", NULL, EDGE_END, EDGE_END},
                     {"contains", "contained_by", EDGE_START, EDGE_START}};
    const TokenId a = (TokenId)between(maker, 1, (int)maker->plan.token_count);
    const TokenId b = (TokenId)between(maker, 1, (int)maker->plan.token_count);
    const size_t kind = (size_t)between(maker, 0, G_N_ELEMENTS(relations));
    if (kind == G_N_ELEMENTS(relations)) {
        begin_line(maker, "constraint T%u.start to T%u.end", a, b);
        add_relation(maker, point_of(a, EDGE_START), point_of(b, EDGE_END));
        return;
    }
    if (relations[kind].converse && one_in(maker, 2))
        begin_line(maker, "constraint T%u %s T%u", b, relations[kind].converse, a);
    else
        begin_line(maker, "constraint T%u %s T%u", a, relations[kind].name, b);
    add_relation(maker, point_of(a, relations[kind].first), point_of(b, relations[kind].second));
    if (kind == G_N_ELEMENTS(relations) - 1)
        add_relation(maker, point_of(b, EDGE_END), point_of(a, EDGE_END));
}

static void pass_time(Maker *maker, int64_t time)
{
    if (time > maker->clock)
        g_array_append_val(maker->plan.instants, time);
    maker->clock = MAX(maker->clock, time);
}

static void act(Maker *maker, int index)
{
    int64_t *happened = maker->plan.happened;
    TokenId *current = &maker->timelines[index].current;
    pass_time(maker, maker->timelines[index].due);
    const bool is_running =
        *current != TOKEN_NONE && happened[point_of(*current, EDGE_START)] != NEVER;
    const bool has_ended =
        *current != TOKEN_NONE && happened[point_of(*current, EDGE_END)] != NEVER;
    const bool has_next = *current != maker->timelines[index].last;
    if (*current == TOKEN_NONE || (has_ended && !has_next)) {
        maker->timelines[index].due = maker->clock + between(maker, 5, 30);
        begin_line(maker, "%" PRId64 " tick", maker->clock);
        return;
    }
    if (is_running && !has_ended)
        happened[point_of(*current, EDGE_END)] = maker->clock;
    if (is_running && !has_ended && (!has_next || one_in(maker, 2))) {
        begin_line(maker, "%" PRId64 " %s T%u", maker->clock, one_in(maker, 9) ? "fail" : "end",
                   *current);
        maker->timelines[index].due = maker->clock + (one_in(maker, 6) ? between(maker, 0, 9) : 0);
        return;
    }
    *current = is_running ? maker->next[*current] : *current;
    happened[point_of(*current, EDGE_START)] = maker->clock;
    begin_line(maker, "%" PRId64 " start T%u", maker->clock, *current);
    const int64_t nominal = maker->nominal[point_of(*current, EDGE_END)] -
                            maker->nominal[point_of(*current, EDGE_START)];
    const int slip = one_in(maker, 6) ? between(maker, -6, 20) : 0;
    maker->timelines[index].due = maker->clock + MAX(nominal + slip, 0);
}

static void run(Maker *maker)
{
    const bool grows = one_in(maker, 3);
    for (int events = between(maker, 0, 2 * (int)maker->plan.token_count); events > 0; events--) {
        int soonest = 0;
        for (int i = 1; i < maker->timeline_count; i++)
            soonest = maker->timelines[i].due < maker->timelines[soonest].due ? i : soonest;
        act(maker, soonest);
        if (grows && maker->plan.token_count < RANDOM_TOKEN_LIMIT && one_in(maker, 6))
            declare_token(maker);
        if (grows && one_in(maker, 8))
            declare_constraint(maker);
    }
}

RandomPlan random_plan_new(GRand *random, bool contradictory)
{
    Maker maker = {.plan = {.text = g_string_new(NULL),
                            .limits = g_array_new(FALSE, FALSE, sizeof(PlainLimit)),
                            .instants = g_array_new(FALSE, FALSE, sizeof(int64_t))},
                   .random = random,
                   .contradictory = contradictory,
                   .clock = OUTSET};
    for (PointId point = 1; point < RANDOM_POINT_LIMIT; point++)
        maker.plan.happened[point] = NEVER;
    maker.leeway = between(&maker, 0, 6);
    maker.timeline_count = between(&maker, 1, TIMELINE_LIMIT);
    for (int i = 0; i < maker.timeline_count; i++) {
        const Range gaps[] = {RANGE_ZERO, RANGE_ZERO, RANGE_ONWARD, {2, 6}};
        maker.timelines[i].gap = gaps[between(&maker, 0, G_N_ELEMENTS(gaps) - 1)];
        maker.timelines[i].due = between(&maker, 0, 6);
        begin_line(&maker, "timeline L%d", i);
        write_range(&maker, "gap", maker.timelines[i].gap);
    }
    for (int count = between(&maker, 1, RANDOM_TOKEN_LIMIT * 3 / 4); count > 0; count--)
        declare_token(&maker);
    for (int count = between(&maker, 0, (int)maker.plan.token_count); count > 0; count--)
        declare_constraint(&maker);
    run(&maker);
    return maker.plan;
}

void random_plan_clear(RandomPlan *plan)
{
    g_string_free(plan->text, TRUE);
    g_array_unref(plan->limits);
    g_array_unref(plan->instants);
}

PlainState plain_state(const RandomPlan *plan, int64_t now)
{
    PlainState state;
    for (PointId point = 0; point < RANDOM_POINT_LIMIT; point++) {
        state.fixed[point] = point == POINT_ORIGIN || plan->happened[point] <= now;
        state.earliest[point] = state.fixed[point] ? plan->happened[point] : now;
        state.latest[point] = state.fixed[point] ? plan->happened[point] : NEVER;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < plan->limits->len; i++) {
            const PlainLimit limit = g_array_index(plan->limits, PlainLimit, i);
            if (limit.declared <= now && !state.fixed[limit.p] &&
                state.earliest[limit.q] != OUTSET &&
                state.earliest[limit.q] - limit.most > state.earliest[limit.p]) {
                state.earliest[limit.p] = state.earliest[limit.q] - limit.most;
                changed = true;
            }
            if (limit.declared <= now && !state.fixed[limit.q] && state.latest[limit.p] != NEVER &&
                state.latest[limit.p] + limit.most < state.latest[limit.q]) {
                state.latest[limit.q] = state.latest[limit.p] + limit.most;
                changed = true;
            }
        }
    }
    return state;
}

int64_t plain_excess(const PlainState *state, const PlainLimit *limit, int64_t now)
{
    if (limit->declared > now || !state->fixed[limit->p] || state->earliest[limit->q] == OUTSET)
        return 0;
    return MAX(state->earliest[limit->q] - state->earliest[limit->p] - limit->most, 0);
}

bool plain_is_consistent(const RandomPlan *plan)
{
    int64_t times[RANDOM_POINT_LIMIT] = {0};
    bool changed = true;
    for (int round = 0; changed && round <= RANDOM_POINT_LIMIT; round++) {
        changed = false;
        for (guint i = 0; i < plan->limits->len; i++) {
            const PlainLimit limit = g_array_index(plan->limits, PlainLimit, i);
            if (limit.p != POINT_ORIGIN && limit.q != POINT_ORIGIN &&
                times[limit.q] - limit.most > times[limit.p]) {
                times[limit.p] = times[limit.q] - limit.most;
                changed = true;
            }
        }
    }
    return !changed;
}
