#include "analysis/findings/reach.h"

/* A link that accounts for less of a stream may be a wrong guess of its parent. */
#define LEAST_SHARE 0.1

enum { DEEPEST_CHAIN = 64 };

/* Lists of stream indexes. */
struct Reach {
    const Survey *survey;
    GSList **children;       /* by stream */
    GSList **sent, **gotten; /* by module */
};

static void prepend(GSList **list, uint32_t index)
{
    *list = g_slist_prepend(*list, GUINT_TO_POINTER(index));
}

Reach *reach_new(const Survey *survey)
{
    Reach *reach = g_new(Reach, 1);
    *reach =
        (Reach){survey, g_new0(GSList *, survey->stream_count + 1),
                g_new0(GSList *, survey->symbol_limit), g_new0(GSList *, survey->symbol_limit)};
    for (guint i = 0; i < survey->links->len; i++) {
        const StreamLink *link = &g_array_index(survey->links, StreamLink, i);
        const Stream *child = &survey->streams[link->child];
        if (child->parent && link->count >= LEAST_SHARE * child->sent.count)
            prepend(&reach->children[link->parent], link->child);
    }
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        prepend(&reach->sent[survey->streams[i].from], i);
        prepend(&reach->gotten[survey->streams[i].to], i);
    }
    return reach;
}

static void free_lists(GSList **lists, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        g_slist_free(lists[i]);
    g_free(lists);
}

void reach_free(Reach *reach)
{
    free_lists(reach->children, reach->survey->stream_count);
    free_lists(reach->sent, reach->survey->symbol_limit);
    free_lists(reach->gotten, reach->survey->symbol_limit);
    g_free(reach);
}

void disturbed_clear(Disturbed *disturbed)
{
    bitset_clear(&disturbed->streams);
    bitset_clear(&disturbed->receivers);
}

typedef struct {
    const Reach *reach;
    Disturbed found;
    Bitset held_up;  /* modules */
    GArray *pending; /* of stream indexes */
} Spread;

static void touch(Spread *spread, uint32_t index)
{
    if (bitset_has(&spread->found.streams, index))
        return;
    bitset_put(&spread->found.streams, index, true);
    bitset_put(&spread->found.receivers, spread->reach->survey->streams[index].to, true);
    g_array_append_val(spread->pending, index);
}

static void touch_all(Spread *spread, const GSList *indexes)
{
    for (; indexes; indexes = indexes->next)
        touch(spread, GPOINTER_TO_UINT(indexes->data));
}

static void touch_copies(Spread *spread, const Stream *stream)
{
    touch(spread, stream->index);
    for (const Stream *copy = stream->next_copy; copy != stream; copy = copy->next_copy)
        touch(spread, copy->index);
}

static void hold_up(Spread *spread, Symbol module, guint depth)
{
    if (module == SYMBOL_NONE || depth > DEEPEST_CHAIN || bitset_has(&spread->held_up, module))
        return;
    bitset_put(&spread->held_up, module, true);
    touch_all(spread, spread->reach->sent[module]);
    for (const GSList *in = spread->reach->gotten[module]; in; in = in->next) {
        const Stream *stream = &spread->reach->survey->streams[GPOINTER_TO_UINT(in->data)];
        if (stream->is_query && !stream->sender_goes_on)
            hold_up(spread, stream->from, depth + 1);
    }
}

/* A queue that fills because its messages come faster has told of that, wherever it began. */
static const Stream *source_of(const Stream *stream)
{
    while (stream->parent)
        stream = stream->parent;
    return stream;
}

static void seed(Spread *spread, const Symptom *symptom)
{
    const Survey *survey = spread->reach->survey;
    if (symptom->type == SYMPTOM_PAUSE) {
        for (uint32_t i = 0; i < survey->stream_count; i++)
            touch(spread, i);
    } else if (symptom->type >= SYMPTOM_SHAPE) {
        touch_copies(spread, symptom->stream);
        for (uint32_t i = 0; i < symptom->involved.count; i++) {
            const Stream *other = survey_stream(survey, symptom->involved.ids[i]);
            if (other->from == symptom->stream->from)
                touch_copies(spread, other);
        }
        if (symptom->type == SYMPTOM_SHAPE)
            touch_all(spread,
                      spread->reach->children[survey_stream(survey, symptom->worst)->index]);
    } else {
        hold_up(spread, symptom->module, 0);
        if (symptom->type <= SYMPTOM_CRASH)
            touch_all(spread, spread->reach->gotten[symptom->module]);
        if (symptom->from_upstream)
            touch_copies(spread, source_of(symptom->stream));
    }
}

Disturbed reach_of(const Reach *reach, const Symptom *symptom)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Spread spread = {.reach = reach, .pending = pending};
    seed(&spread, symptom);
    for (guint i = 0; i < pending->len; i++)
        touch_all(&spread, reach->children[g_array_index(pending, uint32_t, i)]);
    bitset_clear(&spread.held_up);
    return spread.found;
}
