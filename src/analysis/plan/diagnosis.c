#include "analysis/plan/diagnosis.h"

enum {
    LONGEST_WALK = 200,
    /* A delay is not blamed for a limit that is broken by this many times as much. */
    LEAST_SHARE = 4,
};

static void problem_clear(void *problem)
{
    g_array_unref(((Problem *)problem)->violations);
}

Diagnosis *diagnosis_new(Playhead *playhead)
{
    Diagnosis *diagnosis = g_new(Diagnosis, 1);
    *diagnosis = (Diagnosis){.playhead = playhead_ref(playhead),
                             .violations = g_array_new(FALSE, FALSE, sizeof(Violation)),
                             .problems = g_array_new(FALSE, FALSE, sizeof(Problem))};
    g_array_set_clear_func(diagnosis->problems, problem_clear);
    return diagnosis;
}

Diagnosis *diagnosis_at(const Run *run, Nanos asked, WhatIf what_if)
{
    g_autoptr(Playhead) playhead = playhead_new(run);
    playhead_move(playhead, asked, what_if);
    Diagnosis *diagnosis = diagnosis_new(playhead);
    diagnosis_update(diagnosis);
    return diagnosis;
}

static void forget_delays(Diagnosis *diagnosis)
{
    for (Waits waits = 0; waits < WAITS_VARIANTS; waits++)
        g_clear_pointer(&diagnosis->delays[waits], g_free);
}

void diagnosis_free(Diagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->hindsight, hindsight_free);
    playhead_unref(diagnosis->playhead);
    g_array_unref(diagnosis->violations);
    g_array_unref(diagnosis->problems);
    forget_delays(diagnosis);
    g_free(diagnosis);
}

const char *violation_kind_name(ViolationKind kind)
{
    static const char *const names[] = {[VIOLATION_INCONSISTENT] = "inconsistent",
                                        [VIOLATION_VIOLATED] = "violated",
                                        [VIOLATION_PROJECTED] = "projected"};
    return names[kind];
}

static PointId fact_behind(const Playhead *playhead, LimitId id)
{
    Bounds *bounds = playhead->standpoint.bounds;
    const PointId fact = bounds_source(bounds, limit_q(playhead_limit(playhead, id)));
    return bounds_reason(bounds, fact, SIDE_EARLIEST) == LIMIT_NONE ? fact : POINT_ORIGIN;
}

/* A delay that both of a deadline's points carry does not part them, so only later ones count. */
static Nanos delays_count_from(const Playhead *playhead, const Violation *violation)
{
    const PointId p = limit_p(playhead_limit(playhead, violation->limit));
    const PointId carried = violation->delays[fact_behind(playhead, violation->limit)].culprit;
    const PointId q = limit_q(playhead_limit(playhead, violation->limit));
    const bool is_shared = p != POINT_ORIGIN && playhead_is_deadline(playhead, violation->limit) &&
                           (violation->delays[p].culprit == carried ||
                            plan_token(playhead->plan, point_token(p))->timeline ==
                                plan_token(playhead->plan, point_token(q))->timeline);
    return is_shared ? playhead_earliest(playhead, p) : NANOS_UNKNOWN;
}

GArray *violation_delays(const Playhead *playhead, const Violation *violation)
{
    return delays_on_the_way(playhead, violation->delays, fact_behind(playhead, violation->limit),
                             violation->by, delays_count_from(playhead, violation));
}

bool violation_came_too_late(const Playhead *playhead, const Violation *violation)
{
    const PointId q = limit_q(playhead_limit(playhead, violation->limit));
    return q != POINT_ORIGIN && playhead_is_deadline(playhead, violation->limit) &&
           plan_token(playhead->plan, point_token(q))->declared >
               playhead_earliest(playhead, q) - violation->by;
}

static PointId find_culprit(const Playhead *playhead, const Violation *violation)
{
    const Delay *delays = violation->delays;
    const PointId fact = fact_behind(playhead, violation->limit);
    if (fact == POINT_ORIGIN || violation_came_too_late(playhead, violation))
        return POINT_ORIGIN;
    const PointId carried = delays[fact].culprit;
    const bool is_shared =
        playhead_earliest(playhead, carried) <= delays_count_from(playhead, violation);
    if (!is_shared && (delays[carried].overran || delays[carried].own >= violation->by))
        return carried;
    g_autoptr(GArray) on_the_way = violation_delays(playhead, violation);
    const PointId largest = on_the_way->len > 0 ? g_array_index(on_the_way, PointId, 0) : fact;
    if (!is_shared)
        return delays[largest].own > delays[carried].own ? largest : carried;
    /* On another timeline, p may only seem to carry it. */
    const PointId p = limit_p(playhead_limit(playhead, violation->limit));
    const bool is_sure = plan_token(playhead->plan, point_token(p))->timeline ==
                         plan_token(playhead->plan, point_token(carried))->timeline;
    return is_sure || delays[largest].own >= MAX(violation->by, delays[carried].own / LEAST_SHARE)
               ? largest
               : carried;
}

/* An open-ended wait is only blamed where no other delay is large enough. */
static void blame(Diagnosis *diagnosis, Violation *violation)
{
    for (Waits waits = 0; waits < WAITS_VARIANTS; waits++) {
        if (!diagnosis->delays[waits])
            diagnosis->delays[waits] = delays_trace(diagnosis->playhead, waits);
        violation->delays = diagnosis->delays[waits];
        violation->culprit = find_culprit(diagnosis->playhead, violation);
        const Delay *delay = &violation->delays[violation->culprit];
        if (violation->culprit == POINT_ORIGIN || delay->overran || delay->own >= violation->by)
            return;
    }
}

static void list_violations(Diagnosis *diagnosis)
{
    const Playhead *playhead = diagnosis->playhead;
    const GArray *contradictions = playhead->standpoint.network->contradictions;
    for (guint i = 0; i < contradictions->len; i++) {
        const Contradiction *found = &g_array_index(contradictions, Contradiction, i);
        const LimitId limit = g_array_index(found->cycle, LimitId, 0);
        const Violation violation = {VIOLATION_INCONSISTENT, limit, found->by, found->cycle,
                                     .since = playhead_constraint_of(playhead, limit)->declared};
        if (violation.since <= playhead->now)
            g_array_append_val(diagnosis->violations, violation);
    }
    for (guint i = 0; i < playhead->breaches->len; i++) {
        const Breach *breach = &g_array_index(playhead->breaches, Breach, i);
        Violation violation = {breach->violated ? VIOLATION_VIOLATED : VIOLATION_PROJECTED,
                               breach->limit, breach->by, .since = NANOS_FOREVER};
        blame(diagnosis, &violation);
        g_array_append_val(diagnosis->violations, violation);
    }
}

typedef struct {
    Diagnosis *diagnosis;
    GHashTable *problems[CAUSE_FAILURE + 1]; /* a point or a limit to its problem's index plus 1 */
    GHashTable *first_hasty;                 /* a culprit to the first point that ran into it */
} Grouping;

static guint problem_number(const Grouping *grouping, Cause cause, uint32_t key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(grouping->problems[cause], GUINT_TO_POINTER(key)));
}

static guint open_problem(const Grouping *grouping, Cause cause, uint32_t key, PointId point)
{
    GArray *problems = grouping->diagnosis->problems;
    if (problem_number(grouping, cause, key) == 0) {
        const Problem problem = {cause, point, g_array_new(FALSE, FALSE, sizeof(guint))};
        g_hash_table_insert(grouping->problems[cause], GUINT_TO_POINTER(key),
                            GUINT_TO_POINTER(g_array_append_val(problems, problem)->len));
    }
    return problem_number(grouping, cause, key) - 1;
}

static void assign(const Grouping *grouping, guint index, guint problem)
{
    g_array_append_val(diagnosis_problem(grouping->diagnosis, problem)->violations, index);
}

static bool is_explained_by_delay(const Violation *violation)
{
    return violation->culprit != POINT_ORIGIN &&
           violation->delays[violation->culprit].own >= violation->by / LEAST_SHARE;
}

/* Returns false for a point that was early, which may or may not be to blame for that. */
static bool group_plain(const Grouping *grouping, guint index)
{
    const Playhead *playhead = grouping->diagnosis->playhead;
    const Violation *violation = diagnosis_violation(grouping->diagnosis, index);
    const Limit *limit = playhead_limit(playhead, violation->limit);
    const PointId source = bounds_source(playhead->standpoint.bounds, limit_q(limit));
    if (limit->disabled)
        assign(grouping, index,
               open_problem(grouping, CAUSE_CONTRADICTION, violation->limit,
                            playhead_offender(playhead, violation->limit)));
    else if (!playhead_is_deadline(playhead, violation->limit))
        return false;
    else if (violation->culprit == POINT_ORIGIN)
        assign(grouping, index, open_problem(grouping, CAUSE_WINDOW, source, source));
    else
        assign(grouping, index,
               open_problem(grouping, CAUSE_DELAY, violation->culprit, violation->culprit));
    return true;
}

/* A token that ran long without breaking a deadline is a cause if several others ran into it. */
static void count_hasty(const Grouping *grouping, const Violation *violation)
{
    const PointId culprit = violation->culprit;
    const TokenId token =
        point_token(playhead_offender(grouping->diagnosis->playhead, violation->limit));
    if (culprit == POINT_ORIGIN || point_edge(culprit) != EDGE_END ||
        violation->delays[culprit].own < violation->by)
        return;
    const TokenId first =
        GPOINTER_TO_UINT(g_hash_table_lookup(grouping->first_hasty, GUINT_TO_POINTER(culprit)));
    if (first == TOKEN_NONE)
        g_hash_table_insert(grouping->first_hasty, GUINT_TO_POINTER(culprit),
                            GUINT_TO_POINTER(token));
    else if (first != token)
        open_problem(grouping, CAUSE_DELAY, culprit, culprit);
}

/* Both points of a token that was skipped count. */
static bool ends_in_failure(const Playhead *playhead, PointId point)
{
    const Ending ending = plan_token(playhead->plan, point_token(point))->ending;
    return playhead_state(playhead, point_token(point)) == TOKEN_FAILED &&
           (ending == ENDING_SKIPPED || (ending == ENDING_FAILED && point_edge(point) == EDGE_END));
}

/* A point can be early only because one that it closely followed was. */
static PointId first_in_haste(const Grouping *grouping, const Violation *violation)
{
    const Diagnosis *diagnosis = grouping->diagnosis;
    const Limit *limit = playhead_limit(diagnosis->playhead, violation->limit);
    const Nanos q_time = limit_q(limit) == POINT_ORIGIN
                             ? NANOS_UNKNOWN
                             : playhead_earliest(diagnosis->playhead, limit_q(limit));
    const bool is_own =
        playhead_constraint_of(diagnosis->playhead, violation->limit)->kind == CONSTRAINT_DURATION;
    PointId point = limit_p(limit);
    for (guint steps = 0; steps < LONGEST_WALK && point != POINT_ORIGIN; steps++) {
        if (problem_number(grouping, CAUSE_HASTE, point) > 0 ||
            ends_in_failure(diagnosis->playhead, point))
            return point;
        if (point == limit_q(limit) ||
            (is_own && playhead_earliest(diagnosis->playhead, point) <= q_time))
            break;
        point = delay_followed(diagnosis->playhead, violation->delays, point);
    }
    return limit_p(limit);
}

static void group_early(const Grouping *grouping, guint index)
{
    const Violation *violation = diagnosis_violation(grouping->diagnosis, index);
    const guint delay = problem_number(grouping, CAUSE_DELAY, violation->culprit);
    const Playhead *playhead = grouping->diagnosis->playhead;
    const PointId point = first_in_haste(grouping, violation);
    const PointId end = point_of(point_token(point), EDGE_END);
    const bool has_failed = ends_in_failure(playhead, point);
    if (delay > 0 && is_explained_by_delay(violation) &&
        !(has_failed && point == limit_p(playhead_limit(playhead, violation->limit))))
        assign(grouping, index, delay - 1);
    else if (has_failed)
        assign(grouping, index, open_problem(grouping, CAUSE_FAILURE, end, end));
    else
        assign(grouping, index, open_problem(grouping, CAUSE_HASTE, point, point));
}

static int compare_by_p(const void *a, const void *b, void *data)
{
    const Diagnosis *diagnosis = data;
    const PointId one = limit_p(
        playhead_limit(diagnosis->playhead, diagnosis_violation(data, *(const guint *)a)->limit));
    const PointId other = limit_p(
        playhead_limit(diagnosis->playhead, diagnosis_violation(data, *(const guint *)b)->limit));
    const Nanos first = playhead_earliest(diagnosis->playhead, one);
    const Nanos second = playhead_earliest(diagnosis->playhead, other);
    return first != second ? (first > second) - (first < second) : (one > other) - (one < other);
}

static void add_failures(const Grouping *grouping)
{
    const Playhead *playhead = grouping->diagnosis->playhead;
    for (TokenId token = 1; token <= playhead->token_count; token++) {
        const PointId end = point_of(token, EDGE_END);
        if (playhead_state(playhead, token) == TOKEN_FAILED &&
            plan_token(playhead->plan, token)->ending != ENDING_WITHDRAWN &&
            problem_number(grouping, CAUSE_DELAY, end) == 0)
            open_problem(grouping, CAUSE_FAILURE, end, end);
    }
}

static void group(Diagnosis *diagnosis)
{
    g_autoptr(GHashTable) first_hasty = g_hash_table_new(NULL, NULL);
    Grouping grouping = {diagnosis, .first_hasty = first_hasty};
    for (size_t i = 0; i < G_N_ELEMENTS(grouping.problems); i++)
        grouping.problems[i] = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) early = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        if (group_plain(&grouping, i))
            continue;
        g_array_append_val(early, i);
        count_hasty(&grouping, diagnosis_violation(diagnosis, i));
    }
    g_array_sort_with_data(early, compare_by_p, diagnosis);
    for (guint i = 0; i < early->len; i++)
        group_early(&grouping, g_array_index(early, guint, i));
    add_failures(&grouping);
    for (size_t i = 0; i < G_N_ELEMENTS(grouping.problems); i++)
        g_hash_table_unref(grouping.problems[i]);
}

static int compare_problems(const void *a, const void *b, void *playhead)
{
    const Problem *one = a;
    const Problem *other = b;
    if ((one->cause <= CAUSE_WINDOW) != (other->cause <= CAUSE_WINDOW))
        return one->cause < other->cause ? -1 : 1;
    const Nanos first = playhead_earliest(playhead, one->point);
    const Nanos second = playhead_earliest(playhead, other->point);
    return (first > second) - (first < second);
}

/* The cause's own limit tells the most, then a deadline, then the largest excess. */
static int telling(const Diagnosis *diagnosis, const Problem *problem, const Violation *violation)
{
    const Playhead *playhead = diagnosis->playhead;
    return 8 * (violation->kind == VIOLATION_INCONSISTENT) +
           4 * (playhead_offender(playhead, violation->limit) == problem->point) +
           2 * playhead_is_deadline(playhead, violation->limit) +
           (playhead_offender(playhead, violation->limit) == problem->point &&
            playhead_constraint_of(playhead, violation->limit)->kind == CONSTRAINT_DURATION);
}

static int compare_telling(const void *a, const void *b, void *data)
{
    const Diagnosis *diagnosis = data;
    const Violation *one = diagnosis_violation(diagnosis, *(const guint *)a);
    const Violation *other = diagnosis_violation(diagnosis, *(const guint *)b);
    const Problem *problem = diagnosis_problem(diagnosis, one->problem);
    const int order = telling(diagnosis, problem, other) - telling(diagnosis, problem, one);
    return order != 0 ? order : (one->by < other->by) - (one->by > other->by);
}

void diagnosis_update(Diagnosis *diagnosis)
{
    Playhead *playhead = diagnosis->playhead;
    playhead_update(playhead);
    if (diagnosis->version == playhead->version)
        return;
    diagnosis->version = playhead->version;
    g_array_set_size(diagnosis->violations, 0);
    g_array_set_size(diagnosis->problems, 0);
    forget_delays(diagnosis);
    list_violations(diagnosis);
    group(diagnosis);
    g_array_sort_with_data(diagnosis->problems, compare_problems, playhead);
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        const Problem *problem = diagnosis_problem(diagnosis, i);
        for (guint j = 0; j < problem->violations->len; j++)
            diagnosis_violation(diagnosis, problem_violation(problem, j))->problem = i;
        g_array_sort_with_data(problem->violations, compare_telling, diagnosis);
    }
}

static void find_since(Diagnosis *diagnosis, guint first, guint end)
{
    const Playhead *playhead = diagnosis->playhead;
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(LimitId));
    for (guint i = first; i < end; i++) {
        if (diagnosis_violation(diagnosis, i)->since == NANOS_FOREVER)
            g_array_append_val(limits, diagnosis_violation(diagnosis, i)->limit);
    }
    if (limits->len == 0)
        return;
    if (diagnosis->plan_version != playhead->plan->version) {
        g_clear_pointer(&diagnosis->hindsight, hindsight_free);
        diagnosis->hindsight = hindsight_new(playhead->plan, playhead->standpoint.network);
        diagnosis->plan_version = playhead->plan->version;
    }
    g_autofree Nanos *since = g_new(Nanos, limits->len);
    hindsight_find(diagnosis->hindsight, playhead->now, &g_array_index(limits, LimitId, 0),
                   limits->len, since);
    for (guint i = first, found = 0; i < end; i++) {
        if (diagnosis_violation(diagnosis, i)->since == NANOS_FOREVER)
            diagnosis_violation(diagnosis, i)->since = since[found++];
    }
}

Nanos diagnosis_since(Diagnosis *diagnosis, guint index)
{
    find_since(diagnosis, index, index + 1);
    return diagnosis_violation(diagnosis, index)->since;
}

void diagnosis_find_every_since(Diagnosis *diagnosis)
{
    find_since(diagnosis, 0, diagnosis->violations->len);
}
