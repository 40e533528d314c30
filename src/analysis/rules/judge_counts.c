/* Rules about one kind of message: what it must be like, and how often it may come. */
#include "analysis/rules/readings.h"
#include "analysis/rules/trial.h"

#include "analysis/flow.h"

/* How long a module may take from its last message to closing its connection. */
#define SHUTDOWN_TIME NANOS_SECOND

static const char *times(uint32_t count)
{
    return count == 1 ? "time" : "times";
}

static bool satisfies(const Trial *trial, DeliveryId id, QueryContext *context)
{
    return trial->satisfying
               ? bitset_has(trial->satisfying, id)
               : run_lists(trial->run, id) && query_matches(trial->queries[1], id, context);
}

void judge_has(const Trial *trial)
{
    const Query *condition = trial->queries[1];
    QueryContext context = query_context_new(trial->run);
    for (guint n = 0; n < trial->stretches->len; n++) {
        const Stretch stretch = trial_stretch(trial, n);
        const Slice slice = stretch_slice(stretch, trial->events[0]);
        for (uint32_t i = slice.first; i < slice.end; i++) {
            static const Ruling rulings[] = {[TRUTH_NO] = RULING_BROKEN,
                                             [TRUTH_UNKNOWN] = RULING_UNDECIDED,
                                             [TRUTH_YES] = RULING_KEPT};
            const Event *event = events_at(trial->events[0], i);
            if (!delivery_exists(&trial->run->deliveries, event->id))
                continue;
            const Ruling ruling = satisfies(trial, event->id, &context)
                                      ? RULING_KEPT
                                      : rulings[query_truth(condition, event->id, &context)];
            if (!trial_rule(trial, ruling, event))
                continue;
            g_autofree char *readings =
                readings_describe(trial->run, event->id, rule_selector(trial->rule, 1)->query->str);
            trial_explain(trial, ruling, event, NULL, "%s %s%s",
                          ruling == RULING_BROKEN ? "does not have" : "is not known to have",
                          trial_caption(trial, 1), readings);
        }
    }
    query_context_clear(&context);
}

/* Breaks the rule with each event beyond the most, and returns whether there were any. */
static bool judge_surplus(const Trial *trial, Slice slice, const Event *opener)
{
    const uint32_t most = trial->rule->count.most;
    if (slice.end - slice.first <= most)
        return false;
    for (uint32_t i = slice.first + most; i < slice.end; i++) {
        const Event *event = events_at(trial->events[0], i);
        if (!trial_rule(trial, RULING_BROKEN, event))
            continue;
        if (most == 0)
            trial_explain(trial, RULING_BROKEN, event, opener, "must not occur");
        else
            trial_explain(trial, RULING_BROKEN, event, opener, "makes %u, with at most %u allowed",
                          most + 1, most);
    }
    return true;
}

/* `shortfall` is the ruling if there are too few. It is blamed on the opener, or the last event. */
static void judge_count(const Trial *trial, Stretch stretch, Ruling shortfall)
{
    const Slice slice = stretch_slice(stretch, trial->events[0]);
    const uint32_t count = slice.end - slice.first;
    const uint32_t least = trial->rule->count.least;
    if (judge_surplus(trial, slice, stretch.opener))
        return;
    const Ruling ruling = count >= least ? RULING_KEPT : shortfall;
    const Event *last = count > 0 ? events_at(trial->events[0], slice.end - 1) : stretch.closer;
    const Event *blamed = stretch.opener ? stretch.opener : last;
    if (trial_rule(trial, ruling, blamed))
        trial_explain(trial, ruling, blamed, stretch.closer, "%s%s occurs %u %s%s, not %s%u",
                      stretch.opener ? "begins a stretch in which "
                      : blamed       ? "ends a stretch in which "
                                     : "",
                      trial_caption(trial, 0), count, times(count),
                      ruling == RULING_BROKEN ? "" : " so far",
                      least == trial->rule->count.most ? "" : "at least ", least);
}

/* Without times, a forbidden "took>1s" matches nothing, which proves nothing. */
static bool judge_untimed_ban(const Trial *trial)
{
    const Run *run = trial->run;
    if (run->axis == AXIS_TIME || trial->events[0]->list->len > 0)
        return false;
    QueryContext context = query_context_new(run);
    DeliveryId id = run->deliveries.forgotten + 1;
    const DeliveryId last = deliveries_first_sent_after(
        &run->deliveries, (LineNumber)(MAX(trial->coverage.position, 0) / ORDER_STEP));
    while (id < last && query_truth(trial->queries[0], id, &context) != TRUTH_UNKNOWN)
        id++;
    query_context_clear(&context);
    if (id >= last)
        return false;
    const Event event = event_of(run, id, STAGE_SENT);
    trial_rule(trial, RULING_UNDECIDED, &event);
    trial_explain(trial, RULING_UNDECIDED, &event, NULL, "may be %s; the log does not tell",
                  trial_caption(trial, 0));
    return true;
}

void judge_total(const Trial *trial)
{
    if (trial->rule->count.most == 0 && judge_untimed_ban(trial))
        return;
    const bool is_whole_log = !trial->openers && !trial->closers && trial->coverage.is_whole;
    for (guint n = 0; n < trial->stretches->len; n++) {
        const Stretch stretch = trial_stretch(trial, n);
        judge_count(trial, stretch,
                    stretch.closer || is_whole_log ? RULING_BROKEN : RULING_UNDECIDED);
    }
}

void judge_per_cycle(const Trial *trial)
{
    const Events *marks = trial->events[1];
    for (guint n = 0; n < trial->stretches->len; n++) {
        const Stretch stretch = trial_stretch(trial, n);
        const Slice slice = stretch_slice(stretch, marks);
        for (uint32_t i = slice.first; i < slice.end; i++) {
            const Event *mark = events_at(marks, i);
            if (i + 1 < slice.end)
                judge_count(trial, (Stretch){mark, mark + 1}, RULING_BROKEN);
            else /* A cycle that its scope cuts short owes nothing. */
                judge_count(trial, (Stretch){mark, stretch.closer},
                            stretch.closer ? RULING_KEPT : RULING_UNDECIDED);
        }
    }
}

static void explain_spacing(const Trial *trial, const Event *event, const Event *earlier,
                            uint32_t steps, const char *bound, Nanos limit)
{
    g_autofree char *reference =
        steps == 1 ? g_strdup("the one before") : g_strdup_printf("the one %u before", steps);
    trial_explain(trial, RULING_BROKEN, event, earlier, "comes %s after %s; the %s is %s",
                  nanos_as_duration(event->time - earlier->time).text,
                  steps > 0 ? reference : "its scope begins", bound, nanos_as_duration(limit).text);
}

/* Where the window begins that has to hold the rule's least count by event `index`, or NULL. */
static const Event *window_start(const Trial *trial, Stretch stretch, Slice slice, uint32_t index)
{
    const uint32_t least = trial->rule->count.least;
    if (least == 0)
        return NULL;
    if (index - slice.first >= least)
        return events_at(trial->events[0], index - least);
    if (stretch.opener)
        return stretch.opener;
    return index > slice.first ? events_at(trial->events[0], slice.first) : NULL;
}

static void judge_spacing(const Trial *trial, Stretch stretch, Slice slice, uint32_t index)
{
    const Rule *rule = trial->rule;
    const Event *event = events_at(trial->events[0], index);
    const Event *sparse = window_start(trial, stretch, slice, index);
    const Event *dense = index - slice.first >= rule->count.most ? event - rule->count.most : NULL;
    if (event->time == NANOS_UNKNOWN) {
        if (trial_rule(trial, RULING_UNDECIDED, event))
            trial_explain(trial, RULING_UNDECIDED, event, NULL,
                          "cannot be timed, since the log lacks times");
    } else if (sparse && trial_exceeds(trial, sparse->time, event->time, rule->least_window)) {
        if (trial_rule(trial, RULING_BROKEN, event))
            explain_spacing(trial, event, sparse,
                            sparse == stretch.opener ? 0 : (uint32_t)(event - sparse), "most",
                            rule->least_window);
    } else if (dense && trial_falls_short(trial, dense->time, event->time, rule->most_window)) {
        if (trial_rule(trial, RULING_BROKEN, event))
            explain_spacing(trial, event, dense, rule->count.most, "least", rule->most_window);
    } else {
        trial_rule(trial, RULING_KEPT, event);
    }
}

/* The time at which the module next left after the event, if in good order; else NANOS_FOREVER. */
static Nanos departure_after(const Run *run, const Event *event, Symbol module)
{
    for (guint i = 0; i < run->module_events->len; i++) {
        const ModuleEvent *change = &g_array_index(run->module_events, ModuleEvent, i);
        if (change->module != module || change->line < event->line ||
            change->change == MODULE_CONNECTED)
            continue;
        if (change->change == MODULE_CRASHED || change->position == NANOS_UNKNOWN)
            break;
        return source_time(run_source(run, run_route(run, event->id)->source), change->position);
    }
    return NANOS_FOREVER;
}

/* A message stops for good reason when its sender, its receiver or the source of its causal chain
 * is shut down by `deadline`. */
static bool is_shut_down(const Trial *trial, const Event *last, Nanos deadline)
{
    const Run *run = trial->run;
    const Route *route = run_route(run, last->id);
    const Symbol modules[] = {route->from, route->to,
                              run_route(run, flow_origin(run, last->id))->from};
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        if (departure_after(run, last, modules[i]) <= deadline)
            return true;
    }
    return false;
}

/* The next message is always still to come, so that alone does not leave the rule undecided. */
static void judge_silence(const Trial *trial, Stretch stretch, Slice slice)
{
    const Event *start = window_start(trial, stretch, slice, slice.end);
    if (!start)
        return;
    const Event *last = slice.end > slice.first ? events_at(trial->events[0], slice.end - 1) : NULL;
    const Nanos limit = trial->rule->least_window;
    const Ruling ruling = trial_deadline(trial, start->time, limit);
    if (ruling == RULING_UNDECIDED ||
        (stretch.closer && !trial_exceeds(trial, start->time, stretch.closer->time, limit)) ||
        (last && is_shut_down(trial, last, start->time + limit + SHUTDOWN_TIME)))
        return;
    /* A message that stops for good during the start-up is not ignored with it. */
    Event blamed = last ? *last : *start;
    blamed.time = MAX(blamed.time, trial->run->first_time + trial->rule->ignored.first);
    if (trial_rule(trial, ruling, &blamed))
        trial_explain(trial, ruling, &blamed, &(Event){.position = start->time + limit},
                      "is not followed by %s%s within %s",
                      trial->rule->count.least > 1 ? "enough "
                      : last                       ? "another "
                                                   : "",
                      trial_caption(trial, 0), nanos_as_duration(limit).text);
}

void judge_per_window(const Trial *trial)
{
    for (guint n = 0; n < trial->stretches->len; n++) {
        const Stretch stretch = trial_stretch(trial, n);
        const Slice slice = stretch_slice(stretch, trial->events[0]);
        if (trial->rule->count.most == 0) {
            judge_count(trial, stretch, RULING_KEPT);
            continue;
        }
        for (uint32_t i = slice.first; i < slice.end; i++)
            judge_spacing(trial, stretch, slice, i);
        judge_silence(trial, stretch, slice);
    }
}
