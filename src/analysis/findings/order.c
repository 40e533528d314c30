/* A regular order of messages at a module that breaks once, or changes for good. */
#include "analysis/findings/breaks.h"
#include "analysis/findings/wording.h"

enum {
    ANCHORS_TRIED = 24,   /* for a module; each may cost a pass over its inbox */
    READINGS_ALLOWED = 8, /* of those passes */
    WINDOWS_TRIED = 3,
    CYCLES_PER_BREAK = 5, /* an order that breaks more often is none */
    MOST_CHANGES = 2,
};

typedef struct {
    const Survey *survey;
    Symptoms *symptoms;
    bool *taken, *members; /* by stream */
    Membership membership;
    uint32_t readings_left;
    GArray *inbox_streams; /* of uint32_t; empty until the module's first reading */
} Search;

typedef struct {
    BreakKind kind;
    const Stream *culprit;
} Judgement;

static IdList messages_between(const Reading *reading, uint32_t start, uint32_t end)
{
    return (IdList){&g_array_index(reading->messages, DeliveryId, start), end - start};
}

/* Streams from separate timers come in some order whether or not anybody meant them to. Only a
 * break in strict turn-taking says more than the period of the stream that is to blame. */
static bool is_incidental(const Cycle *cycle, const Break *broken, BreakKind kind,
                          const Stream *culprit)
{
    bool takes_turns = true;
    for (uint32_t step = 0; step < cycle->length; step++) {
        if (cycle->steps[step] != culprit && streams_share_origin(cycle->steps[step], culprit) &&
            cycle_count(cycle, cycle->steps[step]) == cycle_count(cycle, culprit))
            return false;
        takes_turns &= cycle_count(cycle, cycle->steps[step]) == 1;
    }
    return !takes_turns || broken->cycles >= CHANGE_CYCLES || kind == BREAK_MOVED ||
           (kind == BREAK_MISSING && cycle->length > 2);
}

static void note_occurrences(const Search *search, const Reading *reading, const Break *broken)
{
    symptoms_note(search->symptoms, reading_message(reading, broken->first_wrong));
    /* A message that moves across the anchor spoils two cycles. */
    uint32_t wrong = 0;
    for (uint32_t start = reading_next_cycle(reading, broken->start, &wrong);
         broken->cycles > 2 && start < broken->end;) {
        start = reading_next_cycle(reading, start, &wrong);
        symptoms_note(search->symptoms, reading_message(reading, wrong));
    }
}

static void add_break(const Search *search, const Reading *reading, const Break *broken,
                      BreakKind kind, const Stream *culprit)
{
    static const char *const remarks[] = {[BREAK_MISSING] = "is missing",
                                          [BREAK_EXTRA] = "comes once too often",
                                          [BREAK_MOVED] = "comes out of turn"};
    const Survey *survey = search->survey;
    const Cycle *cycle = reading->cycle;
    const bool is_change = broken->cycles >= CHANGE_CYCLES;
    const DeliveryId wrong = reading_message(reading, broken->first_wrong);
    const Interval span = {
        survey_sent(survey, reading_message(reading, broken->start)),
        survey_sent(survey,
                    reading_message(reading, MIN(broken->end, reading->messages->len - 1)))};
    Symptom *symptom = symptoms_add_at(
        search->symptoms, survey,
        is_incidental(cycle, broken, kind, culprit) ? SYMPTOM_INTERLEAVING : SYMPTOM_ORDER, wrong,
        span);
    uint32_t unused = 0;
    /* An extra anchor cuts a cycle short; the rest of it comes after. */
    const bool cut_short = kind == BREAK_EXTRA && culprit == cycle->steps[0];
    uint32_t shown_end =
        is_change ? reading_next_cycle(reading, broken->start, &unused) : broken->end;
    if (cut_short && shown_end < reading->messages->len)
        shown_end = reading_next_cycle(reading, shown_end, &unused);
    shown_end = MIN(shown_end, broken->start + (is_change ? 2 : CHANGE_CYCLES) * cycle->length);
    symptom->subject = "order";
    symptom->stream = culprit;
    symptom->name = culprit->name;
    symptom->from_upstream = true;
    symptom->onset = symptom->shown = survey_sent(survey, wrong);
    symptom->slack = (Nanos)(1.5 * reading->periods[0]);
    symptom->involved = (IdList){survey->inboxes[culprit->to].ids + cycle->example,
                                 cycle->example_end - cycle->example};
    symptom->lasts = is_change && broken->end + cycle->length > reading->messages->len;
    symptom->depth = reading->usual_cycles;
    symptom->actual = broken->cycles;
    symptom->remark = remarks[kind];
    symptom->usual_text = sequence_in_words(search->symptoms, survey,
                                            messages_between(reading, 0, cycle->length), false);
    symptom->actual_text = sequence_in_words(
        search->symptoms, survey, messages_between(reading, broken->start, shown_end), false);
    note_occurrences(search, reading, broken);
}

static bool is_settled(const Reading *reading, const Break *broken)
{
    const Survey *survey = reading->survey;
    const Nanos sent = survey_sent(survey, reading_message(reading, broken->first_wrong));
    const bool to_the_end = broken->end + reading->cycle->length > reading->messages->len;
    return sent >= survey->start_up && broken->start >= CHANGE_CYCLES * reading->cycle->length &&
           !(to_the_end && (broken->cycles < CHANGE_CYCLES ||
                            survey_is_stopping(survey, reading->cycle->steps[0]->log, sent)));
}

/* A message that the log cannot show leaves a gap, or makes its neighbour come twice. */
static bool has_incomplete_step(const Cycle *cycle)
{
    for (uint32_t step = 0; step < cycle->length; step++) {
        if (cycle->steps[step]->is_incomplete)
            return true;
    }
    return false;
}

/* Returns the position from which the order has to be learned anew, because its timers have
 * drifted past each other, or NANOS_FOREVER. `holds` tells whether it was an order until then. */
static Nanos judge_reading(const Search *search, const Reading *reading, bool *holds)
{
    const Break *breaks = (const Break *)(const void *)reading->breaks->data;
    g_autofree Judgement *judged = g_new0(Judgement, reading->breaks->len + 1);
    uint32_t count = 0;
    uint32_t changes = 0;
    uint32_t noise = 0;
    uint32_t in_breaks = 0;
    for (; count < reading->breaks->len; count++) {
        const bool is_change = breaks[count].cycles >= CHANGE_CYCLES;
        judged[count].kind = reading_judge(reading, &breaks[count], &judged[count].culprit);
        const bool is_noise = judged[count].kind == BREAK_NOISE;
        if (is_change && is_noise)
            break;
        changes += is_change;
        noise += is_noise;
        in_breaks += breaks[count].end - breaks[count].start;
    }
    const uint32_t end =
        count < reading->breaks->len ? breaks[count].start : reading->messages->len;
    const uint32_t usual = (end - in_breaks) / reading->cycle->length;
    *holds = usual >= LEARNING_CYCLES && changes <= MOST_CHANGES &&
             (count - changes) * CYCLES_PER_BREAK <= usual;
    for (uint32_t i = 0; *holds && i < count; i++) {
        const BreakKind kind = judged[i].kind;
        /* Among races, a swap with a wide margin is only the worst of them. */
        if (kind != BREAK_NOISE && (kind == BREAK_MOVED || !has_incomplete_step(reading->cycle)) &&
            (kind != BREAK_MOVED || noise == 0 || search->membership == MEMBERS_OF_ONE_ORIGIN) &&
            is_settled(reading, &breaks[i]))
            add_break(search, reading, &breaks[i], kind, judged[i].culprit);
    }
    return end < reading->messages->len ? survey_sent(search->survey, reading_message(reading, end))
                                        : NANOS_FOREVER;
}

/* A module's deliveries lie far apart in memory, so all its readings share one look at them. */
static const uint32_t *streams_of_inbox(const Search *search, Symbol module)
{
    const IdList inbox = search->survey->inboxes[module];
    const guint known = search->inbox_streams->len;
    uint32_t *streams =
        (uint32_t *)(void *)g_array_set_size(search->inbox_streams, inbox.count)->data;
    for (uint32_t i = known; i < inbox.count; i++)
        streams[i] =
            search->survey
                ->stream_of_route[delivery_route(&search->survey->run->deliveries, inbox.ids[i])];
    return streams;
}

static void try_anchor(Search *search, const Stream *anchor)
{
    const Survey *survey = search->survey;
    Cycle held = {0};
    uint32_t first = MIN(survey_find(survey, anchor->sent, survey->start_up), LEARNING_CYCLES);
    for (uint32_t failures = 0; failures < WINDOWS_TRIED && search->readings_left > 0;) {
        Cycle cycle;
        if (!cycle_learn(survey, anchor, first, search->taken, search->membership, &cycle)) {
            failures++;
            first += LEARNING_CYCLES;
            continue;
        }
        g_auto(Reading) reading =
            reading_new(survey, &cycle, streams_of_inbox(search, anchor->to), search->members);
        bool holds = false;
        const Nanos drifted = judge_reading(search, &reading, &holds);
        search->readings_left--;
        held = holds && drifted == NANOS_FOREVER ? cycle : held;
        if (drifted == NANOS_FOREVER)
            break;
        first = survey_find(survey, anchor->sent, drifted) + 1;
    }
    /* The anchor goes on to stand for its cycle among those of other origins. */
    for (uint32_t i = search->membership == MEMBERS_OF_ONE_ORIGIN; i < held.length; i++)
        search->taken[held.steps[i]->index] = true;
}

/* By receiver, and then in the order in which they first come, so that a cycle begins where the
 * program's does. */
static int by_receiver(const void *a, const void *b)
{
    const Stream *first = *(const Stream *const *)a;
    const Stream *second = *(const Stream *const *)b;
    if (first->to != second->to)
        return first->to < second->to ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

static void try_anchors(Search *search, const GPtrArray *anchors)
{
    for (guint i = 0, tried = 0; i < anchors->len; i++) {
        const Stream *anchor = anchors->pdata[i];
        if (i == 0 || anchor->to != ((const Stream *)anchors->pdata[i - 1])->to) {
            tried = 0;
            search->readings_left = READINGS_ALLOWED;
            g_array_set_size(search->inbox_streams, 0);
        }
        if (!search->taken[anchor->index] && tried++ < ANCHORS_TRIED)
            try_anchor(search, anchor);
    }
}

void detect_orders(const Survey *survey, Symptoms *symptoms)
{
    g_autoptr(GPtrArray) anchors = g_ptr_array_new();
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        Stream *stream = &survey->streams[i];
        if (stream->to != SYMBOL_NONE && !stream->is_step && stream->sent.count > LEARNING_CYCLES &&
            stream->sent.count < survey->inboxes[stream->to].count)
            g_ptr_array_add(anchors, stream);
    }
    g_ptr_array_sort(anchors, by_receiver);
    g_autofree bool *taken = g_new0(bool, survey->stream_count + 1);
    g_autofree bool *members = g_new0(bool, survey->stream_count + 1);
    g_autoptr(GArray) inbox_streams = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Search search = {survey, symptoms, taken, members, MEMBERS_OF_ONE_ORIGIN, 0, inbox_streams};
    try_anchors(&search, anchors);
    search.membership = MEMBERS_OF_OTHER_ORIGINS;
    try_anchors(&search, anchors);
}

void describe_order(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *worst = found->worst;

    phrase(found->text, survey, "The order of messages at %M ", worst->module);
    if (worst->lasts) {
        phrase(found->text, survey, "changes for good%@", worst->onset);
    } else {
        g_string_append(found->text, "breaks");
        phrase_when(found);
    }
    phrase(found->text, survey, ": %N", worst->name);
    if (worst->stream->from != SYMBOL_NONE)
        phrase(found->text, survey, " from %M", worst->stream->from);
    phrase(found->text, survey, " %s. The usual order holds in %u cycles.", worst->remark,
           worst->depth);
    const Interval span = worst->span;
    found->finding->evidence =
        (Interval){span.start - worst->slack, MIN(span.end, worst->onset + 2 * worst->slack)};
}
