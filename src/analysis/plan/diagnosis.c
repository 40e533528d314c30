#include "analysis/plan/diagnosis.h"

#include "analysis/plan/coincidence.h"
#include "analysis/plan/grouping.h"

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
    blame_coincidences(diagnosis);
    group_by_cause(diagnosis);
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

Nanos diagnosis_last_chance(Diagnosis *diagnosis, guint index)
{
    const Nanos since = diagnosis_since(diagnosis, index);
    const Violation *violation = diagnosis_violation(diagnosis, index);
    return violation->kind == VIOLATION_INCONSISTENT
               ? since
               : hindsight_last_chance(diagnosis->hindsight, violation->limit, since);
}

void diagnosis_find_every_since(Diagnosis *diagnosis)
{
    find_since(diagnosis, 0, diagnosis->violations->len);
}
