/* What the judges of a periodic message share. */
#pragma once

#include "analysis/findings/rhythm.h"
#include "analysis/findings/symptom.h"

#include <gsl/gsl_cdf.h>

/* The subjects of symptoms that are a change of period, in a step or steadily. */
extern const char PERIOD_RATE[], PERIOD_DRIFT[];

static inline Nanos beat_time(const Rhythm *rhythm, uint32_t interval)
{
    return survey_sent(rhythm->survey, rhythm_beat(rhythm, interval));
}

/* How many standard deviations are no accident, among that many values. */
static inline double deviations_allowed(const Rhythm *rhythm, uint32_t values)
{
    return gsl_cdf_ugaussian_Qinv(rhythm->survey->rare / values);
}

Symptom *period_add_symptom(const Rhythm *rhythm, Symptoms *symptoms, const char *subject,
                            DeliveryId id, Interval span, double period);

/* rate.c. It may fill in the rhythm's crowded blocks. */
void judge_rate(Rhythm *rhythm, Symptoms *symptoms);
