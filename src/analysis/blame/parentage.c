#include "analysis/blame/parentage.h"

/* Handlers that never end must not make the sweep quadratic. */
enum { RUNNING_LIMIT = 64 };

/* A sending or a handler, to be sorted by module and time. */
typedef struct {
    Symbol module;
    Nanos start, end;
    DeliveryId id;
    DeliveryId last_child;
} Span;

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left;
    const Span *b = right;
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Span *span_at(const GArray *spans, guint index)
{
    return &g_array_index(spans, Span, index);
}

static void add_sending(GArray *spans, const Run *run, Symbol module, DeliveryId id)
{
    const Span span = {module, run_time(run, id, STAGE_SENT), .id = id};
    if (span.start != NANOS_UNKNOWN)
        g_array_append_val(spans, span);
}

static void adopt(Parentage *parentage, DeliveryId parent, DeliveryId child)
{
    parentage->parents[child - parentage->run->deliveries.forgotten] = parent;
    bitset_put(&parentage->loose, child, false);
}

static SourceId log_of(const Run *run, const Route *route)
{
    return run_source(run, route->source)->first_piece;
}

/* A missing parent means something only in a log that names parents and holds all that the sender
 * received, since an id holds within its file. */
static void find_loose(Parentage *parentage)
{
    const Run *run = parentage->run;
    const Deliveries *all = &run->deliveries;
    g_autofree bool *names_parents = g_new0(bool, run->sources->len + 1);
    FOR_EACH_DELIVERY (id, all) {
        if (DELIVERY_CELL(all, parent, id) != DELIVERY_NONE)
            names_parents[log_of(run, run_route(run, id))] = true;
    }
    /* By module: one more than the log of its receipts, or UINT32_MAX if there are several. */
    g_autofree uint32_t *homes = g_new0(uint32_t, symbols_count(run->symbols) + 1);
    for (guint i = 0; i < run->routes->len; i++) {
        const Route *route = &g_array_index(run->routes, Route, i);
        const uint32_t home = log_of(run, route) + 1;
        homes[route->to] = homes[route->to] == 0 || homes[route->to] == home ? home : UINT32_MAX;
    }
    FOR_EACH_DELIVERY (id, all) {
        const Route *route = run_route(run, id);
        const SourceId log = log_of(run, route);
        const bool is_elsewhere = homes[route->from] != 0 && homes[route->from] != log + 1;
        const bool may_have_cause = homes[route->from] != 0 || route->from == SYMBOL_NONE;
        if (DELIVERY_CELL(all, parent, id) == DELIVERY_NONE && may_have_cause &&
            (is_elsewhere || !names_parents[log]))
            bitset_put(&parentage->loose, id, true);
    }
}

static GArray *list_handlers(const Run *run)
{
    GArray *handlers = g_array_new(FALSE, FALSE, sizeof(Span));
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Span span = {run_route(run, id)->to, run_time(run, id, STAGE_STARTED),
                           delivery_is_over(&run->deliveries, id) ? run_time(run, id, STAGE_ENDED)
                                                                  : NANOS_FOREVER,
                           .id = id};
        if (span.module != SYMBOL_NONE && span.start != NANOS_UNKNOWN && span.end != NANOS_UNKNOWN)
            g_array_append_val(handlers, span);
    }
    g_array_sort(handlers, compare_spans);
    return handlers;
}

/* A handler that owes this answer is likelier, and so is one that has not just sent the same. */
static int likelihood(const Run *run, const GArray *exchanges, const Span *handler, DeliveryId id)
{
    bool owes = false;
    for (guint i = 0; i < exchanges->len && !owes; i++) {
        const Exchange *exchange = &g_array_index(exchanges, Exchange, i);
        owes = bitset_has(exchange->requests, handler->id) && bitset_has(exchange->answers, id);
    }
    const bool repeats = handler->last_child != DELIVERY_NONE &&
                         run_route(run, handler->last_child) == run_route(run, id);
    return 1 + 2 * owes + !repeats;
}

/* Where one handler ends as the next starts, the first is meant. Other ties are left open. */
static Span *choose_handler(const Run *run, const GArray *exchanges, const GArray *running,
                            const Span *sending)
{
    Span *chosen = NULL;
    int best = 0;
    for (guint i = 0; i < running->len; i++) {
        Span *handler = span_at(running, i);
        const int score =
            handler->id == sending->id ? -1 : likelihood(run, exchanges, handler, sending->id);
        if (score > best)
            chosen = handler;
        else if (score == best && chosen && chosen->end > handler->start)
            chosen = NULL;
        best = MAX(best, score);
    }
    return chosen;
}

static void infer_from_handlers(Parentage *parentage, const GArray *exchanges)
{
    const Run *run = parentage->run;
    g_autoptr(GArray) handlers = list_handlers(run);
    g_autoptr(GArray) sendings = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(Span));
    BITSET_FOR_EACH (id, &parentage->loose)
        add_sending(sendings, run, run_route(run, id)->from, id);
    g_array_sort(sendings, compare_spans);
    for (guint i = 0, next = 0; i < sendings->len; i++) {
        const Span *sending = span_at(sendings, i);
        const Span now = {sending->module, sending->start, .id = UINT32_MAX};
        for (; next < handlers->len && compare_spans(span_at(handlers, next), &now) < 0; next++) {
            if (running->len == RUNNING_LIMIT)
                g_array_remove_index(running, 0);
            g_array_append_vals(running, span_at(handlers, next), 1);
        }
        for (guint j = running->len; j-- > 0;) {
            if (span_at(running, j)->module != now.module || span_at(running, j)->end < now.start)
                g_array_remove_index(running, j);
        }
        Span *handler = choose_handler(run, exchanges, running, sending);
        if (handler) {
            adopt(parentage, handler->id, sending->id);
            handler->last_child = sending->id;
        }
    }
}

/* One lost message would shift all later pairs. So unless the numbers agree, pairing stops as soon
 * as two requests are waiting. */
static void pair_off(Parentage *parentage, const Exchange *exchange, const GArray *requests,
                     const Span *answers, guint count)
{
    bool agree = count == requests->len ||
                 (count < requests->len && span_at(requests, count)->start > exchange->open_from);
    for (guint i = 0; agree && i < count; i++)
        agree = span_at(requests, i)->start <= answers[i].start;
    for (guint i = 0, next = 0; i < count && next < requests->len; i++) {
        if (answers[i].start < span_at(requests, next)->start)
            continue;
        if (!agree && next + 1 < requests->len &&
            span_at(requests, next + 1)->start <= answers[i].start)
            return;
        adopt(parentage, span_at(requests, next++)->id, answers[i].id);
    }
}

static void infer_from_order(Parentage *parentage, const Exchange *exchange)
{
    const Run *run = parentage->run;
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof(Span));
    BITSET_FOR_EACH (id, exchange->requests)
        add_sending(requests, run, run_route(run, id)->to, id);
    if (requests->len == 0)
        return;
    BITSET_FOR_EACH (id, exchange->answers) {
        if (!delivery_exists(&run->deliveries, id))
            continue;
        /* Better evidence has answered some, so the rest are not in step. */
        if (bitset_has(exchange->requests, parentage_parent(parentage, id)))
            return;
        const Route *route = run_route(run, id);
        if (bitset_has(&parentage->loose, id) && !bitset_has(exchange->requests, id) &&
            (route->from == SYMBOL_NONE || route->from == span_at(requests, 0)->module))
            add_sending(answers, run, route->to, id);
    }
    g_array_sort(requests, compare_spans);
    g_array_sort(answers, compare_spans);
    /* Each receiver gets a copy of its own. */
    for (guint first = 0, end = 0; first < answers->len; first = end) {
        while (end < answers->len &&
               span_at(answers, end)->module == span_at(answers, first)->module)
            end++;
        pair_off(parentage, exchange, requests, span_at(answers, first), end - first);
    }
}

Parentage parentage_trace(const Run *run, const GArray *exchanges, bool lacks_beginning)
{
    const Deliveries *all = &run->deliveries;
    Parentage parentage = {.run = run};
    find_loose(&parentage);
    if (bitset_next(&parentage.loose, NULL, 0) == BITSET_END)
        return parentage;
    parentage.parents = g_new0(DeliveryId, deliveries_kept(all) + 1);
    FOR_EACH_DELIVERY (id, all)
        parentage.parents[id - all->forgotten] = delivery_parent(all, id);
    infer_from_handlers(&parentage, exchanges);
    for (guint i = 0; i < exchanges->len && !lacks_beginning; i++)
        infer_from_order(&parentage, &g_array_index(exchanges, Exchange, i));
    return parentage;
}

void parentage_clear(Parentage *parentage)
{
    g_free(parentage->parents);
    bitset_clear(&parentage->loose);
}
