#include "model/plan_events.h"

#include <inttypes.h>

static const char *name_of(const Run *run, TokenId id)
{
    return run_text(run, plan_token(run->plan, id)->id).bytes;
}

static uint32_t line_of(const Run *run, TokenId id, Edge edge)
{
    return log_text_place(run->text, plan_token(run->plan, id)->event_lines[edge]).line;
}

static bool has_happened(const Plan *plan, TokenId id, Edge edge)
{
    return plan_token(plan, id)->happened[edge] != NANOS_UNKNOWN;
}

static void record(Plan *plan, const LoggedEvent *event, TokenId id, Edge edge)
{
    plan_add_event(plan, (PlanEvent){event->time, point_of(id, edge), event->line});
}

static void end_as(Plan *plan, const LoggedEvent *event, TokenId id, Ending ending)
{
    record(plan, event, id, EDGE_END);
    plan_token(plan, id)->ending = ending;
}

/* Skipped tokens take no time and fail, so that the rest of their timeline can go on. */
static void clear_the_way(Run *run, const LoggedEvent *event, const PlanTimeline *timeline,
                          TokenId id)
{
    Plan *plan = run->plan;
    const TokenId running = timeline->last_started;
    if (running != TOKEN_NONE && !has_happened(plan, running, EDGE_END))
        end_as(plan, event, running, ENDING_IMPLIED);
    const TokenId due = running == TOKEN_NONE ? timeline->first : plan_token(plan, running)->next;
    if (due != id)
        run_warn_of_mistake(run, event->line,
                            "%s starts, but %s, which comes before it, never did. What was "
                            "skipped counts as failed.",
                            name_of(run, id), name_of(run, due));
    for (TokenId skipped = due; skipped != id; skipped = plan_token(plan, skipped)->next) {
        record(plan, event, skipped, EDGE_START);
        end_as(plan, event, skipped, ENDING_SKIPPED);
    }
}

static void start(Run *run, const LoggedEvent *event, TokenId id)
{
    Plan *plan = run->plan;
    PlanTimeline *timeline = plan_timeline(plan, plan_token(plan, id)->timeline);
    const TokenId running = timeline->ordered ? timeline->last_started : TOKEN_NONE;
    if (has_happened(plan, id, EDGE_START)) {
        run_reject_line(run, event->line,
                        plan_token(plan, id)->ending == ENDING_SKIPPED
                            ? "%s cannot start: it was skipped on line %" PRIu32 "."
                            : "%s starts twice; it started on line %" PRIu32 ".",
                        name_of(run, id), line_of(run, id, EDGE_START));
    } else if (running != TOKEN_NONE &&
               event->time < plan_token(plan, running)->happened[EDGE_START]) {
        run_reject_line(run, event->line,
                        "%s would start earlier than %s, which comes before it (line %" PRIu32 ").",
                        name_of(run, id), name_of(run, running), line_of(run, running, EDGE_START));
    } else {
        if (timeline->ordered)
            clear_the_way(run, event, timeline, id);
        record(plan, event, id, EDGE_START);
        timeline->last_started = id;
    }
}

static void end(Run *run, const LoggedEvent *event, TokenId id)
{
    Plan *plan = run->plan;
    Token *token = plan_token(plan, id);
    const bool confirms =
        token->ending == ENDING_IMPLIED && token->happened[EDGE_END] == event->time;
    if (!has_happened(plan, id, EDGE_START) || event->time < token->happened[EDGE_START]) {
        run_reject_line(run, event->line, "%s %s before it has started.", name_of(run, id),
                        event->verb == VERB_FAIL ? "fails" : "ends");
    } else if (has_happened(plan, id, EDGE_END) && !confirms) {
        run_reject_line(run, event->line,
                        token->ending == ENDING_IMPLIED
                            ? "%s has ended already, when the next token started on line %" PRIu32
                              "."
                            : "%s ends twice; it ended on line %" PRIu32 ".",
                        name_of(run, id), line_of(run, id, EDGE_END));
    } else {
        if (!confirms)
            record(plan, event, id, EDGE_END);
        token->ending = event->verb == VERB_FAIL ? ENDING_FAILED : ENDING_LOGGED;
        token->reason = event->reason;
        token->event_lines[EDGE_END] = event->line;
        plan->version++;
    }
}

static void apply(Run *run, const LoggedEvent *event)
{
    const TokenId id = plan_find_token(run->plan, event->token);
    if (event->verb == VERB_TICK)
        plan_add_event(run->plan, (PlanEvent){event->time, POINT_ORIGIN, event->line});
    else if (id == TOKEN_NONE)
        run_reject_line(run, event->line, "There is no token \"%s\".",
                        run_text(run, event->token).bytes);
    else if (event->time < plan_token(run->plan, id)->declared)
        run_reject_line(run, event->line, "%s was not yet declared at that time.",
                        name_of(run, id));
    else if (event->verb == VERB_START)
        start(run, event, id);
    else
        end(run, event, id);
}

static bool is_premature(const Plan *plan, const LoggedEvent *event)
{
    const TokenId id = plan_find_token(plan, event->token);
    if (event->verb == VERB_TICK || id == TOKEN_NONE)
        return event->verb != VERB_TICK;
    const Token *token = plan_token(plan, id);
    if (event->verb != VERB_START)
        return !has_happened(plan, id, EDGE_START);
    return plan_timeline(plan, token->timeline)->ordered && token->previous != TOKEN_NONE &&
           !has_happened(plan, token->previous, EDGE_START);
}

static int compare_in_plan_order(const void *a, const void *b, void *plan)
{
    const LoggedEvent *first = a;
    const LoggedEvent *second = b;
    const TokenId one = plan_find_token(plan, first->token);
    const TokenId other = plan_find_token(plan, second->token);
    if (one != other)
        return one < other ? -1 : 1;
    return (first->verb != VERB_START) - (second->verb != VERB_START);
}

/* Returns how many of the events, which have one time, it recorded from the start. */
static guint apply_together(Run *run, LoggedEvent *events, guint count, bool finally)
{
    g_qsort_with_data(events, (gint)count, sizeof *events, compare_in_plan_order, run->plan);
    guint done = 0;
    for (; done < count && (finally || !is_premature(run->plan, &events[done])); done++)
        apply(run, &events[done]);
    return done;
}

static void settle_waiting(Run *run, bool finally)
{
    GArray *waiting = run->plan->waiting;
    /* A followed log of events may be there before its plan is. */
    if (waiting->len == 0 || (!finally && plan_token_count(run->plan) == 0))
        return;
    LoggedEvent *events = &g_array_index(waiting, LoggedEvent, 0);
    guint done = 0;
    for (guint next = 0; next < waiting->len;) {
        while (next < waiting->len && events[next].time == events[done].time)
            next++;
        done += apply_together(run, events + done, next - done, finally || next < waiting->len);
    }
    g_array_remove_range(waiting, 0, done);
}

void plan_events_settle(Run *run, bool finally)
{
    GHashTableIter pairings;
    void *pairing = NULL;
    void *state = NULL;
    g_hash_table_iter_init(&pairings, run->plan->pairings);
    while (g_hash_table_iter_next(&pairings, &pairing, &state))
        ((const Pairing *)pairing)->settle(state, finally);
    settle_waiting(run, finally);
}

void plan_events_apply(Run *run, LoggedEvent event)
{
    apply(run, &event);
}

void plan_events_hold(Run *run, LoggedEvent event)
{
    g_array_append_val(run->plan->waiting, event);
}

void plan_events_log(Run *run, LoggedEvent event)
{
    GArray *waiting = run->plan->waiting;
    if (waiting->len > 0 &&
        g_array_index(waiting, LoggedEvent, waiting->len - 1).time != event.time)
        settle_waiting(run, true);
    if (is_premature(run->plan, &event))
        plan_events_hold(run, event);
    else
        apply(run, &event);
}

void *plan_pairing_state(Run *run, const Pairing *pairing)
{
    if (!g_hash_table_contains(run->plan->pairings, pairing))
        g_hash_table_insert(run->plan->pairings, (void *)pairing, pairing->state_new(run));
    return g_hash_table_lookup(run->plan->pairings, pairing);
}

static void free_state(void *pairing, void *state, void *unused)
{
    (void)unused;
    ((const Pairing *)pairing)->state_free(state);
}

void plan_pairings_free(GHashTable *pairings)
{
    g_hash_table_foreach(pairings, free_state, NULL);
    g_hash_table_unref(pairings);
}
