#include "model/plan.h"

#include "base/bisect.h"
#include "model/plan_events.h"

Plan *plan_new(void)
{
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){
        .origin = NANOS_UNKNOWN,
        .resolution = NANOS_SECOND,
        .timelines = g_array_new(FALSE, FALSE, sizeof(PlanTimeline)),
        .tokens = g_array_new(FALSE, FALSE, sizeof(Token)),
        .constraints = g_array_new(FALSE, FALSE, sizeof(Constraint)),
        .events = g_array_new(FALSE, FALSE, sizeof(PlanEvent)),
        .events_in_order = true,
        .tokens_by_symbol = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
        .timelines_by_symbol = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
        .waiting = g_array_new(FALSE, FALSE, sizeof(LoggedEvent)),
        .pairings = g_hash_table_new(NULL, NULL),
        .declared = NANOS_UNKNOWN,
        .version = 1,
    };
    return plan;
}

void plan_free(Plan *plan)
{
    GArray *const arrays[] = {plan->timelines, plan->tokens,           plan->constraints,
                              plan->events,    plan->tokens_by_symbol, plan->timelines_by_symbol,
                              plan->waiting};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    plan_pairings_free(plan->pairings);
    g_free(plan);
}

Caption plan_time_caption(Nanos time)
{
    Caption caption = nanos_as_number(time);
    g_strlcat(caption.text, " s", sizeof caption.text);
    return caption;
}

const char *constraint_kind_name(ConstraintKind kind)
{
    static const char *const names[] = {[CONSTRAINT_START] = "start",
                                        [CONSTRAINT_END] = "end",
                                        [CONSTRAINT_DURATION] = "duration",
                                        [CONSTRAINT_GAP] = "gap",
                                        [CONSTRAINT_RELATION] = "relation"};
    return names[kind];
}

static uint32_t look_up(const GArray *table, Symbol symbol)
{
    return symbol < table->len ? g_array_index(table, uint32_t, symbol) : 0;
}

static void enter(GArray *table, Symbol symbol, uint32_t number)
{
    if (symbol >= table->len)
        g_array_set_size(table, symbol + 1);
    g_array_index(table, uint32_t, symbol) = number;
}

TokenId plan_find_token(const Plan *plan, Symbol id)
{
    return look_up(plan->tokens_by_symbol, id);
}

PlanTimeline *plan_find_timeline(const Plan *plan, Symbol name)
{
    const uint32_t number = look_up(plan->timelines_by_symbol, name);
    return number > 0 ? plan_timeline(plan, number - 1) : NULL;
}

/* The elements are in the order of the time that lies `offset` bytes into each. */
static uint32_t count_until(GArray *array, size_t offset, Nanos time)
{
    const size_t size = g_array_get_element_size(array);
    uint32_t low = 0;
    BISECT(low, array->len, middle,
           G_STRUCT_MEMBER(Nanos, array->data, middle * size + offset) <= time);
    return low;
}

uint32_t plan_events_until(const Plan *plan, Nanos time)
{
    return count_until(plan->events, offsetof(PlanEvent, time), time);
}

uint32_t plan_tokens_declared(const Plan *plan, Nanos time)
{
    return count_until(plan->tokens, offsetof(Token, declared), time);
}

uint32_t plan_constraints_declared(const Plan *plan, Nanos time)
{
    return count_until(plan->constraints, offsetof(Constraint, declared), time);
}

static void note_time(Plan *plan, Nanos time)
{
    while (time != NANOS_UNKNOWN && time != NANOS_FOREVER && time % plan->resolution != 0)
        plan->resolution /= 10;
    plan->version++;
}

void plan_declare_from(Plan *plan, Nanos time)
{
    plan->declared = MAX(plan->declared, time);
}

void plan_declare_back_from(Plan *plan, Nanos time)
{
    if (time < plan->declared) {
        for (TokenId id = plan_tokens_declared(plan, time) + 1; id <= plan_token_count(plan); id++)
            plan_token(plan, id)->declared = time;
        for (guint i = plan_constraints_declared(plan, time); i < plan->constraints->len; i++)
            g_array_index(plan->constraints, Constraint, i).declared = time;
        plan->revision++;
    }
    plan->declared = time;
}

PlanTimeline *plan_add_timeline(Plan *plan, PlanTimeline timeline)
{
    g_array_append_val(plan->timelines, timeline);
    enter(plan->timelines_by_symbol, timeline.name, plan->timelines->len);
    plan->version++;
    return plan_timeline(plan, plan->timelines->len - 1);
}

static TokenId append_token(Plan *plan, Token token)
{
    PlanTimeline *own = plan_timeline(plan, token.timeline);
    token.place = own->token_count++;
    token.previous = own->last;
    token.next = TOKEN_NONE;
    g_array_append_val(plan->tokens, token);
    const TokenId added = plan_token_count(plan);
    *(own->last == TOKEN_NONE ? &own->first : &plan_token(plan, own->last)->next) = added;
    own->last = added;
    enter(plan->tokens_by_symbol, token.id, added);
    plan->version++;
    return added;
}

TokenId plan_add_token(Plan *plan, const PlanTimeline *timeline, Symbol id, Symbol value,
                       LineNumber line)
{
    const Token token = {
        .id = id,
        .value = value,
        .timeline = (uint32_t)(timeline - plan_timeline(plan, 0)),
        .line = line,
        .declared = plan->declared,
        .planned = {NANOS_UNKNOWN, NANOS_UNKNOWN},
        .happened = {NANOS_UNKNOWN, NANOS_UNKNOWN},
    };
    return append_token(plan, token);
}

void plan_set_planned(Plan *plan, TokenId token, Interval planned)
{
    plan_token(plan, token)->planned = planned;
    note_time(plan, planned.start);
    note_time(plan, planned.end);
}

void plan_constrain_token(Plan *plan, TokenId token, ConstraintKind kind, Range range, bool stated)
{
    plan_add_constraint(
        plan, (Constraint){
                  .kind = kind,
                  .stated = stated,
                  .from = kind == CONSTRAINT_DURATION ? point_of(token, EDGE_START) : POINT_ORIGIN,
                  .to = point_of(token, kind == CONSTRAINT_START ? EDGE_START : EDGE_END),
                  .range = range,
                  .line = plan_token(plan, token)->line,
              });
}

void plan_add_constraint(Plan *plan, Constraint constraint)
{
    constraint.declared = plan->declared;
    g_array_append_val(plan->constraints, constraint);
    note_time(plan, constraint.range.low);
    note_time(plan, constraint.range.high);
}

/* Leaves the timelines without tokens, and returns each token's new id by its old one. */
static TokenId *empty_timelines(Plan *plan, const bool *removed)
{
    TokenId *new_ids = g_new0(TokenId, plan_token_count(plan) + 1);
    g_autoptr(GArray) timelines = g_array_copy(plan->timelines);
    g_array_set_size(plan->timelines, 0);
    for (TokenId id = 1, kept = 0; id <= plan_token_count(plan); id++)
        new_ids[id] = removed[id] ? TOKEN_NONE : ++kept;
    for (guint i = 0; i < timelines->len; i++) {
        PlanTimeline timeline = g_array_index(timelines, PlanTimeline, i);
        bool stays = timeline.token_count == 0;
        for (TokenId id = timeline.first; id != TOKEN_NONE; id = plan_token(plan, id)->next) {
            plan_token(plan, id)->timeline = plan->timelines->len;
            stays |= !removed[id];
        }
        timeline.token_count = 0;
        timeline.first = timeline.last = TOKEN_NONE;
        timeline.last_started = new_ids[timeline.last_started];
        enter(plan->timelines_by_symbol, timeline.name, 0);
        if (stays)
            plan_add_timeline(plan, timeline);
    }
    return new_ids;
}

/* Fails if the point's token is gone. */
static bool renumber_point(const TokenId *new_ids, PointId *point)
{
    const TokenId token = new_ids[point_token(*point)];
    if (token != TOKEN_NONE)
        *point = point_of(token, point_edge(*point));
    return token != TOKEN_NONE || *point == POINT_ORIGIN;
}

void plan_remove_tokens(Plan *plan, const bool *removed)
{
    g_autofree TokenId *new_ids = empty_timelines(plan, removed);
    g_autoptr(GArray) tokens = g_array_copy(plan->tokens);
    g_array_set_size(plan->tokens, 0);
    for (guint i = 0; i < tokens->len; i++) {
        Token token = g_array_index(tokens, Token, i);
        enter(plan->tokens_by_symbol, token.id, TOKEN_NONE);
        token.master = new_ids[token.master];
        if (!removed[i + 1])
            append_token(plan, token);
    }
    guint kept = 0;
    for (ConstraintId id = 1; id <= plan->constraints->len; id++) {
        Constraint constraint = *plan_constraint(plan, id);
        if (renumber_point(new_ids, &constraint.from) && renumber_point(new_ids, &constraint.to))
            g_array_index(plan->constraints, Constraint, kept++) = constraint;
    }
    g_array_set_size(plan->constraints, kept);
    for (guint i = 0; i < plan->events->len; i++)
        renumber_point(new_ids, &g_array_index(plan->events, PlanEvent, i).point);
    plan->version++;
    plan->revision++;
    plan->renumberings++;
}

void plan_add_event(Plan *plan, PlanEvent event)
{
    if (plan->events->len > 0 && event.time < plan_event(plan, plan->events->len - 1)->time)
        plan->events_in_order = false;
    g_array_append_val(plan->events, event);
    note_time(plan, event.time);
    if (event.point == POINT_ORIGIN)
        return;
    Token *token = plan_token(plan, point_token(event.point));
    token->happened[point_edge(event.point)] = event.time;
    token->event_lines[point_edge(event.point)] = event.line;
}

static int compare_events(const void *a, const void *b)
{
    const PlanEvent *first = a;
    const PlanEvent *second = b;
    return (first->time > second->time) - (first->time < second->time);
}

void plan_order_events(Plan *plan)
{
    if (plan->events_in_order)
        return;
    g_array_sort(plan->events, compare_events);
    plan->events_in_order = true;
    plan->revision++;
}

Text token_value_name(const Run *run, const Token *token)
{
    Text value = run_text(run, token->value);
    value.length = strcspn(value.bytes, "(");
    while (value.length > 0 && value.bytes[value.length - 1] == ' ')
        value.length--;
    return value;
}
