#include "analysis/blame/chains.h"

#include "analysis/blame/spelling.h"

enum { HOP_LIMIT = 1024 };

/* What may come of a delivery's handling, or that of its effects. */
typedef enum {
    PROSPECT_NONE,
    PROSPECT_STALLS, /* a request is not answered, but no contract leads on to the system's answer
                      */
    PROSPECT_ANSWER, /* the system's answer, really or by contracts */
} Prospect;

typedef struct {
    const Duties *duties;
    const Promise *promise;
    const Bitset *requests, *answers;
    Nanos *onward;        /* by duty: what contracts allow from its answer to the system's */
    DeliveryId *earliest; /* by slot: the first of the system's answers among its effects */
    uint8_t *prospects;   /* by slot */
    Chains chains;
    Bitset doubted;   /* deliveries whose effects are not all known */
    Nanos last_stray; /* when the last answer was sent whose chain has a gap, or NANOS_UNKNOWN */
} Pursuit;

/* Whether what one contract sends is what another takes. Only where the log lacks either do their
 * names decide, since one name may serve several hops. */
static bool feeds(const Selector *sent, const Bitset *sendings, const Selector *taken,
                  const Bitset *takings)
{
    if (bitset_next(sendings, NULL, 0) == BITSET_END || bitset_next(takings, NULL, 0) == BITSET_END)
        return selectors_are_namesakes(sent, taken);
    for (size_t i = 0; i < MIN(sendings->word_count, takings->word_count); i++) {
        if (sendings->words[i] & takings->words[i])
            return true;
    }
    return false;
}

/* The least that the duties which take these messages promise for the whole rest. */
static Nanos promised_after(const Pursuit *pursuit, const Selector *sent, const Bitset *sendings,
                            ComponentSet barred)
{
    Nanos least = NANOS_FOREVER;
    for (guint i = 0; i < pursuit->duties->list->len; i++) {
        const Duty *duty = duties_at(pursuit->duties, i);
        const Nanos total = delay_sum(duty->promise->bound, pursuit->onward[i]);
        if (total < least && !component_in(barred, duty->component) &&
            feeds(sent, sendings, duty->promise->request, &duty->requests))
            least = total;
    }
    return least;
}

/* Returns what the contracts promise for the whole chain. */
static Nanos find_onward(Pursuit *pursuit, ComponentSet barred)
{
    const guint count = pursuit->duties->list->len;
    for (guint i = 0; i < count; i++) {
        const Duty *duty = duties_at(pursuit->duties, i);
        const bool is_last =
            feeds(duty->promise->answer, &duty->given, pursuit->promise->answer, pursuit->answers);
        pursuit->onward[i] = is_last ? 0 : NANOS_FOREVER;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < count; i++) {
            const Duty *duty = duties_at(pursuit->duties, i);
            const Nanos onward =
                promised_after(pursuit, duty->promise->answer, &duty->given, barred);
            changed = changed || onward < pursuit->onward[i];
            pursuit->onward[i] = MIN(pursuit->onward[i], onward);
        }
    }
    return promised_after(pursuit, pursuit->promise->request, pursuit->requests, barred);
}

static Prospect prospect_of_duty(const Pursuit *pursuit, guint duty)
{
    return pursuit->onward[duty] == NANOS_FOREVER ? PROSPECT_STALLS : PROSPECT_ANSWER;
}

static Prospect prospect_of(const Pursuit *pursuit, DeliveryId id)
{
    return pursuit->prospects[duties_slot(pursuit->duties, id)];
}

static DeliveryId earliest_after(const Pursuit *pursuit, DeliveryId id)
{
    return pursuit->earliest[duties_slot(pursuit->duties, id)];
}

static void raise_prospect(Pursuit *pursuit, DeliveryId id, Prospect prospect)
{
    pursuit->prospects[duties_slot(pursuit->duties, id)] =
        (uint8_t)MAX(prospect_of(pursuit, id), prospect);
}

/* Lists each delivery after its parent, and finds the last stray answer on the way. */
static GArray *order_by_descent(Pursuit *pursuit)
{
    const Duties *duties = pursuit->duties;
    GArray *order = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    g_auto(Bitset) strays = {0};
    FOR_EACH_DELIVERY (root, &duties->run->deliveries) {
        if (parentage_parent(&duties->parentage, root) != DELIVERY_NONE)
            continue;
        g_array_append_val(order, root);
        bitset_put(&strays, root, bitset_has(&duties->parentage.loose, root));
        for (guint i = order->len - 1; i < order->len; i++) {
            const DeliveryId id = g_array_index(order, DeliveryId, i);
            const bool is_stray = bitset_has(&strays, id);
            if (is_stray && bitset_has(pursuit->answers, id))
                pursuit->last_stray = MAX(pursuit->last_stray, duties_sent(duties, id));
            FOR_EACH_CHILD (child, duties, id) {
                g_array_append_val(order, child);
                if (is_stray && !bitset_has(pursuit->requests, id))
                    bitset_put(&strays, child, true);
            }
        }
    }
    return order;
}

static void find_prospects(Pursuit *pursuit)
{
    const Duties *duties = pursuit->duties;
    g_autoptr(GArray) order = order_by_descent(pursuit);
    for (guint i = 0; i < duties->list->len; i++) {
        BITSET_FOR_EACH (id, &duties_at(duties, i)->unanswered)
            raise_prospect(pursuit, id, prospect_of_duty(pursuit, i));
        BITSET_FOR_EACH (id, &duties_at(duties, i)->doubted)
            bitset_put(&pursuit->doubted, id, true);
    }
    for (guint i = order->len; i-- > 0;) {
        const DeliveryId id = g_array_index(order, DeliveryId, i);
        const DeliveryId parent = parentage_parent(&duties->parentage, id);
        if (parent == DELIVERY_NONE || !duties_cover(duties, id))
            continue;
        if (bitset_has(&pursuit->doubted, id))
            bitset_put(&pursuit->doubted, parent, true);
        const bool is_answer = bitset_has(pursuit->answers, id);
        pursuit->earliest[duties_slot(duties, parent)] = duties_earlier(
            duties, earliest_after(pursuit, parent), is_answer ? id : earliest_after(pursuit, id));
        raise_prospect(pursuit, parent, is_answer ? PROSPECT_ANSWER : prospect_of(pursuit, id));
    }
}

static void hold_to_duty(const Duties *duties, Hop *hop, const Duty *duty)
{
    const Promise *promise = duty->promise;
    const bool is_late =
        duties_rule(duties, hop->request, hop->answer, promise->bound) == RULING_BROKEN;
    if (duty_is_excused(duties, duty, hop->request)) {
        hop->is_excused |= is_late;
    } else if (!hop->promise || promise->bound < hop->promise->bound) {
        hop->promise = promise;
        hop->is_late = is_late;
    }
}

static Hop answered_hop(const Pursuit *pursuit, DeliveryId request, DeliveryId answer)
{
    const Duties *duties = pursuit->duties;
    const uint32_t component =
        ensemble_component(duties->ensemble, run_route(duties->run, request)->to);
    const bool has_contract = component < duties->ensemble->contracts->components->len;
    Hop hop = {request, answer, .component = has_contract ? component : NO_COMPONENT,
               .kept = {0, NANOS_FOREVER}, .is_last = bitset_has(pursuit->answers, answer)};
    const Nanos from = duties_sent(duties, request);
    const Nanos to = duties_sent(duties, answer);
    if (has_contract && from != NANOS_UNKNOWN && to != NANOS_UNKNOWN)
        hop.kept = (Interval){to - from, to - from};
    for (guint i = 0; i < duties->list->len; i++) {
        const Duty *duty = duties_at(duties, i);
        if (bitset_has(&duty->requests, request) && bitset_has(&duty->given, answer))
            hold_to_duty(duties, &hop, duty);
    }
    return hop;
}

/* The answer comes after the log's end: in time if it still can, and never if the handler is over.
 */
static Hop unanswered_hop(const Pursuit *pursuit, DeliveryId request, guint index)
{
    const Duties *duties = pursuit->duties;
    const Duty *duty = duties_at(duties, index);
    Hop hop = {request, .component = duty->component, .kept = {0, NANOS_FOREVER},
               .onward = pursuit->onward[index], .is_last = true};
    hold_to_duty(duties, &hop, duty);
    const Nanos sent = duties_sent(duties, request);
    const Nanos ended = delivery_position(&duties->run->deliveries, request, STAGE_ENDED);
    if (sent != NANOS_UNKNOWN && duties->coverage.end != NANOS_UNKNOWN)
        hop.kept.start = duties->coverage.end - sent + 1;
    if (hop.promise && !hop.is_late)
        hop.kept.end = hop.promise->bound;
    else if (ended != NANOS_UNKNOWN && ended <= duties->coverage.position)
        hop.kept.start = NANOS_FOREVER;
    return hop;
}

/* What a chain is being followed for. */
typedef struct {
    LateChain chain;
    DeliveryId answer;
    Prospect prospect;
} Lead;

static void add_hop(Pursuit *pursuit, Lead *lead, Hop hop, uint32_t before)
{
    hop.before = before;
    g_array_append_val(pursuit->chains.hops, hop);
    lead->chain.hop_count++;
    lead->chain.excused |= hop.is_excused ? component_bit(hop.component) : 0;
    if (!hop.is_late)
        return;
    const Nanos began = duties_sent(pursuit->duties, hop.request) -
                        duties_sent(pursuit->duties, lead->chain.request);
    lead->chain.faulty |= component_bit(hop.component);
    if (delay_sum(began, hop.promise->bound) <= pursuit->promise->bound)
        lead->chain.weak |= component_bit(hop.component);
}

/* A further request begins a chain of its own, unless this one's answer came by way of it. */
static bool continues(const Pursuit *pursuit, const Lead *lead, DeliveryId child)
{
    if (bitset_has(pursuit->answers, child))
        return true;
    if (bitset_has(pursuit->requests, child))
        return lead->answer != DELIVERY_NONE && earliest_after(pursuit, child) == lead->answer;
    return prospect_of(pursuit, child) >= lead->prospect;
}

static void add_hops_from(Pursuit *pursuit, Lead *lead, DeliveryId request, uint32_t before)
{
    const Duties *duties = pursuit->duties;
    FOR_EACH_CHILD (child, duties, request) {
        if (continues(pursuit, lead, child))
            add_hop(pursuit, lead, answered_hop(pursuit, request, child), before);
    }
    for (guint i = 0; i < duties->list->len; i++) {
        if (bitset_has(&duties_at(duties, i)->unanswered, request) &&
            prospect_of_duty(pursuit, i) >= lead->prospect)
            add_hop(pursuit, lead, unanswered_hop(pursuit, request, i), before);
    }
}

/* A delivery of one of the system's requests. */
typedef struct {
    DeliveryId send, id;
} Root;

static void judge_chain(Pursuit *pursuit, const Root *roots, guint count, Punctuality *punctuality,
                        Standing *standing)
{
    GArray *hops = pursuit->chains.hops;
    Lead lead = {{roots[0].id, .first_hop = hops->len}, DELIVERY_NONE, PROSPECT_STALLS};
    bool is_doubted = punctuality->is_mistyped ||
                      (pursuit->last_stray != NANOS_UNKNOWN &&
                       pursuit->last_stray >= duties_sent(pursuit->duties, roots[0].id));
    for (guint i = 0; i < count; i++) {
        is_doubted = is_doubted || bitset_has(&pursuit->doubted, roots[i].id);
        lead.answer =
            duties_earlier(pursuit->duties, lead.answer, earliest_after(pursuit, roots[i].id));
        lead.prospect = MAX(lead.prospect, prospect_of(pursuit, roots[i].id));
    }
    if (is_doubted && lead.answer == DELIVERY_NONE) {
        punctuality_doubt(punctuality);
        return;
    }
    if (punctuality_add(punctuality, pursuit->duties, pursuit->promise, roots[0].id, lead.answer,
                        standing) != RULING_BROKEN)
        return;
    for (guint i = 0; i < count; i++)
        add_hops_from(pursuit, &lead, roots[i].id, NO_HOP);
    for (uint32_t i = 0; i < lead.chain.hop_count && lead.chain.hop_count <= HOP_LIMIT; i++) {
        const Hop hop = g_array_index(hops, Hop, lead.chain.first_hop + i);
        if (!hop.is_last)
            add_hops_from(pursuit, &lead, hop.answer, i);
    }
    if (lead.chain.hop_count > HOP_LIMIT) {
        g_array_set_size(hops, lead.chain.first_hop);
        lead.chain = (LateChain){roots[0].id, .is_too_long = true};
    }
    g_array_append_val(pursuit->chains.late, lead.chain);
}

static int compare_roots(const void *left, const void *right)
{
    const Root *a = left;
    const Root *b = right;
    return (a->send > b->send) - (a->send < b->send);
}

static void judge_chains(Pursuit *pursuit, Standing *standing)
{
    const Duties *duties = pursuit->duties;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(Root));
    BITSET_FOR_EACH (id, pursuit->requests) {
        if (duties_cover(duties, id))
            g_array_append_vals(roots, &(Root){event_origin(duties->run, id, STAGE_SENT), id}, 1);
    }
    g_array_sort(roots, compare_roots);
    Punctuality punctuality = {.is_mistyped =
                                   answer_seems_mistyped(duties->ensemble, pursuit->promise)};
    for (guint first = 0, end = 0; first < roots->len; first = end) {
        const Root *root = &g_array_index(roots, Root, first);
        while (end < roots->len && g_array_index(roots, Root, end).send == root->send)
            end++;
        judge_chain(pursuit, root, end - first, &punctuality, standing);
    }
    pursuit->chains.doubted = punctuality.doubted;
    punctuality_note(&punctuality, duties, pursuit->promise, standing);
}

Chains chains_follow(const Duties *duties, const Promise *promise, ComponentSet unassured,
                     Standing *standing)
{
    const Monitor *monitor = duties->ensemble->monitor;
    const uint32_t slots = deliveries_kept(&duties->run->deliveries) + 1;
    g_autofree Nanos *onward = g_new(Nanos, duties->list->len + 1);
    g_autofree DeliveryId *earliest = g_new0(DeliveryId, slots);
    g_autofree uint8_t *prospects = g_new0(uint8_t, slots);
    Pursuit pursuit = {duties,
                       promise,
                       matches_set(monitor_matches(monitor, promise->request)),
                       matches_set(monitor_matches(monitor, promise->answer)),
                       onward,
                       earliest,
                       prospects,
                       {.late = g_array_new(FALSE, FALSE, sizeof(LateChain)),
                        .hops = g_array_new(FALSE, FALSE, sizeof(Hop))},
                       .last_stray = NANOS_UNKNOWN};
    pursuit.chains.assured = find_onward(&pursuit, unassured);
    pursuit.chains.promised = find_onward(&pursuit, 0);
    find_prospects(&pursuit);
    judge_chains(&pursuit, standing);
    bitset_clear(&pursuit.doubted);
    return pursuit.chains;
}

void chains_clear(Chains *chains)
{
    g_array_unref(chains->late);
    g_array_unref(chains->hops);
}
