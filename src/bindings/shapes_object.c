/* What `$run shapes` returns: the invocation trees by shape, and one tree at a time as an outline.
 */
#include "bindings/results.h"

#include "bindings/handle.h"
#include "report/traces.h"

typedef struct {
    Shapes *shapes;
    GArray *outline; /* of the tree that was last asked for */
    Bitset unusual;  /* its deliveries that the usual shape lacks */
} Forest;

static void forest_free(void *data)
{
    Forest *forest = data;
    shapes_free(forest->shapes);
    g_clear_pointer(&forest->outline, g_array_unref);
    bitset_clear(&forest->unusual);
    g_free(forest);
}

static const Shapes *shapes_of(const Call *call)
{
    return ((Forest *)object_thing(call))->shapes;
}

static const Shape *shape_word(const Call *call)
{
    uint32_t index = 0;
    if (count_from_tcl(NULL, call->words[0], &index) && index < shapes_of(call)->shapes->len)
        return shapes_of(call)->shapes->pdata[index];
    fail(call->interp, "There is no shape \"%s\".", Tcl_GetString(call->words[0]));
    return NULL;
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
    const Shape *shape = shape_word(call);
    uint32_t first = 0;
    uint32_t wanted = 0;
    return shape && page_words(call, 1, &first, &wanted)
               ? succeed(call->interp, ids_to_tcl(shape->roots, first, wanted))
               : TCL_ERROR;
}

/* For each shape that has any, the roots of the trees in which some delivery matches. */
static int holding(const Call *call)
{
    const Run *run = object_run(call);
    g_autoptr(GError) error = NULL;
    g_autoptr(Matches) matches = matches_from_tcl(call->interp, run, call->words[0]);
    if (!matches || !matches_finish(matches, &error))
        return error ? fail_with(call->interp, error) : TCL_ERROR;
    g_auto(Bitset) reached = {0};
    BITSET_FOR_EACH (hit, matches_set(matches)) {
        for (DeliveryId id = hit; id != DELIVERY_NONE && !bitset_has(&reached, id);
             id = delivery_parent(&run->deliveries, id))
            bitset_put(&reached, id, true);
    }
    Tcl_Obj *result = Tcl_NewListObj(0, NULL);
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
    for (guint i = 0; i < shapes_of(call)->shapes->len; i++) {
        const Shape *shape = shapes_of(call)->shapes->pdata[i];
        g_array_set_size(held, 0);
        for (guint place = 0; place < shape->roots->len; place++) {
            const DeliveryId root = shape_root(shape, place);
            if (bitset_has(&reached, root))
                g_array_append_val(held, root);
        }
        if (held->len > 0) {
            list_add(result, Tcl_NewWideIntObj(i));
            list_add(result, ids_to_tcl(held, 0, held->len));
        }
    }
    return succeed(call->interp, result);
}

static int series(const Call *call)
{
    const Shape *shape = shape_word(call);
    return shape ? succeed(call->interp,
                           series_object_new(call->interp, ((Object *)call->self)->workspace,
                                             series_of_trees(shapes_of(call), shape)))
                 : TCL_ERROR;
}

static const Hop *hop_at(const GArray *outline, guint index)
{
    return &g_array_index(outline, Hop, index);
}

static int open_tree(const Call *call)
{
    Forest *forest = object_thing(call);
    const Run *run = object_run(call);
    DeliveryId id = DELIVERY_NONE;
    if (!delivery_from_tcl(call->interp, run, call->words[0], &id))
        return TCL_ERROR;
    const DeliveryId root = flow_origin(run, id);
    guint index = 0;
    guint place = 0;
    const Shape *shape = shapes_find(forest->shapes, root, &index, &place);
    g_clear_pointer(&forest->outline, g_array_unref);
    bitset_clear(&forest->unusual);
    forest->outline = shapes_outline(run, root);
    if (shape && shape != shape->usual)
        shapes_compare(run, root, shape_root(shape->usual, 0), &forest->unusual);
    Interval extent = span_whole(&run->deliveries, root);
    for (guint i = 0; i < forest->outline->len; i++)
        extent.end =
            MAX(extent.end, span_whole(&run->deliveries, hop_at(forest->outline, i)->id).end);
    Record record = {0};
    record_add(&record, "root", value_count(root));
    record_add(&record, "size", value_count(forest->outline->len));
    record_add(&record, "shape", shape ? value_count(index) : value_unknown());
    record_add(&record, "place", shape ? value_count(place) : value_unknown());
    record_add(&record, "start", value_nanos(extent.start));
    record_add(&record, "end", value_nanos(MAX(MIN(extent.end, run->extent.end), extent.start)));
    return succeed(call->interp, record_to_tcl(&record));
}

static Tcl_Obj *node_to_tcl(const Forest *forest, guint index)
{
    const Run *run = forest->shapes->run;
    const Hop *hop = hop_at(forest->outline, index);
    const Interval queued = span_queued(&run->deliveries, hop->id);
    const Interval whole = span_whole(&run->deliveries, hop->id);
    Record record = {0};
    record_add(&record, "id", value_count(hop->id));
    record_add(&record, "depth", value_count(hop->depth));
    record_add(&record, "branches",
               value_count(index + 1 < forest->outline->len &&
                           hop_at(forest->outline, index + 1)->depth > hop->depth));
    record_add(&record, "unusual", value_count(bitset_has(&forest->unusual, hop->id)));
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
    for (guint i = 0; forest->outline && i < forest->outline->len; i++) {
        const Hop *hop = hop_at(forest->outline, i);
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
    {"close", NULL, 0, 0, object_close},
    {"count", NULL, 0, 0, count},
    {"holding", "query", 1, 1, holding},
    {"list", "first count", 2, 2, list_shapes},
    {"nodes", "first count collapsed ?id?", 3, 4, nodes},
    {"open", "id", 1, 1, open_tree},
    {"roots", "shape first count", 3, 3, roots},
    {"series", "shape", 1, 1, series},
    {0},
};

Tcl_Obj *shapes_object_new(Tcl_Interp *interp, Workspace *workspace, Shapes *shapes)
{
    static const ObjectKind kind = {"shapes", subcommands, forest_free};
    return object_new(interp, &kind, workspace,
                      g_memdup2(&(Forest){.shapes = shapes}, sizeof(Forest)));
}
