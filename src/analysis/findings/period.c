/* Periodic messages that skip or stop, and the words for these and for changes of rate. */
#include "analysis/findings/period.h"

#include "analysis/findings/outliers.h"
#include "analysis/findings/wording.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const char SKIP[] = "skip";
static const char STOP[] = "stop";

enum {
    STOP_IN_PERIODS = 4,
    CATCHING_UP = 3,
    LEAST_BURSTS = 3,
    LEAST_BREAK = 10, /* periods, between two sessions */
};

#define FIRST_SESSION (30 * NANOS_SECOND)
#define LEAST_SKIP 0.6   /* of a period, on top of the period */
#define NEAR_SKIP 0.4    /* lateness from here on may be the same thing as a skip */
#define BURSTY_SHARE 0.3 /* of the time spent in gaps: the stream is meant to come and go */

Symptom *period_add_symptom(const Rhythm *rhythm, Symptoms *symptoms, const char *subject,
                            DeliveryId id, Interval span, double period)
{
    Symptom *symptom = symptoms_add_at(symptoms, rhythm->survey, SYMPTOM_PERIOD, id, span);
    /* Work with no sender, such as a timer's, belongs to the module that does it. */
    const Stream *stream = rhythm->stream;
    symptom->module = stream->from != SYMBOL_NONE ? stream->from : stream->to;
    symptom->subject = subject;
    symptom->from_upstream = true;
    symptom->usual = (Nanos)(period / rhythm->stride);
    symptom->actual = span.end - span.start;
    symptom->slack = (Nanos)(2 * period);
    symptoms_note(symptoms, id);
    return symptom;
}

/* Skips */

/* The longest period nearby, so that the start of a slower rate is no skip. 0 if none is known. */
static double local_period(const Rhythm *rhythm, uint32_t block)
{
    double period = 0;
    for (uint32_t reach = 1; period == 0 && reach <= 3; reach++) {
        for (uint32_t i = block - MIN(block, reach); i <= block + reach && i < rhythm->block_count;
             i++)
            period = MAX(period, rhythm->periods[i]);
    }
    return period;
}

/* In periods: the lateness that the following beats do not make up for, nor the earlier explain. */
static double lost_beats(const Rhythm *rhythm, uint32_t at, double period)
{
    double lost = rhythm->intervals[at] / period - 1;
    if (lost < NEAR_SKIP)
        return MAX(lost, 0);
    const double early = 1 - 2 * rhythm->jitter;
    if (at > 0 && rhythm->intervals[at - 1] < early * period)
        lost -= 1 - rhythm->intervals[at - 1] / period;
    for (uint32_t i = at + 1; i < rhythm->count && rhythm->intervals[i] < early * period &&
                              i - at <= CATCHING_UP * BLOCK_LENGTH;
         i++)
        lost -= 1 - rhythm->intervals[i] / period;
    return MAX(lost, 0);
}

/* The least loss that counts as a skip. Where lateness shades into it, only outliers do. */
static double skip_threshold(const Rhythm *rhythm, const double *lost)
{
    const Survey *survey = rhythm->survey;
    const double period = median_of(rhythm->intervals, rhythm->count);
    const double grain = (double)survey->tick / period;
    const double least =
        MAX(MAX(rhythm->stride > 1 ? 1 + (double)survey->noise / period : LEAST_SKIP, 1.5 * grain),
            deviations_allowed(rhythm, rhythm->count) * rhythm->jitter);
    uint32_t skips = 0;
    uint32_t near = 0;
    double in_gaps = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        skips += lost[i] >= least;
        near += lost[i] < least && lost[i] >= least * NEAR_SKIP / LEAST_SKIP;
        in_gaps += lost[i] >= least ? lost[i] : 0;
    }
    if (skips == 0 || (!rhythm->is_lossy && skips >= LEAST_BURSTS &&
                       in_gaps > BURSTY_SHARE * (in_gaps + rhythm->count)))
        return INFINITY;
    if (3 * near < skips)
        return least;
    return outlier_threshold(lost, rhythm->count,
                             (OutlierTest){least, MAX(grain, 0.01), OUTLIER_LIMIT, survey->rare});
}

/* The stand-in for a wild time is too rough to judge a gap by. */
static bool has_wild_send_between(const Rhythm *rhythm, DeliveryId first, DeliveryId last)
{
    const Survey *survey = rhythm->survey;
    const Deliveries *all = &survey->run->deliveries;
    for (guint i = 0; i < survey->wild->len; i++) {
        const DeliveryId id = g_array_index(survey->wild, DeliveryId, i);
        const LineNumber line = delivery_line(all, id, STAGE_SENT);
        if (line >= delivery_line(all, first, STAGE_SENT) &&
            line <= delivery_line(all, last, STAGE_SENT) &&
            survey_stream(survey, id) == rhythm->stream)
            return true;
    }
    return false;
}

static void judge_skips(const Rhythm *rhythm, Symptoms *symptoms)
{
    const Survey *survey = rhythm->survey;
    g_autofree double *lost = g_new(double, rhythm->count);
    double period = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        period = i % BLOCK_LENGTH == 0 ? local_period(rhythm, i / BLOCK_LENGTH) : period;
        const bool counts = period > 0 && i > 1 && beat_time(rhythm, i) >= survey->start_up &&
                            beat_time(rhythm, i) < survey->log_ends[rhythm->stream->log].sources -
                                                       survey->shut_down / 2;
        lost[i] = counts ? lost_beats(rhythm, i, period) : 0;
    }
    const double threshold = skip_threshold(rhythm, lost);
    for (uint32_t i = 0; threshold < INFINITY && i < rhythm->count; i++) {
        if (lost[i] < threshold)
            continue;
        /* Of a beat's messages, the gap lies between two. */
        const DeliveryId *ids = rhythm->stream->sent.ids + (size_t)i * rhythm->stride;
        Interval gap = {0, 0};
        DeliveryId after = ids[1];
        for (uint32_t j = 0; j < rhythm->stride; j++) {
            const Interval between = {survey_sent(survey, ids[j]), survey_sent(survey, ids[j + 1])};
            if (between.end - between.start > gap.end - gap.start) {
                gap = between;
                after = ids[j + 1];
            }
        }
        if (!has_wild_send_between(rhythm, ids[0], ids[rhythm->stride]))
            period_add_symptom(rhythm, symptoms, SKIP, after, gap,
                               local_period(rhythm, i / BLOCK_LENGTH));
    }
}

/* Stops */

static Nanos last_sending(const Survey *survey, const Stream *stream)
{
    Nanos last = NANOS_UNKNOWN;
    const Stream *copy = stream;
    do {
        if (copy->sent.count > 0)
            last = MAX(last, survey_sent(survey, copy->sent.ids[copy->sent.count - 1]));
        copy = copy->next_copy;
    } while (copy != stream);
    return last;
}

static void judge_stop(const Rhythm *rhythm, Symptoms *symptoms)
{
    const Survey *survey = rhythm->survey;
    const Stream *stream = rhythm->stream;
    const double period = local_period(rhythm, rhythm->block_count - 1);
    const Nanos last = last_sending(survey, stream);
    /* A stream that has paused as long before may do so again, and one that only ran while the
     * system started was meant to. */
    const double longest = gsl_stats_max(rhythm->intervals, 1, rhythm->count);
    const double patience = MAX(STOP_IN_PERIODS * period, 1.5 * longest);
    const Nanos due = last + (Nanos)MIN(patience, (double)NANOS_LIMIT) + 2 * survey->noise;
    if (period == 0 || last < survey->period.start + MIN(survey->shut_down, LONGEST_START_UP))
        return;
    const Nanos sources_end = survey->log_ends[stream->log].sources;
    const bool outlived = due < sources_end && !survey_is_stopping(survey, stream->log, last);
    const Horizon *horizon = &survey->horizon;
    /* A silent log is given as long as its open handlers are, so that both are judged together. */
    if (!outlived && MAX(due, horizon->logged + survey->least_patience) >= horizon->now)
        return;
    Symptom *symptom =
        period_add_symptom(rhythm, symptoms, STOP, stream->sent.ids[stream->sent.count - 1],
                           (Interval){last, survey_horizon_of(survey, stream->log).now}, period);
    symptom->verdict = outlived ? VERDICT_FAULT : VERDICT_PROVISIONAL;
    symptom->lasts = true;
}

/* Whether it is sent in sessions or bursts: it is off for much of the run, in several breaks, or
 * it is on for no more than a moment. The times before and after it count as breaks. */
static bool comes_and_goes(const Rhythm *rhythm)
{
    const Survey *survey = rhythm->survey;
    const double period = median_of(rhythm->intervals, rhythm->count);
    const double least = MAX(LEAST_BREAK * period, (double)survey->noise);
    const Interval life = {beat_time(rhythm, 0), beat_time(rhythm, rhythm->count)};
    double off = 0;
    uint32_t breaks = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        breaks += rhythm->intervals[i] >= least;
        off += rhythm->intervals[i] >= least ? rhythm->intervals[i] : 0;
    }
    const double length = (double)(life.end - life.start);
    const bool ends_early =
        (double)(survey->log_ends[rhythm->stream->log].sources - life.end) >= least;
    const bool begins_late = (double)(life.start - survey->start_up) >= least;
    return length - off < (double)survey->least_patience ||
           (breaks > 0 && breaks + ends_early + begins_late >= LEAST_BURSTS &&
            off > BURSTY_SHARE * length);
}

/* Until a stream that began late has run for a while, a gap may be the end of its first session. */
static void doubt_newcomer(const Rhythm *rhythm, Symptoms *symptoms, guint first)
{
    const Nanos start = beat_time(rhythm, 0);
    const bool began_late = start - rhythm->survey->period.start > LONGEST_START_UP / 2;
    for (guint i = first; began_late && i < symptoms->list->len; i++) {
        Symptom *symptom = &g_array_index(symptoms->list, Symptom, i);
        symptom->may_be_routine = symptom->onset - start < FIRST_SESSION;
    }
}

void detect_periods(const Survey *survey, Symptoms *symptoms)
{
    g_auto(Rhythm) rhythm = rhythm_new(survey);
    for (uint32_t i = 0; survey->timed && i < survey->stream_count; i++) {
        const Stream *stream = &survey->streams[i];
        if (stream->fullest != stream || stream->is_step || !rhythm_measure(&rhythm, stream))
            continue;
        /* What handlers send is as uneven as the queues on its way. Its faults show at the
         * source, or in the shape of the tree. */
        const guint earlier = symptoms->list->len;
        if (!comes_and_goes(&rhythm)) {
            if (!stream->parent)
                judge_skips(&rhythm, symptoms);
            judge_stop(&rhythm, symptoms);
            doubt_newcomer(&rhythm, symptoms, earlier);
        }
        if (!stream->parent && !rhythm.is_lossy)
            judge_rate(&rhythm, symptoms);
    }
}

void describe_period(const Case *found)
{
    const Survey *survey = found->survey;
    const Symptom *first = found->symptoms[0];
    GString *text = found->text;
    phrase(text, survey, "%N", first->name);
    if (first->module != SYMBOL_NONE)
        phrase(text, survey, first->stream->from != SYMBOL_NONE ? " from %M" : " at %M",
               first->module);
    if (first->subject == STOP) {
        phrase(text, survey, " stops%@. It came every %D, and has been missing for %D.",
               first->onset, first->usual, as_logged(survey, first->actual));
    } else if (first->subject == PERIOD_DRIFT) {
        phrase(text, survey, " drifts steadily from a period of %D to %D, beginning%@.",
               first->usual, first->actual, first->onset);
    } else if (first->subject == PERIOD_RATE) {
        phrase(text, survey, " changes its period from %D to %D%@", first->usual, first->actual,
               first->onset);
        if (first->lasts)
            g_string_append(text, ", for good.");
        else
            phrase(text, survey, ", for %D.",
                   as_logged(survey, first->span.end - first->span.start));
    } else {
        uint32_t missing = 0;
        for (guint i = 0; i < found->count; i++) {
            const Symptom *skip = found->symptoms[i];
            missing +=
                (uint32_t)MAX(lround((double)skip->actual / (double)MAX(skip->usual, 1)) - 1, 1);
        }
        phrase(text, survey, " comes every %D, but skips", first->usual);
        phrase_when(found);
        phrase(text, survey, ": %u missing, in %s %D.", missing,
               found->count > 1 ? "gaps of up to" : "a gap of",
               as_logged(survey, found->worst->actual));
        phrase_doubt_of_gap(text, found->worst->actual);
    }
    g_string_append(text, found->worst->remark ? found->worst->remark : "");
}
