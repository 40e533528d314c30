#include "readers/ros2/ledger.h"

/* A send is held at least so long, and at most so long for a receiver that may be gone. What is
 * taken even later, like a latched message, becomes a send of its own. */
#define LEAST_HOLD (2 * NANOS_SECOND)
#define LONGEST_HOLD (5 * NANOS_MINUTE)
#define LONGEST_SILENT_HOLD (5 * NANOS_SECOND)
#define RELEASE_STEP (50 * NANOS_MILLISECOND)

void ledger_init(Ledger *ledger, Run *run, SourceId source, const LoadOptions *options)
{
    static const char *const kinds[SEND_KIND_COUNT] = {[SEND_TOPIC] = "broadcast",
                                                       [SEND_REQUEST] = "query",
                                                       [SEND_TIMER] = "timer",
                                                       [SEND_CALLBACK] = "callback"};
    *ledger = (Ledger){
        .clock = source_clock_new(run, source),
        .options = options,
        .sends = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Send)), 1),
        .handlings = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Handling)), 1),
    };
    *ledger_send(ledger, 0) = (Send){0};
    *ledger_handling(ledger, 0) = (Handling){0};
    for (SendKind kind = 0; kind < SEND_KIND_COUNT; kind++)
        ledger->kinds[kind] = symbols_intern(run->symbols, text_of(kinds[kind]));
}

SendId ledger_add_send(Ledger *ledger, const Send *send)
{
    g_array_append_vals(ledger->sends, send, 1);
    return ledger->sends->len - 1;
}

static Moment moment_of(Ledger *ledger, Instant instant, bool timed)
{
    const Moment moment =
        source_clock_read(&ledger->clock, timestamp_of(instant.time), instant.line);
    return timed ? moment : moment_beside(moment, instant.line);
}

static void write_end(Ledger *ledger, const Handling *handling)
{
    Run *run = ledger->clock.run;
    if (!delivery_exists(&run->deliveries, handling->delivery) || handling->outcome == OUTCOME_OPEN)
        return;
    run_set_stage(run, handling->delivery, STAGE_ENDED,
                  moment_of(ledger, handling->ended, handling->is_end_timed));
    deliveries_set_outcome(&run->deliveries, handling->delivery, handling->outcome);
    deliveries_mark_inferred(&run->deliveries, handling->delivery, handling->inferred);
}

void ledger_note_end(Ledger *ledger, HandlingId id)
{
    write_end(ledger, ledger_handling(ledger, id));
}

static bool is_wanted(const Ledger *ledger, const Send *send)
{
    return !send->is_housekeeping || ledger->options->housekeeping;
}

/* `first` is the delivery that stands for the send, if there is one yet. */
static DeliveryId deliver(Ledger *ledger, const Send *send, Handling *handling, DeliveryId first)
{
    Run *run = ledger->clock.run;
    const Moment sent = moment_of(ledger, send->at, send->is_timed);
    if (!is_wanted(ledger, send) || !source_clock_admits(&ledger->clock, ledger->options, sent))
        return DELIVERY_NONE;
    const Route route = {
        .kind = ledger->kinds[send->kind],
        .name = send->name,
        .from = send->from ? send->from->name : SYMBOL_NONE,
        .to = handling->to ? handling->to->name : SYMBOL_NONE,
        .source = ledger->clock.source,
        .expects_reply = send->kind == SEND_REQUEST,
    };
    const DeliveryId parent = ledger_handling(ledger, send->parent)->delivery;
    handling->delivery = run_add_delivery(run, &route, sent, parent, first);
    if (handling->started.line != LINE_NONE)
        run_set_stage(run, handling->delivery, STAGE_STARTED,
                      moment_of(ledger, handling->started, true));
    else if (!handling->to && send->kind == SEND_TOPIC)
        run_set_stage(run, handling->delivery, STAGE_STARTED, moment_beside(sent, LINE_NONE));
    if ((handling->inferred & INFERRED_SENT) && parent != DELIVERY_NONE)
        handling->inferred |= INFERRED_PARENT;
    deliveries_mark_inferred(&run->deliveries, handling->delivery, handling->inferred);
    write_end(ledger, handling);
    if (send->is_unseen && send->kind == SEND_TOPIC && ledger->unlinked++ == 0)
        ledger->first_unlinked_line = handling->started.line;
    return handling->delivery;
}

HandlingId ledger_add_handling(Ledger *ledger, SendId send_id, Handling handling)
{
    const HandlingId id = ledger->handlings->len;
    Send *send = ledger_send(ledger, send_id);
    handling.send = send_id;
    g_array_append_val(ledger->handlings, handling);
    *(send->last_handling ? &ledger_handling(ledger, send->last_handling)->next
                          : &send->first_handling) = id;
    send->last_handling = id;
    if (send_id <= ledger->released)
        deliver(ledger, send, ledger_handling(ledger, id), DELIVERY_NONE);
    return id;
}

/* What nobody was seen to take is still a send. A request then stays open. */
static Handling without_receiver(const Send *send)
{
    if (send->kind == SEND_REQUEST)
        return (Handling){.outcome = OUTCOME_OPEN};
    return (Handling){
        .ended = {send->at.time, LINE_NONE}, .outcome = OUTCOME_DONE, .inferred = INFERRED_OUTCOME};
}

static void release_next(Ledger *ledger)
{
    const Send *send = ledger_send(ledger, ledger->released + 1);
    if (!send->first_handling && !send->is_unseen && !send->is_replaced && is_wanted(ledger, send))
        ledger_add_handling(ledger, ledger->released + 1, without_receiver(send));
    DeliveryId first = DELIVERY_NONE;
    for (HandlingId id = send->first_handling; id; id = ledger_handling(ledger, id)->next) {
        const DeliveryId delivery = deliver(ledger, send, ledger_handling(ledger, id), first);
        first = first == DELIVERY_NONE ? delivery : first;
    }
    ledger->released++;
}

static bool is_awaited(const Ledger *ledger, const Send *send)
{
    if (!is_wanted(ledger, send) || send->is_replaced)
        return false;
    if (send->claims > 0)
        return true;
    if (send->place == 0)
        return !send->first_handling && !send->is_unseen;
    for (guint i = 0; i < send->topic->subscriptions->len; i++) {
        const Endpoint *subscription = send->topic->subscriptions->pdata[i];
        if (subscription->passed < send->place && !subscription_is_local(subscription, send))
            return true;
    }
    return false;
}

void ledger_release(Ledger *ledger, Nanos now)
{
    /* After a step back, the next release would be as far off as the step was long. */
    if (now < ledger->next_release && now >= ledger->next_release - RELEASE_STEP)
        return;
    ledger->next_release = now + RELEASE_STEP;
    while (ledger->released + 1 < ledger->sends->len) {
        const Send *send = ledger_send(ledger, ledger->released + 1);
        const Nanos age = now - send->at.time;
        if (age < LEAST_HOLD || (age < LONGEST_HOLD && is_awaited(ledger, send)))
            return;
        release_next(ledger);
    }
}

bool ledger_release_in_silence(Ledger *ledger, Nanos now, Nanos silence)
{
    ledger->next_release = 0;
    ledger_release(ledger,
                   now + (silence < LONGEST_SILENT_HOLD ? silence : LONGEST_HOLD + silence));
    ledger->next_release = 0;
    return ledger->released + 1 < ledger->sends->len;
}

static void add_remarks(GArray *remarks, DeliveryId delivery, const LineNumber lines[2])
{
    for (size_t i = 0; i < 2; i++) {
        const Remark remark = {delivery, REMARK_MOVED, lines[i], 1, SYMBOL_NONE};
        if (lines[i] != LINE_NONE)
            g_array_append_val(remarks, remark);
    }
}

static int compare_remarks(const void *a, const void *b)
{
    const LineNumber first = ((const Remark *)a)->line;
    const LineNumber second = ((const Remark *)b)->line;
    return (first > second) - (first < second);
}

/* All at once, since the run keeps them by line and a long queue scatters them. */
static void remark_on_further_lines(const Ledger *ledger)
{
    Run *run = ledger->clock.run;
    for (HandlingId id = 1; id < ledger->handlings->len; id++) {
        const Handling *handling = ledger_handling(ledger, id);
        if (!delivery_exists(&run->deliveries, handling->delivery))
            continue;
        add_remarks(run->remarks, handling->delivery,
                    ledger_send(ledger, handling->send)->further_line);
        add_remarks(run->remarks, handling->delivery, handling->further_line);
    }
    g_array_sort(run->remarks, compare_remarks);
}

void ledger_finish(Ledger *ledger)
{
    while (ledger->released + 1 < ledger->sends->len)
        release_next(ledger);
    remark_on_further_lines(ledger);
    g_array_unref(ledger->sends);
    g_array_unref(ledger->handlings);
}
