#include "analysis/findings/breaks.h"

#include <math.h>

/* A stream whose cycle strays by more than this share has no timer to judge it by. */
#define IRREGULAR_SHARE 0.5

/* Of its interval. A message too many or too few puts a stream off by at least half of that. */
#define LEAST_STRAY 0.4

static const Stream *stream_at(const Reading *reading, uint32_t index)
{
    return &reading->survey->streams[g_array_index(reading->streams, uint32_t, index)];
}

static Nanos sent_at(const Reading *reading, uint32_t index)
{
    return survey_sent(reading->survey, reading_message(reading, index));
}

uint32_t reading_next_cycle(const Reading *reading, uint32_t start, uint32_t *first_wrong)
{
    const Cycle *cycle = reading->cycle;
    g_assert(cycle->length > 0);
    *first_wrong = UINT32_MAX;
    uint32_t at = start + 1;
    for (; at < reading->messages->len; at++) {
        const Stream *stream = stream_at(reading, at);
        const uint32_t step = at - start;
        if (*first_wrong == UINT32_MAX && stream != cycle->steps[step % cycle->length])
            *first_wrong = at;
        if (stream == cycle->steps[0])
            break;
    }
    return at;
}

/* Over pairs of usual cycles, compares each message with its like a cycle before. */
static void measure_timing(Reading *reading, const GArray *pairs)
{
    const uint32_t length = reading->cycle->length;
    for (uint32_t step = 0; step < length && pairs->len > 0; step++) {
        double sum = 0;
        Interval range = {NANOS_FOREVER, 0};
        Interval *gaps = &reading->gaps[step];
        *gaps = range;
        for (guint i = 0; i < pairs->len; i++) {
            const uint32_t at = g_array_index(pairs, uint32_t, i) + step;
            const Nanos period =
                survey_origin(reading->survey, reading_message(reading, at)) -
                survey_origin(reading->survey, reading_message(reading, at - length));
            const Nanos gap = sent_at(reading, at) - sent_at(reading, at - 1);
            sum += (double)period;
            range = (Interval){MIN(range.start, period), MAX(range.end, period)};
            *gaps = (Interval){MIN(gaps->start, gap), MAX(gaps->end, gap)};
        }
        const double mean = reading->periods[step] = sum / pairs->len;
        reading->wobbles[step] = MAX((double)range.end - mean, mean - (double)range.start);
    }
}

static void find_breaks(Reading *reading)
{
    const uint32_t length = reading->cycle->length;
    g_assert(length > 0);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t usual_in_a_row = 0;
    for (uint32_t start = 0, end = 0; start < reading->messages->len; start = end) {
        uint32_t wrong = 0;
        end = reading_next_cycle(reading, start, &wrong);
        if (wrong == UINT32_MAX) {
            reading->usual_cycles++;
            /* The cycles next to a break may share in its timing. */
            const uint32_t before = start - length;
            if (++usual_in_a_row > 3)
                g_array_append_val(pairs, before);
            continue;
        }
        if (usual_in_a_row > 0 || reading->breaks->len == 0)
            g_array_append_vals(reading->breaks, &(Break){start, end, wrong, 0}, 1);
        Break *latest = &g_array_index(reading->breaks, Break, reading->breaks->len - 1);
        latest->end = end;
        latest->cycles += MAX((end - start) / length, 1);
        usual_in_a_row = 0;
    }
    if (reading->breaks->len > 0)
        measure_timing(reading, pairs);
}

Reading reading_new(const Survey *survey, const Cycle *cycle, const uint32_t *inbox_streams,
                    bool *members)
{
    Reading reading = {.survey = survey,
                       .cycle = cycle,
                       .messages = g_array_new(FALSE, FALSE, sizeof(DeliveryId)),
                       .streams = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .breaks = g_array_new(FALSE, FALSE, sizeof(Break))};
    const IdList inbox = survey->inboxes[cycle->steps[0]->to];
    for (uint32_t i = 0; i < cycle->length; i++)
        members[cycle->steps[i]->index] = true;
    DeliveryId *messages =
        (DeliveryId *)(void *)g_array_set_size(reading.messages, inbox.count)->data;
    uint32_t *streams = (uint32_t *)(void *)g_array_set_size(reading.streams, inbox.count)->data;
    uint32_t count = 0;
    for (uint32_t i = cycle->example; i < inbox.count; i++) {
        messages[count] = inbox.ids[i];
        streams[count] = inbox_streams[i];
        count += members[inbox_streams[i]];
    }
    g_array_set_size(reading.streams, count);
    g_array_set_size(reading.messages, count);
    for (uint32_t i = 0; i < cycle->length; i++)
        members[cycle->steps[i]->index] = false;
    find_breaks(&reading);
    return reading;
}

void reading_clear(Reading *reading)
{
    g_array_unref(reading->messages);
    g_array_unref(reading->streams);
    g_array_unref(reading->breaks);
}

static bool has_timer(const Reading *reading, uint32_t step)
{
    return reading->survey->timed &&
           reading->wobbles[step] < IRREGULAR_SHARE * reading->periods[step];
}

/* The most that a stream's timer is off in the first cycles of a break, in units of what is usual.
 */
static double stray_of(const Reading *reading, const Break *broken, uint32_t step)
{
    const Survey *survey = reading->survey;
    const Cycle *cycle = reading->cycle;
    const IdList sent = cycle->steps[step]->sent;
    const uint32_t lag = cycle_count(cycle, cycle->steps[step]);
    const uint32_t end = MIN(broken->end, broken->first_wrong + 2 * cycle->length) + cycle->length;
    const Nanos until = sent_at(reading, MIN(end, reading->messages->len) - 1);
    double stray = 0;
    for (uint32_t i = MAX(survey_find(survey, sent, sent_at(reading, broken->start)), lag);
         i <= sent.count && survey_sent(survey, sent.ids[i - 1]) <= until; i++) {
        const Nanos before = survey_origin(survey, sent.ids[i - lag]);
        const double off =
            i < sent.count
                ? fabs((double)(survey_origin(survey, sent.ids[i]) - before) -
                       reading->periods[step])
                : (double)(until - survey_sent(survey, sent.ids[i - lag])) - reading->periods[step];
        stray = MAX(stray, off);
    }
    return stray / MAX(2 * reading->wobbles[step] + 1.5 * (double)survey->tick,
                       LEAST_STRAY * reading->periods[step] / lag);
}

/* Whether two messages changed places that one program sends in turn. If they have timers, those
 * could be racing, unless the two come back to back or always keep their distance. */
static bool breaks_program_order(const Reading *reading, const Break *broken)
{
    const Cycle *cycle = reading->cycle;
    const uint32_t step = (broken->first_wrong - broken->start) % cycle->length;
    const Stream *came = stream_at(reading, broken->first_wrong);
    const Interval gaps = reading->gaps[(step + 1) % cycle->length];
    const Nanos tick = reading->survey->tick;
    if (!streams_share_origin(came, cycle->steps[step]))
        return false;
    return !has_timer(reading, step) || came->parent ||
           (double)gaps.end < reading->periods[step] / 100 ||
           gaps.end - gaps.start <= gaps.start + 3 * tick / 2;
}

/* Counts each stream's messages in the break, or in its first cycle if it lasts, against the number
 * of cycles that most streams agree on. */
static BreakKind miscounted(const Reading *reading, const Break *broken, const Stream *suspect,
                            const Stream **culprit)
{
    const Cycle *cycle = reading->cycle;
    uint32_t wrong = 0;
    const uint32_t end = broken->cycles < CHANGE_CYCLES
                             ? broken->end
                             : MIN(reading_next_cycle(reading, broken->start, &wrong),
                                   broken->start + CHANGE_CYCLES * cycle->length);
    double rounds[CYCLE_LIMIT] = {0};
    for (uint32_t step = 0; step < cycle->length; step++) {
        for (uint32_t i = broken->start; i < end; i++)
            rounds[step] += stream_at(reading, i) == cycle->steps[step];
        rounds[step] /= cycle_count(cycle, cycle->steps[step]);
    }
    double agreed = 0;
    uint32_t most_votes = 0;
    for (uint32_t step = 0; step < cycle->length; step++) {
        uint32_t votes = 0;
        for (uint32_t i = 0; i < cycle->length && rounds[step] >= 1; i++)
            votes += rounds[i] == rounds[step] && cycle->steps[i] != suspect;
        agreed = votes > most_votes ? rounds[step] : agreed;
        most_votes = MAX(most_votes, votes);
    }
    for (uint32_t step = 0; step < cycle->length; step++) {
        *culprit = cycle->steps[step];
        if (rounds[step] != agreed)
            return rounds[step] < agreed ? BREAK_MISSING : BREAK_EXTRA;
    }
    *culprit = suspect ? suspect : stream_at(reading, broken->first_wrong);
    return BREAK_MOVED;
}

static bool has_sibling(const Cycle *cycle, const Stream *stream)
{
    for (uint32_t step = 0; step < cycle->length; step++) {
        if (cycle->steps[step] != stream && streams_share_origin(cycle->steps[step], stream))
            return true;
    }
    return false;
}

BreakKind reading_judge(const Reading *reading, const Break *broken, const Stream **culprit)
{
    const Cycle *cycle = reading->cycle;
    g_assert(cycle->length > 0 && cycle->steps[0]);
    const Stream *suspect = NULL;
    double most_stray = 1;
    bool all_have_timers = true;
    for (uint32_t step = 0; step < cycle->length; step++) {
        const double stray = has_timer(reading, step) ? stray_of(reading, broken, step) : 0;
        all_have_timers &= has_timer(reading, step);
        suspect = stray > most_stray ? cycle->steps[step] : suspect;
        most_stray = MAX(most_stray, stray);
    }
    const BreakKind kind = miscounted(reading, broken, suspect, culprit);
    if (kind == BREAK_MOVED && breaks_program_order(reading, broken))
        return kind;
    /* Whether a handler may leave a message out is a matter of its tree's shape. */
    if (suspect && suspect->parent && kind != BREAK_EXTRA)
        return BREAK_NOISE;
    if (suspect)
        return suspect == *culprit || streams_share_origin(suspect, *culprit) ? kind : BREAK_NOISE;
    /* Without timers to go by, only the messages of one origin are bound to come in step. */
    return !all_have_timers && kind != BREAK_MOVED && !(*culprit)->parent &&
                   has_sibling(cycle, *culprit)
               ? kind
               : BREAK_NOISE;
}
