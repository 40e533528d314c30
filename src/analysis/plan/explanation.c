#include "analysis/plan/explanation.h"

#include "analysis/plan/chain.h"

enum { MOST_CYCLE_STEPS = 200 };

const char *step_role_name(StepRole role)
{
    static const char *const names[] = {[STEP_BREACH] = "breach",
                                        [STEP_LINK] = "link",
                                        [STEP_PAST] = "past",
                                        [STEP_BRANCH] = "branch",
                                        [STEP_CAUSE] = "cause"};
    return names[role];
}

static const char *say_time_of(const Words *words, PointId point)
{
    return say_seconds(words, playhead_earliest(words->playhead, point));
}

/* "started at 430 s", "cannot start before 795 s" */
static const char *say_when(const Words *words, PointId point)
{
    const Playhead *playhead = words->playhead;
    if (point == playhead->what_if.point)
        return say(words, "would %s at %s", say_verb(point, TENSE_PLAIN),
                   say_time_of(words, point));
    if (playhead_is_fixed(playhead, point))
        return say(words, "%s at %s", say_verb(point, TENSE_PAST), say_time_of(words, point));
    return say(words, "cannot %s before %s", say_verb(point, TENSE_PLAIN),
               say_time_of(words, point));
}

static const char *say_missed_deadline(const Words *words, const Violation *violation)
{
    const Playhead *playhead = words->playhead;
    const Limit *limit = playhead_limit(playhead, violation->limit);
    const PointId p = limit_p(limit);
    const PointId q = limit_q(limit);
    const char *reason = "";
    if (point_token(p) == point_token(q))
        reason = say(words, ", since it may take at most %s", say_seconds(words, limit->most));
    else if (p != POINT_ORIGIN)
        reason =
            say(words, ", %s %s %s",
                limit->most == 0 ? "when" : say(words, "%s after", say_seconds(words, limit->most)),
                say_token(words, p), say_verb(p, TENSE_PAST));
    return say(words, "%s must %s by %s%s, but %s: %s too late.", say_token(words, q),
               say_verb(q, TENSE_PLAIN),
               say_seconds(words, playhead_earliest(playhead, q) - violation->by), reason,
               say_when(words, q), say_seconds(words, violation->by));
}

static const char *say_haste(const Words *words, const Violation *violation)
{
    const Playhead *playhead = words->playhead;
    const Limit *limit = playhead_limit(playhead, violation->limit);
    const PointId p = limit_p(limit);
    const PointId q = limit_q(limit);
    const char *by = say_seconds(words, violation->by);
    const char *least = say_seconds(words, -limit->most);
    if (q == POINT_ORIGIN)
        return say(words, "%s may not %s before %s, but %s: %s too early.", say_token(words, p),
                   say_verb(p, TENSE_PLAIN), least, say_when(words, p), by);
    if (point_token(p) == point_token(q) &&
        playhead_state(playhead, point_token(p)) == TOKEN_FAILED &&
        plan_token(playhead->plan, point_token(p))->ending == ENDING_SKIPPED)
        return say(words, "%s must take at least %s, but never ran.", say_token(words, p), least);
    if (point_token(p) == point_token(q) && point_edge(p) == EDGE_END)
        return say(words, "%s must take at least %s, but it %s and %s: %s too soon.",
                   say_token(words, p), least, say_when(words, q), say_when(words, p), by);
    return say(words, "%s may not %s until %s%s %s, but %s, and %s %s: %s too early.",
               say_token(words, p), say_verb(p, TENSE_PLAIN),
               limit->most == 0 ? "" : say(words, "%s after ", least), say_token(words, q),
               say_verb(q, TENSE_PRESENT), say_when(words, p), say_id(words, q), say_when(words, q),
               by);
}

static Nanos time_taken(const Playhead *playhead, PointId end)
{
    return playhead_earliest(playhead, end) -
           playhead_earliest(playhead, point_of(point_token(end), EDGE_START));
}

/* ' It failed: "no fix".', or nothing. */
static const char *say_failure(const Words *words, PointId point)
{
    const Token *token = plan_token(words->playhead->plan, point_token(point));
    if (playhead_state(words->playhead, point_token(point)) != TOKEN_FAILED)
        return "";
    if (token->ending == ENDING_SKIPPED)
        return " It was skipped.";
    return token->reason == SYMBOL_NONE
               ? " It failed."
               : say(words, " It failed: \"%s\".", say_symbol(words, token->reason));
}

static const char *say_delay(const Words *words, const Delay *delay, PointId point)
{
    const Playhead *playhead = words->playhead;
    const char *name = say_token(words, point);
    if (delay->own == NANOS_FOREVER || delay->own == 0)
        return say(words, "%s %s.", name, say_when(words, point));
    const char *own = say_seconds(words, delay->own);
    const bool happened = playhead_has_happened(playhead, point);
    if (point_edge(point) == EDGE_START)
        return happened ? say(words, "%s started at %s, %s later than it had to.", name,
                              say_time_of(words, point), own)
                        : say(words, "%s has not started, though it could have for %s.", name, own);
    const char *took = happened ? "took" : "has been running for";
    return say(words, "%s %s %s, %s more than it had to.%s", name,
               point == playhead->what_if.point ? "would take" : took,
               say_seconds(words, time_taken(playhead, point)), own, say_failure(words, point));
}

static const char *say_other_delays(const Words *words, const Violation *violation, Step *step)
{
    enum { MOST_NAMED = 3 };
    g_autoptr(GArray) points = violation_delays(words->playhead, violation);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0, named = 0; i < points->len && named < MOST_NAMED; i++) {
        const PointId point = g_array_index(points, PointId, i);
        if (point == violation->culprit)
            continue;
        g_string_append_printf(
            others, "%s%s at %s", named++ > 0 ? ", " : " More was lost on the way: ",
            say_seconds(words, violation->delays[point].own), say_token(words, point));
        g_array_append_vals(step->tokens, &(TokenId){point_token(point)}, 1);
    }
    return say(words,
               "That alone is less than the excess.%s%s Together, the delays would have had to be "
               "%s shorter.",
               others->str, others->len > 0 ? "." : "", say_seconds(words, violation->by));
}

static void tell_delay(const Telling *telling, const Violation *violation, bool has_branches)
{
    const Words *words = telling->words;
    const PointId point = violation->culprit;
    const Delay *delay = &violation->delays[point];
    Step *step = telling_add(telling, STEP_CAUSE, NULL, 0);
    const char *remedy =
        delay->own < violation->by
            ? say_other_delays(words, violation, step)
            : say(words, "Had it %s by %s%s, this constraint could have held.",
                  say_verb(point, TENSE_PAST),
                  say_seconds(words, playhead_earliest(words->playhead, point) - violation->by),
                  has_branches ? ", and had the rest allowed it" : "");
    step->text = say(words, "%s %s", say_delay(words, delay, point), remedy);
    step_cite_point(telling, step, point);
    g_array_append_val(step->lines, plan_token(words->playhead->plan, point_token(point))->line);
}

static void tell_haste(const Telling *telling, const Violation *violation, PointId first)
{
    const Words *words = telling->words;
    const PointId p = limit_p(playhead_limit(words->playhead, violation->limit));
    const char *lead = first == p ? ""
                                  : say(words, "The run has been ahead since %s %s. ",
                                        say_token(words, first), say_when(words, first));
    Step *step =
        telling_add(telling, STEP_CAUSE,
                    say(words, "%sHad %s not %s before %s, this constraint could have held.%s",
                        lead, say_id(words, p), say_verb(p, TENSE_PAST),
                        say_seconds(words, playhead_earliest(words->playhead, p) + violation->by),
                        say_failure(words, p)),
                    0);
    step_cite_point(telling, step, p);
    step_cite_point(telling, step, first);
}

static const char *say_failed(const Words *words, PointId end)
{
    const Token *token = plan_token(words->playhead->plan, point_token(end));
    return say(words, "%s %s%s%s", say_token(words, end),
               token->ending == ENDING_SKIPPED ? "was skipped" : "failed",
               token->reason == SYMBOL_NONE ? "" : ": ", say_symbol(words, token->reason));
}

static void tell_failure(const Telling *telling, PointId end)
{
    const Words *words = telling->words;
    step_cite_point(
        telling,
        telling_add(telling, STEP_CAUSE,
                    say(words, "At %s, %s.", say_time_of(words, end), say_failed(words, end)), 0),
        end);
}

static void tell_impossibility(const Telling *telling, const Violation *violation)
{
    const Words *words = telling->words;
    const PointId q = limit_q(playhead_limit(words->playhead, violation->limit));
    const char *lead = "The plan itself leaves no room";
    if (violation_came_too_late(words->playhead, violation))
        lead =
            say(words, "%s was only added to the plan at %s, after its deadline", say_id(words, q),
                say_seconds(words, plan_token(words->playhead->plan, point_token(q))->declared));
    telling_add(telling, STEP_CAUSE,
                say(words, "%s. One of these limits must give way by %s.", lead,
                    say_seconds(words, violation->by)),
                0);
}

static void tell_breach(const Telling *telling, const Violation *violation)
{
    const Words *words = telling->words;
    const Playhead *playhead = words->playhead;
    const Limit *limit = playhead_limit(playhead, violation->limit);
    const Problem *problem = diagnosis_problem(telling->diagnosis, violation->problem);
    const bool is_fact = playhead_is_fixed(playhead, limit_q(limit));
    Step *step = telling_add(
        telling, STEP_BREACH,
        playhead_is_deadline(playhead, violation->limit) ? say_missed_deadline(words, violation)
                                                         : say_haste(words, violation),
        violation->by - (is_fact ? 0 : playhead_earliest(playhead, limit_q(limit))));
    step_cite_limit(telling, step, violation->limit);
    step_cite_point(telling, step, limit_p(limit));
    step_cite_point(telling, step, limit_q(limit));
    const PointId fact = is_fact ? limit_q(limit) : tell_links(telling, limit_q(limit));
    if (problem->cause == CAUSE_DELAY)
        tell_past(telling, fact, violation);
    const bool has_branches = tell_branches(telling, violation);
    if (problem->cause == CAUSE_DELAY)
        tell_delay(telling, violation, has_branches);
    else if (problem->cause == CAUSE_HASTE)
        tell_haste(telling, violation, problem->point);
    else if (problem->cause == CAUSE_FAILURE)
        tell_failure(telling, problem->point);
    else
        tell_impossibility(telling, violation);
}

static void tell_contradiction(const Telling *telling, const Violation *violation)
{
    const Words *words = telling->words;
    const GArray *cycle = violation->cycle;
    Step *step = telling_add(
        telling, STEP_BREACH,
        say(words, "The plan contradicts itself by %s. %s:", say_seconds(words, violation->by),
            cycle->len == 1 ? "This cannot hold" : "These cannot all hold"),
        0);
    step_cite_limit(telling, step, violation->limit);
    for (guint i = 0; i < cycle->len; i++) {
        const LimitId id = g_array_index(cycle, LimitId, i);
        const Limit *limit = playhead_limit(words->playhead, id);
        Constraint side = *playhead_constraint_of(words->playhead, id);
        side.range = limit_p(limit) == side.to && side.range.low == -limit->most
                         ? (Range){side.range.low, NANOS_FOREVER}
                         : (Range){NANOS_UNKNOWN, side.range.high};
        if (i < MOST_CYCLE_STEPS)
            step =
                telling_add(telling, STEP_LINK, say(words, "%s.", say_constraint(words, &side)), 0);
        else if (i == MOST_CYCLE_STEPS)
            step = telling_add(
                telling, STEP_LINK,
                say(words, "And %s.", say_count(words, cycle->len - i, "more constraint")), 0);
        step->adds = bounded_sum(step->adds, -limit->most);
        step_cite_limit(telling, step, id);
    }
    step = telling_add(telling, STEP_CAUSE,
                       say(words,
                           "One of them must give way by %s. Until then, the bounds ignore the one "
                           "listed first, as the newest.",
                           say_seconds(words, violation->by)),
                       0);
    step_cite_limit(telling, step, violation->limit);
}

GArray *explain_violation(const Words *words, const Diagnosis *diagnosis, guint index)
{
    Telling telling = telling_new(words, diagnosis);
    const Violation *violation = diagnosis_violation(diagnosis, index);
    if (violation->kind == VIOLATION_INCONSISTENT)
        tell_contradiction(&telling, violation);
    else
        tell_breach(&telling, violation);
    return telling_finish(&telling);
}

GArray *explain_problem(const Words *words, const Diagnosis *diagnosis, guint index)
{
    const Problem *problem = diagnosis_problem(diagnosis, index);
    if (problem->violations->len > 0)
        return explain_violation(words, diagnosis, problem_violation(problem, 0));
    Telling telling = telling_new(words, diagnosis);
    tell_failure(&telling, problem->point);
    return telling_finish(&telling);
}

GArray *explain_token(const Words *words, const Diagnosis *diagnosis, TokenId token)
{
    Telling telling = telling_new(words, diagnosis);
    const PointId start = point_of(token, EDGE_START);
    const PointId next =
        playhead_is_fixed(words->playhead, start) ? point_of(token, EDGE_END) : start;
    if (!playhead_is_fixed(words->playhead, next) &&
        playhead_earliest(words->playhead, next) != NANOS_UNKNOWN)
        tell_links(&telling, next);
    return telling_finish(&telling);
}

const char *violation_title(const Words *words, const Violation *violation)
{
    const Playhead *playhead = words->playhead;
    const char *by = say_seconds(words, violation->by);
    if (violation->kind == VIOLATION_INCONSISTENT)
        return say(words, "The plan contradicts itself by %s", by);
    const PointId point = playhead_offender(playhead, violation->limit);
    const bool late = playhead_is_deadline(playhead, violation->limit);
    const bool happened = playhead_has_happened(playhead, point);
    const Constraint *constraint = playhead_constraint_of(playhead, violation->limit);
    const char *future = playhead->what_if.point == POINT_ORIGIN ? "will" : "would";
    if (!happened && violation->kind == VIOLATION_VIOLATED) {
        future = say(words, "is overdue, and %s", future);
        by = say(words, "at least %s", by);
    }
    if (constraint->kind == CONSTRAINT_DURATION && late)
        return say(words, "%s %s by %s", say_token(words, point),
                   happened ? "overran" : say(words, "%s overrun", future), by);
    const PointId other = constraint->to == point ? constraint->from : constraint->to;
    return say(words, "%s %s %s too %s%s", say_token(words, point),
               happened ? say_verb(point, TENSE_PAST)
                        : say(words, "%s %s", future, say_verb(point, TENSE_PLAIN)),
               by, late ? "late" : "early",
               constraint->kind == CONSTRAINT_RELATION ? say(words, " for %s", say_id(words, other))
                                                       : "");
}

const char *problem_title(const Words *words, const Diagnosis *diagnosis, guint index)
{
    const Problem *problem = diagnosis_problem(diagnosis, index);
    return problem->cause == CAUSE_FAILURE
               ? say_failed(words, problem->point)
               : violation_title(words,
                                 diagnosis_violation(diagnosis, problem_violation(problem, 0)));
}

static const char *say_since(const Words *words, Diagnosis *diagnosis, guint index)
{
    const Violation *violation = diagnosis_violation(diagnosis, index);
    const Nanos since = diagnosis_last_chance(diagnosis, index);
    if (since == NANOS_UNKNOWN)
        return "In the plan from the outset.";
    if (since == words->playhead->now && words->playhead->what_if.point != POINT_ORIGIN)
        return "Only in this what-if.";
    const Limit *limit = playhead_limit(words->playhead, violation->limit);
    const bool foreseen =
        violation->kind != VIOLATION_INCONSISTENT &&
        since < playhead_earliest(words->playhead, limit_q(limit)) - violation->by;
    return say(words, "%s since %s.", foreseen ? "Foreseeable" : "Known",
               say_seconds(words, since));
}

const char *problem_note(const Words *words, Diagnosis *diagnosis, guint index)
{
    const Problem *problem = diagnosis_problem(diagnosis, index);
    if (problem->cause == CAUSE_FAILURE)
        return say(words, "At %s. That breaks %s.", say_time_of(words, problem->point),
                   problem->violations->len == 0
                       ? "no constraint"
                       : say_count(words, problem->violations->len, "constraint"));
    const guint main = problem_violation(problem, 0);
    const PointId offender =
        playhead_offender(words->playhead, diagnosis_violation(diagnosis, main)->limit);
    const char *cause = problem->cause == CAUSE_DELAY && offender != problem->point
                            ? say(words, "Held up by %s. ", say_token(words, problem->point))
                            : "";
    const guint others = problem->violations->len - 1;
    return say(words, "%s%s%s", cause, say_since(words, diagnosis, main),
               others == 0 ? ""
                           : say(words, " The same cause breaks %s.",
                                 say_count(words, others, "more constraint")));
}
