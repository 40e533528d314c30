#include "analysis/plan/token_lists.h"

#include "base/ids.h"

const char *const token_order_names[] = {"line",  "id",  "timeline", "value", "status",
                                         "start", "end", "slack",    NULL};

typedef struct {
    TokenId token;
    int64_t number;
    const char *text;
} SortItem;

static SortItem sort_item(const Playhead *playhead, TokenId id, TokenOrder order)
{
    const Token *token = plan_token(playhead->plan, id);
    const Symbol symbols[] = {[BY_ID] = token->id,
                              [BY_TIMELINE] = plan_timeline(playhead->plan, token->timeline)->name,
                              [BY_VALUE] = token->value};
    SortItem item = {id, id, ""};
    if (order >= BY_ID && order <= BY_VALUE)
        item = (SortItem){id, 0, run_text(playhead->run, symbols[order]).bytes};
    else if (order == BY_STATUS)
        item.number = -(int64_t)playhead_status(playhead, id);
    else if (order == BY_START)
        item.number = playhead_expected(playhead, id).start;
    else if (order == BY_END)
        item.number = playhead_expected(playhead, id).end;
    else if (order == BY_SLACK)
        item.number = playhead_slack(playhead, id);
    /* What has ended has no slack to be short of. */
    item.number = item.number == NANOS_UNKNOWN ? NANOS_FOREVER : item.number;
    return item;
}

static int compare_items(const void *a, const void *b, void *decreasing)
{
    const SortItem *first = decreasing ? b : a;
    const SortItem *second = decreasing ? a : b;
    if (first->number != second->number)
        return first->number < second->number ? -1 : 1;
    return first->text == second->text ? 0 : strverscmp(first->text, second->text);
}

static GArray *ids_in_order(GArray *items, bool sorts, bool decreasing)
{
    if (sorts)
        g_array_sort_with_data(items, compare_items, GINT_TO_POINTER(decreasing));
    GArray *ids = ids_new();
    for (guint i = 0; i < items->len; i++)
        g_array_append_val(ids, g_array_index(items, SortItem, i).token);
    return ids;
}

GArray *tokens_in_order(const Playhead *playhead, const Bitset *tokens, TokenOrder order,
                        bool decreasing)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(SortItem));
    BITSET_FOR_EACH (id, tokens) {
        const SortItem item = sort_item(playhead, id, order);
        g_array_append_val(items, item);
    }
    return ids_in_order(items, order != BY_DECLARATION || decreasing, decreasing);
}

static Nanos departure_of(const Playhead *playhead, TokenId id, bool has_planned_times)
{
    const Token *token = plan_token(playhead->plan, id);
    const TokenStatus state = playhead_state(playhead, id);
    if (state == TOKEN_FAILED && token->ending == ENDING_WITHDRAWN)
        return NANOS_FOREVER;
    if (state == TOKEN_PENDING || !has_planned_times)
        return 0;
    if (token->planned.start == NANOS_UNKNOWN)
        return NANOS_FOREVER;
    const Interval ran = playhead_expected(playhead, id);
    return MAX(ABS(ran.start - token->planned.start),
               state == TOKEN_ACTIVE ? 0 : ABS(ran.end - token->planned.end));
}

GArray *tokens_departing(const Playhead *playhead)
{
    bool has_planned_times = false;
    for (TokenId id = 1; id <= playhead->token_count && !has_planned_times; id++)
        has_planned_times = plan_token(playhead->plan, id)->planned.start != NANOS_UNKNOWN;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(SortItem));
    for (TokenId id = 1; id <= playhead->token_count; id++) {
        const SortItem item = {id, departure_of(playhead, id, has_planned_times), ""};
        if (item.number > 0)
            g_array_append_val(items, item);
    }
    return ids_in_order(items, true, true);
}

static bool concerns(const Constraint *constraint, const Bitset *tokens)
{
    return !tokens || bitset_has(tokens, point_token(constraint->from)) ||
           bitset_has(tokens, point_token(constraint->to));
}

GArray *constraints_listed(const Playhead *playhead, const Bitset *tokens)
{
    GArray *ids = ids_new();
    BITSET_FOR_EACH (id, &playhead->broken) {
        if (concerns(plan_constraint(playhead->plan, id), tokens))
            g_array_append_val(ids, id);
    }
    for (ConstraintId id = 1; id <= playhead->constraint_count; id++) {
        const Constraint *constraint = plan_constraint(playhead->plan, id);
        if (constraint->stated && !bitset_has(&playhead->broken, id) &&
            concerns(constraint, tokens))
            g_array_append_val(ids, id);
    }
    return ids;
}

TokenId plan_token_at_line(const Playhead *playhead, LineNumber line)
{
    TokenId ended = TOKEN_NONE;
    for (TokenId id = 1; id <= playhead->token_count; id++) {
        const Token *token = plan_token(playhead->plan, id);
        if (token->line == line ||
            (token->event_lines[EDGE_START] == line && token->ending != ENDING_SKIPPED))
            return id;
        ended = token->event_lines[EDGE_END] == line ? id : ended;
    }
    return ended;
}

GArray *plan_constraints_at_line(const Playhead *playhead, LineNumber line)
{
    GArray *ids = ids_new();
    for (ConstraintId id = 1; id <= playhead->constraint_count; id++) {
        const Constraint *constraint = plan_constraint(playhead->plan, id);
        if (constraint->line == line && constraint->kind == CONSTRAINT_RELATION)
            g_array_append_val(ids, id);
    }
    return ids;
}

GArray *violations_of_token(const Diagnosis *diagnosis, TokenId token)
{
    GArray *indexes = ids_new();
    for (guint i = 0; i < diagnosis->violations->len; i++) {
        const LimitId limit = diagnosis_violation(diagnosis, i)->limit;
        if (point_token(playhead_offender(diagnosis->playhead, limit)) == token)
            g_array_append_val(indexes, i);
    }
    return indexes;
}
