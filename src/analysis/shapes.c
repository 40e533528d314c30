#include "analysis/shapes.h"

#include "base/ids.h"
#include "base/progress.h"

enum { NAMED_DIFFERENCES = 3, MESSAGES_COMPARED = 100 };

static uint64_t hash_of(uint64_t first, uint64_t second)
{
    const uint64_t pair[] = {first, second};
    return text_hash((Text){(const char *)pair, sizeof pair}) * UINT64_C(0xbf58476d1ce4e5b9);
}

static uint64_t message_hash(const Run *run, DeliveryId id)
{
    const Route *route = run_route(run, id);
    return hash_of((uint64_t)route->name << 32 | route->kind,
                   (uint64_t)route->from << 32 | route->to);
}

static uint64_t node_hash(const Run *run, DeliveryId id)
{
    return hash_of(message_hash(run, id), delivery_outcome(&run->deliveries, id));
}

static void free_shape(void *shape)
{
    g_array_unref(((Shape *)shape)->roots);
    g_free(shape);
}

typedef struct {
    uint64_t hash; /* the sum of its children's, until it is visited itself */
    uint32_t size;
    bool unfinished, faulty;
} Subtree;

/* Children have higher ids than their parents, so one pass downward sums up every tree. */
static Subtree *sum_up(const Shapes *shapes)
{
    const Run *run = shapes->run;
    const Deliveries *all = &run->deliveries;
    Subtree *trees = g_new0(Subtree, deliveries_kept(all) + 1);
    for (uint32_t i = 0; i < deliveries_kept(all); i++)
        shapes->ends[i] = NANOS_UNKNOWN;
    progress_stage(0.8);
    for (DeliveryId id = all->count;
         id > all->forgotten && progress_report(all->count - id, deliveries_kept(all)); id--) {
        const uint32_t index = id - shapes->first;
        Subtree *tree = &trees[index];
        const Outcome outcome = delivery_outcome(all, id);
        *tree = (Subtree){hash_of(node_hash(run, id), tree->hash), tree->size + 1,
                          tree->unfinished || outcome == OUTCOME_OPEN,
                          tree->faulty || outcome_is_fault(outcome)};
        const bool never_ended = outcome == OUTCOME_OPEN || outcome == OUTCOME_LOST;
        const Nanos end = never_ended ? NANOS_FOREVER : run_time(run, id, STAGE_ENDED);
        shapes->ends[index] = MAX(shapes->ends[index], end);
        if (delivery_parent(all, id) == DELIVERY_NONE)
            continue;
        const uint32_t parent = delivery_parent(all, id) - shapes->first;
        trees[parent].hash += tree->hash;
        trees[parent].size += tree->size;
        trees[parent].unfinished |= tree->unfinished;
        trees[parent].faulty |= tree->faulty;
        shapes->ends[parent] = MAX(shapes->ends[parent], shapes->ends[index]);
    }
    return trees;
}

static void **slot_for(Symbols *table, uint64_t key)
{
    return symbols_value(table, symbols_intern(table, (Text){(const char *)&key, sizeof key}));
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

Shapes *shapes_new(const Run *run, const Bitset *chosen)
{
    const Deliveries *all = &run->deliveries;
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){run, g_ptr_array_new_with_free_func(free_shape), all->forgotten + 1,
                       g_new(Nanos, deliveries_kept(all) + 1)};
    g_autofree Subtree *trees = sum_up(shapes);
    Symbols *by_hash = symbols_new(NULL);
    progress_stage(1);
    FOR_EACH_DELIVERY (id, all) {
        if (!progress_report(id - all->forgotten, deliveries_kept(all)))
            break;
        if (delivery_parent(all, id) != DELIVERY_NONE || !run_lists(run, id) ||
            (chosen && !bitset_has(chosen, id)))
            continue;
        const Subtree *tree = &trees[id - shapes->first];
        Shape **shape = (Shape **)slot_for(by_hash, tree->hash);
        if (!*shape) {
            *shape = g_new(Shape, 1);
            **shape = (Shape){.roots = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
                              .size = tree->size,
                              .unfinished = tree->unfinished,
                              .faulty = tree->faulty};
            g_ptr_array_add(shapes->shapes, *shape);
        }
        g_array_append_val((*shape)->roots, id);
    }
    symbols_free(by_hash);
    find_usual_shapes(shapes);
    g_ptr_array_sort(shapes->shapes, unusual_first);
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    g_ptr_array_unref(shapes->shapes);
    g_free(shapes->ends);
    g_free(shapes);
}

static int compare_ids(const void *a, const void *b)
{
    return (*(const DeliveryId *)a > *(const DeliveryId *)b) -
           (*(const DeliveryId *)a < *(const DeliveryId *)b);
}

bool shapes_place_among(GArray *roots, DeliveryId root, guint *place)
{
    return g_array_binary_search(roots, &root, compare_ids, place);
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

Nanos shapes_duration(const Shapes *shapes, DeliveryId root)
{
    const Nanos sent = run_time(shapes->run, root, STAGE_SENT);
    const Nanos end = shapes->ends[root - shapes->first];
    return sent == NANOS_UNKNOWN || end == NANOS_UNKNOWN || end == NANOS_FOREVER ? NANOS_UNKNOWN
                                                                                 : end - sent;
}

/* For each node of an outline, a hash of the messages from the root down to it, and its outcome. */
static uint64_t *path_hashes(const Run *run, const GArray *outline)
{
    uint64_t *hashes = g_new(uint64_t, outline->len);
    g_autofree uint64_t *by_depth = g_new0(uint64_t, outline->len + 1);
    for (guint i = 0; i < outline->len; i++) {
        const Hop *hop = &g_array_index(outline, Hop, i);
        by_depth[hop->depth + 1] = hash_of(by_depth[hop->depth], message_hash(run, hop->id));
        hashes[i] = hash_of(by_depth[hop->depth + 1], delivery_outcome(&run->deliveries, hop->id));
    }
    return hashes;
}

static GArray *outline_up_to(const Run *run, DeliveryId root, guint size)
{
    g_autoptr(GArray) effects = flow_effects(run, root, size);
    return flow_as_outline(run, effects);
}

GArray *shapes_outline(const Run *run, DeliveryId root)
{
    return outline_up_to(run, root, G_MAXUINT);
}

/* Knowing its size spares a search of the rest of the run for more of it. */
GArray *shape_outline(const Run *run, const Shape *shape)
{
    return outline_up_to(run, shape_root(shape, 0), shape->size);
}

GArray *shapes_compare(const Run *run, const GArray *ours, const GArray *theirs)
{
    GArray *surplus = ids_new();
    g_autofree uint64_t *our_paths = path_hashes(run, ours);
    g_autofree uint64_t *their_paths = path_hashes(run, theirs);
    Symbols *counts = symbols_new(NULL);
    for (guint i = 0; i < theirs->len; i++) {
        void **count = slot_for(counts, their_paths[i]);
        *count = GUINT_TO_POINTER(GPOINTER_TO_UINT(*count) + 1);
    }
    for (guint i = 0; i < ours->len; i++) {
        void **count = slot_for(counts, our_paths[i]);
        if (*count)
            *count = GUINT_TO_POINTER(GPOINTER_TO_UINT(*count) - 1);
        else
            g_array_append_val(surplus, g_array_index(ours, Hop, i).id);
    }
    symbols_free(counts);
    ids_tidy(surplus);
    return surplus;
}

static bool has_same_message(const Run *run, const GArray *others, DeliveryId id)
{
    for (guint i = 0; i < MIN(others->len, MESSAGES_COMPARED); i++) {
        if (message_hash(run, g_array_index(others, DeliveryId, i)) == message_hash(run, id))
            return true;
    }
    return false;
}

static void describe(const Run *run, DeliveryId id, const char *before, const char *after,
                     guint *count, GString *text)
{
    if (++*count > NAMED_DIFFERENCES)
        return;
    g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", before);
    text_append_printable(text, run_text(run, run_route(run, id)->name));
    if (run_route(run, id)->to != SYMBOL_NONE)
        text_append_printable(g_string_append(text, " → "), run_text(run, run_route(run, id)->to));
    g_string_append_printf(text, "%s%s", *after ? " " : "", after);
}

static void describe_faults(const Run *run, const GArray *outline, guint *count, GString *text)
{
    for (guint i = 0; i < outline->len; i++) {
        const DeliveryId id = g_array_index(outline, Hop, i).id;
        const Outcome outcome = delivery_outcome(&run->deliveries, id);
        if (outcome_is_fault(outcome))
            describe(run, id, "", outcome_name(outcome), count, text);
    }
}

char *shape_difference(const Run *run, const Shape *shape)
{
    if (!shape_is_unusual(shape))
        return g_strdup("");
    g_autoptr(GArray) outline = shape_outline(run, shape);
    g_autoptr(GArray) usual = shape_outline(run, shape->usual);
    g_autoptr(GArray) extra = shapes_compare(run, outline, usual);
    g_autoptr(GArray) missing = shapes_compare(run, usual, outline);
    GString *text = g_string_new(NULL);
    guint count = 0;
    describe_faults(run, outline, &count, text);
    for (guint i = 0; i < extra->len; i++) {
        const DeliveryId id = g_array_index(extra, DeliveryId, i);
        const Outcome outcome = delivery_outcome(&run->deliveries, id);
        if (outcome_is_fault(outcome))
            continue;
        const bool ended_otherwise = has_same_message(run, missing, id);
        describe(run, id, ended_otherwise ? "" : "extra ",
                 ended_otherwise ? outcome_name(outcome) : "", &count, text);
    }
    for (guint i = 0; i < missing->len; i++) {
        const DeliveryId id = g_array_index(missing, DeliveryId, i);
        if (!has_same_message(run, extra, id))
            describe(run, id, "no ", "", &count, text);
    }
    if (count > NAMED_DIFFERENCES)
        g_string_append_printf(text, "; %s more", count_as_caption(count - NAMED_DIFFERENCES).text);
    if (count == 0)
        g_string_append(text, "the same messages, spread otherwise over the handlers");
    return g_string_free(text, FALSE);
}
