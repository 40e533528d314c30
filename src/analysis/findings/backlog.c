/* Queues that grow or spike. A busy spell lasts while a module has work; its height is the longest
 * wait in it. A backlog is a spell far higher than the module's others. */
#include "analysis/agenda.h"
#include "analysis/findings/outliers.h"
#include "analysis/findings/strain.h"
#include "analysis/findings/wording.h"
#include "analysis/spans.h"

enum {
    LEAST_DEPTH = 4,
    LEAST_DEPTH_UNTIMED = 10,
    LEAST_GROWING = 12, /* messages */
    MOST_SPIKES = 5,
    SPIKE_IN_NOISE = 3,
    GROWTH_IN_NOISE = 2,
    STANDING_RATIO = 10,
};

static const char STANDING[] = "wait";

#define STANDING_SHARE 0.75

/* Growth for this long is no spike, however long the run. */
#define LONG_GROWTH (2 * NANOS_SECOND)

typedef struct {
    uint32_t first, last, peak; /* indexes into the inbox */
} Spell;

typedef struct {
    const Survey *survey;
    Symbol module;
    IdList inbox;
    double *waits; /* beyond the least, which is transport rather than queueing */
    double *heights;
    Spell *spells;
    uint32_t spell_count;
} Queue;

/* A message that is still queued has waited until the end of its log. */
static double wait_of(const Survey *survey, DeliveryId id)
{
    const Nanos wait = survey_between(survey, id, STAGE_SENT, STAGE_STARTED);
    if (wait != NANOS_UNKNOWN)
        return (double)wait;
    const Deliveries *all = &survey->run->deliveries;
    const Stream *stream = survey_stream(survey, id);
    const Stage taken = span_was_started(all, id) ? STAGE_STARTED : STAGE_ENDED;
    const Interval queued = interval_until(survey_sent(survey, id), survey_at(survey, id, taken));
    const bool has_stand_in = queued.start != delivery_position(all, id, STAGE_SENT) ||
                              position_is_wild(survey->run, delivery_position(all, id, taken));
    if ((taken == STAGE_STARTED && !has_stand_in) || stream->finished == 0)
        return -1;
    return (double)MAX(
        MIN(queued.end, survey_horizon_of(survey, stream->log).logged) - queued.start, 0);
}

/* Returns whether any wait is long enough to matter. */
static bool measure_waits(Queue *queue)
{
    double least = G_MAXDOUBLE;
    double most = 0;
    for (uint32_t i = 0; i < queue->inbox.count; i++) {
        const double wait = queue->waits[i] = wait_of(queue->survey, queue->inbox.ids[i]);
        least = wait >= 0 ? MIN(least, wait) : least;
        most = MAX(most, wait);
    }
    for (uint32_t i = 0; i < queue->inbox.count; i++)
        queue->waits[i] = MAX(queue->waits[i] - least, 0);
    return most - least >= (double)(GROWTH_IN_NOISE * queue->survey->noise);
}

static bool was_started(const Queue *queue, uint32_t index)
{
    return span_was_started(&queue->survey->run->deliveries, queue->inbox.ids[index]);
}

static void find_spells(Queue *queue)
{
    Nanos busy_until = NANOS_UNKNOWN;
    for (uint32_t i = 0; i < queue->inbox.count; i++) {
        const Nanos sent = survey_sent(queue->survey, queue->inbox.ids[i]);
        const double wait = queue->waits[i];
        const bool first_to_wait = i > 0 && wait > (double)queue->survey->noise &&
                                   queue->spells[queue->spell_count - 1].first == i - 1;
        /* Routine batches may each arrive just before the last has gone. */
        const double height = i > 0 ? queue->heights[queue->spell_count - 1] : 0;
        const Nanos overlap = MIN(queue->survey->noise, (Nanos)(height / 8));
        const bool left_behind = i > 0 && !was_started(queue, i) && !was_started(queue, i - 1);
        if (sent + overlap >= busy_until && !first_to_wait && !left_behind) {
            queue->heights[queue->spell_count] = 0;
            queue->spells[queue->spell_count++] = (Spell){i, i, i};
        }
        Spell *spell = &queue->spells[queue->spell_count - 1];
        spell->last = i;
        if (wait > queue->heights[queue->spell_count - 1]) {
            queue->heights[queue->spell_count - 1] = wait;
            spell->peak = i;
        }
        busy_until = MAX(busy_until, sent + (Nanos)wait);
    }
}

/* The most messages that waited at once, and the index of the one whose arrival made it so. */
static uint32_t depth_of(const Queue *queue, const Spell *spell, uint32_t *deepest_at)
{
    g_autoptr(GArray) waiting = agenda_new();
    uint32_t depth = 0;
    for (uint32_t i = spell->first; i <= spell->last; i++) {
        const Nanos sent = survey_sent(queue->survey, queue->inbox.ids[i]);
        agenda_add(waiting, (AgendaEntry){sent + (Nanos)queue->waits[i], queue->inbox.ids[i]});
        while (agenda_take(waiting, sent) != DELIVERY_NONE)
            continue;
        *deepest_at = waiting->len >= depth ? i : *deepest_at;
        depth = MAX(depth, waiting->len);
    }
    return depth;
}

/* It is deepest near its end, and the messages stop before it has drained. */
static bool is_growing(const Queue *queue, const Spell *spell, uint32_t depth, uint32_t deepest_at)
{
    const Survey *survey = queue->survey;
    const Nanos start = survey_sent(survey, queue->inbox.ids[spell->first]);
    const Nanos length = survey_sent(survey, queue->inbox.ids[spell->last]) - start;
    const Spell early = {.first = spell->first,
                         .last = spell->first + (spell->last - spell->first) / 3};
    uint32_t unused = 0;
    return 2 * depth >= 3 * depth_of(queue, &early, &unused) + 1 &&
           spell->last + 1 == queue->inbox.count && spell->last - spell->first >= LEAST_GROWING &&
           length >= (survey->timed ? MIN(survey->shut_down, LONG_GROWTH) : survey->shut_down) &&
           3 * (double)(survey_sent(survey, queue->inbox.ids[deepest_at]) - start) >=
               2 * (double)length;
}

/* A spell begins with a wait; the messages that were in hand, back to back, belong to it too. */
static uint32_t with_message_in_hand(const Queue *queue, const Spell *spell)
{
    const DeliveryId *ids = queue->inbox.ids;
    uint32_t first = spell->first;
    for (uint32_t i = spell->first; i > 0 && spell->first - i < LEAST_DEPTH; i--) {
        if (survey_at(queue->survey, ids[i - 1], STAGE_ENDED) >
            survey_sent(queue->survey, ids[first]))
            first = i - 1;
    }
    return first;
}

static void judge_spell(const Queue *queue, const Spell *spell, bool stands_out, Symptoms *symptoms)
{
    const Survey *survey = queue->survey;
    const DeliveryId *ids = queue->inbox.ids;
    uint32_t deepest_at = spell->first;
    const uint32_t depth = depth_of(queue, spell, &deepest_at);
    const bool grows = is_growing(queue, spell, depth, deepest_at);
    const uint32_t first = with_message_in_hand(queue, spell);
    const Nanos height = (Nanos)queue->waits[spell->peak];
    const Nanos start = survey_sent(survey, ids[first]);
    const Nanos end = MAX(survey_sent(survey, ids[spell->last]) + (Nanos)queue->waits[spell->last],
                          survey_sent(survey, ids[spell->peak]) + height);
    const bool warms_up = (first == 0 || start < survey->start_up) &&
                          survey_sent(survey, ids[deepest_at]) - start < 2 * survey->shut_down;
    if (depth < (survey->timed ? LEAST_DEPTH : LEAST_DEPTH_UNTIMED) ||
        (!grows && (!stands_out || warms_up || height < SPIKE_IN_NOISE * survey->noise)))
        return;
    const Strain strain = strain_measure(survey, queue->module, first, deepest_at);
    /* An early first call loads and allocates what the later ones find ready. */
    if (!grows && strain.stalled && strain.longest == strain.stream->sent.ids[0] &&
        start < survey->start_up + 2 * survey->shut_down)
        return;
    Symptom *symptom = symptoms_add_at(symptoms, survey, SYMPTOM_BACKLOG, ids[spell->peak],
                                       (Interval){start, end});
    symptom->onset = survey_sent(survey, ids[spell->first]);
    symptom->shown = survey_sent(survey, ids[deepest_at]);
    strain_apply(&strain, survey, symptoms, symptom);
    symptom->actual = (Nanos)wait_of(survey, ids[spell->peak]);
    symptom->depth = depth;
    symptom->lasts = grows;
    symptom->may_be_routine = !grows && !strain.stalled && !strain.handling_changed;
    if (strain.stalled)
        symptoms_note(symptoms, strain.longest);
    for (uint32_t i = spell->first; i <= spell->last; i++) {
        if (queue->waits[i] >= (double)survey->tick)
            symptoms_note(symptoms, ids[i]);
    }
}

/* A queue that stands at its limit is reported for what it drops. */
static bool overflows(const Queue *queue)
{
    for (uint32_t i = 0; i < queue->inbox.count; i++) {
        if (survey_outcome(queue->survey, queue->inbox.ids[i]) == OUTCOME_DROPPED)
            return true;
    }
    return false;
}

/* A wait that rises to a level and stays there, however few messages it holds up at a time. */
static void judge_standing_wait(const Queue *queue, Symptoms *symptoms)
{
    const Survey *survey = queue->survey;
    const DeliveryId *ids = queue->inbox.ids;
    uint32_t end = queue->inbox.count;
    while (end > 0 && !was_started(queue, end - 1))
        end--;
    uint32_t first = end;
    while (first > 0 && queue->waits[first - 1] >= (double)(SPIKE_IN_NOISE * survey->noise))
        first--;
    if (!survey->timed || first < LEAST_GROWING || end - first < LEAST_GROWING)
        return;
    const Interval span = {survey_sent(survey, ids[first]),
                           survey_at(survey, ids[end - 1], STAGE_STARTED)};
    const double before = median_of(queue->waits, first);
    const double after = median_of(queue->waits + first, end - first);
    /* A queue that is draining is the end of a spike. */
    if (span.start < survey->start_up ||
        survey_sent(survey, ids[end - 1]) - span.start < MAX(survey->shut_down, LONG_GROWTH) ||
        after < STANDING_RATIO * before || queue->waits[end - 1] < STANDING_SHARE * after)
        return;
    if (overflows(queue))
        return;
    const Strain strain = strain_measure(survey, queue->module, first, end - 1);
    Symptom *symptom = symptoms_add_at(symptoms, survey, SYMPTOM_BACKLOG, ids[first], span);
    strain_apply(&strain, survey, symptoms, symptom);
    const double transport = wait_of(survey, ids[first]) - queue->waits[first];
    symptom->subject = STANDING;
    symptom->usual = (Nanos)(before + transport);
    symptom->actual = (Nanos)(after + transport);
    symptom->lasts = true;
    for (uint32_t i = first; i < end; i++)
        symptoms_note(symptoms, ids[i]);
}

/* Looks for a standing wait unless the queue grows. It replaces a spike that never ended. */
static void judge_end(const Queue *queue, Symptoms *symptoms, guint earlier)
{
    GArray *list = symptoms->list;
    const guint count = list->len;
    if (count > earlier && g_array_index(list, Symptom, count - 1).lasts)
        return;
    judge_standing_wait(queue, symptoms);
    for (guint i = earlier; list->len > count && i < count; i++) {
        Symptom *spike = &g_array_index(list, Symptom, i);
        spike->only_explains = spike->span.end > g_array_index(list, Symptom, count).span.start;
    }
}

static void judge_queue(Queue *queue, Symptoms *symptoms)
{
    const Survey *survey = queue->survey;
    if (!measure_waits(queue))
        return;
    find_spells(queue);
    /* What piles up while the module starts says nothing of its routine. */
    for (uint32_t i = 0; i + 1 < queue->spell_count; i++) {
        if (survey_sent(survey, queue->inbox.ids[queue->spells[i].last]) < survey->start_up)
            queue->heights[i] = 0;
    }
    const OutlierTest test = {(double)(GROWTH_IN_NOISE * survey->noise), (double)survey->tick,
                              MOST_SPIKES, survey->rare};
    const double threshold = outlier_threshold(queue->heights, queue->spell_count, test);
    const guint earlier = symptoms->list->len;
    double highest = 0;
    for (uint32_t i = 0; i < queue->spell_count; i++) {
        /* Growth is evidence in itself, so the last spell need stand out less. */
        const bool may_grow =
            i + 1 == queue->spell_count && queue->heights[i] >= MAX(3 * highest, test.least);
        if (queue->heights[i] >= threshold || may_grow)
            judge_spell(queue, &queue->spells[i], queue->heights[i] >= threshold, symptoms);
        highest = MAX(highest, queue->heights[i]);
    }
    judge_end(queue, symptoms, earlier);
}

void detect_backlogs(const Survey *survey, Symptoms *symptoms)
{
    uint32_t most = 1;
    for (Symbol module = 1; module < survey->symbol_limit; module++)
        most = MAX(most, survey->inboxes[module].count);
    g_autofree double *waits = g_new(double, most);
    g_autofree double *heights = g_new(double, most);
    g_autofree Spell *spells = g_new(Spell, most);
    for (Symbol module = 1; module < survey->symbol_limit; module++) {
        Queue queue = {survey, module, survey->inboxes[module], waits, heights, spells, 0};
        if (queue.inbox.count > LEAST_DEPTH)
            judge_queue(&queue, symptoms);
    }
}

void describe_backlog(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *worst = found->worst;
    found->finding->name = found->symptoms[0]->name;
    found->finding->evidence = worst->span;
    if (worst->subject == STANDING) {
        phrase(found->text, survey, "The wait of messages to %M rises from %D to %D%@, for good.%s",
               worst->module, as_logged(survey, worst->usual), as_logged(survey, worst->actual),
               worst->span.start, worst->remark);
        return;
    }
    phrase(found->text, survey, "The queue of %M ", worst->module);
    if (worst->lasts) {
        g_string_append(found->text, "keeps growing");
        if (worst->span.start <= survey->start_up)
            g_string_append(found->text, " from the start");
        else if (survey->timed)
            phrase(found->text, survey, ", beginning%@", worst->onset);
    } else {
        g_string_append(found->text, "spikes");
        if (found->count > 1)
            phrase(found->text, survey, " %x", found->count);
        if (survey->timed)
            phrase(found->text, survey, ", beginning%@", found->symptoms[0]->onset);
    }
    phrase(found->text, survey, ", to %u messages", worst->depth);
    if (!worst->lasts)
        phrase(found->text, survey, "%@", worst->shown);
    if (survey->timed)
        phrase(found->text, survey, " and a wait of %D", as_logged(survey, worst->actual));
    phrase(found->text, survey, ".%s", worst->remark);
}
