#include "analysis/causality.h"

#include "analysis/agenda.h"
#include "analysis/passages.h"
#include "analysis/sending_order.h"
#include "base/progress.h"

struct Cone {
    Passages *passages;
    DeliveryId apex;
    Direction direction;
    bool grew, met_backward_passage;
    guint module_count;
    Nanos edges[];
};

Nanos cone_edge(const Cone *cone, Symbol module)
{
    return module < cone->module_count ? cone->edges[module] : NANOS_UNKNOWN;
}

static bool has_event(const Cone *cone, Symbol module, Nanos position)
{
    const Nanos edge = cone_edge(cone, module);
    return edge != NANOS_UNKNOWN && position != NANOS_UNKNOWN &&
           (cone->direction == DIRECTION_BACK ? position <= edge : position >= edge);
}

static void add_event(Cone *cone, Symbol module, Nanos position)
{
    if (module != SYMBOL_NONE && position != NANOS_UNKNOWN && !has_event(cone, module, position)) {
        cone->edges[module] = position;
        cone->grew = true;
    }
}

static void cross(Cone *cone, Passage passage)
{
    cone->met_backward_passage |=
        passage.arrived != NANOS_UNKNOWN && passage.arrived < passage.left;
    if (cone->direction == DIRECTION_BACK && has_event(cone, passage.to, passage.arrived))
        add_event(cone, passage.from, passage.left);
    else if (cone->direction == DIRECTION_FORWARD && has_event(cone, passage.from, passage.left))
        add_event(cone, passage.to, passage.arrived);
}

/* Replies, to come out in the order in which the sweep meets them. */
static GArray *reply_agenda(const Run *run, Direction direction)
{
    GArray *agenda = agenda_new();
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (delivery_outcome(&run->deliveries, id) == OUTCOME_REPLIED)
            agenda_add(agenda, (AgendaEntry){passage_of_reply(run, id).left * direction, id});
    }
    return agenda;
}

/* Taking passages in the order in which they left, one sweep is enough in either direction, unless
 * clocks disagree so that some arrive before they leave. */
static void sweep(Cone *cone)
{
    const Run *run = cone->passages->run;
    const uint32_t count = deliveries_kept(&run->deliveries);
    g_autoptr(GArray) order = passages_leaving_order(cone->passages);
    g_autoptr(GArray) replies = reply_agenda(run, cone->direction);
    progress_stage(0.6);
    for (uint32_t i = 0; i <= count && progress_report(i, count); i++) {
        const uint32_t index = cone->direction == DIRECTION_FORWARD ? i : count - 1 - i;
        const Passage message =
            i < count ? passage_of_message(cone->passages, run_nth_sent(run, order, index))
                      : (Passage){0};
        const Nanos now = i < count ? message.left * cone->direction : NANOS_FOREVER;
        for (DeliveryId query; (query = agenda_take(replies, now)) != DELIVERY_NONE;)
            cross(cone, passage_of_reply(run, query));
        cross(cone, message);
    }
}

Cone *cone_new(const Run *run, DeliveryId id, Direction direction)
{
    const guint module_count = symbols_count(run->symbols) + 1;
    Cone *cone = g_malloc(sizeof(Cone) + module_count * sizeof(Nanos));
    *cone = (Cone){.passages = passages_new(run),
                   .apex = id,
                   .direction = direction,
                   .module_count = module_count};
    for (guint i = 0; i < module_count; i++)
        cone->edges[i] = NANOS_UNKNOWN;
    const Passage message = passage_of_message(cone->passages, id);
    add_event(cone, message.to, message.arrived);
    if (direction == DIRECTION_BACK)
        add_event(cone, message.from, message.left);
    do {
        cone->grew = false;
        sweep(cone);
    } while (cone->grew && cone->met_backward_passage);
    return cone;
}

Cone *cone_copy(const Cone *cone)
{
    passages_ref(cone->passages);
    return g_memdup2(cone, sizeof(Cone) + cone->module_count * sizeof(Nanos));
}

void cone_free(Cone *cone)
{
    if (cone)
        passages_unref(cone->passages);
    g_free(cone);
}

bool cone_holds(const Cone *cone, DeliveryId id)
{
    const Passage message = passage_of_message(cone->passages, id);
    return id == cone->apex || has_event(cone, message.to, message.arrived) ||
           (cone->direction == DIRECTION_FORWARD && has_event(cone, message.from, message.left));
}

static bool happened_before(const Run *run, DeliveryId first, DeliveryId second)
{
    g_autoptr(Cone) past = cone_new(run, second, DIRECTION_BACK);
    return cone_holds(past, first);
}

CausalOrder causal_order(const Run *run, DeliveryId first, DeliveryId second)
{
    if (first == second || passages_meet(run, first, second))
        return ORDER_SAME;
    if (happened_before(run, first, second))
        return ORDER_BEFORE;
    return happened_before(run, second, first) ? ORDER_AFTER : ORDER_CONCURRENT;
}

const char *causal_order_name(CausalOrder order)
{
    static const char *const names[] = {[ORDER_SAME] = "same",
                                        [ORDER_BEFORE] = "before",
                                        [ORDER_AFTER] = "after",
                                        [ORDER_CONCURRENT] = "concurrent"};
    return names[order];
}

typedef struct {
    const Run *run;
    uint32_t *modules;    /* each one's clock */
    uint32_t *deliveries; /* one more than the clock of sending, until the start replaces it */
    GArray *starts, *replies;
} Clocks;

static uint32_t receive(Clocks *clocks, Symbol module, uint32_t stamp)
{
    return clocks->modules[module] = MAX(clocks->modules[module], stamp) + 1;
}

static void catch_up(Clocks *clocks, Nanos position)
{
    const Run *run = clocks->run;
    for (;;) {
        const Nanos next_reply = clocks->replies->len > 0
                                     ? g_array_index(clocks->replies, AgendaEntry, 0).position
                                     : NANOS_FOREVER;
        DeliveryId id = agenda_take(clocks->starts, MIN(position, next_reply));
        if (id != DELIVERY_NONE) {
            const uint32_t index = id - run->deliveries.forgotten;
            clocks->deliveries[index] =
                receive(clocks, run_route(run, id)->to, clocks->deliveries[index] - 1);
            continue;
        }
        id = agenda_take(clocks->replies, position);
        if (id == DELIVERY_NONE)
            return;
        const Passage reply = passage_of_reply(run, id);
        receive(clocks, reply.to, ++clocks->modules[reply.from]);
    }
}

uint32_t *lamport_clocks(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    const uint32_t count = deliveries_kept(all);
    g_autoptr(Passages) passages = passages_new(run);
    g_autoptr(GArray) order = passages_leaving_order(passages);
    g_autoptr(GArray) starts = agenda_new();
    g_autoptr(GArray) replies = reply_agenda(run, DIRECTION_FORWARD);
    g_autofree uint32_t *modules = g_new0(uint32_t, symbols_count(run->symbols) + 1);
    Clocks clocks = {run, modules, g_new0(uint32_t, count + 1), starts, replies};
    progress_stage(0.6);
    for (uint32_t i = 0; i < count && progress_report(i, count); i++) {
        const DeliveryId id = run_nth_sent(run, order, i);
        const Passage message = passage_of_message(passages, id);
        catch_up(&clocks, message.left);
        const uint32_t stamp = message.from == SYMBOL_NONE ? 0 : ++modules[message.from];
        clocks.deliveries[id - all->forgotten] = stamp + 1;
        if (message.arrived != NANOS_UNKNOWN)
            agenda_add(starts, (AgendaEntry){MAX(message.arrived, message.left), id});
    }
    catch_up(&clocks, NANOS_FOREVER);
    return clocks.deliveries;
}
