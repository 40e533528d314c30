#include "analysis/rules/trial.h"

void worksheet_clear(Worksheet *worksheet)
{
    for (size_t i = 0; i < G_N_ELEMENTS(worksheet->links); i++)
        links_clear(&worksheet->links[i]);
    g_clear_pointer(&worksheet->under_way, g_array_unref);
}

Ruling trial_deadline(const Trial *trial, Nanos from, Nanos limit)
{
    if (trial_exceeds(trial, from, trial->coverage.end, limit))
        return RULING_BROKEN;
    return trial_exceeds(trial, from, trial->coverage.now, limit) ? RULING_OVERDUE
                                                                  : RULING_UNDECIDED;
}

Slice stretch_slice(Stretch stretch, const Events *events)
{
    return (Slice){stretch.opener ? events_rank(events, stretch.opener, true) : 0,
                   stretch.closer ? events_rank(events, stretch.closer, false) : events->list->len};
}

/* A scope that only ends may have done so in the part of the log that was cut off. */
static Ruling within_doubt(const Trial *trial, Ruling ruling)
{
    const bool doubtful = trial->closers && !trial->openers && trial_is_cut(trial);
    return doubtful ? MIN(ruling, RULING_UNDECIDED) : ruling;
}

/* While following, the end moves on with the wall clock, so that a hang is still noticed. */
static bool is_ignored(const Trial *trial, Nanos time)
{
    const Fringes ignored = trial->rule->ignored;
    const Nanos end = MAX(trial->coverage.end, trial->coverage.now);
    return time != NANOS_UNKNOWN &&
           ((ignored.first > 0 && time - trial->run->first_time < ignored.first) ||
            (ignored.last > 0 && end - time < ignored.last));
}

bool trial_rule(const Trial *trial, Ruling ruling, const Event *event)
{
    if (event && is_ignored(trial, event->time))
        return false;
    ruling = within_doubt(trial, ruling);
    trial->tally->counts[ruling]++;
    if (ruling == RULING_KEPT)
        return false;
    if (event)
        g_array_append_val(trial->tally->deliveries[ruling], event->id);
    return trial->tally->counts[ruling] == 1;
}

static void append_event(GString *text, const Run *run, const Event *event)
{
    static const char *const stages[STAGE_COUNT] = {"", "the start of ", "the end of "};
    const FilePlace place =
        log_text_place(run->text, delivery_line(&run->deliveries, event->id, STAGE_SENT));
    g_string_append(text, stages[event->stage]);
    text_append_valid(text, run_text(run, run_route(run, event->id)->name));
    g_string_append_printf(text, " at line %u ", place.line);
    if (run->sources->len > 1)
        g_string_append_printf(text, "of %s ", log_text_source_name(run->text, place.source));
}

void trial_explain(const Trial *trial, Ruling ruling, const Event *event, const Event *other,
                   const char *format, ...)
{
    ruling = within_doubt(trial, ruling);
    GString *reason = g_string_new(NULL);
    if (event && delivery_exists(&trial->run->deliveries, event->id))
        append_event(reason, trial->run, event);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(reason, format, arguments);
    va_end(arguments);
    trial->tally->first_reasons[ruling] = g_string_free(reason, FALSE);
    const Nanos here = event ? event->position : trial->coverage.position;
    const Nanos there = other && other->position != NANOS_UNKNOWN ? other->position : here;
    trial->tally->first_evidence[ruling] = (Interval){MIN(here, there), MAX(here, there)};
}

static GArray *find_stretches(const Trial *trial)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    const Events *closers = trial->closers;
    if (!trial->openers) {
        const Stretch whole = {NULL, closers && closers->list->len ? events_at(closers, 0) : NULL};
        return g_array_append_val(stretches, whole);
    }
    for (uint32_t next = 0; next < trial->openers->list->len;) {
        const Event *opener = events_at(trial->openers, next);
        const Stretch stretch = {opener,
                                 closers ? events_next(closers, opener, KEY_IGNORED, false) : NULL};
        g_array_append_val(stretches, stretch);
        next = stretch.closer ? events_rank(trial->openers, stretch.closer, false) : UINT32_MAX;
    }
    return stretches;
}

/* A rule that forbids a message is meant to find none. */
static bool must_occur(const Rule *rule, guint index)
{
    switch (rule->claim) {
    case CLAIM_HAS:
    case CLAIM_NOT_FOLLOWED:
        return index == 0;
    case CLAIM_TOTAL:
    case CLAIM_PER_CYCLE:
    case CLAIM_PER_WINDOW:
        return index > 0 || rule->count.most > 0;
    default:
        return true;
    }
}

static void note_absence(const Trial *trial, const Selector *selector, const Events *events)
{
    Tally *tally = trial->tally;
    if (!selector || selector->may_be_absent || tally->absence)
        return;
    const char *place = run_is_partial(trial->run) ? "range" : "log";
    const Rule *rule = trial->rule;
    const bool is_scope = selector == rule->opener || selector == rule->closer;
    /* "if any" excuses only what sets a rule off, not what the rule asks for. */
    const bool is_excusable =
        is_scope || (tally->counts[RULING_BROKEN] + tally->counts[RULING_OVERDUE] == 0 &&
                     (selector == rule_selector(rule, 0) || rule->claim == CLAIM_PER_CYCLE));
    tally->lacks_message = events->list->len == 0 && !is_scope && trial->coverage.is_whole;
    if (events->list->len == 0)
        tally->absence =
            g_strdup_printf("The %s has no %s; check the spelling%s.", place, selector->caption,
                            is_excusable ? ", or add \"if any\"" : "");
    else if (events->by_key && g_array_index(events->key_starts, uint32_t, 1) == events->list->len)
        tally->absence = g_strdup_printf("No %s in the %s has the payload fields to compare.",
                                         selector->caption, place);
}

static bool rests_on_inference(const Trial *trial, const Events *events)
{
    static const Inferred by_stage[STAGE_COUNT] = {0, INFERRED_STARTED, INFERRED_ENDED};
    const Claim claim = trial->rule->claim;
    const bool is_causal = claim == CLAIM_LEADS_TO || claim == CLAIM_CAUSED;
    return events && events->inferred & (by_stage[events->stage] | (is_causal * INFERRED_PARENT));
}

void trial_run(Trial *trial)
{
    static Judge *const judges[] = {
        [CLAIM_HAS] = judge_has,
        [CLAIM_FOLLOWED] = judge_followed,
        [CLAIM_NOT_FOLLOWED] = judge_not_followed,
        [CLAIM_PRECEDED] = judge_preceded,
        [CLAIM_LEADS_TO] = judge_leads_to,
        [CLAIM_CAUSED] = judge_caused,
        [CLAIM_CYCLE] = judge_cycle,
        [CLAIM_TOTAL] = judge_total,
        [CLAIM_PER_CYCLE] = judge_per_cycle,
        [CLAIM_PER_WINDOW] = judge_per_window,
    };
    const Rule *rule = trial->rule;
    trial->stretches = find_stretches(trial);
    judges[rule->claim](trial);
    note_absence(trial, rule->opener, trial->openers);
    /* What the rule asks for need not occur if what sets it off rightly does not. */
    const bool is_idle =
        trial->stretches->len == 0 || (rule->claim < CLAIM_TOTAL && !trial->events[0]->list->len);
    for (guint i = 0; i < rule->selectors->len; i++) {
        if (must_occur(rule, i) && (!is_idle || (i == 0 && trial->stretches->len > 0)))
            note_absence(trial, rule_selector(rule, i), trial->events[i]);
        trial->tally->inferred |= rests_on_inference(trial, trial->events[i]);
    }
    if (trial->stretches->len > 0)
        note_absence(trial, rule->closer, trial->closers);
    g_clear_pointer(&trial->stretches, g_array_unref);
}
