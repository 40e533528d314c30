#include "analysis/plan/grouping.h"

enum { LONGEST_WALK = 200 };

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

/* The points that ran into a delay may all have turned out to be early because of a failure. */
static bool is_idle_delay(const Problem *problem)
{
    return problem->cause == CAUSE_DELAY && problem->violations->len == 0;
}

static void add_failures(const Grouping *grouping)
{
    const Playhead *playhead = grouping->diagnosis->playhead;
    for (TokenId token = 1; token <= playhead->token_count; token++) {
        const PointId end = point_of(token, EDGE_END);
        const guint delay = problem_number(grouping, CAUSE_DELAY, end);
        if (playhead_state(playhead, token) == TOKEN_FAILED &&
            plan_token(playhead->plan, token)->ending != ENDING_WITHDRAWN &&
            (delay == 0 || is_idle_delay(diagnosis_problem(grouping->diagnosis, delay - 1))))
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
    for (guint i = diagnosis->problems->len; i-- > 0;) {
        if (is_idle_delay(diagnosis_problem(diagnosis, i)))
            g_array_remove_index(diagnosis->problems, i);
    }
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

void group_by_cause(Diagnosis *diagnosis)
{
    group(diagnosis);
    g_array_sort_with_data(diagnosis->problems, compare_problems, diagnosis->playhead);
    for (guint i = 0; i < diagnosis->problems->len; i++) {
        const Problem *problem = diagnosis_problem(diagnosis, i);
        for (guint j = 0; j < problem->violations->len; j++)
            diagnosis_violation(diagnosis, problem_violation(problem, j))->problem = i;
        g_array_sort_with_data(problem->violations, compare_telling, diagnosis);
    }
}
