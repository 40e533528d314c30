/* What `$run shapes` returns: the invocation trees by shape, and one tree at a time as an outline.
 */
#include "bindings/results.h"

#include "bindings/handle.h"
#include "report/traces.h"

typedef struct {
    DeliveryId root;
    GArray *outline;
    Bitset unusual; /* its deliveries that the usual shape lacks */
    Interval extent;
    const Shape *shape; /* NULL if it came after the shapes were made */
    guint index;        /* the shape's */
} Tree;

typedef struct {
    Shapes *shapes;
    GPtrArray *narrowed; /* by shape, the roots that are listed; NULL for all */
    Tree *tree;          /* the one that was last opened, or NULL */
} Forest;

static void tree_free(void *data)
{
    Tree *tree = data;
    g_array_unref(tree->outline);
    bitset_clear(&tree->unusual);
    g_free(tree);
}

static void forest_free(void *data)
{
    Forest *forest = data;
    shapes_free(forest->shapes);
    g_clear_pointer(&forest->narrowed, g_ptr_array_unref);
    g_clear_pointer(&forest->tree, tree_free);
    g_free(forest);
}

/* The request of each of this file's tasks. */
typedef struct {
    Forest *forest;
    Matches *matches;
    const Shape *shape;
    DeliveryId id;
} Request;

static Task *request_new(const Call *call, const TaskKind *kind, Request request)
{
    Task *task = object_task_new(call, kind, sizeof request);
    request.forest = object_thing(call);
    *(Request *)task->request = request;
    return task;
}

static const Shapes *shapes_of(const Call *call)
{
    return ((Forest *)object_thing(call))->shapes;
}

static bool shape_word(const Call *call, guint *index)
{
    if (count_from_tcl(NULL, call->words[0], index) && *index < shapes_of(call)->shapes->len)
        return true;
    fail(call->interp, "There is no shape \"%s\".", Tcl_GetString(call->words[0]));
    return false;
}

static GArray *listed_roots(const Forest *forest, guint index)
{
    return forest->narrowed ? forest->narrowed->pdata[index]
                            : ((const Shape *)forest->shapes->shapes->pdata[index])->roots;
}

static bool page_words(const Call *call, int at, uint32_t *first, uint32_t *count)
{
    return count_from_tcl(call->interp, call->words[at], first) &&
           count_from_tcl(call->interp, call->words[at + 1], count);
}

Tcl_Obj *shapes_to_tcl(const Shapes *shapes, uint32_t first, uint32_t count)
{
    g_autoptr(GString) difference = g_string_new(NULL);
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (guint i = first; i < MIN(shapes->shapes->len, first + count); i++) {
        const Record record = shape_record(shapes, shapes->shapes->pdata[i], difference);
        list_add(list, record_to_tcl(&record));
    }
    return list;
}

static int count(const Call *call)
{
    return succeed(call->interp, Tcl_NewWideIntObj(shapes_of(call)->shapes->len));
}

static int list_shapes(const Call *call)
{
    uint32_t first = 0;
    uint32_t wanted = 0;
    return page_words(call, 0, &first, &wanted)
               ? succeed(call->interp, shapes_to_tcl(shapes_of(call), first, wanted))
               : TCL_ERROR;
}

static int roots(const Call *call)
{
    guint index = 0;
    uint32_t first = 0;
    uint32_t wanted = 0;
    return shape_word(call, &index) && page_words(call, 1, &first, &wanted)
               ? succeed(call->interp,
                         ids_to_tcl(listed_roots(object_thing(call), index), first, wanted))
               : TCL_ERROR;
}

static void *find_holding(const Task *task, GError **error)
{
    const Request *request = task->request;
    return matches_finish(request->matches, error)
               ? shapes_roots_holding(request->forest->shapes, matches_set(request->matches))
               : NULL;
}

/* A dict from each shape that has any roots to those, or to their count. */
static Tcl_Obj *held_to_tcl(const GPtrArray *held, bool as_counts)
{
    Tcl_Obj *result = Tcl_NewListObj(0, NULL);
    for (guint i = 0; i < held->len; i++) {
        const GArray *ids = held->pdata[i];
        if (ids->len > 0) {
            list_add(result, Tcl_NewWideIntObj(i));
            list_add(result,
                     as_counts ? Tcl_NewWideIntObj(ids->len) : ids_to_tcl(ids, 0, ids->len));
        }
    }
    return result;
}

static Tcl_Obj *answer_holding(G_GNUC_UNUSED const Task *task, void *product)
{
    g_autoptr(GPtrArray) held = product;
    return held_to_tcl(held, false);
}

static Tcl_Obj *answer_narrowing(const Task *task, void *held)
{
    Forest *forest = ((const Request *)task->request)->forest;
    g_clear_pointer(&forest->narrowed, g_ptr_array_unref);
    forest->narrowed = held;
    return held_to_tcl(held, true);
}

static int search_trees(const Call *call, const TaskKind *kind)
{
    g_autoptr(Task) task = request_new(call, kind, (Request){0});
    Request *request = task->request;
    request->matches = task_keep(task, matches_from_tcl(call->interp, task->run, call->words[0]),
                                 (GDestroyNotify)matches_unref);
    return request->matches ? job_submit(g_steal_pointer(&task)) : TCL_ERROR;
}

static int holding(const Call *call)
{
    static const TaskKind kind = {find_holding, answer_holding, (GDestroyNotify)g_ptr_array_unref};
    return search_trees(call, &kind);
}

static int narrow(const Call *call)
{
    static const TaskKind kind = {find_holding, answer_narrowing,
                                  (GDestroyNotify)g_ptr_array_unref};
    if (call->count > 0)
        return search_trees(call, &kind);
    g_clear_pointer(&((Forest *)object_thing(call))->narrowed, g_ptr_array_unref);
    return TCL_OK;
}

static void *plot_trees(const Task *task, G_GNUC_UNUSED GError **error)
{
    const Request *request = task->request;
    return series_sketch(series_of_trees(request->forest->shapes, request->shape));
}

static int series(const Call *call)
{
    static const TaskKind kind = {plot_trees, answer_series, (GDestroyNotify)series_free};
    guint index = 0;
    return shape_word(call, &index)
               ? job_submit(request_new(call, &kind,
                                        (Request){.shape = shapes_of(call)->shapes->pdata[index]}))
               : TCL_ERROR;
}

static void *make_tree(const Task *task, G_GNUC_UNUSED GError **error)
{
    const Request *request = task->request;
    const Run *run = task->run;
    Tree *tree = g_new0(Tree, 1);
    guint place = 0;
    tree->root = flow_origin(run, request->id);
    tree->shape = shapes_find(request->forest->shapes, tree->root, &tree->index, &place);
    tree->outline = shapes_outline(run, tree->root);
    if (tree->shape && tree->shape != tree->shape->usual) {
        g_autoptr(GArray) usual = shape_outline(run, tree->shape->usual);
        g_autoptr(GArray) surplus = shapes_compare(run, tree->outline, usual);
        for (guint i = 0; i < surplus->len; i++)
            bitset_put(&tree->unusual, g_array_index(surplus, DeliveryId, i), true);
    }
    Interval *extent = &tree->extent;
    *extent = span_whole(&run->deliveries, tree->root);
    for (guint i = 0; i < tree->outline->len; i++)
        extent->end =
            MAX(extent->end, span_whole(&run->deliveries, hop_at(tree->outline, i)->id).end);
    extent->end = MAX(MIN(extent->end, run->extent.end), extent->start);
    return tree;
}

static Tcl_Obj *answer_tree(const Task *task, void *product)
{
    Forest *forest = ((const Request *)task->request)->forest;
    g_clear_pointer(&forest->tree, tree_free);
    const Tree *tree = forest->tree = product;
    guint place = 0;
    const bool is_listed =
        tree->shape && shapes_place_among(listed_roots(forest, tree->index), tree->root, &place);
    Record record = {0};
    record_add(&record, "root", value_count(tree->root));
    record_add(&record, "size", value_count(tree->outline->len));
    record_add(&record, "shape", tree->shape ? value_count(tree->index) : value_unknown());
    record_add(&record, "place", is_listed ? value_count(place) : value_unknown());
    record_add(&record, "start", value_nanos(tree->extent.start));
    record_add(&record, "end", value_nanos(tree->extent.end));
    return record_to_tcl(&record);
}

static int open_tree(const Call *call)
{
    static const TaskKind kind = {make_tree, answer_tree, tree_free};
    DeliveryId id = DELIVERY_NONE;
    return delivery_from_tcl(call->interp, object_run(call), call->words[0], &id)
               ? job_submit(request_new(call, &kind, (Request){.id = id}))
               : TCL_ERROR;
}

static Tcl_Obj *node_to_tcl(const Forest *forest, guint index)
{
    const Run *run = forest->shapes->run;
    const Hop *hop = hop_at(forest->tree->outline, index);
    const Interval queued = span_queued(&run->deliveries, hop->id);
    const Interval whole = span_whole(&run->deliveries, hop->id);
    Record record = {0};
    record_add(&record, "id", value_count(hop->id));
    record_add(&record, "depth", value_count(hop->depth));
    record_add(&record, "branches",
               value_count(index + 1 < forest->tree->outline->len &&
                           hop_at(forest->tree->outline, index + 1)->depth > hop->depth));
    record_add(&record, "unusual", value_count(bitset_has(&forest->tree->unusual, hop->id)));
    Tcl_Obj *node = record_to_tcl(&record);
    const Nanos now = MAX(run->extent.end, whole.start);
    dict_put(
        node, "positions",
        integers_to_tcl((int64_t[]){whole.start, MIN(queued.end, now), MIN(whole.end, now)}, 3));
    return node;
}

/* Lists the open tree, without what is below the collapsed deliveries. */
static int nodes(const Call *call)
{
    const Forest *forest = object_thing(call);
    uint32_t first = 0;
    uint32_t wanted = 0;
    uint32_t sought = DELIVERY_NONE;
    g_autoptr(GArray) ids =
        page_words(call, 0, &first, &wanted) ? ids_from_tcl(call->interp, call->words[2]) : NULL;
    if (!ids || (call->count > 3 && !count_from_tcl(call->interp, call->words[3], &sought)))
        return TCL_ERROR;
    g_auto(Bitset) collapsed = {0};
    for (guint i = 0; i < ids->len; i++)
        bitset_put(&collapsed, g_array_index(ids, DeliveryId, i), true);
    Tcl_Obj *listed = Tcl_NewListObj(0, NULL);
    Value found = value_unknown();
    uint32_t visible = 0;
    uint32_t deepest_shown = UINT32_MAX;
    for (guint i = 0; forest->tree && i < forest->tree->outline->len; i++) {
        const Hop *hop = hop_at(forest->tree->outline, i);
        if (hop->depth > deepest_shown)
            continue;
        deepest_shown = bitset_has(&collapsed, hop->id) ? hop->depth : UINT32_MAX;
        found = hop->id == sought ? value_count(visible) : found;
        if (visible >= first && visible - first < wanted)
            list_add(listed, node_to_tcl(forest, i));
        visible++;
    }
    Tcl_Obj *result = Tcl_NewDictObj();
    dict_put(result, "count", Tcl_NewWideIntObj(visible));
    dict_put(result, "index", value_to_tcl(found));
    dict_put(result, "nodes", listed);
    return succeed(call->interp, result);
}

static const Subcommand subcommands[] = {
    {"close", NULL, 0, 0, object_close}, {"count", NULL, 0, 0, count},
    {"holding", "query", 1, 1, holding}, {"list", "first count", 2, 2, list_shapes},
    {"narrow", "?query?", 0, 1, narrow}, {"nodes", "first count collapsed ?id?", 3, 4, nodes},
    {"open", "id", 1, 1, open_tree},     {"roots", "shape first count", 3, 3, roots},
    {"series", "shape", 1, 1, series},   {0},
};

Tcl_Obj *answer_shapes(const Task *task, void *shapes)
{
    static const ObjectKind kind = {"shapes", subcommands, forest_free};
    Workspace *workspace = task->loan->lender;
    ((Shapes *)shapes)->run = workspace->run;
    return object_new(task->interp, &kind, workspace,
                      g_memdup2(&(Forest){.shapes = shapes}, sizeof(Forest)));
}
