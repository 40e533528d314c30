/* The beat of a periodic stream. Its intervals are taken in blocks, so that the period is known
 * locally and may change. */
#pragma once

#include "analysis/findings/survey.h"

enum { BLOCK_LENGTH = 8 };

typedef struct {
    const Survey *survey;
    const Stream *stream;
    uint32_t stride; /* messages to a beat: more if they come in groups or outrun the clock */
    uint32_t count;  /* of intervals */
    double *intervals;
    uint32_t block_count;
    double *periods; /* by block; 0 where the intervals are unsteady */
    double jitter;   /* the standard deviation of an interval, as a share of the period */
    bool is_lossy;   /* it misses so many beats that only their grid shows the period */
} Rhythm;

/* Room for any of the survey's streams. */
Rhythm rhythm_new(const Survey *survey);
void rhythm_clear(Rhythm *rhythm);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rhythm, rhythm_clear)

/* Returns whether the stream is periodic. */
bool rhythm_measure(Rhythm *rhythm, const Stream *stream);

/* Gives a period to stretches of unsteady blocks in which the messages clearly come faster. */
void rhythm_fill_crowded(Rhythm *rhythm);

/* The message that begins an interval. */
static inline DeliveryId rhythm_beat(const Rhythm *rhythm, uint32_t interval)
{
    return rhythm->stream->sent.ids[interval * rhythm->stride];
}
