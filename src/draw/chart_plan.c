/* The chart's side of a plan: its playhead, and picking, stepping to and framing tokens. */
#include "draw/chart_parts.h"

void chart_set_playhead(Chart *chart, Playhead *playhead)
{
    PlanLayer *old = chart->plan;
    chart->plan = playhead ? plan_layer_new(playhead) : NULL;
    chart->laid_out_version = 0;
    g_clear_pointer(&old, plan_layer_free);
}

bool update_plan(Chart *chart)
{
    if (chart->run && chart->run->plan && !chart->plan) {
        g_autoptr(Playhead) own = playhead_new(chart->run);
        chart_set_playhead(chart, own);
    }
    return chart->plan &&
           plan_layer_update(chart->plan, chart->scene->view, timeline_row_count(chart->timeline));
}

TokenId chart_selected_token(Chart *chart)
{
    chart_lay_out(chart);
    return chart->plan ? chart->plan->selected : TOKEN_NONE;
}

void chart_select_token(Chart *chart, TokenId token)
{
    chart_lay_out(chart);
    if (!chart->plan)
        return;
    chart->plan->selected = token;
    chart->selected = token == TOKEN_NONE ? chart->selected : DELIVERY_NONE;
}

static void copy_ids(GArray *to, const GArray *from)
{
    g_array_set_size(to, 0);
    if (from)
        g_array_append_vals(to, from->data, from->len);
}

void chart_stress(Chart *chart, const GArray *tokens, const GArray *constraints)
{
    chart_lay_out(chart);
    if (!chart->plan)
        return;
    copy_ids(chart->plan->stressed_tokens, tokens);
    copy_ids(chart->plan->stressed_constraints, constraints);
}

void chart_mark_tokens(Chart *chart, const char *query)
{
    chart_lay_out(chart);
    if (!chart->plan)
        return;
    g_free(chart->plan->marked_query);
    chart->plan->marked_query = query && *query ? g_strdup(query) : NULL;
    chart->plan->version = 0;
}

bool chart_token_box(Chart *chart, TokenId token, Box *box)
{
    chart_lay_out(chart);
    const TokenPlace *place = shown_place(chart, token);
    if (place)
        *box = token_box(chart, place);
    return place != NULL;
}

static void widen_to(const Chart *chart, Interval *interval, TokenId token)
{
    const TokenPlace *place = shown_place(chart, token);
    if (place)
        *interval = (Interval){MIN(interval->start, place->span.start),
                               MAX(interval->end, place->span.end)};
}

Interval plan_selection_span(const Chart *chart)
{
    Interval span = {NANOS_FOREVER, NANOS_UNKNOWN};
    for (guint i = 0; chart->plan && i < chart->plan->stressed_tokens->len; i++)
        widen_to(chart, &span, g_array_index(chart->plan->stressed_tokens, TokenId, i));
    widen_to(chart, &span, chart->plan ? chart->plan->selected : TOKEN_NONE);
    return span;
}

static Nanos distance_to(const TokenPlace *place, Nanos position)
{
    return MAX(MAX(place->span.start - position, position - place->span.end), 0);
}

/* Of those within reach, a short one wins over the long one that it lies on. */
static const TokenPlace *nearest_place(const Chart *chart, const Row *row, guint lane,
                                       Nanos position, Nanos reach)
{
    const TokenPlace *best = NULL;
    Nanos least = NANOS_FOREVER;
    const TokenPlace *end = NULL;
    for (const TokenPlace *place = plan_layer_row(chart->plan, row, &end); place != end; place++) {
        const bool is_short = place->span.end - place->span.start < reach;
        const Nanos distance = distance_to(place, position) - (is_short ? reach : 0);
        if ((lane == LANE_LIMIT || place->lane == lane) && distance < least) {
            best = place;
            least = distance;
        }
    }
    return best;
}

void hit_token(const Chart *chart, int y, ChartHit *hit)
{
    const Scale scale = scale_of(chart, chart->view);
    const Nanos reach = scale_duration(&scale, 4 * chart->metrics.line);
    for (guint lane = 0; lane < hit->row->lane_count && hit->token == TOKEN_NONE; lane++) {
        const Box band = lane_box(chart, hit->row, lane);
        const TokenPlace *place = y >= band.top && y < band.bottom
                                      ? nearest_place(chart, hit->row, lane, hit->position, reach)
                                      : NULL;
        if (place && distance_to(place, hit->position) <= reach) {
            hit->part = PART_TOKEN;
            hit->token = place->token;
        }
    }
}

bool is_at_now(const Chart *chart, int x, int y)
{
    if (!chart->plan || chart->plan->playhead->now == NANOS_UNKNOWN ||
        !box_holds(chart->plan_times, x, y))
        return false;
    const Scale scale = scale_of(chart, chart->view);
    const Nanos now = bounded_sum(chart->plan->playhead->now, chart->plan->origin);
    return ABS(scale_pixel(&scale, now) - x) < chart->metrics.em * 3 / 2;
}

bool step_to_token_near(Chart *chart, const Row *row, Nanos position)
{
    const TokenPlace *place = nearest_place(chart, row, LANE_LIMIT, position, 0);
    if (place)
        chart_select_token(chart, place->token);
    return place != NULL;
}

bool step_to_next_token(Chart *chart, const TokenPlace *place, Direction direction)
{
    const TokenPlace *end = NULL;
    const TokenPlace *first =
        plan_layer_row(chart->plan, plan_layer_row_of(chart->plan, place->token), &end);
    if (direction == DIRECTION_BACK ? place == first : place + 1 == end)
        return false;
    chart_select_token(chart, place[direction].token);
    return true;
}
