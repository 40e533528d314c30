#include "analysis/findings/detectors.h"

GPtrArray *detect_all(const Run *run, const Horizon *horizon, const gint *cancelled)
{
    (void)horizon;
    (void)cancelled;
    GPtrArray *findings = findings_new();
    g_autofree Finding **by_route = g_new0(Finding *, run->routes->len * OUTCOME_COUNT + 1);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Outcome outcome = delivery_outcome(&run->deliveries, id);
        if (!outcome_is_fault(outcome) || !run_lists(run, id))
            continue;
        Finding **slot = &by_route[delivery_route(&run->deliveries, id) * OUTCOME_COUNT + outcome];
        if (!*slot) {
            *slot = findings_add(findings, outcome_name(outcome), run_route(run, id)->to,
                                 run_route(run, id)->name);
            (*slot)->text = g_strdup_printf("A message was %s.", outcome_name(outcome));
        }
        finding_add_delivery(*slot, run, id);
    }
    return findings;
}
