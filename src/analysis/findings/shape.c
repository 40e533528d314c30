/* Invocation trees that break their usual shape. Each handler is judged by the messages that it
 * sent itself, so that a difference is found once, where it arises, however deep the tree is. */
#include "analysis/findings/wording.h"

enum {
    LEAST_USUAL = 12,    /* calls that set the habit */
    LEAST_CHANGE = 6,    /* calls in a row that make a change */
    CALLS_PER_LACK = 15, /* messages that are missing more often are optional */
    CALLS_PER_EXTRA = 30,
    MOST_EXTRAS = 2,
    MOST_CHANGES = 2,
    CHILDREN_LISTED = 256,
};

/* A child whose parent is inferred may really come from a timer. */
#define TRUSTED_SHARE 0.95

typedef struct {
    uint32_t signature; /* of the streams of its children, in any order */
    DeliveryId last_child;
} Brood;

typedef struct {
    const Survey *survey;
    Symptoms *symptoms;
    Brood *broods;        /* by id less the forgotten */
    DeliveryId *siblings; /* likewise: the previous child of the same parent */
    bool *trusted;        /* by stream */

    /* The stream being judged */
    IdList calls; /* those that ended well */
    DeliveryId model;
} Forest;

static Brood *brood_of(const Forest *forest, DeliveryId id)
{
    return &forest->broods[id - forest->survey->run->deliveries.forgotten];
}

static bool parent_is_inferred(const Survey *survey, DeliveryId id)
{
    return (delivery_inferred(&survey->run->deliveries, id) & INFERRED_PARENT) != 0;
}

static void gather_children(Forest *forest)
{
    const Survey *survey = forest->survey;
    const Deliveries *all = &survey->run->deliveries;
    for (guint i = 0; i < survey->links->len; i++) {
        const StreamLink *link = &g_array_index(survey->links, StreamLink, i);
        const uint32_t count = survey->streams[link->child].sent.count;
        forest->trusted[link->child] |=
            count >= LEAST_CHANGE && link->count >= TRUSTED_SHARE * count;
    }
    g_autofree uint32_t *hashes = g_new(uint32_t, survey->stream_count + 1);
    for (uint32_t i = 0; i < survey->stream_count; i++)
        hashes[i] = (uint32_t)(text_hash((Text){(const char *)&i, sizeof i}) >> 16) | 1;
    for (uint32_t i = 0; i < survey->stream_count; i++)
        hashes[i] *= hashes[i] >> 7 | 1;
    FOR_EACH_DELIVERY (id, all) {
        const DeliveryId parent = delivery_parent(all, id);
        const uint32_t stream = survey_stream(survey, id)->index;
        if (parent == DELIVERY_NONE || survey->streams[stream].is_step ||
            survey->streams[stream].is_incomplete ||
            (parent_is_inferred(survey, id) && !forest->trusted[stream]))
            continue;
        Brood *brood = brood_of(forest, parent);
        forest->siblings[id - all->forgotten] = brood->last_child;
        *brood = (Brood){brood->signature + hashes[stream], id};
    }
}

/* In the order of sending. */
static IdList children_of(const Forest *forest, DeliveryId id, DeliveryId room[CHILDREN_LISTED])
{
    uint32_t count = 0;
    for (DeliveryId child = brood_of(forest, id)->last_child;
         child != DELIVERY_NONE && count < CHILDREN_LISTED;
         child = forest->siblings[child - forest->survey->run->deliveries.forgotten])
        room[CHILDREN_LISTED - ++count] = child;
    return (IdList){room + CHILDREN_LISTED - count, count};
}

static uint32_t count_like(const Survey *survey, IdList list, DeliveryId id, bool any_receiver)
{
    const Stream *stream = survey_stream(survey, id);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const Stream *other = survey_stream(survey, list.ids[i]);
        count += any_receiver ? other->fullest == stream->fullest : other == stream;
    }
    return count;
}

/* One of `ours` of which `theirs` has fewer, or none. */
static DeliveryId surplus(const Survey *survey, IdList ours, IdList theirs)
{
    for (uint32_t i = 0; i < ours.count; i++) {
        if (count_like(survey, ours, ours.ids[i], false) >
            count_like(survey, theirs, ours.ids[i], false))
            return ours.ids[i];
    }
    return DELIVERY_NONE;
}

static bool is_usual(const Forest *forest, uint32_t call)
{
    return brood_of(forest, forest->calls.ids[call])->signature ==
           brood_of(forest, forest->model)->signature;
}

/* With inferred parents, the messages may only have been given to a neighbouring handler. */
static bool count_is_really_off(const Forest *forest, uint32_t call, const Stream *child,
                                uint32_t usual_count)
{
    const Survey *survey = forest->survey;
    const uint32_t first = call - MIN(call, 1);
    const uint32_t end = MIN(call + 2, forest->calls.count - 1);
    const Nanos from = survey_at(survey, forest->calls.ids[first], STAGE_STARTED);
    const Nanos to = survey_at(survey, forest->calls.ids[end], STAGE_STARTED);
    return call < end &&
           survey_find(survey, child->sent, to) - survey_find(survey, child->sent, from) !=
               usual_count * (end - first);
}

typedef struct {
    uint32_t first, count; /* calls in a row */
} Departure;

typedef struct {
    uint32_t usual, short_ones, changes;
    bool evenly_spaced;
} Habit;

static void add_departure(const Forest *forest, Departure departure, const Habit *habit)
{
    const Survey *survey = forest->survey;
    const DeliveryId id = forest->calls.ids[departure.first];
    DeliveryId rooms[2][CHILDREN_LISTED];
    const IdList usual = children_of(forest, forest->model, rooms[0]);
    const IdList actual = children_of(forest, id, rooms[1]);
    const DeliveryId missing = surplus(survey, usual, actual);
    const DeliveryId differing = missing ? missing : surplus(survey, actual, usual);
    if (differing == DELIVERY_NONE)
        return;
    const bool is_change = departure.count >= LEAST_CHANGE;
    const bool inferred = parent_is_inferred(survey, differing);
    const uint32_t usual_count = count_like(survey, usual, differing, false);
    const Stream *child = survey_stream(survey, differing);
    /* A further subscriber is no fault; nor is a message that is sent now and then by design. */
    if (!missing && usual_count == 0 && count_like(survey, usual, differing, true) > 0)
        return;
    if (!is_change && !missing &&
        (habit->short_ones > (usual_count > 0 ? habit->usual / CALLS_PER_EXTRA : MOST_EXTRAS) ||
         habit->usual < CALLS_PER_EXTRA * habit->short_ones || habit->evenly_spaced))
        return;
    if (!is_change && inferred &&
        (usual_count == 0 || !count_is_really_off(forest, departure.first, child, usual_count)))
        return;
    const DeliveryId last = forest->calls.ids[departure.first + departure.count - 1];
    const Interval span = {survey_sent(survey, id), survey_at(survey, last, STAGE_ENDED)};
    Symptom *symptom = symptoms_add_at(forest->symptoms, survey, SYMPTOM_SHAPE, id, span);
    symptom->subject = "shape";
    symptom->stream = child;
    symptom->inferred = inferred;
    symptom->from_upstream = true;
    symptom->onset = symptom->shown = MAX(span.start, survey_at(survey, id, STAGE_STARTED));
    symptom->slack = MAX(survey_between(survey, id, STAGE_STARTED, STAGE_ENDED), 0);
    symptom->lasts = is_change && departure.first + departure.count == forest->calls.count;
    symptom->may_be_routine = !is_change && !missing && usual_count == 0;
    symptom->depth = habit->usual;
    symptom->actual = departure.count;
    symptom->remark = missing ? "does not send" : "sends an extra";
    symptom->usual_text = sequence_in_words(forest->symptoms, survey, usual, true);
    symptom->actual_text = sequence_in_words(forest->symptoms, survey, actual, true);
    symptom_blame_query(symptom, survey, survey_stuck_on(survey, id));
    for (uint32_t i = 0; i < departure.count; i++)
        symptoms_note(forest->symptoms, forest->calls.ids[departure.first + i]);
}

/* The first shape that holds for a while; what comes before it is the start-up. */
static bool choose_model(Forest *forest, uint32_t *start)
{
    for (*start = 0; *start + LEAST_USUAL <= forest->calls.count; ++*start) {
        forest->model = forest->calls.ids[*start];
        uint32_t alike = 0;
        for (uint32_t i = *start; i < *start + LEAST_USUAL; i++)
            alike += is_usual(forest, i);
        if (alike + 1 >= LEAST_USUAL)
            return true;
        if (*start > LEAST_USUAL)
            break;
    }
    return false;
}

static Habit find_departures(const Forest *forest, uint32_t start, GArray *departures)
{
    Habit habit = {0};
    for (uint32_t i = start; i < forest->calls.count; i++) {
        if (is_usual(forest, i))
            habit.usual++;
        else if (is_usual(forest, i - 1))
            g_array_append_vals(departures, &(Departure){i, 1}, 1);
        else
            g_array_index(departures, Departure, departures->len - 1).count++;
    }
    const Departure *all = (const Departure *)(const void *)departures->data;
    habit.evenly_spaced =
        departures->len >= 2 && all[0].first < all[1].first - all[0].first &&
        forest->calls.count - all[departures->len - 1].first <= all[1].first - all[0].first;
    for (guint i = 0; i < departures->len; i++) {
        habit.changes += all[i].count >= LEAST_CHANGE;
        habit.short_ones += all[i].count < LEAST_CHANGE;
        habit.evenly_spaced &=
            i < 2 || all[i].first - all[i - 1].first == all[1].first - all[0].first;
    }
    return habit;
}

static void judge_stream(Forest *forest, const Stream *stream)
{
    const Survey *survey = forest->survey;
    forest->calls.count = 0;
    for (uint32_t i = 0; i < stream->sent.count; i++) {
        const DeliveryId id = stream->sent.ids[i];
        const Outcome outcome = survey_outcome(survey, id);
        /* What a handler sent after the period was not loaded. */
        if ((outcome == OUTCOME_DONE || outcome == OUTCOME_REPLIED) &&
            survey_sent(survey, id) >= survey->start_up &&
            survey_at(survey, id, STAGE_ENDED) <= survey->period.end)
            forest->calls.ids[forest->calls.count++] = id;
    }
    uint32_t start = 0;
    if (!choose_model(forest, &start))
        return;
    g_autoptr(GArray) departures = g_array_new(FALSE, FALSE, sizeof(Departure));
    const Habit habit = find_departures(forest, start, departures);
    if (habit.changes > MOST_CHANGES || habit.short_ones * CALLS_PER_LACK > habit.usual)
        return;
    for (guint i = 0; i < departures->len; i++) {
        const Departure departure = g_array_index(departures, Departure, i);
        if (!survey_is_stopping(
                survey, stream->log,
                survey_at(survey, forest->calls.ids[departure.first], STAGE_ENDED)) ||
            departure.first + departure.count < forest->calls.count)
            add_departure(forest, departure, &habit);
    }
}

void detect_shapes(const Survey *survey, Symptoms *symptoms)
{
    const size_t kept = deliveries_kept(&survey->run->deliveries) + 1;
    g_autofree Brood *broods = g_new0(Brood, kept);
    g_autofree DeliveryId *siblings = g_new(DeliveryId, kept);
    g_autofree bool *trusted = g_new0(bool, survey->stream_count + 1);
    g_autofree bool *sends = g_new0(bool, survey->stream_count + 1);
    g_autofree DeliveryId *calls = g_new(DeliveryId, survey->longest_stream + 1);
    Forest forest = {survey, symptoms, broods, siblings, trusted, {calls, 0}, DELIVERY_NONE};
    gather_children(&forest);
    for (guint i = 0; i < survey->links->len; i++)
        sends[g_array_index(survey->links, StreamLink, i).parent] = true;
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        if (sends[i])
            judge_stream(&forest, &survey->streams[i]);
    }
}

void describe_shape(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *worst = found->worst;
    phrase(found->text, survey, "Handling %N, %M %s %N to %M", worst->name, worst->module,
           worst->remark, worst->stream->name, worst->stream->to);
    if (worst->lasts)
        phrase(found->text, survey, " in any of its last %u calls%s%@", worst->occurrence_count,
               survey->timed ? ", beginning" : "", worst->shown);
    else if (found->finding->deliveries->len == 1)
        phrase_when(found);
    else
        phrase(found->text, survey, " %x%s%@", found->finding->deliveries->len,
               survey->timed ? ", first" : "", first_shown(found));
    phrase(found->text, survey, ". In %u other calls it sends the usual messages.", worst->depth);
}
