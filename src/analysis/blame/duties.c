#include "analysis/blame/duties.h"

#include "analysis/blame/spelling.h"

enum { DESCENDANT_LIMIT = 1024 };

bool duties_cover(const Duties *duties, DeliveryId id)
{
    const Deliveries *all = &duties->run->deliveries;
    return delivery_exists(all, id) &&
           delivery_position(all, id, STAGE_SENT) <= duties->coverage.position;
}

Nanos duties_sent(const Duties *duties, DeliveryId id)
{
    return run_time(duties->run, event_origin(duties->run, id, STAGE_SENT), STAGE_SENT);
}

DeliveryId duties_earlier(const Duties *duties, DeliveryId a, DeliveryId b)
{
    if (a == DELIVERY_NONE || b == DELIVERY_NONE)
        return MAX(a, b);
    const Nanos first = delivery_position(&duties->run->deliveries, a, STAGE_SENT);
    const Nanos second = delivery_position(&duties->run->deliveries, b, STAGE_SENT);
    return first == second ? MIN(a, b) : first < second ? a : b;
}

/* The first answer that the request's handler sent, or DELIVERY_NONE. */
static DeliveryId duty_answer(const Duties *duties, const Duty *duty, DeliveryId request)
{
    DeliveryId answer = DELIVERY_NONE;
    FOR_EACH_CHILD (child, duties, request) {
        if (bitset_has(duty->answers, child))
            answer = duties_earlier(duties, answer, child);
    }
    return answer;
}

bool duty_is_excused(const Duties *duties, const Duty *duty, DeliveryId request)
{
    const Nanos sent = duties_sent(duties, request);
    return duty->excused_from != NANOS_FOREVER && sent != NANOS_UNKNOWN &&
           duty->excused_from - sent <= duty->promise->bound;
}

Ruling duties_rule(const Duties *duties, DeliveryId request, DeliveryId answer, Nanos bound)
{
    const Nanos sent = duties_sent(duties, request);
    const Nanos until =
        answer != DELIVERY_NONE ? duties_sent(duties, answer) : duties->coverage.end;
    if (sent == NANOS_UNKNOWN || until == NANOS_UNKNOWN)
        return RULING_UNDECIDED;
    if (answer != DELIVERY_NONE)
        return until - sent <= bound ? RULING_KEPT : RULING_BROKEN;
    return until - sent < bound ? RULING_UNDECIDED : RULING_BROKEN;
}

static void index_children(Duties *duties)
{
    const Deliveries *all = &duties->run->deliveries;
    duties->first_child = g_new0(DeliveryId, deliveries_kept(all) + 1);
    duties->next_sibling = g_new0(DeliveryId, deliveries_kept(all) + 1);
    for (DeliveryId id = all->count; id > all->forgotten; id--) {
        const DeliveryId parent = parentage_parent(&duties->parentage, id);
        if (parent == DELIVERY_NONE || !duties_cover(duties, id))
            continue;
        DeliveryId *first = &duties->first_child[duties_slot(duties, parent)];
        duties->next_sibling[duties_slot(duties, id)] = *first;
        *first = id;
    }
}

static Nanos excuse_time(const Ensemble *ensemble, const Component *component)
{
    if (component->excuse == NO_ENTRY)
        return NANOS_FOREVER;
    const LogEntry entry = log_entry(component->log, component->excuse);
    const Stage stage = contracts_event(ensemble->contracts, entry.event)->selector->stage;
    const Nanos time = event_of(ensemble->run, entry.delivery, stage).time;
    return time == NANOS_UNKNOWN ? NANOS_FOREVER : time;
}

static void add_duty(Duties *duties, uint32_t component, const Promise *promise)
{
    const Ensemble *ensemble = duties->ensemble;
    const Run *run = duties->run;
    Duty duty = {component, promise,
                 matches_set(monitor_matches(ensemble->monitor, promise->answer)),
                 .excused_from = excuse_time(ensemble, &ensemble->components[component])};
    const Bitset *requests = matches_set(monitor_matches(ensemble->monitor, promise->request));
    BITSET_FOR_EACH (id, requests) {
        if (duties_cover(duties, id) &&
            ensemble_component(ensemble, run_route(run, id)->to) == component)
            bitset_put(&duty.requests, id, true);
    }
    duty.is_mistyped = answer_seems_mistyped(ensemble, promise);
    g_array_append_val(duties->list, duty);
}

static void trace_parentage(Duties *duties)
{
    g_autoptr(GArray) exchanges = g_array_new(FALSE, FALSE, sizeof(Exchange));
    const Nanos end = duties->coverage.end;
    for (guint i = 0; i < duties->list->len; i++) {
        const Duty *duty = duties_at(duties, i);
        const Exchange exchange = {&duty->requests, duty->answers,
                                   end == NANOS_UNKNOWN ? end : end - duty->promise->bound};
        g_array_append_val(exchanges, exchange);
    }
    duties->parentage = parentage_trace(duties->run, exchanges, duties->ensemble->is_suffix);
}

/* When the component last sent an answer whose cause is unknown, or NANOS_UNKNOWN. */
static Nanos last_loose_answer(const Duties *duties, const Duty *duty)
{
    Nanos last = NANOS_UNKNOWN;
    BITSET_FOR_EACH (id, &duties->parentage.loose) {
        const Symbol sender = run_route(duties->run, id)->from;
        if (bitset_has(duty->answers, id) && duties_cover(duties, id) &&
            (sender == SYMBOL_NONE ||
             ensemble_component(duties->ensemble, sender) == duty->component))
            last = MAX(last, duties_sent(duties, id));
    }
    return last;
}

static void find_answers(const Duties *duties, Duty *duty)
{
    const Nanos loose = last_loose_answer(duties, duty);
    const Nanos bound = duty->promise->bound;
    BITSET_FOR_EACH (id, &duty->requests) {
        const DeliveryId answer = duty_answer(duties, duty, id);
        if (answer == DELIVERY_NONE) {
            const bool is_doubted =
                duty->is_mistyped || (loose != NANOS_UNKNOWN && loose >= duties_sent(duties, id));
            bitset_put(is_doubted ? &duty->doubted : &duty->unanswered, id, true);
            continue;
        }
        /* The first answer keeps the contract, which then says nothing of a late copy. */
        const bool is_late = duties_rule(duties, id, answer, bound) == RULING_BROKEN;
        FOR_EACH_CHILD (child, duties, id) {
            if (bitset_has(duty->answers, child) &&
                (is_late || duties_rule(duties, id, child, bound) != RULING_BROKEN))
                bitset_put(&duty->given, child, true);
        }
    }
}

static void duty_clear(void *data)
{
    Duty *duty = data;
    bitset_clear(&duty->requests);
    bitset_clear(&duty->given);
    bitset_clear(&duty->doubted);
    bitset_clear(&duty->unanswered);
}

Duties *duties_new(const Ensemble *ensemble)
{
    Duties *duties = g_new(Duties, 1);
    *duties = (Duties){ensemble, ensemble->run, monitor_coverage(ensemble->monitor),
                       .parentage = {.run = ensemble->run},
                       .list = g_array_new(FALSE, FALSE, sizeof(Duty))};
    g_array_set_clear_func(duties->list, duty_clear);
    for (uint32_t c = 0; c < ensemble->contracts->components->len; c++) {
        const GArray *promises = ensemble->components[c].contract->promises;
        for (guint i = 0; i < promises->len; i++)
            add_duty(duties, c, &g_array_index(promises, Promise, i));
    }
    trace_parentage(duties);
    index_children(duties);
    for (guint i = 0; i < duties->list->len; i++)
        find_answers(duties, &g_array_index(duties->list, Duty, i));
    return duties;
}

void duties_free(Duties *duties)
{
    g_array_unref(duties->list);
    parentage_clear(&duties->parentage);
    g_free(duties->first_child);
    g_free(duties->next_sibling);
    g_free(duties);
}

Ruling punctuality_add(Punctuality *punctuality, const Duties *duties, const Promise *promise,
                       DeliveryId request, DeliveryId answer, Standing *standing)
{
    const Ruling ruling = duties_rule(duties, request, answer, promise->bound);
    punctuality->counts[ruling]++;
    standing->inferred |=
        answer != DELIVERY_NONE && parentage_is_inferred(&duties->parentage, answer);
    if (ruling != RULING_BROKEN)
        return ruling;
    g_array_append_val(standing->deliveries, request);
    if (duties_earlier(duties, punctuality->first_late, request) == request) {
        punctuality->first_late = request;
        punctuality->first_late_answer = answer;
    }
    return ruling;
}

void punctuality_doubt(Punctuality *punctuality)
{
    punctuality->counts[RULING_UNDECIDED]++;
    punctuality->doubted++;
}

/* An answer that the request set off only by way of other handlers, or DELIVERY_NONE. */
static DeliveryId indirect_answer(const Duties *duties, const Promise *promise, DeliveryId request)
{
    const Bitset *answers =
        matches_set(monitor_matches(duties->ensemble->monitor, promise->answer));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    g_array_append_val(queue, request);
    for (guint i = 0; i < MIN(queue->len, DESCENDANT_LIMIT); i++) {
        FOR_EACH_CHILD (child, duties, g_array_index(queue, DeliveryId, i)) {
            if (bitset_has(answers, child))
                return child;
            g_array_append_val(queue, child);
        }
    }
    return DELIVERY_NONE;
}

static void note_lateness(const Punctuality *punctuality, const Duties *duties,
                          const Promise *promise, Standing *standing)
{
    const DeliveryId request = punctuality->first_late;
    const DeliveryId answer = punctuality->first_late_answer;
    g_autofree char *place = describe_delivery(duties->run, request);
    if (answer == DELIVERY_NONE)
        standing_note(standing, CONDUCT_VIOLATED, "First, %s is not answered.", place);
    else
        standing_note(
            standing, CONDUCT_VIOLATED, "First, %s is answered after %s.", place,
            nanos_as_duration(duties_sent(duties, answer) - duties_sent(duties, request)).text);
    const DeliveryId indirect =
        answer == DELIVERY_NONE ? indirect_answer(duties, promise, request) : DELIVERY_NONE;
    if (indirect == DELIVERY_NONE)
        return;
    g_autofree char *other = describe_delivery(duties->run, indirect);
    standing_note(standing, CONDUCT_VIOLATED,
                  "There is %s, but a later handler sent it; write a contract for each handler.",
                  other);
}

/* Returns whether there is such a reason not to count the cases. */
static bool note_obstacle(const Punctuality *punctuality, const Duties *duties,
                          const Promise *promise, uint32_t total, Standing *standing)
{
    const bool is_range = run_is_partial(duties->run) || duties->coverage.start != NANOS_UNKNOWN;
    const char *request = promise->request->caption;
    const char *advice = "check the spelling, or add \"if any\"";
    if (total == 0 && promise->request->may_be_absent)
        standing_note(standing, CONDUCT_KEPT, "It gets no %s.", request);
    else if (total == 0 && is_range)
        standing_note(standing, CONDUCT_UNDECIDED, "It gets no %s in this range.", request);
    else if (total == 0)
        standing_note(standing, CONDUCT_UNMATCHED, "It gets no %s; %s.", request, advice);
    else if (duties->run->axis != AXIS_TIME)
        standing_note(standing, CONDUCT_UNDECIDABLE,
                      "The log has no times, so the answers to %s cannot be timed.", request);
    else if (punctuality->is_mistyped)
        standing_note(standing, CONDUCT_UNMATCHED, "The %s has no %s at all; %s.",
                      is_range ? "range" : "log", promise->answer->caption, advice);
    else
        return false;
    return true;
}

void punctuality_note(const Punctuality *punctuality, const Duties *duties, const Promise *promise,
                      Standing *standing)
{
    const uint32_t *counts = punctuality->counts;
    const uint32_t total = counts[RULING_KEPT] + counts[RULING_UNDECIDED] + counts[RULING_BROKEN];
    if (note_obstacle(punctuality, duties, promise, total, standing))
        return;
    const Ruling shown = counts[RULING_BROKEN] > 0 ? RULING_BROKEN : RULING_KEPT;
    g_autofree char *rest = counts[RULING_UNDECIDED] > 0
                                ? g_strdup_printf(", and the log does not tell in %s",
                                                  count_as_caption(counts[RULING_UNDECIDED]).text)
                                : g_strdup("");
    standing_note(standing, counts[RULING_UNDECIDED] > 0 ? CONDUCT_UNDECIDED : CONDUCT_KEPT,
                  "It %s %s with %s within %s in %s of %s case%s%s.",
                  shown == RULING_BROKEN ? "fails to answer" : "answers", promise->request->caption,
                  promise->answer->caption, nanos_as_duration(promise->bound).text,
                  count_as_caption(counts[shown]).text, count_as_caption(total).text,
                  total == 1 ? "" : "s", rest);
    if (shown == RULING_BROKEN)
        note_lateness(punctuality, duties, promise, standing);
    if (punctuality->doubted > 0)
        standing_note(standing, CONDUCT_UNDECIDED,
                      "Which %s answers which %s is not logged, and cannot be inferred.",
                      promise->answer->caption, promise->request->caption);
}

void duties_assess(const Duties *duties, uint32_t component, Standing *standing)
{
    for (guint i = 0; i < duties->list->len; i++) {
        const Duty *duty = duties_at(duties, i);
        if (duty->component != component)
            continue;
        Punctuality punctuality = {.is_mistyped = duty->is_mistyped};
        uint32_t excused = 0;
        BITSET_FOR_EACH (id, &duty->requests) {
            if (duty_is_excused(duties, duty, id))
                excused++;
            else if (bitset_has(&duty->doubted, id))
                punctuality_doubt(&punctuality);
            else
                punctuality_add(&punctuality, duties, duty->promise, id,
                                duty_answer(duties, duty, id), standing);
        }
        if (excused == 0 || excused < bitset_count_below(&duty->requests, BITSET_END))
            punctuality_note(&punctuality, duties, duty->promise, standing);
        if (excused > 0)
            standing_note(standing, CONDUCT_EXCUSED,
                          "The broken assumption excuses it from answering %s in %s case%s.",
                          duty->promise->request->caption, count_as_caption(excused).text,
                          excused == 1 ? "" : "s");
    }
}
