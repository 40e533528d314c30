#include "analysis/rules/tally.h"

#include "analysis/findings/finding.h"

/* What the user has asked for in so many words comes before what runview merely noticed. */
#define SEVERITY_OF_BROKEN_RULE 1000.0

Tally *tally_new(const Rule *rule)
{
    Tally *tally = g_new0(Tally, 1);
    tally->rule = rule;
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++)
        tally->deliveries[ruling] = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    return tally;
}

void tally_free(Tally *tally)
{
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++) {
        g_array_unref(tally->deliveries[ruling]);
        g_free(tally->first_reasons[ruling]);
    }
    g_free(tally->absence);
    g_free(tally);
}

RuleVerdict tally_verdict(const Tally *tally)
{
    if (tally->lacks_message)
        return RULE_MATCHES_NOTHING;
    if (tally->counts[RULING_BROKEN] > 0)
        return RULE_FAILED;
    if (tally->counts[RULING_OVERDUE] > 0)
        return RULE_OVERDUE;
    if (tally->absence)
        return RULE_MATCHES_NOTHING;
    return tally->counts[RULING_UNDECIDED] > 0 ? RULE_UNDECIDED : RULE_PASSED;
}

const char *rule_verdict_name(RuleVerdict verdict)
{
    static const char *const names[] = {[RULE_PASSED] = "passed",
                                        [RULE_UNDECIDED] = "undecided",
                                        [RULE_MATCHES_NOTHING] = "unmatched",
                                        [RULE_OVERDUE] = "overdue",
                                        [RULE_FAILED] = "failed"};
    return names[verdict];
}

const char *ruling_name(Ruling ruling)
{
    static const char *const names[RULING_COUNT] = {"kept", "undecided", "overdue", "broken"};
    return names[ruling];
}

static Ruling tally_worst(const Tally *tally)
{
    static const Ruling rulings[] = {[RULE_PASSED] = RULING_KEPT,
                                     [RULE_UNDECIDED] = RULING_UNDECIDED,
                                     [RULE_MATCHES_NOTHING] = RULING_KEPT,
                                     [RULE_OVERDUE] = RULING_OVERDUE,
                                     [RULE_FAILED] = RULING_BROKEN};
    return tally->counts[RULING_BROKEN] > 0 ? RULING_BROKEN : rulings[tally_verdict(tally)];
}

char *tally_describe(const Tally *tally)
{
    const Ruling worst = tally_worst(tally);
    const uint32_t *counts = tally->counts;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The rule \"%s\" ", tally->rule->name);
    if (tally_verdict(tally) == RULE_MATCHES_NOTHING) {
        g_string_append_printf(text, "matches nothing. %s", tally->absence);
        return g_string_free(text, FALSE);
    }
    uint64_t total = 0;
    for (Ruling ruling = 0; ruling < RULING_COUNT; ruling++)
        total += counts[ruling];
    g_string_append_printf(text, "is %s in %s of %s case%s", ruling_name(worst),
                           count_as_caption(counts[worst]).text, count_as_caption(total).text,
                           total == 1 ? "" : "s");
    for (Ruling ruling = RULING_OVERDUE; ruling > RULING_KEPT; ruling--) {
        if (ruling < worst && counts[ruling] > 0)
            g_string_append_printf(text, ", and %s in %s", ruling_name(ruling),
                                   count_as_caption(counts[ruling]).text);
    }
    if (worst != RULING_KEPT)
        g_string_append_printf(text, "%s %s", counts[worst] > 1 ? ". First," : ":",
                               tally->first_reasons[worst]);
    g_string_append_c(text, '.');
    if (tally->absence)
        g_string_append_printf(text, " %s", tally->absence);
    return g_string_free(text, FALSE);
}

static void add_occurrences(Finding *finding, const Run *run, const GArray *ids)
{
    for (guint i = 0; i < ids->len; i++) {
        const DeliveryId id = g_array_index(ids, DeliveryId, i);
        if (!delivery_exists(&run->deliveries, id))
            continue;
        const Route *route = run_route(run, id);
        const bool is_first = finding->deliveries->len == 0;
        finding->name = is_first || finding->name == route->name ? route->name : SYMBOL_NONE;
        finding->module = is_first || finding->module == route->to ? route->to : SYMBOL_NONE;
        finding_add_delivery(finding, run, id);
    }
}

void tally_report(const Tally *tally, const Run *run, bool grows, GPtrArray *findings)
{
    const RuleVerdict verdict = tally_verdict(tally);
    const Ruling worst = tally_worst(tally);
    if (verdict == RULE_PASSED)
        return;
    Finding *finding = findings_add(findings, "rule", SYMBOL_NONE, SYMBOL_NONE);
    if (verdict == RULE_UNDECIDED || (verdict == RULE_MATCHES_NOTHING && grows))
        finding->verdict = VERDICT_UNDECIDED;
    else if (verdict == RULE_OVERDUE)
        finding->verdict = VERDICT_PROVISIONAL;
    finding->subject = g_strdup(tally->rule->name);
    finding->keyed_by_subject = true;
    finding->text = tally_describe(tally);
    finding->evidence = worst == RULING_KEPT ? run_period(run) : tally->first_evidence[worst];
    finding->severity = finding->verdict == VERDICT_UNDECIDED ? 0 : SEVERITY_OF_BROKEN_RULE;
    finding->inferred = tally->inferred;
    add_occurrences(finding, run, tally->deliveries[worst]);
}
