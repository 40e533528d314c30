/* Where a plan's tokens go on the chart at the playhead, and how each looks. One thread. */
#pragma once

#include "analysis/plan/playhead.h"
#include "analysis/row.h"
#include "draw/view.h"

typedef struct {
    Interval span; /* in positions */
    TokenId token;
    Colour colour; /* that the view gives it, or COLOUR_UNSET */
    uint8_t status, lane;
} TokenPlace;

typedef struct {
    Playhead *playhead;
    Nanos origin;    /* the position of the plan's time 0 */
    Interval extent; /* in the plan's times; it only grows, so that the view holds still */
    GPtrArray *rows; /* one for each timeline */
    GArray *places;  /* of the tokens that are not hidden, row by row */
    GArray *row_ends;
    GArray *indexes; /* by token: into `places`, from 1 */
    uint32_t hidden_count;
    uint64_t version; /* of the playhead; 0 when outdated */
    uint32_t renumberings;

    char *marked_query; /* or NULL */
    Bitset marked;
    TokenId selected;
    GArray *stressed_tokens, *stressed_constraints;
} PlanLayer;

PlanLayer *plan_layer_new(Playhead *playhead);
void plan_layer_free(PlanLayer *layer);

/* Returns whether anything changed. The rows are numbered from `first_row`. */
bool plan_layer_update(PlanLayer *layer, const View *view, guint first_row);

/* NULL if the token is hidden, or not yet declared. */
const TokenPlace *plan_layer_place(const PlanLayer *layer, TokenId token);

/* The places of one row, in the order of declaration. */
const TokenPlace *plan_layer_row(const PlanLayer *layer, const Row *row, const TokenPlace **end);

static inline const Row *plan_layer_row_of(const PlanLayer *layer, TokenId token)
{
    return layer->rows->pdata[plan_token(layer->playhead->plan, token)->timeline];
}

/* The position of a point that has a place. */
static inline Nanos place_position(const TokenPlace *place, Edge edge)
{
    return edge == EDGE_START ? place->span.start : place->span.end;
}
