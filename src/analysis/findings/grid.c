#include "analysis/findings/grid.h"

#include "analysis/findings/outliers.h"

#include <math.h>

enum { LEAST_GAPS = 8, LONGEST_GAP = 8, LONGEST_PATTERN = 24, LEAST_TICKS = 5 };

#define TOLERANCE 0.25   /* of a beat */
#define LEAST_LOSS 0.05  /* rarer gaps do not unsettle the blocks */
#define MOST_MISFITS 0.1 /* of the gaps */
#define SAME_PERIOD 0.05

/* Gaps that recur in a pattern are meant, as when messages come in groups. */
static bool has_pattern(const Rhythm *rhythm, double beat, uint32_t gaps)
{
    for (uint32_t lag = 1; lag <= LONGEST_PATTERN && 2 * lag < rhythm->count; lag++) {
        uint32_t unlike = 0;
        for (uint32_t i = lag; i < rhythm->count; i++)
            unlike += fabs(rhythm->intervals[i] - rhythm->intervals[i - lag]) > beat / 2;
        if (2 * unlike < gaps)
            return true;
    }
    return false;
}

/* A module that is fed at that rate may simply not answer every input. */
static bool sender_is_fed_at(const Rhythm *rhythm, double beat)
{
    const Survey *survey = rhythm->survey;
    for (uint32_t i = 0; i < survey->stream_count; i++) {
        const Stream *input = &survey->streams[i];
        const IdList sent = input->sent;
        if (input->to != rhythm->stream->from || input == rhythm->stream || sent.count < 2)
            continue;
        const Nanos length =
            survey_sent(survey, sent.ids[sent.count - 1]) - survey_sent(survey, sent.ids[0]);
        if (fabs((double)length / (sent.count - 1) - beat) < SAME_PERIOD * beat)
            return true;
    }
    return false;
}

/* The median lies high among the single beats, since the gaps are all above it. */
static double single_beat(const Rhythm *rhythm)
{
    const double median = median_of(rhythm->intervals, rhythm->count);
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        const bool is_single = fabs(rhythm->intervals[i] - median) <= TOLERANCE * median;
        sum += is_single ? rhythm->intervals[i] : 0;
        count += is_single;
    }
    return sum / MAX(count, 1);
}

bool grid_measure(Rhythm *rhythm)
{
    const Survey *survey = rhythm->survey;
    if (rhythm->stream->parent)
        return false;
    rhythm->stride = 1;
    rhythm->count = rhythm->stream->sent.count - 1;
    for (uint32_t i = 0; i < rhythm->count; i++)
        rhythm->intervals[i] = (double)(survey_sent(survey, rhythm_beat(rhythm, i + 1)) -
                                        survey_sent(survey, rhythm_beat(rhythm, i)));
    const double beat = single_beat(rhythm);
    if (beat < LEAST_TICKS * (double)survey->tick)
        return false;
    uint32_t gaps = 0;
    uint32_t misfits = 0;
    double squares = 0;
    for (uint32_t i = 0; i < rhythm->count; i++) {
        const double beats = round(rhythm->intervals[i] / beat);
        const double error = rhythm->intervals[i] / beat - beats;
        const bool fits = beats >= 1 && beats <= LONGEST_GAP && fabs(error) <= TOLERANCE;
        gaps += fits && beats > 1;
        misfits += !fits;
        squares += fits ? error * error : 0;
    }
    if (gaps < MAX(LEAST_GAPS, LEAST_LOSS * rhythm->count) || misfits > MOST_MISFITS * gaps ||
        has_pattern(rhythm, beat, gaps) || sender_is_fed_at(rhythm, beat))
        return false;
    rhythm->block_count = rhythm->count / BLOCK_LENGTH;
    for (uint32_t block = 0; block < rhythm->block_count; block++)
        rhythm->periods[block] = beat;
    rhythm->jitter = sqrt(squares / rhythm->count);
    return true;
}
