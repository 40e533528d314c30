#include "analysis/blame/duties.h"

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

DeliveryId duty_answer(const Duties *duties, const Duty *duty, DeliveryId request)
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
        const DeliveryId parent = delivery_parent(all, id);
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
        if (!duties_cover(duties, id) ||
            ensemble_component(ensemble, run_route(run, id)->to) != component)
            continue;
        bitset_put(&duty.requests, id, true);
        const DeliveryId answer = duty_answer(duties, &duty, id);
        if (answer == DELIVERY_NONE) {
            bitset_put(&duty.unanswered, id, true);
            continue;
        }
        FOR_EACH_CHILD (child, duties, id) {
            if (delivery_send(&run->deliveries, child) == delivery_send(&run->deliveries, answer))
                bitset_put(&duty.given, child, true);
        }
    }
    g_array_append_val(duties->list, duty);
}

static void duty_clear(void *data)
{
    Duty *duty = data;
    bitset_clear(&duty->requests);
    bitset_clear(&duty->given);
    bitset_clear(&duty->unanswered);
}

Duties *duties_new(const Ensemble *ensemble)
{
    Duties *duties = g_new(Duties, 1);
    *duties = (Duties){ensemble, ensemble->run, monitor_coverage(ensemble->monitor),
                       .list = g_array_new(FALSE, FALSE, sizeof(Duty))};
    g_array_set_clear_func(duties->list, duty_clear);
    index_children(duties);
    for (uint32_t c = 0; c < ensemble->contracts->components->len; c++) {
        const GArray *promises = ensemble->components[c].contract->promises;
        for (guint i = 0; i < promises->len; i++)
            add_duty(duties, c, &g_array_index(promises, Promise, i));
    }
    return duties;
}

void duties_free(Duties *duties)
{
    g_array_unref(duties->list);
    g_free(duties->first_child);
    g_free(duties->next_sibling);
    g_free(duties);
}

Ruling punctuality_add(Punctuality *punctuality, const Duties *duties, const Promise *promise,
                       DeliveryId request, DeliveryId answer, Standing *standing)
{
    const Ruling ruling = duties_rule(duties, request, answer, promise->bound);
    punctuality->counts[ruling]++;
    standing->inferred |= answer != DELIVERY_NONE &&
                          (delivery_inferred(&duties->run->deliveries, answer) & INFERRED_PARENT);
    if (ruling != RULING_BROKEN)
        return ruling;
    g_array_append_val(standing->deliveries, request);
    if (duties_earlier(duties, punctuality->first_late, request) == request) {
        punctuality->first_late = request;
        punctuality->first_late_answer = answer;
    }
    return ruling;
}

static void note_lateness(const Punctuality *punctuality, const Duties *duties, Standing *standing)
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
}

void punctuality_note(const Punctuality *punctuality, const Duties *duties, const Promise *promise,
                      Standing *standing)
{
    const uint32_t *counts = punctuality->counts;
    const uint32_t total = counts[RULING_KEPT] + counts[RULING_UNDECIDED] + counts[RULING_BROKEN];
    if (total == 0) {
        const bool may_be_absent = promise->request->may_be_absent;
        standing_note(standing, may_be_absent ? CONDUCT_KEPT : CONDUCT_UNMATCHED,
                      "It gets no %s%s.", promise->request->caption,
                      may_be_absent ? "" : "; check the spelling, or add \"if any\"");
        return;
    }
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
        note_lateness(punctuality, duties, standing);
}

void duties_assess(const Duties *duties, uint32_t component, Standing *standing)
{
    for (guint i = 0; i < duties->list->len; i++) {
        const Duty *duty = duties_at(duties, i);
        if (duty->component != component)
            continue;
        Punctuality punctuality = {0};
        uint32_t excused = 0;
        BITSET_FOR_EACH (id, &duty->requests) {
            if (duty_is_excused(duties, duty, id))
                excused++;
            else
                punctuality_add(&punctuality, duties, duty->promise, id,
                                duty_answer(duties, duty, id), standing);
        }
        if (excused == 0 || excused < bitset_count_below(&duty->requests, BITSET_END))
            punctuality_note(&punctuality, duties, duty->promise, standing);
        if (excused > 0)
            standing_note(standing, CONDUCT_EXCUSED, "The broken assumption excuses %s of its %s.",
                          count_as_caption(excused).text, duty->promise->request->caption);
    }
}
