#include "analysis/diff/pairing.h"

#include "analysis/sending_order.h"
#include "analysis/spans.h"
#include "base/progress.h"

#include <gsl/gsl_statistics_double.h>

/* Handlers with fewer deliveries say little about a run's length. */
enum { FEWEST_TO_TELL_LENGTH = 5 };

typedef struct {
    Handler *handler;
    Link *link; /* NULL if the sender is unknown */
} Destination;

typedef struct {
    Pairing *pairing;
    const Run *runs[BOTH_SIDES];
    Symbols *handlers, *links;
} Sorter;

static void new_id_lists(GArray *lists[BOTH_SIDES])
{
    for (RunSide side = 0; side < BOTH_SIDES; side++)
        lists[side] = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
}

static void free_handler(void *data)
{
    Handler *handler = data;
    for (RunSide side = 0; side < BOTH_SIDES; side++)
        g_array_unref(handler->sent[side]);
    g_free(handler);
}

static void free_link(void *data)
{
    Link *link = data;
    for (RunSide side = 0; side < BOTH_SIDES; side++)
        g_array_unref(link->sent[side]);
    g_free(link);
}

static Symbol shared_name(Pairing *pairing, const Run *run, Symbol symbol)
{
    const Text text = run_text(run, symbol);
    return text.length > 0 ? symbols_intern(pairing->names, text) : SYMBOL_NONE;
}

/* Threads without a name of their own end in "PID:TID", which another run does not share. They are
 * then taken together, under what is left of their name. */
static Symbol shared_module(const Sorter *sorter, RunSide side, Symbol module)
{
    const Run *run = sorter->runs[side];
    const Text name = run_text(run, module);
    const char *space = strrchr(name.bytes, ' ');
    const char *word = space ? space + 1 : name.bytes;
    if (!strchr(word, ':') || word[strspn(word, "0123456789:")] != '\0' ||
        symbols_find(sorter->runs[other_side(side)]->symbols, name) != SYMBOL_NONE)
        return shared_name(sorter->pairing, run, module);
    return symbols_intern(sorter->pairing->names,
                          space ? (Text){name.bytes, (size_t)(space - name.bytes)}
                                : text_of("unnamed threads"));
}

static Handler *handler_for(const Sorter *sorter, Symbol name, Symbol to)
{
    void **slot = symbols_value_of_numbers(sorter->handlers, name, to, 0);
    if (!*slot) {
        Handler *handler = *slot = g_new(Handler, 1);
        *handler = (Handler){.index = sorter->pairing->handlers->len, .name = name, .to = to};
        new_id_lists(handler->sent);
        g_ptr_array_add(sorter->pairing->handlers, handler);
    }
    return *slot;
}

static Link *link_for(const Sorter *sorter, Handler *handler, Symbol from)
{
    void **slot = symbols_value_of_numbers(sorter->links, handler->index, from, 0);
    if (!*slot) {
        Link *link = *slot = g_new(Link, 1);
        *link = (Link){.handler = handler, .from = from};
        new_id_lists(link->sent);
        g_ptr_array_add(sorter->pairing->links, link);
        handler->from = ++handler->sender_count == 1 ? from : SYMBOL_NONE;
    }
    return *slot;
}

static Destination destination_of(const Sorter *sorter, RunSide side, const Route *route)
{
    Pairing *pairing = sorter->pairing;
    const Run *run = pairing->runs[side].run;
    const Symbol name = shared_name(pairing, run, route->name);
    const Symbol from = shared_module(sorter, side, route->from);
    Handler *handler = handler_for(sorter, name, shared_module(sorter, side, route->to));
    handler->tick = MAX(handler->tick, run_source(run, route->source)->tick);
    handler->has_unknown_sender[side] |= from == SYMBOL_NONE;
    return (Destination){handler, from != SYMBOL_NONE ? link_for(sorter, handler, from) : NULL};
}

static void vote_for(Vote *vote, Handler *handler)
{
    if (vote->lead == 0)
        vote->leader = handler;
    vote->lead = vote->leader == handler ? vote->lead + 1 : vote->lead - 1;
}

/* Returns the delivery that waited for this one, if any. Waits that overlap count once. */
static DeliveryId note_wait(PairedRun *paired, Nanos *waited_until, DeliveryId id)
{
    const Run *run = paired->run;
    const Deliveries *all = &run->deliveries;
    const DeliveryId enclosing = delivery_enclosing(all, id);
    if (!enclosing && !(run_route(run, id)->expects_reply && span_blocks_sender(all, id)))
        return DELIVERY_NONE;
    const DeliveryId waiter = enclosing ? enclosing : delivery_parent(all, id);
    const Nanos start = run_time(run, id, enclosing ? STAGE_STARTED : STAGE_SENT);
    const Nanos end = run_time(run, id, STAGE_ENDED);
    if (start == NANOS_UNKNOWN || end == NANOS_UNKNOWN)
        return DELIVERY_NONE;
    const uint32_t index = waiter - all->forgotten;
    const Nanos from = paired->waited[index] > 0 ? MAX(start, waited_until[index]) : start;
    if (end > from) {
        paired->waited[index] += end - from;
        waited_until[index] = end;
    }
    return waiter;
}

static void note_sending(PairedRun *paired, DeliveryId id)
{
    const Run *run = paired->run;
    const Nanos sent = delivery_position(&run->deliveries, id, STAGE_SENT);
    paired->ordinal[id - run->deliveries.forgotten] = paired->count++;
    if (sent < run->extent.start || sent > run->extent.end)
        return;
    paired->driven.start = MIN(paired->driven.start, sent);
    if (delivery_parent(&run->deliveries, id) == DELIVERY_NONE)
        paired->driven.end = MAX(paired->driven.end, sent);
}

/* A run that one message sets going is driven for as long as it lasts. */
static void settle_driven_part(PairedRun *paired)
{
    const Interval period = run_period(paired->run);
    Interval *driven = &paired->driven;
    driven->start = MIN(driven->start, period.end);
    if (driven->end <= driven->start ||
        driven->end - driven->start < (period.end - driven->start) / 4)
        driven->end = MAX(period.end, driven->start + 1);
}

static void sort_run(const Sorter *sorter, RunSide side)
{
    const Run *run = sorter->runs[side];
    const Deliveries *all = &run->deliveries;
    const uint32_t kept = deliveries_kept(all);
    PairedRun *paired = &sorter->pairing->runs[side];
    *paired = (PairedRun){run, 0, g_new0(Nanos, kept + 1), g_new0(uint32_t, kept + 1),
                          (Interval){NANOS_FOREVER, NANOS_UNKNOWN}};
    g_autofree Nanos *waited_until = g_new0(Nanos, kept + 1);
    g_autofree Destination *by_route = g_new0(Destination, run->routes->len + 1);
    g_autoptr(GArray) order = run_sending_order(run);
    bool tells_parents = false;
    progress_stage(0.15);
    for (uint32_t i = 0; i < kept && progress_report(i, kept); i++) {
        const DeliveryId id = run_nth_sent(run, order, i);
        if (!run_lists(run, id))
            continue;
        Destination *destination = &by_route[delivery_route(all, id)];
        if (!destination->handler)
            *destination = destination_of(sorter, side, run_route(run, id));
        Handler *handler = destination->handler;
        g_array_append_val(handler->sent[side], id);
        if (destination->link)
            g_array_append_val(destination->link->sent[side], id);
        note_sending(paired, id);
        const DeliveryId waiter = note_wait(paired, waited_until, id);
        const DeliveryId parent =
            delivery_parent(all, id) ? delivery_parent(all, id) : delivery_enclosing(all, id);
        tells_parents |= parent != DELIVERY_NONE;
        if (tells_parents)
            vote_for(&handler->parent,
                     parent ? by_route[delivery_route(all, parent)].handler : NULL);
        Handler *waiting = waiter ? by_route[delivery_route(all, waiter)].handler : NULL;
        if (waiting) {
            waiting->waits[side]++;
            vote_for(&handler->waiter, waiting);
        }
    }
    settle_driven_part(paired);
}

/* Most handlers of two runs of a system are called as often as before. */
static double growth_of_counts(const Pairing *pairing)
{
    g_autofree double *ratios = g_new(double, pairing->handlers->len + 1);
    size_t count = 0;
    for (guint i = 0; i < pairing->handlers->len; i++) {
        GArray *const *sent = ((const Handler *)pairing->handlers->pdata[i])->sent;
        if (MIN(sent[SIDE_OLD]->len, sent[SIDE_NEW]->len) >= FEWEST_TO_TELL_LENGTH)
            ratios[count++] = (double)sent[SIDE_NEW]->len / sent[SIDE_OLD]->len;
    }
    return count > 0 ? gsl_stats_median(ratios, 1, count)
                     : (double)pairing->runs[SIDE_NEW].count / pairing->runs[SIDE_OLD].count;
}

Pairing *pairing_new(const Run *old, const Run *new)
{
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){.timed = old->axis == AXIS_TIME && new->axis == AXIS_TIME,
                         .names = symbols_new(NULL),
                         .handlers = g_ptr_array_new_with_free_func(free_handler),
                         .links = g_ptr_array_new_with_free_func(free_link)};
    const Sorter sorter = {pairing, {old, new}, symbols_new(NULL), symbols_new(NULL)};
    sort_run(&sorter, SIDE_OLD);
    sort_run(&sorter, SIDE_NEW);
    symbols_free(sorter.handlers);
    symbols_free(sorter.links);
    pairing->growth = pairing->timed
                          ? pairing_length(pairing, SIDE_NEW) / pairing_length(pairing, SIDE_OLD)
                          : growth_of_counts(pairing);
    return pairing;
}

void pairing_free(Pairing *pairing)
{
    for (RunSide side = 0; side < BOTH_SIDES; side++) {
        g_free(pairing->runs[side].waited);
        g_free(pairing->runs[side].ordinal);
    }
    g_ptr_array_unref(pairing->handlers);
    g_ptr_array_unref(pairing->links);
    symbols_free(pairing->names);
    g_free(pairing);
}

double pairing_progress(const Pairing *pairing, RunSide side, DeliveryId id)
{
    const PairedRun *paired = &pairing->runs[side];
    const Deliveries *all = &paired->run->deliveries;
    if (!pairing->timed)
        return (double)paired->ordinal[id - all->forgotten] / paired->count;
    const Nanos sent = CLAMP(delivery_position(all, id, STAGE_SENT), paired->driven.start,
                             paired->run->extent.end);
    return (double)(sent - paired->driven.start) / pairing_length(pairing, side);
}

double pairing_length(const Pairing *pairing, RunSide side)
{
    if (!pairing->timed)
        return side == SIDE_OLD ? 1 : pairing->growth;
    return (double)(pairing->runs[side].driven.end - pairing->runs[side].driven.start);
}
