#include "naive_rules.h"

#include "model/delivery_text.h"
#include "query/payload.h"
#include "query/query.h"

typedef struct {
    DeliveryId id, origin;
    Stage stage;
    Nanos position, time;
    LineNumber line;
    const char *key; /* interned; NULL if unknown */
} Instant;

/* Lists of instants are in order, and end with one whose id is DELIVERY_NONE. */
#define FOR_EACH_INSTANT(at, list) for (const Instant *at = (list); (at)->id; (at)++) // NOLINT

enum { STEP_LIMIT = 4 };

typedef struct {
    const Run *run;
    const Rule *rule;
    Instant *steps[STEP_LIMIT], *openers, *closers;
    Bitset selected[STEP_LIMIT];
    Nanos tick, end;
    bool cut;
    NaiveTally tally;
} Naive;

static int compare(const void *first, const void *second)
{
    const Instant *a = first;
    const Instant *b = second;
    const int64_t differences[] = {a->position - b->position, (int64_t)a->line - b->line,
                                   (int64_t)a->stage - b->stage, 0};
    const int64_t *difference = differences;
    while (*difference == 0 && difference < differences + 3)
        difference++;
    return (*difference > 0) - (*difference < 0);
}

static Instant instant_of(const Run *run, DeliveryId id, Stage stage)
{
    const Deliveries *all = &run->deliveries;
    const DeliveryId origin = stage == STAGE_SENT ? delivery_send(all, id) : id;
    return (Instant){id,
                     origin,
                     stage,
                     delivery_position(all, origin, stage),
                     run_time(run, origin, stage),
                     delivery_line(all, origin, stage),
                     ""};
}

static const char *key_of(const Run *run, DeliveryId id, const Phrase *field)
{
    const Deliveries *all = &run->deliveries;
    FOR_EACH_DELIVERY (other, all) {
        if (delivery_data_lines(all, id) == 0 &&
            delivery_send(all, other) == delivery_send(all, id))
            id = other;
    }
    g_autoptr(GString) payload = g_string_new(NULL);
    g_auto(FieldName) name = {0};
    Text value;
    g_assert_true(field_name_parse(&name, field->text, NULL));
    g_assert_true(delivery_text_read(run, id, delivery_text_data(run, id), payload, NULL));
    if (!payload_field(text_of_string(payload), name.path, &value))
        return NULL;
    long double number = 0;
    g_autofree char *key = payload_number(value, &number) ? g_strdup_printf("%Lf", number + 0)
                                                          : g_strndup(value.bytes, value.length);
    return g_intern_string(key);
}

static Instant *select_instants(const Naive *naive, const Selector *selector, const GArray *fields,
                                Bitset *selected)
{
    const Run *run = naive->run;
    GArray *list = g_array_new(TRUE, TRUE, sizeof(Instant));
    g_autoptr(Query) query = query_new(run, selector ? selector->query->str : "id<0", NULL, NULL);
    QueryContext context = query_context_new(run);
    query_prepare(query);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (!selector || !query_matches(query, id, &context))
            continue;
        Instant instant = instant_of(run, id, selector->stage);
        const Outcome outcome = delivery_outcome(&run->deliveries, id);
        if (selected && (instant.position >= run->asked.start || naive->rule->claim == CLAIM_HAS))
            bitset_put(selected, id, true);
        bool skip = instant.position == NANOS_UNKNOWN || instant.position < run->asked.start ||
                    instant.position > run_period(run).end ||
                    (instant.stage == STAGE_ENDED && outcome >= OUTCOME_DROPPED);
        for (guint i = 0; naive->rule->claim != CLAIM_HAS && i < list->len; i++)
            skip |= g_array_index(list, Instant, i).origin == instant.origin;
        if (!skip && fields && fields->len > 0)
            instant.key = key_of(run, id, &g_array_index(fields, Phrase, 0));
        if (!skip)
            g_array_append_val(list, instant);
    }
    query_context_clear(&context);
    g_array_sort(list, compare);
    return (Instant *)g_array_free(list, FALSE);
}

typedef struct {
    const Instant *opener, *closer;
    bool holds;
} Scope;

static const Instant *first_after(const Instant *list, const Instant *other)
{
    while (list->id && other && compare(list, other) <= 0)
        list++;
    return list->id ? list : NULL;
}

/* An instant is in scope after an opener that no closer has followed yet. */
static Scope scope_of(const Naive *naive, const Instant *instant)
{
    for (const Instant *opener = naive->rule->opener ? naive->openers : NULL;; opener++) {
        if (opener && (!opener->id || compare(opener, instant) >= 0))
            return (Scope){0};
        const Instant *closer = first_after(naive->closers, opener);
        const bool holds = !closer || compare(instant, closer) < 0;
        if (holds || !opener)
            return (Scope){opener, closer, holds};
    }
}

static void note(Naive *naive, Ruling ruling, const Instant *instant)
{
    if (naive->cut && naive->rule->closer && !naive->rule->opener)
        ruling = MIN(ruling, RULING_UNDECIDED);
    naive->tally.counts[ruling]++;
    if (ruling != RULING_KEPT && instant)
        bitset_put(&naive->tally.deliveries[ruling], instant->id, true);
}

/* On one clock, rounding a limit outwards to whole ticks is all the allowance that is needed. */
static bool too_long(const Naive *naive, Nanos from, Nanos to, Nanos limit)
{
    return from != NANOS_UNKNOWN && to != NANOS_UNKNOWN && limit != NANOS_FOREVER &&
           to - from > nanos_floor(limit + naive->tick - 1, naive->tick);
}

static bool too_short(const Naive *naive, Nanos from, Nanos to, Nanos limit)
{
    return from != NANOS_UNKNOWN && to != NANOS_UNKNOWN &&
           to - from < nanos_floor(limit, naive->tick);
}

static bool is_cause(const Naive *naive, DeliveryId cause, Stage stage, const Instant *effect)
{
    const Deliveries *all = &naive->run->deliveries;
    DeliveryId id = effect->stage > stage ? effect->id : delivery_parent(all, effect->id);
    while (id > cause)
        id = delivery_parent(all, id);
    return id == cause;
}

static bool leads_to(const Naive *naive, const Instant *cause, const Instant *effect)
{
    for (DeliveryId id = cause->id; id <= effect->id; id++) {
        if (bitset_has(&naive->selected[0], id) &&
            instant_of(naive->run, id, cause->stage).origin == cause->origin &&
            is_cause(naive, id, cause->stage, effect))
            return true;
    }
    return false;
}

static bool pairs(const Instant *a, const Instant *b, bool leniently)
{
    return a->key && b->key ? a->key == b->key : leniently;
}

static const Instant *follower(const Naive *naive, const Instant *first, bool leniently)
{
    const Instant *at = first;
    for (guint step = 1; at && step < naive->rule->selectors->len; step++) {
        const Instant *next = naive->steps[step];
        while (next->id && !(naive->rule->claim == CLAIM_LEADS_TO
                                 ? leads_to(naive, first, next)
                                 : compare(next, at) > 0 && pairs(first, next, leniently)))
            next++;
        at = next->id ? next : NULL;
    }
    return at;
}

static bool is_under_way(const Naive *naive, const Instant *cause)
{
    FOR_EACH_DELIVERY (id, &naive->run->deliveries) {
        const Nanos ended = delivery_position(&naive->run->deliveries, id, STAGE_ENDED);
        if ((ended == NANOS_UNKNOWN || ended > run_period(naive->run).end) &&
            leads_to(naive, cause, &(Instant){.id = id, .stage = STAGE_COUNT}))
            return true;
    }
    return false;
}

static Ruling look_ahead(const Naive *naive, const Instant *first, Scope scope, bool leniently)
{
    const Instant *last = follower(naive, first, leniently);
    const Nanos limit = naive->rule->limit;
    const Nanos until = last ? last->time : naive->end;
    const bool in_scope = last && (!scope.closer || compare(last, scope.closer) <= 0);
    const bool timed = first->time != NANOS_UNKNOWN && until != NANOS_UNKNOWN;
    if (naive->rule->claim == CLAIM_NOT_FOLLOWED && limit == NANOS_FOREVER)
        return in_scope ? RULING_BROKEN : RULING_KEPT;
    if (naive->rule->claim == CLAIM_NOT_FOLLOWED && too_short(naive, first->time, until, limit))
        return last ? RULING_BROKEN : RULING_UNDECIDED;
    if (naive->rule->claim == CLAIM_NOT_FOLLOWED)
        return timed ? RULING_KEPT : RULING_UNDECIDED;
    if (too_long(naive, first->time, until, limit))
        return RULING_BROKEN;
    if (limit != NANOS_FOREVER)
        return last && timed ? RULING_KEPT : RULING_UNDECIDED;
    if (in_scope)
        return RULING_KEPT;
    return scope.closer || (naive->rule->claim == CLAIM_LEADS_TO && !is_under_way(naive, first))
               ? RULING_BROKEN
               : RULING_UNDECIDED;
}

static Ruling look_back(const Naive *naive, const Instant *second, Scope scope, bool leniently)
{
    const Nanos limit = naive->rule->limit;
    const bool causal = naive->rule->claim == CLAIM_CAUSED;
    const Stage stage = rule_selector(naive->rule, 1)->stage;
    Instant found = {0};
    BITSET_FOR_EACH (id, &naive->selected[1]) {
        if (causal && is_cause(naive, id, stage, second))
            found = instant_of(naive->run, id, stage);
    }
    FOR_EACH_INSTANT (at, naive->steps[1]) {
        if (!causal && compare(at, second) < 0 && pairs(at, second, leniently))
            found = *at;
    }
    if (!causal && limit == NANOS_FOREVER && scope.opener)
        return found.id && compare(&found, scope.opener) >= 0 ? RULING_KEPT : RULING_BROKEN;
    if (!found.id)
        return !naive->cut ||
                       too_long(naive, naive->run->asked.start - naive->tick, second->time, limit)
                   ? RULING_BROKEN
                   : RULING_UNDECIDED;
    if (limit != NANOS_FOREVER && (found.time == NANOS_UNKNOWN || second->time == NANOS_UNKNOWN))
        return RULING_UNDECIDED;
    return too_long(naive, found.time, second->time, limit) ? RULING_BROKEN : RULING_KEPT;
}

static Ruling judge_pair(const Naive *naive, const Instant *instant, Scope scope)
{
    const Claim claim = naive->rule->claim;
    Ruling (*look)(const Naive *, const Instant *, Scope, bool) =
        claim == CLAIM_PRECEDED || claim == CLAIM_CAUSED ? look_back : look_ahead;
    const Ruling strict = look(naive, instant, scope, false);
    const Ruling lenient = look(naive, instant, scope, true);
    const bool is_proved = strict == (claim == CLAIM_NOT_FOLLOWED ? RULING_BROKEN : RULING_KEPT);
    return is_proved || strict == lenient ? strict : RULING_UNDECIDED;
}

static bool is_between(const Instant *instant, const Instant *after, const Instant *before)
{
    return (!after || compare(after, instant) < 0) && (!before || compare(instant, before) < 0);
}

static void judge_count(Naive *naive, Scope scope, Ruling shortfall)
{
    uint32_t count = 0;
    const Instant *last = scope.closer;
    FOR_EACH_INSTANT (at, naive->steps[0]) {
        if (!is_between(at, scope.opener, scope.closer))
            continue;
        last = at;
        if (++count > naive->rule->count.most)
            note(naive, RULING_BROKEN, at);
    }
    if (count <= naive->rule->count.most)
        note(naive, count < naive->rule->count.least ? shortfall : RULING_KEPT,
             scope.opener ? scope.opener : last);
}

/* Whether a window that is too sparse or too dense ends here. */
static Ruling judge_window(const Naive *naive, const Instant *instant, Scope scope)
{
    const Rule *rule = naive->rule;
    uint32_t between = 0;
    bool broken = false;
    for (const Instant *at = instant; at-- > naive->steps[0] && is_between(at, scope.opener, NULL);
         between++) {
        broken |= between < rule->count.least &&
                  too_long(naive, at->time, instant->time, rule->least_window);
        broken |= between + 2 > rule->count.most &&
                  too_short(naive, at->time, instant->time, rule->most_window);
    }
    broken |= scope.opener && between < rule->count.least &&
              too_long(naive, scope.opener->time, instant->time, rule->least_window);
    if (instant->time == NANOS_UNKNOWN)
        return RULING_UNDECIDED;
    return broken ? RULING_BROKEN : RULING_KEPT;
}

/* For steps that share no instant: each must be of the step after that of the one before. */
static Ruling judge_turn(const Naive *naive, const Instant *instant, guint step, Scope scope)
{
    const guint length = naive->rule->selectors->len;
    const Instant *previous = NULL;
    guint due = naive->rule->starts_anywhere || (naive->cut && !scope.opener) ? step : 0;
    for (guint other = 0; other < length; other++) {
        FOR_EACH_INSTANT (at, naive->steps[other]) {
            if (is_between(at, previous ? previous : scope.opener, instant)) {
                previous = at;
                due = (other + 1) % length;
            }
        }
    }
    return due == step ? RULING_KEPT : RULING_BROKEN;
}

static void judge_instant(Naive *naive, const Instant *at, guint step)
{
    const Claim claim = naive->rule->claim;
    const Scope scope = scope_of(naive, at);
    if (!scope.holds)
        return;
    if (claim == CLAIM_CYCLE) {
        note(naive, judge_turn(naive, at, step, scope), at);
    } else if (claim == CLAIM_PER_CYCLE && step == 1) {
        const bool is_whole = at[1].id && is_between(at + 1, NULL, scope.closer);
        const Ruling cut_short = scope.closer ? RULING_KEPT : RULING_UNDECIDED;
        judge_count(naive, (Scope){at, is_whole ? at + 1 : scope.closer, true},
                    is_whole ? RULING_BROKEN : cut_short);
    } else if (claim == CLAIM_PER_WINDOW) {
        note(naive, judge_window(naive, at, scope), at);
    } else if (claim == CLAIM_HAS && step == 0) {
        note(naive, bitset_has(&naive->selected[1], at->id) ? RULING_KEPT : RULING_BROKEN, at);
    } else if (claim < CLAIM_CYCLE && step == 0) {
        note(naive, judge_pair(naive, at, scope), at);
    }
}

static void judge_totals(Naive *naive)
{
    const Instant *closer = first_after(naive->closers, NULL);
    const bool is_whole =
        !naive->rule->closer && !naive->cut && naive->run->asked.end == NANOS_FOREVER;
    if (!naive->rule->opener)
        judge_count(naive, (Scope){NULL, closer, true},
                    closer || is_whole ? RULING_BROKEN : RULING_UNDECIDED);
    FOR_EACH_INSTANT (opener, naive->openers) {
        closer = first_after(naive->closers, opener);
        if (!scope_of(naive, opener).holds)
            judge_count(naive, (Scope){opener, closer, true},
                        closer ? RULING_BROKEN : RULING_UNDECIDED);
    }
}

NaiveTally naive_judge(const Run *run, const Rule *rule)
{
    const bool timed = run->axis == AXIS_TIME;
    Naive naive = {run, rule, .tick = run_tick(run),
                   .end = timed ? nanos_floor(run_period(run).end, run_tick(run)) : NANOS_UNKNOWN,
                   .cut = timed && run->asked.start > run->first_time};
    const guint count = rule->selectors->len;
    naive.openers = select_instants(&naive, rule->opener, NULL, NULL);
    naive.closers = select_instants(&naive, rule->closer, NULL, NULL);
    for (guint i = 0; i < count; i++)
        naive.steps[i] =
            select_instants(&naive, rule_selector(rule, i),
                            i == 0 ? rule->first_fields : rule->other_fields, &naive.selected[i]);
    if (rule->claim == CLAIM_TOTAL)
        judge_totals(&naive);
    for (guint i = 0; i < count; i++) {
        FOR_EACH_INSTANT (at, naive.steps[i])
            judge_instant(&naive, at, i);
    }
    for (guint i = 0; i < count; i++) {
        g_free(naive.steps[i]);
        bitset_clear(&naive.selected[i]);
    }
    g_free(naive.openers);
    g_free(naive.closers);
    return naive.tally;
}

void naive_tally_clear(NaiveTally *tally)
{
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++)
        bitset_clear(&tally->deliveries[ruling]);
}
