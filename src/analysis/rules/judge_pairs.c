/* Rules that pair each event with another: later or earlier, by payload or along the causal chain.
 */
#include "analysis/rules/trial.h"

#include "base/ids.h"

typedef void EventJudge(const Trial *trial, Stretch stretch, const Event *event,
                        const Links *links);

static void judge_each(const Trial *trial, EventJudge *judge, const Links *links)
{
    for (guint i = 0; i < trial->stretches->len; i++) {
        const Stretch stretch = trial_stretch(trial, i);
        const Slice slice = stretch_slice(stretch, trial->events[0]);
        for (uint32_t at = slice.first; at < slice.end; at++)
            judge(trial, stretch, events_at(trial->events[0], at), links);
    }
}

static bool has_limit(const Trial *trial)
{
    return trial->rule->limit != NANOS_FOREVER;
}

static Ruling rule_on_span(const Trial *trial, const Event *from, const Event *to)
{
    if (from->time == NANOS_UNKNOWN || to->time == NANOS_UNKNOWN)
        return RULING_UNDECIDED;
    return trial_exceeds(trial, from->time, to->time, trial->rule->limit) ? RULING_BROKEN
                                                                          : RULING_KEPT;
}

/* Whether `later` (may be NULL) comes in time: by the limit if there is one, else by the scope. */
static Ruling rule_ahead(const Trial *trial, Stretch stretch, const Event *event,
                         const Event *later)
{
    if (has_limit(trial))
        return later ? rule_on_span(trial, event, later)
                     : trial_deadline(trial, event->time, trial->rule->limit);
    if (later && (!stretch.closer || event_compare(later, stretch.closer) <= 0))
        return RULING_KEPT;
    return stretch.closer ? RULING_BROKEN : RULING_UNDECIDED;
}

/* The ruling on an event for which nothing earlier was found. */
static Ruling rule_on_nothing_behind(const Trial *trial, const Event *event)
{
    const bool is_known =
        !trial_is_cut(trial) || trial_exceeds(trial, trial->coverage.start - trial->coverage.tick,
                                              event->time, trial->rule->limit);
    return is_known ? RULING_BROKEN : RULING_UNDECIDED;
}

static Ruling rule_behind(const Trial *trial, Stretch stretch, const Event *event,
                          const Event *earlier)
{
    if (!has_limit(trial) && stretch.opener)
        return earlier && event_compare(earlier, stretch.opener) >= 0 ? RULING_KEPT : RULING_BROKEN;
    if (!earlier)
        return rule_on_nothing_behind(trial, event);
    return has_limit(trial) ? rule_on_span(trial, earlier, event) : RULING_KEPT;
}

static char *describe_partner(const Trial *trial, guint selector)
{
    const GArray *fields = trial->rule->first_fields;
    GString *text = g_string_new(trial_caption(trial, selector));
    for (guint i = 0; i < fields->len; i++)
        g_string_append_printf(text, " %s %s", i == 0 ? "with its" : "and",
                               g_array_index(fields, Phrase, i).text);
    return g_string_free(text, FALSE);
}

/* What stands between a message and its partner in a sentence. */
typedef struct {
    const char *does, *does_not, *may, *when;
} Verb;

static const Verb FOLLOWED = {"is followed by", "is not followed by", "may be followed by",
                              "later"};
static const Verb PRECEDED = {"is preceded by", "is not preceded by", "may be preceded by",
                              "earlier"};
static const Verb LEADS_TO = {"leads to", "does not lead to", "may lead to", "later"};
static const Verb CAUSED = {"is caused by", "is not caused by", "may be caused by", "earlier"};

static void record(const Trial *trial, Ruling ruling, const Event *event, const Event *partner,
                   guint selector, const Verb *verb)
{
    if (!trial_rule(trial, ruling, event))
        return;
    g_autofree char *wanted = describe_partner(trial, selector);
    const Caption limit = nanos_as_duration(trial->rule->limit);
    const bool is_timed =
        event->time != NANOS_UNKNOWN && (!partner || partner->time != NANOS_UNKNOWN);
    if (ruling == RULING_UNDECIDED && has_limit(trial) && !is_timed)
        trial_explain(trial, ruling, event, partner, "cannot be timed, since the log lacks times");
    else if (ruling == RULING_UNDECIDED)
        trial_explain(trial, ruling, event, partner, "%s %s, but the log does not show it",
                      verb->may, wanted);
    else if (has_limit(trial) && partner && is_timed)
        trial_explain(trial, ruling, event, partner, "%s %s, but %s %s; the limit is %s",
                      verb->does, wanted, nanos_as_duration(ABS(partner->time - event->time)).text,
                      verb->when, limit.text);
    else if (has_limit(trial))
        trial_explain(trial, ruling, event, NULL, "%s %s within %s", verb->does_not, wanted,
                      limit.text);
    else
        trial_explain(trial, ruling, event, NULL, "%s %s%s", verb->does_not, wanted,
                      trial->openers || trial->closers ? " in its scope" : "");
}

/* The last of the rule's steps, each the first after the one before; or NULL. `step` gets the one
 * at which the search ended. */
static const Event *follow(const Trial *trial, const Event *event, bool leniently, guint *step)
{
    const Event *at = event;
    for (*step = 0; at && *step + 1 < trial->rule->selectors->len;)
        at = events_next(trial->events[++*step], at, event->key, leniently);
    return at;
}

/* A partner whose payload was not logged cannot keep a rule, but it stops it from being broken. */
static Ruling rule_on_follower(const Trial *trial, Stretch stretch, const Event *event,
                               const Event **later, guint *step)
{
    *later = follow(trial, event, false, step);
    const Ruling ruling = rule_ahead(trial, stretch, event, *later);
    if (ruling < RULING_OVERDUE || !trial->events[0]->by_key)
        return ruling;
    guint lenient_step = 0;
    const Event *possible = follow(trial, event, true, &lenient_step);
    return rule_ahead(trial, stretch, event, possible) < RULING_OVERDUE ? RULING_UNDECIDED : ruling;
}

static void judge_one_followed(const Trial *trial, Stretch stretch, const Event *event,
                               G_GNUC_UNUSED const Links *links)
{
    const Event *later = NULL;
    guint step = 0;
    const Ruling ruling = rule_on_follower(trial, stretch, event, &later, &step);
    record(trial, ruling, event, later, step, &FOLLOWED);
}

void judge_followed(const Trial *trial)
{
    judge_each(trial, judge_one_followed, NULL);
}

/* Whether no `later` (may be NULL) comes too soon. */
static Ruling rule_on_quiet(const Trial *trial, Stretch stretch, const Event *event,
                            const Event *later)
{
    const Nanos limit = trial->rule->limit;
    if (!has_limit(trial))
        return rule_ahead(trial, stretch, event, later) == RULING_KEPT ? RULING_BROKEN
                                                                       : RULING_KEPT;
    const Nanos until = later ? later->time : trial->coverage.end;
    if (event->time == NANOS_UNKNOWN || until == NANOS_UNKNOWN)
        return RULING_UNDECIDED;
    if (!trial_falls_short(trial, event->time, until, limit))
        return RULING_KEPT;
    return later ? RULING_BROKEN : RULING_UNDECIDED;
}

static void judge_one_not_followed(const Trial *trial, Stretch stretch, const Event *event,
                                   G_GNUC_UNUSED const Links *links)
{
    const Event *later = events_next(trial->events[1], event, event->key, false);
    const Event *possible = events_next(trial->events[1], event, event->key, true);
    Ruling ruling = rule_on_quiet(trial, stretch, event, later);
    if (ruling == RULING_KEPT && rule_on_quiet(trial, stretch, event, possible) != RULING_KEPT)
        ruling = RULING_UNDECIDED;
    if (!trial_rule(trial, ruling, event))
        return;
    g_autofree char *unwanted = describe_partner(trial, 1);
    if (ruling == RULING_UNDECIDED || !later)
        trial_explain(trial, ruling, event, NULL, "may be followed by %s; the log does not tell",
                      unwanted);
    else if (has_limit(trial))
        trial_explain(trial, ruling, event, later, "is followed by %s after only %s", unwanted,
                      nanos_as_duration(later->time - event->time).text);
    else
        trial_explain(trial, ruling, event, later, "is followed by %s", unwanted);
}

void judge_not_followed(const Trial *trial)
{
    judge_each(trial, judge_one_not_followed, NULL);
}

static void judge_one_preceded(const Trial *trial, Stretch stretch, const Event *event,
                               G_GNUC_UNUSED const Links *links)
{
    const Event *earlier = events_previous(trial->events[1], event, event->key, false);
    Ruling ruling = rule_behind(trial, stretch, event, earlier);
    if (ruling == RULING_BROKEN &&
        rule_behind(trial, stretch, event,
                    events_previous(trial->events[1], event, event->key, true)) != RULING_BROKEN)
        ruling = RULING_UNDECIDED;
    record(trial, ruling, event, earlier, 1, &PRECEDED);
}

void judge_preceded(const Trial *trial)
{
    judge_each(trial, judge_one_preceded, NULL);
}

/* A link is kept for each delivery. It is 0, one of these, or what the judge says. */
#define LINK_UNDER_WAY UINT32_MAX
#define LINK_NO_CAUSE UINT32_MAX

static Links *fresh_links(const Trial *trial, size_t which)
{
    links_reset(&trial->worksheet->links[which], trial->run);
    return &trial->worksheet->links[which];
}

static const GArray *deliveries_under_way(const Trial *trial)
{
    const Deliveries *all = &trial->run->deliveries;
    if (trial->worksheet->under_way)
        return trial->worksheet->under_way;
    GArray *ids = trial->worksheet->under_way = ids_new();
    FOR_EACH_DELIVERY (id, all) {
        if (!delivery_is_over(all, id) ||
            delivery_position(all, id, STAGE_ENDED) > trial->coverage.position)
            g_array_append_val(ids, id);
    }
    return ids;
}

/* A delivery's handling counts as an effect of its own sending. */
static DeliveryId nearest_cause(const Trial *trial, const Event *effect, Stage cause_stage)
{
    return effect->stage > cause_stage ? effect->id
                                       : delivery_parent(&trial->run->deliveries, effect->id);
}

static void judge_one_leads_to(const Trial *trial, Stretch stretch, const Event *event,
                               const Links *links)
{
    const uint32_t link = links_get(links, event_origin(trial->run, event->id, event->stage));
    const Event *effect =
        link == 0 || link == LINK_UNDER_WAY ? NULL : events_at(trial->events[1], link - 1);
    const bool died_out =
        link == 0 && !has_limit(trial) && delivery_exists(&trial->run->deliveries, event->id);
    record(trial, died_out ? RULING_BROKEN : rule_ahead(trial, stretch, event, effect), event,
           effect, 1, &LEADS_TO);
}

/* Links count the effects from 1. */
void judge_leads_to(const Trial *trial)
{
    const Events *causes = trial->events[0];
    const Events *effects = trial->events[1];
    const GArray *under_way = deliveries_under_way(trial);
    Links *by_delivery = fresh_links(trial, 0);
    Links *by_origin = fresh_links(trial, 1);
    for (uint32_t i = 0; i < effects->list->len; i++)
        links_set_causes(by_delivery, nearest_cause(trial, events_at(effects, i), causes->stage),
                         i + 1);
    for (guint i = 0; i < under_way->len; i++)
        links_set_causes(by_delivery, g_array_index(under_way, DeliveryId, i), LINK_UNDER_WAY);
    for (guint i = 0; i < causes->chosen->len; i++) {
        const DeliveryId id = g_array_index(causes->chosen, DeliveryId, i);
        const DeliveryId origin = event_origin(trial->run, id, causes->stage);
        const uint32_t link = links_get(by_delivery, id);
        const uint32_t earliest = links_get(by_origin, origin);
        if (link != 0 && (earliest == 0 || link < earliest))
            links_set(by_origin, origin, link);
    }
    judge_each(trial, judge_one_leads_to, by_origin);
}

static void judge_one_caused(const Trial *trial, G_GNUC_UNUSED Stretch stretch, const Event *event,
                             const Links *links)
{
    const Stage stage = trial->events[1]->stage;
    const DeliveryId id = links_get(links, nearest_cause(trial, event, stage));
    const bool found = id != 0 && id != LINK_NO_CAUSE;
    const Event cause = found ? event_of(trial->run, id, stage) : (Event){0};
    record(trial, rule_behind(trial, (Stretch){0}, event, found ? &cause : NULL), event,
           found ? &cause : NULL, 1, &CAUSED);
}

/* A link is the nearest selected delivery on the way to the origin. */
void judge_caused(const Trial *trial)
{
    const Events *causes = trial->events[1];
    Links *links = fresh_links(trial, 0);
    for (guint i = 0; i < causes->chosen->len; i++) {
        const DeliveryId id = g_array_index(causes->chosen, DeliveryId, i);
        links_set(links, id, id);
    }
    links_set(links, DELIVERY_NONE, LINK_NO_CAUSE);
    for (uint32_t i = 0; i < trial->events[0]->list->len; i++) {
        const DeliveryId first =
            nearest_cause(trial, events_at(trial->events[0], i), causes->stage);
        DeliveryId linked = first;
        while (links_get(links, linked) == 0)
            linked = delivery_parent(&trial->run->deliveries, linked);
        links_set_causes(links, first, links_get(links, linked));
    }
    judge_each(trial, judge_one_caused, links);
}
