/* How one tree differs from another. */
#include "analysis/shapes.h"

#include "analysis/shape_hashes.h"
#include "base/ids.h"

enum { NAMED_DIFFERENCES = 3, MESSAGES_COMPARED = 100 };

/* For each node of an outline, a hash of the messages from the root down to it, and its outcome. */
static uint64_t *path_hashes(const Run *run, const GArray *outline)
{
    uint64_t *hashes = g_new(uint64_t, outline->len);
    g_autofree uint64_t *by_depth = g_new0(uint64_t, outline->len + 1);
    for (guint i = 0; i < outline->len; i++) {
        const Hop *hop = hop_at(outline, i);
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
            g_array_append_val(surplus, hop_at(ours, i)->id);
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
        const DeliveryId id = hop_at(outline, i)->id;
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
