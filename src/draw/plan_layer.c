#include "draw/plan_layer.h"

#include "analysis/agenda.h"
#include "analysis/plan/plan_clock.h"
#include "base/ids.h"
#include "query/token_query.h"

PlanLayer *plan_layer_new(Playhead *playhead)
{
    PlanLayer *layer = g_new(PlanLayer, 1);
    *layer = (PlanLayer){.playhead = playhead_ref(playhead),
                         .rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free),
                         .places = g_array_new(FALSE, FALSE, sizeof(TokenPlace)),
                         .row_ends = ids_new(),
                         .indexes = ids_new(),
                         .renumberings = playhead->plan->renumberings,
                         .stressed_tokens = ids_new(),
                         .stressed_constraints = ids_new()};
    return layer;
}

void plan_layer_free(PlanLayer *layer)
{
    playhead_unref(layer->playhead);
    g_ptr_array_unref(layer->rows);
    GArray *const arrays[] = {layer->places, layer->row_ends, layer->indexes,
                              layer->stressed_tokens, layer->stressed_constraints};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(layer->marked_query);
    bitset_clear(&layer->marked);
    g_free(layer);
}

static void forget_numbers(PlanLayer *layer)
{
    layer->renumberings = layer->playhead->plan->renumberings;
    layer->selected = TOKEN_NONE;
    layer->extent = (Interval){0, 0};
    g_ptr_array_set_size(layer->rows, 0);
    g_array_set_size(layer->stressed_tokens, 0);
    g_array_set_size(layer->stressed_constraints, 0);
}

static void take_in(PlanLayer *layer, Nanos time)
{
    if (time != NANOS_UNKNOWN && time != NANOS_FOREVER)
        layer->extent = (Interval){MIN(layer->extent.start, time), MAX(layer->extent.end, time)};
}

/* Tokens that overlap go in the first lane that is free. */
static guint assign_lanes(TokenPlace *places, guint count)
{
    g_autoptr(GArray) by_start = agenda_new();
    for (guint i = 0; i < count; i++)
        agenda_add(by_start, (AgendaEntry){places[i].span.start, i + 1});
    Nanos busy_until[LANE_LIMIT];
    guint lanes = 0;
    for (uint32_t number; (number = agenda_take(by_start, NANOS_FOREVER)) != 0;) {
        TokenPlace *place = &places[number - 1];
        guint lane = 0;
        while (lane < MIN(lanes, LANE_LIMIT - 1) && busy_until[lane] > place->span.start)
            lane++;
        lanes = MAX(lanes, lane + 1);
        place->lane = (uint8_t)lane;
        busy_until[lane] = MAX(place->span.end, place->span.start + 1);
    }
    return lanes;
}

static void place_row(PlanLayer *layer, guint index, const Bitset *hidden, bool by_name)
{
    const Playhead *playhead = layer->playhead;
    const PlanTimeline *timeline = plan_timeline(playhead->plan, index);
    const guint first = index == 0 ? 0 : g_array_index(layer->row_ends, guint, index - 1);
    guint end = first;
    for (TokenId id = timeline->first; id != TOKEN_NONE && id <= playhead->token_count;) {
        const Token *token = plan_token(playhead->plan, id);
        const Interval times = playhead_expected(playhead, id);
        take_in(layer, times.start);
        take_in(layer, MAX(times.end, token->planned.end));
        if (!bitset_has(hidden, id)) {
            g_array_index(layer->places, TokenPlace, end++) = (TokenPlace){
                {bounded_sum(times.start, layer->origin), bounded_sum(times.end, layer->origin)},
                id,
                by_name ? colour_for_name(token_value_name(playhead->run, token)) : COLOUR_UNSET,
                (uint8_t)playhead_status(playhead, id),
                0};
            g_array_index(layer->indexes, guint, id) = end;
        }
        id = token->next;
    }
    g_array_append_val(layer->row_ends, end);
    Row *row = layer->rows->pdata[index];
    /* Lanes are not given back, so that rows hold still while the plan is played. */
    if (!timeline->ordered && end > first)
        row->lane_count =
            MAX(row->lane_count,
                assign_lanes(&g_array_index(layer->places, TokenPlace, first), end - first));
}

static Bitset hidden_tokens(const Playhead *playhead, const View *view)
{
    Bitset hidden = {0};
    for (char **query = view->hidden_queries; *query; query++) {
        g_auto(Bitset) matches =
            (*query)[strspn(*query, " \t\r\n")] ? token_query_run(playhead, *query) : (Bitset){0};
        BITSET_FOR_EACH (id, &matches)
            bitset_put(&hidden, id, true);
    }
    return hidden;
}

static void apply_colours(const PlanLayer *layer, const View *view)
{
    for (guint i = view->rules->len; i-- > 0;) {
        const ColourRule *rule = &g_array_index(view->rules, ColourRule, i);
        g_auto(Bitset) matches = token_query_run(layer->playhead, rule->query);
        BITSET_FOR_EACH (id, &matches) {
            const guint number = g_array_index(layer->indexes, guint, id);
            if (number > 0)
                g_array_index(layer->places, TokenPlace, number - 1).colour = rule->colour;
        }
    }
}

static void place_tokens(PlanLayer *layer, const View *view)
{
    const Playhead *playhead = layer->playhead;
    const Plan *plan = playhead->plan;
    g_auto(Bitset) hidden = hidden_tokens(playhead, view);
    layer->hidden_count = bitset_count_below(&hidden, BITSET_END);
    g_array_set_size(layer->places, playhead->token_count - layer->hidden_count);
    g_array_set_size(layer->row_ends, 0);
    g_array_set_size(g_array_set_size(layer->indexes, 0), playhead->token_count + 1);
    for (guint i = 0; i < plan->timelines->len; i++)
        place_row(layer, i, &hidden, view->colour_by_name);
    apply_colours(layer, view);
    take_in(layer, plan_instant_after(plan, NANOS_UNKNOWN));
    take_in(layer, plan_instant_before(plan, NANOS_FOREVER));
    bitset_clear(&layer->marked);
    layer->marked =
        layer->marked_query ? token_query_run(playhead, layer->marked_query) : (Bitset){0};
}

bool plan_layer_update(PlanLayer *layer, const View *view, guint first_row)
{
    Playhead *playhead = layer->playhead;
    playhead_update(playhead);
    if (layer->renumberings != playhead->plan->renumberings)
        forget_numbers(layer);
    while (layer->rows->len < playhead->plan->timelines->len) {
        Row *row = row_new(plan_timeline(playhead->plan, layer->rows->len)->name);
        g_ptr_array_add(layer->rows, row);
        row->plan_timeline = layer->rows->len;
        row->lane_count = 1;
    }
    for (guint i = 0; i < layer->rows->len; i++)
        ((Row *)layer->rows->pdata[i])->index = first_row + i;
    const Nanos origin = plan_position(playhead->run);
    if (layer->version == playhead->version && layer->origin == origin)
        return false;
    layer->version = playhead->version;
    layer->origin = origin;
    place_tokens(layer, view);
    return true;
}

const TokenPlace *plan_layer_place(const PlanLayer *layer, TokenId token)
{
    const guint number =
        token < layer->indexes->len ? g_array_index(layer->indexes, guint, token) : 0;
    return number > 0 ? &g_array_index(layer->places, TokenPlace, number - 1) : NULL;
}

const TokenPlace *plan_layer_row(const PlanLayer *layer, const Row *row, const TokenPlace **end)
{
    const guint *ends = &g_array_index(layer->row_ends, guint, 0);
    const guint index = row->plan_timeline - 1;
    const guint first = index == 0 ? 0 : ends[index - 1];
    *end = ends[index] == first ? NULL : &g_array_index(layer->places, TokenPlace, ends[index]);
    return *end ? &g_array_index(layer->places, TokenPlace, first) : NULL;
}
