/* Tokens and constraints, picked and ordered for lists. The caller frees each array. */
#pragma once

#include "analysis/plan/diagnosis.h"

typedef enum {
    BY_DECLARATION,
    BY_ID,
    BY_TIMELINE,
    BY_VALUE,
    BY_STATUS,
    BY_START,
    BY_END,
    BY_SLACK,
} TokenOrder;

/* In the order of TokenOrder, then NULL. */
extern const char *const token_order_names[];

GArray *tokens_in_order(const Playhead *playhead, const Bitset *tokens, TokenOrder order,
                        bool decreasing);

/* Those that were withdrawn or are in no plan of times, and then those that ran furthest from their
 * planned times. */
GArray *tokens_departing(const Playhead *playhead);

/* Those that were stated or are broken, the broken first. `tokens` may be NULL for all. */
GArray *constraints_listed(const Playhead *playhead, const Bitset *tokens);

/* The token that a line declares or has an event of, and the constraints that it states. */
TokenId plan_token_at_line(const Playhead *playhead, LineNumber line);
GArray *plan_constraints_at_line(const Playhead *playhead, LineNumber line);

/* Indexes of the violations in which the token is the one that is late or early. */
GArray *violations_of_token(const Diagnosis *diagnosis, TokenId token);
