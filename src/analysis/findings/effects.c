#include "analysis/findings/effects.h"

#include "analysis/findings/reach.h"
#include "base/bisect.h"

/* Symptoms that differ only in time, in order of their starts. */
typedef struct {
    Symptom *first;
    uint32_t count, unexplained;
    Disturbed disturbed;
} Group;

typedef enum {
    TIE_NONE,
    TIE_AT_ONSET, /* only if both begin together */
    TIE_THROUGHOUT,
} Tie;

enum { KEY_LENGTH = 5, LOOK_BACK = 8 };

static int compare_kinds(const Symptom *a, const Symptom *b)
{
    const Symptom *const pair[] = {a, b};
    uint32_t keys[2][KEY_LENGTH];
    for (int i = 0; i < 2; i++) {
        const Symptom *symptom = pair[i];
        const uint32_t key[] = {symptom->type, symptom->stream ? symptom->stream->index + 1 : 0,
                                symptom->module, symptom->waits_on,
                                (uint32_t)symptom->is_queued << 1 | symptom->from_upstream};
        memcpy(keys[i], key, sizeof key);
    }
    for (int i = 0; i < KEY_LENGTH; i++) {
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    }
    return 0;
}

static int by_kind_and_start(const void *a, const void *b)
{
    const Symptom *first = a;
    const Symptom *second = b;
    const int order = compare_kinds(first, second);
    return order ? order
                 : (first->span.start > second->span.start) -
                       (first->span.start < second->span.start);
}

/* Whether it keeps its module from taking further messages. */
static bool holds_up_module(const Symptom *symptom)
{
    return symptom->type <= SYMPTOM_DEADLOCK ||
           (symptom->type <= SYMPTOM_HANG && symptom->lasts && !symptom->is_queued);
}

static bool explains_in_module(const Symptom *cause, const Symptom *effect)
{
    const bool overflows = cause->type == SYMPTOM_DROP || cause->type == SYMPTOM_BACKLOG;
    if (effect->is_queued)
        return holds_up_module(cause) ||
               (overflows && cause->type != effect->type && effect->type != SYMPTOM_DROP);
    if (effect->type == SYMPTOM_SLOWNESS)
        return overflows || cause->type == SYMPTOM_DEADLOCK;
    return effect->type <= SYMPTOM_HANG && effect->lasts && cause->type <= SYMPTOM_DEADLOCK;
}

static Tie tie_between(const Group *causes, const Symptom *effect)
{
    const Symptom *cause = causes->first;
    if (effect->type <= SYMPTOM_DEADLOCK || effect->type == SYMPTOM_LOSS)
        return TIE_NONE;
    if (effect->type == SYMPTOM_PAUSE)
        return holds_up_module(cause) &&
                       bitset_has(&causes->disturbed.streams, effect->stream->index)
                   ? TIE_THROUGHOUT
                   : TIE_NONE;
    if (cause->type == SYMPTOM_PAUSE)
        return effect->type >= SYMPTOM_DROP || (effect->type <= SYMPTOM_HANG && effect->lasts)
                   ? TIE_THROUGHOUT
                   : TIE_NONE;
    const bool in_module = cause->type <= SYMPTOM_SLOWNESS && cause->module != SYMBOL_NONE;
    if (in_module && cause->module == effect->module && explains_in_module(cause, effect))
        return TIE_THROUGHOUT;
    if (in_module && cause->module == effect->waits_on &&
        (effect->waits_on != effect->module || effect->type == SYMPTOM_FAILURE))
        return TIE_THROUGHOUT;
    if (!effect->from_upstream)
        return TIE_NONE;
    /* Work with no known sender that falters at one moment has one cause, which the log lacks. */
    if (cause->type == SYMPTOM_PERIOD && effect->type == SYMPTOM_PERIOD &&
        cause->module == SYMBOL_NONE && effect->module == SYMBOL_NONE)
        return TIE_THROUGHOUT;
    const bool downstream = bitset_has(&causes->disturbed.streams, effect->stream->index);
    const bool sender_is_fed = effect->stream->from != SYMBOL_NONE &&
                               bitset_has(&causes->disturbed.receivers, effect->stream->from);
    /* Delays do not change what a handler sends, though the lack of some input may. */
    if (effect->type == SYMPTOM_SHAPE && cause->type > SYMPTOM_LOSS)
        return sender_is_fed ? TIE_AT_ONSET : TIE_NONE;
    if (downstream)
        return TIE_THROUGHOUT;
    /* A module may pass messages on without the log showing it. */
    return sender_is_fed && !effect->stream->parent ? TIE_AT_ONSET : TIE_NONE;
}

static bool follows_from(const Symptom *symptom, const Symptom *origin)
{
    while (symptom && symptom != origin)
        symptom = symptom->cause;
    return symptom != NULL;
}

static const Symptom *cause_in(const Survey *survey, const Group *causes, const Symptom *effect,
                               Tie tie)
{
    const Nanos slack = effect->slack + survey->noise;
    /* A module winds down before it leaves. */
    const Nanos lead =
        causes->first->type == SYMPTOM_ABSENCE && effect->lasts ? survey->shut_down : 0;
    uint32_t after = 0;
    BISECT(after, causes->count, middle,
           causes->first[middle].span.start <= effect->onset + slack + lead);
    for (uint32_t i = after; i > 0 && after - i < LOOK_BACK; i--) {
        const Symptom *cause = &causes->first[i - 1];
        /* A delay travels down the chain, and so shows later there. */
        const Nanos until = tie == TIE_AT_ONSET ? cause->onset : cause->span.end + survey->noise;
        /* A queue that never stops growing has more than a passing cause, and one slip in an order
         * changes nothing for good. */
        const bool outlasts = effect->lasts && !cause->lasts &&
                              (effect->type == SYMPTOM_BACKLOG || cause->type >= SYMPTOM_ORDER);
        if (effect->onset - slack <= until && !outlasts && cause->verdict <= effect->verdict &&
            !follows_from(cause, effect))
            return cause;
    }
    return NULL;
}

static void explain(const Survey *survey, Group *effects, const Group *causes)
{
    const Tie tie = tie_between(causes, effects->first);
    for (uint32_t i = 0; tie != TIE_NONE && i < effects->count; i++) {
        Symptom *effect = &effects->first[i];
        if (!effect->cause && (effect->cause = cause_in(survey, causes, effect, tie)))
            effects->unexplained--;
    }
}

/* Later types first; of one type, those further from a source, lesser queues, and later starts. */
static int likeliest_effect_first(const void *a, const void *b)
{
    const Symptom *first = ((const Group *)a)->first;
    const Symptom *second = ((const Group *)b)->first;
    if (first->type != second->type)
        return first->type > second->type ? -1 : 1;
    const bool caused[] = {first->stream && first->stream->parent,
                           second->stream && second->stream->parent};
    if (caused[0] != caused[1])
        return caused[0] ? -1 : 1;
    if (first->type == SYMPTOM_BACKLOG && first->actual != second->actual)
        return first->actual < second->actual ? -1 : 1;
    return (first->onset < second->onset) - (first->onset > second->onset);
}

static void group_clear(void *group)
{
    disturbed_clear(&((Group *)group)->disturbed);
}

static bool passes_outward(const Symptom *symptom)
{
    return !symptom->only_explains &&
           (symptom->type == SYMPTOM_HANG || symptom->type == SYMPTOM_FAILURE ||
            symptom->type == SYMPTOM_SLOWNESS);
}

/* A slice hangs, fails or is slow if one inside it does. The innermost is the one to report. */
static void blame_innermost(const Survey *survey, const Symptoms *symptoms)
{
    const Deliveries *all = &survey->run->deliveries;
    g_autoptr(GHashTable) by_delivery = g_hash_table_new(NULL, NULL);
    Symptom *const first = (Symptom *)(void *)symptoms->list->data;
    for (guint i = 0; i < symptoms->list->len; i++) {
        if (passes_outward(&first[i]))
            g_hash_table_insert(by_delivery, GUINT_TO_POINTER(first[i].worst), &first[i]);
    }
    for (guint i = 0; i < symptoms->list->len; i++) {
        const Symptom *inner = &first[i];
        DeliveryId id = passes_outward(inner) ? inner->worst : DELIVERY_NONE;
        for (guint depth = 0; id != DELIVERY_NONE && depth < SURVEY_NESTING_LIMIT; depth++) {
            id = delivery_enclosing(all, id);
            Symptom *outer = g_hash_table_lookup(by_delivery, GUINT_TO_POINTER(id));
            if (outer && outer->type == inner->type &&
                2 * (double)inner->actual >= (double)(outer->actual - outer->usual))
                outer->only_explains = true;
        }
    }
}

void effects_mark(const Survey *survey, Symptoms *symptoms)
{
    blame_innermost(survey, symptoms);
    g_array_sort(symptoms->list, by_kind_and_start);
    g_autoptr(Reach) reach = reach_new(survey);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_array_set_clear_func(groups, group_clear);
    for (guint i = 0; i < symptoms->list->len; i++) {
        Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        if (i == 0 || compare_kinds(symptom - 1, symptom) != 0)
            g_array_append_vals(groups, &(Group){symptom, 0, 0, reach_of(reach, symptom)}, 1);
        Group *group = &g_array_index(groups, Group, groups->len - 1);
        group->unexplained = ++group->count;
    }
    /* Whoever is explained first cannot then explain its own cause. */
    g_array_sort(groups, likeliest_effect_first);
    for (guint i = 0; i < groups->len; i++) {
        Group *effects = &g_array_index(groups, Group, i);
        for (guint j = groups->len;
             j-- > 0 && effects->unexplained > 0 && effects->first->type > SYMPTOM_DEADLOCK;) {
            if (j != i)
                explain(survey, effects, &g_array_index(groups, Group, j));
        }
    }
}
