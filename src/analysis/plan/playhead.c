#include "analysis/plan/playhead.h"

Playhead *playhead_new(const Run *run)
{
    Playhead *playhead = g_rc_box_new(Playhead);
    *playhead = (Playhead){.run = run,
                           .plan = run->plan,
                           .standpoint = standpoint_new(run->plan, network_new()),
                           .asked = NANOS_FOREVER,
                           .plan_renumberings = run->plan->renumberings};
    return playhead;
}

Playhead *playhead_ref(Playhead *playhead)
{
    return g_rc_box_acquire(playhead);
}

static void forget_breaches(Playhead *playhead)
{
    g_clear_pointer(&playhead->breaches, g_array_unref);
    Bitset *const sets[] = {&playhead->violated, &playhead->at_risk, &playhead->broken};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        bitset_clear(sets[i]);
        *sets[i] = (Bitset){0};
    }
}

static void clear(void *data)
{
    Playhead *playhead = data;
    forget_breaches(playhead);
    standpoint_clear(&playhead->standpoint);
    network_free(playhead->standpoint.network);
}

void playhead_unref(Playhead *playhead)
{
    g_rc_box_release_full(playhead, clear);
}

/* Returns whether tokens have left the plan, which voids the network and all ids. */
static bool restart_if_renumbered(Playhead *playhead)
{
    if (playhead->plan_renumberings == playhead->plan->renumberings)
        return false;
    clear(playhead);
    playhead->standpoint = standpoint_new(playhead->plan, network_new());
    playhead->networked = 0;
    playhead->what_if = (WhatIf){0};
    playhead->plan_renumberings = playhead->plan->renumberings;
    return true;
}

static void extend_network(Playhead *playhead)
{
    Network *network = playhead->standpoint.network;
    while (network->points->len <= 2 * plan_token_count(playhead->plan))
        network_add_point(network);
    while (playhead->networked < playhead->plan->constraints->len) {
        const Constraint *constraint = plan_constraint(playhead->plan, ++playhead->networked);
        network_add_range(network, constraint->from, constraint->to, constraint->range,
                          playhead->networked);
    }
}

static Nanos time_now(const Playhead *playhead)
{
    const Plan *plan = playhead->plan;
    const Nanos now = playhead->asked == NANOS_FOREVER ? plan_instant_before(plan, NANOS_FOREVER)
                                                       : playhead->asked;
    if (playhead->what_if.point == POINT_ORIGIN)
        return now;
    const Nanos real = plan_happened(plan, playhead->what_if.point);
    const Nanos departure = MIN(now, playhead->what_if.time);
    return real != NANOS_UNKNOWN && real <= departure ? plan_instant_before(plan, real) : departure;
}

/* A token that was withdrawn did not start or end too early. */
static void waive_withdrawn(Playhead *playhead)
{
    GArray *breaches = playhead->breaches;
    guint kept = 0;
    for (guint i = 0; i < breaches->len; i++) {
        const Breach breach = g_array_index(breaches, Breach, i);
        const TokenId token = point_token(playhead_offender(playhead, breach.limit));
        if (token == TOKEN_NONE || playhead_is_deadline(playhead, breach.limit) ||
            plan_token(playhead->plan, token)->ending != ENDING_WITHDRAWN)
            g_array_index(breaches, Breach, kept++) = breach;
    }
    g_array_set_size(breaches, kept);
}

static void find_breaches(Playhead *playhead)
{
    forget_breaches(playhead);
    playhead->breaches = bounds_breaches(playhead->standpoint.bounds);
    waive_withdrawn(playhead);
    for (guint i = 0; i < playhead->breaches->len; i++) {
        Breach *breach = &g_array_index(playhead->breaches, Breach, i);
        const Limit *limit = playhead_limit(playhead, breach->limit);
        /* What is only supposed has not broken anything yet. */
        const PointId supposed = playhead->what_if.point;
        if (supposed != POINT_ORIGIN && (limit_p(limit) == supposed || limit_q(limit) == supposed))
            breach->violated =
                playhead_earliest(playhead, limit_q(limit)) - breach->by <= playhead->now &&
                limit_p(limit) != supposed;
        bitset_put(breach->violated ? &playhead->violated : &playhead->at_risk,
                   point_token(playhead_offender(playhead, breach->limit)), true);
        bitset_put(&playhead->broken, limit->label, true);
    }
    const GArray *contradictions = playhead->standpoint.network->contradictions;
    for (guint i = 0; i < contradictions->len; i++) {
        const LimitId last =
            g_array_index(g_array_index(contradictions, Contradiction, i).cycle, LimitId, 0);
        if (playhead_limit(playhead, last)->label > playhead->constraint_count)
            continue;
        bitset_put(&playhead->at_risk, point_token(playhead_offender(playhead, last)), true);
        bitset_put(&playhead->broken, playhead_limit(playhead, last)->label, true);
    }
}

void playhead_move(Playhead *playhead, Nanos asked, WhatIf what_if)
{
    plan_order_events(playhead->run->plan);
    if (restart_if_renumbered(playhead))
        what_if = (WhatIf){0};
    extend_network(playhead);
    if (playhead->what_if.point != POINT_ORIGIN)
        bounds_fix(playhead->standpoint.bounds, playhead->what_if.point, NANOS_UNKNOWN);
    playhead->asked = asked;
    playhead->what_if = what_if;
    playhead->now = time_now(playhead);
    standpoint_move(&playhead->standpoint, playhead->now);
    if (what_if.point != POINT_ORIGIN)
        bounds_fix(playhead->standpoint.bounds, what_if.point, what_if.time);
    playhead->token_count = plan_tokens_declared(playhead->plan, playhead->now);
    playhead->constraint_count = plan_constraints_declared(playhead->plan, playhead->now);
    find_breaches(playhead);
    playhead->plan_version = playhead->plan->version;
    playhead->version++;
}

void playhead_update(Playhead *playhead)
{
    if (playhead->plan_version != playhead->plan->version)
        playhead_move(playhead, playhead->asked, playhead->what_if);
}

bool playhead_is_deadline(const Playhead *playhead, LimitId id)
{
    const Limit *limit = playhead_limit(playhead, id);
    if (limit_p(limit) == POINT_ORIGIN || limit_q(limit) == POINT_ORIGIN)
        return limit_p(limit) == POINT_ORIGIN;
    return limit->most > 0 ||
           (limit->most == 0 && limit_q(limit) == playhead_constraint_of(playhead, id)->to);
}

PointId playhead_offender(const Playhead *playhead, LimitId id)
{
    const Limit *limit = playhead_limit(playhead, id);
    return playhead_is_deadline(playhead, id) ? limit_q(limit) : limit_p(limit);
}

const char *token_status_name(TokenStatus status)
{
    static const char *const names[] = {
        [TOKEN_PENDING] = "pending", [TOKEN_COMPLETED] = "completed", [TOKEN_ACTIVE] = "active",
        [TOKEN_AT_RISK] = "at_risk", [TOKEN_VIOLATED] = "violated",   [TOKEN_FAILED] = "failed"};
    return names[status];
}

TokenStatus playhead_state(const Playhead *playhead, TokenId token)
{
    if (playhead_has_happened(playhead, point_of(token, EDGE_END)))
        return plan_token(playhead->plan, token)->ending >= ENDING_FAILED ? TOKEN_FAILED
                                                                          : TOKEN_COMPLETED;
    return playhead_has_happened(playhead, point_of(token, EDGE_START)) ? TOKEN_ACTIVE
                                                                        : TOKEN_PENDING;
}

TokenStatus playhead_status(const Playhead *playhead, TokenId token)
{
    const TokenStatus state = playhead_state(playhead, token);
    if (bitset_has(&playhead->violated, token))
        return MAX(state, TOKEN_VIOLATED);
    return bitset_has(&playhead->at_risk, token) ? MAX(state, TOKEN_AT_RISK) : state;
}

Interval playhead_expected(const Playhead *playhead, TokenId token)
{
    const Interval planned = plan_token(playhead->plan, token)->planned;
    const PointId start_point = point_of(token, EDGE_START);
    const PointId end_point = point_of(token, EDGE_END);
    Nanos start = playhead_earliest(playhead, start_point);
    Nanos end = playhead_earliest(playhead, end_point);
    if (!playhead_is_fixed(playhead, start_point))
        start = MAX(start, planned.start);
    if (start == NANOS_UNKNOWN)
        start = end == NANOS_UNKNOWN ? 0 : MIN(end, 0);
    if (!playhead_is_fixed(playhead, end_point) && planned.end != NANOS_UNKNOWN)
        end = MAX(end, bounded_sum(start, planned.end - planned.start));
    return (Interval){start, MAX(start, end)};
}

Nanos playhead_slack(const Playhead *playhead, TokenId token)
{
    Nanos slack = NANOS_UNKNOWN;
    for (Edge edge = 0; edge < EDGE_COUNT; edge++) {
        if (playhead_has_happened(playhead, point_of(token, edge)))
            continue;
        const Range window = playhead_window(playhead, point_of(token, edge));
        const Nanos room = window.low == NANOS_UNKNOWN || window.high == NANOS_FOREVER
                               ? NANOS_FOREVER
                               : window.high - window.low;
        slack = slack == NANOS_UNKNOWN ? room : MIN(slack, room);
    }
    return slack;
}

GArray *playhead_constraints_on(const Playhead *playhead, TokenId token)
{
    g_auto(Bitset) found = {0};
    for (Edge edge = 0; edge < EDGE_COUNT; edge++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            FOR_EACH_LIMIT (id, playhead->standpoint.network, point_of(token, edge), side) {
                const ConstraintId constraint = playhead_limit(playhead, id)->label;
                bitset_put(&found, constraint, constraint <= playhead->constraint_count);
            }
        }
    }
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(ConstraintId));
    BITSET_FOR_EACH (id, &found)
        g_array_append_val(ids, id);
    return ids;
}
