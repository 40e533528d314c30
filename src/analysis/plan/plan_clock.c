#include "analysis/plan/plan_clock.h"

#include "base/error.h"
#include "readers/day_clock.h"
#include "readers/time_range.h"

Nanos plan_origin(const Run *run)
{
    const Plan *plan = run->plan;
    const bool has_messages = run->axis == AXIS_TIME;
    if (plan->origin == NANOS_UNKNOWN)
        return has_messages ? run->first_time + plan->offset : NANOS_UNKNOWN;
    if (has_messages && plan->origin_is_date)
        return plan->offset +
               time_bound_resolve((TimeBound){BOUND_DATE, plan->origin, plan->origin_zone}, run);
    return plan->offset +
           (has_messages && plan->origin_of_day
                ? run->midnight + day_clock_nearest(run->first_time - run->midnight, plan->origin)
                : plan->origin);
}

Nanos plan_position(const Run *run)
{
    return run->axis == AXIS_TIME ? plan_origin(run) : 0;
}

static Nanos on_wall(const Plan *plan, Nanos time)
{
    return plan->origin_is_date ? time + timestamp_zone(timestamp_of_date(time, plan->origin_zone))
                                : time;
}

bool plan_time_parse(const Run *run, const char *text, Nanos *time, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const Nanos origin = plan_origin(run);
    TimeBound bound;
    if (nanos_parse_seconds(text_of(trimmed), time) || duration_parse(trimmed, time, NULL))
        return true;
    if (origin != NANOS_UNKNOWN && time_bound_parse(&bound, trimmed, NULL) &&
        bound.kind != BOUND_TIME) {
        /* Alone, the plan has no run's clock to tell the day by. */
        if (run->axis == AXIS_TIME)
            *time = time_bound_resolve_from(bound, run, origin) - origin;
        else if (bound.kind == BOUND_TIME_OF_DAY)
            *time = day_clock_follow(on_wall(run->plan, origin), bound.time) -
                    on_wall(run->plan, origin);
        else
            *time = bound.time - origin;
        return true;
    }
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                "\"%s\" is not a time of the plan; write seconds from its origin (370.5)%s.", text,
                origin == NANOS_UNKNOWN ? "" : " or a time of day (16:40:02.5)");
    return false;
}

bool plan_can_suppose(const Run *run, PointId point, Nanos time, GError **error)
{
    const Token *token = plan_token(run->plan, point_token(point));
    const Nanos start = point_edge(point) == EDGE_END ? token->happened[EDGE_START] : NANOS_UNKNOWN;
    if (time < start)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "%s cannot end before it started, at %s.", run_text(run, token->id).bytes,
                    plan_time_caption(start).text);
    else if (time < token->declared)
        g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE,
                    "%s was only added to the plan at %s.", run_text(run, token->id).bytes,
                    plan_time_caption(token->declared).text);
    return time >= start && time >= token->declared;
}

static TokenId token_named(const Run *run, Text name)
{
    return plan_find_token(run->plan, symbols_find(run->symbols, name));
}

PointId plan_point_named(const Run *run, const char *name, GError **error)
{
    TokenId token = token_named(run, text_of(name));
    const bool starts = token == TOKEN_NONE && g_str_has_suffix(name, ".start");
    if (token == TOKEN_NONE && (starts || g_str_has_suffix(name, ".end")))
        token = token_named(run, (Text){name, (size_t)(strrchr(name, '.') - name)});
    if (token != TOKEN_NONE)
        return point_of(token, starts ? EDGE_START : EDGE_END);
    g_set_error(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, "There is no token \"%s\".", name);
    return POINT_ORIGIN;
}
