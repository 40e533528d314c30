#include "energy/call_graph.h"

typedef struct {
    CallNode *callee;
    SourceLine where;
    double calls;
    Costs inclusive;
} CallEdge;

struct CallNode {
    const char *name;
    bool in_library, weighed;
    SourceLine first;
    double calls;
    Costs self;
    GArray *edges;      /* of CallEdge */
    GHashTable *lines;  /* of Share */
    Costs library_part; /* the fraction of its inclusive cost that stays in libraries */
    double allocations_per_call;
};

struct CallGraph {
    GPtrArray *nodes;
    GHashTable *own, *libraries; /* by name */
    GRegex *decoration;
};

static const char *const allocators[] = {"malloc",   "calloc",         "realloc", "aligned_alloc",
                                         "memalign", "posix_memalign", "valloc",  NULL};

/* A wait for a child lasts as long as valgrind takes over the child, whose own costs count. */
static const char *const child_waits[] = {"wait4", "waitpid", "waitid", "vfork", NULL};

static void node_free(void *data)
{
    CallNode *node = data;
    g_array_unref(node->edges);
    g_hash_table_unref(node->lines);
    g_free(node);
}

CallGraph *call_graph_new(void)
{
    const CallGraph graph = {
        g_ptr_array_new_with_free_func(node_free), g_hash_table_new(NULL, NULL),
        g_hash_table_new(NULL, NULL),
        g_regex_new(
            "(?<=[^<& ])('|@@?[A-Z]|( \\[clone )?\\.(part|isra|constprop|cold|lto_priv)\\b)",
            G_REGEX_RAW, 0, NULL)};
    return g_memdup2(&graph, sizeof graph);
}

void call_graph_free(CallGraph *graph)
{
    g_ptr_array_unref(graph->nodes);
    g_hash_table_unref(graph->own);
    g_hash_table_unref(graph->libraries);
    g_regex_unref(graph->decoration);
    g_free(graph);
}

static bool is_library(const char *name, const char *object)
{
    if (g_str_equal(name, "(below main)") || g_str_equal(name, "_start") ||
        g_strv_contains(allocators, name))
        return true;
    /* Stubs that lead into a library have neither a name nor an object. */
    if (!object || g_str_equal(object, "???"))
        return g_str_has_prefix(name, "0x");
    return g_str_has_prefix(object, "/usr/lib") || g_str_has_prefix(object, "/lib") ||
           strstr(object, "/vgpreload_") || strstr(object, "/libc.so") ||
           strstr(object, "/libstdc++.so") || strstr(object, "/ld-linux");
}

CallNode *call_graph_node(CallGraph *graph, const char *symbol, const char *object)
{
    g_autoptr(GMatchInfo) match = NULL;
    int length = (int)strlen(symbol);
    if (g_regex_match(graph->decoration, symbol, 0, &match))
        g_match_info_fetch_pos(match, 0, &length, NULL);
    const char *name = intern_printf("%.*s", length, symbol);
    const bool in_library = is_library(name, object);
    /* Addresses move from version to version. */
    if (!in_library && g_str_has_prefix(name, "0x"))
        name = g_intern_string(PROFILE_NO_SYMBOLS);
    GHashTable *table = in_library ? graph->libraries : graph->own;
    CallNode *node = g_hash_table_lookup(table, name);
    if (!node) {
        node = g_memdup2(&(CallNode){.name = name, .in_library = in_library}, sizeof(CallNode));
        node->edges = g_array_new(FALSE, FALSE, sizeof(CallEdge));
        node->lines = shares_new();
        g_hash_table_insert(table, (void *)name, node);
        g_ptr_array_add(graph->nodes, node);
    }
    return node;
}

static const char *place_of(SourceLine where)
{
    if (!where.file || where.line == 0)
        return where.file ? where.file : "";
    return intern_printf("%s:%" G_GUINT64_FORMAT, where.file, where.line);
}

static void charge_line(CallNode *node, SourceLine where, const Costs *costs)
{
    if (!node->in_library && where.file && where.line > 0)
        shares_add(node->lines, place_of(where), "", costs->of[COST_INSTRUCTION]);
}

void call_node_spend(CallNode *node, SourceLine where, const Costs *costs)
{
    if (!node->first.file || (node->first.file == where.file && where.line > 0 &&
                              (where.line < node->first.line || node->first.line == 0)))
        node->first = where;
    costs_add(&node->self, costs, 1);
    charge_line(node, where, costs);
}

void call_node_call(CallNode *caller, CallNode *callee, SourceLine where, double calls,
                    const Costs *inclusive)
{
    callee->calls += calls;
    g_array_append_vals(caller->edges, &(CallEdge){callee, where, calls, *inclusive}, 1);
}

static Costs spent_in_libraries(const CallEdge *edge, unsigned depth);

/* A library may call back, as qsort does, and that part is not the caller's. */
static void weigh(CallNode *node, unsigned depth)
{
    node->weighed = true;
    Costs all = node->self;
    Costs kept = node->self;
    if (g_strv_contains(child_waits, node->name))
        kept.of[COST_BLOCKED] = 0;
    for (guint i = 0; i < node->edges->len && depth < CALL_DEPTH_LIMIT; i++) {
        const CallEdge *edge = &g_array_index(node->edges, CallEdge, i);
        if (edge->callee == node)
            continue;
        const Costs spent = spent_in_libraries(edge, depth + 1);
        costs_add(&all, &edge->inclusive, 1);
        costs_add(&kept, &spent, 1);
    }
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        node->library_part.of[cost] = all.of[cost] > 0 ? kept.of[cost] / all.of[cost] : 1;
    node->allocations_per_call = g_strv_contains(allocators, node->name)
                                     ? 1
                                     : kept.of[COST_ALLOCATION] / MAX(node->calls, 1);
}

static Costs spent_in_libraries(const CallEdge *edge, unsigned depth)
{
    Costs spent = {0};
    if (!edge->callee->in_library)
        return spent;
    if (!edge->callee->weighed)
        weigh(edge->callee, depth);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        spent.of[cost] = edge->inclusive.of[cost] * edge->callee->library_part.of[cost];
    spent.of[COST_ALLOCATION] = edge->calls * edge->callee->allocations_per_call;
    return spent;
}

/* Looks through a stub without a name. */
static const char *library_name(const CallNode *node)
{
    const bool is_stub = g_str_has_prefix(node->name, "0x") && node->edges->len > 0;
    return is_stub ? g_array_index(node->edges, CallEdge, 0).callee->name : node->name;
}

static void add_function(Profile *profile, CallNode *node)
{
    Function *function = profile_function(profile, node->name);
    function->place = place_of(node->first);
    function->calls = MAX(node->calls, 1);
    function->costs = node->self;
    for (guint i = 0; i < node->edges->len; i++) {
        const CallEdge *edge = &g_array_index(node->edges, CallEdge, i);
        if (!edge->callee->in_library)
            continue;
        const Costs spent = spent_in_libraries(edge, 0);
        costs_add(&function->costs, &spent, 1);
        charge_line(node, edge->where, &spent);
        shares_add(function->shares[BREAKDOWN_LIBRARIES], library_name(edge->callee), "",
                   spent.of[COST_INSTRUCTION]);
    }
    g_hash_table_unref(function->shares[BREAKDOWN_LINES]);
    function->shares[BREAKDOWN_LINES] = g_hash_table_ref(node->lines);
}

static void add_as_caller(Profile *profile, const CallNode *node)
{
    for (guint i = 0; i < node->edges->len; i++) {
        const CallEdge *edge = &g_array_index(node->edges, CallEdge, i);
        if (!edge->callee->in_library && !g_str_equal(node->name, "(below main)"))
            shares_add(profile_function(profile, edge->callee->name)->shares[BREAKDOWN_CALLERS],
                       node->name, place_of(edge->where), edge->calls);
    }
}

Profile *call_graph_profile(CallGraph *graph, const char *method)
{
    Profile *profile = profile_new(method);
    Costs rest = {0};
    for (guint i = 0; i < graph->nodes->len; i++) {
        CallNode *node = graph->nodes->pdata[i];
        costs_add(&rest, &node->self, 1);
        if (!node->in_library)
            add_function(profile, node);
        add_as_caller(profile, node);
    }
    const Costs charged = profile_costs(profile);
    costs_add(&rest, &charged, -1);
    /* The loader's system calls measure the disk and the machine's load, not the test. */
    rest.of[COST_BLOCKED] = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        rest.of[cost] = MAX(rest.of[cost], 0);
    if (rest.of[COST_INSTRUCTION] >= 1)
        profile_function(profile, g_intern_string(PROFILE_OUTSIDE))->costs = rest;
    return profile;
}
