#include "analysis/plan/chain.h"

#include "base/ids.h"

/* Past these, the rest of a chain is told in one step. */
enum { MOST_STEPS = 30, MOST_LIMITS = 400, MOST_BRANCHES = 3 };

static void step_clear(void *data)
{
    const Step *step = data;
    g_array_unref(step->tokens);
    g_array_unref(step->constraints);
    g_array_unref(step->lines);
}

Telling telling_new(const Words *words, const Diagnosis *diagnosis)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, step_clear);
    return (Telling){words, diagnosis, steps, ids_new()};
}

GArray *telling_finish(Telling *telling)
{
    for (guint i = 0; i < telling->steps->len; i++) {
        const Step *step = &g_array_index(telling->steps, Step, i);
        ids_tidy(step->tokens);
        ids_tidy(step->constraints);
        ids_tidy(step->lines);
    }
    g_array_unref(telling->points);
    return telling->steps;
}

Step *telling_add(const Telling *telling, StepRole role, const char *text, Nanos adds)
{
    const Step step = {role, text, adds, ids_new(), ids_new(), ids_new()};
    g_array_append_val(telling->steps, step);
    return &g_array_index(telling->steps, Step, telling->steps->len - 1);
}

static void cite_token(Step *step, PointId point)
{
    if (point != POINT_ORIGIN)
        g_array_append_vals(step->tokens, &(TokenId){point_token(point)}, 1);
}

void step_cite_limit(const Telling *telling, Step *step, LimitId id)
{
    const Playhead *playhead = telling->words->playhead;
    const Constraint *constraint = playhead_constraint_of(playhead, id);
    g_array_append_val(step->constraints, playhead_limit(playhead, id)->label);
    g_array_append_val(step->lines, constraint->line);
    cite_token(step, constraint->from);
    cite_token(step, constraint->to);
}

void step_cite_point(const Telling *telling, Step *step, PointId point)
{
    const Playhead *playhead = telling->words->playhead;
    cite_token(step, point);
    if (point != POINT_ORIGIN && playhead_has_happened(playhead, point))
        g_array_append_val(
            step->lines,
            plan_token(playhead->plan, point_token(point))->event_lines[point_edge(point)]);
}

/* Limits along one timeline, or a single other one, from a point back to an earlier. */
typedef struct {
    PointId later, earlier;
    guint first, count; /* in the chain */
    bool is_cut;        /* it stands for all the rest */
} Stretch;

static bool runs_along_timeline(const Playhead *playhead, LimitId id)
{
    const ConstraintKind kind = playhead_constraint_of(playhead, id)->kind;
    return kind == CONSTRAINT_DURATION || kind == CONSTRAINT_GAP;
}

static Stretch next_stretch(const Telling *telling, const GArray *chain, guint first, PointId goal)
{
    const Playhead *playhead = telling->words->playhead;
    const LimitId *limits = &g_array_index(chain, LimitId, 0);
    guint end = first + 1;
    while (end < chain->len && runs_along_timeline(playhead, limits[first]) &&
           runs_along_timeline(playhead, limits[end]))
        end++;
    const bool is_cut = end == MOST_LIMITS || telling->steps->len >= MOST_STEPS;
    end = is_cut ? chain->len : end;
    return (Stretch){limit_p(playhead_limit(playhead, limits[first])),
                     is_cut ? goal : limit_q(playhead_limit(playhead, limits[end - 1])), first,
                     end - first, is_cut};
}

static void add_stretch(const Telling *telling, StepRole role, const char *text,
                        const GArray *chain, Stretch stretch)
{
    const Playhead *playhead = telling->words->playhead;
    const Nanos length =
        playhead_earliest(playhead, stretch.later) - playhead_earliest(playhead, stretch.earlier);
    Step *step = telling_add(telling, role, text, role == STEP_LINK ? length : 0);
    for (guint i = 0; i < (stretch.is_cut ? 1 : stretch.count); i++) {
        const LimitId id = g_array_index(chain, LimitId, stretch.first + i);
        step_cite_limit(telling, step, id);
        g_array_append_val(telling->points, playhead_limit(playhead, id)->bounded[SIDE_EARLIEST]);
    }
    step_cite_point(telling, step, stretch.earlier);
}

typedef const char *StretchSayer(const Words *words, Stretch stretch);

/* Adds a step for each stretch of a chain that leads back to `goal`. */
static void tell_chain(const Telling *telling, const GArray *chain, PointId goal, StepRole role,
                       StretchSayer *say_stretch)
{
    for (guint at = 0; at < chain->len;) {
        const Stretch stretch = next_stretch(telling, chain, at, goal);
        add_stretch(telling, role, say_stretch(telling->words, stretch), chain, stretch);
        at += stretch.count;
    }
}

/* ", with turning (VAL-13) between them", or nothing. */
static const char *say_between(const Words *words, Stretch stretch)
{
    const Plan *plan = words->playhead->plan;
    if (stretch.is_cut)
        return ", through a long chain of constraints";
    const Token *later = plan_token(plan, point_token(stretch.later));
    const Token *earlier = plan_token(plan, point_token(stretch.earlier));
    if (stretch.count == 1 || later->place <= earlier->place + 1)
        return "";
    return later->place == earlier->place + 2
               ? say(words, ", with %s between them",
                     say_token(words, point_of(earlier->next, EDGE_START)))
               : say(words, ", with %s of %s between them",
                     say_count(words, later->place - earlier->place - 1, "token"),
                     say_symbol(words, plan_timeline(plan, later->timeline)->name));
}

static bool is_own_duration(Stretch stretch)
{
    return point_token(stretch.later) == point_token(stretch.earlier) && !stretch.is_cut;
}

static const char *say_link(const Words *words, Stretch stretch)
{
    const Playhead *playhead = words->playhead;
    const Nanos length =
        playhead_earliest(playhead, stretch.later) - playhead_earliest(playhead, stretch.earlier);
    const char *id = say_id(words, stretch.later);
    if (is_own_duration(stretch))
        return point_edge(stretch.later) == EDGE_END
                   ? say(words, "%s takes at least %s.", id, say_seconds(words, length))
                   : say(words, "%s takes at most %s, so it cannot start longer before its end.",
                         id, say_seconds(words, -length));
    return say(words, "%s %s %s %s %s%s.", id, say_verb(stretch.later, TENSE_PRESENT),
               say_least_distance(words, length), say_token(words, stretch.earlier),
               say_verb(stretch.earlier, TENSE_PRESENT), say_between(words, stretch));
}

static void tell_fact(const Telling *telling, PointId point)
{
    const Words *words = telling->words;
    const Playhead *playhead = words->playhead;
    const LimitId window = bounds_reason(playhead->standpoint.bounds, point, SIDE_EARLIEST);
    const Nanos time = playhead_earliest(playhead, point);
    const char *format = "%s has not %s yet, and it is now %s.";
    Tense tense = TENSE_PAST;
    if (window != LIMIT_NONE || point == playhead->what_if.point) {
        format = window != LIMIT_NONE ? "%s may not %s before %s." : "%s is supposed to %s at %s.";
        tense = TENSE_PLAIN;
    } else if (playhead_is_fixed(playhead, point)) {
        format = "%s %s at %s.";
    }
    Step *step = telling_add(
        telling, STEP_LINK,
        say(words, format, say_id(words, point), say_verb(point, tense), say_seconds(words, time)),
        time);
    step_cite_point(telling, step, point);
    if (window != LIMIT_NONE)
        step_cite_limit(telling, step, window);
}

PointId tell_links(const Telling *telling, PointId point)
{
    const Playhead *playhead = telling->words->playhead;
    Bounds *bounds = playhead->standpoint.bounds;
    const PointId source = bounds_source(bounds, point);
    g_autoptr(GArray) chain = ids_new();
    while (point != source && chain->len < MOST_LIMITS) {
        const LimitId reason = bounds_reason(bounds, point, SIDE_EARLIEST);
        g_array_append_val(chain, reason);
        point = limit_q(playhead_limit(playhead, reason));
    }
    tell_chain(telling, chain, source, STEP_LINK, say_link);
    tell_fact(telling, source);
    return bounds_reason(bounds, source, SIDE_EARLIEST) == LIMIT_NONE ? source : POINT_ORIGIN;
}

static const char *say_past(const Words *words, Stretch stretch)
{
    const Playhead *playhead = words->playhead;
    const Nanos time = playhead_earliest(playhead, stretch.earlier);
    const Nanos length = playhead_earliest(playhead, stretch.later) - time;
    const char *id = say_id(words, stretch.later);
    if (!playhead_is_fixed(playhead, stretch.earlier))
        return say(words, "%s is waiting for %s to %s.", id, say_token(words, stretch.earlier),
                   say_verb(stretch.earlier, TENSE_PLAIN));
    if (is_own_duration(stretch) && point_edge(stretch.later) == EDGE_END)
        return say(words, "%s %s %s from its start at %s.", id,
                   playhead_is_fixed(playhead, stretch.later) ? "took" : "has taken",
                   say_seconds(words, length), say_seconds(words, time));
    const char *between = length == 0 ? "" : say_between(words, stretch);
    return say(words, "%s had to wait for %s, which %s at %s%s.", id,
               say_token(words, stretch.earlier), say_verb(stretch.earlier, TENSE_PAST),
               say_seconds(words, time),
               *between ? say(words, "%s taking %s", between, say_seconds(words, length)) : "");
}

void tell_past(const Telling *telling, PointId fact, const Violation *violation)
{
    const PointId culprit = violation->culprit;
    const Playhead *playhead = telling->words->playhead;
    if (violation->only_coincides) {
        const Words *words = telling->words;
        const char *text =
            say(words, "The plan states no relations, but %s seems to have waited for %s.",
                say_id(words, fact), say_token(words, culprit));
        step_cite_point(telling, telling_add(telling, STEP_PAST, text, 0), culprit);
        return;
    }
    g_autoptr(GArray) chain = ids_new();
    for (PointId point = fact; point != culprit && chain->len < MOST_LIMITS;) {
        const LimitId followed = violation->delays[point].followed;
        g_array_append_val(chain, followed);
        point = limit_q(playhead_limit(playhead, followed));
    }
    tell_chain(telling, chain, culprit, STEP_PAST, say_past);
}

/* Whether the limit would hold its p back even if the violation's culprit had been in time. */
static bool is_branch(const Telling *telling, const Violation *violation, LimitId id)
{
    const Playhead *playhead = telling->words->playhead;
    Bounds *bounds = playhead->standpoint.bounds;
    const Limit *limit = playhead_limit(playhead, id);
    const PointId p = limit_p(limit);
    const Nanos time = playhead_earliest(playhead, p);
    const Nanos other = playhead_earliest(playhead, limit_q(limit));
    const Nanos held_until = other == NANOS_UNKNOWN ? other : bounded_sum(other, -limit->most);
    const LimitId reason = bounds_reason(bounds, p, SIDE_EARLIEST);
    /* A point that has happened did not wait for a limit that it broke, or for what came later. */
    if (limit->disabled || limit->label > playhead->constraint_count || held_until > time ||
        held_until <= bounded_sum(time, -violation->by) ||
        id == (reason == LIMIT_NONE ? violation->delays[p].followed : reason) ||
        (playhead_is_fixed(playhead, p) && (other > time || runs_along_timeline(playhead, id))))
        return false;
    const PointId source = bounds_source(bounds, limit_q(limit));
    if (source == POINT_ORIGIN || bounds_reason(bounds, source, SIDE_EARLIEST) != LIMIT_NONE)
        return source != bounds_source(bounds, p);
    const PointId culprit = violation->delays[source].culprit;
    /* That what has yet to start is not earlier than now is no second cause. */
    return source != bounds_source(bounds, p) && culprit != violation->culprit &&
           playhead_state(playhead, point_token(culprit)) != TOKEN_PENDING;
}

static void tell_branch(const Telling *telling, LimitId id)
{
    const Words *words = telling->words;
    const Limit *limit = playhead_limit(words->playhead, id);
    const PointId p = limit_p(limit);
    const PointId q = limit_q(limit);
    const char *until =
        say_seconds(words, bounded_sum(playhead_earliest(words->playhead, q), -limit->most));
    Step *step =
        telling_add(telling, STEP_BRANCH,
                    q == POINT_ORIGIN
                        ? say(words, "Besides, %s may not %s before %s.", say_id(words, p),
                              say_verb(p, TENSE_PLAIN), until)
                        : say(words, "Besides, %s %s %s %s %s, which by itself holds it until %s.",
                              say_id(words, p), say_verb(p, TENSE_PRESENT),
                              say_least_distance(words, -limit->most), say_token(words, q),
                              say_verb(q, TENSE_PRESENT), until),
                    0);
    step_cite_limit(telling, step, id);
}

bool tell_branches(const Telling *telling, const Violation *violation)
{
    const Network *network = telling->words->playhead->standpoint.network;
    guint told = 0;
    for (guint i = 0; i < telling->points->len; i++) {
        guint tried = 0;
        FOR_EACH_LIMIT (id, network, g_array_index(telling->points, PointId, i), SIDE_EARLIEST) {
            if (told == MOST_BRANCHES || ++tried > MOST_LIMITS)
                break;
            if (is_branch(telling, violation, id)) {
                tell_branch(telling, id);
                told++;
            }
        }
    }
    return told > 0;
}
