#include "analysis/shapes.h"

#include "analysis/shape_hashes.h"
#include "base/bisect.h"
#include "base/ids.h"
#include "base/progress.h"

enum { SUMS_PER_PAGE = 1024 };

static uint64_t node_hash(const Run *run, DeliveryId id)
{
    return hash_of(message_hash(run, id), delivery_outcome(&run->deliveries, id));
}

static void free_shape(void *shape)
{
    g_array_unref(((Shape *)shape)->roots);
    g_array_unref(((Shape *)shape)->durations);
    g_free(shape);
}

typedef struct {
    uint64_t hash; /* the sum of its children's, until it is visited itself */
    Nanos end;     /* the last in it, or NANOS_FOREVER; valid unless its size is 0 */
    uint32_t size;
    bool unfinished, faulty;
} Subtree;

static void subtree_add(Subtree *tree, const Subtree *part)
{
    *tree =
        (Subtree){tree->hash + part->hash, tree->size > 0 ? MAX(tree->end, part->end) : part->end,
                  tree->size + part->size, tree->unfinished || part->unfinished,
                  tree->faulty || part->faulty};
}

/* The delivery's whole tree, from those of its children. */
static Subtree subtree_of(const Run *run, DeliveryId id, Subtree children)
{
    const Outcome outcome = delivery_outcome(&run->deliveries, id);
    const bool never_ended = outcome == OUTCOME_OPEN || outcome == OUTCOME_LOST;
    subtree_add(&children,
                &(Subtree){0, never_ended ? NANOS_FOREVER : run_time(run, id, STAGE_ENDED), 1,
                           outcome == OUTCOME_OPEN, outcome_is_fault(outcome)});
    children.hash = hash_of(node_hash(run, id), children.hash);
    return children;
}

/* A healthy, whole tree shows what should happen, even where most trees go wrong. */
static bool is_better_yardstick(const Shape *shape, const Shape *other)
{
    if (shape->faulty != other->faulty)
        return other->faulty;
    if (shape->unfinished != other->unfinished)
        return other->unfinished;
    return shape->roots->len > other->roots->len;
}

static void find_usual_shapes(const Shapes *shapes)
{
    Symbols *families = symbols_new(NULL);
    for (guint i = 0; i < shapes->shapes->len; i++) {
        Shape *shape = shapes->shapes->pdata[i];
        Shape **usual =
            (Shape **)slot_for(families, message_hash(shapes->run, shape_root(shape, 0)));
        const uint32_t total = shape->roots->len + (*usual ? (*usual)->family_size : 0);
        if (!*usual || is_better_yardstick(shape, *usual))
            *usual = shape;
        (*usual)->family_size = total;
    }
    for (guint i = 0; i < shapes->shapes->len; i++) {
        Shape *shape = shapes->shapes->pdata[i];
        shape->usual = *slot_for(families, message_hash(shapes->run, shape_root(shape, 0)));
        shape->family_size = shape->usual->family_size;
    }
    symbols_free(families);
}

/* Trees that the end of the log cut short differ for no fault of theirs, so they come between. */
static int rank_of(const Shape *shape)
{
    if (!shape_is_unusual(shape))
        return 2;
    return shape->unfinished && !shape->faulty;
}

static int unusual_first(const void *a, const void *b)
{
    const Shape *first = *(const Shape *const *)a;
    const Shape *second = *(const Shape *const *)b;
    if (rank_of(first) != rank_of(second))
        return rank_of(first) - rank_of(second);
    return (first->roots->len > second->roots->len) - (first->roots->len < second->roots->len);
}

static void add_tree(const Shapes *shapes, Symbols *by_hash, DeliveryId root, const Subtree *tree)
{
    Shape **shape = (Shape **)slot_for(by_hash, tree->hash);
    if (!*shape) {
        *shape = g_new(Shape, 1);
        **shape = (Shape){.roots = ids_new(),
                          .durations = g_array_new(FALSE, FALSE, sizeof(Nanos)),
                          .size = tree->size,
                          .unfinished = tree->unfinished,
                          .faulty = tree->faulty};
        g_ptr_array_add(shapes->shapes, *shape);
    }
    const Nanos sent = run_time(shapes->run, root, STAGE_SENT);
    const bool is_known =
        sent != NANOS_UNKNOWN && tree->end != NANOS_UNKNOWN && tree->end != NANOS_FOREVER;
    g_array_append_val((*shape)->roots, root);
    g_array_append_vals((*shape)->durations, &(Nanos){is_known ? tree->end - sent : NANOS_UNKNOWN},
                        1);
}

/* Children have higher ids than their parents, so one pass downward sums up every tree. The sums
 * are kept by the page, and only for the pages that the pass has yet to reach. */
static void add_trees_backward(const Shapes *shapes, const Bitset *chosen)
{
    const Run *run = shapes->run;
    const Deliveries *all = &run->deliveries;
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(pages, (int)(all->count / SUMS_PER_PAGE + 1));
    Symbols *by_hash = symbols_new(NULL);
    progress_stage(1);
    for (DeliveryId id = all->count;
         id > all->forgotten && progress_report(all->count - id, deliveries_kept(all)); id--) {
        if (id / SUMS_PER_PAGE + 1 < pages->len)
            g_ptr_array_remove_index(pages, pages->len - 1);
        const Subtree *own = pages->pdata[id / SUMS_PER_PAGE];
        const Subtree tree = subtree_of(run, id, own ? own[id % SUMS_PER_PAGE] : (Subtree){0});
        const DeliveryId parent = delivery_parent(all, id);
        if (parent != DELIVERY_NONE) {
            Subtree **page = (Subtree **)&pages->pdata[parent / SUMS_PER_PAGE];
            *page = *page ? *page : g_new0(Subtree, SUMS_PER_PAGE);
            subtree_add(*page + parent % SUMS_PER_PAGE, &tree);
        } else if (run_lists(run, id) && (!chosen || bitset_has(chosen, id))) {
            add_tree(shapes, by_hash, id, &tree);
        }
    }
    symbols_free(by_hash);
}

static void reverse_trees(void *data, G_GNUC_UNUSED void *unused)
{
    const Shape *shape = data;
    DeliveryId *roots = &g_array_index(shape->roots, DeliveryId, 0);
    Nanos *durations = &g_array_index(shape->durations, Nanos, 0);
    for (guint low = 0, high = shape->roots->len - 1; low < high; low++, high--) {
        const DeliveryId root = roots[low];
        const Nanos duration = durations[low];
        roots[low] = roots[high];
        durations[low] = durations[high];
        roots[high] = root;
        durations[high] = duration;
    }
}

static int earlier_first(const void *a, const void *b)
{
    return shape_root(*(const Shape *const *)a, 0) < shape_root(*(const Shape *const *)b, 0) ? -1
                                                                                             : 1;
}

Shapes *shapes_new(const Run *run, const Bitset *chosen)
{
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){run, g_ptr_array_new_with_free_func(free_shape)};
    add_trees_backward(shapes, chosen);
    g_ptr_array_foreach(shapes->shapes, reverse_trees, NULL);
    g_ptr_array_sort(shapes->shapes, earlier_first);
    find_usual_shapes(shapes);
    g_ptr_array_sort(shapes->shapes, unusual_first);
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    g_ptr_array_unref(shapes->shapes);
    g_free(shapes);
}

bool shapes_place_among(const GArray *roots, DeliveryId root, guint *place)
{
    *place = 0;
    BISECT(*place, roots->len, middle, g_array_index(roots, DeliveryId, middle) < root);
    return *place < roots->len && g_array_index(roots, DeliveryId, *place) == root;
}

GPtrArray *shapes_roots_holding(const Shapes *shapes, const Bitset *deliveries)
{
    g_auto(Bitset) reached = {0};
    BITSET_FOR_EACH (hit, deliveries) {
        for (DeliveryId id = hit; id != DELIVERY_NONE && !bitset_has(&reached, id);
             id = delivery_parent(&shapes->run->deliveries, id))
            bitset_put(&reached, id, true);
    }
    GPtrArray *by_shape = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < shapes->shapes->len; i++) {
        const Shape *shape = shapes->shapes->pdata[i];
        GArray *held = g_array_new(FALSE, FALSE, sizeof(DeliveryId));
        for (guint place = 0; place < shape->roots->len; place++) {
            const DeliveryId root = shape_root(shape, place);
            if (bitset_has(&reached, root))
                g_array_append_val(held, root);
        }
        g_ptr_array_add(by_shape, held);
    }
    return by_shape;
}

const Shape *shapes_find(const Shapes *shapes, DeliveryId root, guint *index, guint *place)
{
    for (*index = 0; *index < shapes->shapes->len; ++*index) {
        const Shape *shape = shapes->shapes->pdata[*index];
        if (shapes_place_among(shape->roots, root, place))
            return shape;
    }
    return NULL;
}
