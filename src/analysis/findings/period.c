/* Periodic messages that skip, stop or change their rate. */
#include "analysis/findings/outliers.h"
#include "analysis/findings/rhythm.h"
#include "analysis/findings/wording.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const char SKIP[] = "skip";
static const char STOP[] = "stop";
static const char RATE[] = "rate";
static const char DRIFT[] = "drift";

enum {
    MOST_RATE_CHANGES = 4,
    LEAST_LAST_CHANGE = 5,
    STOP_IN_PERIODS = 4,
    CATCHING_UP = 3,
    LEAST_BURSTS = 3,
    LEAST_BREAK = 10, /* periods, between two sessions */
    DRIFT_PARTS = 8,
};

#define FIRST_SESSION (30 * NANOS_SECOND)
#define NOTABLE_CHANGE 0.15
#define DRIFT_ONSET 0.02 /* of the whole change */
#define LEAST_SKIP 0.6   /* of a period, on top of the period */
#define NEAR_SKIP 0.4    /* lateness from here on may be the same thing as a skip */
#define BURSTY_SHARE 0.3 /* of the time spent in gaps: the stream is meant to come and go */

static Nanos beat_time(const Rhythm *rhythm, uint32_t interval)
{
    return survey_sent(rhythm->survey, rhythm_beat(rhythm, interval));
}

/* How many standard deviations are no accident, among that many values. */
static double deviations_allowed(const Rhythm *rhythm, uint32_t values)
{
    return gsl_cdf_ugaussian_Qinv(rhythm->survey->rare / values);
}

static Symptom *add(const Rhythm *rhythm, Symptoms *symptoms, const char *subject, DeliveryId id,
                    Interval span, double period)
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

/* Rate changes */

static bool periods_differ(const Rhythm *rhythm, double allowed, double a, double b)
{
    return fabs(a - b) > allowed * MIN(a, b) + (double)rhythm->survey->tick / 4;
}

/* The interval from which on the new period fits best, near that block. */
static uint32_t change_point(const Rhythm *rhythm, uint32_t block, double old, double new)
{
    uint32_t best = block * BLOCK_LENGTH + BLOCK_LENGTH / 2;
    double gain = 0;
    double best_gain = 0;
    for (uint32_t i = best; i-- > (block - MIN(block, 4)) * BLOCK_LENGTH;) {
        gain += fabs(rhythm->intervals[i] - old) - fabs(rhythm->intervals[i] - new);
        best = gain > best_gain ? i : best;
        best_gain = MAX(best_gain, gain);
    }
    return best;
}

typedef struct {
    uint32_t interval;
    double old, new;
} Change;

/* A change near the end fills no two blocks, so its intervals must each be clearly off. */
static bool find_last_change(const Rhythm *rhythm, double period, Change *change)
{
    const double allowed = MAX(2 * NOTABLE_CHANGE, deviations_allowed(rhythm, 1) * rhythm->jitter);
    const double last = rhythm->intervals[rhythm->count - 1];
    uint32_t at = rhythm->count;
    while (at > BLOCK_LENGTH &&
           periods_differ(rhythm, allowed, period, rhythm->intervals[at - 1]) &&
           fabs(rhythm->intervals[at - 1] - period) > 2 * (double)rhythm->survey->tick &&
           !periods_differ(rhythm, allowed, last, rhythm->intervals[at - 1]))
        at--;
    if (rhythm->count - at < LEAST_LAST_CHANGE)
        return false;
    *change = (Change){at, period, gsl_stats_mean(rhythm->intervals + at, 1, rhythm->count - at)};
    return true;
}

/* Returns how many there are, which may be one more than fit. */
static uint32_t find_changes(const Rhythm *rhythm, Change changes[MOST_RATE_CHANGES])
{
    const double allowed = MAX(NOTABLE_CHANGE, deviations_allowed(rhythm, rhythm->block_count) *
                                                   rhythm->jitter / sqrt(BLOCK_LENGTH));
    uint32_t count = 0;
    double period = 0;
    uint32_t held = 0; /* blocks at that period */
    for (uint32_t block = 0; block < rhythm->block_count; block++) {
        const double here = rhythm->periods[block];
        const double next = block + 1 < rhythm->block_count ? rhythm->periods[block + 1] : 0;
        if (here > 0 && (held == 0 || !periods_differ(rhythm, allowed, period, here)))
            period += (here - period) / ++held;
        else if (here > 0 && next > 0 && periods_differ(rhythm, allowed, period, next) &&
                 !periods_differ(rhythm, allowed, here, next)) {
            const uint32_t at = change_point(rhythm, block, period, next);
            if (count == MOST_RATE_CHANGES)
                return count + 1;
            if (at >= BLOCK_LENGTH && beat_time(rhythm, at) > rhythm->survey->start_up)
                changes[count++] = (Change){at, period, next};
            period = next;
            held = 1;
        }
    }
    Change last = {0};
    if (held > 0 && find_last_change(rhythm, period, &last) && count++ < MOST_RATE_CHANGES)
        changes[count - 1] = last;
    return count;
}

static double mean_interval(const Rhythm *rhythm, uint32_t first, uint32_t count)
{
    return (double)(beat_time(rhythm, first + count) - beat_time(rhythm, first)) / count;
}

/* A period that moves the same way in every part of the rest of the run has no steps to name. */
static bool judge_drift(const Rhythm *rhythm, Symptoms *symptoms)
{
    const double old = mean_interval(rhythm, 0, BLOCK_LENGTH);
    const double new = mean_interval(rhythm, rhythm->count - BLOCK_LENGTH, BLOCK_LENGTH);
    if (!periods_differ(rhythm, NOTABLE_CHANGE, old, new))
        return false;
    uint32_t first = rhythm->count - BLOCK_LENGTH;
    while (first > 0 &&
           (mean_interval(rhythm, first, BLOCK_LENGTH) - old) / (new - old) > DRIFT_ONSET)
        first--;
    const uint32_t part = (rhythm->count - first) / DRIFT_PARTS;
    if (part < BLOCK_LENGTH)
        return false;
    for (uint32_t i = 1; i < DRIFT_PARTS; i++) {
        const double step = mean_interval(rhythm, first + i * part, part) -
                            mean_interval(rhythm, first + (i - 1) * part, part);
        if (step / (new - old) < 1.0 / (3 * DRIFT_PARTS))
            return false;
    }
    const Interval span = {beat_time(rhythm, first), beat_time(rhythm, rhythm->count)};
    Symptom *symptom = add(rhythm, symptoms, DRIFT, rhythm_beat(rhythm, first + 1), span, old);
    symptom->actual = (Nanos)(new / rhythm->stride);
    symptom->slack = (span.end - span.start) / DRIFT_PARTS;
    symptom->lasts = true;
    return true;
}

static void judge_rate(const Rhythm *rhythm, Symptoms *symptoms)
{
    Change changes[MOST_RATE_CHANGES];
    const uint32_t count = find_changes(rhythm, changes);
    for (uint32_t i = 0; count <= MOST_RATE_CHANGES && i < count; i++) {
        const Change *change = &changes[i];
        const bool returns = i + 1 < count && !periods_differ(rhythm, NOTABLE_CHANGE, change->old,
                                                              changes[i + 1].new);
        const Interval span = {
            beat_time(rhythm, change->interval),
            beat_time(rhythm, i + 1 < count ? changes[i + 1].interval : rhythm->count)};
        if (survey_is_stopping(rhythm->survey, rhythm->stream->log, span.start))
            return;
        i += returns;
        if (span.end - span.start < rhythm->survey->least_patience)
            continue;
        Symptom *symptom = add(rhythm, symptoms, RATE, rhythm_beat(rhythm, change->interval + 1),
                               span, change->old);
        symptom->actual = (Nanos)(change->new / rhythm->stride);
        symptom->slack = (Nanos)(BLOCK_LENGTH * MAX(change->old, change->new) / 2);
        symptom->lasts = !returns && i + 1 == count;
    }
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

/* A message with a wild time is not among the stream's, but the log has it in its place. */
static bool has_wild_send_between(const Rhythm *rhythm, DeliveryId first, DeliveryId last)
{
    const Survey *survey = rhythm->survey;
    const Deliveries *all = &survey->run->deliveries;
    for (guint i = 0; i < survey->wild->len; i++) {
        const DeliveryId id = g_array_index(survey->wild, DeliveryId, i);
        const LineNumber line = delivery_line(all, id, STAGE_SENT);
        if (line > delivery_line(all, first, STAGE_SENT) &&
            line < delivery_line(all, last, STAGE_SENT) &&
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
            add(rhythm, symptoms, SKIP, after, gap, local_period(rhythm, i / BLOCK_LENGTH));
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
    const Nanos due =
        last + (Nanos)MAX(STOP_IN_PERIODS * period, 1.5 * longest) + 2 * survey->noise;
    if (period == 0 || last < survey->period.start + MIN(survey->shut_down, LONGEST_START_UP))
        return;
    const Nanos sources_end = survey->log_ends[stream->log].sources;
    const bool outlived = due < sources_end && !survey_is_stopping(survey, stream->log, last);
    const Horizon *horizon = &survey->horizon;
    /* A silent log is given as long as its open handlers are, so that both are judged together. */
    if (!outlived && MAX(due, horizon->logged + survey->least_patience) >= horizon->now)
        return;
    Symptom *symptom = add(rhythm, symptoms, STOP, stream->sent.ids[stream->sent.count - 1],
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
        if (stream->parent || rhythm.is_lossy || judge_drift(&rhythm, symptoms))
            continue;
        rhythm_fill_crowded(&rhythm);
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
    } else if (first->subject == DRIFT) {
        phrase(text, survey, " drifts steadily from a period of %D to %D, beginning%@.",
               first->usual, first->actual, first->onset);
    } else if (first->subject == RATE) {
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
    }
    g_string_append(text, found->worst->remark ? found->worst->remark : "");
}
