/* "Caused by" and "happened before" against plain searches of their graphs. */
#include "analysis/causality.h"
#include "analysis/shapes.h"
#include "support.h"

enum { ROUNDS = 25 };

/* How many parents lead from `id` to `ancestor`, or -1. */
static int distance(const Run *run, DeliveryId id, DeliveryId ancestor)
{
    int hops = 0;
    for (; id != DELIVERY_NONE && id != ancestor; hops++)
        id = delivery_parent(&run->deliveries, id);
    return id == ancestor ? hops : -1;
}

static void check_outline(const Run *run, const GArray *outline, guint *index, Hop expected)
{
    g_assert_cmpuint(hop_at(outline, *index)->id, ==, expected.id);
    g_assert_cmpuint(hop_at(outline, *index)->depth, ==, expected.depth);
    ++*index;
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        if (delivery_parent(&run->deliveries, id) == expected.id)
            check_outline(run, outline, index, (Hop){id, expected.depth + 1});
    }
}

static void check_flow(Run *run, GRand *random)
{
    for (int round = 0; round < 4 * ROUNDS; round++) {
        const DeliveryId chosen = random_delivery(run, random);
        g_autoptr(GArray) causes = flow_causes(run, chosen);
        g_autoptr(GArray) effects = flow_effects(run, chosen, G_MAXUINT);
        guint cause = 0;
        guint effect = 0;
        FOR_EACH_DELIVERY (id, &run->deliveries) {
            if (distance(run, chosen, id) >= 0) {
                g_assert_cmpuint(hop_at(causes, cause)->depth, ==, cause);
                g_assert_cmpuint(hop_at(causes, cause++)->id, ==, id);
            }
            if (distance(run, id, chosen) >= 0) {
                g_assert_cmpint(hop_at(effects, effect)->depth, ==, distance(run, id, chosen));
                g_assert_cmpuint(hop_at(effects, effect++)->id, ==, id);
            }
        }
        g_assert_cmpuint(causes->len, ==, cause);
        g_assert_cmpuint(effects->len, ==, effect);
        g_assert_cmpuint(flow_origin(run, chosen), ==, hop_at(causes, 0)->id);

        g_autoptr(GArray) capped = flow_effects(run, chosen, 3);
        g_assert_cmpuint(capped->len, ==, MIN(effect, 3));
        g_assert_cmpint(memcmp(capped->data, effects->data, capped->len * sizeof(Hop)), ==, 0);
        g_autoptr(GArray) outline = flow_as_outline(run, effects);
        guint index = 0;
        check_outline(run, outline, &index, (Hop){chosen, 0});
        g_assert_cmpuint(outline->len, ==, index);
    }
}

/* A tree written out with its branches in alphabetical order. */
static char *spell_tree(const Run *run, DeliveryId root)
{
    GList *branches = NULL;
    for (DeliveryId id = root + 1; id <= run->deliveries.count; id++) {
        if (delivery_parent(&run->deliveries, id) == root)
            branches = g_list_insert_sorted(branches, spell_tree(run, id), (GCompareFunc)strcmp);
    }
    const Route *route = run_route(run, root);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "(%u %u %u %u %u", route->kind, route->name, route->from, route->to,
                    delivery_outcome(&run->deliveries, root));
    for (const GList *branch = branches; branch; branch = branch->next)
        g_string_append(text, branch->data);
    g_list_free_full(branches, g_free);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static void check_shapes(Run *run, GRand *random)
{
    (void)random;
    g_autoptr(Shapes) shapes = shapes_new(run, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    uint32_t covered = 0;
    for (guint i = 0; i < shapes->shapes->len; i++) {
        const Shape *shape = shapes->shapes->pdata[i];
        const Shape *before = shapes->shapes->pdata[MAX(i, 1) - 1];
        char *spelling = spell_tree(run, shape_root(shape, 0));
        g_assert_true(g_hash_table_add(seen, spelling));
        for (guint j = 0; j < shape->roots->len; j++) {
            g_autofree char *other = spell_tree(run, shape_root(shape, j));
            g_assert_cmpstr(other, ==, spelling);
            covered += shape->size;
        }
        g_assert_cmpint(shape_is_unusual(before), >=, shape_is_unusual(shape));
        g_assert_cmpint(shape->usual->faulty, <=, shape->faulty);
        g_autofree char *difference = shape_difference(run, shape);
        g_assert_cmpint(*difference != '\0', ==, shape_is_unusual(shape));
    }
    g_assert_cmpuint(covered, ==, run->deliveries.count);
}

/* The graph of events, in the order of the log's lines, which the code under test does not use. */

typedef enum { SENDING, STARTING, REPLYING, GETTING_REPLY, STEP_COUNT } Step;

typedef struct Event Event;
struct Event {
    const Event *previous, *source; /* in its own module, and at the other end of a message */
    uint32_t clock;
    bool reached;
};

typedef struct {
    const Run *run;
    Event (*events)[STEP_COUNT]; /* by delivery */
    GPtrArray *in_order;
} Graph;

static void add_event(const Graph *graph, const Event **latest, DeliveryId id, Step step)
{
    const Route *route = run_route(graph->run, id);
    const Symbol module = step == STARTING || step == REPLYING ? route->to : route->from;
    Event *event = &graph->events[id][step];
    event->previous = module == SYMBOL_NONE ? NULL : latest[module];
    event->source = step == STARTING || step == GETTING_REPLY ? event - 1 : NULL;
    event->clock = 1 + MAX(event->previous ? event->previous->clock : 0,
                           event->source ? event->source->clock : 0);
    latest[module] = event;
    g_ptr_array_add(graph->in_order, event);
}

static Graph graph_new(const Run *run)
{
    const Deliveries *all = &run->deliveries;
    const Graph graph = {run, g_malloc0_n(all->count + 1, sizeof *graph.events), g_ptr_array_new()};
    g_autofree const Event **latest = g_new0(const Event *, symbols_count(run->symbols) + 1);
    for (LineNumber line = 1; line <= log_text_line_count(run->text); line++) {
        FOR_EACH_DELIVERY (id, all) {
            if (delivery_line(all, id, STAGE_SENT) == line)
                add_event(&graph, latest, id, SENDING);
            if (delivery_line(all, id, STAGE_STARTED) == line)
                add_event(&graph, latest, id, STARTING);
            if (delivery_line(all, id, STAGE_ENDED) == line &&
                delivery_outcome(all, id) == OUTCOME_REPLIED) {
                add_event(&graph, latest, id, REPLYING);
                add_event(&graph, latest, id, GETTING_REPLY);
            }
        }
    }
    return graph;
}

static void graph_clear(Graph *graph)
{
    g_free(graph->events);
    g_ptr_array_unref(graph->in_order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static const Event *event_of(const Graph *graph, DeliveryId id)
{
    return &graph->events[id][graph->events[id][STARTING].clock > 0 ? STARTING : SENDING];
}

/* Marks what the start of a handler leads to. */
static void flood_from(const Graph *graph, DeliveryId id)
{
    for (guint i = 0; i < graph->in_order->len; i++) {
        Event *event = graph->in_order->pdata[i];
        event->reached = event == &graph->events[id][STARTING] ||
                         (event->previous && event->previous->reached) ||
                         (event->source && event->source->reached);
    }
}

static bool *happened_before_matrix(const Graph *graph)
{
    const size_t size = graph->run->deliveries.count + 1;
    bool *before = g_new0(bool, size *size);
    FOR_EACH_DELIVERY (first, &graph->run->deliveries) {
        flood_from(graph, first);
        FOR_EACH_DELIVERY (second, &graph->run->deliveries)
            before[first * size + second] = first == second || event_of(graph, second)->reached;
    }
    return before;
}

static void check_cones(Run *run, GRand *random)
{
    g_auto(Graph) graph = graph_new(run);
    g_autofree bool *before = happened_before_matrix(&graph);
    const size_t size = run->deliveries.count + 1;
    for (int round = 0; round < ROUNDS; round++) {
        const DeliveryId apex = random_delivery(run, random);
        g_autoptr(Cone) past = cone_new(run, apex, DIRECTION_BACK);
        g_autoptr(Cone) future = cone_new(run, apex, DIRECTION_FORWARD);
        FOR_EACH_DELIVERY (id, &run->deliveries) {
            const bool earlier = before[id * size + apex];
            const bool later = before[apex * size + id];
            if (cone_holds(past, id) != earlier || cone_holds(future, id) != later)
                g_error("The cones of %u are wrong about %u", apex, id);
            if (id + 5 > apex && id < apex + 5)
                g_assert_cmpint(causal_order(run, id, apex), ==,
                                id == apex ? ORDER_SAME
                                : earlier  ? ORDER_BEFORE
                                : later    ? ORDER_AFTER
                                           : ORDER_CONCURRENT);
        }
    }
}

static void check_clocks(Run *run, GRand *random)
{
    (void)random;
    g_auto(Graph) graph = graph_new(run);
    g_autofree uint32_t *clocks = lamport_clocks(run);
    FOR_EACH_DELIVERY (id, &run->deliveries) {
        const Event *event = event_of(&graph, id);
        g_assert_cmpuint(clocks[id], ==, event->clock + (event->source == NULL));
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        RunCheck *check;
    } checks[] = {{"/traces/flow", check_flow},
                  {"/traces/shapes", check_shapes},
                  {"/traces/cones", check_cones},
                  {"/traces/clocks", check_clocks}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        g_test_add_data_func(checks[i].path, &checks[i].check, check_varied_runs);
    return g_test_run();
}
